//! `diff`.

use crate::support::*;

#[test]
fn output_applies_with_patch() {
    let context = TestContext::new();
    let mut server = context.write_config("[limits]\nresult_bytes = 700").start_server();
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = || {
            let lines = (0..rng.usize(0..60))
                .map(|_| *rng.choice(&["a\n", "b\n", "é\n", "\n", "-- c\n", "d\r\n", "e\rf\n"]).unwrap());
            format!("top\n{}{}", lines.collect::<String>(), if rng.bool() { "no newline" } else { "" })
        };
        let (old, new) = (text(), text() + "changed\n".repeat(seed as usize % 2).as_str());
        context.write("old", &old);
        context.write("new", &new);
        let pages = server.call_all_pages("diff", json!({"path_a": "old", "path_b": "new", "context": seed % 4}));
        context.write("patch", pages.iter().map(|page| page["diff"].as_str().unwrap()).collect::<String>());
        CommandOutput::capture(&mut context.build_program_command("/usr/bin/patch", &["--binary", "old", "patch"]))
            .assert_exit_code(0);
        assert_eq!(context.read("old"), new, "seed {seed}");
        let [added, removed] = ["added", "removed"].map(|key| pages[0][key].as_u64().unwrap() as usize);
        assert_eq!(old.lines().count() + added - removed, new.lines().count());
    }
}

#[test]
fn summaries() {
    let mut snapshot = Snapshot::new();
    let files = [
        ("a", "one\ntwo\n"),
        ("copy", "one\ntwo\n"),
        ("dos", "one\r\ntwo\r\n"),
        ("b", "one\n2\n3\n"),
        ("x.bin", "\0a"),
        ("y.bin", "\0b"),
    ];
    let context = TestContext::with_files(&files);
    context.write("wide", encode_utf16("one\ntwo\n"));
    context.write("v1.docx", build_docx("one\ntwo"));
    context.write("v2.docx", build_docx("one\n2"));
    let mut server = context.start_server();
    let cases = [("a", "copy"), ("a", "b"), ("a", "dos"), ("a", "wide"), ("x.bin", "y.bin"), ("v1.docx", "v2.docx")];
    for (a, b) in cases {
        let result = server.call_complete("diff", json!({"path_a": a, "path_b": b}));
        assert_eq!(result["identical"], b == "copy");
        snapshot.add_summary(&result);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn directory_comparison() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[
        ("a/sub/same", "1"),
        ("b/sub/same", "1"),
        ("a/sub/edit", "1"),
        ("b/sub/edit", "2"),
        ("a/gone", ""),
        ("b/sub/new", ""),
    ]);
    ["a/sub/edit", "b/sub/edit"].iter().for_each(|path| context.set_modified(path, 1000));
    let mut server = context.start_server();
    let lists =
        json!({"identical": false, "only_in_a": ["a/gone"], "only_in_b": ["b/sub/new"], "changed": ["a/sub/edit"]});
    assert_json_includes(&server.call_complete("diff", json!({"path_a": "a", "path_b": "b"})), lists);
    snapshot.add_error(server.call_failing("diff", json!({"path_a": "a", "path_b": "a/gone"}), "invalid_argument"));
    assert_snapshot!(snapshot);
}

#[test]
fn private_files_are_not_compared() {
    let context = TestContext::with_files(&[("a/.env", "KEY=1"), ("same/.env", "KEY=1"), ("other/.env", "KEY=2")]);
    let mut server = context.start_server();
    for directory in ["same", "other"] {
        assert_json_includes(
            &server.call_partial("diff", json!({"path_a": "a", "path_b": directory})),
            json!({"identical": null, "changed": []}),
        );
    }
}

#[test]
fn byte_order_mark_and_encodings() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a", "\u{feff}name,n\nx,1\n"), ("b", "\u{feff}name,m\nx,1\n")]);
    context.write("wide", encode_utf16("name,m\nx,1\n"));
    context.write("blob", [0, 1, 2]);
    context.write("twin", [0, 1, 2]);
    let mut server = context.start_server();
    snapshot.add_notes(&server.call_complete("diff", json!({"path_a": "a", "path_b": "wide"})));
    assert_eq!(server.call_complete("diff", json!({"path_a": "blob", "path_b": "twin"}))["identical"], true);
    let marked = server.call_complete("diff", json!({"path_a": "a", "path_b": "b"}));
    snapshot.add_summary(&marked);
    context.write("change", marked["diff"].as_str().unwrap());
    assert!(
        std::process::Command::new("patch")
            .args(["-s", "a", "change"])
            .current_dir(&context.root)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(context.read("a"), context.read("b"));
    assert_snapshot!(snapshot);
}
