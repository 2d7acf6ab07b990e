//! No value that a site controls makes the result for one URL exceed `result_bytes`.

use crate::support::*;

/// `/hop/N` redirects N times through long URLs to an index of long URLs, each of which links to a broken one.
fn start_oversized_site() -> Site {
    let padding = "x".repeat(8000);
    Site::start(move |request| {
        let title = format!("lease {}", "\"é ".repeat(20_000));
        match request.path.split(['/', '?']).collect::<Vec<_>>()[1..] {
            ["hop", "0", ..] => {
                let links = (0..12).map(|number| format!("/hop/page{number}?{padding}"));
                build_page(&title, &links.collect::<Vec<_>>())
            }
            ["hop", name, ..] if let Ok(count) = name.parse::<u32>() => {
                Response::redirect(&format!("/hop/{}?{padding}", count - 1))
            }
            ["hop", name, ..] if name.starts_with("page") => build_page(&title, &[format!("/hop/gone?{padding}")]),
            ["type"] => Response::new(&format!("video/{}", padding.repeat(5)), "x"),
            ["encoding"] => {
                Response::html("x").with_header("Content-Encoding", &format!("deflate{}", padding.repeat(5)))
            }
            ["host"] => Response::redirect(&format!("http://{padding}.localhost/")),
            _ => Response::from_status(404),
        }
    })
}

#[test]
fn single_item_fits_result_bytes() {
    let site = start_oversized_site();
    for result_bytes in [16_000, 4000] {
        let context = TestContext::new();
        let mut server =
            context.write_config(format!("[limits]\nresult_bytes = {result_bytes}")).start_server_for(&site);
        let calls = [
            ("check_url", json!({"url": site.url("/hop/10")})),
            ("check_url", json!({"url": site.url("/hop/11")})),
            ("get_page_content", json!({"url": site.url("/hop/10")})),
            ("crawl_website", json!({"url": site.url(&format!("/hop/0?{}", "x".repeat(8000)))})),
            ("list_crawls", json!({})),
            ("get_crawl_results", json!({"query": "lease"})),
            ("get_crawl_results", json!({"only": "broken"})),
            ("get_crawl_results", json!({"only": "skipped"})),
        ];
        for (tool, arguments) in calls {
            let result = server.call_complete(tool, arguments);
            let sizes = [result.text.len(), result.to_string().len()];
            assert!(sizes.iter().all(|&size| size <= result_bytes), "{tool}: {sizes:?} exceeds {result_bytes}");
            assert_contains(&result.notes, "result_bytes");
        }
        for (path, code) in [("/type", "unsupported"), ("/encoding", "unsupported"), ("/host", "blocked")] {
            let message = server.assert_call_fails("get_page_content", json!({"url": site.url(path)}), code, "…");
            assert!(message.len() <= result_bytes, "{path}: {} exceeds {result_bytes}", message.len());
        }
    }
}
