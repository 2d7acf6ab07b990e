//! Property modifiers (`Sprm`), and the character and paragraph properties that they set.

use crate::content::document::legacy::binary::{ByteReader, get_u16, get_u32, get_usize};
use crate::content::document::legacy::story::classify_baseline_offset;
use crate::content::document::legacy::table::CellLayout;
use crate::content::document::markdown::{TextPosition, TextStyle};

const DELETED: u16 = 0x0800;
const FIELD_DATA: u16 = 0x0806;
const STRIKE: u16 = 0x0837;
const HIDDEN: u16 = 0x083C;
const DOUBLE_STRIKE: u16 = 0x2A53;
const SCRIPT: u16 = 0x2A48;
const BASELINE_OFFSET: u16 = 0x4845;
const FONT: u16 = 0x4A4F;
const DATA_OFFSET: u16 = 0x6A03;
const SYMBOL: u16 = 0x6A09;
pub const CHARACTER_STYLE: u16 = 0x4A30;

const IN_TABLE: u16 = 0x2416;
const ROW_END: u16 = 0x2417;
const INNER_CELL_END: u16 = 0x244B;
const INNER_ROW_END: u16 = 0x244C;
const LIST_LEVEL: u16 = 0x260A;
const OUTLINE_LEVEL: u16 = 0x2640;
const LIST_INSTANCE: u16 = 0x460B;
const TABLE_DEPTH: u16 = 0x6649;
const TAB_STOPS: u16 = 0xC615;
const ROW_DEFINITION: u16 = 0xD608;
const VERTICAL_MERGE: u16 = 0xD62B;
pub const PARAGRAPH_STYLE: u16 = 0x4600;
/// The operand is the offset of the paragraph's modifiers in the data stream.
pub const EXTERNAL_MODIFIERS: [u16; 2] = [0x6645, 0x6646];

#[derive(Clone, Copy)]
pub struct Modifier<'a> {
    pub code: u16,
    pub operand: &'a [u8],
}

impl Modifier<'_> {
    pub fn get_byte(self) -> u8 {
        self.operand.first().copied().unwrap_or(0)
    }

    pub fn get_word(self) -> u16 {
        get_u16(self.operand, 0).unwrap_or(0)
    }

    fn resolve_toggle(self, style_value: bool) -> bool {
        match self.get_byte() {
            0x80 => style_value,
            0x81 => !style_value,
            value => value != 0,
        }
    }
}

pub fn iterate_modifiers(bytes: &[u8]) -> impl Iterator<Item = Modifier<'_>> {
    let mut reader = ByteReader::new(bytes);
    std::iter::from_fn(move || {
        let code = reader.read_u16()?;
        let length = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            _ if code == ROW_DEFINITION => usize::from(reader.read_u16()?).saturating_sub(1),
            _ => match reader.read_u8()? {
                255 if code == TAB_STOPS => measure_tab_stops(reader.remaining)?,
                length => length.into(),
            },
        };
        Some(Modifier { code, operand: reader.read_bytes(length)? })
    })
}

/// The operand has a counted list of 4-byte deletions, and then one of 3-byte insertions.
fn measure_tab_stops(operand: &[u8]) -> Option<usize> {
    let deletions_length = 1 + usize::from(*operand.first()?) * 4;
    Some(deletions_length + 1 + usize::from(*operand.get(deletions_length)?) * 3)
}

/// The modifier code for the 7-bit index that a piece stores instead.
pub fn expand_piece_modifier(index: u8) -> Option<u16> {
    Some(match index {
        0x0C => LIST_LEVEL,
        0x18 => IN_TABLE,
        0x19 => ROW_END,
        0x41 => DELETED,
        0x47 => FIELD_DATA,
        0x57 => STRIKE,
        0x5C => HIDDEN,
        0x68 => SCRIPT,
        0x73 => DOUBLE_STRIKE,
        0x78 => OUTLINE_LEVEL,
        _ => return None,
    })
}

#[derive(Clone, Copy, Default)]
pub struct CharacterProperties {
    pub is_deleted: bool,
    is_struck_out: bool,
    is_double_struck_out: bool,
    is_hidden: bool,
    script: Option<TextPosition>,
    baseline_offset: i16,
    pub font_index: Option<u16>,
    /// The font index and code unit that replace the character.
    pub symbol: Option<(u16, u16)>,
    /// Where the picture or field data of the character is in the data stream.
    pub data_offset: Option<usize>,
    pub has_field_data: bool,
}

impl CharacterProperties {
    /// A toggle in `modifier` is relative to `style`.
    pub fn apply_modifier(&mut self, modifier: Modifier, style: Self) {
        match modifier.code {
            DELETED => self.is_deleted = modifier.resolve_toggle(false),
            STRIKE => self.is_struck_out = modifier.resolve_toggle(style.is_struck_out),
            DOUBLE_STRIKE => self.is_double_struck_out = modifier.resolve_toggle(style.is_double_struck_out),
            HIDDEN => self.is_hidden = modifier.resolve_toggle(style.is_hidden),
            SCRIPT => {
                self.script = match modifier.get_byte() {
                    1 => Some(TextPosition::Superscript),
                    2 => Some(TextPosition::Subscript),
                    _ => None,
                }
            }
            BASELINE_OFFSET => self.baseline_offset = modifier.get_word().cast_signed(),
            FONT => self.font_index = Some(modifier.get_word()),
            SYMBOL => self.symbol = get_u16(modifier.operand, 2).map(|unit| (modifier.get_word(), unit)),
            DATA_OFFSET => self.data_offset = get_usize(modifier.operand, 0),
            FIELD_DATA => self.has_field_data = modifier.resolve_toggle(false),
            _ => {}
        }
    }

    pub fn to_text_style(self) -> TextStyle {
        TextStyle {
            is_struck_out: self.is_struck_out || self.is_double_struck_out || self.is_deleted,
            is_hidden: self.is_hidden,
            position: self.script.unwrap_or(classify_baseline_offset(self.baseline_offset.into())),
        }
    }
}

#[derive(Clone, Default)]
pub struct ParagraphProperties {
    pub style_index: u16,
    pub heading_level: Option<usize>,
    pub list_instance_id: u32,
    pub list_level: usize,
    is_in_table: bool,
    table_depth: usize,
    pub is_inner_cell_end: bool,
    pub is_row_end: bool,
    pub cell_layouts: Vec<CellLayout>,
}

impl ParagraphProperties {
    pub fn apply_modifier(&mut self, modifier: Modifier) {
        let value = modifier.get_byte();
        match modifier.code {
            OUTLINE_LEVEL => self.heading_level = (value < 9).then_some(usize::from(value) + 1),
            // A negative identifier names the same list, without its indentation.
            LIST_INSTANCE => self.list_instance_id = modifier.get_word().cast_signed().unsigned_abs().into(),
            LIST_LEVEL => self.list_level = value.into(),
            IN_TABLE => self.is_in_table = value != 0,
            TABLE_DEPTH => self.table_depth = get_u32(modifier.operand, 0).unwrap_or(0) as usize,
            INNER_CELL_END => self.is_inner_cell_end = value != 0,
            ROW_END | INNER_ROW_END => self.is_row_end = value != 0,
            ROW_DEFINITION => self.cell_layouts = parse_row_definition(modifier.operand).unwrap_or_default(),
            VERTICAL_MERGE => {
                if let Some(layout) = self.cell_layouts.get_mut(usize::from(value)) {
                    layout.is_merged_with_above = modifier.operand.get(1) == Some(&1);
                }
            }
            _ => {}
        }
    }

    /// Word 97 has no nested tables and stores no depth.
    pub fn get_table_depth(&self) -> usize {
        self.table_depth.max(self.is_in_table.into())
    }
}

/// The operand has a cell count, the cell edges, and a 20-byte `TC80` for some or all of the cells.
fn parse_row_definition(operand: &[u8]) -> Option<Vec<CellLayout>> {
    let mut reader = ByteReader::new(operand);
    let cell_count = usize::from(reader.read_u8()?);
    let edges = reader.read_bytes((cell_count + 1) * 2)?;
    let parse_cell = |index| {
        let flags = get_u16(reader.remaining, index * 20).unwrap_or(0);
        let left_edge = get_u16(edges, index * 2)?.cast_signed().into();
        Some(CellLayout { left_edge, is_merged_with_above: (flags >> 5) & 3 == 1 })
    };
    (0..cell_count).map(parse_cell).collect()
}
