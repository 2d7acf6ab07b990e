//! Finds totals and closing notes, which only the rows around them reveal.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::field::{Field, Fields};
use super::header::TableLayout;
use super::label::{TotalLabel, is_note};
use super::screening::{ExcludedRow, ExclusionReason, MAX_LABEL_POSITION, RowScreening, screen_row};

const MAX_SUMMED_COLUMNS: usize = 200;
/// A total may cover this many preceding subtotals, or all of them.
const MAX_SECTION_COUNT: usize = 64;
const MAX_NOTE_COUNT: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct TableSummary {
    pub data_row_count: u64,
    /// In the order of their lines.
    pub excluded_rows: Vec<ExcludedRow>,
}

impl TableSummary {
    /// The number of data rows plus one if the table has a total, and `Some(true)` in that case.
    pub fn count_rows_with_total(&self) -> (u64, Option<bool>) {
        let has_total = self.excluded_rows.iter().any(|row| row.reason == ExclusionReason::Total);
        (self.data_row_count + u64::from(has_total), has_total.then_some(true))
    }
}

/// The sums of the data rows so far, by column index, with a decimal point and with a decimal comma.
#[derive(Clone, Default)]
struct Sums {
    row_count: u64,
    columns: Vec<[f64; 2]>,
}

impl Sums {
    fn get(&self, index: usize) -> [f64; 2] {
        self.columns.get(index).copied().unwrap_or_default()
    }
}

type Numbers = Vec<(usize, [f64; 2])>;

/// Decides by a row's label, by the cells that it leaves blank, and by whether its numbers add up the rows above.
#[derive(Default)]
pub struct RowClassifier {
    sums: Sums,
    /// The sums at each of the latest totals.
    section_starts: VecDeque<Sums>,
    excluded_rows: Vec<ExcludedRow>,
    follows_total: bool,
    /// The first row, if it is labelled as a total. The rows below it decide.
    leading_total: Option<(u64, Numbers)>,
    /// The line of a row that is a total if no data row follows.
    trailing_total: Option<u64>,
    /// The lines of rows that are notes if no data row follows.
    trailing_notes: Vec<u64>,
}

impl RowClassifier {
    /// Call for each row below the header, in order. `follows_blank_row` is true if the row above it is blank.
    pub fn add_row<'a>(&mut self, layout: &TableLayout, line: u64, follows_blank_row: bool, fields: impl Fields<'a>) {
        let is_undecided = match screen_row(layout, fields.clone()) {
            RowScreening::Blank => return,
            RowScreening::Excluded(reason) => return self.excluded_rows.push(ExcludedRow { line, reason }),
            screening => screening == RowScreening::Undecided,
        };
        if is_undecided && self.may_be_note(follows_blank_row, fields.clone()) {
            return self.trailing_notes.push(line);
        }
        self.sums.row_count += self.trailing_notes.drain(..).count() as u64;
        self.trailing_total = None;
        let reason = if is_undecided { self.classify_total(layout, line, fields.clone()) } else { None };
        self.follows_total = reason.is_some();
        match reason {
            Some(reason) => self.add_total(ExcludedRow { line, reason }),
            None => self.add_data_row(fields),
        }
    }

    pub fn finish(mut self) -> TableSummary {
        let leading_total = self.leading_total.take().filter(|(_, numbers)| {
            let is_half = |(index, values): &(usize, [f64; 2])| {
                is_close(values.map(|value| value * 2.0), self.sums.get(*index), 0.0)
            };
            self.sums.row_count > 2 && numbers.iter().filter(|number| is_half(number)).count() * 2 > numbers.len()
        });
        let total_lines = self.trailing_total.or(leading_total.map(|(line, _)| line));
        let mut excluded_rows = self.excluded_rows;
        excluded_rows.extend(total_lines.map(|line| ExcludedRow { line, reason: ExclusionReason::Total }));
        let notes = self.trailing_notes.iter().map(|&line| ExcludedRow { line, reason: ExclusionReason::Comment });
        excluded_rows.extend(notes);
        excluded_rows.sort_by_key(|row| row.line);
        TableSummary { data_row_count: self.sums.row_count - u64::from(total_lines.is_some()), excluded_rows }
    }

    fn may_be_note<'a>(&self, follows_blank_row: bool, mut fields: impl Fields<'a>) -> bool {
        let (Some((_, field @ Field::Text(text))), None) = (fields.next(), fields.next()) else { return false };
        let follows_table = self.follows_total || self.trailing_total.is_some() || !self.trailing_notes.is_empty();
        let is_separate = follows_table || (follows_blank_row && text.contains(' ')) || is_note(text);
        is_separate && field.is_text() && self.sums.row_count > 0 && self.trailing_notes.len() < MAX_NOTE_COUNT
    }

    fn add_data_row<'a>(&mut self, fields: impl Fields<'a>) {
        self.sums.row_count += 1;
        for (index, values) in iter_numbers(fields) {
            let columns = &mut self.sums.columns;
            columns.resize(columns.len().max(index + 1), [0.0; 2]);
            columns[index] = [columns[index][0] + values[0], columns[index][1] + values[1]];
        }
    }

    fn add_total(&mut self, row: ExcludedRow) {
        if self.section_starts.len() == MAX_SECTION_COUNT {
            self.section_starts.pop_front();
        }
        self.section_starts.push_back(self.sums.clone());
        self.excluded_rows.push(row);
    }

    fn classify_total<'a>(
        &mut self,
        layout: &TableLayout,
        line: u64,
        fields: impl Fields<'a>,
    ) -> Option<ExclusionReason> {
        let label = fields.clone().take(MAX_LABEL_POSITION).find_map(|(_, field)| match field {
            Field::Text(text) => TotalLabel::parse(text),
            _ => None,
        });
        let numbers: Numbers = iter_numbers(fields.clone()).collect();
        if self.sums.row_count == 0 {
            let is_total = matches!(label, Some(TotalLabel::Word | TotalLabel::GrandTotal));
            self.leading_total = is_total.then_some((line, numbers));
            return None;
        }
        let labels = fields.clone().filter(|(index, _)| layout.label_column_indexes.binary_search(index).is_ok());
        let is_sparse = labels.count() < layout.label_column_indexes.len();
        let has_sum_formula = fields.clone().any(|(_, field)| is_sum_formula(field));
        let Some(label) = label else {
            let adds_up = self.sums.row_count > 1 && self.count_matches(&numbers, &Sums::default()) * 2 > numbers.len();
            self.trailing_total = (adds_up || has_sum_formula).then_some(line);
            return None;
        };
        let is_total = match label {
            TotalLabel::GrandTotal => return Some(ExclusionReason::Total),
            TotalLabel::Subtotal => return Some(ExclusionReason::Subtotal),
            TotalLabel::Average => {
                return (self.follows_total || self.is_mean(&numbers)).then_some(ExclusionReason::Total);
            }
            TotalLabel::Word => is_sparse,
            TotalLabel::Suffix | TotalLabel::Prefix => is_sparse && has_sum_formula,
        };
        if let Some(reason) = self.match_sums(label, is_sparse, &numbers) {
            return Some(reason);
        }
        if is_total {
            return Some(if label == TotalLabel::Word { ExclusionReason::Total } else { ExclusionReason::Subtotal });
        }
        if (label == TotalLabel::Word || is_sparse) && self.may_close_table(&numbers) {
            self.trailing_total = Some(line);
        }
        None
    }

    /// Whether `numbers` are the sums of all rows above, or of the rows since an earlier total.
    fn match_sums(&self, label: TotalLabel, is_sparse: bool, numbers: &Numbers) -> Option<ExclusionReason> {
        // Other numbers of a total can be a year, a mean or a share.
        let min_match_count = match label {
            _ if is_sparse => 1,
            TotalLabel::Prefix => numbers.len(),
            _ => numbers.len().div_ceil(2),
        };
        let allows_single_row = is_sparse || label == TotalLabel::Suffix || !self.section_starts.is_empty();
        let is_sum_since = |start: &Sums| {
            let has_enough_rows = self.sums.row_count - start.row_count > u64::from(!allows_single_row);
            has_enough_rows && self.count_matches(numbers, start) >= min_match_count.max(1)
        };
        if is_sum_since(&Sums::default()) {
            return Some(if label == TotalLabel::Word { ExclusionReason::Total } else { ExclusionReason::Subtotal });
        }
        self.section_starts.iter().any(is_sum_since).then_some(ExclusionReason::Subtotal)
    }

    fn count_matches(&self, numbers: &Numbers, start: &Sums) -> usize {
        // Each displayed value can be rounded.
        let rounding_error = 0.5 * ((self.sums.row_count - start.row_count) as f64).sqrt() + 0.5;
        let is_match = |(index, values): &&(usize, [f64; 2])| {
            let (end_sums, start_sums) = (self.sums.get(*index), start.get(*index));
            is_close(*values, [end_sums[0] - start_sums[0], end_sums[1] - start_sums[1]], rounding_error)
        };
        numbers.iter().filter(is_match).count()
    }

    fn is_mean(&self, numbers: &Numbers) -> bool {
        let get_mean = |index: usize| self.sums.get(index).map(|sum| sum / self.sums.row_count as f64);
        self.sums.row_count > 1 && numbers.iter().any(|(index, values)| is_close(*values, get_mean(*index), 0.05))
    }

    /// A total that does not add up can be out of date or cover rows that are not listed, but it is not much smaller.
    fn may_close_table(&self, numbers: &Numbers) -> bool {
        let is_large = |(index, values): &(usize, [f64; 2])| {
            let sum = self.sums.get(*index)[0];
            sum == 0.0 || (self.sums.row_count > 1 && values[0].abs() >= 0.95 * sum.abs())
        };
        numbers.iter().all(is_large)
    }
}

fn iter_numbers<'a>(fields: impl Fields<'a>) -> impl Iterator<Item = (usize, [f64; 2])> {
    let summed_fields = fields.take_while(|(index, _)| *index < MAX_SUMMED_COLUMNS);
    summed_fields.filter_map(|(index, field)| Some((index, field.estimate_number()?)))
}

fn is_sum_formula(field: Field) -> bool {
    matches!(field, Field::Formula(formula) if formula.starts_with("=SUM(") || formula.starts_with("=SUBTOTAL("))
}

/// Whether a value that is not zero is near its sum under either decimal separator. `rounding_error` counts up to 1%.
fn is_close(values: [f64; 2], sums: [f64; 2], rounding_error: f64) -> bool {
    values.into_iter().zip(sums).any(|(value, sum)| {
        let tolerance = rounding_error.min(value.abs() * 0.01) + value.abs() * 1e-9;
        value != 0.0 && (value - sum).abs() <= tolerance
    })
}
