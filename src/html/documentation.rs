//! Selects the content of a page that a documentation generator wrote.
//!
//! Such a page marks its content reliably, and may consist of links, signatures or code alone. Scoring by prose would
//! cut it, and its ids and classes are names from the documented program, such as `search` or `Menu`.

use super::dom::{Dom, Node};
use super::hidden::is_marked_hidden;
use super::metadata::Generator;
use super::tags::is_heading;

/// Controls and tooltips inside the content, which each generator's linked style sheet hides or sets apart.
const CONTROL_CLASSES: [&str; 8] =
    ["ttc", "levels", "hideme", "rightside", "tooltip", "line-numbers", "src-line-numbers", "rustdoc-breadcrumbs"];

/// Drops the navigation, and returns the index of the content. `None` if the page is not generated documentation.
pub fn select_documentation(dom: &mut Dom) -> Option<usize> {
    let generator = dom.metadata.generator?;
    let root = match generator {
        Generator::Doxygen => select_doxygen_content(dom)?,
        _ => find_largest(dom, |node| node.is_main())?,
    };
    for index in root + 1..dom.nodes[root].end {
        if is_control(dom, index) {
            dom.nodes[index].is_dropped = true;
        }
        // Javadoc lays out its sections as nested lists.
        if generator == Generator::Javadoc
            && dom.nodes[index].tag == "li"
            && is_layout_list(&dom.nodes[dom.nodes[index].parent])
        {
            dom.nodes[index].tag = "div";
        }
    }
    dom.update_totals();
    Some(root)
}

fn find_largest(dom: &Dom, predicate: impl Fn(&Node<'_>) -> bool) -> Option<usize> {
    let candidates = dom.descendants(0).filter(|&index| dom.nodes[index].bytes > 0 && predicate(&dom.nodes[index]));
    candidates.max_by_key(|&index| dom.nodes[index].bytes)
}

/// Doxygen has no `<main>`. Its title is a `div.title` that precedes `div.contents`.
fn select_doxygen_content(dom: &mut Dom) -> Option<usize> {
    let contents = find_largest(dom, |node| node.tag == "div" && node.has_class("contents"))?;
    let is_title = |node: &Node| node.has_class("title") && dom.nodes[node.parent].has_class("headertitle");
    let Some(title) = (1..contents).rfind(|&index| is_title(&dom.nodes[index])) else { return Some(contents) };
    dom.nodes[title].tag = "h1";
    dom.drop_outside(title..dom.nodes[contents].end);
    Some(0)
}

fn is_layout_list(list: &Node) -> bool {
    list.classes().any(|class| {
        class.starts_with("blockList")
            || matches!(class, "summary-list" | "details-list" | "member-list" | "block-list")
    })
}

fn is_control(dom: &Dom, index: usize) -> bool {
    let node = &dom.nodes[index];
    let Some(element) = node.element else { return false };
    let is_navigation =
        matches!(node.tag, "nav" | "form") || matches!(node.attribute("role"), Some("navigation" | "search"));
    (node.tag == "button" && node.attribute("role") != Some("tab"))
        || (is_navigation && !dom.has_descendant(index, |tag| is_heading(tag) || tag == "pre"))
        || (!node.is_panel && is_marked_hidden(element))
        || node.classes().any(|class| CONTROL_CLASSES.contains(&class))
}
