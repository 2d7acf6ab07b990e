//! Arguments as small models send them.

use crate::support::*;

#[test]
fn list_argument_forms() {
    let context = TestContext::with_files(&[("a.txt", "a"), ("b.txt", "b"), ("c, d.txt", "cd"), ("[2024]", "year")]);
    let mut server = context.start_server();
    let forms = [
        (json!({"path": "a.txt"}), &["a.txt"][..]),
        (json!({"paths": "a.txt"}), &["a.txt"]),
        (json!({"Path": ["a.txt", "b.txt"]}), &["a.txt", "b.txt"]),
        (json!({"paths": "[\"a.txt\", \"b.txt\"]"}), &["a.txt", "b.txt"]),
        (json!({"paths": "['a.txt', 'b.txt']"}), &["a.txt", "b.txt"]),
        (json!({"paths": "a.txt, b.txt"}), &["a.txt", "b.txt"]),
        (json!({"paths": "c, d.txt"}), &["c, d.txt"]),
        (json!({"paths": "[2024]"}), &["[2024]"]),
        (json!("{\"paths\": [\"a.txt\"]}"), &["a.txt"]),
    ];
    for (arguments, paths) in forms {
        assert_eq!(collect_strings(&server.call_complete("stat", arguments)["results"], "path"), paths);
    }
    assert_eq!(server.call_complete("list_dir", json!({"paths": ["."]}))["counts"]["total"], 4);
    assert_eq!(server.call_complete("list_dir", Value::Null)["counts"]["total"], 4);
}

#[test]
fn value_coercion_and_blanks() {
    let context = TestContext::with_files(&[("a.txt", "null 404 Ab"), ("b.txt", "a longer file"), ("c.txt", "")]);
    let mut server = context.start_server();
    for (limit, expected_count) in [(json!("2"), 2), (json!(2.0), 2), (json!(0), 3), (json!("null"), 3), (json!(""), 3)]
    {
        let names = collect_strings(
            &server.call_complete("list_dir", json!({"limit": limit, "sort": "SIZE", "glob": ""}))["entries"],
            "name",
        );
        assert_eq!(names, ["b.txt", "a.txt", "c.txt"][..expected_count]);
    }
    assert_eq!(server.call_complete("grep", json!({"pattern": "ab", "caseSensitive": "True"}))["total"], 0);
    assert_eq!(server.call_complete("grep", json!({"pattern": 404}))["total"], 1);
    assert_eq!(server.call_complete("grep", json!({"pattern": "null"}))["total"], 1);
}

#[test]
fn invalid_value_errors() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    let invalid_values = [
        ("limit", json!("many")),
        ("limit", json!(2.5)),
        ("offset", json!(-1)),
        ("sort", json!("colour")),
        ("include_ignored", json!("maybe")),
        ("min_size", json!("huge")),
        ("modified_after", json!("01/02/2024")),
        ("path", json!(["a", "b"])),
    ];
    for (key, value) in invalid_values {
        assert_contains(&snapshot.add_error(server.call_failing("find", json!({key: value}), "invalid_argument")), key);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn alias_applies_only_without_own_name() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.md", "1"), ("b.txt", "22")]);
    let mut server = context.start_server();
    assert_eq!(server.call_complete("stat", json!({"path_a": "a.md", "path_b": "b.txt"}))["largest"], "b.txt");
    let found = server.call_complete("find", json!({"glob": "*.md"}));
    assert_eq!(found["total"], 1);
    snapshot.add_notes(&found);
    snapshot.add_summary(&server.call_partial("find", json!({"glob": "*.md", "name": "b"})));
    assert_snapshot!(snapshot);
}

#[test]
fn unapplied_filter_is_partial() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("access.log", &format_access_line("8.8.8.8", "/", 200))]);
    let mut server = context.start_server();
    let result =
        server.call_partial("query_hosts", json!({"path": "access.log", "since": "2026-02-20", "until": "2026-02-21"}));
    snapshot.add_summary(&result);
    let calls = [
        ("grep", json!({"pattern": "GET", "exclude": ["*.log"]}), "exclude"),
        ("grep", json!({"pattern": "GET", "recursive": false}), "recursive"),
        ("grep", json!({"pattern": "GET", "path": "access.log", "glob": "*.py"}), "glob"),
        ("head", json!({"paths": ["access.log", "absent"], "start_line": 5}), "start_line"),
        ("get_stats", json!({"ips": ["8.8.8.8"], "status": "404"}), "status"),
    ];
    for (tool, arguments, key) in calls {
        let result = server.call_partial(tool, arguments);
        assert!(result.summary.starts_with(&format!("INCOMPLETE: {key} ")), "{}", result.summary);
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn harmless_unknown_keys_get_note() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "")]);
    let arguments = json!({"path": "a.txt", "since": "", "glob": "*", "ips": [], "regex": false, "limit": 50, "sort": "size", "type": "file"});
    let result = context.start_server().call_complete("stat", arguments);
    snapshot.add_notes(&result);
    assert_snapshot!(snapshot);
}
