//! Collapses the rows that a statement cannot tell apart, so that SQLite aggregates partial sums instead of rows.

use rusqlite::types::Value as SqlValue;

use super::catalog::LoadedTable;
use super::monitor::{Monitor, Reservation};
use super::sum::Sum;
use super::values::with_sql_value;
use crate::table::columns::{Batch, Column};

/// Collapsing pays if the combinations of keys are at most this share of the rows, or few in any case.
const MIN_ROWS_PER_COMBINATION: u64 = 8;
const ALWAYS_COLLAPSED_COMBINATIONS: u64 = 256;
const CHUNK_ROW_COUNT: usize = 4096;
const NO_GROUP: u32 = u32::MAX;

/// The name of the hidden column that counts a group's rows, or its values of one measure.
pub fn format_count_name(measure_position: Option<usize>) -> String {
    format!("\ncount {}", measure_position.map_or(0, |position| position + 1))
}

/// A measure is a column that is only summed or counted. A group is the rows that agree in all other loaded columns.
pub struct Rollup {
    /// The selection indexes of the measures.
    pub measures: Vec<usize>,
    /// The first row of each group, ascending.
    first_rows: Vec<u32>,
    row_counts: Vec<i64>,
    /// For each measure, one for each group.
    sums: Vec<Vec<Sum>>,
    _reservation: Reservation,
}

impl Rollup {
    /// `None` if the table is not in memory, or has too many combinations of keys.
    pub fn build(table: &LoadedTable, measures: Vec<usize>, monitor: &Monitor) -> rusqlite::Result<Option<Self>> {
        let Some(batch) = table.selection.batch() else { return Ok(None) };
        let dimensions = batch.columns.iter().enumerate().filter(|(index, _)| !measures.contains(index));
        let dimensions: Vec<&Column> = dimensions.map(|(_, column)| &**column).collect();
        let combination_count = dimensions.iter().map(|column| count_keys(column)).fold(1, u64::saturating_mul);
        if combination_count > ALWAYS_COLLAPSED_COMBINATIONS.max(batch.row_count as u64 / MIN_ROWS_PER_COMBINATION) {
            return Ok(None);
        }
        let mut reservation = Reservation::default();
        reservation.grow(combination_count as usize * (measures.len() + 1) * size_of::<Sum>(), monitor)?;
        let sums = measures.iter().map(|_| Vec::new()).collect();
        let mut rollup =
            Self { measures, first_rows: Vec::new(), row_counts: Vec::new(), sums, _reservation: reservation };
        let mut groups = vec![NO_GROUP; combination_count as usize];
        for start in (0..batch.row_count).step_by(CHUNK_ROW_COUNT) {
            monitor.check_limits()?;
            let mut row_groups = vec![0; CHUNK_ROW_COUNT.min(batch.row_count - start)];
            dimensions.iter().for_each(|column| append_keys(column, start, &mut row_groups));
            rollup.assign_groups(start, &mut row_groups, &mut groups);
            rollup.add_measures(batch, start, &row_groups);
        }
        Ok(Some(rollup))
    }

    /// Replaces each row's combination with its group. `groups` has the group of each combination.
    fn assign_groups(&mut self, start: usize, combinations: &mut [usize], groups: &mut [u32]) {
        for (row, combination) in (start..).zip(combinations) {
            let group = &mut groups[*combination];
            if *group == NO_GROUP {
                *group = self.first_rows.len() as u32;
                self.first_rows.push(row as u32);
                self.row_counts.push(0);
            }
            *combination = *group as usize;
            self.row_counts[*combination] += 1;
        }
    }

    fn add_measures(&mut self, batch: &Batch, start: usize, row_groups: &[usize]) {
        for (&measure, sums) in self.measures.iter().zip(&mut self.sums) {
            let column = &batch.columns[measure];
            sums.resize_with(self.first_rows.len(), Sum::default);
            for (row, &group) in (start..).zip(row_groups) {
                with_sql_value(column.get(row), |value| sums[group].accumulate(value, 1));
            }
        }
    }

    pub fn list_first_rows(&self, rows: std::ops::Range<u32>) -> &[u32] {
        &self.first_rows[self.find_group(rows.start)..self.find_group(rows.end)]
    }

    fn find_group(&self, first_row: u32) -> usize {
        self.first_rows.partition_point(|&row| row < first_row)
    }

    /// `None` if the column is not a measure.
    pub fn get_sum(&self, selection_index: usize, first_row: u32) -> Option<SqlValue> {
        let position = self.measures.iter().position(|&measure| measure == selection_index)?;
        Some(self.sums[position][self.find_group(first_row)].get_sum())
    }

    /// The value of the hidden column that [`format_count_name`] names.
    pub fn get_count(&self, measure_position: Option<usize>, first_row: u32) -> i64 {
        let group = self.find_group(first_row);
        measure_position.map_or(self.row_counts[group], |position| self.sums[position][group].count)
    }
}

/// NULL counts as a key.
fn count_keys(column: &Column) -> u64 {
    column.max_key().saturating_add(2)
}

/// Appends the key of each row from `start` on to its combination, as one digit of a mixed-radix number.
fn append_keys(column: &Column, start: usize, combinations: &mut [usize]) {
    let radix = count_keys(column) as usize;
    for (row, combination) in (start..).zip(combinations) {
        *combination = *combination * radix + column.get_key(row).map_or(0, |key| key as usize + 1);
    }
}
