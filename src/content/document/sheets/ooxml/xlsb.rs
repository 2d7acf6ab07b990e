//! The binary parts of an XLSB workbook, as [MS-XLSB] specifies them.

use super::workbook::{Comment, PartParser, SheetContext, Workbook};
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::package::Package;
use crate::content::document::sheets::binary::{ByteReader, convert_error_code, read_font};
use crate::content::document::sheets::cell::{CellValue, StoredValue};
use crate::content::document::sheets::page_margins::parse_margin_codes;
use crate::content::document::sheets::reference::Position;
use crate::content::document::sheets::rich_text::{TextRuns, parse_binary_runs};
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::shared_strings::SharedStrings;
use crate::content::document::sheets::styles::{StyleRecord, StyleRecords};
use crate::content::document::sheets::visitor::{MarginKind, SheetInfo};

const ROW_HEADER: u32 = 0;
const CELL_BLANK: u32 = 1;
const CELL_RK: u32 = 2;
const CELL_ERROR: u32 = 3;
const CELL_BOOLEAN: u32 = 4;
const CELL_REAL: u32 = 5;
const CELL_STRING: u32 = 6;
const CELL_SHARED_STRING: u32 = 7;
const FORMULA_STRING: u32 = 8;
const FORMULA_NUMBER: u32 = 9;
const FORMULA_BOOLEAN: u32 = 10;
const FORMULA_ERROR: u32 = 11;
/// The short records are those from `CELL_BLANK` to `CELL_SHARED_STRING` without the column index.
const SHORT_BLANK: u32 = 12;
const SHORT_SHARED_STRING: u32 = 18;
const SHARED_STRING_ITEM: u32 = 19;
const FONT: u32 = 43;
const NUMBER_FORMAT: u32 = 44;
const STYLE: u32 = 47;
const COLUMN_INFO: u32 = 60;
const CELL_RICH_STRING: u32 = 62;
const WORKBOOK_PROPERTIES: u32 = 153;
const SHEET_ENTRY: u32 = 156;
const MERGED_RANGE: u32 = 176;
const HEADERS_AND_FOOTERS: u32 = 479;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;
const COMMENT_AUTHOR: u32 = 632;
const BEGIN_COMMENT: u32 = 635;
const COMMENT_TEXT: u32 = 637;

const FONT_SCRIPT_OFFSET: usize = 6;

pub struct XlsbParser;

impl PartParser for XlsbParser {
    const EXTENSION: &str = "bin";

    fn read_workbook(package: &mut Package, name: &str) -> Result<Workbook> {
        let mut workbook = Workbook::default();
        for_each_record(&package.read_bytes(name)?, |kind, data| {
            match kind {
                WORKBOOK_PROPERTIES => workbook.is_1904 = data.read_u8()? & 1 != 0,
                SHEET_ENTRY => {
                    let is_hidden = data.read_u32()? != 0;
                    let relationship_id = read_string(data.skip(4)?)?;
                    let sheet = SheetInfo { name: read_string(data)?, is_hidden, is_chart: false };
                    workbook.sheets.push((sheet, relationship_id));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(workbook)
    }

    fn read_shared_strings(package: &mut Package, name: &str, fonts: &[TextStyle]) -> Result<SharedStrings> {
        let mut strings = SharedStrings::default();
        for_each_record(&package.read_bytes(name)?, |kind, data| {
            if kind == SHARED_STRING_ITEM {
                let (text, runs) = read_rich_string(data, fonts)?;
                strings.push(&text, runs);
            }
            Ok(())
        })?;
        Ok(strings)
    }

    fn read_styles(package: &mut Package, name: &str) -> Result<StyleRecords> {
        let mut records = StyleRecords::default();
        let mut is_in_cell_styles = false;
        for_each_record(&package.read_bytes(name)?, |kind, data| {
            match kind {
                NUMBER_FORMAT => {
                    records.format_codes.insert(data.read_u16()?.into(), read_string(data)?);
                }
                BEGIN_CELL_STYLES | END_CELL_STYLES => is_in_cell_styles = kind == BEGIN_CELL_STYLES,
                FONT => records.fonts.push(read_font(data, FONT_SCRIPT_OFFSET)?),
                STYLE if is_in_cell_styles => {
                    let (format_id, font_index) =
                        (data.skip(2)?.read_u16()?.into(), data.read_u16().unwrap_or(0).into());
                    records.cell_styles.push(StyleRecord { format_id, font_index });
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(records)
    }

    fn read_sheet(package: &mut Package, name: &str, context: &SheetContext, builder: &mut RowBuilder) -> Result<()> {
        let bytes = package.read_bytes(name)?;
        read_layout(&bytes, builder)?;
        let (mut row_index, mut is_row_hidden, mut next_column_index) = (0, false, 0);
        for_each_record(&bytes, |kind, data| {
            let (kind, column_index) = match kind {
                ROW_HEADER => {
                    (row_index, next_column_index) = (data.read_u32()?, 0);
                    is_row_hidden = data.skip(7)?.read_u8()? & 0x10 != 0;
                    return Ok(());
                }
                CELL_BLANK..=FORMULA_ERROR | CELL_RICH_STRING => (kind, data.read_u32()?),
                SHORT_BLANK..=SHORT_SHARED_STRING => (kind - SHORT_BLANK + CELL_BLANK, next_column_index),
                _ => return Ok(()),
            };
            next_column_index = column_index.saturating_add(1);
            let style_index = data.read_u32()? & 0xFF_FFFF;
            let Some(value) = read_value(kind, data, &context.strings)? else { return Ok(()) };
            builder.add_cell(row_index, is_row_hidden, context.styles.create_cell(column_index, style_index, value))
        })
    }

    fn read_comments(package: &mut Package, name: &str) -> Result<Vec<Comment>> {
        let (mut authors, mut comments) = (Vec::new(), Vec::new());
        for_each_record(&package.read_bytes(name)?, |kind, data| {
            match kind {
                COMMENT_AUTHOR => authors.push(read_string(data)?.into()),
                BEGIN_COMMENT => {
                    let author = authors.get(data.read_u32()? as usize).cloned().unwrap_or_default();
                    let cell_reference = read_range(data)?.0.to_reference();
                    comments.push(Comment { author, cell_reference, text: String::new() });
                }
                COMMENT_TEXT if let Some(comment) = comments.last_mut() => comment.text = read_string(data.skip(1)?)?,
                _ => {}
            }
            Ok(())
        })?;
        Ok(comments)
    }
}

/// Merged ranges follow the cells. This pass reads only the headers of the cell records.
fn read_layout(bytes: &[u8], builder: &mut RowBuilder) -> Result<()> {
    for_each_record(bytes, |kind, data| {
        match kind {
            MERGED_RANGE => {
                let (first, last_row_index) = read_range(data)?;
                builder.add_merged_range(first, last_row_index);
            }
            HEADERS_AND_FOOTERS => {
                data.skip(2)?;
                // For odd, even and first pages.
                for kind in [[MarginKind::Header, MarginKind::Footer]; 3].concat() {
                    builder.add_margin(kind, parse_margin_codes(&read_string(data)?));
                }
            }
            COLUMN_INFO => {
                let (first_index, last_index) = (data.read_u32()?, data.read_u32()?);
                if data.skip(8)?.read_u8()? & 1 != 0 {
                    builder.hide_columns(first_index, last_index);
                }
            }
            _ => {}
        }
        Ok(())
    })
}

fn read_value(kind: u32, data: &mut ByteReader, strings: &SharedStrings) -> Result<Option<StoredValue>> {
    let value = match kind {
        CELL_RK => CellValue::Number(data.read_rk_number()?),
        CELL_REAL | FORMULA_NUMBER => CellValue::Number(data.read_f64()?),
        CELL_ERROR | FORMULA_ERROR => convert_error_code(data.read_u8()?),
        CELL_BOOLEAN | FORMULA_BOOLEAN => CellValue::Boolean(data.read_u8()? != 0),
        CELL_STRING | FORMULA_STRING => CellValue::Text(read_string(data)?.into()),
        CELL_RICH_STRING => CellValue::Text(read_string(data.skip(1)?)?.into()),
        CELL_SHARED_STRING => return strings.get_value(data.read_u32()?).map(Some),
        _ => return Ok(None),
    };
    Ok(Some(value.into()))
}

/// Returns the first cell and the last row index.
fn read_range(data: &mut ByteReader) -> Result<(Position, u32)> {
    let (row_index, last_row_index, column_index) = (data.read_u32()?, data.read_u32()?, data.read_u32()?);
    Ok((Position { row_index, column_index }, last_row_index))
}

fn read_rich_string(data: &mut ByteReader, fonts: &[TextStyle]) -> Result<(String, TextRuns)> {
    let has_runs = data.read_u8()? & 1 != 0;
    let text = read_string(data)?;
    let run_count = if has_runs { data.read_u32()? as usize } else { 0 };
    let runs = parse_binary_runs(&text, data.read_bytes(run_count.saturating_mul(4))?, fonts);
    Ok((text, runs))
}

/// A null string is returned as an empty one.
fn read_string(data: &mut ByteReader) -> Result<String> {
    match data.read_u32()? {
        u32::MAX => Ok(String::new()),
        unit_count => Ok(String::from_utf16le_lossy(data.read_bytes((unit_count as usize).saturating_mul(2))?)),
    }
}

fn for_each_record(bytes: &[u8], mut visit: impl FnMut(u32, &mut ByteReader) -> Result<()>) -> Result<()> {
    let mut reader = ByteReader(bytes);
    while !reader.is_empty() {
        let kind = read_varint(&mut reader)?;
        let length = read_varint(&mut reader)?;
        visit(kind, &mut ByteReader(reader.read_bytes(length as usize)?))?;
    }
    Ok(())
}

/// Up to four bytes, with seven bits in each.
fn read_varint(reader: &mut ByteReader) -> Result<u32> {
    let mut value = 0;
    for shift in [0, 7, 14, 21] {
        let byte = reader.read_u8()?;
        value |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Ok(value)
}
