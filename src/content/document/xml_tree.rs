//! A read-only XML tree in one array, at 16 bytes for each element, attribute and text node.
//!
//! Names are local names: in the office formats the parent determines the namespace. That also makes the Strict
//! variant of Office Open XML, which differs in its namespaces, read like the Transitional one.

use std::io::BufRead;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::{DocumentError, Result};
use super::model::check_text_length;

const MAX_XML_DEPTH: usize = 1000;

/// `start..end` is a byte range: of `XmlTree::text` for a text node, and otherwise of `XmlTree::markup`.
#[derive(Clone, Copy)]
enum Node {
    /// The range is the name. The attributes and then the descendants follow, up to the index `subtree_end`.
    Element {
        start: u32,
        end: u32,
        subtree_end: u32,
    },
    /// The name is `start..value_start`.
    Attribute {
        start: u32,
        value_start: u32,
        end: u32,
        has_prefix: bool,
    },
    Text {
        start: u32,
        end: u32,
    },
}

/// Offsets fit in `u32` because a package inflates to less than 4 GB.
#[derive(Default)]
pub struct XmlTree {
    nodes: Vec<Node>,
    markup: String,
    text: String,
}

impl XmlTree {
    pub fn parse(xml: impl BufRead) -> Result<Self> {
        let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
        reader.config_mut().expand_empty_elements = true;
        let mut tree = Self::default();
        let mut open_indices = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(DocumentError::from_parser)? {
                Event::Start(_) if open_indices.len() == MAX_XML_DEPTH => {
                    return Err(DocumentError::XmlTooDeep { max_depth: MAX_XML_DEPTH });
                }
                Event::Start(element) => {
                    open_indices.push(tree.nodes.len());
                    tree.push_element(&element)?;
                }
                Event::End(_) => {
                    let node_count = tree.nodes.len() as u32;
                    if let Some(Node::Element { subtree_end, .. }) = open_indices.pop().map(|i| &mut tree.nodes[i]) {
                        *subtree_end = node_count;
                    }
                    if open_indices.is_empty() && node_count > 0 {
                        return Ok(tree);
                    }
                }
                Event::Eof => return Err(DocumentError::from_parser("an XML part is truncated")),
                _ if open_indices.is_empty() => {}
                Event::Text(text) => tree.push_text(&text.xml10_content())?,
                Event::CData(text) => tree.push_text(&text.xml10_content())?,
                Event::GeneralRef(entity) => {
                    let reference = format!("&{};", entity.xml10_content());
                    tree.push_text(&quick_xml::escape::unescape(&reference).map_err(DocumentError::from_parser)?)?;
                }
                _ => {}
            }
            buffer.clear();
        }
    }

    fn push_element(&mut self, element: &BytesStart) -> Result<()> {
        let (start, end) = append(&mut self.markup, element.local_name().as_ref());
        self.nodes.push(Node::Element { start, end, subtree_end: 0 });
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(DocumentError::from_parser)?;
            if attribute.key.as_namespace_binding().is_some() {
                continue;
            }
            let (name, prefix) = attribute.key.decompose();
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(DocumentError::from_parser)?;
            let (start, value_start) = append(&mut self.markup, name.as_ref());
            let (_, end) = append(&mut self.markup, &value);
            self.nodes.push(Node::Attribute { start, value_start, end, has_prefix: prefix.is_some() });
        }
        Ok(())
    }

    fn push_text(&mut self, text: &str) -> Result<()> {
        let (start, end) = append(&mut self.text, text);
        self.nodes.push(Node::Text { start, end });
        check_text_length(&self.text)
    }

    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }
}

/// Returns the byte range of `text` in `pool`.
fn append(pool: &mut String, text: &str) -> (u32, u32) {
    let start = pool.len() as u32;
    pool.push_str(text);
    (start, pool.len() as u32)
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a XmlTree,
    index: usize,
}

pub enum Content<'a> {
    Element(Element<'a>),
    Text(&'a str),
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        match self.tree.nodes[self.index] {
            Node::Element { start, end, .. } => &self.tree.markup[start as usize..end as usize],
            _ => "",
        }
    }

    fn subtree_end(self) -> usize {
        match self.tree.nodes[self.index] {
            Node::Element { subtree_end, .. } => subtree_end as usize,
            _ => self.index + 1,
        }
    }

    fn get_content(self) -> Option<Content<'a>> {
        match self.tree.nodes[self.index] {
            Node::Element { .. } => Some(Content::Element(self)),
            Node::Text { start, end } => Some(Content::Text(&self.tree.text[start as usize..end as usize])),
            Node::Attribute { .. } => None,
        }
    }

    /// The child elements and text nodes.
    pub fn contents(self) -> impl Iterator<Item = Content<'a>> {
        let end = self.subtree_end();
        let get_node = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(get_node(self.index + 1), move |node| get_node(node.subtree_end()))
            .filter_map(Self::get_content)
    }

    fn descendant_contents(self) -> impl Iterator<Item = Content<'a>> {
        (self.index + 1..self.subtree_end()).filter_map(move |index| Self { index, ..self }.get_content())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.contents().filter_map(Content::into_element)
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.descendant_contents().filter_map(Content::into_element)
    }

    pub fn find_children(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn find_descendants(self, name: &str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |descendant| descendant.name() == name)
    }

    pub fn find_child(self, name: &str) -> Option<Self> {
        self.find_children(name).next()
    }

    pub fn find_descendant(self, name: &str) -> Option<Self> {
        self.find_descendants(name).next()
    }

    /// Follows the first child with each of `names`.
    pub fn find_path(self, names: &[&str]) -> Option<Self> {
        names.iter().try_fold(self, |element, name| element.find_child(name))
    }

    /// The text of all descendants.
    pub fn collect_text(self) -> String {
        let mut text = String::new();
        for content in self.descendant_contents() {
            if let Content::Text(fragment) = content {
                text.push_str(fragment);
            }
        }
        text
    }

    fn find_attribute(self, name: &str, requires_prefix: bool) -> Option<&'a str> {
        let markup = &self.tree.markup;
        for node in &self.tree.nodes[self.index + 1..] {
            let Node::Attribute { start, value_start, end, has_prefix } = *node else { break };
            if &markup[start as usize..value_start as usize] == name && (has_prefix || !requires_prefix) {
                return Some(&markup[value_start as usize..end as usize]);
            }
        }
        None
    }

    pub fn get_attribute(self, name: &str) -> Option<&'a str> {
        self.find_attribute(name, false)
    }

    /// The value of `r:id`, which can stand beside an `id` with no prefix.
    pub fn get_relationship_id(self) -> Option<&'a str> {
        self.find_attribute("id", true)
    }

    pub fn parse_attribute<T: FromStr>(self, name: &str) -> Option<T> {
        self.get_attribute(name)?.trim().parse().ok()
    }

    /// `None` if the attribute is absent.
    pub fn get_flag(self, name: &str) -> Option<bool> {
        self.get_attribute(name).map(|value| matches!(value, "1" | "true" | "on"))
    }

    /// The `val` attribute of a child, which is how Office Open XML stores most properties.
    pub fn get_property(self, name: &str) -> Option<&'a str> {
        self.find_child(name)?.get_attribute("val")
    }

    pub fn parse_property<T: FromStr>(self, name: &str) -> Option<T> {
        self.find_child(name)?.parse_attribute("val")
    }

    /// A Boolean property, which is true if the child has no `val`.
    pub fn get_toggle(self, name: &str) -> Option<bool> {
        Some(self.find_child(name)?.get_flag("val").unwrap_or(true))
    }

    /// The children, with each `mc:AlternateContent` replaced by its first alternative.
    pub fn select_children(self) -> impl Iterator<Item = Self> {
        self.children().filter_map(|child| match child.name() {
            "AlternateContent" => child.children().next(),
            _ => Some(child),
        })
    }
}

impl<'a> Content<'a> {
    fn into_element(self) -> Option<Element<'a>> {
        match self {
            Self::Element(element) => Some(element),
            Self::Text(_) => None,
        }
    }
}
