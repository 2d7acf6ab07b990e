//! Hints on a call that finds nothing or was meant for another tool.

use crate::argument_recovery::create_reports_context;
use crate::support::*;

#[test]
fn empty_find_hints() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    let recent = server.call_complete("find", json!({"path": "reports", "modified_after": "today"}));
    assert_eq!(recent["total"], 0);
    snapshot.add_summary(&recent);
    let by_text = server.call_complete("find", json!({"name": "plumber"}));
    snapshot.add_summary(&by_text);
    assert_eq!(by_text["snippet"], "call the plumber");
    snapshot.add_summary(&server.call_complete("find", json!({"name": "plumbers_call"})));
    let by_size = json!({"type": "folder", "min_size": 1});
    let mut without_tree = context.start_server_with(&["--tools", "find,list_dir"]);
    snapshot.add_error(without_tree.call_failing("find", by_size, "invalid_argument"));
    let mut without_grep = context.start_server_with(&["--tools", "find"]);
    assert_not_contains(&without_grep.call_complete("find", json!({"name": "plumber"})).summary, "big.txt");
    assert_snapshot!(snapshot);
}

#[test]
fn empty_grep_case_and_name_hints() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    let mut grep = |arguments| server.call_complete("grep", arguments);
    snapshot.add_summary(&grep(json!({"pattern": "Plumber"})));
    snapshot.add_summary(&grep(json!({"pattern": "Roofer"})));
    snapshot.add_summary(&grep(json!({"pattern": "Plumber", "case_sensitive": true})));
    assert_not_contains(&grep(json!({"pattern": "Plumber", "glob": "new.*"})).summary, "big.txt");
    snapshot.add_summary(&grep(json!({"pattern": r"^big\.txt$"})));
    std::fs::write(context.root.join("huge.log"), "plumber\n".repeat(1_300_000)).unwrap();
    snapshot.add_summary(&grep(json!({"pattern": "Plumber", "path": "huge.log"})));
    assert_not_contains(
        &context.start_server_with(&["--tools", "grep"]).call_complete("grep", json!({"pattern": "big"})).summary,
        "big.txt",
    );
    assert_snapshot!(snapshot);
}

#[test]
fn closest_text_hint() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("home.md", "intro\nThe wifi is called Wren.\n"),
        ("a.txt", "name\n"),
        ("b.txt", "name\n"),
        ("app.log", "WARN low\nINFO\nWARN lower\n"),
        (".env", "wifi name\n"),
    ]);
    let mut server = context.start_server();
    for (tool, key) in [("grep", "pattern"), ("find", "name")] {
        let result = server.call_complete(tool, json!({key: "wifi name"}));
        assert_json_includes(&result, json!({"total": 0, "snippet": "The wifi is called Wren."}));
        snapshot.add_summary(&result);
    }
    let mut grep = |arguments| server.call_complete("grep", arguments);
    snapshot.add_text(&grep(json!({"pattern": "pet names"})));
    snapshot.add_text(&grep(json!({"pattern": "WARNING", "path": "app.log"})));
    for exact in [json!({"pattern": "wifi_name"}), json!({"pattern": "wifi name", "case_sensitive": false})] {
        snapshot.add_text(&grep(exact));
    }
    snapshot.add_text(&grep(json!({"pattern": "LOG"})));
    assert_snapshot!(snapshot);
}

#[test]
fn single_file_preview_hint() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("notes/list.txt", "milk\ntea\n"),
        ("long.log", &"x milk\n".repeat(300)),
        ("costs.csv", &format!("name,cost\n{}", "rent,4\n".repeat(200))),
        ("huge.log", &"milk\n".repeat(60_000)),
        ("server.pem", "milk\n"),
    ]);
    let mut server = context.start_server();
    let mut grep = |arguments| server.call_complete("grep", arguments);
    for arguments in [json!({"pattern": "task", "path": "notes/list.txt"}), json!({"pattern": "list.txt"})] {
        let result = grep(arguments);
        assert_json_includes(&result, json!({"total": 0, "start": {"content": "milk\ntea\n", "total_lines": 2}}));
        snapshot.add_text(&result);
        assert_not_contains(&result.text, "read_file");
    }
    for arguments in [json!({"pattern": "X-Real-IP", "path": "long.log"}), json!({"pattern": "long.log"})] {
        snapshot.add_text(&grep(arguments));
    }
    snapshot.add_text(&grep(json!({"pattern": "costs.csv"})));

    for arguments in [
        json!({"pattern": "server.pem"}),
        json!({"pattern": "huge.log"}),
        json!({"pattern": r"\.txt$"}),
        json!({"pattern": "tea", "path": "notes/list.txt"}),
        json!({"pattern": "task", "path": "notes/list.txt", "case_sensitive": true}),
    ] {
        let result = grep(arguments);
        assert_eq!(result["start"], Value::Null);
        snapshot.add_text(&result);
    }
    snapshot.add_text(&grep(json!({"pattern": r"\.log$"})));
    let without_reading =
        context.start_server_with(&["--tools", "grep,find"]).call_complete("grep", json!({"pattern": "list.txt"}));
    assert!(without_reading["start"].is_null() && !without_reading.text.contains("milk"));
    assert_snapshot!(snapshot);
}

#[test]
fn list_dir_on_file_shows_preview() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("list.txt", &"milk\n".repeat(30)), (".env", "milk\n")]);
    let result = context.start_server().call_complete("list_dir", json!({"path": "list.txt"}));
    assert_eq!(result["start"]["content"], "milk\n".repeat(10));
    snapshot.add_text(&result);
    for (tools, path) in [("filesystem", ".env"), ("list_dir,file_info", "list.txt")] {
        let result = context.start_server_with(&["--tools", tools]).call_complete("list_dir", json!({"path": path}));
        assert!(result["start"].is_null() && !result.text.contains("milk"), "{}", result.text);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn small_table_row_count() {
    let mut snapshot = Snapshot::new();
    let context =
        TestContext::with_files(&[("costs.csv", "name,cost\nrent,4\ntea,5\n"), ("costs.txt", "name,cost\nrent,4\n")]);
    let mut server = context.start_server();
    for tool in ["head", "read_file"] {
        snapshot.add_text(&server.call_complete(tool, json!({"path": "costs.csv"})));
        snapshot.add_text(&server.call_complete(tool, json!({"path": "costs.txt"})));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn empty_glob_shows_unfiltered_entries() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("work/a/", ""), ("work/b/deep.txt", "")]);
    let result = context.start_server().call_complete("list_dir", json!({"path": "work", "glob": "*.folder"}));
    assert_eq!(result["counts"]["total"], 0);
    snapshot.add_summary(&result);
    let empty = context.start_server().call_complete("list_dir", json!({"path": "work/a", "glob": ".*"}));
    assert_eq!(empty.summary, "The folder work/a is empty.");
    assert_snapshot!(snapshot);
}

#[test]
fn tail_line_count_and_last_line() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("small.log", &("up\r\n".repeat(39) + "down\r\n")),
        ("large.log", &"up\n".repeat(100_000)),
    ]);
    let mut server = context.start_server();
    let result = server.call_complete("tail", json!({"path": "small.log"}));
    assert_eq!(result["results"][0]["total_lines"], 40);
    snapshot.add_text(&result);
    let last = server.call_complete("tail", json!({"path": "small.log", "lines": 1}));
    assert_eq!(last.summary, "The last line of small.log is \"down\".");
    snapshot.add_text(&server.call_complete("tail", json!({"path": "small.log", "lines": 3})));
    let large = server.call_complete("tail", json!({"path": "large.log"}));
    assert_eq!(large["results"][0]["total_lines"], Value::Null);
    snapshot.add_text(&large);
    assert_snapshot!(snapshot);
}

#[test]
fn regex_as_glob_hint() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    let mut list = |glob| server.call_complete("list_dir", json!({"path": "reports", "glob": glob}));
    snapshot.add_summary(&list(r"^.*\.txt$"));
    snapshot.add_summary(&list("*.pdf"));
    assert_snapshot!(snapshot);
}

#[test]
fn content_hints_from_other_tools() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    context.write("costs.csv", "name,cost\nrent,4\n\"two\nlines\",5\n");
    context.write(".env", "plumber\n");
    let mut server = context.start_server();
    let mut find_with_pattern = |name, words| server.call_partial("find", json!({"name": name, "pattern": words}));
    snapshot.add_summary(&find_with_pattern("big.txt", "o"));
    snapshot.add_summary(&find_with_pattern("big.txt", "FATAL"));
    snapshot.add_summary(&find_with_pattern("big.txt", "one|two"));
    assert_eq!(find_with_pattern(".env", "plumber").summary, find_with_pattern(".env", "absent").summary);
    snapshot.add_summary(&server.call_complete("list_dir", json!({"path": "reports/big.txt"})));
    snapshot.add_summary(&server.call_complete("list_dir", json!({"path": "costs.csv"})));
    snapshot.add_summary(&server.call_complete("list_dir", json!({"path": ".env"})));
    snapshot.add_summary(
        &context.start_server_with(&["--tools", "list_dir"]).call_complete("list_dir", json!({"path": "costs.csv"})),
    );
    let ranked = server.call_complete("search_files", json!({"query": "plumbers"}));
    snapshot.add_summary(&ranked);
    assert_snapshot!(snapshot);
}

#[test]
fn reader_hint_requires_enabled_tool() {
    let context = create_reports_context();
    context.write("reports/long.txt", "line\n".repeat(300));
    for (tools, is_served) in [("small", true), ("grep,lookup_ip", false)] {
        let mut server = context.start_server_with(&["--tools", tools]);
        let texts = [
            server.assert_call_fails("grep", json!({"path": "reports/big.txt"}), "invalid_argument", "pattern"),
            server.call_complete("grep", json!({"path": "reports/long.txt", "pattern": "absent"})).text,
            server.call_complete("lookup_ip", json!({"ip": "http://10.0.0.1/prices"})).notes,
        ];
        for (text, reader) in texts.iter().zip(["read_file", "read_file", "get_page_content"]) {
            assert_eq!(text.contains(reader), is_served, "{text}");
        }
    }
}
