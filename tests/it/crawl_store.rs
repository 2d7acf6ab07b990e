//! Crawls that outlast a call or a process, and the store that holds them.

use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use harness::client::build_cancellation;

use crate::support::*;

const STORE: &str = "../home/.local/share/lookout/crawls.sqlite";

fn build_unbounded_arguments(site: &Site) -> Value {
    json!({"url": site.url("/"), "max_pages": 100_000, "max_depth": 50})
}

fn get_newest_crawl(server: &mut Server) -> Value {
    server.call_complete("list_crawls", json!({}))["crawls"][0].clone()
}

fn list_stored_urls(server: &mut Server, id: &Value) -> Vec<String> {
    let (mut urls, mut arguments) = (Vec::new(), json!({"crawl_id": id, "only": "ok", "limit": 500}));
    while !arguments.is_null() {
        let result = server.call("get_crawl_results", arguments).unwrap();
        urls.extend(collect_strings(&result["pages"], "url"));
        arguments = result["next"].clone();
    }
    urls
}

#[test]
fn crawl_continues_past_deadline() {
    let mut snapshot = Snapshot::new();
    let (site, context) = (start_branching_site(12, Duration::from_millis(700)), TestContext::new());
    let mut server = context.write_config("[limits]\ncall_seconds = 2").start_server_for(&site);
    let running = server.call_partial("crawl_website", build_unbounded_arguments(&site));
    assert_json_includes(&running, json!({"state": "running", "next": {"crawl_id": running["crawl_id"]}}));
    snapshot.add_output(context.run(&["crawls", "remove", running["crawl_id"].as_str().unwrap()]), 1);
    let mut other = context.start_server_for(&site);
    wait_until(|| other.call("crawl_website", running["next"].clone()).unwrap()["state"] == "complete");
    assert_eq!(site.paths().iter().filter(|path| !path.contains('.')).count(), 12);
    assert_snapshot!(snapshot);
}

#[test]
fn stopped_crawl_resumes() {
    for stop_method in ["cancel", "kill", "end of input"] {
        let (site, context) = (start_branching_site(40, Duration::from_millis(150)), TestContext::new());
        let (mut first, mut observer) = (
            context.write_config("[limits]\ncall_seconds = 1").start_server_for(&site),
            context.write_config("").start_server_for(&site),
        );
        let call = first.client.send_tool_call("crawl_website", build_unbounded_arguments(&site));
        wait_until(|| get_newest_crawl(&mut observer)["counts"]["fetched"].as_u64() >= Some(1));
        match stop_method {
            "cancel" => first.client.send(&build_cancellation(call)),
            "kill" => first.client.child.kill().unwrap(),
            _ => assert!(first.client.close().1.success()),
        }
        wait_until(|| get_newest_crawl(&mut observer)["state"] != "running");
        let stopped = get_newest_crawl(&mut observer);
        assert_eq!(stopped["state"], if stop_method == "cancel" { "cancelled" } else { "interrupted" });
        observer.call_partial("get_crawl_results", json!({}));
        let (stored_before, earlier_request_count) =
            (list_stored_urls(&mut observer, &stopped["crawl_id"]), site.requests().len());
        let finished = observer.call_complete("crawl_website", json!({"crawl_id": stopped["crawl_id"]}));
        assert_json_includes(&finished, json!({"state": "complete", "counts": {"fetched": 40}}));
        assert!(
            !stored_before.is_empty()
                && site.paths()[earlier_request_count..].iter().all(|path| !stored_before.contains(&site.url(path)))
        );
    }
}

#[test]
fn pages_survive_concurrent_sigkill() {
    let (site, context) = (start_branching_site(1_000_000, Duration::from_millis(15)), TestContext::new());
    let crawl_and_kill = |seed| {
        let (mut rng, site) = (fastrand::Rng::with_seed(seed), &site);
        let id = context
            .start_server_for(site)
            .call_complete("crawl_website", json!({"url": site.url("/"), "max_pages": 1, "max_depth": 50}))["crawl_id"]
            .clone();
        let mut reported = HashSet::new();
        for round in 0..select_iteration_count(4, 50) {
            let (mut crawler, mut observer) = (context.start_server_for(site), context.start_server());
            crawler.client.send_tool_call("crawl_website", json!({"crawl_id": id, "max_pages": 100_000}));
            // On a loaded machine, every kill could otherwise come before the first new page.
            wait_until(|| round > 0 || list_stored_urls(&mut observer, &id).len() > 1);
            std::thread::sleep(Duration::from_millis(rng.u64(0..120)));
            reported.extend(list_stored_urls(&mut observer, &id));
            drop(crawler);
            let stored = list_stored_urls(&mut observer, &id);
            assert!(reported.is_subset(&stored.iter().cloned().collect()));
            assert_eq!(
                observer.call("get_crawl_results", json!({"crawl_id": id, "query": "page"})).unwrap()["total"],
                stored.len()
            );
            assert_contains(
                &observer.collect_content("get_page_content", json!({"crawl_id": id, "url": stored.last()})),
                "This page is about",
            );
        }
        assert!(reported.len() > 1);
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| _ = scope.spawn(move || crawl_and_kill(seed))));
    assert_contains(&context.run(&["doctor"]).assert_exit_code(0), "4 crawls");
}

fn start_large_page_site() -> Site {
    Site::start(|request| {
        let mut rng = fastrand::Rng::with_seed(request.path.len() as u64);
        let words: String = (0..5000).map(|_| format!("w{} ", rng.u32(..))).collect();
        Response::html(format!("<p>{words}</p><a href='{}x'>next</a>", request.path))
    })
}

#[test]
fn store_size_limit() {
    let mut snapshot = Snapshot::new();
    let (site, context) = (start_large_page_site(), TestContext::new());
    let mut server = context.write_config("[webcrawler]\nstore_megabytes = 1").start_server_for(&site);
    let stopped = server.call_partial("crawl_website", build_unbounded_arguments(&site));
    // The summary also has page counts, which depend on how SQLite packs its file.
    snapshot.add("problem", stopped["problem"].as_str().unwrap());
    assert_contains(&stopped.summary, "1 MB");
    server.assert_call_fails("crawl_website", build_unbounded_arguments(&site), "too_large", "lookout crawls remove");
    assert_eq!(get_newest_crawl(&mut server)["counts"], stopped["counts"]);
    assert_eq!(context.root.join(STORE).metadata().unwrap().permissions().mode() & 0o077, 0);
    context.run(&["crawls", "remove", stopped["crawl_id"].as_str().unwrap(), "none11"]).assert_exit_code(1);
    assert_eq!(server.call_complete("list_crawls", json!({}))["total"], 0);
    assert!(context.root.join(STORE).metadata().unwrap().len() < 200_000);
    server.call_complete("crawl_website", json!({"url": site.url("/"), "max_pages": 1}));
    assert_snapshot!(snapshot);
}

/// A limit on file size makes writes fail as a full disk does.
#[test]
fn full_disk_interrupts() {
    let (site, context) = (start_large_page_site(), TestContext::new());
    let mut limited_server = context.start_server_with_ulimit("-f 2000", &["--allow-private", &site.host()]);
    let stopped = limited_server.call_partial("crawl_website", build_unbounded_arguments(&site));
    assert_eq!(stopped["state"], "interrupted");
    assert_contains(&stopped.summary, "crawls.sqlite");
    limited_server.call_complete("list_dir", json!({}));
    drop(limited_server);
    let mut server = context.start_server_for(&site);
    assert_eq!(stopped["counts"]["fetched"], list_stored_urls(&mut server, &stopped["crawl_id"]).len());
    assert_eq!(server.call_complete("crawl_website", stopped["next"].clone())["counts"]["fetched"], 51);
}

#[test]
fn read_only_data_directory() {
    let (site, context) = (start_branching_site(3, Duration::ZERO), TestContext::new());
    let start = |directory: &str| {
        Server::start(&mut context.build_unprivileged_command(&[
            ".",
            "--allow-private",
            &site.host(),
            "--data-dir",
            directory,
        ]))
    };
    context.write("data/crawls.sqlite", read_fixture("crawls-format-1.sqlite"));
    context.set_mode("data/crawls.sqlite", 0o444);
    context.set_mode("data", 0o555);
    for (directory, crawls) in [("data", 2), ("data/absent", 0)] {
        let mut server = start(directory);
        server.assert_call_fails("crawl_website", build_unbounded_arguments(&site), "permission_denied", "data");
        assert_eq!(server.call_complete("list_crawls", json!({}))["total"], crawls);
        server.call_complete("get_page_content", json!({"url": site.url("/")}));
        server.call_complete("list_dir", json!({}));
    }
    context.set_mode("data", 0o755);
}

#[test]
fn corrupt_or_newer_store() {
    let mut snapshot = Snapshot::new();
    let (site, mut newer, mut corrupt) = (
        start_branching_site(1, Duration::ZERO),
        read_fixture("crawls-format-1.sqlite"),
        read_fixture("crawls-format-1.sqlite"),
    );
    // SQLite keeps `user_version` here.
    newer[63] = 3;
    corrupt[100..4096].fill(0xAA);
    for (bytes, code) in [(newer, "unsupported"), (corrupt, "internal"), (vec![7; 5000], "internal")] {
        let context = TestContext::new();
        context.write(STORE, &bytes);
        let mut server = context.start_server_for(&site);
        snapshot.add_error(server.call_failing("list_crawls", json!({}), code));
        snapshot.add_error(server.call_failing("crawl_website", build_unbounded_arguments(&site), code));
        server.call_complete("get_page_content", json!({"url": site.url("/")}));
        assert!(std::fs::read(context.root.join(STORE)).unwrap() == bytes);
    }
    assert_snapshot!(snapshot);
}

/// Every later release must pass this with the fixture unchanged.
#[test]
fn format_1_store_compatibility() {
    let context = TestContext::new();
    context.write(STORE, read_fixture("crawls-format-1.sqlite"));
    let mut server = context.start_server();
    let crawls = server.call_complete("list_crawls", json!({}))["crawls"].clone();
    let complete = json!({"state": "complete", "counts": {"fetched": 2, "failed": 1, "skipped": 1, "pending": 0}});
    assert_json_includes(
        &crawls,
        json!([{"state": "limit_reached", "counts": {"fetched": 1, "pending": 2}}, complete]),
    );
    let (id, start) = (&crawls[1]["crawl_id"], crawls[1]["url"].as_str().unwrap());
    let found = server.call_complete("get_crawl_results", json!({"crawl_id": id, "query": "leases"}));
    assert_json_includes(&found["pages"], json!([{"url": format!("{start}lease.html"), "title": "Storage"}]));
    let content = server.collect_content("get_page_content", json!({"crawl_id": id, "url": found["pages"][0]["url"]}));
    assert_eq!(content, "# Storage\n\nThe lease on the warehouse ends in May.");
    let broken = server.call_complete("get_crawl_results", json!({"crawl_id": id, "only": "broken"}));
    assert_json_includes(&broken["pages"], json!([{"status": 404, "linked_from": [start]}]));
}
