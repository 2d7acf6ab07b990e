//! Encodes the sheets of a workbook as tables.

use jiff::civil::Time;
use serde::{Deserialize, Serialize};

use super::encoding::{Cell, CellBlock};
use crate::content::document::sheets::{
    self, Annotation, CellValue, Row, SheetAnalyzer, SheetInfo, SheetStructure, WorkbookVisitor,
};
use crate::content::document::{DocumentError, OmissionKind, detect_workbook_format};
use crate::content::document_format::DocumentFormat;

type Result<T> = std::result::Result<T, DocumentError>;

/// Beyond this magnitude a 64-bit float does not hold every integer.
const MAX_EXACT_INTEGER: f64 = (1_u64 << 53) as f64;

/// Describes one block. Each row of the block is its number, 1 if it is hidden, its cell count, and then a column
/// index and a cell for each cell. A null cell is a formula for which the file stores no value.
#[derive(Serialize, Deserialize)]
pub struct SheetTable {
    pub name: String,
    pub format: String,
    pub is_hidden: bool,
    pub has_missing_values: bool,
    pub structure: SheetStructure,
}

/// `None` if the document is not a workbook. Sheets without cells are left out.
pub fn encode_workbook(format: DocumentFormat, bytes: &[u8]) -> Result<(Option<Vec<SheetTable>>, Vec<CellBlock>)> {
    let Some(format) = detect_workbook_format(format, bytes)? else { return Ok((None, Vec::new())) };
    let mut encoder = WorkbookEncoder { format: format!("{format:?}").to_lowercase(), ..WorkbookEncoder::default() };
    sheets::read_workbook(bytes, format, &mut encoder)?;
    Ok((Some(encoder.tables), encoder.blocks))
}

#[derive(Default)]
struct WorkbookEncoder {
    format: String,
    tables: Vec<SheetTable>,
    blocks: Vec<CellBlock>,
    /// The size of `blocks`.
    byte_count: usize,
    sheet: OpenSheet,
}

#[derive(Default)]
struct OpenSheet {
    name: String,
    is_hidden: bool,
    has_missing_values: bool,
    analyzer: SheetAnalyzer,
    block: CellBlock,
}

impl WorkbookVisitor for WorkbookEncoder {
    fn start_sheet(&mut self, sheet: &SheetInfo) -> Result<()> {
        self.sheet = OpenSheet { name: sheet.name.clone(), is_hidden: sheet.is_hidden, ..OpenSheet::default() };
        Ok(())
    }

    fn visit_row(&mut self, row: &Row) -> Result<()> {
        let sheet = &mut self.sheet;
        sheet.analyzer.add_row(row);
        for number in [row.number.into(), row.is_hidden.into(), row.cells.len() as u64] {
            sheet.block.write_number(number);
        }
        for cell in row.cells {
            sheet.block.write_number(cell.column_index.into());
            sheet.block.write_cell(convert_cell(cell, &mut String::new()));
            sheet.has_missing_values |= matches!(cell.value, CellValue::Formula(_));
        }
        sheet.block.end_row(self.byte_count)
    }

    fn end_sheet(&mut self, _: &[Annotation]) -> Result<()> {
        let OpenSheet { name, is_hidden, has_missing_values, analyzer, block } = std::mem::take(&mut self.sheet);
        if block.byte_count() > 0 {
            let (format, structure) = (self.format.clone(), analyzer.finish());
            self.tables.push(SheetTable { name, format, is_hidden, has_missing_values, structure });
            self.byte_count += block.byte_count();
            self.blocks.push(block);
        }
        Ok(())
    }

    fn add_omission(&mut self, _: OmissionKind) {}
}

fn convert_cell<'a>(cell: &'a sheets::Cell, display_text: &'a mut String) -> Cell<'a> {
    match &cell.value {
        CellValue::Number(number) if number.fract() != 0.0 || number.abs() >= MAX_EXACT_INTEGER => Cell::Real(*number),
        CellValue::Number(number) if !cell.is_zero_padded() => Cell::Integer(*number as i64),
        CellValue::Number(_) | CellValue::Duration(_) => {
            cell.write_display_text(display_text);
            Cell::Untyped(display_text)
        }
        CellValue::Text(text) | CellValue::Error(text) => Cell::Untyped(text.trim_ascii()),
        CellValue::Boolean(flag) => Cell::Boolean(*flag),
        CellValue::DateTime(datetime) if datetime.time() == Time::midnight() => Cell::Date(datetime.date()),
        CellValue::DateTime(datetime) => Cell::Timestamp(*datetime),
        CellValue::Formula(_) => Cell::Null,
    }
}
