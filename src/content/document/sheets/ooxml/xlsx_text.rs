//! The strings and fonts of an XLSX workbook.

use std::borrow::Cow;

use crate::content::document::error::Result;
use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::sheets::rich_text::{TextRun, TextRuns, share_runs};
use crate::content::document::xml_reader::{Element, XmlReader};

/// Joins the runs inside `parent`, without their phonetic guides.
pub fn read_rich_text<'a>(reader: &mut XmlReader<'a>, parent: &Element) -> Result<(Cow<'a, str>, TextRuns)> {
    let mut text = Cow::Borrowed("");
    let mut runs = Vec::new();
    while let Some(element) = reader.next_descendant(parent)? {
        match element.name() {
            "t" if text.is_empty() => text = decode_escapes(reader.read_text(&element)?),
            "t" => text.to_mut().push_str(&decode_escapes(reader.read_text(&element)?)),
            "r" => runs.push(TextRun { start: text.len(), style: None }),
            "rPr" if let Some(run) = runs.last_mut() => run.style = Some(read_font(reader, &element)?),
            "rPh" => reader.skip_content(&element)?,
            _ => {}
        }
    }
    Ok((text, share_runs(runs)))
}

/// `font` is a `font` of the styles or the `rPr` of a run.
pub fn read_font(reader: &mut XmlReader, font: &Element) -> Result<TextStyle> {
    let mut style = TextStyle::default();
    while let Some(property) = reader.next_descendant(font)? {
        match (property.name(), property.get_attribute("val").as_deref()) {
            ("strike", None | Some("1" | "true")) => style.is_struck_out = true,
            ("vertAlign", Some("superscript")) => style.position = TextPosition::Superscript,
            ("vertAlign", Some("subscript")) => style.position = TextPosition::Subscript,
            _ => {}
        }
    }
    Ok(style)
}

/// Decodes `_x000D_` and the like, which stand for characters that XML cannot hold.
pub fn decode_escapes(text: Cow<str>) -> Cow<str> {
    if !text.contains("_x") {
        return text;
    }
    let mut units = Vec::new();
    let mut rest = &*text;
    while let Some((before, after)) = rest.split_once("_x") {
        units.extend(before.encode_utf16());
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
        units.extend(unit);
        if unit.is_none() {
            units.extend("_x".encode_utf16());
        }
        rest = if unit.is_some() { &after[5..] } else { after };
    }
    (String::from_utf16_lossy(&units) + rest).into()
}
