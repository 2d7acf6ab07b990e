//! Column values as SQLite sees them: booleans are 0 and 1, and dates and timestamps are ISO text.

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime};
use rusqlite::types::ValueRef;

use crate::table::columns::{ColumnType, Value};

const TIMESTAMP_PATTERN: &[u8; 29] = b"0000-00-00 00:00:00.000000000";
pub const DATE_LENGTH: usize = 10;
pub const TIMESTAMP_LENGTH: usize = 19;

pub fn is_numeric(column_type: ColumnType) -> bool {
    matches!(column_type, ColumnType::Integer | ColumnType::Real | ColumnType::Boolean)
}

/// Calls `consume` with the SQL form of `value`, which needs no allocation.
#[inline]
pub fn with_sql_value<T>(value: Value, consume: impl FnOnce(ValueRef) -> T) -> T {
    let mut buffer;
    consume(match value {
        Value::Null => ValueRef::Null,
        Value::Integer(integer) => ValueRef::Integer(integer),
        Value::Real(real) => ValueRef::Real(real),
        Value::Boolean(boolean) => ValueRef::Integer(boolean.into()),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Date(date) => {
            buffer = *TIMESTAMP_PATTERN;
            write_date(date, &mut buffer);
            ValueRef::Text(&buffer[..DATE_LENGTH])
        }
        Value::Timestamp(timestamp) => {
            buffer = *TIMESTAMP_PATTERN;
            let length = write_timestamp(timestamp, &mut buffer);
            ValueRef::Text(&buffer[..length])
        }
    })
}

fn write_digits(mut number: i32, digits: &mut [u8]) {
    for digit in digits.iter_mut().rev() {
        *digit = b'0' + (number.unsigned_abs() % 10) as u8;
        number /= 10;
    }
}

fn write_date(date: Date, buffer: &mut [u8]) {
    write_digits(date.year().into(), &mut buffer[..4]);
    write_digits(date.month().into(), &mut buffer[5..7]);
    write_digits(date.day().into(), &mut buffer[8..10]);
}

/// Returns the length, which includes a fraction only as far as it is not zero.
fn write_timestamp(timestamp: DateTime, buffer: &mut [u8]) -> usize {
    write_date(timestamp.date(), buffer);
    write_digits(timestamp.hour().into(), &mut buffer[11..13]);
    write_digits(timestamp.minute().into(), &mut buffer[14..16]);
    write_digits(timestamp.second().into(), &mut buffer[17..19]);
    if timestamp.subsec_nanosecond() == 0 {
        return TIMESTAMP_LENGTH;
    }
    write_digits(timestamp.subsec_nanosecond(), &mut buffer[20..]);
    buffer.iter().rposition(|&digit| digit != b'0').map_or(TIMESTAMP_LENGTH, |index| index + 1)
}

/// Whether `text` has the shape of a timestamp up to the end of one of its fields, such as `2024-01`.
pub fn is_timestamp_prefix(text: &str) -> bool {
    let is_expected = |(byte, expected): (u8, &u8)| byte == *expected || (*expected == b'0' && byte.is_ascii_digit());
    matches!(text.len(), 4 | 7 | 10 | 13 | 16 | 19 | 21..=29) && text.bytes().zip(TIMESTAMP_PATTERN).all(is_expected)
}

/// The number that the whole of `text` spells in SQL's own notation.
pub fn parse_plain_number(text: &[u8]) -> Option<ValueRef<'static>> {
    let text = text.trim_ascii();
    if !matches!(text.first(), Some(b'0'..=b'9' | b'+' | b'-' | b'.')) {
        return None;
    }
    let text = str::from_utf8(text).ok()?;
    let parse_real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(ValueRef::Real);
    text.parse().ok().map(ValueRef::Integer).or_else(parse_real)
}

pub fn convert_to_real(value: ValueRef) -> Option<f64> {
    match value {
        ValueRef::Integer(integer) => Some(integer as f64),
        ValueRef::Real(real) => Some(real),
        ValueRef::Text(text) => convert_to_real(parse_plain_number(text)?),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}

/// `None` unless both are text or both are numbers that compare exactly, since affinity decides the other cases.
#[inline]
pub fn compare_values(left: ValueRef, right: ValueRef) -> Option<Ordering> {
    let is_exact = |integer: i64| integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
    match (left, right) {
        (ValueRef::Integer(left), ValueRef::Integer(right)) => Some(left.cmp(&right)),
        (ValueRef::Real(left), ValueRef::Real(right)) => left.partial_cmp(&right),
        (ValueRef::Integer(left), ValueRef::Real(right)) if is_exact(left) => (left as f64).partial_cmp(&right),
        (ValueRef::Real(left), ValueRef::Integer(right)) if is_exact(right) => left.partial_cmp(&(right as f64)),
        (ValueRef::Text(left), ValueRef::Text(right)) => Some(left.cmp(right)),
        _ => None,
    }
}

/// Reals are rounded to 15 significant digits, as SQLite prints them, so that `0.1 + 0.2` is 0.3.
pub fn convert_to_json(value: ValueRef) -> serde_json::Value {
    match value {
        ValueRef::Null => serde_json::Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) if !real.is_finite() => real.to_string().into(),
        // From here on, 15 digits would drop cents.
        ValueRef::Real(real) if real.abs() >= 1e13 => real.into(),
        ValueRef::Real(real) => format!("{real:.14e}").parse().unwrap_or(real).into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}

pub fn convert_cell_to_json(value: Value) -> serde_json::Value {
    match value {
        Value::Boolean(boolean) => boolean.into(),
        value => with_sql_value(value, convert_to_json),
    }
}
