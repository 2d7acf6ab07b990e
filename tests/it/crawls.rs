//! The scope of a crawl, and queries of its results.

use std::time::Duration;

use crate::support::*;

pub const NO_LINKS: &[&str] = &[];

pub fn list_page_paths(site: &Site) -> Vec<String> {
    let mut paths = site.paths();
    paths.retain(|path| !path.ends_with(".txt") && !path.contains(".xml"));
    paths.sort();
    paths
}

#[test]
fn scope_and_url_accounting() {
    let mut snapshot = Snapshot::new();
    let other = Site::start(|_| build_page("other", NO_LINKS));
    let other_site_url = other.url("/");
    let site = Site::start(move |request| match request.path.as_str() {
        "/start" => Response::redirect("/docs/"),
        "/docs/" => build_page(
            "index",
            &["a#top", "a?utm_source=x", "copy", "gone", "/blog/", &other_site_url, "logo.png", "mailto:a@b.test"],
        ),
        "/docs/a" | "/docs/copy" => {
            Response::html("<base href='/docs/deep/'><title>a</title><p>Twin <a href='b'>b</a> <a href='../gone'>c</a>")
        }
        "/docs/deep/b" | "/docs/orphan" => build_page(&request.path, NO_LINKS),
        "/sitemap.xml" => {
            Response::new("text/xml", "<sitemapindex><sitemap><loc>/more.xml.gz</loc></sitemap></sitemapindex>")
        }
        "/more.xml.gz" => Response::new(
            "application/gzip",
            compress_gzip("<urlset><url><loc>/docs/orphan</loc></url><url><loc>/shop</loc></url></urlset>"),
        ),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    let crawl = server.call_complete("crawl_website", json!({"url": site.url("/start")}));
    assert_json_includes(
        &crawl,
        json!({"state": "complete", "counts": {"fetched": 4, "failed": 1, "skipped": 4, "pending": 0}, "next": null}),
    );
    assert_eq!(
        list_page_paths(&site),
        ["/docs/", "/docs/a", "/docs/copy", "/docs/deep/b", "/docs/gone", "/docs/orphan", "/start"]
    );
    assert!(other.requests().is_empty());

    let broken = server.call_complete("get_crawl_results", json!({"only": "broken"}));
    snapshot.add_summary(&broken);
    assert_json_includes(
        &broken["pages"],
        json!([{"url": site.url("/docs/gone"), "status": 404, "linked_from": [site.url("/docs/"), site.url("/docs/a"), site.url("/docs/copy")]}]),
    );
    let skipped = server.collect_all_items("get_crawl_results", json!({"only": "skipped", "limit": 1}), "pages");
    let mut reasons = collect_strings(&skipped, "reason");
    // Either of the two identical pages can be fetched first.
    reasons.iter_mut().for_each(|reason| *reason = reason.replace("/docs/copy", "/docs/a"));
    reasons.sort();
    snapshot.add("reasons for skipping", &reasons.join("\n"));
    assert_snapshot!(snapshot);
}

#[test]
fn max_pages_is_exact_and_resumable() {
    let (site, context) = (start_branching_site(40, Duration::ZERO), TestContext::new());
    let first =
        context.start_server_for(&site).call_complete("crawl_website", json!({"url": site.url("/"), "max_pages": 3}));
    assert_json_includes(
        &first,
        json!({"state": "limit_reached", "counts": {"fetched": 3, "failed": 0, "pending": 4}}),
    );
    assert_eq!(list_page_paths(&site), ["/", "/1", "/2"]);
    let mut server = context.start_server_for(&site);
    assert_eq!(
        server.call_complete("crawl_website", json!({"crawl_id": first["crawl_id"], "max_pages": 4}))["counts"]["fetched"],
        7
    );
    assert_eq!(list_page_paths(&site), ["/", "/1", "/2", "/3", "/4", "/5", "/6"]);
    let last = server.call_all_pages("crawl_website", first["next"].clone()).pop().unwrap();
    assert_json_includes(&last, json!({"state": "complete", "counts": {"fetched": 40}}));
    assert_eq!(list_page_paths(&site).len(), 40);
}

#[test]
fn depth_glob_and_page_limits() {
    let (site, context) = (start_branching_site(40, Duration::ZERO), TestContext::new());
    let calendar = Site::start(|request| {
        build_page(&request.path, &[format!("/?day={}", request.path.len()), format!("{}1", request.path)])
    });
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    assert_json_includes(
        &server.call_complete("crawl_website", json!({"url": site.url("/"), "max_depth": 1}))["counts"],
        json!({"fetched": 3, "skipped": 4}),
    );
    assert_eq!(
        server.call_complete("crawl_website", json!({"url": site.url("/"), "glob": "/[1-3]"}))["counts"]["fetched"],
        4
    );
    let endless = server.call_complete("crawl_website", json!({"url": calendar.url("/?day=1"), "max_pages": 100}));
    assert_json_includes(&endless, json!({"state": "limit_reached", "counts": {"fetched": 100}}));
    let listed = server.collect_all_items("list_crawls", json!({"limit": 2}), "crawls");
    assert_eq!(collect_strings(&listed, "url"), [calendar.url("/?day=1"), site.url("/"), site.url("/")]);
}

#[test]
fn negated_glob() {
    let (site, context) = (start_branching_site(40, Duration::ZERO), TestContext::new());
    let result = context
        .start_server_for(&site)
        .call_complete("crawl_website", json!({"url": site.url("/"), "glob": "!/[3-9]"}));
    assert_json_includes(&result["counts"], json!({"fetched": 3, "skipped": 4}));
}

#[test]
fn stored_crawl_is_searchable() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/" => build_page("home", &["lease", "jp"]),
        "/lease" => Response::html(
            "<title>Storage</title><p>Signed in March.</p><p>The lease on the warehouse ends in May.</p>",
        ),
        "/jp" => Response::new("text/html; charset=utf-8", "<p>倉庫の賃貸契約は五月に終わります。"),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    snapshot.add_summary(&context.start_server().call_complete("list_crawls", json!({})));
    let printed = context.run(&[
        "call",
        "crawl_website",
        &format!("url={}", site.url("/")),
        "--json",
        "--allow-private",
        &site.host(),
    ]);
    let id = printed.assert_exit_code(0).parse::<Value>().unwrap()["crawl_id"].take();
    let (mut server, requests) = (context.start_server(), site.requests().len());
    for query in [
        "warehouse leases",
        "When does the lease end?",
        "\"lease",
        "lease AND NOT (x* NEAR",
        "title:lease^ -'; DROP TABLE urls",
    ] {
        let found = server.call_complete("get_crawl_results", json!({"query": query}));
        assert_json_includes(
            &found["pages"],
            json!([{"url": site.url("/lease"), "title": "Storage", "snippet": "The lease on the warehouse ends in May."}]),
        );
    }
    assert_eq!(
        collect_strings(&server.call_complete("get_crawl_results", json!({"query": "賃貸"}))["pages"], "url"),
        [site.url("/jp")]
    );
    assert_contains(
        &server.collect_content("get_page_content", json!({"url": site.url("/lease"), "crawl_id": id})),
        "Signed in March.",
    );
    server.assert_call_fails("get_crawl_results", json!({"crawl_id": "none11"}), "not_found", id.as_str().unwrap());
    assert_eq!(site.requests().len(), requests);
    assert_snapshot!(snapshot);
}

#[test]
fn unread_sitemap_is_reported() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/sitemap.xml" => Response::new(
            "text/xml",
            "<sitemapindex><s><loc>/feed.xml</loc></s><s><loc>/moved.xml</loc></s></sitemapindex>",
        ),
        "/robots.txt" => Response::new("text/plain", "User-agent: *\nDisallow: /shut"),
        "/feed.xml" => Response::new("text/xml", "<rss><channel><item><link>/post</link></item></channel></rss>"),
        "/moved.xml" => Response::redirect("/shut.xml"),
        path => build_page(path, NO_LINKS),
    });
    let crawl = TestContext::new().start_server_for(&site).call_partial("crawl_website", json!({"url": site.url("/")}));
    snapshot.add_summary(&crawl);
    assert_eq!(list_page_paths(&site), ["/", "/post"]);
    assert_not_contains(&site.paths().concat(), "shut");
    assert_snapshot!(snapshot);
}

#[test]
fn broken_page_listing() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/gone" | "/robots.txt" | "/sitemap.xml" => Response::from_status(404),
        "/cut" => Response::raw(|_| Ok(())),
        path => build_page(
            path,
            &(0..12).map(|page| page.to_string()).chain(["gone".into(), "cut".into()]).collect::<Vec<_>>(),
        ),
    });
    let crawl =
        TestContext::new().start_server_for(&site).call_complete("crawl_website", json!({"url": site.url("/")}));
    let broken_lines: Vec<&str> =
        crawl.text.lines().filter(|line| line.contains("/gone") || line.contains("/cut")).collect();
    assert_eq!(broken_lines.len(), 2, "{}", crawl.text);
    snapshot.add("broken pages", &broken_lines.join("\n"));
    // Which pages are fetched first depends on scheduling.
    snapshot.redact(r"\]/\d+", "]/[N]");
    assert_eq!(crawl["counts"]["failed"], 2);
    assert_snapshot!(snapshot);
}

#[test]
fn redirects_follow_address_policy() {
    let blocked_site = Site::start(|_| build_page("refused", NO_LINKS));
    let blocked_url = blocked_site.url("/");
    let blocked_url_copy = blocked_url.clone();
    let site = Site::start(move |request| match request.path.as_str() {
        "/robots.txt" => Response::redirect("/rules.txt"),
        "/rules.txt" => Response::new(
            "text/plain",
            format!("Sitemap: http://{}/map.xml\nSitemap: {blocked_url}", request.header("host").unwrap()),
        ),
        "/map.xml" | "/away" => Response::redirect(&blocked_url),
        "/busy" => Response::from_status(503).with_header("Retry-After", "Thu, 01 Jan 2026 00:00:00 GMT"),
        path => build_page(path, &["/away", "/busy"]),
    });
    let home = site.url("/");
    let redirecting_site =
        Site::start(
            move |request| if request.path == "/" { Response::redirect(&home) } else { Response::from_status(404) },
        );
    let blocked_redirect_site = Site::start(move |_| Response::redirect(&blocked_url_copy));
    let context = TestContext::new();
    let allowed =
        [&site, &redirecting_site, &blocked_redirect_site].map(|site| format!("--allow-private={}", site.host()));
    let mut server = context.start_server_with(&allowed.each_ref().map(String::as_str));
    assert_json_includes(
        &server.call_partial("crawl_website", json!({"url": redirecting_site.url("/")}))["counts"],
        json!({"fetched": 1, "failed": 1}),
    );
    // Two of the requests for `/` are probes between the retries of `/busy`.
    assert_eq!(list_page_paths(&site), ["/", "/", "/", "/away", "/busy", "/busy", "/busy", "/busy"]);
    assert!(site.paths().contains(&"/map.xml".into()));
    server.assert_call_fails(
        "crawl_website",
        json!({"url": blocked_redirect_site.url("/")}),
        "blocked",
        "allow_private",
    );
    assert!(blocked_site.requests().is_empty());
}
