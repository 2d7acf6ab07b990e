//! The visible part of a page, as a flat list in document order: a node's descendants are the nodes up to its `end`.

use std::ops::Range;

use foldhash::HashMap;
use scraper::node::Element;

use super::metadata::Metadata;
use super::tags::{get_attribute, get_classes, is_embed};

/// A page with less visible text than this may be waiting for a script to fill or show it.
pub const SPARSE_PAGE_BYTES: usize = 200;

pub struct Dom<'a> {
    /// Node 0 stands for the whole document.
    pub nodes: Vec<Node<'a>>,
    pub metadata: &'a Metadata<'a>,
    /// The label of each tab panel, by the panel's index.
    pub tab_labels: HashMap<usize, String>,
}

#[derive(Default)]
pub struct Node<'a> {
    pub element: Option<&'a Element>,
    /// Empty for a text node.
    pub tag: &'a str,
    pub text: &'a str,
    pub parent: usize,
    /// The index after its last descendant.
    pub end: usize,
    /// The size of the text in its subtree that is not dropped, excluding white space.
    pub bytes: usize,
    /// The part of `bytes` that is inside links.
    pub link_bytes: usize,
    /// Whether its subtree has an image or a frame that is not dropped.
    pub has_embed: bool,
    pub is_dropped: bool,
    /// A tab panel or a collapsible section, which counts as visible.
    pub is_panel: bool,
}

impl Dom<'_> {
    /// Recomputes `bytes`, `link_bytes` and `has_embed` of every element. Call it after dropping nodes.
    pub fn update_totals(&mut self) {
        for node in self.nodes.iter_mut().filter(|node| !node.tag.is_empty()) {
            (node.bytes, node.link_bytes, node.has_embed) = (0, 0, is_embed(node.tag));
        }
        for index in (1..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            if node.is_link() {
                node.link_bytes = node.bytes;
            }
            let Node { parent, bytes, link_bytes, has_embed, is_dropped, .. } = *node;
            if !is_dropped {
                self.nodes[parent].bytes += bytes;
                self.nodes[parent].link_bytes += link_bytes;
                self.nodes[parent].has_embed |= has_embed;
            }
        }
    }

    /// Drops every node except those in `kept` and their ancestors.
    pub fn drop_outside(&mut self, kept: Range<usize>) {
        for (index, node) in self.nodes.iter_mut().enumerate() {
            node.is_dropped |= node.end <= kept.start || index >= kept.end;
        }
        self.update_totals();
    }

    /// The indices of a node and of all its descendants.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.nodes[index].end
    }

    /// The children that are not dropped.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[index].end;
        let if_inside = move |child: usize| (child < end).then_some(child);
        let children = std::iter::successors(if_inside(index + 1), move |&child| if_inside(self.nodes[child].end));
        children.filter(|&child| !self.nodes[child].is_dropped)
    }

    /// The descendants that are neither dropped nor inside a dropped node.
    pub fn descendants(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[index].end;
        let if_inside = move |next: usize| (next < end).then_some(next);
        let advance = move |&current: &usize| {
            let node = &self.nodes[current];
            if_inside(if node.is_dropped { node.end } else { current + 1 })
        };
        std::iter::successors(if_inside(index + 1), advance).filter(|&current| !self.nodes[current].is_dropped)
    }

    /// From the parent to the root.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&current| (current > 0).then(|| self.nodes[current].parent)).skip(1)
    }

    /// Whether the tag of a descendant that is not dropped satisfies `predicate`.
    pub fn has_descendant(&self, index: usize, predicate: impl Fn(&str) -> bool) -> bool {
        self.descendants(index).any(|descendant| predicate(self.nodes[descendant].tag))
    }

    pub fn collect_text(&self, index: usize) -> String {
        self.descendants(index).map(|descendant| self.nodes[descendant].text).collect()
    }
}

impl<'a> Node<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        get_attribute(self.element?, name)
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.element.map_or("", get_classes).split_ascii_whitespace()
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.classes().any(|class| class == name)
    }

    /// Whether it has neither text nor an image or frame.
    pub fn is_empty(&self) -> bool {
        self.bytes == 0 && !self.has_embed
    }

    /// A link within the page is a heading's anchor or a footnote, and counts as text.
    pub fn is_link(&self) -> bool {
        self.tag == "a" && self.attribute("href").is_some_and(|href| !href.starts_with('#') || href == "#")
    }

    pub fn is_main(&self) -> bool {
        self.tag == "main" || self.attribute("role") == Some("main")
    }
}
