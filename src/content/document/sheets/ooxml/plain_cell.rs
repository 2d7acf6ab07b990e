//! A fast path for the form that nearly all XLSX cells have: `<c r="B2" s="1" t="s"><v>7</v></c>`.

use crate::content::document::sheets::reference::Position;

pub struct PlainCell<'a> {
    pub position: Position,
    pub style_index: u32,
    pub cell_type: &'a str,
    /// Is empty if the cell has only a style.
    pub value: &'a str,
}

impl<'a> PlainCell<'a> {
    /// Returns the cell at the start of `xml` and the rest of `xml`, or `None` if that cell needs the XML parser.
    #[inline]
    pub fn parse(xml: &'a str) -> Option<(Self, &'a str)> {
        let (reference, rest) = split_attribute(xml, "<c r=\"")?;
        let (style_index, rest) = split_attribute(rest, " s=\"").unwrap_or(("0", rest));
        let (cell_type, rest) = split_attribute(rest, " t=\"").unwrap_or(("n", rest));
        let (value, rest) = match rest.strip_prefix("/>") {
            Some(rest) => ("", rest),
            None => {
                let (value, rest) = split_token(rest.strip_prefix("><v>")?)?;
                (value, rest.strip_prefix("</v></c>")?)
            }
        };
        let cell =
            Self { position: Position::parse(reference)?, style_index: style_index.parse().ok()?, cell_type, value };
        Some((cell, rest))
    }
}

/// `prefix` ends with the opening quote.
#[inline]
fn split_attribute<'a>(xml: &'a str, prefix: &str) -> Option<(&'a str, &'a str)> {
    let (value, rest) = split_token(xml.strip_prefix(prefix)?)?;
    Some((value, rest.strip_prefix('"')?))
}

/// Splits before the first quote, tag or entity.
#[inline]
fn split_token(xml: &str) -> Option<(&str, &str)> {
    xml.split_at_checked(xml.bytes().position(|byte| matches!(byte, b'"' | b'<' | b'&'))?)
}
