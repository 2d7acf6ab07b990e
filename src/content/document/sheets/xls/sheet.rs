//! The substream of an XLS worksheet.

use std::collections::{HashMap, HashSet};

use super::globals::Globals;
use super::record::{BOF, EOF, Record, StringEncoding};
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::model::OmissionKind;
use crate::content::document::sheets::binary::{ByteReader, convert_error_code};
use crate::content::document::sheets::cell::{Cell, CellValue, StoredValue};
use crate::content::document::sheets::page_margins::parse_margin_codes;
use crate::content::document::sheets::reference::Position;
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::visitor::{Annotation, MarginKind};

const FORMULA: u16 = 0x0006;
const HEADER: u16 = 0x0014;
const FOOTER: u16 = 0x0015;
const NOTE: u16 = 0x001C;
const OBJECT: u16 = 0x005D;
const COLUMN_INFO: u16 = 0x007D;
const MULTIPLE_RK: u16 = 0x00BD;
const RICH_LABEL: u16 = 0x00D6;
const MERGED_RANGES: u16 = 0x00E5;
const SHARED_LABEL: u16 = 0x00FD;
const OBJECT_TEXT: u16 = 0x01B6;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const BOOLEAN_OR_ERROR: u16 = 0x0205;
const FORMULA_STRING: u16 = 0x0207;
const ROW: u16 = 0x0208;
const RK: u16 = 0x027E;

const CHART_OBJECT: u16 = 0x05;
const PICTURE_OBJECT: u16 = 0x08;
const COMMENT_OBJECT: u16 = 0x19;

/// Returns the length of the substream at the start of `bytes`.
pub fn read_sheet(bytes: &[u8], globals: &Globals, builder: &mut RowBuilder) -> Result<usize> {
    let mut stream = ByteReader(bytes);
    if Record::read(&mut stream)?.kind != BOF {
        return Err(DocumentError::from_parser("a sheet does not start at its offset"));
    }
    let mut content = SheetContent::default();
    // An embedded chart is a nested substream, with cell records for its cached values.
    let mut depth = 1;
    while depth > 0 {
        let mut record = Record::read(&mut stream)?;
        match record.kind {
            BOF => depth += 1,
            EOF => depth -= 1,
            _ if depth == 1 => content.read_record(&mut record, globals, builder)?,
            _ => {}
        }
    }
    content.cells.sort_by_key(|&(row_index, _)| row_index);
    for (row_index, cell) in content.cells {
        builder.add_cell(row_index, content.hidden_rows.contains(&row_index), cell)?;
    }
    Ok(bytes.len() - stream.0.len())
}

/// Cells are collected first, because merged ranges follow them and some writers do not sort them.
#[derive(Default)]
struct SheetContent {
    /// Each cell with its row index.
    cells: Vec<(u32, Cell)>,
    hidden_rows: HashSet<u32>,
    /// The position and style index of the last formula, whose string result is in a later record.
    last_formula: Option<(Position, u32)>,
    /// The type and id of the last drawing object, whose text is in a later record.
    last_object: (u16, u16),
    comment_texts_by_id: HashMap<u16, String>,
}

impl SheetContent {
    fn read_record(&mut self, record: &mut Record, globals: &Globals, builder: &mut RowBuilder) -> Result<()> {
        let data = &mut record.data;
        match record.kind {
            NUMBER | RK | LABEL | RICH_LABEL | SHARED_LABEL | BOOLEAN_OR_ERROR | FORMULA => {
                let (position, style_index) = (read_position(data)?, data.read_u16()?.into());
                self.last_formula = (record.kind == FORMULA).then_some((position, style_index));
                self.add_cell(position, style_index, read_value(record, globals)?, globals);
            }
            FORMULA_STRING if let Some((position, style_index)) = self.last_formula.take() => {
                let value = CellValue::Text(record.read_string(globals.encoding)?.into());
                self.add_cell(position, style_index, value.into(), globals);
            }
            MULTIPLE_RK => {
                let mut position = read_position(data)?;
                while data.0.len() >= 6 {
                    let style_index = data.read_u16()?.into();
                    self.add_cell(position, style_index, CellValue::Number(data.read_rk_number()?).into(), globals);
                    position.column_index += 1;
                }
            }
            ROW => {
                let row_index = data.read_u16()?.into();
                if data.skip(10)?.read_u8()? & 0x20 != 0 {
                    self.hidden_rows.insert(row_index);
                }
            }
            COLUMN_INFO => {
                let (first_index, last_index) = (data.read_u16()?, data.read_u16()?);
                if data.skip(4)?.read_u8()? & 1 != 0 {
                    builder.hide_columns(first_index.into(), last_index.into());
                }
            }
            HEADER | FOOTER if !data.is_empty() => read_margin(record, globals.encoding, builder),
            MERGED_RANGES => read_merged_ranges(data, builder)?,
            OBJECT | OBJECT_TEXT | NOTE => {
                if let Some(annotation) = self.read_annotation(record, globals.encoding)? {
                    builder.add_annotation(annotation);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_cell(&mut self, position: Position, style_index: u32, value: StoredValue, globals: &Globals) {
        self.cells.push((position.row_index, globals.styles.create_cell(position.column_index, style_index, value)));
    }

    fn read_annotation(&mut self, record: &mut Record, encoding: StringEncoding) -> Result<Option<Annotation>> {
        match record.kind {
            OBJECT => {
                self.last_object = (record.data.skip(4)?.read_u16()?, record.data.read_u16()?);
                Ok(match self.last_object.0 {
                    CHART_OBJECT => Some(Annotation::Chart { label: "Chart".into(), table: String::new() }),
                    PICTURE_OBJECT => Some(Annotation::Image { alt_text: String::new() }),
                    _ => None,
                })
            }
            OBJECT_TEXT => {
                let length = record.data.skip(10)?.read_u16()?.into();
                if length == 0 {
                    return Ok(None);
                }
                record.start_continuation()?;
                let text = record.read_characters(length, encoding)?;
                if let (COMMENT_OBJECT, id) = self.last_object {
                    self.comment_texts_by_id.insert(id, text);
                    return Ok(None);
                }
                Ok(Some(Annotation::TextBox { text }))
            }
            _ => self.read_note(record, encoding).map(Some),
        }
    }

    /// A BIFF8 note has its author and the id of the object with its text. A BIFF5 note has only its text.
    fn read_note(&mut self, record: &mut Record, encoding: StringEncoding) -> Result<Annotation> {
        let cell_reference = read_position(&mut record.data)?.to_reference();
        if let StringEncoding::CodePage(_) = encoding {
            let length = usize::from(record.data.read_u16()?).min(record.data.0.len());
            let text = record.read_characters(length, encoding)?;
            return Ok(Annotation::Comment { author: "".into(), cell_reference, text });
        }
        let text = self.comment_texts_by_id.remove(&record.data.skip(2)?.read_u16()?).unwrap_or_default();
        Ok(Annotation::Comment {
            author: record.read_string(encoding).unwrap_or_default().into(),
            cell_reference,
            text,
        })
    }
}

fn read_margin(record: &mut Record, encoding: StringEncoding, builder: &mut RowBuilder) {
    let kind = if record.kind == HEADER { MarginKind::Header } else { MarginKind::Footer };
    let source = match encoding {
        StringEncoding::Unicode => record.read_string(encoding),
        StringEncoding::CodePage(_) => record.read_short_string(encoding),
    };
    match source {
        Ok(source) => builder.add_margin(kind, parse_margin_codes(&source)),
        Err(_) => builder.add_omission(OmissionKind::Damaged { name: Some("header or footer".into()) }),
    }
}

fn read_position(data: &mut ByteReader) -> Result<Position> {
    Ok(Position { row_index: data.read_u16()?.into(), column_index: data.read_u16()?.into() })
}

fn read_merged_ranges(data: &mut ByteReader, builder: &mut RowBuilder) -> Result<()> {
    data.skip(2)?;
    while data.0.len() >= 8 {
        let (row_index, last_row_index) = (data.read_u16()?.into(), data.read_u16()?.into());
        builder.add_merged_range(Position { row_index, column_index: data.read_u16()?.into() }, last_row_index);
        data.skip(2)?;
    }
    Ok(())
}

fn read_value(record: &mut Record, globals: &Globals) -> Result<StoredValue> {
    let data = &mut record.data;
    let value = match record.kind {
        NUMBER => CellValue::Number(data.read_f64()?),
        RK => CellValue::Number(data.read_rk_number()?),
        SHARED_LABEL => return globals.strings.get_value(data.read_u32()?),
        BOOLEAN_OR_ERROR => match data.read_array()? {
            [flag, 0] => CellValue::Boolean(flag != 0),
            [code, _] => convert_error_code(code),
        },
        // A result that is not a number is encoded as a NaN.
        FORMULA => match data.read_array()? {
            [1, _, flag, _, _, _, 0xFF, 0xFF] => CellValue::Boolean(flag != 0),
            [2, _, code, _, _, _, 0xFF, 0xFF] => convert_error_code(code),
            [.., 0xFF, 0xFF] => CellValue::Text("".into()),
            bytes => CellValue::Number(f64::from_le_bytes(bytes)),
        },
        _ => CellValue::Text(record.read_string(globals.encoding)?.into()),
    };
    Ok(value.into())
}
