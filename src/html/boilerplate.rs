//! Classifies an element as boilerplate by its tag, its role, and the words in its class and id.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::dom::{Dom, Node};
use super::hidden::is_marked_hidden;
use super::tags::{is_block, is_heading};

/// A category of boilerplate, in increasing order of confidence that it is not content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// A control or a label, by a word that is also put on containers of content.
    Control,
    /// Beside an article they are not the content, but on a forum they are.
    Comments,
    /// Menus, banners, advertisements and the like.
    Navigation,
    /// Outside the flow of the text by its tag, an overlay, or hidden by a class.
    Detached,
}

const KEYWORDS: [(Category, &str); 4] = [
    (
        Category::Control,
        "author meta widget btn button caption credit tags dropdown filter filters facet facets cart cta \
 date controls player search",
    ),
    (Category::Comments, "comment comments disqus respond reviews"),
    (
        Category::Navigation,
        "nav navbar navigation menu megamenu submenu breadcrumb breadcrumbs footer sidebar masthead topbar toolbar \
         tooltip newsletter subscribe subscription signup login share sharing social related recommended \
         recommendations popular trending promo ad ads advert advertisement sponsored pagination pager toc skip \
         byline disclaimer copyright signature headerlink editsection noprint overlay drawer similar upsell \
         reactions",
    ),
    (Category::Detached, "cookie cookies consent gdpr popup modal"),
];
/// What follows these describes the element's surroundings or subject: `has-sidebar`, `tag-social`.
const QUALIFIERS: &[&str] = &["has", "with", "no", "is", "js", "tag", "category"];
/// An `<aside>` with one of these words is a part of the text.
const ADMONITION_WORDS: &[&str] =
    &["note", "warning", "caution", "danger", "important", "tip", "admonition", "callout", "footnote"];
/// A longer id is generated from a title, and its words are ignored.
const MAX_ID_BYTES: usize = 30;
const MAX_SKIP_LINK_BYTES: usize = 40;
/// How many children of a figure are searched for the subject of its caption.
const MAX_FIGURE_CHILD_COUNT: usize = 32;

static CATEGORY_BY_KEYWORD: LazyLock<HashMap<&str, Category>> = LazyLock::new(|| {
    KEYWORDS.iter().flat_map(|&(category, words)| words.split_whitespace().map(move |word| (word, category))).collect()
});

/// Returns the element's category and the keyword that indicates it, or `None` for content.
pub fn classify_element<'a>(dom: &Dom<'a>, index: usize) -> Option<(Category, &'a str)> {
    let (node, parent) = (&dom.nodes[index], &dom.nodes[dom.nodes[index].parent]);
    let classes = node.attribute("class").unwrap_or_default();
    let is_admonition =
        || split_words(classes).split(' ').chain(node.attribute("role")).any(|word| ADMONITION_WORDS.contains(&word));
    // In a sentence, a list item or a table, a date or an author is content.
    let is_in_text = matches!(parent.tag, "p" | "li" | "td" | "th") && !is_block(node.tag) && node.bytes < parent.bytes;
    // A button in or around a heading is the title of a collapsible section.
    let is_section_title = || is_heading(parent.tag) || dom.has_descendant(index, is_heading);
    match (node.tag, node.attribute("role").unwrap_or_default()) {
        ("" | "html" | "body" | "main", _) => None,
        _ if !node.is_panel && node.element.is_some_and(is_marked_hidden) => Some((Category::Detached, "hidden")),
        (_, "dialog" | "alertdialog") => Some((Category::Detached, "dialog")),
        ("tr" | "td" | "th", _) => None,
        ("aside", _) if is_admonition() => None,
        ("footer", _) if matches!(parent.tag, "blockquote" | "figure") => None,
        ("figcaption", _)
            if dom
                .children(node.parent)
                .take(MAX_FIGURE_CHILD_COUNT)
                .any(|other| matches!(dom.nodes[other].tag, "table" | "pre" | "blockquote")) =>
        {
            None
        }
        ("button", _) if is_section_title() => None,
        ("button" | "label" | "figcaption", _) => Some((Category::Control, node.tag)),
        ("nav" | "aside" | "footer", _) => Some((Category::Detached, node.tag)),
        ("form", _) => Some((Category::Navigation, node.tag)),
        (_, role @ ("navigation" | "banner" | "contentinfo" | "complementary" | "search" | "menu" | "toolbar")) => {
            Some((Category::Navigation, role))
        }
        _ if is_in_text => None,
        ("a", _) if is_skip_link(dom, index) => Some((Category::Navigation, "skip")),
        (_, "button") if !is_heading(node.tag) && !is_section_title() => Some((Category::Control, "button")),
        // The link that holds the text of a heading, such as Sphinx's `a.toc-backref`.
        ("a", _) if is_heading(parent.tag) && node.bytes * 2 > parent.bytes && !node.is_link() => None,
        _ => {
            // Utility classes such as `md:nav` and `[&_a]` describe styles, not the element.
            let names = classes.split_ascii_whitespace().filter(|class| !class.contains([':', '[']));
            let by_class = names.filter_map(classify_name).max();
            let by_id = node.attribute("id").and_then(classify_name).filter(|_| !is_anchor(dom, index));
            by_class.max(by_id)
        }
    }
}

/// Whether it is a link such as "Skip to main content".
fn is_skip_link(dom: &Dom, index: usize) -> bool {
    let node = &dom.nodes[index];
    node.bytes <= MAX_SKIP_LINK_BYTES
        && node.attribute("href").is_some_and(|href| href.starts_with('#'))
        && dom.collect_text(index).trim_start().to_ascii_lowercase().starts_with("skip to ")
}

/// Whether its id is a link target, whose words name the subject and not the element's role.
fn is_anchor(dom: &Dom, index: usize) -> bool {
    let (tag, id) = (dom.nodes[index].tag, dom.nodes[index].attribute("id").unwrap_or_default());
    let first = dom.children(index).find(|&child| dom.nodes[child].bytes > 0);
    let heading = first.filter(|&first| is_heading(dom.nodes[first].tag));
    let repeats_id = |heading: usize| {
        !id.contains("comment") && split_words(&dom.collect_text(heading)).contains(split_words(id).trim())
    };
    matches!(tag, "a" | "span" | "dt" | "section")
        || is_heading(tag)
        || id.len() > MAX_ID_BYTES
        || heading.is_some_and(repeats_id)
}

/// Whether it is called the body of an article, as in `entry-content` or `articleBody`.
pub fn is_article_body(node: &Node) -> bool {
    let is_body = |name: &str| {
        let name = split_words(name);
        let mut words = name.split_ascii_whitespace().rev();
        matches!(
            (words.next(), words.next()),
            (Some("body" | "content" | "text"), Some("article" | "entry" | "post" | "story"))
        )
    };
    let values = ["itemprop", "class", "id"].iter().filter_map(|name| node.attribute(name));
    values.flat_map(str::split_ascii_whitespace).any(is_body)
}

/// Converts `navBar-item` to `nav bar item`.
fn split_words(name: &str) -> String {
    let (mut words, mut previous) = (String::with_capacity(name.len() + 4), ' ');
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    words
}

/// Classifies one class or id.
fn classify_name(name: &str) -> Option<(Category, &'static str)> {
    let name = split_words(name);
    let words = name.split_ascii_whitespace().take_while(|word| !QUALIFIERS.contains(word));
    let entries = words.filter_map(|word| CATEGORY_BY_KEYWORD.get_key_value(word));
    entries.map(|(&word, &category)| (category, word)).max()
}
