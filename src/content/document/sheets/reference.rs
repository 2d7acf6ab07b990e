//! Cell references in A1 notation.

use crate::content::document::error::{DocumentError, Result};

pub const MAX_COLUMN_COUNT: u32 = 16_384;
const MAX_ROW_COUNT: u32 = 1_048_576;

/// Both indices count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub row_index: u32,
    pub column_index: u32,
}

impl Position {
    pub fn parse(reference: &str) -> Option<Self> {
        let (letters, digits) = reference.split_at(reference.bytes().position(|byte| byte.is_ascii_digit())?);
        Some(Self { row_index: digits.parse::<u32>().ok()?.checked_sub(1)?, column_index: parse_column(letters)? })
    }

    pub fn to_reference(self) -> String {
        format!("{}{}", format_column(self.column_index), u64::from(self.row_index) + 1)
    }
}

pub fn check_column_index(column_index: u32) -> Result<()> {
    if column_index >= MAX_COLUMN_COUNT {
        return Err(DocumentError::from_parser(format_args!("a cell is beyond column {MAX_COLUMN_COUNT}")));
    }
    Ok(())
}

fn parse_column(letters: &str) -> Option<u32> {
    if !(1..=3).contains(&letters.len()) || !letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    Some(letters.bytes().fold(0, |number, byte| number * 26 + u32::from(byte.to_ascii_uppercase() - b'A') + 1) - 1)
}

fn format_column(column_index: u32) -> String {
    let mut letters = if column_index < 26 { String::new() } else { format_column(column_index / 26 - 1) };
    letters.push(char::from(b'A' + (column_index % 26) as u8));
    letters
}

/// Returns `formula` as it reads after a copy from `source` to `target`.
pub fn translate_formula(formula: &str, source: Position, target: Position) -> String {
    let is_name_character = |c: char| c.is_alphanumeric() || matches!(c, '$' | '_' | '.');
    let mut output = String::new();
    let mut rest = formula;
    while let Some(first) = rest.chars().next() {
        let find_end = |delimiter| rest[1..].find(delimiter).map_or(rest.len(), |index| index + 2);
        let length = match first {
            // A string, a sheet name or a column of a table.
            '"' | '\'' => find_end(first),
            '[' => find_end(']'),
            _ if is_name_character(first) => rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let is_name = rest.starts_with(['(', '!', '[']);
        let is_in_range = output.ends_with(':') || rest.starts_with(':');
        let translated = if is_name { None } else { translate_reference(token, is_in_range, source, target) };
        output.push_str(translated.as_deref().unwrap_or(token));
    }
    output
}

/// Returns `None` if `token` is not a reference. A column or a row alone is one only in a range, such as `A:B`.
fn translate_reference(token: &str, is_in_range: bool, source: Position, target: Position) -> Option<String> {
    let (column, row) = token.split_at(token.bytes().rposition(|byte| byte.is_ascii_alphabetic()).map_or(0, |i| i + 1));
    if !is_in_range && (column.is_empty() || row.is_empty()) {
        return None;
    }
    let shift = |index: u32, from: u32, to: u32, count: u32| {
        (i64::from(index) + i64::from(to) - i64::from(from)).rem_euclid(count.into()) as u32
    };
    let mut reference = String::new();
    if column.is_empty() || column.starts_with('$') {
        reference.push_str(column);
    } else {
        let index = parse_column(column).filter(|&index| index < MAX_COLUMN_COUNT)?;
        reference.push_str(&format_column(shift(index, source.column_index, target.column_index, MAX_COLUMN_COUNT)));
    }
    if row.is_empty() || row.starts_with('$') {
        reference.push_str(row);
    } else {
        let index = row.parse::<u32>().ok()?.checked_sub(1)?;
        reference.push_str(&(shift(index, source.row_index, target.row_index, MAX_ROW_COUNT) + 1).to_string());
    }
    Some(reference)
}
