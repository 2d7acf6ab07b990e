//! Resolves the properties at a character position from its style, its formatting page and its piece.

use std::ops::Range;

use super::file::{Structure, WordFile, parse_range_entries};
use super::pieces::PieceTable;
use super::properties::{
    CHARACTER_STYLE, CharacterProperties, EXTERNAL_MODIFIERS, PARAGRAPH_STYLE, ParagraphProperties, iterate_modifiers,
};
use super::styles::StyleSheet;
use crate::content::document::legacy::binary::{ByteReader, get_slice, get_u16, get_usize};

const PAGE_SIZE: usize = 512;

/// A range of the main stream with the same direct formatting.
struct FormattingRun<'a> {
    range: Range<usize>,
    properties: &'a [u8],
}

pub struct FormattedText<'a> {
    pub pieces: PieceTable<'a>,
    pub styles: StyleSheet<'a>,
    character_runs: Vec<FormattingRun<'a>>,
    paragraph_runs: Vec<FormattingRun<'a>>,
    data_stream: &'a [u8],
}

impl<'a> FormattedText<'a> {
    pub fn parse(file: &'a WordFile) -> Option<Self> {
        Some(Self {
            pieces: PieceTable::parse(file)?,
            styles: StyleSheet::parse(file),
            character_runs: parse_runs(file, Structure::CharacterPages, 1, read_character_properties)?,
            paragraph_runs: parse_runs(file, Structure::ParagraphPages, 13, read_paragraph_properties)?,
            data_stream: &file.data_stream,
        })
    }

    /// Whether paragraph formatting ends with the character at `position`. It tells a section mark from a page break.
    pub fn is_paragraph_boundary(&self, position: usize) -> bool {
        let piece = self.pieces.get_piece(position);
        let offset = piece.get_stream_offset(position);
        find_run(&self.paragraph_runs, offset).1 == offset + piece.character_size
    }

    /// `mark_position` is that of the paragraph's last character.
    pub fn get_paragraph_properties(&self, mark_position: usize) -> ParagraphProperties {
        let piece = self.pieces.get_piece(mark_position);
        let (bytes, _) = find_run(&self.paragraph_runs, piece.get_stream_offset(mark_position));
        let mut style_index = get_u16(bytes, 0).unwrap_or(0);
        self.pieces.visit_modifiers(piece, |modifier| {
            if modifier.code == PARAGRAPH_STYLE {
                style_index = modifier.get_word();
            }
        });
        let mut properties = self.styles.resolve_paragraph_style(style_index);
        for modifier in iterate_modifiers(bytes.get(2..).unwrap_or_default()) {
            if EXTERNAL_MODIFIERS.contains(&modifier.code) {
                let external_modifiers = self.get_external_modifiers(modifier.operand).unwrap_or_default();
                iterate_modifiers(external_modifiers).for_each(|modifier| properties.apply_modifier(modifier));
            } else {
                properties.apply_modifier(modifier);
            }
        }
        self.pieces.visit_modifiers(piece, |modifier| properties.apply_modifier(modifier));
        properties
    }

    fn get_external_modifiers(&self, operand: &[u8]) -> Option<&'a [u8]> {
        ByteReader::new(self.data_stream.get(get_usize(operand, 0)?..)?).read_array(1)
    }

    /// Returns the properties at `position`, and the position at which they end.
    pub fn get_character_run(&self, position: usize, paragraph_style_index: u16) -> (CharacterProperties, usize) {
        let piece = self.pieces.get_piece(position);
        let offset = piece.get_stream_offset(position);
        let (bytes, end_offset) = find_run(&self.character_runs, offset);

        let mut style = CharacterProperties::default();
        self.styles.apply_character_style(paragraph_style_index, &mut style);
        if let Some(modifier) = iterate_modifiers(bytes).find(|modifier| modifier.code == CHARACTER_STYLE) {
            self.styles.apply_character_style(modifier.get_word(), &mut style);
        }
        let mut properties = style;
        iterate_modifiers(bytes).for_each(|modifier| properties.apply_modifier(modifier, style));
        self.pieces.visit_modifiers(piece, |modifier| properties.apply_modifier(modifier, style));

        let run_length = (end_offset - offset).div_ceil(piece.character_size);
        (properties, position.saturating_add(run_length).min(piece.range.end))
    }
}

/// Returns the properties at a stream `offset` and their end offset, which is greater. A gap has no properties.
fn find_run<'a>(runs: &[FormattingRun<'a>], offset: usize) -> (&'a [u8], usize) {
    match runs.get(runs.partition_point(|run| run.range.end <= offset)) {
        Some(run) if run.range.contains(&offset) => (run.properties, run.range.end),
        Some(run) => (&[], run.range.start),
        None => (&[], usize::MAX),
    }
}

/// Reads the formatting pages (`FKP`) that `structure` lists. Each run has an entry of `entry_size` bytes.
fn parse_runs(
    file: &WordFile,
    structure: Structure,
    entry_size: usize,
    read_properties: fn(ByteReader<'_>) -> Option<&[u8]>,
) -> Option<Vec<FormattingRun<'_>>> {
    let mut runs = Vec::new();
    for page_entry in file.get_range_entries(structure, 4) {
        let page_number = get_usize(page_entry.data, 0)? & 0x3F_FFFF;
        let page = get_slice(&file.main_stream, page_number * PAGE_SIZE, PAGE_SIZE)?;
        let run_count = usize::from(page[PAGE_SIZE - 1]);
        for entry in parse_range_entries(page.get(..4 + run_count * (4 + entry_size))?, entry_size) {
            let properties = match usize::from(entry.data[0]) * 2 {
                0 => None,
                offset => read_properties(ByteReader::new(&page[offset..])),
            };
            runs.push(FormattingRun { range: entry.range, properties: properties.unwrap_or_default() });
        }
    }
    runs.sort_by_key(|run| run.range.end);
    Some(runs)
}

fn read_character_properties(mut reader: ByteReader<'_>) -> Option<&[u8]> {
    let length = reader.read_u8()?;
    reader.read_bytes(length.into())
}

/// Returns the style index and the modifiers.
fn read_paragraph_properties(mut reader: ByteReader<'_>) -> Option<&[u8]> {
    let length = match usize::from(reader.read_u8()?) {
        0 => usize::from(reader.read_u8()?) * 2,
        word_count => word_count * 2 - 1,
    };
    reader.read_bytes(length)
}
