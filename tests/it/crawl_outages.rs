//! A crawl distinguishes a broken page from a site outage.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use crate::support::*;

/// `/` links to `/1` through `/199`.
fn respond_with_page(request: &Request) -> Response {
    match request.path.as_str() {
        "/" => build_page("home", &(1..200).map(|number| number.to_string()).collect::<Vec<_>>()),
        path if path.contains('.') => Response::from_status(404),
        path => build_page(path, &["/"]),
    }
}

fn close_connection() -> Response {
    Response::raw(|_| Ok(()))
}

fn start_crawl_server(context: &TestContext, site: &Site) -> Server {
    context.write_config("[limits]\ncall_seconds = 120").start_server_for(site)
}

#[test]
fn short_outage_is_retried() {
    for respond_in_outage in [|| Response::from_status(502), close_connection] {
        let request_count = AtomicUsize::new(0);
        let site = Site::start(move |request| match request_count.fetch_add(1, SeqCst) {
            20..45 => respond_in_outage(),
            _ => respond_with_page(request),
        });
        let context = TestContext::new();
        let crawl = start_crawl_server(&context, &site)
            .call_complete("crawl_website", json!({"url": site.url("/"), "max_pages": 200}));
        assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": 200, "failed": 0}}));
    }
}

fn assert_long_outage_interrupts_and_resumes(respond_in_outage: fn() -> Response) {
    let (request_count, has_recovered) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
    let is_up = has_recovered.clone();
    let site = Site::start(move |request| match request_count.fetch_add(1, SeqCst) {
        20.. if !is_up.load(SeqCst) => respond_in_outage(),
        _ => respond_with_page(request),
    });
    let context = TestContext::new();
    let mut server = start_crawl_server(&context, &site);
    let crawl = server.call_partial("crawl_website", json!({"url": site.url("/"), "max_pages": 200}));
    assert_json_includes(
        &crawl,
        json!({"state": "interrupted", "counts": {"fetched": 19, "failed": 0, "pending": 181}}),
    );
    assert_eq!(server.call_partial("get_crawl_results", json!({"only": "broken"}))["total"], 0);

    has_recovered.store(true, SeqCst);
    let resumed = start_crawl_server(&context, &site).call_complete("crawl_website", crawl["next"].clone());
    assert_json_includes(&resumed, json!({"state": "complete", "counts": {"fetched": 200, "failed": 0}}));
}

#[test]
fn persistent_502_interrupts() {
    assert_long_outage_interrupts_and_resumes(|| Response::from_status(502));
}

#[test]
fn persistent_disconnect_interrupts() {
    assert_long_outage_interrupts_and_resumes(close_connection);
}

#[test]
fn failing_page_is_broken() {
    let site = Site::start(|request| match request.path.as_str() {
        "/7" | "/199" => Response::from_status(500),
        _ => respond_with_page(request),
    });
    let context = TestContext::new();
    let mut server = start_crawl_server(&context, &site);
    let crawl = server.call_complete("crawl_website", json!({"url": site.url("/"), "max_pages": 200}));
    assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": 198, "failed": 2}}));
    let broken = server.call_complete("get_crawl_results", json!({"only": "broken"}));
    assert_json_includes(&broken["pages"], json!([{"url": site.url("/7"), "status": 500}, {"url": site.url("/199")}]));
}

#[test]
fn rate_limited_page_is_skipped() {
    let site = Site::start(|request| match request.path.as_str() {
        "/" => build_page("home", &["/limited"]),
        "/limited" => Response::from_status(429).with_header("Retry-After", "0"),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    let crawl = start_crawl_server(&context, &site).call_partial("crawl_website", json!({"url": site.url("/")}));
    assert_json_includes(&crawl["counts"], json!({"fetched": 1, "failed": 0, "skipped": 1}));
}
