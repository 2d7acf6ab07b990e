//! A hash index on one column, which makes a join linear.

use std::hash::BuildHasher;

use rusqlite::types::ValueRef;

use crate::table::columns::Column;
use crate::table::sql::monitor::{Monitor, Reservation};
use crate::table::sql::values::{convert_to_real, with_sql_value};

const NO_ROW: u32 = u32::MAX;

/// Chains of rows, one for each bucket.
pub struct JoinIndex {
    first_rows: Vec<u32>,
    next_rows: Vec<u32>,
    hasher: foldhash::quality::RandomState,
    _reservation: Reservation,
}

impl JoinIndex {
    pub fn new(column: &Column, row_count: usize, monitor: &Monitor) -> rusqlite::Result<Self> {
        let bucket_count = (2 * row_count).next_power_of_two();
        let mut reservation = Reservation::default();
        reservation.grow((bucket_count + row_count) * size_of::<u32>(), monitor)?;
        let (first_rows, next_rows) = (vec![NO_ROW; bucket_count], vec![NO_ROW; row_count]);
        let mut index = Self { first_rows, next_rows, hasher: Default::default(), _reservation: reservation };
        for row in (0..row_count).rev() {
            if let Some(bucket) = with_sql_value(column.get(row), |value| index.find_bucket(value)) {
                index.next_rows[row] = std::mem::replace(&mut index.first_rows[bucket], row as u32);
            }
        }
        Ok(index)
    }

    /// A superset of the rows that equal `value`, in ascending order.
    pub fn find_rows(&self, value: ValueRef) -> impl Iterator<Item = u32> {
        let to_row = |row: u32| (row != NO_ROW).then_some(row);
        let first_row = self.find_bucket(value).and_then(|bucket| to_row(self.first_rows[bucket]));
        std::iter::successors(first_row, move |&row| to_row(self.next_rows[row as usize]))
    }

    /// Text that spells a number shares that number's bucket, because affinity can make the two equal.
    fn find_bucket(&self, value: ValueRef) -> Option<usize> {
        let hash = match convert_to_real(value) {
            // The addition turns -0.0 into 0.0.
            Some(real) => self.hasher.hash_one((real + 0.0).to_bits()),
            None => self.hasher.hash_one(value.as_bytes().ok()?),
        };
        Some(hash as usize & (self.first_rows.len() - 1))
    }
}
