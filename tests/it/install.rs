//! `install` and `uninstall`.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

const DESKTOP: &str = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };

#[test]
fn entry_starts_server_for_each_client() {
    let clients = [
        ("claude-desktop", format!("../home/{DESKTOP}/Claude/claude_desktop_config.json"), "mcpServers"),
        ("cursor", "../home/.cursor/mcp.json".into(), "mcpServers"),
        ("claude-code", ".mcp.json".into(), "mcpServers"),
        ("vscode", format!("../home/{DESKTOP}/Code/User/mcp.json"), "servers"),
        ("lm-studio", "../home/.lmstudio/mcp.json".into(), "mcpServers"),
    ];
    for (client, file, key) in clients {
        let context = TestContext::with_files(&[("my \"papers\"/a.txt", "")]);
        context.run(&["install", client, "my \"papers\"", "--tools", "small"]).assert_exit_code(0);
        let entry = context.read(&file).parse::<Value>().unwrap()[key]["lookout"].take();
        assert_eq!(entry["type"] == "stdio", client == "vscode");
        let args: Vec<&str> = entry["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let mut server = Server::start(
            context.build_program_command(entry["command"].as_str().unwrap(), &args).current_dir("/").env_clear(),
        );
        assert_eq!(server.tools.len(), 8);
        assert_eq!(collect_strings(&server.call_complete("list_dir", json!({}))["entries"], "name"), ["a.txt"]);
        context.run(&["uninstall", client]).assert_exit_code(0);
        assert_not_contains(&context.read(&file), "lookout");
    }
}

#[test]
fn default_root_by_client() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    for (client, file) in [("cursor", ".cursor/mcp.json"), ("vscode", ".vscode/mcp.json"), ("claude-code", ".mcp.json")]
    {
        context.run(&["install", client]).assert_exit_code(0);
        assert_contains(&context.read(file), &format!("\"{}\"", context.get_absolute_path("")));
    }
    for client in ["claude-desktop", "lm-studio", "codex"] {
        snapshot.add_output(context.run(&["install", client]), 2);
    }
    snapshot.add_output(context.run(&["install", "cursor", "absent"]), 2);
    snapshot.add_output(context.run(&["install", "cursor", "--geoip-db", "absent.mmdb"]), 2);
    assert_snapshot!(snapshot);
}

#[test]
fn existing_content_is_preserved() {
    let mut snapshot = Snapshot::new();
    let jsonc = "\u{feff}{\r\n  // my servers\r\n  \"zeta\": 1.50,\r\n  \"mcpServers\": {\r\n    \"other\": {\"command\": \"x\"} // keep\r\n  },\r\n  \"alpha\": []\r\n}\r\n";
    let toml = "# mine\nmodel = \"o3\"   # keep\n\n[mcp_servers.other]\ncommand = 'x'\n";
    for (client, file, original) in
        [("cursor", "../home/.cursor/mcp.json", jsonc), ("codex", "../home/.codex/config.toml", toml)]
    {
        let context =
            TestContext::with_files(&[("../real", original), ("../home/.cursor/", ""), ("../home/.codex/", "")]);
        context.set_mode("../real", 0o640);
        context.create_symlink(file, "../../real");
        context.run(&["install", client, "."]).assert_exit_code(0);
        let installed = context.read("../real");
        assert_contains(&installed, env!("CARGO_BIN_EXE_lookout"));
        assert_eq!(installed.matches("\r\n").count() == installed.matches('\n').count(), client == "cursor");
        assert_eq!(context.read(&format!("{file}.bak")), original);
        assert!(context.root.join(file).is_symlink());
        assert_eq!(context.root.join(file).metadata().unwrap().permissions().mode() & 0o777, 0o640);

        snapshot.add_output(context.run(&["install", client, "."]), 0);
        assert_eq!(context.read(file), installed);
        context.run(&["uninstall", client]).assert_exit_code(0);
        assert_eq!((context.read(file), context.read(&format!("{file}.bak"))), (original.into(), original.into()));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn unparsable_file_is_unchanged() {
    let mut snapshot = Snapshot::new();
    for (client, file, broken) in [
        ("claude-code", ".mcp.json", "{\"mcpServers\": {"),
        ("claude-code", ".mcp.json", "{\"mcpServers\": []}"),
        ("claude-code", ".mcp.json", "[]"),
        ("codex", "../home/.codex/config.toml", "[mcp_servers"),
        ("codex", "../home/.codex/config.toml", "mcp_servers = 5"),
    ] {
        let context = TestContext::with_files(&[(file, broken)]);
        snapshot.add_output(context.run(&["install", client, "."]), 1);
        assert_eq!(context.read(file), broken);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn print_writes_no_file() {
    let context = TestContext::new();
    let snippet: Value =
        context.run(&["install", "cursor", ".", "--print", "--data-dir", "data"]).stdout.parse().unwrap();
    assert_eq!(
        snippet["mcpServers"]["lookout"]["args"],
        json!([context.get_absolute_path(""), "--data-dir", context.get_absolute_path("data")])
    );
    assert_contains(&context.run(&["install", "codex", ".", "--print"]).assert_exit_code(0), "[mcp_servers.lookout]");
    assert_eq!(context.home.read_dir().unwrap().count() + context.root.read_dir().unwrap().count(), 0);
}

#[test]
fn backups_are_private() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[(".mcp.json", r#"{"mcpServers": {"other": {"env": {"TOKEN": "hush"}}}}"#)]);
    context.run(&["install", "claude-code"]).assert_exit_code(0);
    context.run(&["uninstall", "claude-code"]).assert_exit_code(0);
    snapshot.add_summary(&context.start_server().call_complete("grep", json!({"pattern": "hush"})));
    assert_snapshot!(snapshot);
}
