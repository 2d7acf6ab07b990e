//! The streams of a Word file, and the file information block (FIB) that locates their structures.

use std::ops::Range;

use crate::content::document::compound_file::CompoundFile;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::legacy::binary::{create_damage_error, get_slice, get_u16, get_usize};

/// Word for DOS, for Macintosh, and for Windows 1 and 2, which do not use a compound file.
const EARLY_VERSION_SIGNATURES: [&[u8]; 4] = [b"\x31\xBE", b"\xFE\x37", b"\x9B\xA5", b"\xDB\xA5"];
const LAST_WORD_95_VERSION: u16 = 105;
const ENCRYPTED_FLAG: u16 = 0x0100;
const SECOND_TABLE_FLAG: u16 = 0x0200;
const SUBDOCUMENT_LENGTHS_OFFSET: usize = 76;
const STRUCTURE_LOCATIONS_OFFSET: usize = 154;

/// A structure in the table stream. The value is its index in `FibRgFcLcb97`.
#[derive(Clone, Copy)]
pub enum Structure {
    Styles = 1,
    FootnoteReferences = 2,
    FootnoteRanges = 3,
    CommentReferences = 4,
    CommentRanges = 5,
    Sections = 6,
    HeaderRanges = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    DocumentProperties = 31,
    Pieces = 33,
    CommentAuthors = 36,
    BodyShapeAnchors = 40,
    HeaderShapeAnchors = 41,
    EndnoteReferences = 46,
    EndnoteRanges = 47,
    Drawings = 50,
    BodyTextBoxRanges = 56,
    HeaderTextBoxRanges = 58,
    Lists = 73,
    ListInstances = 74,
}

/// A part of the text. The value is its index in the order of storage.
#[derive(Clone, Copy)]
pub enum Subdocument {
    Body = 0,
    Footnotes = 1,
    Headers = 2,
    Comments = 4,
    Endnotes = 5,
    BodyTextBoxes = 6,
    HeaderTextBoxes = 7,
}

/// An entry of a `PLC`, the array that maps ranges of positions to data of a fixed size.
pub struct RangeEntry<'a> {
    pub range: Range<usize>,
    pub data: &'a [u8],
}

pub struct WordFile {
    pub main_stream: Vec<u8>,
    pub data_stream: Vec<u8>,
    table_stream: Vec<u8>,
}

impl WordFile {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        if EARLY_VERSION_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            return Err(DocumentError::Word95);
        }
        let mut file = CompoundFile::open(bytes)?;
        let main_stream = file.read_stream("WordDocument")?;
        let (Some(version), Some(flags)) = (get_u16(&main_stream, 2), get_u16(&main_stream, 10)) else {
            return Err(create_damage_error("the file information block"));
        };
        if version <= LAST_WORD_95_VERSION {
            return Err(DocumentError::Word95);
        }
        if flags & ENCRYPTED_FLAG != 0 {
            return Err(DocumentError::Encrypted);
        }
        let table_stream = file.read_stream(if flags & SECOND_TABLE_FLAG == 0 { "0Table" } else { "1Table" })?;
        let data_stream = if file.is_stream("Data") { file.read_stream("Data")? } else { Vec::new() };
        Ok(Self { main_stream, data_stream, table_stream })
    }

    /// The offset and length of `structure` in the table stream.
    fn locate_structure(&self, structure: Structure) -> Option<(usize, usize)> {
        let entry_offset = STRUCTURE_LOCATIONS_OFFSET + structure as usize * 8;
        let length = get_usize(&self.main_stream, entry_offset + 4).filter(|&length| length > 0)?;
        Some((get_usize(&self.main_stream, entry_offset)?, length))
    }

    /// Empty if the file has no such structure.
    pub fn get_structure(&self, structure: Structure) -> &[u8] {
        let location = self.locate_structure(structure);
        location.and_then(|(offset, length)| get_slice(&self.table_stream, offset, length)).unwrap_or_default()
    }

    /// The table stream from the start of `structure`, for one that extends beyond its stated length.
    pub fn get_unbounded_structure(&self, structure: Structure) -> &[u8] {
        self.locate_structure(structure).and_then(|(offset, _)| self.table_stream.get(offset..)).unwrap_or_default()
    }

    pub fn get_range_entries(&self, structure: Structure, data_size: usize) -> Vec<RangeEntry<'_>> {
        parse_range_entries(self.get_structure(structure), data_size)
    }

    /// The character positions of `subdocument`.
    pub fn get_subdocument_range(&self, subdocument: Subdocument) -> Range<usize> {
        let get_length = |index| get_usize(&self.main_stream, SUBDOCUMENT_LENGTHS_OFFSET + index * 4).unwrap_or(0);
        let start = (0..subdocument as usize).map(get_length).fold(0, usize::saturating_add);
        start..start.saturating_add(get_length(subdocument as usize))
    }

    /// The stories into which `structure` divides `subdocument`, with positions in the whole text.
    pub fn get_stories(&self, subdocument: Subdocument, structure: Structure, data_size: usize) -> Vec<RangeEntry<'_>> {
        let bounds = self.get_subdocument_range(subdocument);
        let translate = |position: usize| bounds.start.saturating_add(position).min(bounds.end);
        let mut entries = self.get_range_entries(structure, data_size);
        for entry in &mut entries {
            entry.range = translate(entry.range.start)..translate(entry.range.end);
        }
        entries
    }
}

/// A position below its predecessor is raised to it, so that the ranges never overlap.
pub fn parse_range_entries(bytes: &[u8], data_size: usize) -> Vec<RangeEntry<'_>> {
    let entry_count = bytes.len().saturating_sub(4) / (4 + data_size);
    let mut start = get_usize(bytes, 0).unwrap_or(0);
    let parse_entry = |index: usize| {
        let end = get_usize(bytes, (index + 1) * 4)?.max(start);
        let data = get_slice(bytes, (entry_count + 1) * 4 + index * data_size, data_size)?;
        Some(RangeEntry { range: std::mem::replace(&mut start, end)..end, data })
    };
    (0..entry_count).map_while(parse_entry).collect()
}
