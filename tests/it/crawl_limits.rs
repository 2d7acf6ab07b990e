//! A crawl that stopped at a limit is not complete, can be continued, and makes searches of it partial.

use crate::support::*;

const NO_LINKS: &[&str] = &[];

/// `/book/0` to `/book/19`, each of which links only to the next.
fn respond_with_chapter(path: &str) -> Option<Response> {
    let number: u32 = path.strip_prefix("/book/")?.parse().ok()?;
    let next_link = (number < 19).then(|| format!("/book/{}", number + 1));
    Some(build_page(&format!("chapter{number}"), next_link.as_slice()))
}

fn start_book_site() -> Site {
    Site::start(|request| respond_with_chapter(&request.path).unwrap_or(Response::from_status(404)))
}

#[test]
fn default_crawl_has_no_depth_limit() {
    let (site, context) = (start_book_site(), TestContext::new());
    let mut server = context.start_server_for(&site);
    let crawl = server.call_complete("crawl_website", json!({"url": site.url("/book/0")}));
    assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": 20, "skipped": 0}}));
    assert_eq!(server.call_complete("get_crawl_results", json!({"query": "chapter19"}))["total"], 1);
}

#[test]
fn page_and_depth_limits() {
    let json_object = regex::Regex::new(r"\{.*?\}").unwrap();
    for (limit, value) in [("max_pages", 6), ("max_depth", 5)] {
        let (site, context) = (start_book_site(), TestContext::new());
        let mut server = context.start_server_for(&site);
        let crawl = server.call_complete("crawl_website", json!({"url": site.url("/book/0"), limit: value}));
        assert_json_includes(&crawl, json!({"state": "limit_reached", "counts": {"fetched": 6}}));
        let search = server.call_partial("get_crawl_results", json!({"query": "chapter19"}));
        assert_eq!(search["total"], 0);
        // The summary quotes the arguments that continue the crawl.
        let quoted_arguments = json_object.find(&search.summary).unwrap().as_str();
        assert_eq!(quoted_arguments.parse::<Value>().unwrap(), crawl["next"]);
        assert_eq!(server.call_partial("get_crawl_results", json!({"only": "broken"}))["total"], 0);

        let continued = context.start_server_for(&site).call_complete("crawl_website", crawl["next"].clone());
        assert_json_includes(&continued, json!({"state": "complete", "counts": {"fetched": 20, "skipped": 0}}));
        assert_eq!(server.call_complete("get_crawl_results", json!({"query": "chapter19"}))["total"], 1);
        assert_eq!(site.paths().iter().filter(|path| path.starts_with("/book/")).count(), 20);
    }
}

#[test]
fn all_query_variants_are_fetched() {
    let site = Site::start(|request| match request.path.strip_prefix("/index.php?title=") {
        Some(title) => build_page(title, &(0..200).map(|number| format!("?title=page{number}")).collect::<Vec<_>>()),
        None => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let crawl =
        server.call_complete("crawl_website", json!({"url": site.url("/index.php?title=page0"), "max_pages": 500}));
    assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": 200, "skipped": 0}}));
    assert_eq!(server.call_complete("get_crawl_results", json!({"query": "page199"}))["total"], 1);
}

#[test]
fn query_variants_have_low_priority() {
    let site = Site::start(|request| match request.path.as_str() {
        "/robots.txt" => Response::from_status(404),
        "/sitemap.xml" => Response::new("text/xml", "<urlset><url><loc>/orphan</loc></url></urlset>"),
        "/" => build_page("home", &["/search?f=", "/book/0"]),
        "/orphan" => build_page("orphan", NO_LINKS),
        path => respond_with_chapter(path).unwrap_or_else(|| {
            let facets = (0..5).flat_map(|facet| [format!("{path}{facet}"), format!("{path}&f{facet}=")]);
            build_page(path, &facets.collect::<Vec<_>>())
        }),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let crawl = server.call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_json_includes(&crawl, json!({"state": "limit_reached", "counts": {"fetched": 25, "skipped": 0}}));
    assert_eq!(server.call_partial("get_crawl_results", json!({"query": "chapter19 orphan"}))["total"], 2);
}

#[test]
fn wiki_variants_do_not_starve_pages() {
    let site = Site::start(|request| match request.path.strip_prefix("/w?title=").map(str::parse::<u32>) {
        Some(Ok(number)) => {
            let links = [format!("?title={number}&day=1"), format!("?title={}", (number + 1) % 30)];
            build_page(&format!("article{number}"), &links)
        }
        Some(Err(_)) => {
            build_page(&request.path, &(0..10).map(|day| format!("{}{day}", request.path)).collect::<Vec<_>>())
        }
        None => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    server.call_complete("crawl_website", json!({"url": site.url("/w?title=0"), "max_pages": 70}));
    assert_eq!(server.call_partial("get_crawl_results", json!({"query": "article29"}))["total"], 1);
}

#[test]
fn sitemap_limits_resume() {
    let site = Site::start(|request| match request.path.as_str() {
        "/robots.txt" => Response::from_status(404),
        "/sitemap.xml" => {
            let entries: String =
                (0..60).map(|number| format!("<sitemap><loc>/{number}.xml</loc></sitemap>")).collect();
            Response::new("text/xml", format!("<sitemapindex>{entries}</sitemapindex>"))
        }
        "/59.xml" => {
            let filler = "<url><loc>/</loc></url>".repeat(50_000);
            Response::new("text/xml", format!("<urlset>{filler}<url><loc>/orphan</loc></url></urlset>"))
        }
        path if path.ends_with(".xml") => Response::new("text/xml", "<urlset/>"),
        path => build_page(path, NO_LINKS),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let crawl = server.call_complete("crawl_website", json!({"url": site.url("/")}));
    assert_eq!(crawl["state"], "limit_reached");
    assert_eq!(server.call_partial("get_crawl_results", json!({"query": "orphan"}))["total"], 0);

    assert_eq!(server.call_complete("crawl_website", crawl["next"].clone())["state"], "complete");
    assert_eq!(server.call_complete("get_crawl_results", json!({"query": "orphan"}))["total"], 1);
}

#[test]
fn atom_and_rss_sitemaps() {
    let feeds = [
        "<?xml version='1.0'?><feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='/post'/></entry></feed>",
        "<?xml version='1.0'?><rss version='2.0'><channel><item><link>/post</link></item></channel></rss>",
    ];
    for feed in feeds {
        let site = Site::start(move |request| match request.path.as_str() {
            "/robots.txt" => {
                Response::new("text/plain", format!("Sitemap: http://{}/feed", request.header("host").unwrap()))
            }
            "/feed" => Response::new("application/xml", feed),
            path => build_page(path, NO_LINKS),
        });
        let crawl =
            TestContext::new().start_server_for(&site).call_complete("crawl_website", json!({"url": site.url("/")}));
        assert_eq!(collect_strings(&crawl["pages"], "title"), ["/", "/post"]);
    }
}

#[test]
fn unchecked_links_are_partial() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/docs/" => build_page("docs", &["/blog/gone", "/shop/gone", "http://other.invalid/"]),
        "/closed/" => build_page("closed", &["./"]),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    server.call_complete("crawl_website", json!({"url": site.url("/docs/")}));
    let broken = server.call_partial("get_crawl_results", json!({"only": "broken"}));
    assert_json_includes(&broken, json!({"total": 0, "unchecked_links": 3}));
    snapshot.add_summary(&broken);

    server.call_complete("crawl_website", json!({"url": site.url("/closed/")}));
    let broken = server.call_complete("get_crawl_results", json!({"only": "broken"}));
    assert_json_includes(&broken, json!({"total": 0, "unchecked_links": 0}));
    assert_snapshot!(snapshot);
}

#[test]
fn unread_page_is_partial() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/app/" => Response::html("<title>Manual</title><div id='app'></div><script src='app.js'></script>"),
        "/nested/" => build_page("index", &["page"]),
        "/nested/page" => Response::html("<div>".repeat(10_000)),
        "/long/" => build_page("index", &["x".repeat(9000)]),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    for path in ["/app/", "/nested/", "/long/"] {
        snapshot.add_summary(&server.call_partial("crawl_website", json!({"url": site.url(path)})));
        snapshot.add_summary(&server.call_partial("get_crawl_results", json!({"query": "lease"})));
    }
    assert_snapshot!(snapshot);
}

/// The fixture holds four crawls of `site.invalid` that format 1 stored as complete: a book cut by its default
/// `max_depth`, a wiki cut by its limit of 50 queries, a page that needs JavaScript and a page with unchecked links.
#[test]
fn format_1_limited_crawls_resume() {
    let mut snapshot = Snapshot::new();
    let proxy = Site::start(|request| match request.path.trim_start_matches("http://site.invalid") {
        path if path.starts_with("/wiki/") => build_page(path, NO_LINKS),
        path => respond_with_chapter(path).unwrap_or(Response::from_status(404)),
    });
    let context = TestContext::new();
    context.write("../home/.local/share/lookout/crawls.sqlite", read_fixture("crawls-format-1-limited.sqlite"));
    let mut server = context.write_config(format!("[webcrawler]\nproxy = '{}'", proxy.url(""))).start_server();
    let crawls = server.call_complete("list_crawls", json!({}))["crawls"].clone();
    assert_eq!(collect_strings(&crawls, "state"), ["complete", "complete", "limit_reached", "limit_reached"]);
    let [links_id, app_id, wiki_id, book_id] = collect_strings(&crawls, "crawl_id").try_into().unwrap();
    assert_eq!(
        server.call_partial("get_crawl_results", json!({"crawl_id": links_id, "only": "broken"}))["unchecked_links"],
        2
    );
    snapshot.add_summary(&server.call_partial("get_crawl_results", json!({"crawl_id": app_id, "query": "a"})));

    for (id, query, page_count) in [(wiki_id, "page59", 61), (book_id, "chapter19", 20)] {
        let search = json!({"crawl_id": id, "query": query});
        assert_eq!(server.call_partial("get_crawl_results", search.clone())["total"], 0);
        let crawl = server.call_all_pages("crawl_website", json!({"crawl_id": id})).pop().unwrap();
        assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": page_count, "skipped": 0}}));
        assert_eq!(server.call_complete("get_crawl_results", search)["total"], 1);
    }
    assert_snapshot!(snapshot);
}

#[test]
fn read_only_format_1_store() {
    let (context, bytes) = (TestContext::new(), read_fixture("crawls-format-1-limited.sqlite"));
    context.write("data/crawls.sqlite", &bytes);
    context.set_mode("data/crawls.sqlite", 0o444);
    context.set_mode("data", 0o555);
    let listing = Server::start(&mut context.build_unprivileged_command(&[".", "--data-dir", "data"]))
        .call_complete("list_crawls", json!({}));
    context.set_mode("data", 0o755);
    assert_eq!(
        collect_strings(&listing["crawls"], "state"),
        ["complete", "complete", "limit_reached", "limit_reached"]
    );
    assert!(std::fs::read(context.root.join("data/crawls.sqlite")).unwrap() == bytes);
}
