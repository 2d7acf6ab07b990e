//! Assigns cells to columns. These formats have no column grid, only the left edge of each cell.

/// The cells of a row beyond this count are joined in the last column.
pub const MAX_COLUMN_COUNT: usize = 256;
/// A longer cell is not repeated in the rows that it spans.
const MAX_REPEATED_CELL_BYTES: usize = 1000;
/// Cell edges that are at most this far apart start the same column. It is about 1 mm in twips.
const EDGE_TOLERANCE: i32 = 60;
/// In rows with equal cell counts, an edge that moves further than this starts another column. It is about 7 mm.
const MAX_EDGE_SHIFT: u32 = 400;

#[derive(Clone, Copy, Debug, Default)]
pub struct CellLayout {
    pub left_edge: i32,
    pub is_merged_with_above: bool,
}

pub struct Row {
    pub cells: Vec<String>,
    /// May be shorter than `cells`.
    pub layouts: Vec<CellLayout>,
}

/// Returns the rows in the form that `MarkdownWriter::write_table` takes.
pub fn arrange_cells(rows: Vec<Row>) -> Vec<Vec<String>> {
    let column_edges = find_column_edges(&rows);
    let mut grid: Vec<Vec<String>> = Vec::new();
    for row in rows {
        let mut columns: Vec<String> = Vec::new();
        for (index, mut text) in row.cells.into_iter().enumerate() {
            let layout = row.layouts.get(index);
            let edge_count = layout.map_or(0, |layout| column_edges.partition_point(|&edge| edge <= layout.left_edge));
            let column_index = edge_count.saturating_sub(1).max(columns.len());
            if column_index >= MAX_COLUMN_COUNT {
                columns[MAX_COLUMN_COUNT - 1].extend([" ", &text]);
                continue;
            }
            if layout.is_some_and(|layout| layout.is_merged_with_above)
                && text.is_empty()
                && let Some(text_above) = grid.last().and_then(|row_above| row_above.get(column_index))
                && text_above.len() <= MAX_REPEATED_CELL_BYTES
            {
                text.clone_from(text_above);
            }
            columns.resize(column_index, String::new());
            columns.push(text);
        }
        grid.push(columns);
    }
    grid
}

/// The sorted left edges of the columns. Empty if the cells are to be placed by their index.
fn find_column_edges(rows: &[Row]) -> Vec<i32> {
    if rows.array_windows().all(|[first, second]| have_same_columns(first, second)) {
        return Vec::new();
    }
    let mut edges: Vec<_> = rows.iter().flat_map(|row| &row.layouts).map(|layout| layout.left_edge).collect();
    edges.sort_unstable();
    edges.dedup_by(|edge, previous_edge| edge.saturating_sub(*previous_edge) <= EDGE_TOLERANCE);
    if edges.len() > MAX_COLUMN_COUNT {
        edges.clear();
    }
    edges
}

fn have_same_columns(first: &Row, second: &Row) -> bool {
    let mut layout_pairs = first.layouts.iter().zip(&second.layouts);
    first.cells.len() == second.cells.len()
        && layout_pairs.all(|(first, second)| first.left_edge.abs_diff(second.left_edge) <= MAX_EDGE_SHIFT)
}
