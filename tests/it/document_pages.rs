//! `pages` and `format` of `read_file`.

use base64::Engine;

use crate::support::*;

/// Page `n` has the one line `Text of sheet n.`.
fn create_context_with_pdf(page_count: usize) -> TestContext {
    let context = TestContext::new();
    context
        .write("a.pdf", build_pdf(&(1..=page_count).map(|page| format!("Text of sheet {page}.")).collect::<Vec<_>>()));
    context
}

#[test]
fn pages_have_the_line_numbers_of_the_whole_text() {
    let mut snapshot = Snapshot::new();
    let context = create_context_with_pdf(100);
    let mut server = context.start_server();
    let result = server.call_complete("read_file", json!({"path": "a.pdf", "pages": "12-13"}));
    snapshot.add_text(&result);
    let matches = server.call_complete("grep", json!({"pattern": r"sheet 1[23]\."}))["matches"].clone();
    let page_starts = json!([{"page": 12, "line": matches[0]["line"]}, {"page": 13, "line": matches[1]["line"]}]);
    let expected = json!({"page": 12, "page_count": 100, "page_starts": page_starts});
    // The first read parsed only the start of the file.
    assert_eq!(result["results"][0]["total_lines"], Value::Null);
    assert_json_includes(&result["results"][0], expected.clone());
    assert_json_includes(&server.call_single_item("read_file", json!({"path": "a.pdf", "pages": "12-13"})), expected);
    assert_eq!(server.call_complete("grep", json!({"pattern": "page"}))["total"], 0);
    assert_eq!(server.collect_content("read_file", json!({"path": "a.pdf", "page": 100})), "Text of sheet 100.\n");
    for pages in ["101", "5-3", "1,2"] {
        snapshot.add_error(server.call_failing(
            "read_file",
            json!({"path": "a.pdf", "pages": pages}),
            "invalid_argument",
        ));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn continuation_stays_within_pages() {
    let context = create_context_with_pdf(300);
    let mut server = context.write_config("[limits]\nresult_bytes = 2000").start_server();
    let arguments = json!({"path": "a.pdf", "pages": "20-120"});
    assert!(server.call_all_pages("read_file", arguments.clone()).len() > 2);
    let expected: String = (20..=120).map(|page| format!("Text of sheet {page}.\n\n")).collect();
    assert_eq!(server.collect_content("read_file", arguments), expected);
}

#[test]
fn pages_of_a_file_without_pages() {
    let context = TestContext::with_files(&[("a.txt", "text\n")]);
    let mut server = context.start_server();
    server.call_complete("read_file", json!({"path": "a.txt", "pages": "1"}));
    server.call_partial("read_file", json!({"path": "a.txt", "pages": "2"}));
    server.call_failing("read_file", json!({"path": "a.txt", "format": "image"}), "invalid_argument");
}

#[test]
fn scanned_page_is_named_only_when_requested() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    context.write("a.pdf", read_fixture("documents/scan_stamped.pdf"));
    let mut server = context.start_server();
    server.call_complete("read_file", json!({"path": "a.pdf", "pages": "1"}));
    snapshot.add_summary(&server.call_partial("read_file", json!({"path": "a.pdf"})));
    snapshot.add_summary(&server.call_partial("grep", json!({"pattern": "absent"})));
    assert_snapshot!(snapshot);
}

#[test]
fn page_images_fit_image_bytes() {
    let context = create_context_with_pdf(6);
    context.write("scan.pdf", read_fixture("scan.pdf"));
    let mut server = context.write_config("[limits]\nimage_bytes = 400000").start_server();
    let reply = server.client.call("read_file", json!({"path": "a.pdf", "pages": "2-6", "format": "image"}));
    let structured = &reply["result"]["structuredContent"];
    assert_json_includes(structured, json!({"results": [{"image_pages": [2, 3]}], "next": {"pages": "4-6"}}));
    let decode =
        |block: &Value| base64::engine::general_purpose::STANDARD.decode(block["data"].as_str().unwrap()).unwrap();
    let files: Vec<_> = reply["result"]["content"].as_array().unwrap()[1..].iter().map(decode).collect();
    assert!(files.len() == 2 && files[0] != files[1] && files.concat().len() <= 400_000);
    let page = image::load_from_memory(&files[0]).unwrap().into_luma8();
    let dark_pixel_count = page.pixels().filter(|pixel| pixel.0[0] < 128).count();
    assert!((100..10_000).contains(&dark_pixel_count) && page.height() > 1500, "{dark_pixel_count}");

    let reply = server.client.call("read_file", json!({"path": "scan.pdf", "format": "image"}));
    assert_eq!(reply["result"]["content"][1]["type"], "image");
    server.call_failing("read_file", json!({"path": "a.pdf", "pages": "7", "format": "image"}), "invalid_argument");
}

#[test]
fn raw_and_markdown_formats() {
    let html = "<html><nav><a href=/>Home</a></nav><main><h1>Lease</h1><p>It ends in May.</p></main></html>\n";
    let notebook = r#"{"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "markdown", "source": ["caf\u00e9"]}]}"#;
    let context = TestContext::with_files(&[("a.html", html), ("a.ipynb", notebook), ("b.ipynb", "<<<<<<< ours\n")]);
    let mut server = context.start_server();
    assert_eq!(server.collect_content("read_file", json!({"path": "a.html"})), html);
    let markdown = server.collect_content("read_file", json!({"path": "a.html", "format": "markdown"}));
    assert_eq!(markdown, "# Lease\n\nIt ends in May.\n");
    assert_contains(&server.collect_content("read_file", json!({"path": "a.ipynb"})), "café");
    assert_eq!(server.collect_content("read_file", json!({"path": "a.ipynb", "format": "raw"})), notebook);
    // A notebook that cannot be parsed is still searched, as it is stored.
    assert_eq!(server.call_partial("grep", json!({"pattern": "ours"}))["total"], 1);
}
