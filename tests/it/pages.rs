//! `get_page_content`.

use crate::support::*;

const PROSE: &str = "The lease on the warehouse ends in May, and the tenant must give notice in writing before then.";

fn fetch_markdown(html: String) -> String {
    let site = Site::start(move |_| Response::html(html.clone()));
    let content = TestContext::new()
        .start_server_for(&site)
        .collect_content("get_page_content", json!({"url": site.url("/docs/page")}));
    content.replace(&site.url(""), "http://site")
}

#[test]
fn structure_without_boilerplate() {
    let html = format!(
        r#"<title>Guide</title><nav><a href="/">Home</a></nav><div class="cookie-banner">We use cookies</div>
        <main><h1>Guide</h1><p>{PROSE} See <a href="../terms?a=1&amp;b=2">the <b>terms</b></a>.</p>
        <script>alert("script")</script><!-- comment --><p hidden>hidden</p><p style="display: none">unseen</p>
        <h2>Code</h2><pre><code class="language-python">def f(x):
    <span class="comment"># keep *this*</span>
    return x &lt; 2</code></pre><pre>bare ``` fence</pre>
        <ol><li>one<ul><li>inner</li></ul></li><li>two <code>a_b</code></li></ol>
        <table><tr><th>Region</th><th colspan="2">Sales</th></tr><tr><td rowspan="2">North</td><td>1</td><td>a|b</td></tr>
        <tr><td>3</td><td>4</td></tr></table></main><footer>Copyright</footer>"#
    );
    let expected = [
        "# Guide",
        &format!("{PROSE} See [the **terms**](http://site/terms?a=1&b=2)."),
        "## Code",
        "```python\ndef f(x):\n    # keep *this*\n    return x < 2\n```",
        "````\nbare ``` fence\n````",
        "1. one\n   - inner\n2. two `a_b`",
        "| Region | Sales | Sales |\n| --- | --- | --- |\n| North | 1 | a\\|b |\n| North | 3 | 4 |",
    ];
    assert_eq!(fetch_markdown(html), expected.join("\n\n"));
}

#[test]
fn article_without_landmarks() {
    let (menu, story) = ("<li><a href='/x'>Another section</a></li>".repeat(30), format!("<p>{PROSE}</p>").repeat(20));
    let html = format!(
        "<div><ul>{menu}</ul></div><div><div>{story}</div><div id='comments'><p>First! {PROSE}</p></div></div>"
    );
    assert_eq!(fetch_markdown(html), [PROSE; 20].join("\n\n"));
}

#[test]
fn threads_indexes_and_tiny_pages() {
    let thread =
        fetch_markdown(format!("<h1>Question</h1>{}", format!("<div class='comment'><p>{PROSE}</p></div>").repeat(10)));
    assert_eq!(thread.matches(PROSE).count(), 10);
    let index =
        fetch_markdown(format!("<h1>Contents</h1><ul>{}</ul>", "<li><a href='one'>Chapter</a></li>".repeat(40)));
    assert_eq!(index.matches("- [Chapter](http://site/docs/one)").count(), 40);
    assert_eq!(fetch_markdown("<form><p>Closed today</p></form>".into()), "Closed today");
    assert_eq!(fetch_markdown("<nav><a href='/a'>Only link</a></nav>".into()), "[Only link](http://site/a)");
}

#[test]
fn charset_detection() {
    const TEXT: &str = "Договор аренды склада заканчивается в мае этого года";
    let site = Site::start(|request| {
        let in_1251 = |head: &str| encoding_rs::WINDOWS_1251.encode(&format!("{head}<p>{TEXT}")).0.into_owned();
        match request.path.as_str() {
            "/mark" => Response::new("text/html; charset=koi8-r", format!("\u{feff}<p>{TEXT}")),
            "/header" => Response::new("text/html; charset=\"Windows-1251\"", in_1251("<meta charset=utf-8>")),
            "/meta" => {
                Response::html(encoding_rs::ISO_8859_5.encode(&format!("<meta charset='iso-8859-5'><p>{TEXT}")).0)
            }
            _ => Response::html(in_1251("")),
        }
    });
    let urls = ["/mark", "/header", "/meta", "/detected"].map(|path| site.url(path));
    assert_eq!(
        collect_strings(
            &TestContext::new().start_server_for(&site).call_complete("get_page_content", json!({"urls": urls}))["results"],
            "content"
        ),
        [TEXT; 4]
    );
}

#[test]
fn compressed_bodies_and_documents() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match &request.path[1..] {
        "gzip" => Response::new("text/plain", compress_gzip("warehouse")).with_header("Content-Encoding", "gzip"),
        "x-gzip" => Response::html(compress_gzip("<p>warehouse")).with_header("Content-Encoding", "x-gzip"),
        "GZIP" => Response::html(compress_gzip("<p>warehouse")).with_header("Content-Encoding", "GZIP"),
        "deflate" => Response::html(*b"\x01\x09\0\xf6\xffwarehouse").with_header("Content-Encoding", "deflate"),
        // Each holds the word in one uncompressed block.
        "br" => Response::new("text/plain", *b"\x0b\x04\x80warehouse\x03").with_header("Content-Encoding", "br"),
        "zstd" => Response::new("text/plain", *b"\x28\xb5\x2f\xfd\x20\x09\x49\0\0warehouse")
            .with_header("Content-Encoding", "zstd"),
        "json" => Response::new("application/json", "{\"<b>\": \"warehouse\"}"),
        name => Response::new("application/octet-stream", read_fixture(name)),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    for path in ["/gzip", "/x-gzip", "/GZIP", "/br", "/zstd", "/json", "/lease.pdf", "/lease.docx", "/costs.xlsx"] {
        assert_contains(&server.collect_content("get_page_content", json!({"url": site.url(path)})), "warehouse");
    }
    server.assert_call_fails("get_page_content", json!({"url": site.url("/dot.png")}), "unsupported", "image/png");
    // Servers disagree on what deflate means, so it is never asked for.
    snapshot.add_error(server.call_failing("get_page_content", json!({"url": site.url("/deflate")}), "unsupported"));
    assert_not_contains(site.requests()[0].header("accept-encoding").unwrap(), "deflate");
    assert_snapshot!(snapshot);
}

#[test]
fn text_formats_are_verbatim() {
    const TEXT: &str = "# Title\n\n<nav>kept</nav>  *two*  spaces &amp;\r\n\n\n\n\t{\"a\": 1}";
    let (site, context) = (Site::start(|request| Response::new(&request.path[1..], TEXT)), TestContext::new());
    let urls = ["/text/markdown", "/text/plain", "/application/json"].map(|path| site.url(path));
    assert_eq!(
        collect_strings(
            &context.start_server_for(&site).call_complete("get_page_content", json!({"urls": urls}))["results"],
            "content"
        ),
        [TEXT; 3]
    );
}

#[test]
fn errors_and_script_shells() {
    let mut snapshot = Snapshot::new();
    let site = Site::start(|request| match request.path.as_str() {
        "/app" => {
            Response::html("<div id='root'></div><script src='app.js'></script><noscript>Enable JavaScript</noscript>")
        }
        "/cut" => Response::raw(|stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n<p>half")),
        _ => Response::from_status(404),
    });
    let context = TestContext::new();
    let mut server = context.start_server_for(&site);
    let message = server.assert_call_fails("get_page_content", json!({"url": site.url("/gone")}), "http_status", "404");
    assert_not_contains(&message, "The body of a status page");
    snapshot.add_error(server.call_failing("get_page_content", json!({"url": site.url("/cut")}), "unreachable"));
    let shell = server.call_complete("get_page_content", json!({"url": site.url("/app")}));
    assert_eq!(shell["results"][0]["needs_javascript"], true);
    snapshot.add_summary(&shell);
    assert_snapshot!(snapshot);
}

#[test]
fn long_page_paging_and_query() {
    let mut snapshot = Snapshot::new();
    let section = |number| {
        format!("<h2>Part {number}</h2><p>{PROSE} {}</p>", if number == 77 { "Refunds take a week." } else { "" })
    };
    let html = format!("<title>Terms</title><h1>Terms</h1>{}", (0..500).map(section).collect::<String>());
    let (site, context) = (Site::start(move |_| Response::html(html.clone())), TestContext::new());
    let mut server = context.start_server_for(&site);
    let pages = server.call_all_pages("get_page_content", json!({"url": site.url("/")}));
    let contents: Vec<String> = pages.iter().flat_map(|page| collect_strings(&page["results"], "content")).collect();
    assert!(pages.len() > 3 && contents[..pages.len() - 1].iter().all(|content| content.ends_with("\n\n")));
    assert_eq!(pages[0]["results"][0]["total_chars"], contents.concat().len());
    assert_eq!(contents.concat().matches(PROSE).count(), 500);
    snapshot.add_summary(&pages[0]);
    let best = server
        .collect_content("get_page_content", json!({"url": site.url("/"), "query": "How long does a refund take?"}));
    assert_eq!(best, format!("# Terms\n\n## Part 77\n\n{PROSE} Refunds take a week."));
    assert_eq!(site.paths(), ["/"]);
    assert_snapshot!(snapshot);
}

#[test]
fn class_names_keep_inline_content() {
    let sentence = fetch_markdown(format!("<p>{PROSE}</p><p>Due on <span class='date'>3 May</span>.</p>"));
    assert_contains(&sentence, "Due on 3 May.");
    let table = "<table><tr><th>Who<th>When<tr class='player'><td class='author'>Ann<td class='date'>May</table>";
    assert_contains(&fetch_markdown(format!("<p>{PROSE}</p>{table}")), "| Ann | May |");
    let code = "<pre><span class='linenos'>1</span>x = 1 <span class='comment'># one</span></pre>";
    assert_contains(&fetch_markdown(format!("<p>{PROSE}</p>{code}")), "```\nx = 1 # one\n```");
}

#[test]
fn sections_beside_prose() {
    let prose = format!("<div>{}</div>", format!("<p>{PROSE}</p>").repeat(8));
    let cases = [
        ("<section><h2>Install</h2><pre>pip install tool</pre></section>", "pip install tool"),
        ("<h2>Price</h2><p>10 euros</p>", "10 euros"),
        ("<div id='login'><h2>Login</h2><p>POST /login</p></div>", "POST /login"),
        ("<p>Then <span class='menu'>Quit</span>.</p>", "Then Quit."),
        ("<aside class='warning'>This erases the disk.</aside>", "erases"),
        (
            "<table><tr><th>Plan<th>SSO<tr class='social'><td><pre>pro</pre><td><img alt='Yes'></table>",
            "| `pro` | Yes |",
        ),
        ("<p><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> of 2<sup>n+1</sup></p>", "1/2 of 2^(n+1)"),
        ("<ol reversed><li>b<li>a</ol>", "2. b\n1. a"),
        ("<h2>Downloads</h2><ul><li><a href='/a'>Linux</a></ul>", "[Linux](http://site/a)"),
    ];
    for (sibling_html, expected_part) in cases {
        let markdown = fetch_markdown(format!("<main><h1>Tool</h1>{prose}{sibling_html}</main>"));
        assert!(markdown.starts_with("# Tool") && markdown.contains(expected_part), "{markdown}");
    }
}

#[test]
fn script_shell_detection() {
    for (body, is_shell) in
        [("<p>The loading dock is open.", false), ("<nav><a href=/>Home</a></nav><div id=root></div>", true)]
    {
        let site = Site::start(move |_| Response::html(format!("{body}<script src=a.js></script>")));
        let page = TestContext::new()
            .start_server_for(&site)
            .call_single_item("get_page_content", json!({"url": site.url("/")}));
        assert_eq!(page["needs_javascript"], is_shell, "{body}");
    }
}

#[test]
fn index_outscores_footer() {
    let links = "<li><a href='one'>Chapter</a></li>".repeat(20);
    let markdown = fetch_markdown(format!(
        "<main><h1>Index</h1><ul>{links}</ul></main><div class='footer'>{}</div>",
        PROSE.repeat(5)
    ));
    assert!(markdown.matches("[Chapter]").count() == 20 && !markdown.contains(PROSE), "{markdown}");
}

#[test]
fn style_sheet_hidden_text() {
    let style = "<style>/* x */ .aside-text, #trap { color: red; display: none } .tab { display: none } .tab.open { display: block }\
        @media print { .screen { display: none } } .other p { display: none }</style>";
    let body = "<p>Visible.</p><p class='a aside-text'>Secret one.</p><p>Also <span id=trap>secret two</span></p>\
        <p class=tab>In a tab.</p><p class=screen>On screen.</p><p class=other>Plain.</p>";
    assert_eq!(fetch_markdown(format!("{style}{body}")), "Visible.\n\nAlso\n\nIn a tab.\n\nOn screen.\n\nPlain.");
}

#[test]
fn meta_refresh() {
    let markdown = fetch_markdown("<meta http-equiv=refresh content='0; url=https://ann:pw@example.com/new'>".into());
    assert_eq!(markdown, "This page redirects to <https://example.com/new>.");
}

#[test]
fn teasers_and_builder_widgets() {
    let prose = |word: &str, times| format!("<p>{}</p>", format!("The {word} goes on for a while. ").repeat(times));
    let teaser =
        format!("<div class=box><a href=/other>Another story with a long headline</a>{}</div>", prose("teaser", 6));
    let news = format!(
        "<meta property=og:type content=article><div><div>{}</div>{}</div>",
        prose("story", 9).repeat(4),
        teaser.repeat(5)
    );
    let markdown = fetch_markdown(news);
    assert!(markdown.matches("story goes").count() == 36 && !markdown.contains("teaser"), "{markdown}");
    let widget = |word, times| format!("<div class=builder-widget>{}</div>", prose(word, times));
    assert_contains(&fetch_markdown(widget("opening", 3) + &widget("text", 30).repeat(3)), "opening");
}

#[test]
fn expandable_hidden_content() {
    let accordion = "<h3><button aria-controls=a>When does it end?</button></h3><div id=a hidden>In May.</div>\
        <div id=b hidden><h1>Secret</h1><p aria-controls=c></p></div><div id=c hidden>Secret.</div>";
    assert_eq!(fetch_markdown(format!("<h1>Lease</h1>{accordion}")), "# Lease\n\n### When does it end?\n\nIn May.");
    for tab in ["role=tabpanel hidden", "class=tab-pane style='display:none'", "class='accordion__body hidden'"] {
        assert_eq!(fetch_markdown(format!("<p>{PROSE}</p><div {tab}>In May.</div>")), format!("{PROSE}\n\nIn May."));
    }
    let hidden_page =
        format!("<p>Free shipping</p><div style='display: none'><h1>Lease</h1><p>{PROSE}<p hidden>Secret</div>");
    let markdown = fetch_markdown(hidden_page.clone());
    assert!(markdown.contains(PROSE) && !markdown.contains("Secret"), "{markdown}");
    assert_eq!(fetch_markdown(format!("<h1>Shop</h1>{hidden_page}")), "# Shop\n\nFree shipping");
    assert_eq!(
        fetch_markdown(format!(
            "<p>{}</p><div hidden><h1>Terms</h1>{}</div>",
            [PROSE; 3].join(" "),
            "Secret. ".repeat(500)
        )),
        [PROSE; 3].join(" ")
    );
    for unreachable in [
        "<input type=hidden aria-controls=x><div id=x hidden>",
        "<button aria-controls=x></button><div id=x style='display:none'>",
        "<div class=hidden><button aria-controls=x>More</button></div><div id=x hidden>",
        "<style>.a { display: none }</style><button class=a aria-controls=x>More</button><div id=x hidden>",
        "<div id=x role=button aria-controls=x class=hidden>",
    ] {
        assert_eq!(fetch_markdown(format!("<p>{PROSE}</p>{unreachable}Secret</div>")), PROSE, "{unreachable}");
    }
}

#[test]
fn noscript_content() {
    let thread = format!("<p>{PROSE}</p>").repeat(30);
    assert_eq!(fetch_markdown(format!("<noscript>{thread}</noscript>")).matches(PROSE).count(), 30);
    assert_eq!(fetch_markdown("<NOSCRIPT>".repeat(12_000) + &thread), "");
}

#[test]
fn multipart_and_short_articles() {
    let part =
        |number, times| format!("<div class='story part-{number}'>{}</div>", format!("<p>{PROSE}</p>").repeat(times));
    assert_eq!(fetch_markdown(format!("<div>{}{}</div>", part(1, 6), part(2, 40))).matches(PROSE).count(), 46);
    let menu = format!("<div><ul>{}</ul></div>", "<li><a href=/x>Another department</a>".repeat(200));
    assert_eq!(fetch_markdown(menu + &part(1, 5)), [PROSE; 5].join("\n\n"));
}

#[test]
fn cards_and_table_of_contents() {
    let introduction = format!("<div><h1>Leases</h1>{}</div>", format!("<p>{PROSE}</p>").repeat(5));
    let cards = "<div><h2><a href=/x>A lease on a warehouse by the river, with a yard</a></h2></div>".repeat(12);
    assert_eq!(fetch_markdown(format!("{introduction}<div>{cards}</div>")).matches("by the river").count(), 12);
    let contents = format!("<div class=toc>{}</div>", "<p><a href=/x>Giving notice</a>".repeat(9));
    assert_contains(&fetch_markdown(format!("<h1>Leases</h1>{contents}<p>{PROSE}")), "Giving notice");
    assert_not_contains(&fetch_markdown(format!("<h1>Leases</h1>{contents}<p>{}", PROSE.repeat(20))), "Giving notice");
}
