//! Drops boilerplate, unless that would remove most of the page, and lists of links inside prose.
//!
//! The constants are fitted with the extraction benchmark.

use foldhash::HashMap;

use super::boilerplate::{Category, classify_element};
use super::dom::{Dom, Node};
use super::metadata::PageType;
use super::score::compute_prose_bytes;
use super::tags::is_heading;

/// An element with a larger share of the page's prose is misclassified, and is kept.
const MAX_NAVIGATION_SHARE: f64 = 0.8;
const MAX_DETACHED_SHARE: f64 = 0.85;
const MAX_SHARE_WITH_TITLE: f64 = 0.15;
/// So are the elements of one keyword that together have a larger share, and a control with more prose.
const MAX_KEYWORD_SHARE: f64 = 0.3;
const MAX_CONTROL_PROSE_BYTES: f64 = 400.0;
/// A table of contents with a larger share of the text is the content of the page.
const MAX_TOC_SHARE: f64 = 0.25;
/// Comments are dropped if this much other prose remains, or if they are within this share of the prose.
const MIN_ARTICLE_PROSE_BYTES: f64 = 500.0;
const MAX_COMMENT_SHARE: f64 = 0.3;

/// A `<main>` that holds the title and this share of the text is the only content.
const MIN_TITLED_MAIN_SHARE: f64 = 0.05;
/// A block before an article's headline is dropped if it has this share of link text.
const MIN_PREAMBLE_LINK_SHARE: f64 = 0.2;

/// Content with a larger share of link text is an index, and keeps its links. So does shorter content.
const MAX_CONTENT_LINK_SHARE: f64 = 0.25;
const MIN_CONTENT_BYTES: f64 = 500.0;
/// An element inside prose with a larger share of link text is navigation.
const MAX_CONTAINER_LINK_SHARE: f64 = 0.7;
const MAX_LIST_LINK_SHARE: f64 = 0.8;
const MAX_PARAGRAPH_LINK_SHARE: f64 = 0.9;

/// For each node, its category and the keyword that indicates it.
type Classifications<'a> = Vec<Option<(Category, &'a str)>>;

pub fn drop_boilerplate(dom: &mut Dom) {
    let has_title = mark_containers(dom, |node| node.tag == "h1");
    drop_outside_main(dom, &has_title);
    if dom.metadata.page_type >= PageType::Article {
        drop_links_before_headline(dom);
    }
    drop_classified(dom, &has_title);
}

/// For each node, whether its subtree has an element with text that satisfies `predicate`.
fn mark_containers(dom: &Dom, predicate: impl Fn(&Node) -> bool) -> Vec<bool> {
    let mut is_container = vec![false; dom.nodes.len()];
    for (index, node) in dom.nodes.iter().enumerate().rev() {
        is_container[index] |= node.bytes > 0 && predicate(node);
        is_container[node.parent] |= is_container[index];
    }
    is_container
}

fn drop_outside_main(dom: &mut Dom, has_title: &[bool]) {
    let candidates = dom.descendants(0).filter(|&index| dom.nodes[index].is_main() && has_title[index]);
    let Some(main) = candidates.max_by_key(|&index| dom.nodes[index].bytes) else { return };
    if dom.nodes[main].bytes as f64 > dom.nodes[0].bytes as f64 * MIN_TITLED_MAIN_SHARE {
        dom.drop_outside(dom.subtree(main));
    }
}

/// The headline is the heading that the page's `<title>` repeats.
fn drop_links_before_headline(dom: &mut Dom) {
    let normalize =
        |text: &str| -> String { text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect() };
    let title = normalize(dom.metadata.title.unwrap_or_default());
    let is_headline = |index: usize| {
        let bytes = dom.nodes[index].bytes;
        (15..300).contains(&bytes) && bytes * 2 > title.len() && title.contains(&normalize(&dom.collect_text(index)))
    };
    let find_headline = |tag| dom.descendants(0).find(|&index| dom.nodes[index].tag == tag && is_headline(index));
    let Some(headline) = find_headline("h1").or_else(|| find_headline("h2")) else { return };
    for index in 1..headline {
        let Node { parent, end, bytes, link_bytes, .. } = dom.nodes[index];
        let is_preceding_block = end <= headline && dom.nodes[parent].end > headline;
        dom.nodes[index].is_dropped |=
            is_preceding_block && link_bytes as f64 >= MIN_PREAMBLE_LINK_SHARE * bytes as f64;
    }
    dom.update_totals();
}

fn classify_nodes<'a>(dom: &Dom<'a>, has_title: &[bool]) -> Classifications<'a> {
    let mut classifications = vec![None; dom.nodes.len()];
    let mut index = 1;
    while let Some(node) = dom.nodes.get(index) {
        // Highlighted code has classes such as "comment" and "meta".
        if node.is_empty() || matches!(node.tag, "pre" | "code") {
            index = node.end;
            continue;
        }
        classifications[index] = classify_element(dom, index);
        index += 1;
    }
    // Outside these elements, HTML defines a `<header>` as the site's banner.
    let is_section = |index: usize| matches!(dom.nodes[index].tag, "article" | "section") || dom.nodes[index].is_main();
    for (index, classification) in classifications.iter_mut().enumerate() {
        if dom.nodes[index].tag == "header" && !has_title[index] && !dom.ancestors(index).any(is_section) {
            *classification = (*classification).max(Some((Category::Navigation, "banner")));
        }
    }
    classifications
}

fn drop_classified(dom: &mut Dom, has_title: &[bool]) {
    let classifications = classify_nodes(dom, has_title);
    let has_main = mark_containers(dom, |node| node.is_main());
    for category in [Category::Detached, Category::Navigation, Category::Control, Category::Comments] {
        let pass =
            CategoryPass { dom, category, has_title, has_main: &has_main, prose_bytes: compute_prose_bytes(dom) };
        for index in pass.find_boilerplate(&classifications) {
            dom.nodes[index].is_dropped = true;
        }
    }
    dom.update_totals();
    // If the page is nothing but a menu, that menu is its content.
    if dom.nodes[0].bytes == 0 {
        for (node, classification) in dom.nodes.iter_mut().zip(classifications) {
            node.is_dropped = classification.is_some_and(|(_, keyword)| keyword == "hidden");
        }
        dom.update_totals();
    }
}

/// Decides which elements of one category are dropped.
struct CategoryPass<'a> {
    dom: &'a Dom<'a>,
    category: Category,
    has_title: &'a [bool],
    has_main: &'a [bool],
    prose_bytes: Vec<f64>,
}

/// The elements that one keyword classifies.
#[derive(Default)]
struct KeywordGroup {
    outermost_indices: Vec<usize>,
    prose_bytes: f64,
    /// The prose of the nodes before this index is already counted.
    counted_end: usize,
}

impl CategoryPass<'_> {
    fn find_boilerplate(&self, classifications: &Classifications) -> Vec<usize> {
        let mut groups = HashMap::<&str, KeywordGroup>::default();
        for index in self.dom.descendants(0) {
            let Some((category, keyword)) = classifications[index] else { continue };
            if category != self.category {
                continue;
            }
            let group = groups.entry(if category == Category::Comments { "" } else { keyword }).or_default();
            let is_outermost = group.outermost_indices.last().is_none_or(|&last| index >= self.dom.nodes[last].end);
            if is_outermost && !self.is_misclassified(index, keyword) {
                group.outermost_indices.push(index);
            } else if !self.counts_toward_group(index) {
                continue;
            }
            if index >= group.counted_end {
                group.prose_bytes += self.prose_bytes[index];
                group.counted_end = self.dom.nodes[index].end;
            }
        }
        groups.retain(|_, group| !self.is_content_group(group));
        groups.into_values().flat_map(|group| group.outermost_indices).collect()
    }

    fn is_misclassified(&self, index: usize, keyword: &str) -> bool {
        let (node, prose, page_prose) = (&self.dom.nodes[index], self.prose_bytes[index], self.prose_bytes[0]);
        let is_titled = self.has_title[index] && node.tag != "aside" && prose > page_prose * MAX_SHARE_WITH_TITLE;
        if self.has_main[index] || is_titled {
            return true;
        }
        match self.category {
            Category::Detached => prose > MIN_ARTICLE_PROSE_BYTES && prose > page_prose * MAX_DETACHED_SHARE,
            Category::Navigation if keyword == "toc" => {
                node.bytes as f64 > self.dom.nodes[0].bytes as f64 * MAX_TOC_SHARE
            }
            Category::Navigation => prose > page_prose * MAX_NAVIGATION_SHARE,
            Category::Control => prose > MAX_CONTROL_PROSE_BYTES,
            Category::Comments => self.has_title[index],
        }
    }

    /// Page builders call every paragraph a widget. The long ones, which are kept anyway, count toward keeping the rest.
    fn counts_toward_group(&self, index: usize) -> bool {
        self.category == Category::Control
            && self.prose_bytes[index] < self.prose_bytes[0] / 2.0
            && !self.has_title[index]
            && !self.has_main[index]
    }

    fn is_content_group(&self, group: &KeywordGroup) -> bool {
        let (prose, page_prose) = (group.prose_bytes, self.prose_bytes[0]);
        match self.category {
            Category::Detached => false,
            Category::Navigation | Category::Control => prose > page_prose * MAX_KEYWORD_SHARE,
            Category::Comments => {
                page_prose - prose < MIN_ARTICLE_PROSE_BYTES && prose > page_prose * MAX_COMMENT_SHARE
            }
        }
    }
}

/// Drops the descendants of `root` that are mostly links, except in table cells and directly after a heading.
pub fn drop_link_lists(dom: &mut Dom, root: usize) {
    let get_link_share = |index: usize| dom.nodes[index].link_bytes as f64 / dom.nodes[index].bytes.max(1) as f64;
    if get_link_share(root) > MAX_CONTENT_LINK_SHARE || (dom.nodes[root].bytes as f64) < MIN_CONTENT_BYTES {
        return;
    }
    let is_link_list = |index: usize| match dom.nodes[index].tag {
        "div" | "section" | "header" => get_link_share(index) > MAX_CONTAINER_LINK_SHARE,
        "ul" | "ol" => get_link_share(index) > MAX_LIST_LINK_SHARE,
        "p" => get_link_share(index) > MAX_PARAGRAPH_LINK_SHARE,
        _ => false,
    };
    let is_in_cell = |index: usize| {
        let mut ancestors = dom.ancestors(index).take_while(|&ancestor| ancestor > root);
        ancestors.any(|ancestor| matches!(dom.nodes[ancestor].tag, "td" | "th"))
    };
    let follows_heading = mark_blocks_after_headings(dom, root);
    let link_lists: Vec<usize> = dom
        .descendants(root)
        .filter(|&index| is_link_list(index) && !follows_heading[index] && !is_in_cell(index))
        .collect();
    for index in link_lists {
        dom.nodes[index].is_dropped = true;
    }
    dom.update_totals();
}

/// For each node, whether it is in the list or paragraph that directly follows a heading, such as "Downloads".
fn mark_blocks_after_headings(dom: &Dom, root: usize) -> Vec<bool> {
    let mut follows_heading = vec![false; dom.nodes.len()];
    for index in dom.descendants(root) {
        let Node { tag, parent, end, bytes, .. } = dom.nodes[index];
        if is_heading(tag)
            && bytes > 0
            && let Some(next) = (end..dom.nodes[parent].end).find(|&next| dom.nodes[next].bytes > 0)
            && matches!(dom.nodes[next].tag, "ul" | "ol" | "p")
        {
            follows_heading[dom.subtree(next)].fill(true);
        }
    }
    follows_heading
}
