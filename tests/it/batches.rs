//! Every item of a batch is accounted for.

use crate::support::*;

fn create_numbered_files(files: usize) -> (TestContext, Vec<String>) {
    let (context, names) = (TestContext::new(), (0..files).map(|number| format!("f{number}.txt")).collect::<Vec<_>>());
    names.iter().for_each(|name| context.write(name, name));
    (context, names)
}

#[test]
fn batch_size_limit() {
    let (context, names) = create_numbered_files(101);
    let mut server = context.start_server();
    for tool in ["stat", "read_file", "head", "tail", "file_info"] {
        for size in [1, 2, 100] {
            let result = server.call_complete(tool, json!({"paths": names[..size]}));
            assert_eq!(collect_strings(&result["results"], "input"), names[..size]);
            assert!(names[..size].iter().all(|name| result.text.contains(name)), "{}", result.text);
        }
        server.assert_call_fails(tool, json!({"paths": names}), "too_large", "100");
    }
}

#[test]
fn duplicates_are_removed() {
    let mut snapshot = Snapshot::new();
    let result = create_numbered_files(2)
        .0
        .start_server()
        .call_complete("stat", json!({"paths": ["f1.txt", "f0.txt", "f1.txt"]}));
    assert_json_includes(&result, json!({"requested": 2, "results": [{"input": "f1.txt"}, {"input": "f0.txt"}]}));
    snapshot.add_notes(&result);
    assert_snapshot!(snapshot);
}

#[test]
fn failed_item_leads_summary() {
    let mut snapshot = Snapshot::new();
    let (context, mut names) = create_numbered_files(50);
    names[31] = "absent.txt".into();
    let result = context.start_server().call_partial("read_file", json!({"paths": names}));
    assert_json_includes(&result, json!({"completed": 49, "missing": [{"input": "absent.txt", "code": "not_found"}]}));
    snapshot.add_summary(&result);
    assert_snapshot!(snapshot);
}

#[test]
fn invalid_item_fails_alone() {
    let (context, _) = create_numbered_files(1);
    let mut server = context.start_server();
    let result = server.call_partial("stat", json!({"paths": ["f0.txt", null, "a\0b"]}));
    assert_eq!(collect_strings(&result["missing"], "code"), ["invalid_argument"; 2]);
    server.assert_call_fails("stat", json!({"paths": ["../x", "absent"]}), "outside_roots", "absent");
}

#[test]
fn on_partial_error_setting() {
    let (context, _) = create_numbered_files(1);
    let mut server = context.write_config("[tools]\non_partial = 'error'").start_server();
    server.assert_call_fails("stat", json!({"paths": ["f0.txt", "absent"]}), "incomplete", "absent");
    server.call_complete("stat", json!({"paths": ["f0.txt"]}));
}

#[test]
fn byte_limit_is_shared_fairly() {
    let long = generate_numbered_lines(5000);
    let context = TestContext::with_files(&[("a", &long), ("short", "all of it\n"), ("b", &long)]);
    let mut server = context.start_server();
    let result = server.call_complete("read_file", json!({"paths": ["a", "short", "b"]}));
    assert!(result.text.len() <= 16_000 && (15_000..=16_000).contains(&result.to_string().len()));
    let contents = collect_strings(&result["results"], "content");
    assert!(contents[1] == "all of it\n" && contents[0].len().abs_diff(contents[2].len()) < 100);
    assert_eq!(result["next"], result["results"][0]["next"]);
    assert_eq!(contents[2].clone() + &server.collect_content("read_file", result["results"][2]["next"].clone()), long);
}

#[test]
fn per_item_deadline() {
    let site = Site::start(|request| match request.path.as_str() {
        "/stall" => Response::raw(|stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\nbegun")?;
            stream.read(&mut [0]).map(drop)
        }),
        _ => Response::html("<p>quick</p>"),
    });
    let context = TestContext::new();
    let mut server = context.write_config("[limits]\ncall_seconds = 3").start_server_for(&site);
    let result = server.call_partial("get_page_content", json!({"urls": [site.url("/stall"), site.url("/")]}));
    assert_json_includes(&result, json!({"results": [{"content": "quick"}], "missing": [{"code": "timeout"}]}));
}

#[test]
fn small_items_are_not_truncated() {
    let (context, paths) =
        (TestContext::new(), (0..100).map(|number| format!("directory/{number}.txt")).collect::<Vec<_>>());
    paths.iter().for_each(|path| context.write(path, generate_numbered_lines(8)));
    assert!(context.start_server().call_complete("read_file", json!({"paths": paths})).get("next").is_none());
}
