//! Groups the cells that a parser finds into rows, and applies merged ranges and hidden columns to them.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::cell::Cell;
use super::reference::{MAX_COLUMN_COUNT, Position, check_column_index};
use super::visitor::{Annotation, MarginKind, Row, SheetInfo, WorkbookVisitor};
use crate::content::document::chart::Chart;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::format_table;
use crate::content::document::model::{OmissionKind, check_byte_count};

/// The cells that repeat counts and merged ranges may add to one workbook. Beyond it the read fails.
const MAX_COPIED_CELL_COUNT: u64 = 50_000_000;

pub struct RowBuilder<'a> {
    visitor: &'a mut dyn WorkbookVisitor,
    copied_cell_count: u64,
    /// The size of all chart tables, since many references can name one chart.
    chart_byte_count: usize,
    sheet: SheetState,
}

#[derive(Default)]
struct SheetState {
    row_index: u32,
    is_row_hidden: bool,
    cells: Vec<Cell>,
    /// By column index. It ends at the last hidden column.
    hidden_columns: Vec<bool>,
    /// The last row index of each merged range, by its first cell.
    merged_ranges: BTreeMap<Position, u32>,
    /// The first cell and the last row index of the merged ranges that have started.
    active_ranges: Vec<(Cell, u32)>,
    annotations: Vec<Annotation>,
    margins: HashSet<(MarginKind, Rc<str>)>,
}

impl<'a> RowBuilder<'a> {
    pub fn new(visitor: &'a mut dyn WorkbookVisitor) -> Self {
        Self { visitor, copied_cell_count: 0, chart_byte_count: 0, sheet: SheetState::default() }
    }

    pub fn start_sheet(&mut self, sheet: &SheetInfo) -> Result<()> {
        self.sheet = SheetState::default();
        self.visitor.start_sheet(sheet)
    }

    pub fn end_sheet(&mut self) -> Result<()> {
        self.flush_row()?;
        self.visitor.end_sheet(&self.sheet.annotations)
    }

    /// Both indices are inclusive.
    pub fn hide_columns(&mut self, first_index: u32, last_index: u32) {
        let end = last_index.saturating_add(1).min(MAX_COLUMN_COUNT) as usize;
        let columns = &mut self.sheet.hidden_columns;
        columns.resize(end.max(columns.len()), false);
        columns[end.min(first_index as usize)..end].fill(true);
    }

    /// Call before the cell at `first` is added. Its value is copied down its column only.
    pub fn add_merged_range(&mut self, first: Position, last_row_index: u32) {
        if last_row_index > first.row_index {
            self.sheet.merged_ranges.insert(first, last_row_index);
        }
    }

    pub fn add_annotation(&mut self, annotation: Annotation) {
        self.sheet.annotations.push(annotation);
    }

    /// A `text` that odd, even and first pages share is added once.
    pub fn add_margin(&mut self, kind: MarginKind, text: Option<Rc<str>>) {
        if let Some(text) = text
            && self.sheet.margins.insert((kind, text.clone()))
        {
            self.add_annotation(Annotation::Margin { kind, text });
        }
    }

    /// A chart that neither refers to cells nor stores its values is an omission, named `part_name`.
    pub fn add_chart(&mut self, chart: Chart, part_name: &str) -> Result<()> {
        let table = if chart.refers_to_cells { String::new() } else { format_table(&chart.rows) };
        if table.is_empty() && !chart.refers_to_cells {
            self.add_omission(OmissionKind::EmbeddedPart { name: part_name.into() });
        }
        self.chart_byte_count += table.len();
        check_byte_count(self.chart_byte_count)?;
        self.add_annotation(Annotation::Chart { label: chart.format_label(), table });
        Ok(())
    }

    pub fn add_omission(&mut self, kind: OmissionKind) {
        self.visitor.add_omission(kind);
    }

    /// Turns damage in the part `name` into an omission, so that the cells are still read.
    pub fn report_damage<T: Default>(&mut self, result: Result<T>, name: &str) -> Result<T> {
        if let Err(DocumentError::Damaged { .. }) = result {
            self.add_omission(OmissionKind::Damaged { name: Some(name.into()) });
            return Ok(T::default());
        }
        result
    }

    /// Call before `cell_count` cells are added that the file does not store one by one.
    pub fn count_copied_cells(&mut self, cell_count: u64) -> Result<()> {
        self.copied_cell_count = self.copied_cell_count.saturating_add(cell_count);
        if self.copied_cell_count > MAX_COPIED_CELL_COUNT {
            return Err(DocumentError::TooManyCells { max_cells: MAX_COPIED_CELL_COUNT });
        }
        Ok(())
    }

    /// The cells of one row must be added consecutively.
    pub fn add_cell(&mut self, row_index: u32, is_row_hidden: bool, mut cell: Cell) -> Result<()> {
        if cell.value.is_blank() {
            return Ok(());
        }
        check_column_index(cell.column_index)?;
        if row_index != self.sheet.row_index {
            self.flush_row()?;
        }
        let sheet = &mut self.sheet;
        (sheet.row_index, sheet.is_row_hidden) = (row_index, is_row_hidden);
        cell.is_in_hidden_column = sheet.hidden_columns.get(cell.column_index as usize) == Some(&true);
        sheet.cells.push(cell);
        Ok(())
    }

    fn flush_row(&mut self) -> Result<()> {
        if self.sheet.cells.is_empty() {
            return Ok(());
        }
        self.count_copied_cells(self.sheet.active_ranges.len() as u64)?;
        let sheet = &mut self.sheet;
        sheet.apply_merged_ranges();
        if !sheet.cells.is_sorted_by(|left, right| left.column_index < right.column_index) {
            // Of the cells in one column the last stored one is kept, and a stored one is preferred to a copy.
            sheet.cells.reverse();
            sheet.cells.sort_by_key(|cell| (cell.column_index, cell.is_merged_copy));
            sheet.cells.dedup_by_key(|cell| cell.column_index);
        }
        let number = sheet.row_index.saturating_add(1);
        self.visitor.visit_row(&Row { number, is_hidden: sheet.is_row_hidden, cells: &sheet.cells })?;
        sheet.cells.clear();
        Ok(())
    }
}

impl SheetState {
    fn apply_merged_ranges(&mut self) {
        let (row_index, stored_count) = (self.row_index, self.cells.len());
        self.active_ranges.retain(|&(_, last_row_index)| row_index <= last_row_index);
        self.cells.extend(self.active_ranges.iter().map(|(cell, _)| cell.clone()));
        for cell in &self.cells[..stored_count] {
            if let Some(last_row_index) =
                self.merged_ranges.remove(&Position { row_index, column_index: cell.column_index })
            {
                let mut copy = cell.clone();
                copy.is_merged_copy = true;
                self.active_ranges.push((copy, last_row_index));
            }
        }
    }
}
