//! What an element's markup says about its visibility: hidden for good, or only until a click shows it.

use scraper::ElementRef;
use scraper::node::Element;

use super::tags::{get_attribute, get_classes, is_block};

const PANEL_WORDS: [&str; 6] = ["tab", "accordion", "collapse", "collapsible", "expander", "toggle"];
/// Classes that linked style sheets commonly hide.
const HIDING_CLASSES: [&str; 9] = [
    "hidden",
    "hide",
    "d-none",
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
    "linenos",
    "lineno",
];
/// How many siblings, and how many nodes in each, are examined to recognize a variant of a code sample.
const MAX_VARIANT_SCAN_COUNT: usize = 32;

/// Whether an element can be a part of the page that a click or a script shows.
pub fn can_be_shown(element: &Element) -> bool {
    is_block(element.name()) && element.name() != "dialog"
}

/// Whether its role or class calls it a tab panel or a collapsible section.
pub fn is_named_panel(element: &Element) -> bool {
    get_attribute(element, "role") == Some("tabpanel")
        || get_classes(element).split([' ', '-', '_']).any(|word| PANEL_WORDS.contains(&word))
}

/// The id of the element that a button or tab opens.
pub fn get_controlled_id(element: &Element) -> Option<&str> {
    let id = get_attribute(element, "aria-controls")?;
    let is_control =
        matches!(element.name(), "button" | "a") || matches!(get_attribute(element, "role"), Some("button" | "tab"));
    is_control.then_some(id)
}

/// Whether it is a hidden version of a code sample: its markup hides it, it holds only a `<pre>`, and so does a sibling
/// with the same tag and first class that the markup does not hide.
pub fn is_code_variant(element: ElementRef) -> bool {
    let is_shown = |element: &Element| !is_hidden(element) && !is_marked_hidden(element);
    if is_shown(element.value()) {
        return false;
    }
    let Some(first_class) = get_first_class(element.value()) else { return false };
    let Some(parent) = element.parent().filter(|_| holds_only_code(element)) else { return false };
    parent.children().take(MAX_VARIANT_SCAN_COUNT).filter_map(ElementRef::wrap).any(|sibling| {
        let markup = sibling.value();
        markup.name() == element.value().name()
            && get_first_class(markup) == Some(first_class)
            && is_shown(markup)
            && holds_only_code(sibling)
    })
}

fn get_first_class(element: &Element) -> Option<&str> {
    get_classes(element).split_ascii_whitespace().next()
}

fn holds_only_code(element: ElementRef) -> bool {
    let mut children = element.children();
    let is_blank = |node: &scraper::Node| node.as_text().is_some_and(|text| text.trim_ascii_start().is_empty());
    let mut content = children.by_ref().take(MAX_VARIANT_SCAN_COUNT).filter(|child| !is_blank(child.value()));
    let is_code = content.next().and_then(ElementRef::wrap).is_some_and(|child| child.value().name() == "pre");
    is_code && content.next().is_none() && children.next().is_none()
}

/// Whether `aria-hidden` or a common class marks it as hidden.
pub fn is_marked_hidden(element: &Element) -> bool {
    get_attribute(element, "aria-hidden") == Some("true") || has_hiding_class(get_classes(element))
}

/// Whether its tag or attributes hide it. CSS is not consulted.
pub fn is_hidden(element: &Element) -> bool {
    match element.name() {
        "head" | "title" | "script" | "style" | "noscript" | "template" | "svg" | "object" | "canvas" | "video"
        | "audio" | "select" | "textarea" | "datalist" | "noembed" | "noframes" | "annotation" | "annotation-xml"
        | "rp" => return true,
        "dialog" => return get_attribute(element, "open").is_none(),
        // Pages hide these only until a script has run.
        "html" | "body" => return false,
        _ => {}
    }
    element.attrs().any(|(name, value)| match name {
        // React streams parts of a page hidden, and shows them as they arrive.
        "hidden" => value != "until-found" && !get_attribute(element, "id").is_some_and(|id| id.starts_with("S:")),
        // A marked block can be the whole page behind a dialog, so boilerplate removal decides about blocks.
        "aria-hidden" => value == "true" && !is_block(element.name()),
        "class" => has_hiding_class(value) && !is_block(element.name()),
        _ => false,
    })
}

/// `hidden md:block` and `d-none d-md-block` are visible on a wide screen.
fn has_hiding_class(classes: &str) -> bool {
    classes.split_ascii_whitespace().any(|class| HIDING_CLASSES.contains(&class))
        && !classes.contains(':')
        && classes.split(' ').filter(|class| class.starts_with("d-")).count() < 2
}
