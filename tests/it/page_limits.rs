//! The limits on converting web pages, under a memory cap of 1 GB.

use crate::support::*;

fn start_limited_server(context: &TestContext) -> Server {
    context
        .write_config("[limits]\ncall_seconds = 600")
        .start_server_with_ulimit("-d 1000000", &["--allow-private", "127.0.0.1"])
}

fn start_html_site(html: String) -> Site {
    Site::start(move |_| Response::html(html.clone()))
}

#[track_caller]
fn fetch_oversized(html: String) -> CallError {
    let (site, context) = (start_html_site(html), TestContext::new());
    start_limited_server(&context).call_failing("get_page_content", json!({"url": site.url("/")}), "too_large")
}

#[track_caller]
fn count_chars(html: String) -> u64 {
    let (site, context) = (start_html_site(html), TestContext::new());
    start_limited_server(&context).call_single_item("get_page_content", json!({"url": site.url("/")}))["total_chars"]
        .as_u64()
        .unwrap()
}

fn format_attributes(count: usize) -> String {
    (0..count).map(|number| format!(" a{number}")).collect()
}

fn format_long_base() -> String {
    format!("<base href='http://example.com/{}/'>", "x".repeat(7000))
}

#[test]
fn links_under_long_base() {
    let mut snapshot = Snapshot::new();
    let format_page = |link_count: usize| {
        format_long_base() + &(0..link_count).map(|number| format!("<a href={number}>x</a> ")).collect::<String>()
    };
    assert!(count_chars(format_page(4000)) > 28_000_000);
    snapshot.add_error(fetch_oversized(format_page(180_000)));
    assert_snapshot!(snapshot);
}

#[test]
fn markdown_under_long_base() {
    let mut snapshot = Snapshot::new();
    snapshot.add_error(fetch_oversized(format_long_base() + &"<a href=a>x</a> ".repeat(100_000)));
    snapshot.add_error(fetch_oversized(format_long_base() + &"<img src=a alt=x>".repeat(100_000)));
    assert_snapshot!(snapshot);
}

#[test]
fn markdown_of_merged_cells() {
    let mut snapshot = Snapshot::new();
    let cell = format!("<td colspan=100 rowspan=0><a href=/{}>x</a>", "x".repeat(7000));
    snapshot.add_error(fetch_oversized(format!("<table><tr>{cell}{}", "<tr><td>x".repeat(9000))));
    assert_snapshot!(snapshot);
}

#[test]
fn markdown_of_nested_lists() {
    let mut snapshot = Snapshot::new();
    let lists = "<ol start=2000000000><li>".repeat(70);
    snapshot.add_error(fetch_oversized(lists + &"x<br>".repeat(70_000)));
    assert_snapshot!(snapshot);
}

#[test]
fn attributes_of_one_tag() {
    let mut snapshot = Snapshot::new();
    assert_eq!(count_chars(format!("<p{}>text", format_attributes(1000))), 4);
    for html in [
        format!("<p{}>text", format_attributes(1001)),
        format!("<p{}>text", format_attributes(300_000)),
        // The tag never ends, so only the check on an unfinished tag can refuse it.
        format!("<p{}", format_attributes(300_000)),
        format!("<p{}{}>text", format_attributes(900), " a899".repeat(900)),
        (0..2000).map(|number| format!("<body a{number}>")).collect(),
    ] {
        snapshot.add_error(fetch_oversized(html));
    }
    assert_snapshot!(snapshot);
}

#[test]
fn long_attribute_and_comment() {
    let words = "1 2 ".repeat(250_000);
    assert_eq!(count_chars(format!("<!-- {words} --><p data-path='{words}'>text")), 4);
}

#[test]
fn attributes_copied_by_parser() {
    let mut snapshot = Snapshot::new();
    let paragraphs = "<p>x".repeat(100_000);
    snapshot.add_error(fetch_oversized(format!("<p><b{}>{paragraphs}", format_attributes(1000))));
    snapshot.add_error(fetch_oversized(format!("<p><b class={}>{paragraphs}", "x".repeat(1_000_000))));
    assert_snapshot!(snapshot);
}

#[test]
fn css_selectors() {
    let mut snapshot = Snapshot::new();
    let selectors = format!(".{},", "a".repeat(30)).repeat(200_000);
    snapshot.add_error(fetch_oversized(format!("<style>{selectors} b {{ display: none }}</style>text")));
    assert_snapshot!(snapshot);
}

#[test]
#[ignore = "long"]
fn css_match_steps() {
    let rules = "a * { display: none }".repeat(10_000);
    assert_contains(&fetch_oversized(format!("<style>{rules}</style>{}", "<p>x".repeat(6000))).text, "50000000");
}

#[test]
fn title_is_truncated() {
    let (site, context) =
        (start_html_site(format!("<title>{}</title>text", "a ".repeat(10_000_000))), TestContext::new());
    let page = start_limited_server(&context).call_single_item("get_page_content", json!({"url": site.url("/")}));
    assert_eq!(page["title"], "a ".repeat(150) + "…");
}

#[test]
#[ignore = "long"]
fn dense_pages_in_one_call() {
    let (site, context) = (start_html_site("<br>".repeat(600_000) + "text"), TestContext::new());
    let urls: Vec<String> = (0..8).map(|number| site.url(&format!("/{number}"))).collect();
    let result = start_limited_server(&context).call_complete("get_page_content", json!({"urls": urls}));
    assert_eq!(collect_strings(&result["results"], "content"), ["text"; 8]);
}

/// The bodies add up to 1.6 GB, and the nesting makes each conversion fail at once.
#[test]
#[ignore = "long"]
fn large_bodies_in_one_call() {
    let (site, context) = (start_html_site("<div>".repeat(8_000_000)), TestContext::new());
    let urls: Vec<String> = (0..40).map(|number| site.url(&format!("/{number}"))).collect();
    start_limited_server(&context).assert_call_fails("get_page_content", json!({"urls": urls}), "too_large", "3000");
}

/// These take minutes in a debug build.
mod limits_slow {
    use super::*;

    /// Returns a page of 28 MB and 1.4 million nodes, and the length of its Markdown.
    fn format_large_page() -> (String, usize) {
        const PARAGRAPH_COUNT: usize = 700_000;
        let text = "The lease ends in May 2031.";
        (format!("<p class=a>{text}</p>").repeat(PARAGRAPH_COUNT), (text.len() + 2) * PARAGRAPH_COUNT - 2)
    }

    #[test]
    #[ignore = "long"]
    fn large_pages_in_one_call() {
        let (html, expected_chars) = format_large_page();
        let (site, context) = (start_html_site(html), TestContext::new());
        let urls: Vec<String> = (0..8).map(|number| site.url(&format!("/{number}"))).collect();
        let result = start_limited_server(&context).call_complete("get_page_content", json!({"urls": urls}));
        assert_json_includes(&result["results"], json!(vec![json!({"total_chars": expected_chars}); 8]));
    }

    #[test]
    #[ignore = "long"]
    fn query_of_page_with_many_sections() {
        let markdown = "# a\nb\n".repeat(2_000_000) + "# Refunds\nOne week.";
        let (site, context) =
            (Site::start(move |_| Response::new("text/markdown", markdown.clone())), TestContext::new());
        let query = (0..60).map(|number| format!("word{number} ")).collect::<String>() + "refunds";
        let content = start_limited_server(&context)
            .collect_content("get_page_content", json!({"url": site.url("/"), "query": query}));
        assert_eq!(content, "# Refunds\n\nOne week.");
    }
}
