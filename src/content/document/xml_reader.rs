//! A pull parser for XML in memory, which knows when an element ends. Namespace prefixes are ignored.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::{DocumentError, Result};

pub struct XmlReader<'a> {
    xml: &'a str,
    reader: Reader<&'a [u8]>,
    /// The number of open elements.
    depth: usize,
}

pub struct Element<'a> {
    tag: BytesStart<'a>,
    /// The reader's depth inside the element. An empty element has a depth that the reader never reaches.
    content_depth: usize,
}

pub enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
}

impl<'a> XmlReader<'a> {
    /// `xml` may be the end of a document, with end tags that have no start tag.
    pub fn new(xml: &'a str) -> Self {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().allow_unmatched_ends = true;
        Self { xml, reader, depth: 0 }
    }

    /// The next element at any depth.
    pub fn next_element(&mut self) -> Result<Option<Element<'a>>> {
        self.next_element_from_depth(0)
    }

    /// The next element at any depth inside `parent`. Stop calling at the first `None`.
    pub fn next_descendant(&mut self, parent: &Element) -> Result<Option<Element<'a>>> {
        self.next_element_from_depth(parent.content_depth)
    }

    /// Like [`Self::next_descendant`], with text too.
    pub fn next_node(&mut self, parent: &Element) -> Result<Option<Node<'a>>> {
        self.next_node_from_depth(parent.content_depth)
    }

    /// Consumes `element`, and returns all the text inside it.
    pub fn read_text(&mut self, element: &Element) -> Result<Cow<'a, str>> {
        let mut content = Cow::Borrowed("");
        while let Some(node) = self.next_node(element)? {
            match node {
                Node::Text(text) if content.is_empty() => content = text,
                Node::Text(text) => content.to_mut().push_str(&text),
                Node::Element(_) => {}
            }
        }
        Ok(content)
    }

    pub fn skip_content(&mut self, element: &Element) -> Result<()> {
        while self.next_node(element)?.is_some() {}
        Ok(())
    }

    /// Consumes `element`, and returns the source of its content and end tag. Call it only directly after its start tag.
    pub fn read_source(&mut self, element: &Element) -> Result<&'a str> {
        let start = self.xml.len() - self.reader.get_ref().len();
        self.skip_content(element)?;
        Ok(&self.xml[start..self.xml.len() - self.reader.get_ref().len()])
    }

    /// Lets `parse` consume whole elements from the unread XML, of which it returns the rest. Call it only directly
    /// after a tag.
    #[inline]
    pub fn consume_with<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<(T, &'a str)>) -> Option<T> {
        let unread_length = self.reader.get_ref().len();
        let (value, rest) = parse(self.xml.get(self.xml.len() - unread_length..)?)?;
        *self.reader.get_mut() = rest.as_bytes();
        Some(value)
    }

    #[inline]
    fn next_element_from_depth(&mut self, min_depth: usize) -> Result<Option<Element<'a>>> {
        while let Some(node) = self.next_node_from_depth(min_depth)? {
            if let Node::Element(element) = node {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    #[inline]
    fn next_node_from_depth(&mut self, min_depth: usize) -> Result<Option<Node<'a>>> {
        while self.depth >= min_depth {
            match self.reader.read_event().map_err(DocumentError::from_parser)? {
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(Node::Element(Element { tag, content_depth: self.depth })));
                }
                Event::Empty(tag) => return Ok(Some(Node::Element(Element { tag, content_depth: usize::MAX }))),
                Event::End(_) => self.depth = self.depth.saturating_sub(1),
                Event::Text(text) => return Ok(Some(Node::Text(text.into_inner()))),
                Event::CData(text) => return Ok(Some(Node::Text(text.into_inner()))),
                Event::GeneralRef(reference) => return Ok(Some(Node::Text(resolve_reference(&reference)))),
                Event::Eof if self.depth > 0 => return Err(DocumentError::from_parser("an XML part is truncated")),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(None)
    }
}

/// An unknown entity is kept as it is written.
fn resolve_reference(reference: &BytesRef) -> Cow<'static, str> {
    if let Ok(Some(character)) = reference.resolve_char_ref() {
        return character.to_string().into();
    }
    quick_xml::escape::resolve_xml_entity(reference).map_or_else(|| format!("&{};", &**reference).into(), Cow::Borrowed)
}

impl Element<'_> {
    #[inline]
    pub fn name(&self) -> &str {
        strip_prefix(self.tag.name().into_inner())
    }

    /// With its prefix.
    pub fn qualified_name(&self) -> &str {
        self.tag.name().into_inner()
    }

    /// The values are not unescaped.
    #[inline]
    pub fn list_attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        let mut attributes = self.tag.attributes();
        attributes.with_checks(false);
        attributes.map_while(std::result::Result::ok)
    }

    pub fn get_attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let attribute = self.list_attributes().find(|attribute| strip_prefix(attribute.key.into_inner()) == name)?;
        Some(attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value))
    }

    /// Returns an empty string for a missing attribute.
    pub fn get_string(&self, name: &str) -> String {
        self.get_attribute(name).unwrap_or_default().into_owned()
    }

    pub fn parse_attribute<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get_attribute(name)?.trim().parse().ok()
    }

    pub fn is_flag_set(&self, name: &str) -> bool {
        matches!(self.get_attribute(name).as_deref(), Some("1" | "true"))
    }
}

/// Names are too short for a vectorized search to be faster.
#[inline]
fn strip_prefix(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |index| &name[index + 1..])
}
