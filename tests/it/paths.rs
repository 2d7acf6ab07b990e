//! Paths as people and models write them.

use crate::support::*;

#[test]
fn exact_path_forms() {
    let context = TestContext::with_files(&[("../home/my docs/[id] (1).txt", "found")]);
    let mut server = Server::start(&mut context.build_command(&["../home"]));
    let absolute = context.get_absolute_path("../home/my docs/[id] (1).txt");
    let url = url::Url::from_file_path(&absolute).unwrap();
    for path in ["my docs/[id] (1).txt", "./my docs//[id] (1).txt", "~/my docs/[id] (1).txt", &absolute, url.as_str()] {
        assert_json_includes(
            &server.call_complete("read_file", json!({"path": path})),
            json!({"results": [{"content": "found"}], "notes": null}),
        );
    }
    assert_eq!(
        collect_strings(&server.call_complete("list_dir", json!({"path": "my docs/"}))["entries"], "path"),
        ["my docs/[id] (1).txt"]
    );
}

#[test]
fn approximate_path_gets_note() {
    let mut snapshot = Snapshot::new();
    let names = ["Screenshot 9.41.00\u{202f}AM.txt", "cafe\u{301}.txt", "Docs/README.md"];
    let context = TestContext::with_files(&names.map(|name| (name, name)));
    let mut server = context.start_server();
    let inputs = [
        ("Screenshot 9.41.00 AM.txt", 0),
        ("CAFÉ.txt", 1),
        ("docs/readme.md", 2),
        ("Docs\\README.md", 2),
        ("root/Docs/README.md", 2),
    ];
    for (path, index) in inputs {
        let result = server.call_complete("read_file", json!({"path": path}));
        assert_eq!(result["results"][0]["content"], names[index]);
        snapshot.add_notes(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
fn ambiguous_paths() {
    let context = TestContext::with_files(&[
        ("a/Plan.txt", "1"),
        ("a/PLAN.txt", "2"),
        ("a/same", ""),
        ("b/same", ""),
        ("b/only", "3"),
    ]);
    let mut server = Server::start(&mut context.build_command(&["a", "b"]));
    assert_eq!(server.collect_content("read_file", json!({"path": "PLAN.txt"})), "2");
    assert_eq!(server.call_single_item("stat", json!({"path": "only"}))["path"], context.get_absolute_path("b/only"));
    assert_contains(
        &server.assert_call_fails("stat", json!({"path": "plan.txt"}), "ambiguous", "Plan.txt"),
        "PLAN.txt",
    );
    assert_contains(&server.assert_call_fails("stat", json!({"path": "same"}), "ambiguous", "a/same"), "b/same");
    assert_eq!(server.call_complete("list_dir", json!({}))["counts"]["files"], 5);
}

#[test]
fn missing_file_suggestions() {
    let context = TestContext::with_files(&[
        ("report-2025.txt", ""),
        ("unrelated", ""),
        ("notes.txt", ""),
        ("deep/down/plan.md", ""),
    ]);
    let mut server = context.start_server();
    assert_not_contains(
        &server.assert_call_fails("stat", json!({"path": "reprot-2025.txt"}), "not_found", "report-2025.txt"),
        "unrelated",
    );
    assert_not_contains(&server.assert_call_fails("stat", json!({"path": "taxes.txt"}), "not_found", "taxes"), "notes");
    server.assert_call_fails("stat", json!({"path": "plan.md"}), "not_found", "deep/down/plan.md");
}

#[test]
#[cfg(target_os = "linux")]
fn listed_names_round_trip() {
    use std::os::unix::ffi::OsStrExt;
    let context = TestContext::new();
    let names: [&[u8]; 7] =
        [b"caf\xe9.txt", b"caf\\xE9.txt", b"new\nline", b" spaced ", b"~", b"a%20b", b"back\\slash"];
    for (index, name) in names.iter().enumerate() {
        std::fs::write(context.root.join(std::ffi::OsStr::from_bytes(name)), index.to_string()).unwrap();
    }
    let mut server = context.start_server();
    let paths = collect_strings(&server.call_complete("list_dir", json!({}))["entries"], "path");
    let mut contents =
        collect_strings(&server.call_complete("read_file", json!({"paths": paths}))["results"], "content");
    contents.sort();
    assert_eq!(contents.concat(), "0123456");
}

#[test]
fn listing_a_file() {
    let context = TestContext::with_files(&[("a.txt", "12345"), ("b.txt", "")]);
    let mut server = context.start_server();
    for tool in ["list_dir", "tree", "find"] {
        assert_json_includes(
            &server.call_complete(tool, json!({"path": "a.txt"}))["entries"],
            json!([{"path": "a.txt", "size": 5}]),
        );
    }
}

#[test]
fn outside_path_suggests_root_file() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("docs/a.txt", "inside")]);
    snapshot.add_error(context.start_server().call_failing(
        "read_file",
        json!({"path": "/home/someone/docs/a.txt"}),
        "outside_roots",
    ));
    assert_snapshot!(snapshot);
}

#[test]
fn glob_in_batch_paths() {
    let context = TestContext::with_files(&[("src/a.py", "1"), ("src/deep/b.py", "22"), ("src/c.txt", "333")]);
    let mut server = context.start_server();
    assert_eq!(
        collect_strings(&server.call_complete("stat", json!({"paths": "src/*.py"}))["results"], "path"),
        ["src/a.py", "src/deep/b.py"]
    );
    server.assert_call_fails("stat", json!({"paths": "src/*.rs"}), "not_found", "*.rs");
}
