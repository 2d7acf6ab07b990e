//! Lays out a table's cells in a grid, so that merged cells keep the others in their columns.

use super::dom::Dom;
use super::tags::is_heading;

/// A larger table is written as plain blocks.
const MAX_COLUMN_COUNT: usize = 200;
const MAX_CELL_COUNT: usize = 1_000_000;
/// So is a table without a header that has a longer cell.
const MAX_DATA_CELL_BYTES: usize = 2000;
/// A merged cell is repeated in each position that it covers, unless it has more text or more nodes than this.
const MAX_REPEATED_BYTES: usize = 100;
const MAX_REPEATED_NODE_COUNT: usize = 50;

/// The index of the cell in each column.
pub type Row = Vec<Option<usize>>;

/// A cell that covers one column, and for how many more rows.
#[derive(Clone, Copy, Default)]
struct RowSpan {
    cell: Option<usize>,
    remaining_row_count: usize,
}

/// Returns `None` for a table that is too large, or that only positions the parts of a page.
pub fn layout_rows(dom: &Dom, table: usize) -> Option<Vec<Row>> {
    let has_header = dom.has_descendant(table, |tag| tag == "th");
    if is_layout_table(dom, table, has_header) {
        return None;
    }
    let mut rows = Vec::new();
    for group in dom.children(table) {
        let mut spans = Vec::new();
        for row in dom.children(group).filter(|&row| dom.nodes[row].tag == "tr") {
            let cells = layout_row(dom, row, &mut spans)?;
            if dom.nodes[row].bytes > 0 {
                rows.push(cells);
            }
            if rows.len() * spans.len() > MAX_CELL_COUNT {
                return None;
            }
        }
    }
    let has_long_cell = rows.iter().flatten().flatten().any(|&cell| dom.nodes[cell].bytes > MAX_DATA_CELL_BYTES);
    let has_columns = rows.iter().any(|row| row.len() > 1);
    (has_columns && (has_header || !has_long_cell)).then_some(rows)
}

fn is_layout_table(dom: &Dom, table: usize, has_header: bool) -> bool {
    let is_layout_content = |index: usize| match dom.nodes[index].tag {
        "table" | "h1" => true,
        "pre" => !has_header || dom.collect_text(index).trim().contains('\n'),
        _ => false,
    };
    dom.nodes[table].attribute("role") == Some("presentation") || dom.descendants(table).any(is_layout_content)
}

/// `spans` carries the merged cells from one row to the next. Returns `None` if the row has too many columns.
fn layout_row(dom: &Dom, row: usize, spans: &mut Vec<RowSpan>) -> Option<Row> {
    let is_repeated =
        |cell: usize| dom.nodes[cell].bytes <= MAX_REPEATED_BYTES && dom.subtree(cell).len() <= MAX_REPEATED_NODE_COUNT;
    let mut column = 0;
    for cell in dom.children(row).filter(|&cell| matches!(dom.nodes[cell].tag, "td" | "th")) {
        let parse_span = |name| dom.nodes[cell].attribute(name)?.trim().parse::<usize>().ok();
        let row_count = match parse_span("rowspan") {
            Some(0) => usize::MAX,
            row_count => row_count.unwrap_or(1),
        };
        let column_count = parse_span("colspan").unwrap_or(1).clamp(1, MAX_COLUMN_COUNT / 2);
        column += spans.iter().skip(column).take_while(|span| span.remaining_row_count > 0).count();
        let end = column + column_count;
        if end > MAX_COLUMN_COUNT {
            return None;
        }
        spans.resize(spans.len().max(end), RowSpan::default());
        spans[column..end].fill(RowSpan { cell: is_repeated(cell).then_some(cell), remaining_row_count: row_count });
        spans[column].cell = Some(cell);
        column = end;
    }
    let cells = spans.iter().map(|span| span.cell.filter(|_| span.remaining_row_count > 0)).collect();
    for span in spans {
        span.remaining_row_count = span.remaining_row_count.saturating_sub(1);
        span.cell.take_if(|cell| !is_repeated(*cell));
    }
    Some(cells)
}

/// The only cell of `row`, if it holds a heading. Such a row starts a section, as in Doxygen's lists of members.
pub fn find_heading_cell(dom: &Dom, row: &[Option<usize>]) -> Option<usize> {
    let cell = (*row.first()?)?;
    let is_only_cell = row.iter().flatten().all(|&other| other == cell);
    (is_only_cell && dom.has_descendant(cell, is_heading)).then_some(cell)
}
