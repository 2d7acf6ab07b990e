//! A story is one flow of text, such as the body, a note or a text box. Tables are marks in that flow.

use std::mem::take;

use super::table::{CellLayout, Row, arrange_cells};
use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::markup::block::{Block, build_aside, join_blocks};
use crate::content::document::markup::list::ListMarker;
use crate::content::document::markup::paragraph::Paragraph;

/// A table that is nested more deeply is read as part of the table at this depth.
const MAX_TABLE_DEPTH: usize = 16;
/// Text that is raised or lowered by fewer half points is on the baseline.
const MIN_SCRIPT_OFFSET: i32 = 6;

#[derive(Clone, Copy)]
pub enum NoteKind {
    Footnote,
    Endnote,
}

#[derive(Default)]
pub struct ParagraphRole {
    /// Counts from 1.
    pub heading_level: Option<usize>,
    pub list_marker: Option<ListMarker>,
    /// 0 outside a table.
    pub table_depth: usize,
}

#[derive(Default)]
struct OpenTable {
    /// The blocks of each cell, and the layouts, of each complete row.
    rows: Vec<(Vec<Vec<Block>>, Vec<CellLayout>)>,
    cells: Vec<Vec<Block>>,
    cell_blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Story {
    pub paragraph: Paragraph,
    blocks: Vec<Block>,
    /// The outermost table is first.
    open_tables: Vec<OpenTable>,
    /// The asides of the open tables, which follow the outermost one.
    table_asides: Vec<Block>,
    has_text: bool,
}

impl Story {
    /// The alt text of a picture does not count.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn push_text(&mut self, text: &str, style: TextStyle) {
        let text = normalize_text(text);
        self.has_text |= !text.trim().is_empty();
        self.paragraph.push_text(&text, style);
    }

    /// The aside follows the current paragraph or table.
    pub fn add_aside(&mut self, label: &str, blocks: Vec<Block>) {
        let asides = build_aside(label, blocks);
        self.has_text |= !asides.is_empty();
        self.paragraph.asides.extend(asides);
    }

    /// Adds `mark` to the current paragraph, and `blocks` after it.
    pub fn add_note(&mut self, kind: NoteKind, mark: &str, mark_style: TextStyle, blocks: Vec<Block>) {
        let label = match kind {
            NoteKind::Footnote => "Footnote",
            NoteKind::Endnote => "Endnote",
        };
        self.paragraph.push_note_mark(mark, mark_style);
        self.add_aside(&format!("{label} {mark}"), blocks);
    }

    pub fn end_paragraph(&mut self, role: ParagraphRole) {
        self.set_table_depth(role.table_depth);
        for block in take(&mut self.paragraph).into_blocks(role.heading_level, role.list_marker) {
            match self.open_tables.last_mut() {
                Some(_) if block.is_aside() => self.table_asides.push(block),
                Some(table) => table.cell_blocks.push(block),
                None => self.blocks.push(block),
            }
        }
    }

    /// Ends the last paragraph of a cell, and the cell.
    pub fn end_cell(&mut self, role: ParagraphRole) {
        self.end_paragraph(ParagraphRole { table_depth: role.table_depth.max(1), ..role });
        if let Some(table) = self.open_tables.last_mut() {
            table.end_cell();
        }
    }

    pub fn end_row(&mut self, table_depth: usize, layouts: &[CellLayout]) {
        self.set_table_depth(table_depth.max(1));
        if let Some(table) = self.open_tables.last_mut() {
            table.end_row(layouts);
        }
    }

    /// Closes or opens tables until `table_depth` are open. A nested table becomes text in its outer cell.
    fn set_table_depth(&mut self, table_depth: usize) {
        let table_depth = table_depth.min(MAX_TABLE_DEPTH);
        while self.open_tables.len() > table_depth
            && let Some(mut table) = self.open_tables.pop()
        {
            table.end_row(&[]);
            if let Some(outer_table) = self.open_tables.last_mut() {
                outer_table.cell_blocks.push(Block::Paragraph(flatten_table(&table.into_grid())));
            } else {
                self.blocks.extend(table.into_blocks());
                self.blocks.append(&mut self.table_asides);
            }
        }
        self.open_tables.resize_with(table_depth, OpenTable::default);
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        self.end_paragraph(ParagraphRole::default());
        self.blocks
    }
}

impl OpenTable {
    fn end_cell(&mut self) {
        self.cells.push(take(&mut self.cell_blocks));
    }

    fn end_row(&mut self, layouts: &[CellLayout]) {
        if !self.cell_blocks.is_empty() {
            self.end_cell();
        }
        if !self.cells.is_empty() {
            let layouts = layouts.iter().copied().take(self.cells.len()).collect();
            self.rows.push((take(&mut self.cells), layouts));
        }
    }

    fn into_grid(self) -> Vec<Vec<String>> {
        let rows = self.rows.into_iter();
        arrange_cells(
            rows.map(|(cells, layouts)| Row { cells: cells.into_iter().map(join_blocks).collect(), layouts }).collect(),
        )
    }

    /// A single cell is only a border around its blocks, and so is a single column with several blocks in a cell.
    fn into_blocks(self) -> Vec<Block> {
        let is_single_column = self.rows.iter().all(|(cells, _)| cells.len() == 1);
        if is_single_column && (self.rows.len() == 1 || self.rows.iter().any(|(cells, _)| cells[0].len() > 1)) {
            return self.rows.into_iter().flat_map(|(cells, _)| cells).flatten().collect();
        }
        vec![Block::Table(self.into_grid())]
    }
}

/// Makes every kind of line break a line feed, and removes the other control characters except the tab.
fn normalize_text(text: &str) -> String {
    let normalize_character = |character: char| match character {
        '\n' | '\u{B}' | '\r' | '\u{2028}' => Some('\n'),
        _ if character.is_control() && character != '\t' => None,
        _ => Some(character),
    };
    text.chars().filter_map(normalize_character).collect()
}

/// The blocks of a text that has no formatting.
pub fn build_plain_blocks(text: &str) -> Vec<Block> {
    let mut story = Story::default();
    story.push_text(text, TextStyle::default());
    story.into_blocks()
}

/// `offset` is the distance above the baseline, in half points.
pub fn classify_baseline_offset(offset: i32) -> TextPosition {
    match offset {
        MIN_SCRIPT_OFFSET.. => TextPosition::Superscript,
        _ if offset <= -MIN_SCRIPT_OFFSET => TextPosition::Subscript,
        _ => TextPosition::Baseline,
    }
}

fn flatten_table(grid: &[Vec<String>]) -> String {
    let rows: Vec<_> = grid.iter().map(|cells| join_non_empty(cells, ", ")).collect();
    join_non_empty(&rows, "; ")
}

fn join_non_empty(parts: &[String], separator: &str) -> String {
    let parts: Vec<_> = parts.iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
    parts.join(separator)
}
