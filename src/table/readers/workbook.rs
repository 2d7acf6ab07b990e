//! The sheets of a workbook as tables.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::cell_buffer::CellBuffer;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::document::DocumentError;
use crate::content::document::sheets::SheetStructure;
use crate::content::document_format::DocumentFormat;
use crate::content::secrets::Redaction;
use crate::content::tables::client;
use crate::content::tables::encoding::{CellBlock, CellDecoder};
use crate::content::tables::layout::make_unique_names;
use crate::content::tables::sheets::SheetTable;
use crate::table::error::TableError;
use crate::table::row::{Cell, ReadReport, RowReader, RowVisitor, TableSchema};

/// Visible sheets with data rows come first, and otherwise the order is that of the tabs.
pub fn open_workbook(
    source: &TextSource,
    format: DocumentFormat,
    deadline: &Deadline,
) -> Result<Vec<Box<dyn RowReader>>> {
    let mut sheets = client::read_sheets(source, format, deadline)?.ok_or(TableError::NotWorkbook)?;
    sheets.sort_by_key(|(sheet, _)| (sheet.is_hidden, sheet.structure.summary.data_row_count == 0));
    let open_sheet = |(sheet, block)| Ok(Box::new(SheetReader::new(sheet, block, source.redaction, deadline)?) as _);
    sheets.into_iter().map(open_sheet).collect()
}

struct SheetReader {
    schema: TableSchema,
    structure: SheetStructure,
    block: CellBlock,
}

#[derive(Default)]
struct SheetRow<'a> {
    number: u64,
    is_hidden: bool,
    /// With their column indexes in the sheet.
    cells: Vec<(usize, Cell<'a>)>,
}

impl<'a> SheetRow<'a> {
    fn decode(&mut self, decoder: &mut CellDecoder<'a>) -> Option<()> {
        self.number = decoder.read_number()?;
        self.is_hidden = decoder.read_number()? == 1;
        self.cells.clear();
        for _ in 0..decoder.read_number()? {
            self.cells.push((decoder.read_number()? as usize, decoder.read_cell()?));
        }
        Some(())
    }

    fn find_cell(&self, column_index: usize) -> Option<Cell<'a>> {
        let position = self.cells.binary_search_by_key(&column_index, |(index, _)| *index).ok()?;
        Some(self.cells[position].1)
    }
}

impl SheetReader {
    fn new(sheet: SheetTable, block: CellBlock, redaction: Redaction, deadline: &Deadline) -> Result<Self> {
        let structure = sheet.structure;
        let schema = TableSchema {
            name: redaction.redact(&sheet.name).into(),
            format: sheet.format,
            column_names: make_unique_names(structure.column_names.iter().map(|name| redaction.redact(name))),
            has_generated_names: !structure.has_header,
            preamble_row_count: structure.preamble_row_count,
            ..TableSchema::default()
        };
        let mut reader = Self { schema, structure, block };
        if sheet.has_missing_values {
            reader.schema.unreadable_column_indexes = reader.find_unreadable_columns(deadline)?;
        }
        Ok(reader)
    }

    fn find_unreadable_columns(&self, deadline: &Deadline) -> Result<Vec<usize>> {
        let mut indexes = BTreeSet::new();
        self.visit_data_rows(deadline, |row| {
            let missing_cells = row.cells.iter().filter(|(_, cell)| *cell == Cell::Null);
            indexes.extend(missing_cells.map(|(index, _)| index.saturating_sub(self.structure.first_column_index)));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(indexes.into_iter().collect())
    }

    fn visit_data_rows(
        &self,
        deadline: &Deadline,
        mut visit: impl FnMut(&SheetRow) -> Result<ControlFlow<()>>,
    ) -> Result<ReadReport> {
        let excluded_rows = &self.structure.summary.excluded_rows;
        let mut report = ReadReport { excluded_rows: excluded_rows.clone(), ..ReadReport::default() };
        let (mut decoder, mut row) = (self.block.decode(), SheetRow::default());
        while !decoder.is_at_end() {
            row.decode(&mut decoder).ok_or(DocumentError::ParserCrashed)?;
            if row.number % 1024 == 0 {
                deadline.check()?;
            }
            report.line_count = row.number;
            let is_excluded = excluded_rows.binary_search_by_key(&row.number, |row| row.line).is_ok();
            if is_excluded || row.number <= self.structure.header_row_number.into() {
                continue;
            }
            report.hidden_row_count += u64::from(row.is_hidden);
            if visit(&row)?.is_break() {
                break;
            }
        }
        Ok(report)
    }
}

impl RowReader for SheetReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn read_partition(
        &self,
        _: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let mut unreadable_indexes = self.schema.unreadable_column_indexes.clone();
        unreadable_indexes.retain(|index| column_indexes.contains(index));
        let mut buffer = CellBuffer::default();
        self.visit_data_rows(deadline, |row| {
            let find_cell = |index: &usize| row.find_cell(self.structure.first_column_index + index);
            if let Some(&index) = unreadable_indexes.iter().find(|index| find_cell(index) == Some(Cell::Null)) {
                let (sheet, column) = (self.schema.name.clone(), self.schema.column_names[index].clone());
                return Err(TableError::MissingFormulaValue { sheet, column, row_number: row.number }.into());
            }
            let cells = column_indexes.iter().map(|index| find_cell(index).unwrap_or(Cell::Null));
            Ok(buffer.visit_row(row.number, cells, visit))
        })
    }
}
