//! Lookups on one element or tag name.

use scraper::node::Element;

/// Heuristics read no more of a `class` attribute, since some read that of a parent once for each child.
const MAX_CLASS_BYTES: usize = 2048;

pub fn get_classes(element: &Element) -> &str {
    let classes = get_attribute(element, "class").unwrap_or_default();
    &classes[..classes.floor_char_boundary(MAX_CLASS_BYTES)]
}

/// `Element::attr` interns the name on every call.
pub fn get_attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.attrs().find(|(key, _)| *key == name).map(|(_, value)| value)
}

#[rustfmt::skip]
pub fn is_block(tag: &str) -> bool {
    matches!(
        tag,
        "div" | "p" | "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "table"
            | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption" | "pre" | "blockquote" | "section"
            | "article" | "main" | "aside" | "header" | "footer" | "nav" | "figure" | "figcaption" | "form"
            | "fieldset" | "legend" | "details" | "summary" | "address" | "center" | "hr" | "body" | "html" | "dialog"
            | "hgroup" | "menu"
    )
}

pub fn get_heading_level(tag: &str) -> Option<usize> {
    let [b'h', level @ b'1'..=b'6'] = tag.as_bytes() else { return None };
    Some((level - b'0').into())
}

/// Whether an element has no end tag in HTML.
pub fn is_void(tag: &str) -> bool {
    const VOID_TAGS: [&str; 15] = [
        "area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link", "meta", "param", "source",
        "track", "wbr",
    ];
    VOID_TAGS.contains(&tag)
}

/// Whether an element shows another resource, and so is written as a link to it.
pub fn is_embed(tag: &str) -> bool {
    matches!(tag, "img" | "iframe" | "frame")
}

pub fn is_heading(tag: &str) -> bool {
    get_heading_level(tag).is_some()
}
