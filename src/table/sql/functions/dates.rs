//! The date functions that other dialects have, and `parse_date` for a column whose order is ambiguous.

use jiff::civil::{Date, DateTime};
use jiff::{ToSpan, Unit};
use rusqlite::types::Value as SqlValue;

use super::arguments::{Arguments, Registrar};
use crate::base::Result;
use crate::table::columns::Value;
use crate::table::sql::values::with_sql_value;

pub fn register(registrar: &Registrar) -> rusqlite::Result<()> {
    let fields = [
        ("year", (|time| time.year()) as fn(DateTime) -> i16),
        ("quarter", |time| ((time.month() + 2) / 3).into()),
        ("month", |time| time.month().into()),
        ("day", |time| time.day().into()),
        ("hour", |time| time.hour().into()),
        ("minute", |time| time.minute().into()),
    ];
    for (name, get_field) in fields {
        registrar.add_scalar(name, 1, move |arguments| Ok(get_timestamp(arguments, 0)?.map(get_field)))?;
    }
    registrar.add_scalar("date_trunc", 2, truncate_date)?;
    registrar.add_scalar("parse_date", 2, parse_date)
}

fn get_timestamp(arguments: &Arguments, index: usize) -> Result<Option<DateTime>> {
    let parse = |text: &str| text.parse().map_err(|_| arguments.reject(index, "a date such as 2024-01-31"));
    arguments.get_text(index).map(|text| parse(&text)).transpose()
}

fn convert_to_sql(value: Value) -> SqlValue {
    with_sql_value(value, |value| value.try_into().unwrap_or(SqlValue::Null))
}

fn truncate_date(arguments: &Arguments) -> Result<SqlValue> {
    let Some(time) = get_timestamp(arguments, 1)? else { return Ok(SqlValue::Null) };
    let date = time.date();
    let truncate_time = |unit| {
        let options = jiff::civil::DateTimeRound::new().smallest(unit).mode(jiff::RoundMode::Trunc);
        time.round(options).map_or(Value::Null, Value::Timestamp)
    };
    let truncated = match arguments.get_text(0).unwrap_or_default().to_ascii_lowercase().as_str() {
        "year" => Value::Date(date.first_of_year()),
        "quarter" => Value::Date(Date::constant(date.year(), (date.month() - 1) / 3 * 3 + 1, 1)),
        "month" => Value::Date(date.first_of_month()),
        "week" => Value::Date(date.saturating_sub(date.weekday().to_monday_zero_offset().days())),
        "day" => Value::Date(date),
        "hour" => truncate_time(Unit::Hour),
        "minute" => truncate_time(Unit::Minute),
        _ => return Err(arguments.reject(0, "year, quarter, month, week, day, hour or minute")),
    };
    Ok(convert_to_sql(truncated))
}

fn parse_date(arguments: &Arguments) -> Result<SqlValue> {
    let Some((text, format)) = arguments.get_text(0).zip(arguments.get_text(1)) else { return Ok(SqlValue::Null) };
    let reject = |_| arguments.reject(0, format!("a date in the format {}", arguments.quote(1)));
    let fields = jiff::fmt::strtime::parse(&*format, text.trim()).map_err(reject)?;
    let value = match fields.hour() {
        Some(_) => fields.to_datetime().map(Value::Timestamp),
        None => fields.to_date().map(Value::Date),
    };
    Ok(convert_to_sql(value.map_err(reject)?))
}
