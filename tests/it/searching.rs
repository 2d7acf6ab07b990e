//! `grep` and `search_files`, and the paths that they and `find` skip.

use crate::support::*;

#[test]
fn literal_or_regex_detection() {
    let mut snapshot = Snapshot::new();
    let lines = [
        "[ERROR] disk",
        "price($) 5",
        "at 1.2.3.4",
        "at 1x2y3z4",
        "a | WARN | b",
        "Alpha",
        "alpha beta",
        "a.*b",
        "FATAL",
    ];
    let context = TestContext::with_files(&[("log", &lines.join("\r\n"))]);
    let mut server = context.start_server();
    let cases: [(Value, &[u64]); 15] = [
        (json!({"pattern": "[ERROR]"}), &[1]),
        (json!({"pattern": "[FATAL]"}), &[]),
        (json!({"pattern": "price($)"}), &[2]),
        (json!({"pattern": "1.2.3.4"}), &[3]),
        (json!({"pattern": " | WARN | "}), &[5]),
        (json!({"pattern": "(unclosed.*"}), &[]),
        (json!({"pattern": "disk|beta"}), &[1, 7]),
        (json!({"pattern": "^alpha$"}), &[6]),
        (json!({"pattern": r"\d\w\d"}), &[4]),
        (json!({"pattern": "[0-9]+x"}), &[4]),
        (json!({"pattern": "a.*b", "regex": false}), &[8]),
        (json!({"pattern": "1.2.3.4", "regex": true}), &[3, 4]),
        (json!({"pattern": "alpha"}), &[6, 7]),
        (json!({"pattern": "Alpha"}), &[6]),
        (json!({"pattern": "ALPHA", "case_sensitive": false}), &[6, 7]),
    ];
    for (arguments, expected) in cases {
        let result = server.call_complete("grep", arguments);
        let expected = expected.iter().map(|&line| json!({"line": line, "text": lines[line as usize - 1]}));
        assert_json_includes(&result["matches"], expected.collect());
        snapshot.add_summary(&result);
    }
    snapshot.add_error(server.call_failing("grep", json!({"pattern": "(unclosed", "regex": true}), "invalid_argument"));
    assert_snapshot!(snapshot);
}

#[test]
fn totals_ignore_limit() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a", &generate_numbered_lines(70)), ("b", &"line line\n".repeat(3000))]);
    let result = context.start_server().call_complete("grep", json!({"pattern": "line", "limit": 1}));
    let files = json!([{"path": "b", "count": 3000}, {"path": "a", "count": 70}]);
    assert_json_includes(&result, json!({"total": 3070, "file_count": 2, "files": files, "matches": [{"path": "a"}]}));
    snapshot.add_summary(&result);
    assert_snapshot!(snapshot);
}

#[test]
fn context_and_long_line() {
    let long = format!("{}needle{}", "é".repeat(400_000), "y".repeat(400_000));
    let context = TestContext::with_files(&[("a", &format!("one\ntwo\n{long}\nfour\n"))]);
    let found =
        context.start_server().call_complete("grep", json!({"pattern": "needle", "context": 2}))["matches"][0].clone();
    assert_json_includes(&found, json!({"line": 3, "before": ["one", "two"], "after": ["four"]}));
    let text = found["text"].as_str().unwrap();
    assert!(text.len() < 400 && text.contains("éneedley") && text.starts_with('…') && text.ends_with('…'), "{text}");
}

#[test]
fn parallel_search_line_numbers() {
    let context = TestContext::with_files(&[("big", &generate_numbered_lines(1_600_000))]);
    let result = context.start_server().call_complete("grep", json!({"pattern": "00000$", "path": "big"}));
    assert_json_includes(
        &result["matches"],
        (1..=16).map(|n| json!({"line": n * 100_000, "text": format!("line {n}00000")})).collect(),
    );
}

fn create_repository_context() -> TestContext {
    TestContext::with_files(&[
        ("repo/.git/config", "common ingit"),
        ("repo/.gitignore", "build/\n*.log\n!keep.log\n"),
        ("repo/.hidden", "common"),
        ("repo/build/rare.txt", "common rare"),
        ("repo/debug.log", "common"),
        ("repo/keep.log", "common"),
        ("repo/blob.bin", "common\0"),
        ("plain/.gitignore", "*\n"),
        ("plain/a.txt", "common"),
    ])
}

#[test]
fn git_ignored_paths_are_skipped() {
    let mut snapshot = Snapshot::new();
    let context = create_repository_context();
    let mut server = context.start_server();
    let result = server.call_complete("grep", json!({"pattern": "common"}));
    assert_eq!(collect_strings(&result["matches"], "path"), ["plain/a.txt", "repo/.hidden", "repo/keep.log"]);
    snapshot.add_summary(&result);
    assert_eq!(server.call_complete("grep", json!({"pattern": "common", "include_ignored": true}))["total"], 5);
    assert_eq!(server.call_complete("grep", json!({"pattern": "common", "glob": "*.log"}))["total"], 1);
    assert_eq!(server.call_complete("search_files", json!({"query": "common"}))["total"], 3);
    for named in ["repo/build", "repo/debug.log", "repo/.git", "repo/blob.bin"] {
        assert_eq!(server.call_complete("grep", json!({"pattern": "common", "path": named}))["total"], 1, "{named}");
    }
    assert_snapshot!(snapshot);
}

#[test]
fn empty_search_includes_ignored_files() {
    let mut snapshot = Snapshot::new();
    let context = create_repository_context();
    let mut server = context.start_server();
    for (tool, key) in [("find", "name"), ("grep", "pattern"), ("search_files", "query")] {
        let result = server.call_complete(tool, json!({key: "rare"}));
        assert_eq!(result["total"], 1);
        snapshot.add_summary(&result);
        snapshot.add_summary(&server.call_complete(tool, json!({key: "ingit"})));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn search_files_ranking() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("contract.txt", "Signed in March.\nThe lease on the warehouse ends in May.\n"),
        ("stock.txt", "The warehouse holds the stock, and the stock is what the shop sells when it is open.\n"),
        ("recipes.txt", "When does the bread come out of the oven?\n"),
        ("tax-return.txt", "nothing else\n"),
        ("契約.txt", "倉庫の賃貸契約は五月に終わります。\n"),
    ]);
    let mut server = context.start_server();
    for query in ["warehouse leases", "When does the lease on our warehouse end?"] {
        let result = server.call_complete("search_files", json!({"query": query}));
        assert_eq!(collect_strings(&result["results"], "path"), ["contract.txt", "stock.txt"]);
        assert_json_includes(
            &result["results"][0],
            json!({"line": 2, "snippet": "The lease on the warehouse ends in May."}),
        );
        assert_eq!(result["results"][1]["matched_words"], json!(["warehouse"]));
    }
    assert_json_includes(
        &server.call_complete("search_files", json!({"query": "taxes"}))["results"],
        json!([{"in_name": ["taxes"]}]),
    );
    assert_eq!(
        collect_strings(&server.call_complete("search_files", json!({"query": "賃貸"}))["results"], "path"),
        ["契約.txt"]
    );
    snapshot.add_summary(&server.call_complete("search_files", json!({"query": "zebra"})));
    assert_snapshot!(snapshot);
}

#[test]
fn unusual_globs_and_formats() {
    let mut snapshot = Snapshot::new();
    let log = format!("{}\0\0\0\nneedle\n", generate_numbered_lines(3000));
    let context = TestContext::with_files(&[
        ("app/[id]/page.tsx", "needle, it’s here"),
        ("app.log", &log),
        ("old/a.rtf", r"{\rtf1 caf\'e9}"),
    ]);
    let mut server = context.start_server();
    for (glob, total) in [("app/[id]/*.tsx", 1), ("*.tsx, *.log", 2)] {
        assert_eq!(server.call_complete("grep", json!({"pattern": "needle", "glob": glob}))["total"], total, "{glob}");
    }
    assert_eq!(server.call_complete("grep", json!({"pattern": "it's", "path": "app"}))["total"], 1);
    snapshot.add_summary(&server.call_complete("grep", json!({"pattern": "needle", "glob": "tsx"})));
    assert_eq!(server.call_complete("grep", json!({"pattern": "café"}))["matches"][0]["path"], "old/a.rtf");
    assert_snapshot!(snapshot);
}

#[test]
fn match_across_read_boundary() {
    let context = TestContext::new();
    // Files are read 64 KiB at first, and then 128 KiB at a time with a small overlap.
    let starts: Vec<usize> = [1 << 16, 3 << 16].into_iter().flat_map(|boundary| boundary - 30..boundary + 2).collect();
    for start in &starts {
        context.write(&format!("{start}.txt"), format!("{}Needle{}", "-".repeat(*start), "-\n".repeat(50)));
    }
    let mut server = context.start_server();
    for pattern in ["Needle", "needle"] {
        assert_eq!(server.call_complete("grep", json!({"pattern": pattern}))["total"], starts.len());
    }
}

#[test]
fn ambiguous_pattern_matches_both_ways() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "cost$ 5\nthe cost\nab cd\n")]);
    let mut server = context.start_server();
    for (pattern, total) in [("cost$", 2), ("a.+d", 1), (r"b\sc", 1), (r"\bcd", 1)] {
        let result = server.call_complete("grep", json!({"pattern": pattern}));
        assert_eq!(result["total"], total, "{pattern}");
        snapshot.add_summary(&result);
    }
    snapshot.add_notes(&server.call_complete("grep", json!({"pattern": "ab", "context": 21})));
    assert_snapshot!(snapshot);
}

#[test]
fn skipped_paths_are_reported() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        (".git/HEAD", ""),
        (".gitignore", "out"),
        ("out/lease.txt", "warehouse"),
        ("cloud/.lease.pdf.icloud", ""),
    ]);
    context.write("lease.pdf", read_fixture("lease.pdf"));
    let mut server = context.start_server();
    snapshot.add_summary(&server.call_complete("find", json!({"name": "lease"})));
    let ranked = server.call_partial("search_files", json!({"query": "warehouse"}));
    snapshot.add_summary(&ranked);
    assert_json_includes(&ranked["results"], json!([{"path": "lease.pdf", "page": 1}]));
    for (tool, key) in [("find", "name"), ("search_files", "query")] {
        assert_eq!(server.call_complete(tool, json!({"path": "out", key: "lease"}))["total"], 1);
    }
    snapshot.add_summary(&server.call_complete("search_files", json!({"query": "warehouse", "glob": "*.pdf"})));
    assert_snapshot!(snapshot);
}

#[test]
fn parent_repository_ignore_files() {
    let files = ["src/a.js", "node_modules/b.js", "dist/c.js", "d.log"].map(|path| (path, "needle"));
    let context = TestContext::with_files(&files);
    context.write(".gitignore", "dist/\n");
    let list_hits = || {
        collect_strings(&context.start_server().call_complete("grep", json!({"pattern": "needle"}))["matches"], "path")
    };
    assert_eq!(list_hits().len(), 4);
    context.write("../.git/info/exclude", "*.log\n");
    context.write("../.gitignore", "/root/node_modules\n");
    assert_eq!(list_hits(), ["src/a.js"]);
    // A repository of dotfiles ignores the whole root, which was named and so is searched.
    context.write("../.gitignore", "*\n");
    assert_eq!(list_hits(), ["d.log", "node_modules/b.js", "src/a.js"]);
}
