//! `get_page_content` on hidden text, XHTML, tabs, images and frames. `src/html` has unit tests of the variants.

use crate::support::*;

fn fetch_page(content_type: &'static str, body: impl Into<Vec<u8>>) -> Value {
    let body = body.into();
    let site = Site::start(move |_| Response::new(content_type, body.clone()));
    let mut page = TestContext::new()
        .start_server_for(&site)
        .call_single_item("get_page_content", json!({"url": site.url("/docs/page.html")}));
    page["content"] = page["content"].as_str().unwrap().replace(&site.url(""), "http://site").into();
    page
}

fn fetch_fixture_content(name: &str) -> String {
    fetch_page("text/html", read_fixture(&format!("html/{name}.html")))["content"].as_str().unwrap().into()
}

fn encode_as_tag_characters(text: &str) -> String {
    text.chars().map(|c| char::from_u32(0xE0000 + c as u32).unwrap()).collect()
}

#[test]
fn css_hidden_text_is_dropped() {
    for style in [
        "p.q { display: none }",
        "main .q { display: none }",
        ".q.r { display: none }",
        "@layer base { .q { display: none } }",
        "@media screen { .q { display: none } }",
        ".q /* } */ { display: /* ; */ none }",
        ".q { font-size: 0 }",
    ] {
        let html = format!("<style>{style}</style><main><p>Visible.<p class='q r'>{}</main>", "Secret. ".repeat(200));
        assert_eq!(fetch_page("text/html", html)["content"], "Visible.", "{style}");
    }
}

#[test]
fn tag_characters_are_removed() {
    let (secret, flag) = (encode_as_tag_characters("secret"), format!("🏴{}", encode_as_tag_characters("gbsct\x7f")));
    let html = format!("<title>T{secret}</title><p>A{secret}&#xE0041; {flag} <img src=/a alt='B{secret}'>");
    let expected = json!({"title": "T", "content": format!("A {flag} ![B](http://site/a)")});
    assert_json_includes(&fetch_page("text/html; charset=utf-8", html), expected);
    for content_type in ["text/plain", "application/json"] {
        let page = fetch_page(content_type, format!("\"A{secret} {flag}{secret}\""));
        assert_eq!(page["content"], format!("\"A {flag}\""));
    }
}

#[test]
fn xhtml_self_closing_script() {
    let xhtml = r#"<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title>T</title>
        <script src="a.js"/></head><body><p>One<br/>two <a id="x"/><![CDATA[1 < 2]]></p></body></html>"#;
    for content_type in ["application/xhtml+xml", "text/html"] {
        let expected = json!({"content": "One\ntwo 1 < 2", "needs_javascript": false});
        assert_json_includes(&fetch_page(content_type, xhtml), expected);
    }
}

#[test]
fn subscripts_and_superscripts() {
    assert_contains(
        &fetch_fixture_content("superscript"),
        "10^6 particles and costs 25^99 euros. Test for CO_2 in 101_2 rooms.",
    );
}

#[test]
fn code_tabs() {
    let expected = "**Debian**\n\n```\napt install sawmill\n```\n\n**Fedora**\n\n```\ndnf install sawmill\n```\n\n\
        ```ruby\nSaw.start\n```\n\n```lua\nsaw:start()\n```";
    assert_contains(&fetch_fixture_content("code-tabs"), &format!("a step is unclear.\n\n{expected}\n\n## Next steps"));
}

#[test]
fn lazy_images() {
    let expected =
        "![Lathe wiring diagram](http://site/images/lathe.png)\n\n![Drill diagram](http://site/images/drill.png)";
    assert_contains(&fetch_fixture_content("lazy-image"), expected);
}

#[test]
fn iframe_becomes_link() {
    assert_contains(&fetch_fixture_content("iframe"), "## Price list\n\n[Price list](http://site/docs/prices.html)");
}

#[test]
fn hash_router_needs_javascript() {
    assert_eq!(fetch_page("text/html", read_fixture("html/hash-route.html"))["needs_javascript"], true);
}
