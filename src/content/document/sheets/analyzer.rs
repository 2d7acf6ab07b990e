//! Applies the layout analysis of tables to the rows of a sheet.

use serde::{Deserialize, Serialize};

use super::cell::{Cell, CellValue};
use super::visitor::Row;
use crate::content::tables::layout::{
    Field, Fields, RowClassifier, SAMPLE_ROW_COUNT, TableLayout, TableSummary, make_unique_names,
};

#[derive(Serialize, Deserialize)]
pub struct SheetStructure {
    pub column_names: Vec<String>,
    pub first_column_index: usize,
    pub has_header: bool,
    pub preamble_row_count: usize,
    /// The number of the last row above the data, or 0.
    pub header_row_number: u32,
    pub summary: TableSummary,
}

#[derive(Default)]
pub struct SheetAnalyzer {
    /// The first rows and their numbers, until the layout is detected.
    sample: Vec<(u32, Vec<Cell>)>,
    layout: Option<TableLayout>,
    classifier: RowClassifier,
    header_row_number: u32,
    previous_row_number: u32,
    /// The first column index and the end of the columns, of the rows below the header.
    extent: Option<(usize, usize)>,
}

impl SheetAnalyzer {
    pub fn add_row(&mut self, row: &Row) {
        if self.layout.is_some() {
            return self.classify_row(row.number, row.cells);
        }
        self.sample.push((row.number, row.cells.to_vec()));
        if self.sample.len() == SAMPLE_ROW_COUNT {
            self.detect_layout();
        }
    }

    pub fn finish(mut self) -> SheetStructure {
        if self.layout.is_none() {
            self.detect_layout();
        }
        let mut layout = self.layout.unwrap_or_default();
        let (start, end) = self.extent.unwrap_or((usize::MAX, 0));
        let first_column_index = start.min(layout.first_column_index);
        layout.names.resize(end.max(layout.names.len()), String::new());
        SheetStructure {
            column_names: make_unique_names(&layout.names[first_column_index..]),
            first_column_index,
            has_header: layout.header_row_count > 0,
            preamble_row_count: layout.preamble_row_count,
            header_row_number: self.header_row_number,
            summary: self.classifier.finish(),
        }
    }

    fn detect_layout(&mut self) {
        let sample = std::mem::take(&mut self.sample);
        let layout = TableLayout::detect(&sample.iter().map(|(_, cells)| format_cells(cells)).collect::<Vec<_>>());
        let (leading_rows, data_rows) = sample.split_at(layout.count_leading_rows());
        self.header_row_number = leading_rows.last().map_or(0, |(number, _)| *number);
        self.layout = Some(layout);
        data_rows.iter().for_each(|(number, cells)| self.classify_row(*number, cells));
    }

    fn classify_row(&mut self, number: u32, cells: &[Cell]) {
        let (Some(layout), Some(first), Some(last)) = (&self.layout, cells.first(), cells.last()) else { return };
        let follows_blank_row = number.saturating_sub(self.previous_row_number) > 1;
        self.classifier.add_row(layout, number.into(), follows_blank_row, iter_fields(cells));
        self.previous_row_number = number;
        let (start, end) = self.extent.unwrap_or((usize::MAX, 0));
        self.extent = Some((start.min(first.column_index as usize), end.max(last.column_index as usize + 1)));
    }
}

/// By column index. A formula without a value is taken to give a number.
fn format_cells(cells: &[Cell]) -> Vec<String> {
    let mut texts = Vec::new();
    for cell in cells {
        let mut text = String::new();
        match cell.value {
            CellValue::Formula(_) => text.push('0'),
            _ => cell.value.write_unformatted(&mut text),
        }
        texts.resize(cell.column_index as usize, String::new());
        texts.push(text.trim_ascii().into());
    }
    texts
}

fn iter_fields(cells: &[Cell]) -> impl Fields<'_> {
    cells.iter().map(|cell| {
        let field = match &cell.value {
            CellValue::Text(text) => Field::Text(text.trim_ascii()),
            CellValue::Number(number) => Field::Number(*number),
            CellValue::Formula(formula) => Field::Formula(formula),
            _ => Field::Other,
        };
        (cell.column_index as usize, field)
    })
}
