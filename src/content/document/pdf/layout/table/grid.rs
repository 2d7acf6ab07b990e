//! Divides the text of a region into the cells of a table.

use super::boundaries::{contains_position, find_column_boundaries};
use super::records::{TableLine, group_into_records};
use super::rules::{RuleSet, has_rule_at, list_inner_positions};
use crate::content::document::pdf::layout::context::PageContext;
use crate::content::document::pdf::layout::fragment::Fragment;
use crate::content::document::pdf::layout::inline::{append_wrapped_line, format_line};
use crate::content::document::pdf::layout::markers::shorten_dot_leaders;
use crate::content::document::pdf::layout::row::{Row, group_into_rows};
use crate::content::document::pdf::layout::span::Span;

/// A region with more columns is a drawing.
const MAX_COLUMN_COUNT: usize = 100;
/// The share of cells that must have text. Ruling lines are evidence enough for a sparser table, such as a blank form.
const MIN_FILL_WITHOUT_GRID: f64 = 0.5;
const MIN_FILL_WITH_GRID: f64 = 0.2;
/// At least one row in this many must have two cells with text. The others are subheadings or details.
const MAX_ROWS_PER_RECORD: usize = 6;
/// A merged cell with more bytes than this is not repeated in each of its rows.
const MAX_REPEATED_CELL_BYTES: usize = 200;

struct Grid<'r> {
    rules: &'r RuleSet,
    /// The x positions of the vertical rules, and those of all the column boundaries.
    ruled_boundaries: Vec<f64>,
    boundaries: Vec<f64>,
    /// The y positions of the horizontal rules.
    dividers: Vec<f64>,
}

/// Returns `None` if `rows` do not make a table of at least two rows and two columns.
pub fn build_table(rows: &[Row], rules: &RuleSet, context: &PageContext) -> Option<Vec<Vec<String>>> {
    let bounds = rows.iter().map(|row| row.rect).reduce(|a, b| a.union(b))?;
    let ruled_boundaries = list_inner_positions(&rules.vertical, bounds.x0 + 1.0, bounds.x1 - 1.0);
    let dividers = list_inner_positions(&rules.horizontal, bounds.y0, bounds.y1);
    let boundaries = find_column_boundaries(rows, &ruled_boundaries);
    if boundaries.is_empty() || boundaries.len() >= MAX_COLUMN_COUNT {
        return None;
    }
    let is_grid = !ruled_boundaries.is_empty();
    let grid = Grid { rules, ruled_boundaries, boundaries, dividers };
    let lines = grid.build_lines(rows);
    let records = group_into_records(&lines, is_grid);
    let format_record =
        |record: &&[TableLine]| (0..=grid.boundaries.len()).map(|index| format_cell(record, index, context)).collect();
    let mut cells: Vec<Vec<String>> = records.iter().map(format_record).collect();
    let is_table = is_filled(&cells, if is_grid { MIN_FILL_WITH_GRID } else { MIN_FILL_WITHOUT_GRID });
    if is_grid {
        grid.merge_row_spans(&records, &mut cells, context);
    }
    remove_empty_columns(&mut cells);
    (is_table && (is_grid || !is_numbered_list(&cells))).then_some(cells)
}

impl Grid<'_> {
    fn build_lines(&self, rows: &[Row]) -> Vec<TableLine> {
        let mut bands: Vec<Vec<Fragment>> = vec![Vec::new(); self.dividers.len() + 1];
        for fragment in rows.iter().flat_map(|row| &row.fragments) {
            let y = fragment.rect.center().y;
            let parts = fragment.split(|left, right| self.is_boundary_between(left, right, y));
            bands[self.dividers.partition_point(|&divider| divider < y)].extend(parts);
        }
        let mut lines = Vec::new();
        let mut previous_bottom = f64::MIN;
        for (band_index, fragments) in bands.into_iter().enumerate() {
            for row in group_into_rows(fragments) {
                let cells = vec![Vec::new(); self.boundaries.len() + 1];
                let gap = (row.rect.y0 - previous_bottom) / row.size;
                let mut line = TableLine { cells, gap, band_index, has_column_span: false };
                previous_bottom = row.rect.y1;
                for fragment in row.fragments {
                    let (first_index, last_index) = self.find_columns(&fragment);
                    line.has_column_span |= last_index > first_index;
                    line.cells[first_index].push(fragment);
                }
                lines.push(line);
            }
        }
        lines
    }

    /// A rule always divides two spans. A boundary without one does so only where the gap is wider than a space.
    fn is_boundary_between(&self, left: &Span, right: &Span, y: f64) -> bool {
        let (x0, x1) = (left.x1 - 1.0, right.x0 + 1.0);
        let mut ruled = self.ruled_boundaries.iter().filter(|&&x| x0 <= x && x <= x1);
        let is_wide = right.x0 - left.x1 > 0.4 * left.size;
        ruled.any(|&x| has_rule_at(&self.rules.vertical, x, y))
            || (is_wide && contains_position(&self.boundaries, x0, x1))
    }

    /// Returns the indexes of the first and last column of the cell that holds `fragment`.
    fn find_columns(&self, fragment: &Fragment) -> (usize, usize) {
        let rect = fragment.rect;
        let inset = (0.25 * rect.width()).min(fragment.size);
        let mut first_index = self.boundaries.partition_point(|&x| x < rect.x0 + inset);
        let last_index = self.boundaries.partition_point(|&x| x < rect.x1 - inset);
        // A cell extends to the left over each rule that is interrupted at this line, up to one that is not.
        let is_interrupted =
            |&x: &f64| self.ruled_boundaries.contains(&x) && !has_rule_at(&self.rules.vertical, x, rect.center().y);
        let interrupted_count = self.boundaries[..first_index].iter().rev().take_while(|x| is_interrupted(x)).count();
        let is_enclosed =
            self.rules.vertical.iter().any(|rule| rule.position < rect.x0 && rule.covers(rect.center().y));
        if is_enclosed && last_index > first_index {
            first_index -= interrupted_count;
        }
        (first_index, last_index)
    }

    /// Joins the cells of a column between which a rule is interrupted, and repeats the text in each of their rows.
    fn merge_row_spans(&self, records: &[&[TableLine]], cells: &mut [Vec<String>], context: &PageContext) {
        for column_index in 0..=self.boundaries.len() {
            let mut fragments = records.iter().copied().flatten().flat_map(|line| &line.cells[column_index]);
            let Some(x) = fragments.next_back().map(|fragment| fragment.rect.center().x) else { continue };
            let is_merged = |above: &&[TableLine], below: &&[TableLine]| {
                let dividers = &self.dividers[above[0].band_index..below[0].band_index];
                !dividers.is_empty() && !dividers.iter().any(|&y| has_rule_at(&self.rules.horizontal, y, x))
            };
            let mut start_index = 0;
            for length in records.chunk_by(is_merged).map(<[_]>::len) {
                merge_cells(&mut cells[start_index..start_index + length], column_index, context);
                start_index += length;
            }
        }
    }
}

fn merge_cells(rows: &mut [Vec<String>], column_index: usize, context: &PageContext) {
    let parts: Vec<&String> = rows.iter().map(|row| &row[column_index]).filter(|text| !text.is_empty()).collect();
    // Where every row has a value of its own, the column merely lacks rules.
    let reads_on = parts.iter().skip(1).all(|part| part.starts_with(char::is_lowercase));
    let has_separate_values = !reads_on && (parts.len() > 2 || parts.len() == rows.len());
    if rows.len() == 1 || has_separate_values {
        return;
    }
    let mut text = String::new();
    parts.into_iter().for_each(|part| append_wrapped_line(&mut text, part, context));
    for (index, row) in rows.iter_mut().enumerate() {
        row[column_index] =
            if index == 0 || text.len() <= MAX_REPEATED_CELL_BYTES { text.clone() } else { String::new() };
    }
}

fn format_cell(record: &[TableLine], column_index: usize, context: &PageContext) -> String {
    let mut text = String::new();
    for fragments in record.iter().map(|line| &line.cells[column_index]).filter(|cell| !cell.is_empty()) {
        append_wrapped_line(&mut text, &shorten_dot_leaders(format_line(fragments)), context);
    }
    text
}

fn is_filled(cells: &[Vec<String>], min_share: f64) -> bool {
    let count_filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
    let filled_counts: Vec<usize> = cells.iter().map(count_filled).filter(|&count| count >= 2).collect();
    let is_dense =
        filled_counts.iter().sum::<usize>() as f64 >= min_share * (filled_counts.len() * cells[0].len()) as f64;
    cells.len() >= 2 && is_dense && filled_counts.len() * MAX_ROWS_PER_RECORD >= cells.len()
}

fn remove_empty_columns(cells: &mut [Vec<String>]) {
    let is_used: Vec<bool> = (0..cells[0].len()).map(|index| cells.iter().any(|row| !row[index].is_empty())).collect();
    for row in cells {
        let mut flags = is_used.iter();
        row.retain(|_| flags.next() == Some(&true));
    }
}

/// A table of contents has titles, perhaps after section numbers, and ascending page numbers. Its entries are lines.
/// So are footnotes and numbered paragraphs, which have ascending numbers before their text.
fn is_numbered_list(cells: &[Vec<String>]) -> bool {
    let column_count = cells[0].len();
    let is_ascending = |column_index: usize| {
        let numbers: Vec<u32> = cells.iter().filter_map(|row| row[column_index].parse().ok()).collect();
        numbers.len() * 10 >= cells.len() * 7 && numbers.is_sorted()
    };
    let has_titles =
        cells.iter().filter(|row| row[column_count - 2].contains(char::is_alphabetic)).count() * 2 > cells.len();
    let has_long_texts = cells.iter().any(|row| row[1].len() > 40);
    (column_count <= 3 && has_titles && is_ascending(column_count - 1))
        || (column_count == 2 && has_long_texts && is_ascending(0))
}
