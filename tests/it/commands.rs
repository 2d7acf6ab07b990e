//! `call`, `tools`, `doctor`, `init` and `completions`.

use crate::support::*;

#[test]
fn call_exit_codes() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a=b.txt", "one"), ("c.txt", "three")]);
    context.reset_metadata();
    snapshot.add_output(context.run(&["call", "stat", "paths=a=b.txt", "paths=c.txt"]), 0);
    snapshot.add_output(context.run(&["call", "stat", "path=absent"]), 1);
    snapshot.add_output(context.run(&["call", "stat", "c.txt"]), 2);
    assert!(context.run(&["call", "stat", "path=c.txt", "path=absent"]).assert_exit_code(3).starts_with("INCOMPLETE:"));
    let printed: Value = context.run(&["call", "list_dir", "--json"]).stdout.parse().unwrap();
    assert_eq!(printed, *context.start_server().call_complete("list_dir", json!({})));
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
fn call_waits_for_crawl_and_shows_progress() {
    let mut snapshot = Snapshot::new();
    let (site, context) = (start_branching_site(7, std::time::Duration::from_millis(600)), TestContext::new());
    context.write_config("[limits]\ncall_seconds = 1\n[webcrawler]\nallow_private = ['127.0.0.1']");
    let url = format!("url={}", site.url("/"));
    let piped = context.run(&["call", "crawl_website", &url]);
    assert_eq!(piped.stderr, "");
    // The order of the page lines depends on scheduling.
    snapshot.add("summary", piped.assert_exit_code(0).lines().next().unwrap());

    // `script` gives it a terminal.
    let mut command =
        context.build_program_command("script", &["-qec", "\"$LOOKOUT\" call crawl_website \"$URL\"", "/dev/null"]);
    command.env("LOOKOUT", env!("CARGO_BIN_EXE_lookout")).env("URL", url).env("TERM", "xterm");
    let terminal_output = CommandOutput::capture(&mut command).assert_exit_code(0);
    assert!(regex::Regex::new(r"(?s)█.* \d/\d pages.*topic6").unwrap().is_match(&terminal_output), "{terminal_output}");
    assert_snapshot!(snapshot);
}

#[test]
fn tools_lists_definitions_and_sizes() {
    let context = TestContext::new();
    assert_contains(&context.run(&["tools", "--root", ".", "--tools", "small"]).assert_exit_code(0), "8 tools, ");
    let listed: Value = context.run(&["tools", "--json", "--root", "."]).stdout.parse().unwrap();
    assert_json_includes(&listed, context.start_server().tools.into());
    assert!(listed[0]["bytes"].as_u64() > Some(100));
}

#[test]
fn help_version_and_completions() {
    let context = TestContext::new();
    assert_contains(&context.run(&["--help"]).assert_exit_code(0), "--allow-private");
    assert_eq!(context.run(&["--version"]).assert_exit_code(0), format!("lookout {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_contains(&context.run(&["completions", shell]).assert_exit_code(0), "geoip-db");
    }
}

#[test]
fn init_never_overwrites() {
    let mut snapshot = Snapshot::new();
    let (context, file) = (TestContext::new(), "../home/.config/lookout/tools.toml");
    context.run(&["init"]).assert_exit_code(0);
    assert_eq!(context.read(file), std::fs::read_to_string(get_project_path("tools.toml")).unwrap());
    snapshot.add_output(context.write_config("# mine").run(&["init"]), 1);
    assert_eq!(context.read(file), "# mine");
    assert_snapshot!(snapshot);
}

#[test]
fn doctor_reports_components() {
    let context = TestContext::with_files(&[("a.txt", "")]);
    context.run(&["install", "cursor", "."]).assert_exit_code(0);
    let report = context.write_config("").run(&["doctor", "--root", "."]).assert_exit_code(0);
    for part in [
        "lookout/tools.toml",
        "DB-IP",
        "crawls.sqlite",
        ".cursor/mcp.json",
        "0 folders and 1 file",
        "Landlock",
        "No faults",
    ] {
        assert_contains(&report, part);
    }
}

#[test]
fn doctor_reports_faults() {
    let mut snapshot = Snapshot::new();
    let moved = r#"{"mcpServers": {"lookout": {"command": "/moved/lookout", "args": []}}}"#;
    let faults = [
        ("../home/.config/lookout/tools.toml", "[filesystem]\nroots = ['absent']"),
        ("../home/.local/share/lookout/geoip/city.mmdb", "rubbish"),
        ("../home/.local/share/lookout/crawls.sqlite", "rubbish of some length"),
        ("../home/.config/lookout/tools.toml", "[geoip]\ndatabases = ['absent.mmdb']"),
        ("../home/.cursor/mcp.json", moved),
        ("../home/.lmstudio/mcp.json", "{"),
    ];
    for (path, content) in faults {
        let report = TestContext::with_files(&[(path, content)]).run(&["doctor"]).assert_exit_code(1);
        // The other lines depend on the platform.
        let fault_lines: Vec<&str> = report.lines().filter(|line| line.starts_with("FAULT")).collect();
        assert!(!fault_lines.is_empty(), "{report}");
        snapshot.add(&format!("{path}: {content}"), &fault_lines.join("\n"));
    }
    assert_contains(&TestContext::new().write_config("[tool]").run(&["doctor"]).assert_exit_code(2), "line 1");
    assert_snapshot!(snapshot);
}

#[test]
fn option_value_is_not_a_subcommand() {
    assert_eq!(TestContext::new().start_server_with(&["--tools", "geoip"]).tools.len(), 4);
}
