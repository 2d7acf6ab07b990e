//! Each documented limit: input just under it works, and input far over it is rejected, under a memory limit.

use std::time::Duration;

use crate::support::*;

/// Linux counts every private writable mapping against this.
pub const MEMORY_ULIMIT: &str = "-d 1500000";

fn start_limited_server(context: &TestContext) -> Server {
    context.start_server_with_ulimit(MEMORY_ULIMIT, &["--allow-private", "127.0.0.1"])
}

#[test]
fn request_line_length() {
    let context = TestContext::new();
    let mut server = start_limited_server(&context);
    server.call_complete("list_dir", json!({"padding": " ".repeat(3_990_000)}));
    server.client.send_raw(br#"{"jsonrpc":"2.0","id":"big","method":"ping","params":{"x":""#);
    let megabyte = vec![b'x'; 1_000_000];
    (0..200).for_each(|_| server.client.send_raw(&megabyte));
    server.client.send_raw(b"\"}}\n");
    assert_json_includes(&server.client.receive_reply(), json!({"id": "big", "error": {"code": -32600}}));
    server.call_complete("list_dir", json!({}));
}

#[test]
fn pattern_glob_and_query_size() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a", &"a".repeat(10_000))]);
    let mut server = start_limited_server(&context);
    assert_eq!(server.call_complete("grep", json!({"pattern": "a".repeat(10_000)}))["total"], 1);
    snapshot.add_error(server.call_failing("grep", json!({"pattern": "a".repeat(1_000_000)}), "too_large"));
    assert_eq!(server.call_complete("grep", json!({"pattern": r"\w{100}", "regex": true}))["total"], 1);
    snapshot.add_error(server.call_failing(
        "grep",
        json!({"pattern": r"(\w{1000}){1000}", "regex": true}),
        "too_large",
    ));
    snapshot.add_error(server.call_failing(
        "grep",
        json!({"pattern": "(".repeat(4000) + &")".repeat(4000), "regex": true}),
        "invalid_argument",
    ));
    assert_eq!(server.call_complete("find", json!({"name": "{a,}".repeat(499) + "a"}))["total"], 1);
    server.assert_call_fails("find", json!({"name": "*a".repeat(500_000)}), "too_large", "2000");
    snapshot.add_error(server.call_failing(
        "grep",
        json!({"pattern": "a", "glob": "{*,".repeat(490) + &"}".repeat(490)}),
        "invalid_argument",
    ));
    let words = |count| (0..count).map(|number| format!("w{number} ")).collect::<String>();
    server.call_complete("search_files", json!({"query": words(64)}));
    server.assert_call_fails("search_files", json!({"query": words(200_000)}), "too_large", "64");
    assert_snapshot!(snapshot);
}

#[test]
fn gzip_bomb() {
    let mut snapshot = Snapshot::new();
    let (context, member) = (TestContext::new(), compress_gzip(format!("{}\n", "x".repeat(999)).repeat(10_000)));
    context.write("under.gz", member.repeat(99));
    context.write("over.gz", member.repeat(500));
    context.write("one-line.gz", compress_gzip("x".repeat(10_000_000)).repeat(60));
    let mut server = start_limited_server(context.write_config("[limits]\ncall_seconds = 300"));
    assert_eq!(server.call_complete("grep", json!({"path": "under.gz", "pattern": "y"}))["total"], 0);
    snapshot.add_error(server.call_failing("tail", json!({"path": "over.gz"}), "too_large"));
    snapshot.add_error(server.call_failing("grep", json!({"path": "one-line.gz", "pattern": "y"}), "too_large"));
    assert_eq!(server.collect_content("head", json!({"path": "over.gz", "lines": 1})).len(), 1000);
    assert_snapshot!(snapshot);
}

#[test]
fn document_size_and_depth() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    let nested = |depth| build_docx(&format!("{}deep{}", "<w:sdt>".repeat(depth), "</w:sdt>".repeat(depth)));
    context.write("nested.docx", nested(990));
    context.write("abyss.docx", nested(1_000_000));
    context.write("corners.xlsx", read_fixture("corners.xlsx"));
    let mut forged_size_docx = build_docx("text");
    let directory = memchr::memmem::find(&forged_size_docx, b"PK\x01\x02").unwrap();
    forged_size_docx[directory + 24..][..4].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    context.write("bomb.docx", forged_size_docx);
    context.write("vast.pdf", "%PDF-1.4\n");
    context.set_file_length("vast.pdf", 5_000_000_000);
    let mut server = start_limited_server(&context);
    assert_eq!(server.collect_content("read_file", json!({"path": "nested.docx"})), "deep\n");
    assert_eq!(server.call_complete("grep", json!({"path": "corners.xlsx", "pattern": "first|last"}))["total"], 2);
    for path in ["abyss.docx", "bomb.docx", "vast.pdf"] {
        snapshot.add_error(server.call_failing("read_file", json!({"path": path}), "too_large"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn diff_input_size() {
    let (context, text) =
        (TestContext::with_files(&[("small", "x\n")]), format!("{}\n", "x".repeat(99_999)).repeat(999));
    context.write("old", &text);
    context.write("new", text.clone() + "more\n");
    context.write("vast", &text[..200_000]);
    context.set_file_length("vast", 5_000_000_000);
    context.write("vast.gz", compress_gzip(&text[..10_000_000]).repeat(90));
    let mut server = start_limited_server(context.write_config("[limits]\ncall_seconds = 300"));
    assert_json_includes(
        &server.call_complete("diff", json!({"path_a": "old", "path_b": "new"})),
        json!({"added": 1, "removed": 0}),
    );
    for path in ["vast", "vast.gz"] {
        server.assert_call_fails("diff", json!({"path_a": "small", "path_b": path}), "too_large", "100 MB");
    }
}

/// A sheet that is filled with ones, as wide as a sheet can be.
fn build_wide_ods(rows: u32) -> Vec<u8> {
    let cells =
        r#"<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="16384"/>"#;
    let rows = format!(r#"<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>"#);
    harness::files::build_zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &format!(r#"<table:table table:name="Ones">{rows}</table:table>"#)),
    ])
}

#[test]
fn sheet_cell_count() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    context.write("wide.ods", build_wide_ods(3));
    context.write("full.ods", build_wide_ods(1_048_576));
    let mut server = start_limited_server(&context);
    assert_eq!(server.call_single_item("file_info", json!({"path": "wide.ods"}))["words"], 3 * 16_384 + 2);
    snapshot.add_error(server.call_failing("head", json!({"path": "full.ods"}), "too_large"));
    assert_snapshot!(snapshot);
}

#[test]
fn json_depth() {
    let mut snapshot = Snapshot::new();
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let (context, site) =
        (TestContext::new(), Site::start(move |_| Response::new("application/json", nested(1_000_000))));
    context.write("deep.json", nested(1_000_000));
    let mut server = start_limited_server(&context);
    for (depth, error) in [(120, Value::Null), (1_000_000, json!(-32602))] {
        let params = format!(r#"{{"name":"list_dir","arguments":{{"padding":{}}}}}"#, nested(depth));
        let line = format!("{{\"jsonrpc\":\"2.0\",\"id\":\"deep\",\"method\":\"tools/call\",\"params\":{params}}}\n");
        server.client.send_raw(line.as_bytes());
        let reply = server.client.receive_reply();
        assert!(reply["id"] == "deep" && reply["error"]["code"] == error, "{reply}");
    }
    // Inside a string it is a name, and inside a file or page it is text.
    snapshot.add_error(server.call_failing("stat", json!({"paths": nested(1_000_000)}), "invalid_argument"));
    assert_eq!(server.call_single_item("file_info", json!({"path": "deep.json"}))["lines"], 1);
    assert_eq!(server.call_single_item("get_page_content", json!({"url": site.url("/")}))["total_chars"], 2_000_000);
    assert_snapshot!(snapshot);
}

#[test]
fn database_size() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("vast.mmdb", "")]);
    context.set_file_length("vast.mmdb", 40_000_000_000);
    let mut server = context.start_server_with_ulimit(MEMORY_ULIMIT, &["--geoip-db", "vast.mmdb"]);
    snapshot.add_error(server.call_failing("lookup_ip", json!({"ip": "8.8.8.8"}), "unsupported"));
    assert_snapshot!(snapshot);
}

#[test]
fn redirect_and_page_count() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path[1..].parse::<u32>() {
        Ok(0) => build_page("end", &[""; 0]),
        Ok(remaining) => Response::redirect(&format!("/{}", remaining - 1)),
        Err(_) => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = start_limited_server(&context);
    for (redirects, state, fetched) in [(10, "up", 1), (11, "unreachable", 0)] {
        let start = json!({"url": site.url(&format!("/{redirects}"))});
        assert_eq!(server.call_single_item("check_url", start.clone())["state"], state);
        assert_json_includes(
            &server.call_complete("crawl_website", start)["counts"],
            json!({"fetched": fetched, "failed": 1 - fetched}),
        );
    }
    let mut crawl =
        |max_pages: u64| server.call_complete("crawl_website", json!({"url": site.url("/0"), "max_pages": max_pages}));
    assert_eq!(crawl(100_000).notes, "");
    snapshot.add_notes(&crawl(10_000_000_000));
    assert_snapshot!(snapshot);
}

#[test]
fn sitemap_depth() {
    let site = Site::start(|request| match request.path.as_str() {
        "/robots.txt" => {
            Response::new("text/plain", format!("Sitemap: http://{}/map", request.header("host").unwrap()))
        }
        "/map" => {
            let entry =
                |path, depth| format!("<url>{}{}<loc>{path}</loc></url>", "<a>".repeat(depth), "</a>".repeat(depth));
            Response::new("text/xml", format!("<urlset>{}{}</urlset>", entry("/under", 97), entry("/over", 1_000_000)))
        }
        path => build_page(path, &[""; 0]),
    });
    let crawl = start_limited_server(&TestContext::new()).call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(collect_strings(&crawl["pages"], "title"), ["/", "/under", "/over"]);
}

#[test]
fn directory_depth() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::new();
    context.write(&format!("{}file", "d/".repeat(990)), "text");
    let mut server = start_limited_server(&context);
    assert_eq!(server.call_complete("tree", json!({"limit": 1}))["size"], 4);
    context.write(&format!("{}file", "d/".repeat(1500)), "text");
    snapshot.add_summary(&server.call_partial("tree", json!({"limit": 1})));
    snapshot.redact("(d/){100,}d", "d/[...]/d");
    assert_snapshot!(snapshot);
}

#[test]
fn page_size_depth_and_timeout() {
    let mut snapshot = Snapshot::new();
    let stream = |piece: Vec<u8>, pause| {
        Response::raw(move |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n")?;
            std::iter::repeat(&piece).try_for_each(|piece| stream.write_all(piece).map(|()| std::thread::sleep(pause)))
        })
    };
    let site = Site::start(move |request| match request.path.as_str() {
        "/nested" => Response::html("<div>".repeat(2900) + "deep"),
        "/abyss" => Response::html("<div>".repeat(2_000_000)),
        "/large" => Response::new("text/plain", "some words\n".repeat(4_500_000)),
        "/bomb" => {
            Response::new("text/plain", compress_gzip(vec![b'x'; 200_000_000])).with_header("Content-Encoding", "gzip")
        }
        "/endless" => stream(vec![b'x'; 100_000], Duration::ZERO),
        "/drip" => stream(vec![b'x'], Duration::from_millis(50)),
        _ => Response::from_status(200),
    });
    let context = TestContext::new();
    let mut server = start_limited_server(&context);
    assert_eq!(server.collect_content("get_page_content", json!({"url": site.url("/nested")})), "deep");
    assert_eq!(
        server.call_single_item("get_page_content", json!({"url": site.url("/large")}))["total_chars"],
        49_500_000
    );
    server.call_complete("check_url", json!({"url": site.url(&"/x".repeat(4000))}));
    for path in ["/abyss", "/bomb", "/endless", &"/x".repeat(500_000)] {
        snapshot.add_error(server.call_failing("get_page_content", json!({"url": site.url(path)}), "too_large"));
    }
    snapshot.add_error(start_limited_server(context.write_config("[limits]\ncall_seconds = 1")).call_failing(
        "get_page_content",
        json!({"url": site.url("/drip")}),
        "timeout",
    ));
    assert_snapshot!(snapshot);
}

#[test]
fn robots_txt_size_and_sitemap_count() {
    let site = Site::start(|request| match request.path.as_str() {
        "/robots.txt" => {
            let filler = "Disallow: /never/*/met\n";
            Response::new(
                "text/plain",
                format!("User-agent: *\n{}Disallow: /shut\n{}", filler.repeat(22_000), filler.repeat(2_000_000)),
            )
        }
        path if path.starts_with("/sitemap.xml") => {
            let maps = format!("<sitemap><loc>/sitemap.xml</loc></sitemap><sitemap><loc>{path}x</loc></sitemap>");
            Response::new("text/xml", format!("<sitemapindex>{maps}</sitemapindex>"))
        }
        path => build_page(path, &["/open", "/shut"]),
    });
    let result =
        start_limited_server(&TestContext::new()).call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_json_includes(&result, json!({"state": "limit_reached", "counts": {"fetched": 2, "skipped": 1}}));
    assert_eq!(site.paths().iter().filter(|path| path.starts_with("/sitemap")).count(), 50);
}

#[test]
fn search_timeout_is_partial() {
    let mut snapshot = Snapshot::new();
    let (context, member) = (TestContext::with_files(&[("a.txt", "needle")]), compress_gzip("x\n".repeat(5_000_000)));
    (0..100).for_each(|number| context.write(&format!("logs/{number}.gz"), member.repeat(50)));
    let result = start_limited_server(context.write_config("[limits]\ncall_seconds = 2"))
        .call_partial("grep", json!({"pattern": "needle"}));
    assert_contains(&result.summary, "logs");
    snapshot.add_summary(&result);
    // Which files were searched depends on the speed of the machine.
    snapshot.redact(r"logs(/\d+\.gz)?(, logs/\d+\.gz)*( and \d+ more)?", "[PATHS]");
    snapshot.redact(r"\d+ files?", "[N] files");
    assert_eq!(result["total"], 1);
    assert_snapshot!(snapshot);
}
