use super::super::tests::convert;

const BODY: &str = "<main><p>A<div id=i class='q r' data-x=y>B <b>C</b></div></main>";

fn convert_with_style(style: &str) -> String {
    convert(&format!("<!doctype html><style>{style}</style>{BODY}"))
}

#[track_caller]
fn assert_hidden(styles: &[&str]) {
    for style in styles {
        assert_eq!(convert_with_style(style), "A", "{style}");
    }
}

#[track_caller]
fn assert_visible(styles: &[&str]) {
    for style in styles {
        assert_eq!(convert_with_style(style), "A\n\nB **C**", "{style}");
    }
}

#[test]
fn selectors() {
    let matching = [
        "div.q",
        "main .q",
        "main > DIV",
        ".q.r",
        "#i",
        "[data-x=y]",
        "p + div",
        "p ~ .q",
        "main > p ~ div",
        r".\71 ",
        ":is(.x, .q)",
        "div:not(:hover)",
        "div:has(b)",
        "main > :last-child",
        "a:hover, a::before, .q",
        "div:nth-child(2)",
    ];
    for selector in matching {
        assert_hidden(&[&format!("{selector} {{ display: none }}")]);
    }
    for selector in ["p.q", "nav .q", ".q.s", ".Q", ".q:hover", ".q::before", "b ~ .q", "nav p ~ .q", "[data-x=z]"] {
        assert_visible(&[&format!("{selector} {{ display: none }}")]);
    }
    assert_eq!(convert(&format!("<style>.Q {{ display: none }}</style>{BODY}")), "A", "quirks mode ignores case");
}

#[test]
fn values() {
    assert_hidden(&[
        r".q { DISPLAY : n\6f ne }",
        ".q { content: '}'; display: none; display: bogus }",
        ".q { visibility: hidden }",
        ".q { content-visibility: hidden }",
        ".q { font-size: 0.0em }",
        ".q { font-size: .1px }",
        ".q { font-size: calc(0px) }",
        ".q { font: bold 0/0 a }",
        ".q { display: none",
    ]);
    assert_visible(&["/* .q { display: none } */", ".q { display: none none }", ".q { font: 700 12px/0 a }"]);
}

#[test]
fn precedence() {
    assert_hidden(&[
        "#i { display: none } .q.r { display: block }",
        ".q { display: block } .r { display: none }",
        ".q { display: none !important } #i { display: block }",
        ".q { display: none } .q.open { display: block }",
        ".q { display: none; visibility: visible }",
    ]);
    assert_visible(&[
        ".q { display: none } .r { display: flex }",
        ".q.r { display: inline flex } .q { display: none }",
    ]);
    let html = "<p class=q style='display: block'>A";
    assert_eq!(convert(&format!("<style>.q {{ display: none }}</style>{html}")), "A");
    assert_eq!(convert(&format!("<style>.q {{ display: none !important }}</style>{html}")), "");
}

#[test]
fn layers() {
    assert_hidden(&[
        ".q { display: none } @layer a { #i { display: block } }",
        "@layer a, b; @layer b { .q { display: none } } @layer a { #i { display: block } }",
        "@layer a { .q { display: none } } @layer a.b { #i { display: block } }",
        "@layer { .q { display: none !important } } #i { display: block !important }",
    ]);
    assert_visible(&["@layer a { #i { display: none } } @layer b { .q { display: block } }"]);
}

#[test]
fn conditions() {
    let holding = [
        "@media screen",
        "@media print, all",
        "@media not print",
        "@media only screen and (min-width: 48em)",
        "@media (400px <= width < 2000px)",
        "@media (hover) and (orientation: landscape)",
        "@supports (display: grid)",
        "@supports not (display: bogus)",
        "@supports ((a: b) or (c: d)) and selector(a > b)",
        "@scope (main)",
    ];
    for rule in holding {
        assert_hidden(&[&format!("{rule} {{ .q {{ display: none }} }}")]);
    }
    let failing = [
        "@media print",
        "@media (max-width: 600px)",
        "@media screen and (width < 40em)",
        "@media (bogus)",
        "@media (prefers-color-scheme: dark)",
        "@supports not (display: grid)",
        "@keyframes a",
        "@scope (nav)",
    ];
    for rule in failing {
        assert_visible(&[&format!("{rule} {{ .q {{ display: none }} }}")]);
    }
}

#[test]
fn inert_style_elements() {
    for (start, end) in [
        ("<style media=print>", "</style>"),
        ("<style type=text/less>", "</style>"),
        ("<template><style>", "</style></template>"),
    ] {
        assert_eq!(convert(&format!("{start}p {{ display: none }}{end}<p>A")), "A", "{start}");
    }
    assert_eq!(convert("<style media='screen, print'>p { display: none }</style><p>A"), "");
}

#[test]
fn nesting() {
    assert_hidden(&[
        "main { color: red; .q { display: none } }",
        "main { div:not(.x) { display: none } }",
        ".q { &.r { display: none } }",
        ".q { @media screen { display: none } }",
        ".q { display: block; @media screen { display: block } display: none }",
    ]);
    assert_visible(&["nav { .q { display: none } }", ".q { @media print { display: none } }"]);
}

#[test]
fn descendant_resets_inherited_properties() {
    for style in [".q { font-size: 0 } b { font-size: 1rem }", ".q { visibility: hidden } b { visibility: visible }"] {
        assert_eq!(convert_with_style(style), "A\n\n**C**", "{style}");
    }
    assert_hidden(&[".q { font-size: 0 } b { font-size: 2em }", ".q { display: none } b { display: block }"]);
}

/// Each of these would exceed the limit on match steps if it took quadratic time.
#[test]
fn large_pages_and_sheets_match_in_linear_time() {
    let paragraphs = "<p>x".repeat(12_000);
    assert_eq!(convert(&format!("<style>h2 ~ p, h3 ~ p {{ display: none }}</style><h2>A</h2>{paragraphs}")), "## A");
    let rules: String = (0..12_000).map(|number| format!(".c{number} {{ display: none }}")).collect();
    let paragraphs: String = (0..12_000).map(|number| format!("<p class=c{number}>x")).collect();
    assert_eq!(convert(&format!("<style>{rules}</style><p>A{paragraphs}")), "A");
}

#[test]
fn exponential_and_deep_selectors_are_ignored() {
    let exponential = format!(".q {{ {} display: none", "&, & { ".repeat(60));
    let deep = format!("{}div {{ display: none }}", "* ".repeat(100_000));
    assert_visible(&[&exponential, &deep, &"@media all { ".repeat(100_000)]);
}
