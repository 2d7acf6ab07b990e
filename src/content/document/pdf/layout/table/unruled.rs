//! Finds the tables that only the alignment of their text reveals.

use std::ops::Range;

use hayro::kurbo::Rect;

use super::grid::build_table;
use super::ruled::has_bars;
use super::rules::RuleSet;
use crate::content::document::pdf::layout::context::PageContext;
use crate::content::document::pdf::layout::fragment::Fragment;
use crate::content::document::pdf::layout::inline::format_line;
use crate::content::document::pdf::layout::markers::{has_dot_leader, is_caption};
use crate::content::document::pdf::layout::row::Row;

/// A larger vertical gap ends a table, or twice that if the next row has the same columns.
const MAX_ROW_GAP: f64 = 2.6;
/// The most lines with one cell that may follow each other inside a table.
const MAX_WRAPPED_LINE_COUNT: usize = 6;

/// Returns the range of `rows` and the cells of each table.
pub fn find_unruled_tables(rows: &[Row], context: &PageContext) -> Vec<(Range<usize>, Vec<Vec<String>>)> {
    let mut tables = Vec::new();
    let mut start_index = 0;
    while start_index < rows.len() {
        let length = count_table_rows(&rows[start_index..]);
        let range = start_index..start_index + length;
        start_index += length.max(1);
        if is_table(&rows[range.clone()], context)
            && let Some(cells) = build_table(&rows[range.clone()], &RuleSet::default(), context)
        {
            tables.push((range, cells));
        }
    }
    tables
}

/// True if the row has a gap that is clearly wider than its spaces. Those of a justified line are all alike.
fn has_cells(row: &Row) -> bool {
    let gaps = || row.iter_gaps().map(|(x0, x1)| (x1 - x0) / row.size);
    gaps().any(|gap| gap > 1.5)
        || (gaps().any(|gap| gap > 0.5) && !row.fragments.iter().any(|fragment| fragment.is_prose()))
}

/// Counts the leading `rows` that could be one table.
fn count_table_rows(rows: &[Row]) -> usize {
    if !has_cells(&rows[0]) {
        return 0;
    }
    let mut last_index = 0;
    let mut length = 1;
    for (index, [previous, row]) in (1..).zip(rows.array_windows()) {
        let (reference, gap) = (&rows[last_index], previous.measure_gap(row));
        let is_resized = (row.size - reference.size).abs() > 0.3 * reference.size;
        let repeats_columns = row.fragments.len() >= 3 && row.fragments.len() == reference.fragments.len();
        let max_gap = if repeats_columns { 2.0 * MAX_ROW_GAP } else { MAX_ROW_GAP };
        if gap > max_gap || is_resized || index - last_index > MAX_WRAPPED_LINE_COUNT {
            break;
        }
        if has_cells(row) {
            if !shares_gap(reference, row) {
                break;
            }
            (last_index, length) = (index, index + 1);
        } else if crosses_gap(row, reference) || is_caption(&format_line(&row.fragments)) {
            break;
        } else if length == index && gap < 0.5 && row.rect.x0 > reference.fragments[0].rect.x1 {
            length += 1;
        }
    }
    length
}

/// True if at least half the gaps of the row with fewer cells are free of the other row's text.
fn shares_gap(a: &Row, b: &Row) -> bool {
    let (sparse, dense) = if a.fragments.len() <= b.fragments.len() { (a, b) } else { (b, a) };
    let is_open = |&(x0, x1): &(f64, f64)| {
        let index = dense.fragments.partition_point(|fragment| fragment.rect.x0 <= x0);
        index == 0 || dense.fragments[index - 1].rect.x1 < x1
    };
    sparse.iter_gaps().filter(is_open).count() * 2 >= sparse.fragments.len() - 1
}

fn crosses_gap(row: &Row, reference: &Row) -> bool {
    reference.iter_gaps().any(|(x0, x1)| row.rect.x0 < x0 && row.rect.x1 > x1)
}

fn is_table(rows: &[Row], context: &PageContext) -> bool {
    let split_rows: Vec<&Row> = rows.iter().filter(|row| has_cells(row)).collect();
    let min_row_count = if split_rows.iter().all(|row| row.fragments.len() >= 3) { 2 } else { 3 };
    if split_rows.len() < min_row_count && !are_labels_above_values(rows) {
        return false;
    }
    let rect = rows.iter().fold(rows[0].rect, |rect, row| rect.union(row.rect));
    let spans = || rows.iter().flat_map(|row| &row.fragments).flat_map(|fragment| &fragment.spans);
    let is_code = spans().all(|span| span.style.is_monospace) && !context.is_typewritten;
    let is_formula =
        spans().filter(|span| span.text.contains(['=', '∑', '∫', '≤', '≥', '∂'])).count() * 2 >= split_rows.len();
    let has_leaders = rows.iter().filter(|row| has_dot_leader(&format_line(&row.fragments))).count() * 2 >= rows.len();
    // The labels and the legend of a chart are just below its bars.
    let chart_rect = if rows.len() <= 3 { Rect { y0: rect.y0 - 3.0 * rows[0].size, ..rect } } else { rect };
    let is_chart = || context.has_drawing_in(rect) || has_bars(chart_rect, context);
    !(is_code || is_stretched_text(rows) || is_formula || has_leaders || is_chart())
}

/// True for a row of short labels in one style, with a value in another style directly below each.
fn are_labels_above_values(rows: &[Row]) -> bool {
    let [labels, values] = rows else { return false };
    let is_pair = |(label, value): (&Fragment, &Fragment)| {
        let is_aligned = (label.rect.x0 - value.rect.x0).abs() < 0.5 * label.size;
        is_aligned && !label.is_prose() && label.spans[0].style != value.spans[0].style
    };
    let has_one_style = labels.fragments.array_windows().all(|[a, b]| a.spans[0].style == b.spans[0].style);
    has_one_style
        && labels.fragments.len() == values.fragments.len()
        && labels.fragments.iter().zip(&values.fragments).all(is_pair)
}

/// True for a few justified lines whose wide spaces happen to align, so that most cells are single lower-case words.
fn is_stretched_text(rows: &[Row]) -> bool {
    let fragments = || rows.iter().flat_map(|row| &row.fragments);
    let is_word =
        |fragment: &&Fragment| fragment.spans.len() == 1 && fragment.iter_characters().all(char::is_lowercase);
    let has_narrow_gaps = rows.iter().all(|row| row.iter_gaps().all(|(x0, x1)| x1 - x0 < 2.5 * row.size));
    rows.len() <= 3 && has_narrow_gaps && fragments().filter(is_word).count() * 2 > fragments().count()
}
