//! Regular expressions, Unicode letter case, and `parse_number` for a column whose separator is ambiguous.

use std::sync::Arc;

use regex::Regex;

use super::arguments::{Arguments, Registrar};
use crate::base::Result;
use crate::table::columns::{self, DecimalSeparator};
use crate::table::sql::error::SqlError;
use crate::table::sql::monitor::MAX_VALUE_BYTES;

pub fn register(registrar: &Registrar) -> rusqlite::Result<()> {
    // `text REGEXP pattern` calls `regexp(pattern, text)`.
    registrar.add_scalar("regexp", 2, |arguments| {
        let regex = get_regex(arguments, 0)?;
        Ok(regex.zip(arguments.get_text(1)).map(|(regex, text)| regex.is_match(&text)))
    })?;
    registrar.add_scalar("regexp_extract", 2, |arguments| extract_group(arguments, 0))?;
    registrar.add_scalar("regexp_extract", 3, |arguments| {
        let group_index = arguments.context.get::<u16>(2).map_err(|_| arguments.reject(2, "a group number"))?;
        extract_group(arguments, group_index.into())
    })?;
    registrar.add_scalar("regexp_replace", 3, replace_matches)?;
    registrar.add_scalar("lower", 1, |arguments| Ok(arguments.get_text(0).map(|text| text.to_lowercase())))?;
    registrar.add_scalar("upper", 1, |arguments| Ok(arguments.get_text(0).map(|text| text.to_uppercase())))?;
    registrar.add_scalar("parse_number", 2, parse_number)
}

/// SQLite keeps the compiled form of a constant pattern between rows.
fn get_regex(arguments: &Arguments, index: usize) -> Result<Option<Arc<Regex>>> {
    if let Ok(Some(regex)) = arguments.context.get_aux(index as i32) {
        return Ok(Some(regex));
    }
    let Some(pattern) = arguments.get_text(index) else { return Ok(None) };
    let reject = |_| arguments.reject(index, "a regular expression without look-around or backreferences");
    let stored = arguments.context.set_aux(index as i32, Regex::new(&pattern).map_err(reject)?);
    Ok(Some(stored.map_err(|error| SqlError::Failed { message: error.to_string() })?))
}

fn extract_group(arguments: &Arguments, group_index: usize) -> Result<Option<String>> {
    let Some((regex, text)) = get_regex(arguments, 1)?.zip(arguments.get_text(0)) else { return Ok(None) };
    Ok(regex.captures(&text).and_then(|groups| groups.get(group_index)).map(|group| group.as_str().into()))
}

fn replace_matches(arguments: &Arguments) -> Result<Option<String>> {
    let Some((regex, text)) = get_regex(arguments, 1)?.zip(arguments.get_text(0)) else { return Ok(None) };
    let Some(replacement) = arguments.get_text(2) else { return Ok(None) };
    let reference_count = replacement.matches('$').count();
    if regex.find_iter(&text).count() * replacement.len() + reference_count * text.len() > MAX_VALUE_BYTES {
        return Err(SqlError::ValueTooLarge { max_bytes: MAX_VALUE_BYTES }.into());
    }
    Ok(Some(regex.replace_all(&text, &*replacement).into()))
}

/// `parse_number(text, decimal_separator)` is NULL for text without digits, such as `n/a`.
fn parse_number(arguments: &Arguments) -> Result<Option<f64>> {
    let separator = match arguments.get_text(1).as_deref() {
        Some(".") => DecimalSeparator::Point,
        Some(",") => DecimalSeparator::Comma,
        _ => return Err(arguments.reject(1, "the decimal separator, '.' or ','")),
    };
    let Some(text) = arguments.get_text(0).filter(|text| text.contains(|c: char| c.is_ascii_digit())) else {
        return Ok(None);
    };
    let number = columns::parse_number(text.trim()).and_then(|parsed| parsed.get(separator));
    Ok(Some(number.ok_or_else(|| arguments.reject(0, "a number with that decimal separator"))?.to_f64()))
}
