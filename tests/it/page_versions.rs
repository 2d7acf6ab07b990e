//! The parts of a long page never silently come from different versions of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::support::*;

fn start_versioned_site() -> (Site, Arc<AtomicUsize>) {
    let version = Arc::new(AtomicUsize::new(1));
    let current = version.clone();
    let format_body = move || format!("<p>This is version{}.</p>", current.load(SeqCst)).repeat(1500);
    (Site::start(move |_| Response::html(format_body())), version)
}

#[test]
fn changed_page_is_partial() {
    let mut snapshot = Snapshot::new();
    let ((site, version), context) = (start_versioned_site(), TestContext::new());
    let next = context.start_server_for(&site).call_complete("get_page_content", json!({"url": site.url("/")}))["next"]
        .clone();
    assert_eq!(context.start_server_for(&site).call_complete("get_page_content", next.clone()).notes, "");

    version.store(2, SeqCst);
    snapshot.add_summary(&context.start_server_for(&site).call_partial("get_page_content", next));
    assert_snapshot!(snapshot);
}

#[test]
fn next_uses_cached_copy() {
    let mut snapshot = Snapshot::new();
    let ((site, version), context) = (start_versioned_site(), TestContext::new());
    let mut server = context.start_server_for(&site);
    let next = server.call_complete("get_page_content", json!({"url": site.url("/")}))["next"].clone();
    version.store(2, SeqCst);
    assert_contains(&server.call_complete("get_page_content", next.clone()).text, "version1");

    server.call_complete("get_page_content", json!({"url": site.url("/")}));
    snapshot.add_summary(&server.call_partial("get_page_content", next));
    assert_snapshot!(snapshot);
}

#[test]
fn offset_without_fingerprint_gets_note() {
    let mut snapshot = Snapshot::new();
    let ((site, _), context) = (start_versioned_site(), TestContext::new());
    let mut server = context.start_server_with(&["--tools", "get_page_content", "--allow-private", &site.host()]);
    let properties = server.tools[0]["inputSchema"]["properties"].as_object().unwrap();
    assert_eq!(properties.keys().collect::<Vec<_>>(), ["urls", "query", "offset"]);
    let arguments = json!({"url": site.url("/"), "offset": 100});
    snapshot.add_notes(&server.call_complete("get_page_content", arguments.clone()));
    assert_eq!(server.call_complete("get_page_content", arguments).notes, "");
    assert_snapshot!(snapshot);
}
