//! Recovery of wrong arguments whose intent is unambiguous, as small models send them.

use crate::support::*;

pub fn create_reports_context() -> TestContext {
    let context = TestContext::with_files(&[
        ("reports/big.txt", "one\ntwo\ncall the plumber\n"),
        ("reports/new.txt", "new\n"),
        ("reports/old.txt", "older\n"),
        ("reports/2025/draft.txt", "x"),
        ("etc/hosts", "inside"),
    ]);
    context.reset_metadata();
    for (path, epoch) in [("big.txt", 2000), ("new.txt", 86_400), ("old.txt", 1000), ("2025/draft.txt", 3000)] {
        context.set_modified(&format!("reports/{path}"), epoch);
    }
    context
}

#[test]
fn placeholder_prefix_is_dropped() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    for start in ["/home/user/", "/Users/username/root/", "/path/to/"] {
        let result = server.call_complete("read_file", json!({"path": format!("{start}reports/new.txt")}));
        assert_json_includes(&result["results"][0], json!({"path": "reports/new.txt", "content": "new\n"}));
        snapshot.add_notes(&result);
    }
    for path in [
        "/",
        "/reports/new.txt",
        "/etc/hosts",
        "/home/ann/reports/new.txt",
        "/home/user/absent",
        "/home/user/Documents/reports/new.txt",
        "/../reports/new.txt",
    ] {
        snapshot.add_error(server.call_failing("read_file", json!({"path": path}), "outside_roots"));
    }
    server.assert_call_fails(
        "read_file",
        json!({"path": "/home/user/draft.txt"}),
        "outside_roots",
        "reports/2025/draft.txt",
    );
    let mut real_user_server =
        Server::start(context.build_command(&["."]).env("HOME", "/home/user").arg("--tools=filesystem"));
    snapshot.add_error(real_user_server.call_failing(
        "read_file",
        json!({"path": "/home/user/reports/new.txt"}),
        "outside_roots",
    ));
    assert_snapshot!(snapshot);
}

#[test]
fn split_or_repeated_path() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    assert_eq!(server.collect_content("read_file", json!({"paths": ["reports", "new.txt"]})), "new\n");
    assert_eq!(server.call_complete("list_dir", json!({"path": "reports", "glob": "reports"}))["counts"]["total"], 4);
    assert_eq!(server.call_partial("stat", json!({"paths": ["reports", ".."]}))["missing"][0]["code"], "outside_roots");
    assert_eq!(server.call_complete("list_dir", json!({"path": "reports", "glob": "."}))["counts"]["total"], 4);
    snapshot.add_error(server.call_failing("read_file", json!({"path": "https://example.com/a"}), "invalid_argument"));
    context.write("new.txt", "another");
    context.write("reports/reports", "");
    assert_eq!(server.call_complete("stat", json!({"paths": ["reports", "new.txt"]}))["completed"], 2);
    assert_eq!(server.call_complete("list_dir", json!({"path": "reports", "glob": "reports"}))["counts"]["total"], 1);
    assert_snapshot!(snapshot);
}

#[test]
fn extremes_without_sort() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    for tool in ["list_dir", "find"] {
        snapshot.add_text(&server.call_complete(tool, json!({"path": "reports"})));
        snapshot.add_text(&server.call_complete(tool, json!({"path": "reports", "offset": 1})));
    }

    let directory = server.call_complete("stat", json!({"path": "reports"}));
    snapshot.add_summary(&directory);
    let extremes = json!({"largest_file": {"path": "reports/big.txt"}, "newest_file": {"path": "reports/new.txt"}});
    assert_json_includes(&directory["results"][0], extremes);
    let minima =
        json!({"smallest_file": {"path": "reports/2025/draft.txt"}, "oldest_file": {"path": "reports/old.txt"}});
    assert_json_includes(&directory["results"][0], minima);
    snapshot.add_text(&server.call_complete("stat", json!({"path": "reports", "compare": "modified"})));
    let missing_paths = json!({"paths": ["reports/1.txt", "reports/2.txt"]});
    snapshot.add_error(server.call_failing("stat", missing_paths, "not_found"));
    let three =
        server.call_complete("stat", json!({"paths": ["reports/big.txt", "reports/new.txt", "reports/old.txt"]}));
    snapshot.add_summary(&three);
    assert_snapshot!(snapshot);
}

#[test]
fn duplicate_paths_are_not_compared() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let (mut server, paths) = (context.start_server(), json!({"paths": ["reports/big.txt", "./reports/big.txt"]}));
    snapshot.add_summary(&server.call_complete("stat", paths.clone()));
    snapshot.add_summary(&server.call_complete("file_info", paths));
    assert_snapshot!(snapshot);
}

#[test]
fn empty_range_gets_note() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    let last = server.call_complete("read_file", json!({"path": "reports/big.txt", "start_line": -1, "end_line": 1}));
    assert_eq!(last["results"][0]["content"], "call the plumber\n");
    snapshot.add_notes(&last);
    snapshot.add_notes(&server.call_complete("read_file", json!({"path": "reports/big.txt", "offset": 50})));
    assert_snapshot!(snapshot);
}

#[test]
fn private_block_range() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    snapshot.add_text(&server.call_complete("validate_ip", json!({"ip": "172.20.3.9"})));
    snapshot.add_text(&server.call_complete("validate_ip", json!({"ip": "8.8.8.8"})));
    assert_snapshot!(snapshot);
}

#[test]
fn crawl_id_requires_crawl_tool() {
    for (tools, is_listed) in [("get_page_content", false), ("get_page_content,list_crawls", true)] {
        let listed = TestContext::new().start_server_with(&["--tools", tools]).tools;
        assert_eq!(listed[0]["inputSchema"]["properties"]["crawl_id"].is_object(), is_listed);
    }
}

#[test]
fn partial_batch_closing_line() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    let mut server = context.start_server();
    for paths in [
        &["reports/new.txt", "gone"][..],
        &["reports/new.txt", "../outside"],
        &["reports/new.txt", "reports/old.txt", "gone"],
    ] {
        snapshot.add_text(&server.call_partial("stat", json!({"paths": paths})));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn placeholder_log_filters() {
    let mut snapshot = Snapshot::new();
    let log = format_access_line("8.8.8.8", "/", 200).repeat(3) + &format_access_line("10.0.0.1", "/", 404);
    let context = TestContext::with_files(&[("logs/web.log", &log)]);
    let arguments = json!({"path": "logs/web.log", "status": "all", "group_by": "visitor", "limit": 1});
    let mut server = context.start_server();
    snapshot.add_error(server.call_failing(
        "query_hosts",
        json!({"path": "logs/web.log", "status": "bad"}),
        "invalid_argument",
    ));
    assert_eq!(server.call_complete("get_stats", json!({"path": "8.8.8.8"}))["groups"][0]["key"], "US");
    let groups = server.collect_all_items("get_stats", arguments, "groups");
    assert_json_includes(
        &groups,
        json!([{"key": "8.8.8.8", "hits": 3, "percent": 75.0}, {"key": "10.0.0.1", "hits": 1}]),
    );
    assert_snapshot!(snapshot);
}

#[test]
fn invented_or_unknown_crawl_id() {
    let mut snapshot = Snapshot::new();
    let (context, site) = (TestContext::new(), Site::start(|_| build_page("prices", &[""; 0])));
    let mut server = context.start_server_for(&site);
    snapshot.add_error(server.call_failing(
        "get_page_content",
        json!({"url": site.url("/"), "crawl_id": "bak42"}),
        "not_found",
    ));
    assert!(site.requests().is_empty());
    let result = server.call_complete("get_page_content", json!({"url": site.url("/"), "crawl_id": "12345"}));
    snapshot.add_notes(&result);
    assert_contains(&result.text, "about prices");
    assert_snapshot!(snapshot);
}

#[test]
fn headerless_table() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("bare.csv", "ann,3.5\nbo,4\n"), ("headed.csv", "name,q1\nbo,4\n")]);
    let mut server = context.start_server();
    snapshot.add_summary(&server.call_complete("file_info", json!({"path": "bare.csv"})));
    snapshot.add_summary(&server.call_complete("list_dir", json!({"path": "bare.csv"})));
    snapshot.add_summary(&server.call_complete("file_info", json!({"path": "headed.csv"})));
    assert_snapshot!(snapshot);
}

#[test]
fn ties_have_no_extreme() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("ties/a", "x"), ("ties/b", "y"), ("ties/c", "z")]);
    context.reset_metadata();
    ["ties/a", "ties/b", "ties/c"].iter().for_each(|path| context.set_modified(path, 1000));
    let mut server = context.start_server();
    for tool in ["stat", "list_dir"] {
        snapshot.add_text(&server.call_complete(tool, json!({"path": "ties"})));
    }
    assert_json_includes(
        &server.call_complete("stat", json!({"paths": ["ties/a", "ties/b"]})),
        json!({"largest": null, "newest": null}),
    );
    assert_snapshot!(snapshot);
}

#[test]
fn recovery_keeps_root_ambiguity() {
    let context = TestContext::with_files(&[("notes.txt", "a"), ("sub/notes.txt", "b"), ("../second/notes.txt", "c")]);
    let mut server = context.start_server_with(&["../second"]);
    server.assert_call_fails("read_file", json!({"path": "/home/user/notes.txt"}), "ambiguous", "second");
    assert_eq!(server.call_partial("stat", json!({"paths": ["sub", "notes.txt"]}))["missing"][0]["code"], "ambiguous");
}

#[test]
fn file_name_is_not_a_host() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    context.write("README.md", "");
    context.write("example.com", "");
    let mut server = context.write_config("[webcrawler]\nallow_hosts = ['127.0.0.1']").start_server();
    for tool in ["check_url", "get_page_content"] {
        for path in ["reports/big.txt", "README.md", "./README.md"] {
            snapshot.add_error(server.call_failing(tool, json!({"url": path}), "invalid_argument"));
        }
        for absent in ["taxes.txt", "reports/taxes.txt"] {
            snapshot.add_error(server.call_failing(tool, json!({"url": absent}), "invalid_argument"));
        }
        for host in ["example.com", "example.md", "example.com/a.txt", "https://README.md"] {
            server.assert_call_fails(tool, json!({"url": host}), "blocked", "allow_hosts");
        }
    }
    assert_snapshot!(snapshot);
}

#[test]
fn unlisted_arguments_still_apply() {
    let context = create_reports_context();
    let all = context.start_server().tools;
    let mut server = context.write_config("[tools]\narguments = 'main'").start_server();
    let list_arguments =
        |tool: &Value| tool["inputSchema"]["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(server.tools.len(), all.len());
    for (compact, full) in server.tools.iter().zip(&all) {
        let (main_arguments, all_arguments) = (list_arguments(compact), list_arguments(full));
        assert!(
            !main_arguments.is_empty() && main_arguments.iter().all(|name| all_arguments.contains(name)),
            "{compact}"
        );
        for name in full["inputSchema"]["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            assert!(main_arguments.contains(&name.to_owned()), "{name} is required but not listed in {compact}");
        }
    }
    let lists_start_line =
        |server: &Server| list_arguments(server.find_definition("read_file")).contains(&"start_line".to_owned());
    assert!(lists_start_line(&context.write_config("").start_server()) && !lists_start_line(&server));
    assert_eq!(
        server.collect_content("read_file", json!({"path": "reports/big.txt", "start_line": 3})),
        "call the plumber\n"
    );
}

#[test]
fn totals_row() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("summed.csv", "name,cost\nrent,4\ntea,1\nTotal:,5\n,\n"),
        ("plain.csv", "name,cost\nTotal,4\nTotal Gas,1\n"),
    ]);
    context.write("summed.xlsx", read_fixture("summed.xlsx"));
    let mut server = context.start_server();
    for path in ["summed.csv", "summed.xlsx"] {
        let result = server.call_complete("file_info", json!({"path": path}));
        assert_json_includes(&result["results"][0], json!({"rows": 3, "ends_in_total": true}));
        snapshot.add_summary(&result);
    }
    snapshot.add_summary(&server.call_complete("file_info", json!({"path": "plain.csv"})));
    assert_snapshot!(snapshot);
}

#[test]
fn basename_suggestion() {
    let mut snapshot = Snapshot::new();
    let context = create_reports_context();
    context.write("bug.txt", "");
    snapshot.add_error(context.start_server().call_failing("stat", json!({"path": "big.txt"}), "not_found"));
    assert_snapshot!(snapshot);
}

#[test]
fn root_name_prefix() {
    let context = create_reports_context();
    let mut server = context.start_server();
    let root = context.root.file_name().unwrap().to_str().unwrap();
    let top_level = server.call_complete("list_dir", json!({}));
    for start in [root.to_owned(), format!("./{root}")] {
        assert_eq!(server.call_complete("list_dir", json!({"path": start}))["entries"], top_level["entries"]);
        let found = server.call_complete("stat", json!({"path": format!("{start}/reports/big.txt")}));
        assert_eq!(found["results"][0]["path"], "reports/big.txt");
    }
}
