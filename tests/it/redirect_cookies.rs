//! Cookies last for one redirect chain, and go only to the host that set them.

use crate::support::*;

/// Without its cookie, `/direct` redirects to itself, and `/indirect` to a URL that sets it and redirects back.
fn start_cookie_site() -> Site {
    let redirect_with_cookie = |path: &str| Response::redirect(path).with_header("Set-Cookie", "seen=1; Path=/");
    Site::start(move |request| match (request.path.as_str(), request.header("cookie")) {
        ("/direct" | "/indirect", Some("seen=1")) => build_page(&request.path, &["/direct", "/indirect", "/moved"]),
        ("/direct", _) => redirect_with_cookie("/direct"),
        ("/indirect", _) => Response::redirect("/set"),
        ("/set", _) => redirect_with_cookie("/indirect"),
        ("/moved", _) => redirect_with_cookie("/target"),
        ("/target", Some("seen=1")) => build_page("/target", &["/direct"]),
        _ => Response::from_status(404),
    })
}

#[test]
fn cookie_is_sent_within_chain() {
    let (site, context) = (start_cookie_site(), TestContext::new());
    let mut server = context.start_server_for(&site);
    for path in ["/direct", "/indirect"] {
        let arguments = json!({"url": site.url(path)});
        assert_json_includes(
            &server.call_single_item("check_url", arguments.clone()),
            json!({"state": "up", "status": 200}),
        );
        assert_eq!(server.call_single_item("get_page_content", arguments.clone())["title"], path);
        let crawl = server.call_complete("crawl_website", arguments);
        assert_json_includes(&crawl, json!({"state": "complete", "counts": {"fetched": 3, "failed": 0, "pending": 0}}));
    }
}

#[test]
fn cookie_is_scoped_to_host_and_call() {
    let site = Site::start(|request| match request.path.as_str() {
        "/set" => Response::redirect("/leave").with_header("Set-Cookie", "id=7; Domain=shop.localhost"),
        "/leave" => Response::redirect(&format!("http://other.{}/end", request.header("host").unwrap())),
        _ => Response::from_status(200),
    });
    let context = TestContext::new();
    let mut server = context.start_server_with(&["--allow-private", "127.0.0.1"]);
    for path in ["/set", "/later"] {
        server.call_complete("check_url", json!({"url": format!("http://shop.localhost:{}{path}", site.port)}));
    }
    let requests = site.requests();
    let cookies: Vec<_> = requests.iter().map(|request| (request.path.as_str(), request.header("cookie"))).collect();
    assert_eq!(cookies, [("/set", None), ("/leave", Some("id=7")), ("/end", None), ("/later", None)]);
}
