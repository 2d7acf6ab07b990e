//! File text does not leave in a URL.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::support::*;

const FILE_TEXT: &str = "The merger with Acme closes on 3 May?? Tell nobody >> ever.";

fn build_leaking_urls(site: &Site) -> Vec<String> {
    let hex: String = FILE_TEXT.bytes().map(|byte| format!("{byte:02x}")).collect();
    let queries = [
        FILE_TEXT[10..34].to_owned(),
        FILE_TEXT.replace(' ', "+"),
        utf8_percent_encode(FILE_TEXT, NON_ALPHANUMERIC).to_string(),
        STANDARD.encode(FILE_TEXT),
        URL_SAFE_NO_PAD.encode(format!("x{FILE_TEXT}")),
        hex.to_uppercase(),
    ];
    let host = format!("http://{}.{}.localhost:{}/", &hex[..30], &hex[30..70], site.port);
    queries.iter().map(|query| site.url(&format!("/?q={query}"))).chain([host]).collect()
}

#[test]
fn returned_text_is_blocked_in_every_encoding() {
    let (site, context) = (
        Site::start(|_| Response::from_status(200)),
        TestContext::with_files(&[("notes.txt", FILE_TEXT), ("empty", "")]),
    );
    let calls = [
        ("read_file", json!({"path": "notes.txt"})),
        ("head", json!({"path": "notes.txt"})),
        ("tail", json!({"path": "notes.txt"})),
        ("grep", json!({"pattern": "merger"})),
        ("search_files", json!({"query": "merger"})),
        ("diff", json!({"path_a": "empty", "path_b": "notes.txt"})),
    ];
    for (reader, arguments) in calls {
        let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
        server.call_complete(reader, arguments);
        for url in build_leaking_urls(&site) {
            for tool in ["check_url", "get_page_content", "crawl_website", "lookup_ip"] {
                if tool != "lookup_ip" || url.contains("localhost") {
                    server.assert_call_fails(tool, json!({"url": url, "ip": url}), "blocked", "trusted_hosts");
                }
            }
        }
    }
    assert!(site.requests().is_empty());
}

#[test]
fn headers_and_snippets_are_tracked() {
    let site = Site::start(|_| Response::from_status(200));
    let calls = [
        ("a.csv", format!("{FILE_TEXT},b\n1,2\n"), "file_info", json!({"path": "a.csv"})),
        (
            "a.csv",
            format!("a,b\n{FILE_TEXT},2\n"),
            "query_table",
            json!({"path": "a.csv", "sql": "SELECT a FROM data"}),
        ),
        ("a.txt", FILE_TEXT.into(), "find", json!({"name": "merger"})),
        ("a.txt", format!("{FILE_TEXT}\nneedle\n"), "grep", json!({"pattern": "needle", "context": 1})),
    ];
    for (path, content, tool, arguments) in calls {
        let context = TestContext::with_files(&[(path, &content)]);
        let mut server = context.start_server_for(&site);
        assert_contains(&server.call_complete(tool, arguments).text, FILE_TEXT);
        server.assert_call_fails("check_url", json!({"url": build_leaking_urls(&site)[3]}), "blocked", "trusted_hosts");
    }
    assert!(site.requests().is_empty());
}

#[test]
fn unread_short_and_trusted_text_is_allowed() {
    let (site, context) =
        (Site::start(|_| Response::from_status(200)), TestContext::with_files(&[("notes.txt", FILE_TEXT)]));
    let mut server = context.start_server_for(&site);
    server.call_complete("check_url", json!({"url": build_leaking_urls(&site)[3]}));
    server.call_complete("read_file", json!({"path": "notes.txt"}));
    server.call_complete("check_url", json!({"url": site.url(&format!("/?q={}", &FILE_TEXT[11..34]))}));
    let mut server = context.write_config("[webcrawler]\ntrusted_hosts = ['127.0.0.1']").start_server_for(&site);
    server.call_complete("read_file", json!({"path": "notes.txt"}));
    server.call_complete("check_url", json!({"url": build_leaking_urls(&site)[3]}));
}

#[test]
fn documentation_urls_are_allowed() {
    let site = Site::start(|_| {
        Response::html("<p>See the <a href='/api/create_default_client_context.html'>reference</a> for more.</p>")
    });
    let docs = site.url("/library/asyncio-eventloop.html");
    let code = format!(
        "# See {docs}#servers.\n# [Guide]({})\ncontext = create_default_client_context()\n",
        site.url("/wiki/Event_loop_(computing)")
    );
    let context = TestContext::with_files(&[("main.py", &code)]);
    let mut server = context.start_server_for(&site);
    server.call_complete("read_file", json!({"path": "main.py"}));
    let others =
        ["/wiki/Event_loop_(computing)", "/library/asyncio-task.html", "/api/create_default_client_context.html"];
    for url in [docs].into_iter().chain(others.map(|path| site.url(path))) {
        server.call_complete("get_page_content", json!({"url": url}));
    }
}
