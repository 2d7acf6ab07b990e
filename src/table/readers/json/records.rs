//! Finds the records of a JSON file, and flattens them.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::cursor::JsonCursor;
use crate::base::Result;
use crate::table::error::TableError;

/// Arrays below more keys than this are not tables.
const MAX_ARRAY_DEPTH: usize = 4;

/// Takes the dotted keys that lead to the record's array, the record's line and the record. Returns false to stop.
pub type RecordVisitor<'a> = dyn FnMut(&str, u64, Value) -> Result<bool> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub enum RecordLayout {
    /// Each top-level value is a record, as in JSON Lines.
    Sequence,
    /// The records are the elements of the arrays in one value.
    Arrays,
}

impl RecordLayout {
    pub fn visit_records(self, cursor: &mut JsonCursor, visit: &mut RecordVisitor) -> Result<()> {
        if self == Self::Arrays {
            return visit_arrays(cursor, "", 0, visit).map(drop);
        }
        while cursor.peek()?.is_some() {
            if !visit("", cursor.line, cursor.read_value()?)? {
                break;
            }
            cursor.accept(b',')?;
        }
        Ok(())
    }
}

fn visit_arrays(cursor: &mut JsonCursor, path: &str, depth: usize, visit: &mut RecordVisitor) -> Result<bool> {
    let mut is_first = true;
    if cursor.accept(b'[')? {
        while cursor.next_element(b']', std::mem::take(&mut is_first))? {
            if !visit(path, cursor.line, cursor.read_value()?)? {
                return Ok(false);
            }
        }
    } else if depth < MAX_ARRAY_DEPTH && cursor.accept(b'{')? {
        while cursor.next_element(b'}', std::mem::take(&mut is_first))? {
            let Value::String(key) = cursor.read_value()? else {
                return Err(TableError::InvalidJson { line: cursor.line }.into());
            };
            cursor.expect(b':')?;
            let path = if depth == 0 { key } else { format!("{path}.{key}") };
            if !visit_arrays(cursor, &path, depth + 1, visit)? {
                return Ok(false);
            }
        }
    } else {
        cursor.read_value::<IgnoredAny>()?;
    }
    Ok(true)
}

/// Visits each value of `record` with its dotted key. The elements of a record that is an array are `column1`,
/// `column2` and so on, and a scalar is `value`. Nested arrays are not entered.
pub fn visit_fields<'a>(record: &'a Value, key: &mut String, visit: &mut impl FnMut(&str, &'a Value)) {
    key.clear();
    match record {
        Value::Object(_) => visit_nested_fields(record, key, visit),
        Value::Array(values) => {
            values.iter().zip(1..).for_each(|(value, number)| visit(&format!("column{number}"), value))
        }
        _ => visit("value", record),
    }
}

fn visit_nested_fields<'a>(value: &'a Value, key: &mut String, visit: &mut impl FnMut(&str, &'a Value)) {
    let Value::Object(fields) = value else { return visit(key, value) };
    let length = key.len();
    for (name, value) in fields {
        if length > 0 {
            key.push('.');
        }
        key.push_str(name);
        visit_nested_fields(value, key, visit);
        key.truncate(length);
    }
}
