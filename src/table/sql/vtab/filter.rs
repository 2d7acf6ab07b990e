//! Drops the rows that a comparison certainly rejects, before SQLite sees them.

use rusqlite::types::{Value as SqlValue, ValueRef};

use crate::table::columns::{Batch, Value};
use crate::table::sql::comparisons::Operator;
use crate::table::sql::values::{compare_values, with_sql_value};

/// With this many rows for each key, testing every key once is cheaper than testing every row.
const MIN_ROWS_PER_KEY: u64 = 4;

pub struct RowFilter {
    pub selection_index: usize,
    pub operator: Operator,
    pub operand: SqlValue,
}

impl RowFilter {
    pub fn retain_rows(&self, batch: &Batch, rows: &mut Vec<u32>) {
        let column = &batch.columns[self.selection_index];
        let operand = ValueRef::from(&self.operand);
        let may_match = |value: Value| {
            let ordering = with_sql_value(value, |value| compare_values(value, operand));
            value != Value::Null && ordering.is_none_or(|ordering| self.operator.accepts(ordering))
        };
        if column.max_key() >= rows.len() as u64 / MIN_ROWS_PER_KEY {
            return rows.retain(|&row| may_match(column.get(row as usize)));
        }
        let mut outcomes = vec![None; column.max_key() as usize + 1];
        rows.retain(|&row| {
            let test_key = |key: u64| *outcomes[key as usize].get_or_insert_with(|| may_match(column.decode_key(key)));
            column.get_key(row as usize).is_some_and(test_key)
        });
    }
}
