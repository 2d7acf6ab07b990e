//! Rewrites common idioms of markup as the elements that they stand for.

use super::dom::Dom;

/// The whole text of the link that generators put beside a heading.
const PERMALINK_SYMBOLS: [&str; 5] = ["¶", "§", "#", "◆", "🔗"];
const MAX_PERMALINK_BYTES: usize = 8;

pub fn normalize_markup(dom: &mut Dom) {
    for index in 1..dom.nodes.len() {
        if is_permalink(dom, index) {
            dom.nodes[index].is_dropped = true;
        } else if is_code_fragment(dom, index) {
            convert_code_fragment(dom, index);
        }
    }
    dom.update_totals();
}

fn is_permalink(dom: &Dom, index: usize) -> bool {
    let node = &dom.nodes[index];
    node.tag == "a"
        && (1..=MAX_PERMALINK_BYTES).contains(&node.bytes)
        && node.attribute("href").is_some_and(|href| href.starts_with('#'))
        && dom.nodes[node.parent].bytes > node.bytes
        && PERMALINK_SYMBOLS.contains(&dom.collect_text(index).trim())
}

/// Doxygen writes a code block as a `div.fragment` with one `div.line` for each line.
fn is_code_fragment(dom: &Dom, index: usize) -> bool {
    let node = &dom.nodes[index];
    node.tag == "div"
        && node.has_class("fragment")
        && dom.children(index).any(|child| dom.nodes[child].has_class("line"))
}

fn convert_code_fragment(dom: &mut Dom, fragment: usize) {
    dom.nodes[fragment].tag = "pre";
    for child in dom.children(fragment).collect::<Vec<_>>() {
        if dom.nodes[child].has_class("ttc") {
            dom.nodes[child].is_dropped = true;
            continue;
        }
        // A no-break space follows the line number, which is hidden.
        if let Some(first) = dom.subtree(child).find(|&index| !dom.nodes[index].text.is_empty()) {
            let text = dom.nodes[first].text;
            dom.nodes[first].text = text.strip_prefix('\u{a0}').unwrap_or(text);
        }
    }
}
