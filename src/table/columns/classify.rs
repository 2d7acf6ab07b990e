//! What the text of one cell could be.

use super::date::{ParsedDate, parse_date};
use super::number::{ParsedNumber, parse_number};

/// Spellings of a missing value, compared without regard to letter case.
#[rustfmt::skip]
const NULL_MARKERS: [&str; 34] = [
    "", "n/a", "na", "n.a.", "n/d", "null", "none", "nil", "nan", "nat", "<na>", "\\n", "missing", "unknown", "-", "--",
    "---", "–", "—", "?", ".", "..", "...", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "$ -",
    "nd", "0000-00-00", "0000-00-00 00:00:00",
];

pub enum ParsedText {
    Number(ParsedNumber),
    Date(ParsedDate),
    Boolean(bool),
    Other(TextClass),
}

/// Text that is no number, date or boolean.
#[derive(Clone, Copy, PartialEq)]
pub enum TextClass {
    /// NULL in a column of any type but text.
    NullMarker,
    /// Has no digit. A few of these in a column of another type are NULL.
    Word,
    /// Has a digit, as `007` and `12 kg` do, or is one or two capitals, as the chromosome `X` and the size `XL` are.
    /// Dropping it would lose data, so its column is text.
    Code,
}

/// Parses the trimmed text of an untyped cell.
pub fn parse_text(text: &str) -> ParsedText {
    if let Some(number) = parse_number(text) {
        ParsedText::Number(number)
    } else if let Some(date) = parse_date(text) {
        ParsedText::Date(date)
    } else if text.eq_ignore_ascii_case("true") {
        ParsedText::Boolean(true)
    } else if text.eq_ignore_ascii_case("false") {
        ParsedText::Boolean(false)
    } else {
        ParsedText::Other(classify_text(text))
    }
}

pub fn classify_text(text: &str) -> TextClass {
    let is_abbreviation = text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_uppercase());
    if NULL_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text)) {
        TextClass::NullMarker
    } else if is_abbreviation || text.bytes().any(|byte| byte.is_ascii_digit()) {
        TextClass::Code
    } else {
        TextClass::Word
    }
}

/// [`str::trim`], with a fast path for text that needs none.
#[inline]
pub fn trim_cell(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}
