//! The rows that a statement returns, and the types of its columns.

use std::ops::Range;

use rusqlite::types::ValueRef;
use serde_json::Value;

use super::catalog::Catalog;
use super::values::{DATE_LENGTH, TIMESTAMP_LENGTH, convert_to_json, is_timestamp_prefix};
use crate::table::columns::ColumnType;

pub struct ResultSet {
    pub columns: Vec<(String, ColumnType)>,
    /// The requested window of rows, or its start if the rows are large.
    pub rows: Vec<Vec<Value>>,
    /// Of the whole result.
    pub row_count: usize,
}

/// A column's type is inferred from the returned rows.
pub fn read_result_set(
    mut statement: rusqlite::Statement,
    column_names: Vec<String>,
    catalog: &Catalog,
    window: Range<usize>,
    max_bytes: usize,
) -> rusqlite::Result<ResultSet> {
    let (mut rows, mut row_count, mut byte_count) = (Vec::<Vec<Value>>::new(), 0, 0);
    let mut cursor = statement.query([])?;
    while let Some(row) = cursor.next()? {
        if window.contains(&row_count) && byte_count <= max_bytes {
            let values = (0..column_names.len()).map(|index| row.get_ref(index)).collect::<Result<Vec<_>, _>>()?;
            byte_count += values.iter().map(|value| value.as_bytes().map_or(1, <[u8]>::len)).sum::<usize>();
            rows.push(values.into_iter().map(|value: ValueRef| convert_to_json(value)).collect());
        }
        row_count += 1;
    }
    let mut columns = Vec::new();
    for (index, name) in column_names.into_iter().enumerate() {
        let source_type = catalog.find_columns(&name).next().map(|column| column.info().column_type);
        let column_type = infer_type(&mut rows, index, source_type);
        columns.push((name, column_type));
    }
    Ok(ResultSet { columns, rows, row_count })
}

/// `source_type` is that of a table's column with the same name. The values of a boolean column are converted.
fn infer_type(rows: &mut [Vec<Value>], index: usize, source_type: Option<ColumnType>) -> ColumnType {
    let is_flag = |row: &Vec<Value>| row[index].is_null() || matches!(row[index].as_i64(), Some(0 | 1));
    if source_type == Some(ColumnType::Boolean) && rows.iter().all(is_flag) {
        rows.iter_mut().for_each(|row| row[index] = row[index].as_i64().map(|flag| flag == 1).into());
        return ColumnType::Boolean;
    }
    let value_types = rows.iter().filter_map(|row| get_value_type(&row[index]));
    value_types.reduce(unify_types).or(source_type).unwrap_or(ColumnType::Text)
}

fn get_value_type(value: &Value) -> Option<ColumnType> {
    Some(match value {
        Value::Null => return None,
        Value::Number(number) if number.is_f64() => ColumnType::Real,
        Value::Number(_) => ColumnType::Integer,
        Value::String(text) if text.len() == DATE_LENGTH && is_timestamp_prefix(text) => ColumnType::Date,
        Value::String(text) if text.len() >= TIMESTAMP_LENGTH && is_timestamp_prefix(text) => ColumnType::Timestamp,
        _ => ColumnType::Text,
    })
}

fn unify_types(left: ColumnType, right: ColumnType) -> ColumnType {
    match (left, right) {
        _ if left == right => left,
        (ColumnType::Integer | ColumnType::Real, ColumnType::Integer | ColumnType::Real) => ColumnType::Real,
        _ => ColumnType::Text,
    }
}
