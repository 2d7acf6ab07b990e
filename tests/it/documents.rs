//! PDF, office files, images and other binaries.

use base64::Engine;

use crate::support::*;

fn create_context_with_fixtures(names: &[&str]) -> TestContext {
    let context = TestContext::new();
    names.iter().for_each(|name| context.write(name, read_fixture(name)));
    context
}

#[test]
fn tools_agree_on_document_lines() {
    let names = ["costs.ods", "costs.xls", "costs.xlsx", "lease.docx", "lease.odt", "lease.pdf", "lease.pptx"];
    let context = create_context_with_fixtures(&names);
    let mut server = context.start_server();
    let matches = server.call_complete("grep", json!({"pattern": "crème brûlée"}))["matches"].clone();
    assert_eq!(collect_strings(&matches, "path"), names);
    assert_eq!(server.call_complete("search_files", json!({"query": "warehouses"}))["total"], names.len());
    for found in matches.as_array().unwrap() {
        let line = json!({"path": found["path"], "start_line": found["line"], "end_line": found["line"]});
        assert_eq!(server.collect_content("read_file", line).trim_end(), found["text"]);
        let text = server.collect_content("read_file", json!({"path": found["path"]}));
        assert_eq!(server.collect_content("tail", json!({"path": found["path"], "lines": 99})), text);
        assert_eq!(server.call_single_item("file_info", json!({"path": found["path"]}))["lines"], text.lines().count());
    }
    assert_eq!([&matches[5]["page"], &matches[6]["page"]], [2, 2]);
    assert_contains(
        &server.collect_content("read_file", json!({"path": "lease.docx"})),
        "The lease on the warehouse ends in May & June.\n",
    );
    assert_json_includes(
        &server.call_single_item("file_info", json!({"path": "lease.pdf"})),
        json!({"mime": "application/pdf", "pages": 2}),
    );
}

#[test]
fn every_format_is_read_in_the_worker() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let mut server = context.start_server();
    let complete =
        ["contract.docx", "notes.odt", "deck.pptx", "features.doc", "features.ppt", "features.rtf", "sales.xlsb"];
    let partial = ["alt_chunk.docx", "image_only.docx", "uncached_formulas.xlsx"];
    for name in complete.into_iter().chain(partial) {
        context.write(name, read_fixture(&format!("documents/{name}")));
        let result = server.call("read_file", json!({"path": name})).unwrap();
        assert_eq!(result["partial"], partial.contains(&name), "{}", result.summary);
        snapshot.add_summary(&result);
    }
    let found = server.call_complete("grep", json!({"path": "alt_chunk.docx", "pattern": "chunktoken"}));
    assert_eq!(found["matches"][0]["path"], "alt_chunk.docx/chunk.html");
    snapshot.add_summary(&found);
    assert_snapshot!(snapshot);
}

#[test]
fn markdown_marks_are_not_words() {
    let context = TestContext::with_files(&[(
        "a.rtf",
        r"{\rtf1\trowd\cellx1000\cellx2000\intbl one\cell two\cell\row\trowd\cellx1000\cellx2000\intbl 3\cell 4\cell\row}",
    )]);
    let mut server = context.start_server();
    assert_contains(&server.collect_content("read_file", json!({"path": "a.rtf"})), "| one | two |");
    assert_eq!(server.call_single_item("file_info", json!({"path": "a.rtf"}))["words"], 4);
}

#[test]
fn spreadsheet_rows_and_dates() {
    let names = ["costs.xlsx", "costs.xls", "costs.ods"];
    let context = create_context_with_fixtures(&names);
    let mut server = context.start_server();
    for name in names {
        let text = server.collect_content("read_file", json!({"path": name}));
        assert_contains(
            &text,
            "Item\tPrice\tDue\ncrème brûlée\t7.5\t2026-02-19\nwarehouse\t1200\t2026-03-01 14:30:00\n",
        );
        assert_contains(&text, "second sheet");
        let tables = json!([{"rows": 2, "columns": ["Item", "Price", "Due"]}, {"rows": 0}]);
        assert_json_includes(
            &server.call_single_item("file_info", json!({"path": name})),
            json!({"sheets": ["Costs", "Notes"], "tables": tables}),
        );
    }
}

#[test]
fn unreadable_documents() {
    let mut snapshot = Snapshot::new();
    let context = create_context_with_fixtures(&["scan.pdf", "locked.pdf", "lease.pdf"]);
    // The signature of Word 2.
    context.write("old.doc", b"\xDB\xA5\x2D\0\0\0");
    let mut encrypted = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    encrypted.create_stream("EncryptedPackage").unwrap();
    context.write("locked.docx", encrypted.into_inner().into_inner());
    context.write("essay.pages", harness::files::build_zip(&[("Index/Document.iwa", "")]));
    context.write("cut.docx", &read_fixture("lease.docx")[..500]);
    context.write(".far.pdf.icloud", "placeholder");
    let mut server = context.start_server();
    let paths = ["scan.pdf", "locked.pdf", "locked.docx", "old.doc", "essay.pages", "cut.docx"];
    let searches = [("grep", "pattern"), ("search_files", "query")]
        .map(|(tool, key)| server.call_partial(tool, json!({key: "lease"})));
    for path in paths {
        snapshot.add_error(server.call_failing("read_file", json!({"path": path}), "unsupported"));
        snapshot.add_error(server.call_failing("grep", json!({"path": path, "pattern": "x"}), "unsupported"));
        searches.iter().for_each(|result| assert_contains(&result.summary, path));
    }
    snapshot.add_summary(&searches[0]);
    assert_eq!(server.call_partial("read_file", json!({"paths": ["cut.docx", "lease.pdf"]}))["completed"], 1);
    assert_eq!(server.call_complete("grep", json!({"pattern": "lease", "glob": "lease.*"}))["total"], 1);
    assert_snapshot!(snapshot);
}

#[test]
fn image_and_binary_content() {
    let mut snapshot = Snapshot::new();
    let context = create_context_with_fixtures(&["dot.png", "dot.jpg", "dot.gif", "dot.webp"]);
    context.write("backup.zip", harness::files::build_zip(&[("a.txt", "text")]));
    let mut server = context.start_server();
    for (name, mime) in
        [("dot.png", "image/png"), ("dot.jpg", "image/jpeg"), ("dot.gif", "image/gif"), ("dot.webp", "image/webp")]
    {
        let data = base64::engine::general_purpose::STANDARD.encode(read_fixture(name));
        let reply = server.client.call("read_file", json!({"path": name}));
        assert_json_includes(
            &reply["result"]["content"],
            json!([{"type": "text"}, {"type": "image", "mimeType": mime, "data": data}]),
        );
        assert_json_includes(
            &server.call_single_item("file_info", json!({"path": name})),
            json!({"mime": mime, "width": 12, "height": 8, "lines": null}),
        );
    }
    snapshot.add_error(server.call_failing("read_file", json!({"path": "backup.zip"}), "unsupported"));
    assert_snapshot!(snapshot);
}

#[test]
#[cfg(target_os = "linux")]
fn parser_limits_and_crash() {
    let context = TestContext::with_files(&[("a.txt", "fine")]);
    context.write("slow.pdf", build_pdf(&vec![generate_numbered_lines(50); 3000]));
    let mut server = context.start_server();
    server.client.send_tool_call("head", json!({"paths": ["slow.pdf", "a.txt"]}));
    let mut parser = 0;
    wait_until(|| {
        parser = server.list_child_process_ids().pop().unwrap_or(0);
        let limits = std::fs::read_to_string(format!("/proc/{parser}/limits")).unwrap_or_default();
        let limits = limits.split_whitespace().collect::<Vec<_>>().join(" ");
        ["open files 0 0", "cpu time 120 120", "address space 3000000000 3000000000"]
            .iter()
            .all(|limit| limits.contains(limit))
    });
    let pid = rustix::process::Pid::from_raw(parser as i32).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::KILL).unwrap();
    let reply = server.client.receive_reply();
    assert_json_includes(
        &server.validate_reply("head", reply).unwrap(),
        json!({"results": [{"content": "fine"}], "missing": [{"input": "slow.pdf"}]}),
    );
}
