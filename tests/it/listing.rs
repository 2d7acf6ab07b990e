//! `list_dir`, `tree`, `find` and `stat`.

use crate::support::*;

#[test]
fn counts_by_type() {
    let mut snapshot = Snapshot::new();
    let context =
        TestContext::with_files(&[("a/", ""), ("b/", ""), ("c/", ""), ("d/", ""), ("e/", ""), (".DS_Store", "x")]);
    context.reset_metadata();

    let mut server = context.start_server();
    let result = server.call_complete("list_dir", json!({}));

    snapshot.add_text(&result);
    assert_eq!(
        result["counts"],
        json!({"files": 1, "directories": 5, "symlinks": 0, "other": 0, "hidden": 1, "total": 6})
    );
    assert_json_includes(&result["entries"][1], json!({"name": "a", "type": "directory", "size": null}));
    assert_eq!(server.call_complete("list_dir", json!({"path": "a"})).summary, "The folder a is empty.");
    assert_snapshot!(snapshot);
}

#[test]
fn negated_glob() {
    let mut snapshot = Snapshot::new();
    let paths = ["a.js", "a.map", ".rc", ".cache/b.js", "src/c.js", "src/gen/d.js", "!first.txt"];
    let context = TestContext::with_files(&paths.map(|path| (path, "needle")));
    let mut server = context.start_server();
    let cases = [
        ("!.*", 5),
        ("!*.js", 3),
        ("!src", 5),
        ("!src/", 5),
        ("!src/gen", 6),
        ("!(*.js|*.map)", 2),
        ("!*.{js,map}", 2),
    ];
    for (glob, files) in cases {
        let listed = server.call_complete("list_dir", json!({"glob": glob, "recursive": true}));
        assert_eq!(listed["counts"]["files"], files, "{glob}");
        snapshot.add_summary(&listed);
        assert_eq!(
            server.call_complete("grep", json!({"pattern": "needle", "glob": glob}))["file_count"],
            files,
            "{glob}"
        );
    }
    assert_eq!(server.call_complete("list_dir", json!({"path": ".cache", "glob": "!.*"}))["counts"]["files"], 1);
    assert_eq!(server.call_complete("find", json!({"name": "!*.js", "type": "file"}))["total"], 3);
    for name in ["!first", "[!a-z.]first*"] {
        assert_json_includes(
            &server.call_complete("find", json!({"name": name}))["entries"],
            json!([{"path": "!first.txt"}]),
        );
    }
    snapshot.add_error(server.call_failing("list_dir", json!({"glob": "*.js, !*.min.js"}), "invalid_argument"));
    for regex in [r"!(.*)\.js$", "!^a", "!a.+"] {
        snapshot.add_error(server.call_failing("list_dir", json!({"glob": regex}), "invalid_argument"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn top_level_glob_reports_recursive_total() {
    let mut snapshot = Snapshot::new();
    let context =
        TestContext::with_files(&["a.txt", "b.md", "old/c.txt", "old/d.rs", "old/er/e.txt"].map(|path| (path, "")));
    let mut server = context.start_server();
    let mut list = |path: &str, glob: &str| server.call_complete("list_dir", json!({"path": path, "glob": glob}));
    let text_files = list(".", "*.txt");
    assert_eq!(text_files["counts"]["total"], 1);
    snapshot.add_summary(&text_files);
    snapshot.add_summary(&list(".", "*.md"));
    snapshot.add_summary(&list(".", "*.rs"));
    snapshot.add_summary(&list("old/er", "*.txt"));

    (0..1000).for_each(|number| std::fs::write(context.root.join(format!("old/er/{number}.txt")), "").unwrap());
    snapshot.add_summary(&list(".", "*.txt"));
    assert_contains(&list(".", "*.rs").summary, "old/d.rs");
    assert_snapshot!(snapshot);
}

#[test]
fn recursive_and_hidden_counts() {
    let mut snapshot = Snapshot::new();
    let paths = ["app/a.py", "app/src/b.py", "app/src/.env.example", "app/.cache/c.py", "app/.cache/deep/d.py"];
    let context = TestContext::with_files(&paths.map(|path| (path, "")));
    context.reset_metadata();

    let mut server = context.start_server();
    for arguments in [
        json!({"path": "app", "recursive": true}),
        json!({"path": "app", "glob": "**"}),
        json!({"path": "app", "glob": "**/*"}),
        json!({"path": "app/**"}),
    ] {
        let result = server.call_complete("list_dir", arguments);
        assert_json_includes(&result["counts"], json!({"files": 5, "directories": 3}));
        assert_json_includes(&result["visible_counts"], json!({"files": 2, "directories": 1}));
        assert_json_includes(&result["direct_counts"], json!({"files": 1, "directories": 2}));
        snapshot.add_text(&result);
    }
    snapshot.add_text(&server.call_complete("list_dir", json!({"path": "app/src"})));
    assert_eq!(server.call_complete("list_dir", json!({"path": "app", "glob": "*"}))["counts"]["total"], 3);
    let inside_hidden = server.call_complete("list_dir", json!({"path": "app/.cache", "glob": "**"}));
    assert_eq!(inside_hidden["visible_counts"], Value::Null);
    assert_snapshot!(snapshot);
}

#[test]
fn filter_reports_unfiltered_count() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.PDF", ""), ("b.txt", ""), ("c.txt", "")]);
    let mut server = context.start_server();
    for glob in ["*.pdf", "*.png"] {
        let result = server.call_complete("list_dir", json!({"glob": glob}));
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn sort_by_size_and_time() {
    let mut snapshot = Snapshot::new();
    let context =
        TestContext::with_files(&[("big/x", "123456"), ("big/y", "1234"), ("mid.txt", "1234567"), ("new.txt", "1")]);
    ["big", "big/x", "big/y", "mid.txt"].iter().for_each(|path| context.set_modified(path, 1_000_000));
    let mut server = context.start_server();
    assert_json_includes(
        &server.call_complete("list_dir", json!({"sort": "size"}))["entries"][0],
        json!({"name": "big", "size": 10}),
    );
    snapshot.add_summary(&server.call_complete("find", json!({"sort": "size"})));
    snapshot.add_summary(&server.call_complete("find", json!({"sort": "modified"})));
    snapshot.add_summary(&server.call_complete("list_dir", json!({})));
    assert_snapshot!(snapshot);
}

#[test]
fn pipes_and_sockets_are_not_read() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "needle")]);
    assert!(std::process::Command::new("mkfifo").arg(context.root.join("pipe")).status().unwrap().success());
    let _socket = std::os::unix::net::UnixListener::bind(context.root.join("socket")).unwrap();
    let mut server = context.start_server();
    assert_eq!(
        collect_strings(&server.call_complete("list_dir", json!({}))["entries"], "type"),
        ["file", "other", "other"]
    );
    assert_eq!(server.call_complete("grep", json!({"pattern": "needle"}))["total"], 1);
    for tool in ["read_file", "tail", "file_info", "get_stats"] {
        snapshot.add_error(server.call_failing(tool, json!({"path": "pipe"}), "unsupported"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn devices_are_not_read() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = Server::start(&mut context.build_command(&["/dev"]));
    assert_json_includes(
        &server.call_complete("list_dir", json!({"glob": "zero"}))["entries"],
        json!([{"name": "zero", "type": "other", "size": null}]),
    );
    for tool in ["read_file", "head", "tail", "file_info", "grep", "search_files", "diff", "get_stats"] {
        let arguments = json!({"path": "zero", "path_a": "zero", "path_b": "null", "pattern": "x", "query": "x"});
        snapshot.add_error(server.call_failing(tool, arguments, "unsupported"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn tree_order_and_totals() {
    let mut snapshot = Snapshot::new();
    let files = [
        (".git/objects/x", "12345"),
        (".gitignore", "out/\n"),
        ("out/a.o", "1234567"),
        ("src/deep/a.rs", "123"),
        ("src/b.rs", "1"),
    ];
    let context = TestContext::with_files(&files);
    let mut server = context.start_server();
    let result = server.call_complete("tree", json!({}));
    assert_json_includes(&result, json!({"size": 21, "counts": {"files": 5, "directories": 5}}));
    assert_eq!(
        collect_strings(&result["entries"], "path"),
        ["out", ".git", ".gitignore", "src", "src/deep", "src/b.rs", "src/deep/a.rs"]
    );
    assert_json_includes(&result["entries"][0], json!({"size": 7, "files": 1, "collapsed": true}));
    assert_json_includes(&result["by_extension"][2], json!({"extension": "rs", "files": 2, "size": 4}));
    for narrowed in [json!({"limit": 4}), json!({"depth": 1})] {
        let result = server.call_complete("tree", narrowed);
        assert_json_includes(
            &result,
            json!({"size": 21, "next": null, "entries": [{}, {}, {}, {"path": "src", "size": 4}]}),
        );
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn find_by_substring_and_glob() {
    let paths =
        [".hidden.py", "Re\u{301}sume\u{301}.PDF", "notes [1].md", "src/a.py", "src/deep/b.py", "src/deep/c.rs"];
    let context = TestContext::with_files(&paths.map(|path| (path, "")));
    let mut server = context.start_server();
    let cases: [(&str, &[usize]); 8] = [
        ("résumé", &[1]),
        ("*.pdf", &[1]),
        ("*.py", &[0, 3, 4]),
        ("src/*.py", &[3]),
        ("src/**/*.py", &[3, 4]),
        ("*.{rs,md}", &[2, 5]),
        ("notes [1]", &[2]),
        ("absent", &[]),
    ];
    for (name, expected) in cases {
        let found = collect_strings(&server.call_complete("find", json!({"name": name}))["entries"], "path");
        assert_eq!(found, expected.iter().map(|&index| paths[index]).collect::<Vec<_>>(), "{name}");
    }
    assert_eq!(server.call_complete("find", json!({"type": "folder"}))["total"], 2);
}

#[test]
fn find_by_size_and_age() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("old", &"x".repeat(2000)), ("new", &"x".repeat(1000)), ("sub/tiny", "x")]);
    context.set_modified("old", 1_771_544_574);
    let mut server = context.start_server();
    let cases = [
        (json!({"min_size": "1KB"}), 3000),
        (json!({"min_size": "1 KiB"}), 2000),
        (json!({"max_size": 1000}), 1001),
        (json!({"modified_after": "7d"}), 1001),
        (json!({"modified_after": "2026-02-19", "modified_before": "2026-02-20"}), 2000),
    ];
    for (arguments, total_size) in cases {
        let result = server.call_complete("find", arguments);
        assert_eq!(result["total_size"], total_size);
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn stat_comparison() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("a", "123"),
        ("b", "12345"),
        ("same", "54321"),
        ("dir/x", "1234"),
        ("dir/sub/y", "1234"),
    ]);
    [("a", 3000), ("b", 1000), ("same", 1000), ("dir", 2000)]
        .iter()
        .for_each(|(path, time)| context.set_modified(path, *time));
    let mut server = context.start_server();
    let two = server.call_complete("stat", json!({"paths": ["a", "b"]}));
    assert_json_includes(&two, json!({"largest": "b", "newest": "a"}));
    snapshot.add_summary(&two);
    for measure in ["size", "modified"] {
        snapshot.add_summary(&server.call_complete("stat", json!({"paths": ["a", "b"], "compare": measure})));
    }
    let three = server.call_complete("stat", json!({"paths": ["a", "b", "dir"]}));
    snapshot.add_summary(&three);
    assert_json_includes(&three["results"][2]["counts"], json!({"files": 2, "directories": 1}));
    snapshot.add_summary(&server.call_complete("stat", json!({"paths": ["b", "same"]})));
    assert_snapshot!(snapshot);
}

#[test]
fn file_descriptor_usage() {
    let context = TestContext::new();
    (0..600).for_each(|number| context.write(&format!("wide/{number}/sub/file"), "needle"));
    (0..400).for_each(|depth| context.write(&format!("deep/{}file", "d/".repeat(depth)), "needle"));
    let mut server = context.start_server_with_ulimit("-n 256", &[]);
    assert_eq!(server.call_complete("tree", json!({}))["counts"]["files"], 1000);
    assert_eq!(server.call_complete("grep", json!({"pattern": "needle"}))["total"], 1000);
}

#[test]
fn glob_matching_directory_or_descendants() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("src/a.py", ""), ("src/deep/b.py", "")]);
    let mut server = context.start_server();
    let named = server.call_complete("list_dir", json!({"glob": "src"}));
    snapshot.add_summary(&named);
    snapshot.add_notes(&named);
    let below = server.call_complete("list_dir", json!({"glob": "*.py"}));
    assert_eq!(below["counts"]["total"], 0);
    snapshot.add_summary(&below);
    assert_snapshot!(snapshot);
}
