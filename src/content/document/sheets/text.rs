//! Renders a workbook as text, and summarizes each sheet.

use super::cell::{Cell, CellValue};
use super::visitor::{Annotation, MarginKind, Row, SheetInfo, WorkbookVisitor};
use crate::base::phrase::truncate_chars;
use crate::content::document::error::Result;
use crate::content::document::model::{Document, Omission, OmissionKind, Sheet, check_text_length};
use crate::content::header_row::{find_header_row, is_total_label};

/// The header row is searched among this many rows.
const SAMPLED_ROW_COUNT: usize = 50;
const MAX_COLUMN_NAME_COUNT: usize = 2000;
const MAX_COLUMN_NAME_CHARS: usize = 200;

#[derive(Default)]
pub struct TextRenderer {
    document: Document,
    /// `None` in a chart sheet.
    summary: Option<SheetSummary>,
    missing_value_count: u64,
    has_text: bool,
    has_images: bool,
}

#[derive(Default)]
struct SheetSummary {
    name: String,
    row_count: u64,
    sampled_rows: Vec<Vec<Cell>>,
    /// The first cell of the last row.
    last_label: Option<CellValue>,
}

impl TextRenderer {
    pub fn finish(mut self) -> Document {
        if self.missing_value_count > 0 {
            self.add_omission(OmissionKind::MissingFormulaValues { count: self.missing_value_count });
        }
        if self.has_images && !self.has_text {
            self.add_omission(OmissionKind::ImagesOnly);
        }
        self.document
    }

    fn write_aside(&mut self, label: &str, text: &str) -> Result<()> {
        let output = &mut self.document.text;
        let start = output.len();
        output.push_str(format!("> [{label}] {}", text.trim()).trim_end());
        replace_control_characters(output, start);
        output.push('\n');
        check_text_length(output)
    }

    fn write_annotation(&mut self, annotation: &Annotation) -> Result<()> {
        match annotation {
            Annotation::Comment { text, .. } | Annotation::TextBox { text } if text.trim().is_empty() => Ok(()),
            Annotation::Comment { author, cell_reference, text } if author.trim().is_empty() => {
                self.write_aside(&format!("Comment on {cell_reference}"), text)
            }
            Annotation::Comment { author, cell_reference, text } => {
                // Excel starts a new comment with its author's name.
                let text = text.strip_prefix(&format!("{author}:")).unwrap_or(text);
                self.write_aside(&format!("Comment by {author} on {cell_reference}"), text)
            }
            Annotation::TextBox { text } => self.write_aside("Text box", text),
            Annotation::Chart { label, table } => {
                self.write_aside(label, "")?;
                self.document.text.extend(table.lines().flat_map(|line| ["> ", line, "\n"]));
                check_text_length(&self.document.text)
            }
            Annotation::Margin { kind: MarginKind::Header, text } => self.write_aside("Header", text),
            Annotation::Margin { kind: MarginKind::Footer, text } => self.write_aside("Footer", text),
            Annotation::Image { alt_text } if alt_text.trim().is_empty() => Ok(()),
            Annotation::Image { alt_text } => self.write_aside(&format!("Image: {}", alt_text.trim()), ""),
        }
    }
}

impl WorkbookVisitor for TextRenderer {
    fn start_sheet(&mut self, sheet: &SheetInfo) -> Result<()> {
        let output = &mut self.document.text;
        let start = output.len();
        let chart_label = if sheet.is_chart { " [Chart]" } else { "" };
        let hidden_label = if sheet.is_hidden { " [Hidden]" } else { "" };
        output.extend(["# Sheet: ", &sheet.name, chart_label, hidden_label]);
        replace_control_characters(output, start);
        output.push('\n');
        self.summary = (!sheet.is_chart).then(|| SheetSummary { name: sheet.name.clone(), ..SheetSummary::default() });
        check_text_length(output)
    }

    fn visit_row(&mut self, row: &Row) -> Result<()> {
        let output = &mut self.document.text;
        if row.is_hidden {
            output.push_str("[Hidden] ");
        }
        let mut column_index = 0;
        for cell in row.cells {
            output.extend(std::iter::repeat_n('\t', (cell.column_index - column_index) as usize));
            column_index = cell.column_index;
            write_cell(cell, output);
            check_text_length(output)?;
            if matches!(cell.value, CellValue::Formula(_)) && !cell.is_merged_copy {
                self.missing_value_count += 1;
            }
        }
        output.push('\n');
        self.has_text = true;
        if let Some(summary) = &mut self.summary {
            summary.add_row(row.cells);
        }
        Ok(())
    }

    fn end_sheet(&mut self, annotations: &[Annotation]) -> Result<()> {
        self.document.sheets.extend(self.summary.take().map(SheetSummary::finish));
        for annotation in annotations {
            let start = self.document.text.len();
            self.write_annotation(annotation)?;
            match annotation {
                Annotation::Image { .. } => self.has_images = true,
                Annotation::Margin { .. } => {}
                _ => self.has_text |= self.document.text.len() > start,
            }
        }
        Ok(())
    }

    fn add_omission(&mut self, kind: OmissionKind) {
        self.document.omissions.push(Omission { kind, page: None });
    }
}

impl SheetSummary {
    fn add_row(&mut self, cells: &[Cell]) {
        self.row_count += 1;
        self.last_label = cells.first().map(|cell| cell.value.clone());
        if self.sampled_rows.len() < SAMPLED_ROW_COUNT {
            self.sampled_rows.push(cells.to_vec());
        }
    }

    fn finish(self) -> Sheet {
        let cell_counts: Vec<_> = self.sampled_rows.iter().map(Vec::len).collect();
        let header_index = find_header_row(&cell_counts);
        let rows = self.row_count.saturating_sub(header_index as u64 + 1);
        let is_total = matches!(&self.last_label, Some(CellValue::Text(label)) if is_total_label(label));
        let columns = self.sampled_rows.get(header_index).map(|cells| list_column_names(cells)).unwrap_or_default();
        Sheet { name: self.name, rows, columns, ends_in_total: (rows > 1 && is_total).then_some(true) }
    }
}

/// Starts at the first of `header_cells`. A later column without a cell has an empty name.
fn list_column_names(header_cells: &[Cell]) -> Vec<String> {
    let mut names = Vec::new();
    for cell in header_cells {
        let mut name = String::new();
        cell.write_display_text(&mut name);
        replace_control_characters(&mut name, 0);
        names.resize((cell.column_index - header_cells[0].column_index) as usize, String::new());
        names.push(truncate_chars(name.trim(), MAX_COLUMN_NAME_CHARS).into());
    }
    names.truncate(MAX_COLUMN_NAME_COUNT);
    names
}

/// A value is labelled if its column is hidden, or if its format shows nothing.
fn write_cell(cell: &Cell, output: &mut String) {
    let start = output.len();
    cell.write_display_text(output);
    let is_hidden_by_format = output.len() == start;
    if is_hidden_by_format {
        cell.value.write_unformatted(output);
    }
    replace_control_characters(output, start);
    if is_hidden_by_format || cell.is_in_hidden_column {
        output.insert_str(start, "[Hidden: ");
        output.push(']');
    }
}

/// Replaces each line break, tab and other control character from the byte offset `start` with a space.
fn replace_control_characters(output: &mut String, start: usize) {
    if output.as_bytes()[start..].iter().any(u8::is_ascii_control) {
        let text = output.split_off(start);
        output.push_str(&text.replace("\r\n", " ").replace(|c: char| c.is_ascii_control(), " "));
    }
}
