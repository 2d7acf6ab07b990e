//! tools.toml and the allowlist.

use crate::support::*;

#[test]
fn tool_selection() {
    let context = TestContext::new();
    let cases: [(&str, &[&str], &[&str]); 6] = [
        ("allow = []", &[], &[]),
        ("allow = ['geoip']\ndeny = ['get_stats']", &[], &["validate_ip", "lookup_ip", "query_hosts"]),
        ("allow = ['mine']\n[profiles]\nmine = ['tail', 'stat']", &[], &["tail", "stat"]),
        ("allow = ['geoip']\ndeny = ['grep']", &["--tools", "grep, find"], &["find"]),
        ("deny = ['filesystem']", &["--tools", "small"], &["lookup_ip", "check_url", "get_page_content"]),
        ("allow = 'List_Dir'", &[], &["list_dir"]),
    ];
    for (settings, options, enabled_tools) in cases {
        assert_eq!(
            context.write_config(format!("[tools]\n{settings}")).start_server_with(options).list_tool_names(),
            enabled_tools,
            "{settings}"
        );
    }
}

#[test]
fn disabled_tool_is_not_callable() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "text")]);
    let mut server = context.write_config("[tools]\ndeny = ['read_file']").start_server();
    for name in ["read_file", "list_directory"] {
        let reply = server.client.call(name, json!({"path": "a.txt"}));
        assert_eq!(reply["error"]["code"], -32602);
        snapshot.add(name, &extract_text(&reply));
    }
    snapshot.add_output(context.run(&["call", "read_file", "path=a.txt", "--tools", "read_file"]), 2);
    assert_snapshot!(snapshot);
}

#[test]
fn invalid_config_errors() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let invalid_configs = [
        "[tools]\nalow = []",
        "[tools]\ndeny = ['red_file']",
        "\n[tool]",
        "[tools]\nroots = ['.']",
        "[tools]\non_partial = 'eror'",
        "[tools]\nallow = true",
        "[tools]\ndeny = 'grep, find'",
        "[tools]\ndeny = [“grep”]",
        "[profiles]\nloop = ['loop']",
        "[profiles]\ngeoip = ['grep']",
        "[limits]\nresult_bytes = '16000'",
        "[limits]\ncall_seconds = 0",
        "[filesystem]\nroots = [\"C:\\Users\\me\"]",
        "[filesystem]\nroots = [\"C:\\temp\\new\"]",
        "[filesystem]\nprivate = ['[z-a]']",
        "[webcrawler]\ndeny_hosts = ['not a host']",
    ];
    for toml in invalid_configs {
        let run = context.write_config(toml).run(&["."]);
        assert_eq!(run.stdout, "");
        let message = run.assert_exit_code(2);
        assert_contains(&message, "line 2");
        snapshot.add(toml, &message);
    }
    snapshot.add_output(context.write_config("").run(&["--config", "absent.toml"]), 2);
    snapshot.add_output(context.run(&["--tools", "smal"]), 2);
    assert_snapshot!(snapshot);
}

#[test]
fn config_file_encodings() {
    let (context, toml) = (TestContext::new(), "# café\n[tools]\nallow = ['stat']\n");
    let latin = encoding_rs::WINDOWS_1252.encode(toml).0.into();
    for bytes in [format!("\u{feff}{toml}").into(), toml.replace('\n', "\r\n").into(), encode_utf16(toml), latin] {
        assert_eq!(context.write_config(bytes).start_server().list_tool_names(), ["stat"]);
    }
}

#[test]
fn config_path_precedence() {
    let format_allowlist = |tool: &str| format!("[tools]\nallow = ['{tool}']");
    let context = TestContext::with_files(&[
        ("tools.toml", &format_allowlist("head")),
        ("lookout/tools.toml", &format_allowlist("head")),
        ("b.toml", &format_allowlist("tail")),
    ]);
    let enabled_tools = |args: &[&str], variable, value| {
        Server::start(context.build_command(args).env(variable, value)).list_tool_names().concat()
    };
    context.write_config(format_allowlist("stat"));
    assert_eq!(enabled_tools(&["."], "XDG_CONFIG_HOME", "."), "stat");
    assert_eq!(enabled_tools(&["."], "LOOKOUT_CONFIG", "b.toml"), "tail");
    assert_eq!(enabled_tools(&[".", "--config", "tools.toml"], "LOOKOUT_CONFIG", "b.toml"), "head");
}

#[test]
fn relative_and_missing_roots() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("../home/.config/lookout/near/a", ""), ("../home/papers/b", "")]);
    context.write_config("[filesystem]\nroots = ['near', '~/papers', 'absent']");
    let run = context.run(&["call", "find"]);
    assert_contains(&run.stderr, "absent");
    snapshot.add_output(run, 0);
    assert_snapshot!(snapshot);
}

#[test]
fn no_root_disables_file_tools() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    snapshot.add_output(context.run(&[]), 0);
    let mut client =
        Client::spawn(&mut context.build_command(&["${user_config.folders}", "--tools", "${user_config.tools}"]));
    snapshot.add("instructions", client.start_session("2025-06-18")["result"]["instructions"].as_str().unwrap());
    let mut server = Server::from_client(client);
    assert_eq!(server.tools.len(), 9);
    snapshot.add_error(server.call_failing("get_stats", json!({"path": "/etc/hosts"}), "outside_roots"));
    assert_snapshot!(snapshot);
}
