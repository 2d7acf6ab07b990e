//! Parses RTF into a tree of groups, control words and undecoded text.

use crate::content::document::error::{DocumentError, Result};

/// A file whose groups nest more deeply is rejected.
const MAX_GROUP_DEPTH: usize = 200;

pub enum Node<'a> {
    Group(Box<[Node<'a>]>),
    /// A control word and its parameter, or a control symbol such as `*`.
    Control(&'a str, Option<i32>),
    /// Line breaks in it are not content.
    Text(&'a [u8]),
    /// An escaped byte: `\'e9`, `\\`, `\{` or `\}`.
    Byte(u8),
}

pub struct Tree<'a> {
    /// The content of the outermost group.
    pub nodes: Box<[Node<'a>]>,
    /// False if the file ends inside a group, or has a paragraph after the outermost one.
    pub is_balanced: bool,
}

pub fn parse_tree(bytes: &[u8]) -> Result<Tree<'_>> {
    let mut parser =
        Parser { remaining: bytes.trim_ascii_start().strip_prefix(b"{").unwrap_or_default(), is_truncated: false };
    let nodes = parser.parse_group(1)?;
    let has_trailing_paragraph = memchr::memmem::find(parser.remaining, b"\\par").is_some();
    Ok(Tree { nodes, is_balanced: !parser.is_truncated && !has_trailing_paragraph })
}

struct Parser<'a> {
    remaining: &'a [u8],
    is_truncated: bool,
}

impl<'a> Parser<'a> {
    /// Starts after the opening brace, and consumes the closing one.
    fn parse_group(&mut self, depth: usize) -> Result<Box<[Node<'a>]>> {
        if depth > MAX_GROUP_DEPTH {
            return Err(DocumentError::Damaged { detail: format!("groups nest more than {MAX_GROUP_DEPTH} deep") });
        }
        let mut nodes = Vec::new();
        loop {
            let text_length = memchr::memchr3(b'\\', b'{', b'}', self.remaining).unwrap_or(self.remaining.len());
            let text = self.take_bytes(text_length);
            if !text.iter().all(|byte| matches!(byte, b'\r' | b'\n')) {
                nodes.push(Node::Text(text));
            }
            match self.remaining.split_off_first() {
                Some(b'{') => nodes.push(Node::Group(self.parse_group(depth + 1)?)),
                Some(b'\\') => nodes.extend(self.parse_control()),
                delimiter => {
                    self.is_truncated = delimiter.is_none();
                    return Ok(nodes.into());
                }
            }
        }
    }

    /// Starts after the backslash.
    fn parse_control(&mut self) -> Option<Node<'a>> {
        let name = self.take_while(u8::is_ascii_alphabetic);
        if name.is_empty() {
            return self.parse_symbol();
        }
        let is_negative = matches!(self.remaining, [b'-', b'0'..=b'9', ..]);
        self.take_bytes(is_negative.into());
        let magnitude = str::from_utf8(self.take_while(u8::is_ascii_digit)).ok()?.parse::<i64>().ok();
        // Identifiers are written as signed or unsigned 32-bit values.
        let parameter = magnitude.map(|value| if is_negative { -value } else { value } as i32);
        self.take_bytes(self.remaining.starts_with(b" ").into());
        if name == b"bin" {
            self.take_bytes(usize::try_from(parameter?).ok()?);
        }
        Some(Node::Control(str::from_utf8(name).ok()?, parameter))
    }

    fn parse_symbol(&mut self) -> Option<Node<'a>> {
        match self.take_bytes(1) {
            b"'" => {
                let digits = self.remaining.get(..2)?;
                let byte = u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
                self.take_bytes(2);
                Some(Node::Byte(byte))
            }
            &[byte @ (b'\\' | b'{' | b'}')] => Some(Node::Byte(byte)),
            b"\r" | b"\n" => Some(Node::Control("par", None)),
            symbol => Some(Node::Control(str::from_utf8(symbol).ok()?, None)),
        }
    }

    /// Takes fewer than `length` bytes at the end of the input.
    fn take_bytes(&mut self, length: usize) -> &'a [u8] {
        self.remaining.split_off(..length.min(self.remaining.len())).unwrap_or_default()
    }

    fn take_while(&mut self, predicate: fn(&u8) -> bool) -> &'a [u8] {
        self.take_bytes(self.remaining.iter().take_while(|byte| predicate(byte)).count())
    }
}

/// The first control word of a group, after an optional `\*`.
pub fn get_destination<'a>(group: &[Node<'a>]) -> Option<&'a str> {
    match group {
        [Node::Control("*", _), Node::Control(name, _), ..] | [Node::Control(name, _), ..] => Some(name),
        _ => None,
    }
}

pub fn iterate_groups<'a>(nodes: &'a [Node<'a>]) -> impl Iterator<Item = &'a [Node<'a>]> {
    nodes.iter().filter_map(|node| if let Node::Group(group) = node { Some(&**group) } else { None })
}

pub fn filter_groups<'a>(nodes: &'a [Node<'a>], destination: &str) -> impl Iterator<Item = &'a [Node<'a>]> {
    iterate_groups(nodes).filter(move |group| get_destination(group) == Some(destination))
}

pub fn find_group<'a>(nodes: &'a [Node<'a>], destination: &str) -> Option<&'a [Node<'a>]> {
    filter_groups(nodes, destination).next()
}

/// Like [`find_group`], at any depth.
pub fn find_descendant<'a>(nodes: &'a [Node<'a>], destination: &str) -> Option<&'a [Node<'a>]> {
    find_group(nodes, destination)
        .or_else(|| iterate_groups(nodes).find_map(|group| find_descendant(group, destination)))
}

/// The parameter of the first control word with this `name`, or 1 if it has none.
pub fn find_parameter(nodes: &[Node], name: &str) -> Option<i32> {
    nodes.iter().find_map(|node| match node {
        Node::Control(other_name, parameter) if *other_name == name => Some(parameter.unwrap_or(1)),
        _ => None,
    })
}
