//! Decodes text: bytes in a code page, and `\u` escapes with their fallback characters.

use encoding_rs::{Encoding, WINDOWS_1252};

use super::syntax::Node;
use crate::content::document::code_page::find_encoding;

/// The code page of a `\fcharset` value. `None` means that of the document.
pub fn get_charset_code_page(charset: i32) -> Option<i32> {
    Some(match charset {
        0 | 2 => 1252,
        77 => 10000,
        78 | 128 => 932,
        79 | 129 => 949,
        80 | 134 => 936,
        81 | 136 => 950,
        89 => 10007,
        130 => 1361,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        254 => 437,
        255 => 850,
        _ => return None,
    })
}

/// Bytes stay pending until a character of another kind follows, because a double-byte character can span nodes.
pub struct TextDecoder {
    /// `None` if the code page is not supported.
    encoding: Option<&'static Encoding>,
    /// The number of fallback characters after each `\u`.
    pub fallback_length: usize,
    remaining_fallback_length: usize,
    pending_bytes: Vec<u8>,
    code_units: Vec<u16>,
    pub has_undecodable_bytes: bool,
}

impl TextDecoder {
    pub fn new(code_page: i32, fallback_length: usize) -> Self {
        // Some writers name UTF-16 as the code page, although escaped bytes cannot be in it.
        let encoding = match code_page {
            0 | 1200 => Some(WINDOWS_1252),
            _ => u16::try_from(code_page).ok().and_then(find_encoding),
        };
        Self {
            encoding,
            fallback_length,
            remaining_fallback_length: 0,
            pending_bytes: Vec::new(),
            code_units: Vec::new(),
            has_undecodable_bytes: false,
        }
    }

    /// Returns false, and consumes nothing, if `node` is not text.
    pub fn consume_node(&mut self, node: &Node) -> bool {
        match *node {
            Node::Text(bytes) => {
                bytes.iter().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|&byte| self.push_byte(byte));
            }
            Node::Byte(byte) => self.push_byte(byte),
            Node::Control("uc", length) => self.fallback_length = length.unwrap_or(1).max(0) as usize,
            Node::Control("u", Some(value)) => {
                // A negative value is a code unit above 32767.
                match u32::try_from(value).ok().and_then(char::from_u32) {
                    Some(character) => self.push_code_units(character.encode_utf16(&mut [0; 2])),
                    None => self.push_code_units(&[value as u16]),
                }
                self.remaining_fallback_length = self.fallback_length;
            }
            Node::Control(name, _) => match get_special_character(name) {
                Some(_) if self.remaining_fallback_length > 0 => self.remaining_fallback_length -= 1,
                Some(character) => self.push_code_units(character.encode_utf16(&mut [0; 2])),
                None => return false,
            },
            Node::Group(_) => return false,
        }
        true
    }

    pub fn take_text(&mut self) -> String {
        self.decode_pending_bytes();
        String::from_utf16_lossy(&std::mem::take(&mut self.code_units))
    }

    fn push_byte(&mut self, byte: u8) {
        match self.remaining_fallback_length {
            0 => self.pending_bytes.push(byte),
            _ => self.remaining_fallback_length -= 1,
        }
    }

    fn push_code_units(&mut self, code_units: &[u16]) {
        self.decode_pending_bytes();
        self.code_units.extend_from_slice(code_units);
    }

    fn decode_pending_bytes(&mut self) {
        let bytes = std::mem::take(&mut self.pending_bytes);
        if let Some(encoding) = self.encoding {
            let (text, has_errors) = encoding.decode_without_bom_handling(&bytes);
            self.has_undecodable_bytes |= has_errors;
            self.code_units.extend(text.encode_utf16());
        } else {
            self.has_undecodable_bytes |= !bytes.is_ascii();
            self.code_units.extend(bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { 0xFFFD }));
        }
    }
}

/// The text directly in `nodes`, such as a name in the header. Groups and formatting are ignored.
pub fn decode_plain_text(nodes: &[Node], code_page: i32) -> String {
    let mut decoder = TextDecoder::new(code_page, 1);
    for node in nodes {
        decoder.consume_node(node);
    }
    decoder.take_text()
}

/// Like [`decode_plain_text`], with the text of the groups that are not marked with `\*`.
pub fn decode_nested_text(nodes: &[Node], code_page: i32) -> String {
    map_text_and_groups(nodes, code_page, |group| match group {
        [Node::Control("*", _), ..] => String::new(),
        _ => decode_nested_text(group, code_page),
    })
}

/// Concatenates the text directly in `nodes`, and the result of `format_group` for each group.
pub fn map_text_and_groups(nodes: &[Node], code_page: i32, format_group: impl Fn(&[Node]) -> String) -> String {
    let chunks = nodes.chunk_by(|first, second| !matches!(first, Node::Group(_)) && !matches!(second, Node::Group(_)));
    let format_chunk = |chunk: &[Node]| match chunk {
        [Node::Group(group)] => format_group(group),
        _ => decode_plain_text(chunk, code_page),
    };
    chunks.map(format_chunk).collect()
}

fn get_special_character(control_name: &str) -> Option<char> {
    Some(match control_name {
        "tab" => '\t',
        "line" | "column" => '\n',
        "~" => '\u{A0}',
        "emspace" | "enspace" | "qmspace" => ' ',
        "_" => '-',
        "emdash" => '—',
        "endash" => '–',
        "bullet" => '•',
        "lquote" => '‘',
        "rquote" => '’',
        "ldblquote" => '“',
        "rdblquote" => '”',
        "zwj" => '\u{200D}',
        "zwnj" => '\u{200C}',
        _ => return None,
    })
}
