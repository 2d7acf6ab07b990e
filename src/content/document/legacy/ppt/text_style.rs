//! The paragraph runs, character runs and automatic numbers of a text. Masks select the fields that are stored.

use std::ops::Range;

use crate::content::document::legacy::binary::ByteReader;
use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::number_format::NumberStyle;

pub const NUMBERING_ATOM: u16 = 0x0FAC;

/// Of `TextPFException`, between the bullet flags and the tab stops.
const PARAGRAPH_FIELDS_BEFORE_TABS: [(u32, usize); 11] = [
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];
const PARAGRAPH_FIELDS_AFTER_TABS: [(u32, usize); 3] = [(0x1_0000, 2), (0xE_0000, 2), (0x20_0000, 2)];
/// Of `TextCFException`: the East Asian font and the ANSI font.
const OTHER_FONT_FIELDS: [(u32, usize); 2] = [(1 << 21, 2), (1 << 22, 2)];
const CHARACTER_SIZE_AND_COLOR: [(u32, usize); 2] = [(1 << 17, 2), (1 << 18, 4)];
/// Of `TextSIException`, before the smart tags.
const LANGUAGE_FIELDS: [(u32, usize); 5] = [(0x1, 2), (0x2, 2), (0x4, 2), (0x40, 2), (0x20, 4)];
/// PowerPoint has no such style. LibreOffice stores it in this bit.
const STRIKE_FLAG: u16 = 0x100;

#[derive(Clone, Copy, Default)]
pub struct ParagraphFormat {
    pub depth: usize,
    /// `None` if it is inherited from the master.
    pub has_bullet: Option<bool>,
}

#[derive(Clone, Copy, Default)]
pub struct CharacterFormat {
    pub style: TextStyle,
    pub font_index: Option<u16>,
    /// The font of the private-use characters.
    pub symbol_font_index: Option<u16>,
    /// An index into the result of [`parse_auto_numbers`].
    pub numbering_index: usize,
}

/// Formats with the character index at which each ends.
#[derive(Default)]
pub struct Runs<T>(Vec<(usize, T)>);

impl<T: Copy + Default> Runs<T> {
    fn read(reader: &mut ByteReader, text_length: usize, read_format: fn(&mut ByteReader) -> Option<T>) -> Self {
        let mut runs = Vec::new();
        let mut end: usize = 0;
        // The runs also cover an implied paragraph mark after the text.
        while end <= text_length
            && let Some(length) = reader.read_u32()
            && let Some(format) = read_format(reader)
        {
            end = end.saturating_add(length as usize);
            runs.push((end, format));
        }
        Self(runs)
    }

    /// Gives `range` a `format`. A range that starts before the end of the last one is ignored.
    pub fn push_range(&mut self, range: Range<usize>, format: T) {
        if !range.is_empty() && self.0.last().is_none_or(|&(end, _)| end <= range.start) {
            self.0.extend([(range.start, T::default()), (range.end, format)]);
        }
    }

    /// Returns the end index and the format of the run that contains character `index`.
    pub fn find_run(&self, index: usize) -> (usize, T) {
        let run = self.0.get(self.0.partition_point(|&(end, _)| end <= index));
        run.copied().unwrap_or((usize::MAX, T::default()))
    }
}

pub fn parse_runs(bytes: &[u8], text_length: usize) -> (Runs<ParagraphFormat>, Runs<CharacterFormat>) {
    let mut reader = ByteReader::new(bytes);
    let paragraph_runs = Runs::read(&mut reader, text_length, read_paragraph_format);
    (paragraph_runs, Runs::read(&mut reader, text_length, read_character_format))
}

/// Reads a 16-bit field if `mask` has any of `bits`.
fn read_optional_field(reader: &mut ByteReader, mask: u32, bits: u32) -> Option<u16> {
    if mask & bits == 0 { None } else { reader.read_u16() }
}

fn read_paragraph_format(reader: &mut ByteReader) -> Option<ParagraphFormat> {
    let depth = reader.read_u16()?.into();
    let mask = reader.read_u32()?;
    let bullet_flags = read_optional_field(reader, mask, 0xF);
    reader.skip_optional_fields(mask, &PARAGRAPH_FIELDS_BEFORE_TABS)?;
    if mask & 0x10_0000 != 0 {
        let _tab_stops = reader.read_array(4)?;
    }
    reader.skip_optional_fields(mask, &PARAGRAPH_FIELDS_AFTER_TABS)?;
    Some(ParagraphFormat { depth, has_bullet: bullet_flags.filter(|_| mask & 1 != 0).map(|flags| flags & 1 != 0) })
}

fn read_character_format(reader: &mut ByteReader) -> Option<CharacterFormat> {
    let mask = reader.read_u32()?;
    let flags = read_optional_field(reader, mask, 0xFFFF).unwrap_or(0);
    let font_index = read_optional_field(reader, mask, 1 << 16);
    reader.skip_optional_fields(mask, &OTHER_FONT_FIELDS)?;
    let symbol_font_index = read_optional_field(reader, mask, 1 << 23);
    reader.skip_optional_fields(mask, &CHARACTER_SIZE_AND_COLOR)?;
    let position = match read_optional_field(reader, mask, 1 << 19).unwrap_or(0).cast_signed() {
        0 => TextPosition::Baseline,
        1.. => TextPosition::Superscript,
        _ => TextPosition::Subscript,
    };
    let style = TextStyle { is_struck_out: flags & mask as u16 & STRIKE_FLAG != 0, is_hidden: false, position };
    Some(CharacterFormat { style, font_index, symbol_font_index, numbering_index: usize::from(flags >> 10) & 0xF })
}

#[derive(Clone, Copy, PartialEq)]
pub struct AutoNumber {
    /// A `TextAutoNumberSchemeEnum` value.
    scheme: u16,
    pub start: u32,
}

impl AutoNumber {
    /// Schemes in other scripts are written in decimal.
    pub fn format_marker(self, number: u32) -> String {
        let style = match self.scheme {
            0 | 8 | 9 => NumberStyle::LowerLetter,
            1 | 10 | 11 => NumberStyle::UpperLetter,
            4..=6 => NumberStyle::LowerRoman,
            7 | 14 | 15 => NumberStyle::UpperRoman,
            _ => NumberStyle::Decimal,
        };
        let number = style.format_number(number);
        match self.scheme {
            2 | 5 | 9 | 11 | 15 => format!("{number})"),
            4 | 8 | 10 | 12 | 14 => format!("({number})"),
            13 => number,
            _ => format!("{number}."),
        }
    }
}

/// Parses the body of a [`NUMBERING_ATOM`].
pub fn parse_auto_numbers(bytes: &[u8]) -> Vec<Option<AutoNumber>> {
    let mut reader = ByteReader::new(bytes);
    let read_entry = || {
        let mask = reader.read_u32()?;
        let _bullet_picture = read_optional_field(&mut reader, mask, 1 << 23);
        let is_numbered = read_optional_field(&mut reader, mask, 1 << 25) == Some(1);
        let scheme = read_optional_field(&mut reader, mask, 1 << 24).unwrap_or(3);
        let start = read_optional_field(&mut reader, mask, 1 << 24).unwrap_or(1).into();

        let character_mask = reader.read_u32()?;
        reader.skip_optional_fields(character_mask, &[(1 << 20, 4)])?;
        let language_mask = reader.read_u32()?;
        reader.skip_optional_fields(language_mask, &LANGUAGE_FIELDS)?;
        if language_mask & 0x200 != 0 {
            let smart_tag_count = reader.read_u32()? as usize;
            reader.read_bytes(smart_tag_count.checked_mul(4)?)?;
        }
        Some(is_numbered.then_some(AutoNumber { scheme, start }))
    };
    std::iter::from_fn(read_entry).collect()
}
