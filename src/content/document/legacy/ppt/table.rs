//! A slide table is a group of rectangles, with lines for its borders.

use std::collections::BTreeMap;

use crate::content::document::legacy::table::{CellLayout, MAX_COLUMN_COUNT, Row, arrange_cells};
use crate::content::document::markup::block::Block;

pub struct TableCell {
    /// Left, top, right and bottom.
    pub edges: [i32; 4],
    pub text: String,
}

struct RowCell {
    layout: CellLayout,
    bottom_edge: i32,
    text: String,
}

/// Cells with an equal top edge make a row. A cell that extends below the top of the next row is merged with it.
pub fn build_table(cells: Vec<TableCell>) -> Block {
    let mut cells_by_top_edge: BTreeMap<i32, Vec<RowCell>> = BTreeMap::new();
    for TableCell { edges: [left_edge, top_edge, right_edge, bottom_edge], text } in cells {
        let is_border = text.is_empty() && (left_edge >= right_edge || top_edge >= bottom_edge);
        if !is_border {
            let layout = CellLayout { left_edge, is_merged_with_above: false };
            cells_by_top_edge.entry(top_edge).or_default().push(RowCell { layout, bottom_edge, text });
        }
    }
    let mut rows = Vec::new();
    let mut continuations: Vec<RowCell> = Vec::new();
    for (top_edge, mut cells) in cells_by_top_edge {
        cells.extend(continuations.into_iter().filter(|cell| cell.bottom_edge > top_edge));
        cells.sort_by_key(|cell| cell.layout.left_edge);
        let continue_cell = |cell: &RowCell| RowCell {
            layout: CellLayout { is_merged_with_above: true, ..cell.layout },
            bottom_edge: cell.bottom_edge,
            text: String::new(),
        };
        continuations = cells.iter().take(MAX_COLUMN_COUNT).map(continue_cell).collect();
        let (cells, layouts) = cells.into_iter().map(|cell| (cell.text, cell.layout)).unzip();
        rows.push(Row { cells, layouts });
    }
    Block::Table(arrange_cells(rows))
}
