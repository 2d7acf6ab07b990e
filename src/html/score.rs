//! Scores how much each element reads like content. The constants are fitted with the extraction benchmark.

use super::dom::Dom;
use super::tags::{is_block, is_heading};

/// The first bytes of a block have a low weight, since labels and menu items are short.
const SHORT_TEXT_BYTES: f64 = 10.0;
const SHORT_TEXT_WEIGHT: f64 = 0.1;
/// The penalty for each block, which keeps out forms and toolbars. That of a cell or list item is lower.
const BLOCK_PENALTY: f64 = 16.0;
const ITEM_PENALTY: f64 = 10.0;
/// The penalty for each byte of link text in a block that is mostly links.
const LINK_BYTE_PENALTY: f64 = 0.7;

/// The text of a block, excluding that of the blocks inside it.
#[derive(Clone, Copy, Default)]
struct DirectText {
    prose_bytes: f64,
    link_bytes: f64,
}

/// For each node, the sum of `score_block` over the blocks in its subtree.
fn sum_over_blocks(dom: &Dom, score_block: impl Fn(&str, DirectText) -> f64) -> Vec<f64> {
    let mut direct_texts = vec![DirectText::default(); dom.nodes.len()];
    let mut sums = vec![0.0; dom.nodes.len()];
    for (index, node) in dom.nodes.iter().enumerate().rev() {
        if node.is_dropped {
            continue;
        }
        let mut text = direct_texts[index];
        if node.tag.is_empty() {
            text.prose_bytes = node.bytes as f64;
        } else if node.is_link() {
            text = DirectText { prose_bytes: 0.0, link_bytes: text.prose_bytes + text.link_bytes };
        }
        if !is_block(node.tag) {
            direct_texts[node.parent].prose_bytes += text.prose_bytes;
            direct_texts[node.parent].link_bytes += text.link_bytes;
        } else if text.prose_bytes + text.link_bytes > 0.0 {
            sums[index] += score_block(node.tag, text);
        }
        if index > 0 {
            sums[node.parent] += sums[index];
        }
        // An inline element can hold a whole article. Its parent counts that text as its own.
        if !is_block(node.tag) && !node.tag.is_empty() && text.prose_bytes > 0.0 {
            sums[index] += score_block(node.tag, text);
        }
    }
    sums
}

/// For each node, the weighted size of its text outside links.
pub fn compute_prose_bytes(dom: &Dom) -> Vec<f64> {
    sum_over_blocks(dom, |_, text| (text.prose_bytes - SHORT_TEXT_BYTES).max(text.prose_bytes * SHORT_TEXT_WEIGHT))
}

/// For each node, the size of its prose minus the penalties for its links and blocks.
pub fn compute_scores(dom: &Dom) -> Vec<f64> {
    sum_over_blocks(dom, |tag, text| {
        if text.prose_bytes <= text.link_bytes {
            return -LINK_BYTE_PENALTY * text.link_bytes - ITEM_PENALTY;
        }
        let is_item = matches!(tag, "td" | "th" | "pre" | "li" | "dt" | "dd") || is_heading(tag);
        text.prose_bytes + text.link_bytes - if is_item { ITEM_PENALTY } else { BLOCK_PENALTY }
    })
}
