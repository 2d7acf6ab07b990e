//! Places merged cells in their columns, and moves asides and nested tables out of cells.

use super::block::{Block, build_aside, join_blocks};
use super::context::Context;
use crate::content::document::error::Result;

/// The most columns that one cell spans or is repeated in. Word allows 63 in a table.
pub const MAX_COLUMN_SPAN: usize = 1024;

pub struct Row {
    pub cells: Vec<Cell>,
    pub repeat_count: usize,
}

pub struct Cell {
    pub blocks: Vec<Block>,
    pub column_span: usize,
    pub repeat_count: usize,
    /// True if the cell continues the one above it.
    pub is_merged_upward: bool,
}

impl Row {
    pub fn new(cells: Vec<Cell>) -> Self {
        Self { cells, repeat_count: 1 }
    }
}

impl Cell {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { blocks, column_span: 1, repeat_count: 1, is_merged_upward: false }
    }
}

/// Returns the table and then its asides, or the blocks in the cells if the table is only layout.
pub fn build_table(rows: Vec<Row>, context: &mut Context) -> Result<Vec<Block>> {
    if is_layout_table(&rows) {
        return Ok(rows.into_iter().flat_map(|row| row.cells).flat_map(|cell| cell.blocks).collect());
    }
    let mut grid: Vec<Vec<String>> = Vec::new();
    let mut asides = Vec::new();
    for row in rows {
        let previous_row = grid.last().map_or(&[][..], Vec::as_slice);
        let texts = place_cells(row.cells, previous_row, &mut asides, context)?;
        let text_bytes: usize = texts.iter().map(String::len).sum();
        let repeat_count = if text_bytes == 0 { 1 } else { row.repeat_count.max(1) };
        context.count_expansion((text_bytes + size_of_val(&texts[..])).saturating_mul(repeat_count - 1))?;
        grid.extend(std::iter::repeat_n(texts, repeat_count));
    }
    grid.retain(|row| row.iter().any(|text| !text.is_empty()));
    if !grid.is_empty() {
        // Short rows are padded when they are written.
        let column_count = grid.iter().map(Vec::len).max().unwrap_or(0);
        context.count_expansion(grid.len().saturating_mul(column_count * " | ".len()))?;
        asides.insert(0, Block::Table(grid));
    }
    Ok(asides)
}

/// A single cell is a border, and so is a single column with several paragraphs in a cell.
fn is_layout_table(rows: &[Row]) -> bool {
    let is_single_cell = |row: &Row| matches!(row.cells[..], [Cell { repeat_count: 1, .. }]) && row.repeat_count == 1;
    let has_several_blocks = |cell: &Cell| cell.blocks.iter().filter(|block| !block.is_aside()).count() > 1;
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    rows.iter().all(is_single_cell) && (rows.len() == 1 || cells.any(has_several_blocks))
}

fn place_cells(
    cells: Vec<Cell>,
    previous_row: &[String],
    asides: &mut Vec<Block>,
    context: &mut Context,
) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for cell in cells {
        let own_text = flatten_cell(cell.blocks, asides, context);
        for repetition in 0..cell.repeat_count.clamp(1, MAX_COLUMN_SPAN) {
            let text_above = previous_row.get(texts.len()).filter(|_| cell.is_merged_upward).map_or("", String::as_str);
            let padding_count = cell.column_span.clamp(1, MAX_COLUMN_SPAN) - 1;
            let repeated_bytes = if repetition > 0 { own_text.len() + size_of::<String>() } else { 0 };
            context.count_expansion(text_above.len() + repeated_bytes + padding_count * size_of::<String>())?;
            texts.push(format!("{text_above} {own_text}").trim().to_owned());
            texts.extend(std::iter::repeat_n(String::new(), padding_count));
        }
    }
    Ok(texts)
}

fn flatten_cell(blocks: Vec<Block>, asides: &mut Vec<Block>, context: &mut Context) -> String {
    let mut content = Vec::new();
    for block in blocks {
        match block {
            Block::Aside { .. } => asides.push(block),
            Block::Table(_) => {
                context.nested_table_count += 1;
                let label = format!("Nested table {}", context.nested_table_count);
                asides.extend(build_aside(&label, vec![block]));
                content.push(Block::Paragraph(format!("[{label}]")));
            }
            _ => content.push(block),
        }
    }
    join_blocks(content)
}
