//! The limits that take minutes or gigabytes to reach in a debug build. The long tests run them.

use std::fmt::Write as _;
use std::io::Read;
use std::net::Ipv4Addr;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use crate::limits::MEMORY_ULIMIT;
use crate::support::*;

fn start_limited_server(context: &TestContext) -> Server {
    context
        .write_config("[limits]\ncall_seconds = 600")
        .start_server_with_ulimit(MEMORY_ULIMIT, &["--allow-private", "127.0.0.1"])
}

fn compress_zlib(input: impl Read) -> Vec<u8> {
    let mut output = Vec::new();
    flate2::read::ZlibEncoder::new(input, flate2::Compression::fast()).read_to_end(&mut output).unwrap();
    output
}

#[test]
#[ignore = "long"]
fn document_text_limit() {
    let (context, megabyte) = (TestContext::new(), "x".repeat(999_999) + "\n");
    context.write("under.docx", build_docx(&megabyte.repeat(199)));
    context.write("over.docx", build_docx(&megabyte.repeat(900)));
    let mut server = start_limited_server(&context);
    assert_eq!(server.call_single_item("file_info", json!({"path": "under.docx"}))["lines"], 2 * 199 - 1);
    server.assert_call_fails("head", json!({"path": "over.docx"}), "too_large", "200 MB");
}

#[test]
#[ignore = "long"]
#[cfg(target_os = "linux")]
fn parser_memory_limit() {
    let mut snapshot = Snapshot::new();
    let context = TestContext::with_files(&[("a.txt", "fine")]);
    // A stream that inflates to more than the parser's memory.
    let content = compress_zlib(std::io::repeat(b' ').take(3_100_000_000));
    let pdf = String::from_utf8(build_pdf(&[""])).unwrap();
    let (start, end) = pdf.split_at(pdf.find("<< /Length").unwrap());
    let dictionary = format!("<< /Filter /FlateDecode /Length {} >>\nstream\n", content.len());
    let end = &end[end.find("\nendstream").unwrap()..];
    context.write("vast.pdf", [start.as_bytes(), dictionary.as_bytes(), &content, end.as_bytes()].concat());
    let result = context.start_server().call_partial("head", json!({"paths": ["vast.pdf", "a.txt"]}));
    assert_json_includes(&result, json!({"results": [{"content": "fine"}], "missing": [{"input": "vast.pdf"}]}));
    snapshot.add_summary(&result);
    assert_snapshot!(snapshot);
}

#[test]
#[ignore = "long"]
fn log_address_limit() {
    let context = TestContext::new();
    for (path, addresses) in [("under.log", 5_000_000), ("over.log", 50_000_000)] {
        let mut log = String::new();
        (0..addresses).for_each(|number| writeln!(log, "{}", Ipv4Addr::from_bits(0x0B00_0000 + number)).unwrap());
        context.write(path, log);
    }
    let mut server = start_limited_server(&context);
    assert_eq!(server.call_complete("get_stats", json!({"path": "under.log"}))["hosts"], 5_000_000);
    server.assert_call_fails("get_stats", json!({"path": "over.log"}), "too_large", "5000000");
}

#[test]
#[ignore = "long"]
fn database_size_limit() {
    let (context, database) = (TestContext::new(), mmdb::build_city_database("Graz"));
    // Unused space may lie between the data and the metadata.
    let (start, metadata) = database.split_at(memchr::memmem::rfind(&database, b"\xAB\xCD\xEF").unwrap());
    context.write("large.mmdb", start);
    let file = std::fs::File::options().write(true).open(context.root.join("large.mmdb")).unwrap();
    file.write_all_at(metadata, 3_999_000_000).unwrap();
    let mut server = context
        .write_config("[limits]\ncall_seconds = 600")
        .start_server_with_ulimit("-d 4500000", &["--geoip-db", "large.mmdb"]);
    assert_eq!(server.call_single_item("lookup_ip", json!({"ip": "8.8.8.8"}))["city"], "Graz");
}

#[test]
#[ignore = "long"]
fn page_node_limit() {
    let site = Site::start(|request| Response::html("<p>x".repeat(request.path[1..].parse().unwrap())));
    let context = TestContext::new();
    let mut server = start_limited_server(&context);
    assert_eq!(
        server.call_single_item("get_page_content", json!({"url": site.url("/999000")}))["total_chars"],
        999_000 * 3 - 2
    );
    server.assert_call_fails("get_page_content", json!({"url": site.url("/12000000")}), "too_large", "2000000");
}

#[test]
#[ignore = "long"]
fn crawl_url_limit() {
    let site = Site::start(|request| match request.path.trim_matches('/').parse::<u32>() {
        Ok(remaining) => {
            let image_links = (0..99_990).map(|number| format!("/{remaining}-{number}.png"));
            build_page(&request.path, &image_links.chain([format!("/{}", remaining.max(2) - 1)]).collect::<Vec<_>>())
        }
        Err(_) => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = start_limited_server(&context);
    let mut crawl =
        |path| server.call_complete("crawl_website", json!({"url": site.url(path), "max_pages": 99, "max_depth": 99}));
    assert_json_includes(&crawl("/10"), json!({"counts": {"fetched": 10, "skipped": 999_900}, "notes": null}));
    let over = crawl("/15");
    assert_json_includes(&over, json!({"state": "limit_reached", "counts": {"fetched": 11, "pending": 1}}));
    server.call_partial("get_crawl_results", json!({"query": "absent"}));
    let continued = server.call_complete("crawl_website", over["next"].clone());
    assert_json_includes(&continued, json!({"state": "complete", "counts": {"fetched": 15, "skipped": 1_499_850}}));
}

#[test]
#[ignore = "long"]
fn crawl_page_timeout() {
    let site = Site::start(|request| match request.path[1..].parse::<u32>() {
        Ok(seconds) => Response::raw(move |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n")?;
            (0..seconds).try_for_each(|_| stream.write_all(b"x").map(|()| std::thread::sleep(Duration::from_secs(1))))
        }),
        Err(_) => build_page("home", &["/50", "/3600"]),
    });
    let crawl = start_limited_server(&TestContext::new()).call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_json_includes(&crawl["pages"], json!([{}, {"status": 200}, {"url": site.url("/3600")}]));
    assert_contains(crawl["pages"][2]["reason"].as_str().unwrap(), "60 seconds");
}
