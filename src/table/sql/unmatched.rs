//! Finds the comparisons that no row of their table satisfies, and the values that come nearest.

use rusqlite::types::ValueRef;
use serde_json::Value as JsonValue;

use super::catalog::LoadedColumn;
use super::comparisons::{Comparison, Operator, list_comparisons};
use super::query::QueryResult;
use super::select::{list_nested_selects, split_alias};
use super::statement::Statement;
use super::syntax::split_list;
use super::values::{
    compare_values, convert_cell_to_json, convert_to_real, is_numeric, parse_plain_number, with_sql_value,
};
use crate::base::Deadline;
use crate::base::nearest::measure_similarity;
use crate::base::phrase::truncate_chars;
use crate::table::columns::{ColumnType, Value};

const MAX_NEAREST_VALUES: usize = 5;
const MAX_UNMATCHED_FILTERS: usize = 3;
const MAX_COMPARED_CHARS: usize = 100;
const ROWS_PER_DEADLINE_CHECK: usize = 256;

pub struct UnmatchedFilter {
    pub column: String,
    pub operator: Operator,
    /// As the statement spells it.
    pub literal: String,
    /// Nearest first. Empty if the column has no value.
    pub nearest_values: Vec<JsonValue>,
}

/// A result with data is checked only for equalities, such as one misspelt value of an IN list. When `deadline`
/// expires, the remaining comparisons are omitted.
pub fn find_unmatched_filters(
    statement: &Statement,
    result: &QueryResult,
    deadline: &Deadline,
) -> Vec<UnmatchedFilter> {
    let is_blank = |value: &JsonValue| value.is_null() || value.as_f64() == Some(0.0);
    let is_empty = result.result_set.row_count <= 1 && result.result_set.rows.iter().flatten().all(is_blank);
    let selects = list_nested_selects(&statement.tokens);
    let items = selects.iter().flat_map(|select| split_list(select.items));
    let aliases: Vec<_> = items.filter_map(|item| split_alias(item).1).collect();

    let check_comparison = |comparison: Comparison| {
        let column = result.catalog.find_unique_column(&comparison.column.text)?;
        let is_cheap = comparison.operator == Operator::Equal && column.table.selection.batch().is_some();
        let may_be_alias = aliases.iter().any(|alias| alias.has_name(column.name()));
        if !(is_empty || is_cheap) || (may_be_alias && is_numeric(column.info().column_type)) {
            return None;
        }
        Some(UnmatchedFilter {
            nearest_values: find_nearest_values(column, &comparison, deadline)?,
            column: column.name().into(),
            operator: comparison.operator,
            literal: statement.sql[comparison.literal.span.clone()].into(),
        })
    };
    list_comparisons(&statement.tokens).into_iter().filter_map(check_comparison).take(MAX_UNMATCHED_FILTERS).collect()
}

/// `None` if a row may satisfy the comparison.
fn find_nearest_values(column: LoadedColumn, comparison: &Comparison, deadline: &Deadline) -> Option<Vec<JsonValue>> {
    let target = Target::new(comparison, column.info().column_type)?;
    let mut nearest: Vec<(f64, JsonValue)> = Vec::new();
    // The first pass ends at the first match, and computes no distance.
    visit_distinct_values(column, deadline, |value| !target.may_match(value))?;
    visit_distinct_values(column, deadline, |value| {
        let distance = target.measure_distance(value);
        let index = nearest.partition_point(|(other, _)| *other <= distance);
        if index < MAX_NEAREST_VALUES {
            let value = convert_cell_to_json(value);
            if nearest.iter().all(|(_, other)| *other != value) {
                nearest.insert(index, (distance, value));
                nearest.truncate(MAX_NEAREST_VALUES);
            }
        }
        true
    })?;
    Some(nearest.into_iter().map(|(_, value)| value).collect())
}

/// Visits every value at least once. `None` if `visit` returned false, the deadline expired or reading failed.
fn visit_distinct_values(
    column: LoadedColumn,
    deadline: &Deadline,
    mut visit: impl FnMut(Value) -> bool,
) -> Option<()> {
    for batch in column.table.selection.scan(deadline).ok()? {
        let batch = batch.ok()?;
        let values = &batch.columns[column.selection_index];
        let mut is_visited = vec![false; values.max_key().min(batch.row_count as u64) as usize + 1];
        for row_index in 0..batch.row_count {
            if row_index % ROWS_PER_DEADLINE_CHECK == 0 && deadline.is_expired() {
                return None;
            }
            let Some(key) = values.get_key(row_index) else { continue };
            let is_repeated = is_visited.get_mut(key as usize).is_some_and(|flag| std::mem::replace(flag, true));
            if !is_repeated && !visit(values.get(row_index)) {
                return None;
            }
        }
    }
    Some(())
}

struct Target<'a> {
    operator: Operator,
    text: &'a str,
    /// The literal after the column's affinity is applied.
    operand: ValueRef<'a>,
    like_pattern: Option<regex::bytes::Regex>,
}

impl<'a> Target<'a> {
    fn new(comparison: &Comparison<'a>, column_type: ColumnType) -> Option<Self> {
        let (operator, text) = (comparison.operator, comparison.literal.text.as_str());
        let is_range = !matches!(operator, Operator::Equal | Operator::Like);
        let number = parse_plain_number(text.as_bytes());
        // The rewritten statement compares these in another form.
        let is_rewritten = match column_type {
            ColumnType::Text => is_range && number.is_some(),
            ColumnType::Date | ColumnType::Timestamp => text.len() > super::values::DATE_LENGTH,
            _ => operator == Operator::Like,
        };
        if is_rewritten {
            return None;
        }
        let like_pattern = if operator == Operator::Like {
            let pattern = regex::escape(text).replace('%', ".*").replace('_', ".");
            Some(regex::bytes::Regex::new(&format!("(?is)^{pattern}$")).ok()?)
        } else {
            None
        };
        let operand = number.filter(|_| is_numeric(column_type)).unwrap_or(text.into());
        Some(Self { operator, text, operand, like_pattern })
    }

    fn may_match(&self, value: Value) -> bool {
        with_sql_value(value, |value| match (&self.like_pattern, compare_values(value, self.operand)) {
            (Some(pattern), _) => pattern.is_match(value.as_bytes().unwrap_or_default()),
            (None, Some(ordering)) => self.operator.accepts(ordering),
            (None, None) => self.operator != Operator::Equal,
        })
    }

    fn measure_distance(&self, value: Value) -> f64 {
        let measure_time = |time: jiff::civil::DateTime| {
            let padded = format!("{}{}", self.text, "0000-01-01".get(self.text.len()..).unwrap_or_default());
            padded.parse().map_or(0.0, |target| time.duration_since(target).as_secs_f64().abs())
        };
        match value {
            Value::Text(text) => {
                let requested = truncate_chars(self.text.trim_matches('%'), MAX_COMPARED_CHARS);
                -measure_similarity(&requested, &truncate_chars(text, MAX_COMPARED_CHARS))
            }
            Value::Date(date) => measure_time(date.into()),
            Value::Timestamp(time) => measure_time(time),
            number => {
                let pair = with_sql_value(number, convert_to_real).zip(convert_to_real(self.operand));
                pair.map_or(0.0, |(value, target)| (value - target).abs())
            }
        }
    }
}
