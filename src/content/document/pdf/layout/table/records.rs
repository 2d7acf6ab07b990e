//! Decides which lines of text start a table row where no ruling line divides them.

use crate::content::document::pdf::layout::fragment::Fragment;

/// One line of a table's text.
pub struct TableLine {
    /// The fragments that start in each column.
    pub cells: Vec<Vec<Fragment>>,
    /// The gap to the line above, in ems.
    pub gap: f64,
    /// The number of horizontal rules above the line.
    pub band_index: usize,
    /// True if a fragment extends over several columns.
    pub has_column_span: bool,
}

impl TableLine {
    fn count_filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_numeric_at(&self, column_index: usize) -> bool {
        let cell = &self.cells[column_index];
        !cell.is_empty() && cell.iter().all(Fragment::is_numeric)
    }

    fn has_key_and_value(&self) -> bool {
        !self.cells[0].is_empty() && self.count_filled_cells() > 1
    }

    fn has_key_and_number(&self) -> bool {
        self.has_key_and_value() && (1..self.cells.len()).any(|index| self.is_numeric_at(index))
    }

    /// The width in points of the text in the first column.
    fn measure_key(&self) -> f64 {
        self.cells[0].iter().map(|fragment| fragment.rect.width()).sum()
    }

    fn has_label_and_value(&self) -> bool {
        self.has_key_and_value() && self.cells[0][0].iter_characters().next_back() == Some(':')
    }

    fn has_cell_that_reads_on(&self) -> bool {
        let mut first_characters = self.cells.iter().filter_map(|cell| cell.first()?.iter_characters().next());
        first_characters.any(|character| character.is_lowercase() || character == '(')
    }
}

/// Divides `lines` into rows. `is_grid` is true if the table has vertical rules.
pub fn group_into_records(lines: &[TableLine], is_grid: bool) -> Vec<&[TableLine]> {
    let bands: Vec<&[TableLine]> = lines.chunk_by(|a, b| a.band_index == b.band_index).collect();
    let mut records = Vec::new();
    for (index, band) in bands.iter().enumerate() {
        let numeric_line_count = band.iter().filter(|line| line.has_key_and_number()).count();
        let has_numeric_rows = numeric_line_count >= 2 && numeric_line_count * 3 >= band.len() * 2;
        let is_whole_body = bands.len() <= 3 && band.len() * 2 > lines.len() && (index > 0 || bands.len() == 1);
        let has_several_keys =
            band.iter().filter(|line| line.has_key_and_value()).count() >= if is_grid { 3 } else { 2 };
        if bands.len() == 1
            || band.iter().all(TableLine::has_label_and_value)
            || (is_whole_body && has_several_keys)
            || (has_numeric_rows && (!is_grid || numeric_line_count > 2))
        {
            records.extend(split_band(band));
        } else {
            records.extend(
                band.chunk_by(|line, next| is_grid || index > 0 || !line.has_column_span || next.has_column_span),
            );
        }
    }
    records
}

fn split_band(lines: &[TableLine]) -> Vec<&[TableLine]> {
    let mut gaps: Vec<f64> = lines[1..].iter().filter(|line| line.has_key_and_value()).map(|line| line.gap).collect();
    gaps.sort_by(f64::total_cmp);
    let row_gap = gaps.get(gaps.len() * 2 / 3).copied().unwrap_or(0.0);
    let key_width = lines.iter().map(TableLine::measure_key).fold(0.0, f64::max);
    let mut records = Vec::new();
    let mut start_index = 0;
    for index in 1..lines.len() {
        let (line, record) = (&lines[index], &lines[start_index..index]);
        if has_new_key(line, &lines[index - 1], key_width) || starts_record(line, record, row_gap) {
            records.push(&lines[start_index..index]);
            start_index = index;
        }
    }
    records.push(&lines[start_index..]);
    records
}

/// True if the first cell of `line` cannot be wrapped text, because it would have fitted after that of `previous`.
fn has_new_key(line: &TableLine, previous: &TableLine, key_width: f64) -> bool {
    let are_both_records = line.has_key_and_value() && previous.has_key_and_value() && line.gap > -0.2;
    are_both_records && previous.measure_key() + line.measure_key() < 0.9 * key_width
}

/// `record` holds the lines of the current row, and `row_gap` is the usual gap between rows.
fn starts_record(line: &TableLine, record: &[TableLine], row_gap: f64) -> bool {
    let previous = &record[record.len() - 1];
    let is_number_below_number =
        |index: usize| line.is_numeric_at(index) && (previous.is_numeric_at(index) || record[0].is_numeric_at(index));
    if line.gap < -0.2 {
        return false;
    }
    if (0..line.cells.len()).any(is_number_below_number)
        || line.has_label_and_value()
        || (previous.has_column_span && line.count_filled_cells() > 1)
    {
        return true;
    }
    if line.gap < 0.6 && line.gap < row_gap - 0.25 {
        return false;
    }
    let is_partial = line.count_filled_cells() < record[0].count_filled_cells();
    let is_wrapped =
        is_partial && (line.cells[0].is_empty() || line.has_cell_that_reads_on()) && !line.has_key_and_number();
    !(is_wrapped && line.gap < 0.6)
}
