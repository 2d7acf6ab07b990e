//! The piece table, which orders the fragments of text that a fast save leaves scattered in the main stream.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use super::file::{Structure, WordFile, parse_range_entries};
use super::properties::{Modifier, expand_piece_modifier, iterate_modifiers};
use crate::content::document::legacy::binary::{ByteReader, get_slice, get_u16, get_usize, iterate_code_units};

const MODIFIER_LIST_TAG: u8 = 1;
const PIECE_LIST_TAG: u8 = 2;
const SINGLE_BYTE_FLAG: usize = 0x4000_0000;
/// Pieces can share bytes. A table with more characters for each byte of the main stream is invalid.
const MAX_CHARACTERS_PER_BYTE: usize = 4;

pub struct Piece {
    /// Character positions.
    pub range: Range<usize>,
    stream_offset: usize,
    pub character_size: usize,
    /// A `Prm`: formatting that applies on top of that of the formatting pages.
    modifier_reference: u16,
}

impl Piece {
    pub fn get_stream_offset(&self, position: usize) -> usize {
        self.stream_offset + (position - self.range.start) * self.character_size
    }
}

#[derive(Default)]
pub struct PieceTable<'a> {
    /// The UTF-16 code unit at each character position.
    pub text: Vec<u16>,
    pieces: Vec<Piece>,
    modifier_lists: Vec<&'a [u8]>,
}

impl<'a> PieceTable<'a> {
    pub fn parse(file: &'a WordFile) -> Option<Self> {
        let mut table = Self::default();
        let mut reader = ByteReader::new(file.get_structure(Structure::Pieces));
        loop {
            match reader.read_u8()? {
                MODIFIER_LIST_TAG => table.modifier_lists.push(reader.read_array(1)?),
                PIECE_LIST_TAG => break,
                _ => return None,
            }
        }
        let length = reader.read_u32()?;
        for entry in parse_range_entries(reader.read_bytes(length as usize)?, 8) {
            if entry.range.start != table.text.len()
                || entry.range.end > file.main_stream.len() * MAX_CHARACTERS_PER_BYTE
            {
                return None;
            }
            let (stream_offset, character_size) = match get_usize(entry.data, 2)? {
                location if location & SINGLE_BYTE_FLAG == 0 => (location, 2),
                location => ((location & !SINGLE_BYTE_FLAG) / 2, 1),
            };
            let bytes = get_slice(&file.main_stream, stream_offset, entry.range.len() * character_size)?;
            if character_size == 1 {
                table.text.extend(WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16());
            } else {
                table.text.extend(iterate_code_units(bytes));
            }
            let modifier_reference = get_u16(entry.data, 6)?;
            table.pieces.push(Piece { range: entry.range, stream_offset, character_size, modifier_reference });
        }
        Some(table)
    }

    /// `position` must be an index of `text`.
    pub fn get_piece(&self, position: usize) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.range.end <= position)]
    }

    pub fn visit_modifiers(&self, piece: &Piece, mut visit: impl FnMut(Modifier)) {
        let [low_byte, operand] = piece.modifier_reference.to_le_bytes();
        if low_byte & 1 == 0 {
            if let Some(code) = expand_piece_modifier(low_byte >> 1) {
                visit(Modifier { code, operand: &[operand] });
            }
        } else if let Some(list) = self.modifier_lists.get(usize::from(piece.modifier_reference >> 1)) {
            iterate_modifiers(list).for_each(visit);
        }
    }
}
