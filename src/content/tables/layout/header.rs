//! Finds the header among the first rows of a table.

use std::collections::{BTreeMap, BTreeSet};

use super::field::FieldKind;
use super::label::is_unit;

/// The layout is decided from this many rows that are not blank.
pub const SAMPLE_ROW_COUNT: usize = 100;

type Row = Vec<String>;

/// Row counts leave out blank rows.
#[derive(Clone, Debug, Default)]
pub struct TableLayout {
    /// Titles and comments.
    pub preamble_row_count: usize,
    /// Includes a row of units. 0 if the table has no header.
    pub header_row_count: usize,
    /// The columns before it are blank.
    pub first_column_index: usize,
    /// By column index, up to the last column that has a name. Names can be empty and can repeat.
    pub names: Vec<String>,
    /// The usual kind of value, by column index.
    pub column_kinds: Vec<FieldKind>,
    /// The text columns that have a value in most rows.
    pub(super) label_column_indexes: Vec<usize>,
    /// The rows of the header as they are stored, without their blank cells.
    pub(super) header_rows: Vec<Row>,
}

impl TableLayout {
    /// `rows` are the first rows that are not blank, with their cells trimmed.
    pub fn detect(rows: &[Row]) -> Self {
        let comment_count = rows.iter().take_while(|row| is_comment(row)).count();
        let comment_count = if comment_count == rows.len() { 0 } else { comment_count };
        let (start, end) = find_header(rows, comment_count);
        let (header, body) = (&rows[start..end], &rows[end..]);
        let column_kinds = detect_column_kinds(body);
        let is_label_column = |&index: &usize| {
            let filled_count = body.iter().filter(|row| !get_cell(row, index).is_empty()).count();
            column_kinds[index] != FieldKind::Number && filled_count * 2 > body.len()
        };
        let first_indexes = rows[start..].iter().filter_map(|row| row.iter().position(|cell| !cell.is_empty()));
        let mut names = join_header_rows(header, &column_kinds);
        if start < comment_count {
            names.iter_mut().take(1).for_each(|name| *name = name.trim_start_matches(['#', ' ']).into());
        }
        Self {
            preamble_row_count: start,
            header_row_count: header.len(),
            first_column_index: first_indexes.min().unwrap_or(0),
            names,
            label_column_indexes: (0..column_kinds.len()).filter(is_label_column).collect(),
            header_rows: header.iter().map(|row| iter_filled(row).cloned().collect()).collect(),
            column_kinds,
        }
    }

    /// The number of rows above the first data row.
    pub fn count_leading_rows(&self) -> usize {
        self.preamble_row_count + self.header_row_count
    }
}

fn get_cell(row: &Row, index: usize) -> &str {
    row.get(index).map_or("", String::as_str)
}

fn iter_filled(row: &Row) -> impl Iterator<Item = &String> {
    row.iter().filter(|cell| !cell.is_empty())
}

fn count_filled(row: &Row) -> usize {
    iter_filled(row).count()
}

fn is_comment(row: &Row) -> bool {
    let first_cell = get_cell(row, 0);
    // A column of row numbers can be named `#`.
    let is_column_name = first_cell == "#" && count_filled(row) > 1;
    !is_column_name && ["#", "//", "```", "sep="].iter().any(|prefix| first_cell.starts_with(prefix))
}

/// The start and the end of the header's rows, which are equal if there is no header.
fn find_header(rows: &[Row], comment_count: usize) -> (usize, usize) {
    let width = find_usual_width(&rows[comment_count..]);
    let is_full = |index: &usize| count_filled(&rows[*index]) >= width && !is_metadata(&rows[*index..]);
    let Some(index) = (comment_count..rows.len()).find(is_full) else { return (0, rows.len().min(1)) };
    let kinds = detect_column_kinds(&rows[index + 1..]);
    let previous_row = index.checked_sub(1).map(|index| &rows[index]);
    if is_data_row(&rows[index], &rows[index + 1..], &kinds) {
        // A header can have fewer names than the rows have values, and can be written as a comment.
        let min_name_count = if index == comment_count { width.max(2) } else { width.div_ceil(2) };
        let is_header = |row: &Row| count_filled(row) >= min_name_count && row.len() > 1 && !is_title(row);
        return match (0..index).rev().find(|&above| !is_data_row(&rows[above], &rows[index..], &kinds)) {
            Some(above) if is_header(&rows[above]) => extend_header(rows, above, comment_count),
            Some(above) => (above + 1, above + 1),
            None => (0, 0),
        };
    }
    let has_typed_column = kinds.iter().any(|kind| kind.is_typed());
    let lacks_first_name = |row: &Row| get_cell(row, 0).is_empty() && count_filled(row) + 1 == width;
    if !has_typed_column && previous_row.is_some_and(lacks_first_name) {
        return (index - 1, index);
    }
    extend_header(rows, index, comment_count)
}

/// Adds to the header at `index` a row of group names above it, and second names, units or a rule below it.
fn extend_header(rows: &[Row], index: usize, comment_count: usize) -> (usize, usize) {
    let has_group_row = index > comment_count && is_group_row(&rows[index - 1], &rows[index]);
    let start = index - usize::from(has_group_row);
    let mut end = index + 1;
    while end < rows.len() && end - start < 3 {
        let (row, kinds) = (&rows[end], detect_column_kinds(&rows[end + 1..]));
        let completes_names = end == start + 1 && has_ambiguous_names(&rows[start], row) && is_name_row(row, &kinds);
        if !completes_names && !is_units_row(row, &kinds) && !is_rule(row) {
            break;
        }
        end += 1;
    }
    (start, end)
}

/// The most frequent number of filled cells, disregarding titles. 1 for a table with one column.
fn find_usual_width(rows: &[Row]) -> usize {
    let widths: Vec<usize> = rows.iter().map(count_filled).skip_while(|&width| width == 1).collect();
    let mut frequencies = BTreeMap::new();
    for &width in widths.iter().filter(|&&width| width > 1) {
        *frequencies.entry(width).or_insert(0) += 1;
    }
    let wide_row_count: usize = frequencies.values().sum();
    if widths.len() < rows.len() && (wide_row_count < 2 || wide_row_count * 2 <= widths.len()) {
        return 1;
    }
    // Lines of metadata can outnumber the rows of a short table.
    let is_wider_table = |(width, frequency): &(&usize, &usize)| **width > 2 && **frequency >= 3;
    let wider = frequencies.iter().filter(is_wider_table).max_by_key(|(_, frequency)| **frequency);
    let ends_wider = wider.is_some_and(|(width, _)| widths.ends_with(&[*width; 3]));
    let usual = if ends_wider { wider } else { frequencies.iter().max_by_key(|(_, frequency)| **frequency) };
    usual.map_or(1, |(width, _)| *width)
}

fn is_title(row: &Row) -> bool {
    count_filled(row) == 1 && !get_cell(row, 0).is_empty()
}

/// Whether the first of `rows` is a pair such as `Account:,1234` above a table.
fn is_metadata(rows: &[Row]) -> bool {
    let has_key = |row: &Row| get_cell(row, 0).ends_with(':');
    let is_pair = has_key(&rows[0]) && count_filled(&rows[0]) == 2 && !get_cell(&rows[0], 1).ends_with(':');
    is_pair && rows.iter().filter(|row| !has_key(row)).count() > 1
}

/// A row of dashes, which is also how a row of units marks columns that have none.
fn is_rule(row: &Row) -> bool {
    let min_length = if count_filled(row) > 1 { 1 } else { 3 };
    iter_filled(row).all(|cell| cell.len() >= min_length && cell.trim_matches(['-', '=', ':']).is_empty())
}

fn detect_column_kinds(rows: &[Row]) -> Vec<FieldKind> {
    let width = rows.iter().filter_map(|row| row.iter().rposition(|cell| !cell.is_empty())).max();
    let detect_kind = |index| {
        let mut counts = [0; 4];
        rows.iter().for_each(|row| counts[FieldKind::from_text(get_cell(row, index)) as usize] += 1);
        let kinds = [FieldKind::Text, FieldKind::Date, FieldKind::Number];
        let usual_kind = kinds.into_iter().filter(|kind| counts[*kind as usize] > 0);
        usual_kind.max_by_key(|kind| counts[*kind as usize]).unwrap_or(FieldKind::Missing)
    };
    (0..width.map_or(0, |index| index + 1)).map(detect_kind).collect()
}

/// Pairs of a cell of `row` and the kind of its column, for the columns of numbers and dates.
fn iter_typed_cells<'a>(row: &'a Row, kinds: &'a [FieldKind]) -> impl Iterator<Item = (&'a String, FieldKind)> {
    row.iter().zip(kinds.iter().copied()).filter(|(cell, kind)| kind.is_typed() && !cell.is_empty())
}

fn is_data_row(row: &Row, body: &[Row], kinds: &[FieldKind]) -> bool {
    if body.is_empty() {
        return iter_filled(row).all(|cell| FieldKind::from_text(cell).is_typed());
    }
    let mut has_match = false;
    for (cell, kind) in iter_typed_cells(row, kinds) {
        match FieldKind::from_text(cell) {
            FieldKind::Missing => {}
            cell_kind if cell_kind == kind => has_match = true,
            _ => return false,
        }
    }
    has_match && !has_numeric_names(row, body)
}

/// Whether the numbers of `row` are years or a count such as 1, 2, 3, and those of the next row are not.
fn has_numeric_names(row: &Row, body: &[Row]) -> bool {
    let is_series = |row: &Row| {
        let numbers = row.iter().filter(|cell| FieldKind::from_text(cell).is_typed());
        let Ok(numbers) = numbers.map(|cell| cell.parse()).collect::<Result<Vec<u32>, _>>() else { return false };
        let are_years = !numbers.is_empty() && numbers.iter().all(|number| (1900..=2100).contains(number));
        let starts_with_name = get_cell(row, 0).parse::<u32>().is_err();
        let is_count =
            numbers.len() >= 3 && numbers[0] <= 1 && numbers.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1));
        (are_years && numbers.len() > 1) || (starts_with_name && (are_years || is_count))
    };
    let is_in_range = |index: usize| {
        let Ok(name) = get_cell(row, index).parse::<f64>() else { return false };
        let mut values = body.iter().filter_map(|row| get_cell(row, index).parse::<f64>().ok());
        name >= 1900.0 && values.all(|value| (value - name).abs() < name / 2.0)
    };
    is_series(row) && !is_series(&body[0]) && !(0..row.len()).any(is_in_range)
}

fn is_name_row(row: &Row, kinds: &[FieldKind]) -> bool {
    let mut cells = iter_typed_cells(row, kinds).peekable();
    cells.peek().is_some() && cells.all(|(cell, _)| FieldKind::from_text(cell) == FieldKind::Text)
}

fn is_units_row(row: &Row, kinds: &[FieldKind]) -> bool {
    let cells = iter_typed_cells(row, kinds).map(|(cell, _)| (cell, FieldKind::from_text(cell)));
    let cells: Vec<_> = cells.filter(|(_, kind)| *kind != FieldKind::Missing).collect();
    let unit_count = cells.iter().filter(|(cell, _)| is_unit(cell)).count();
    let has_only_typed_columns = cells.len() > 1 && cells.len() == count_filled(row);
    let has_only_text = cells.iter().all(|(_, kind)| *kind == FieldKind::Text);
    has_only_text && (has_only_typed_columns || (unit_count > 0 && unit_count * 2 >= cells.len()))
}

fn has_duplicates(row: &Row) -> bool {
    iter_filled(row).collect::<BTreeSet<_>>().len() < count_filled(row)
}

/// Whether `upper` repeats a name, or has none above a cell of `lower`.
fn has_ambiguous_names(upper: &Row, lower: &Row) -> bool {
    has_duplicates(upper) || (0..lower.len()).any(|index| !lower[index].is_empty() && get_cell(upper, index).is_empty())
}

/// Whether `upper` has names that each span several columns of the header `lower`.
fn is_group_row(upper: &Row, lower: &Row) -> bool {
    let first_index = lower.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
    let starts_span = |index: usize| {
        let is_merged_down = get_cell(upper, index) == get_cell(lower, index);
        !get_cell(upper, index).is_empty() && !is_merged_down && get_cell(upper, index + 1).is_empty()
    };
    let has_span = (first_index..lower.len().saturating_sub(1)).any(starts_span);
    let shares_first_name = [get_cell(upper, first_index), ""].contains(&get_cell(lower, first_index));
    let is_needed = has_duplicates(lower) || shares_first_name || (first_index > 0 && !get_cell(upper, 0).is_empty());
    has_span && is_needed && count_filled(upper) > 1 && !get_cell(upper, 0).ends_with(':')
}

/// A group name is put before each name below it. Units are left out of names that are complete without them.
fn join_header_rows(header: &[Row], kinds: &[FieldKind]) -> Vec<String> {
    let mut names = match header {
        [] => Vec::new(),
        [upper, lower, ..] if has_ambiguous_names(upper, lower) && !is_rule(lower) => {
            let has_units = is_units_row(lower, kinds) && iter_filled(lower).all(|cell| is_unit(cell));
            if has_units && !has_duplicates(upper) { upper.clone() } else { join_group_names(upper, lower) }
        }
        [names, ..] => names.clone(),
    };
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

fn join_group_names(upper: &Row, lower: &Row) -> Vec<String> {
    let mut group = "";
    let join_name = |index| {
        let (upper_name, lower_name) = (get_cell(upper, index), get_cell(lower, index));
        if lower_name.is_empty() || upper_name == lower_name {
            group = "";
            return upper_name.to_owned();
        }
        if !upper_name.is_empty() {
            group = upper_name;
        }
        format!("{group} {lower_name}").trim().to_owned()
    };
    (0..upper.len().max(lower.len())).map(join_name).collect()
}
