//! robots.txt, `Retry-After` and the limits on concurrent requests of a crawl.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::crawls::{NO_LINKS, list_page_paths};
use crate::support::*;

#[test]
fn robots_txt_follows_rfc_9309() {
    let paths = ["/Open", "/a.pdf", "/a.pdf?x", "/caf%C3%A9", "/shut/in", "/shut/open", "/x*$", "/y?u=a%3A%2F%27"];
    let cases: [(&str, &[usize]); 11] = [
        ("User-agent: *\nDisallow: /x%2A%24\nDisallow: /y?u=a:/'\nDisallow: /a%2A", &[6, 7]),
        ("User-agent: lookout\nCrawl-delay: 0\nUser-agent: other\nDisallow: /Open", &[0]),
        ("User-agent: lookout/1.0\rDisallow: /Open\r", &[0]),
        ("User-agent: *\nDisallow: /shut\nAllow: /shut/open\nDisallow: /open", &[4]),
        ("User-agent: *\nDisallow: /\n\nUser-agent: other\nUser-Agent: LookOut\nDisallow: /*.pdf$", &[1]),
        (
            "User-agent: lookout\nDisallow: /a\nUser-agent: x\nDisallow: /\nUser-agent: lookout\nDisallow: /shut/in",
            &[1, 2, 4],
        ),
        ("\u{feff}user-agent: * # all\r\ndisallow: /café\r\n", &[3]),
        ("User-agent: *\nDisallow: /Open\nAllow: /Open\nDisallow:\n", &[]),
        ("User-agent: *\n\nSitemap: /none.xml\n\nDisallow: /%4Fpen\n", &[0]),
        ("User-agent: look\nDisallow: /\nUser-agent: lookoutbot\nDisallow: /\n", &[]),
        ("Disallow: /shut\nUser-agent: *\nDisallow: /a.pdf?", &[2]),
    ];
    let context = TestContext::new();
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    for (robots, forbidden) in cases {
        let site = Site::start(move |request| match request.path.as_str() {
            "/robots.txt" => Response::new("text/plain", robots),
            path => build_page(path, &paths),
        });
        server.call_complete("crawl_website", json!({"url": site.url("/")}));
        let allowed = (0..paths.len()).filter(|index| !forbidden.contains(index)).map(|index| paths[index]);
        assert_eq!(list_page_paths(&site), ["/"].into_iter().chain(allowed).collect::<Vec<_>>(), "{robots}");
    }
}

#[test]
fn robots_txt_failure_blocks_only_crawls() {
    let mut snapshot = Snapshot::new();
    let site =
        Site::start(
            |request| {
                if request.path == "/robots.txt" { Response::from_status(503) } else { build_page("a", NO_LINKS) }
            },
        );
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let crawl = server.call_partial("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(crawl["state"], "interrupted");
    snapshot.add_summary(&crawl);
    assert_eq!(site.paths(), ["/robots.txt"; 3]);
    assert_eq!(server.call_single_item("get_page_content", json!({"url": site.url("/")}))["title"], "a");
    assert_snapshot!(snapshot);
}

#[test]
fn crawl_delay_and_retry_after() {
    let attempt_count = AtomicUsize::new(0);
    let site = Site::start(move |request| match request.path.as_str() {
        "/robots.txt" => Response::new("text/plain", "User-agent: *\nCrawl-delay: 0.3"),
        "/busy" if attempt_count.fetch_add(1, SeqCst) == 0 => {
            Response::from_status(429).with_header("Retry-After", "2")
        }
        path => build_page(path, &["/busy"]),
    });
    assert_json_includes(
        &TestContext::new().start_server_for(&site).call_complete("crawl_website", json!({"url": site.url("/")}))["counts"],
        json!({"fetched": 2, "failed": 0}),
    );
    let requests = site.requests();
    assert!(requests[2].received_at - requests[0].received_at >= Duration::from_millis(600), "{:?}", site.paths());
    assert!(requests[3].received_at - requests[2].received_at >= Duration::from_secs(2), "{:?}", site.paths());
}

#[test]
fn connections_per_host_limit() {
    let (open, max_open) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let observed_max = max_open.clone();
    let site = Site::start(move |request| {
        max_open.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(60));
        open.fetch_sub(1, SeqCst);
        build_page(&request.path, &(0..12).map(|number| number.to_string()).collect::<Vec<_>>())
    });
    TestContext::new()
        .write_config("[webcrawler]\nconnections_per_host = 2")
        .start_server_for(&site)
        .call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(observed_max.load(SeqCst), 2);
}

#[test]
fn retry_after_on_robots_txt_and_sitemap() {
    let mut snapshot = Snapshot::new();
    let requested_paths = std::sync::Mutex::new(std::collections::HashSet::new());
    let site = Site::start(move |request| match request.path.as_str() {
        path if path.contains('.') && requested_paths.lock().unwrap().insert(path.to_owned()) => {
            Response::from_status(429).with_header("Retry-After", "1")
        }
        "/robots.txt" => Response::new("text/plain", compress_gzip("User-agent: *\nDisallow: /shut"))
            .with_header("Content-Encoding", "x-gzip"),
        "/sitemap.xml" => Response::new("text/xml", "<urlset><url><loc>/orphan</loc></url></urlset>"),
        path => build_page(path, &["/shut"]),
    });
    let busy = Site::start(|_| Response::from_status(429).with_header("Retry-After", "3600"));
    let context = TestContext::new();
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    server.call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(site.paths(), ["/robots.txt", "/robots.txt", "/", "/sitemap.xml", "/sitemap.xml", "/orphan"]);
    let requests = site.requests();
    assert!(
        [0, 3]
            .iter()
            .all(|&first| requests[first + 1].received_at - requests[first].received_at >= Duration::from_secs(1))
    );

    snapshot.add_summary(&server.call_partial("crawl_website", json!({"url": busy.url("/")})));
    assert_eq!(busy.paths(), ["/robots.txt"]);
    assert_snapshot!(snapshot);
}

#[test]
fn long_retry_after_interrupts() {
    let mut snapshot = Snapshot::new();
    let failing = Arc::new(std::sync::Mutex::new("/sitemap.xml"));
    let now_failing = failing.clone();
    let site = Site::start(move |request| match request.path.as_str() {
        path if path == *now_failing.lock().unwrap() => Response::from_status(503).with_header("Retry-After", "3600"),
        "/sitemap.xml" => Response::new("text/plain", format!("http://{}/orphan", request.header("host").unwrap())),
        path => build_page(path, NO_LINKS),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let first = server.call_partial("crawl_website", json!({"url": site.url("/")}));
    snapshot.add_summary(&first);
    *failing.lock().unwrap() = "/robots.txt";
    snapshot.add_summary(&server.call_partial("crawl_website", first["next"].clone()));
    *failing.lock().unwrap() = "";
    assert_json_includes(
        &server.call_complete("crawl_website", first["next"].clone()),
        json!({"state": "complete", "counts": {"fetched": 2}}),
    );
    assert_snapshot!(snapshot);
}

#[test]
fn concurrent_crawl_limit() {
    let mut snapshot = Snapshot::new();
    let site =
        Site::start(
            |request| if request.path == "/robots.txt" { Response::from_status(404) } else { Response::no_reply() },
        );
    let context = TestContext::new();
    let mut server = context.write_config("[limits]\ncall_seconds = 4").start_server_for(&site);
    (0..12).for_each(|directory| {
        _ = server.client.send_tool_call("crawl_website", json!({"url": site.url(&format!("/{directory}/"))}))
    });
    let replies: Vec<Value> = (0..12).map(|_| server.client.receive_reply()).collect();
    let errors: Vec<_> =
        replies.into_iter().filter_map(|reply| server.validate_reply("crawl_website", reply).err()).collect();
    assert_eq!(errors.iter().map(|error| error.code.as_str()).collect::<Vec<_>>(), ["busy"; 4]);
    snapshot.add("error busy", &errors[0].text);
    // Which four calls are rejected depends on scheduling.
    snapshot.redact(r"\]/\d+", "]/[N]");
    assert_eq!(list_page_paths(&site).len(), 4);
    assert_snapshot!(snapshot);
}
