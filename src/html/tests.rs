use super::*;

const PROSE: &str = "<p>The lease on the warehouse ends in May, and the tenant must give notice before then.</p>";

fn extract_page(html: &str) -> Result<Extracted> {
    extract_with_syntax(html, Syntax::Html, &"http://site/".parse().unwrap(), &Deadline::unbounded(Default::default()))
}

pub fn convert(html: &str) -> String {
    extract_page(html).unwrap().markdown
}

#[test]
fn hidden_text_is_dropped_from_code_headings_and_labels() {
    let style = "<style>.q { display: none } .v { visibility: hidden }</style><h1>A</h1>";
    let cases = [
        ("<pre>b<span class=q>secret</span></pre>", "```\nb\n```"),
        ("<main class=q><h1>secret</h1></main><p>b", "b"),
        ("<p>b<img class=v alt=secret><img class=q alt=secret><img width=1 alt=secret>", "b"),
        (
            "<iframe class=q title=secret src=/a></iframe><iframe src=/b>secret</iframe>",
            "[Embedded page](http://site/b)",
        ),
        ("<table><tr><th>b<td><img class=q alt=secret></table>", "| b |  |\n| --- | --- |"),
    ];
    for (body, expected) in cases {
        assert_eq!(convert(&format!("{style}{body}")), format!("# A\n\n{expected}"));
    }
}

#[test]
fn hidden_root_is_shown_on_blank_page() {
    for style in ["display: none", "visibility: hidden"] {
        assert_eq!(convert(&format!("<style>#page {{ {style} }}</style><div id=page><h1>A</h1><p>b")), "# A\n\nb");
    }
}

#[test]
fn style_sheets_are_ignored_if_they_hide_whole_page() {
    let html = "<style>div { visibility: hidden }</style><div><div><h1>A</h1><p>b<p hidden>secret</div></div>";
    assert_eq!(convert(html), "# A\n\nb");
    assert_eq!(convert(&format!("<h1>C</h1>{html}")), "# C");
}

#[test]
fn block_after_visible_button_is_collapsed_section() {
    let convert_after =
        |markup| convert(&format!("<style>.q {{ display: none }}</style>{PROSE}{markup}<p class=q>Details"));
    assert!(convert_after("<button>More</button>").ends_with("Details"));
    for markup in ["<button></button>", "<button class=q>More</button>", "<button>More</button>text"] {
        assert!(!convert_after(markup).contains("Details"), "{markup}");
    }
}

#[test]
fn frame_from_other_origin_is_written_like_image() {
    assert_eq!(
        convert("<iframe title='A [video]' src='http://other/(1)'></iframe>"),
        "![A (video)](http://other/%281%29)"
    );
}

#[test]
fn tag_character_cannot_split_fence() {
    assert_eq!(convert("<pre>`\u{E0041}``</pre>"), "````\n```\n````");
}

#[test]
fn overlong_flag_loses_tag_characters() {
    assert_eq!(strip_tag_characters(&format!("🏴{}\u{E007F}", "\u{E0061}".repeat(7))), "🏴");
}

#[test]
fn hidden_code_needs_visible_variant() {
    let hidden = "<div class=v hidden><pre>b</pre></div>";
    assert_eq!(convert(&format!("<div class=v><pre>a</pre></div>{hidden}")), "```\na\n```\n\n```\nb\n```");
    assert_eq!(convert(&format!("<div class=w><pre>a</pre></div>{hidden}")), "```\na\n```");
    assert_eq!(convert("<div class=v><pre>a</pre></div><div class=v hidden><pre>b</pre>secret</div>"), "```\na\n```");
}

#[test]
fn tab_is_matched_to_panel_by_id() {
    let tabs = "<div role=tablist><button role=tab aria-controls=b>B</button><button role=tab id=t>A</button></div>";
    let panels = "<div role=tabpanel aria-labelledby=t>a</div><div role=tabpanel id=b hidden>b</div>";
    assert_eq!(convert(&format!("{tabs}{panels}")), "**A**\n\na\n\n**B**\n\nb");
}

#[test]
fn skip_links_and_elements_with_button_role_are_dropped() {
    let controls = "<a href=#main>Skip to content</a><div role=button>Like</div>";
    assert_eq!(convert(&format!("{controls}{}", PROSE.repeat(2))), convert(&PROSE.repeat(2)));
    assert!(convert(&format!("<div role=button><h2>Why?</h2></div>{PROSE}")).starts_with("## Why?"));
}

#[test]
fn heading_keeps_text_of_backlink() {
    let heading =
        "<h2><a class=toc-backref href=#id3 role=doc-backlink>Why?</a><a class=headerlink href=#why>¶</a></h2>";
    assert_eq!(convert(&format!("{heading}<p>Yes.")), "## Why?\n\nYes.");
}

#[test]
fn documentation_index_keeps_link_list() {
    let links = "<li><a href=a>Chapter</a>".repeat(5);
    let body =
        format!("<nav>Menu</nav><div role=main><h1>A</h1>{}<div class=toctree-wrapper><ul>{links}", PROSE.repeat(20));
    for signature in ["<meta name=generator content='Docutils 0.19'>", "<!-- Book generated using mdBook -->"] {
        let markdown = convert(&format!("{signature}{body}"));
        assert!(
            markdown.starts_with("# A") && markdown.matches("- [Chapter](http://site/a)").count() == 5,
            "{markdown}"
        );
    }
}

#[test]
fn doxygen_page_has_title_sections_and_fenced_code() {
    let html = "<meta name=generator content='Doxygen 1.9.1'><div id=top>Menu</div>\
        <div class=headertitle><div class=title>Reader</div></div><div class=contents>\
        <table><tr><td colspan=2><h2>Types</h2><tr><td>int<td>size</table><div class=fragment>\
        <div class=line><span class=lineno>1</span>&nbsp;if (a)</div>\n\
        <div class=line><span class=lineno>2</span>&nbsp;  b(); <span class=comment>// c</span></div>\n\
        <div class=ttc>Tooltip</div></div></div><address>Generated by</address>";
    assert_eq!(convert(html), "# Reader\n\n## Types\n\n| int | size |\n| --- | --- |\n\n```\nif (a)\n  b(); // c\n```");
}

#[test]
fn javadoc_layout_lists_are_flattened() {
    let html =
        "<!-- Generated by javadoc --><main><ul class=blockList><li><h4>search</h4><pre>void search()</pre></ul>";
    assert_eq!(convert(html), "#### search\n\n```\nvoid search()\n```");
}

#[test]
fn rustdoc_keeps_items_named_like_boilerplate() {
    let html = "<meta name=generator content=rustdoc><main><h1>A<button>Copy</button></h1>\
        <div id=menu><h4>fn open()<a href=#open>§</a></h4></div></main>";
    assert_eq!(convert(html), "# A\n\n#### fn open()");
}

#[test]
fn links_are_distinct_absolute_and_without_fragments() {
    let page = extract_page("<base href=/d/><a href=a#x></a><a href=a#y hidden></a><a href=mailto:a@b></a>").unwrap();
    assert_eq!(page.links, ["http://site/d/a".parse::<Url>().unwrap()]);
}

#[test]
fn link_targets_are_removed() {
    assert_eq!(without_link_targets("[a](http://b/(c)) ![d](https://e) [f]"), "a d [f]");
}

#[test]
fn errors_carry_limit_and_code() {
    let error = extract_page(&"<div>".repeat(4000)).err().unwrap();
    assert_eq!(error, HtmlError::TooDeep { max_depth: 3000 });
    assert_eq!(crate::base::Error::from(error).code, crate::base::ErrorCode::TooLarge);
    let expired = Deadline::new(std::time::Duration::ZERO, Default::default());
    assert_eq!(
        extract("a", &"http://site/".parse().unwrap(), &expired).err().unwrap().code,
        crate::base::ErrorCode::Timeout
    );
}

#[test]
fn document_keeps_all_visible_content_without_emphasis() {
    let cases = [
        ("<nav>Menu</nav><h1>A</h1><p hidden>secret<footer>Legal</footer>", "Menu\n\n## A\n\nLegal"),
        ("<b>no</b>tice <i>pe&shy;riod</i> <s>45</s> 10<sup>6</sup> 1<sup>st</sup>", "notice period ~~45~~ 10^6 1st"),
        (
            "<img alt=Plan src='data:image/png;base64,AA'><img alt=x width=1 src=http://site/t><img src=a>",
            "[Image: Plan]",
        ),
        ("<a href=http://site/a>Pay</a> <a href=mailto:a@site>a@site</a>", "[Pay](http://site/a) a@site"),
        ("<a href=two.xhtml>Two</a><sup><a href=notes.xhtml#1>1</a></sup>", "Two^1"),
        ("<input type=checkbox checked>Yes <input type=checkbox>No", "[x] Yes [ ] No"),
    ];
    for (html, expected) in cases {
        assert_eq!(convert_body(html), expected);
    }
}

#[test]
fn document_has_tables_only_for_data() {
    let data = "<table><tr><td>Rent<td>300<tr><td>Heat<td>19</table>";
    let cases = [
        (format!("<table><tr><td>Bill<td>{data}</table>"), "Bill\n\n| Rent | 300 |\n| --- | --- |\n| Heat | 19 |"),
        (data.replace("<table", "<table role=presentation"), "Rent | 300\n\nHeat | 19"),
        ("<table><tr><td><td><p>One<p>Two<td><tr><td><td>Three<td></table>".into(), "One\n\nTwo\n\nThree"),
        ("<table><tr><th><p>Total<th>&nbsp;<th><p>319</table>".into(), "Total | 319"),
    ];
    for (html, expected) in cases {
        assert_eq!(convert_body(&html), expected);
    }
}

fn convert_body(html: &str) -> String {
    convert_document(html, Syntax::Html, 1, &Deadline::unbounded(Default::default())).unwrap()
}
