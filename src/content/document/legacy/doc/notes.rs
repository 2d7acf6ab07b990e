//! The marks of footnotes and endnotes, by the formats of the document and of its sections.

use super::file::{RangeEntry, Structure, WordFile};
use super::properties::iterate_modifiers;
use crate::content::document::legacy::binary::{ByteReader, get_u16, get_usize};
use crate::content::document::legacy::numbering::convert_format_code;
use crate::content::document::legacy::story::NoteKind;
use crate::content::document::markup::note::{NoteCounter, NoteFormat};

const SECTION_ENTRY_SIZE: usize = 12;
const RESTART_IN_SECTION: u16 = 1;
/// The modifiers of a section are far shorter. The limit keeps sections that share them linear in time.
const MAX_SECTION_MODIFIER_BYTES: usize = 2048;

/// Where the format of one kind of note is stored.
struct FormatFields {
    default: NoteFormat,
    /// In the document properties: 2 bits of restart rule and 14 of start number.
    start_offset: usize,
    style_offset: usize,
    /// The codes of the section modifiers.
    restart_code: u16,
    start_code: u16,
    style_code: u16,
}

const FOOTNOTE_FIELDS: FormatFields = FormatFields {
    default: NoteFormat::FOOTNOTE_DEFAULT,
    start_offset: 2,
    style_offset: 492,
    restart_code: 0x303C,
    start_code: 0x503F,
    style_code: 0x5040,
};
const ENDNOTE_FIELDS: FormatFields = FormatFields {
    default: NoteFormat::ENDNOTE_DEFAULT,
    start_offset: 52,
    style_offset: 494,
    restart_code: 0x303E,
    start_code: 0x5041,
    style_code: 0x5042,
};

/// The mark of each of `references`, or `None` if the character at the reference is a custom mark.
pub fn list_note_marks(file: &WordFile, kind: NoteKind, references: &[RangeEntry]) -> Vec<Option<String>> {
    let fields = match kind {
        NoteKind::Footnote => &FOOTNOTE_FIELDS,
        NoteKind::Endnote => &ENDNOTE_FIELDS,
    };
    let document_format = read_document_format(file.get_structure(Structure::DocumentProperties), fields);
    let mut counter = NoteCounter::new(document_format);
    let mut sections = file.get_range_entries(Structure::Sections, SECTION_ENTRY_SIZE).into_iter().peekable();
    let mut marks = Vec::new();
    for reference in references {
        while let Some(section) = sections.next_if(|section| section.range.start <= reference.range.start) {
            let modifiers = find_section_modifiers(file, &section).unwrap_or_default();
            counter.start_section(apply_section_modifiers(modifiers, fields, document_format));
        }
        let is_numbered = get_u16(reference.data, 0) != Some(0);
        marks.push(is_numbered.then(|| counter.count_note()));
    }
    marks
}

fn read_document_format(properties: &[u8], fields: &FormatFields) -> NoteFormat {
    let mut format = fields.default;
    if let Some(bits) = get_u16(properties, fields.start_offset) {
        format.restarts_in_section = bits & 3 == RESTART_IN_SECTION;
        format.start = u32::from(bits >> 2).max(1);
    }
    if let Some(&format_code) = properties.get(fields.style_offset) {
        format.style = convert_format_code(format_code);
    }
    format
}

fn find_section_modifiers<'a>(file: &'a WordFile, section: &RangeEntry) -> Option<&'a [u8]> {
    let modifiers = ByteReader::new(file.main_stream.get(get_usize(section.data, 2)?..)?).read_array(1)?;
    Some(&modifiers[..modifiers.len().min(MAX_SECTION_MODIFIER_BYTES)])
}

fn apply_section_modifiers(modifiers: &[u8], fields: &FormatFields, mut format: NoteFormat) -> NoteFormat {
    for modifier in iterate_modifiers(modifiers) {
        match modifier.code {
            code if code == fields.restart_code => {
                format.restarts_in_section = u16::from(modifier.get_byte()) == RESTART_IN_SECTION
            }
            code if code == fields.start_code => format.start = modifier.get_word().into(),
            code if code == fields.style_code => format.style = convert_format_code(modifier.get_byte()),
            _ => {}
        }
    }
    format
}
