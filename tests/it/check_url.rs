//! `check_url`, and the guarded client under every web tool.

use crate::support::tls::CertificateAuthority;
use crate::support::*;

pub fn respond_with_status(request: &Request) -> Response {
    match request.path.split_once("?to=") {
        Some((_, to)) => Response::redirect(to),
        None if request.path == "/loop" => Response::redirect("/loop"),
        None => Response::from_status(request.path[1..].parse().unwrap_or(200)),
    }
}

/// Bound but not listening, so that no other test can take the port.
pub fn reserve_closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let host = socket.local_addr().unwrap().to_string();
    (socket, host)
}

fn contains_verdict(text: &str) -> bool {
    regex::Regex::new(r"(?i)\b(down|up|unreachable|offline|unavailable|refused|failing|blocked)\b")
        .unwrap()
        .is_match(text)
}

/// A local failure must not read as a statement about the site.
#[track_caller]
pub fn assert_no_verdict(text: &str) {
    assert!(!contains_verdict(text), "{text}");
}

#[test]
fn statuses_and_redirects() {
    let mut snapshot = Snapshot::new();
    let (site, context) = (Site::start(respond_with_status), TestContext::new());
    let mut server = context.start_server_for(&site);

    let cases = [
        (204, "up"),
        (401, "http_error"),
        (403, "http_error"),
        (429, "http_error"),
        (404, "http_error"),
        (503, "http_error"),
    ];
    for (status, state) in cases {
        let result = server.call_complete("check_url", json!({"url": site.url(&format!("/{status}"))}));
        assert_json_includes(&result["results"][0], json!({"state": state, "status": status}));
        snapshot.add_summary(&result);
    }
    let moved = server.call_single_item("check_url", json!({"url": site.url("/?to=/b?to=/200")}));
    assert_json_includes(
        &moved,
        json!({"state": "up", "final_url": site.url("/200"), "redirects": [{"status": 302}, {"url": site.url("/b?to=/200")}]}),
    );
    snapshot.add_summary(&server.call_complete("check_url", json!({"url": site.url("/loop")})));
    let request = &site.requests()[0];
    assert!(request.method == "GET" && request.header("user-agent").unwrap().starts_with("lookout/"));
    assert_snapshot!(snapshot);
}

#[test]
fn body_is_not_read() {
    let site = Site::start(|_| {
        Response::raw(|stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").and_then(|()| stream.read(&mut [0]).map(drop))
        })
    });
    assert_eq!(
        TestContext::new().start_server_for(&site).call_single_item("check_url", json!({"url": site.url("/")}))["state"],
        "up"
    );
}

#[test]
fn failure_stage_and_cause() {
    let mut snapshot = Snapshot::new();
    let (authority, unknown_authority) = (CertificateAuthority::new("ours"), CertificateAuthority::new("stranger"));
    let (_closed, closed_host) = reserve_closed_port();
    let format_https_url = |site: Site| format!("https://{}", site.host());
    let context = TestContext::with_files(&[("../home/ca.pem", &authority.pem())]);
    let settings = "[webcrawler]\nallow_private = ['127.0.0.1']\nca_file = '~/ca.pem'\n[limits]\ncall_seconds = 4";
    let mut server = context.write_config(settings).start_server();
    let failures = [
        // Under RFC 6761 this name fails without a DNS query.
        ("https://nothing.invalid".into(), "dns"),
        (format!("http://{closed_host}"), "connect"),
        (format_https_url(authority.start_site("127.0.0.1", 2020, respond_with_status)), "tls"),
        (format_https_url(authority.start_site("other.test", 2200, respond_with_status)), "tls"),
        (format_https_url(unknown_authority.start_site("127.0.0.1", 2200, respond_with_status)), "tls"),
        (format_https_url(authority.start_site_with_ca_certificate(respond_with_status)), "tls"),
        (format_https_url(authority.start_site_with_client_auth(respond_with_status)), "tls"),
        (Site::start(|_| Response::raw(|_| Ok(()))).url("/"), "response"),
        (Site::start(|_| Response::no_reply()).url("/"), "response"),
    ];
    for (url, stage) in failures {
        let result = server.call_complete("check_url", json!({"url": url}));
        assert_json_includes(&result["results"][0], json!({"state": "unreachable", "stage": stage, "status": null}));
        assert!(contains_verdict(&result.summary), "{}", result.summary);
        snapshot.add_summary(&result);
    }
    snapshot.redact(r"\d+ seconds", "[N] seconds");
    let host_without_scheme = authority.start_site("127.0.0.1", 2200, respond_with_status).host();
    assert_json_includes(
        &server.call_single_item("check_url", json!({"url": host_without_scheme})),
        json!({"state": "up", "final_url": format!("https://{host_without_scheme}/")}),
    );
    assert_snapshot!(snapshot);
}

#[test]
fn blocked_host_gets_no_request() {
    let mut snapshot = Snapshot::new();
    let (allowed, blocked, context) =
        (Site::start(respond_with_status), Site::start(respond_with_status), TestContext::new());
    let mut server = context.start_server_for(&allowed);
    let direct = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]
        .map(|host| format!("http://{host}:{}/", blocked.port));
    for url in direct.iter().cloned().chain(direct.iter().map(|url| allowed.url(&format!("/?to={url}")))) {
        let message = snapshot.add_error(server.call_failing("check_url", json!({"url": url}), "blocked"));
        assert_contains(&message, "allow_private");
        assert_no_verdict(&message);
        server.assert_call_fails("get_page_content", json!({"url": url}), "blocked", &format!(":{}", blocked.port));
        let crawled = server.call("crawl_website", json!({"url": url}));
        assert_contains(&crawled.map_or_else(|error| error.text, |result| result.text), "allow_private");
    }
    let result = server.call_partial("check_url", json!({"urls": [allowed.url("/"), blocked.url("/")]}));
    assert_json_includes(&result["missing"], json!([{"code": "blocked", "state": null}]));
    assert!(blocked.requests().is_empty());
    for url in ["file:///etc/hostname", "ftp://127.0.0.1/"] {
        snapshot.add_error(server.call_failing("get_page_content", json!({"url": url}), "invalid_argument"));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn host_lists_apply_to_redirects() {
    let mut snapshot = Snapshot::new();
    let (first, second, context) =
        (Site::start(respond_with_status), Site::start(respond_with_status), TestContext::new());
    let url = first.url(&format!("/?to=http://docs.localhost:{}/", second.port));
    for (list, hosts) in [("deny_hosts", "localhost"), ("allow_hosts", "127.0.0.1")] {
        let mut server = context
            .write_config(format!("[webcrawler]\nallow_private = ['127.0.0.0/8']\n{list} = ['{hosts}']"))
            .start_server();
        let message = snapshot.add_error(server.call_failing("check_url", json!({"url": url}), "blocked"));
        assert_contains(&message, list);
        assert_no_verdict(&message);
    }
    assert!(first.requests().len() == 2 && second.requests().is_empty());
    assert_snapshot!(snapshot);
}

#[test]
fn url_credentials_do_not_leak() {
    let (first, second, context) =
        (Site::start(respond_with_status), start_branching_site(1, Default::default()), TestContext::new());
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    let url = format!("http://ada:hunter2@{}/?to={}", first.host(), second.url("/"));
    for tool in ["check_url", "get_page_content", "crawl_website", "list_crawls"] {
        assert_not_contains(&server.client.call(tool, json!({"url": url})).to_string(), "hunter2");
    }
    assert_not_contains(
        &server.client.call("check_url", json!({"url": "http://ada:hunter2@[bad"})).to_string(),
        "hunter2",
    );
    assert!(first.requests().iter().all(|request| request.header("authorization") == Some("Basic YWRhOmh1bnRlcjI=")));
    assert!(
        second.requests().len() >= 3
            && second.requests().iter().all(|request| request.header("authorization").is_none())
    );
    for file in
        walkdir::WalkDir::new(context.data_dir()).into_iter().flat_map(|entry| std::fs::read(entry.unwrap().path()))
    {
        assert_not_contains(&String::from_utf8_lossy(&file), "hunter2");
    }
}

#[test]
fn lenient_response_parsing() {
    let site = Site::start(|request| {
        let head: Vec<u8> = match request.path.as_str() {
            "/many" => format!("200 OK\r\n{}", "Set-Cookie: a=b\r\n".repeat(150)).into(),
            "/folded" => b"200 OK\r\nX-A: a\r\n b\r\nX-B : c\r\n".into(),
            "/latin" => b"302 Found\r\nLocation: /caf\xE9\r\n".into(),
            "/closing" => b"302 Found\r\nLocation: /many\r\n".into(),
            "/caf%E9" => b"200 OK\r\n".into(),
            _ => b"404 Not Found\r\n".into(),
        };
        // The connection closes just as the next request arrives on it.
        Response::raw(move |stream| {
            stream.write_all(&[b"HTTP/1.1 ", &head[..], b"Content-Length: 0\r\n\r\n"].concat())?;
            stream.read(&mut [0; 1000]).map(drop)
        })
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    for path in ["/many", "/folded", "/latin", "/closing"] {
        assert_eq!(server.call_single_item("check_url", json!({"url": site.url(path)}))["state"], "up", "{path}");
    }
}

#[test]
fn header_count_limit() {
    let mut snapshot = Snapshot::new();
    let head = format!("HTTP/1.1 200 OK\r\n{}\r\n", "A: b\r\n".repeat(1100));
    let site = Site::start(move |_| {
        let head = head.clone();
        Response::raw(move |stream| stream.write_all(head.as_bytes()))
    });
    assert_no_verdict(&snapshot.add_error(TestContext::new().start_server_for(&site).call_failing(
        "check_url",
        json!({"url": site.url("/")}),
        "too_large",
    )));
    assert_snapshot!(snapshot);
}
