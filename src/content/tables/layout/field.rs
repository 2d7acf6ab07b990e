//! A rough classification of values, which is enough to tell a header or a total from data.

const MISSING_VALUE_MARKERS: [&str; 10] = ["n/a", "na", "#n/a", "nan", "null", "none", "-", "--", "?", "."];

/// A cell that is not blank.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Text(&'a str),
    Number(f64),
    /// A formula for which the file stores no value.
    Formula(&'a str),
    Other,
}

/// The cells of a row that are not blank, each with its column index, in ascending order.
pub trait Fields<'a>: Iterator<Item = (usize, Field<'a>)> + Clone {}

impl<'a, T: Iterator<Item = (usize, Field<'a>)> + Clone> Fields<'a> for T {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldKind {
    /// Blank, or a marker such as `n/a`.
    Missing,
    Number,
    /// Digits and punctuation that are not a number, such as a date or a time.
    Date,
    Text,
}

impl FieldKind {
    pub fn from_text(text: &str) -> Self {
        if text.is_empty() || MISSING_VALUE_MARKERS.iter().any(|marker| text.eq_ignore_ascii_case(marker)) {
            return Self::Missing;
        }
        if estimate_number(text).is_some() {
            return Self::Number;
        }
        let digit_count = text.bytes().filter(u8::is_ascii_digit).count();
        let letter_count = text.chars().filter(|character| character.is_alphabetic()).count();
        let starts_with_digit = text.starts_with(|character: char| character.is_ascii_digit());
        if starts_with_digit && digit_count >= 3 && digit_count > letter_count { Self::Date } else { Self::Text }
    }

    pub fn is_typed(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}

impl Field<'_> {
    /// The value if the decimal separator is a point, and the value if it is a comma.
    pub(super) fn estimate_number(self) -> Option<[f64; 2]> {
        match self {
            Self::Text(text) => estimate_number(text),
            Self::Number(number) => Some([number; 2]),
            Self::Formula(_) | Self::Other => None,
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text(text) if FieldKind::from_text(text) == FieldKind::Text)
    }
}

fn estimate_number(text: &str) -> Option<[f64; 2]> {
    let is_symbol = |character: char| !character.is_alphanumeric() && !matches!(character, '.' | ',');
    let digits = strip_currency_code(text).trim_matches(is_symbol);
    let mut mantissa = 0.0;
    // The number of digits after the last point, and after the last comma.
    let mut scales: [Option<i32>; 2] = [None; 2];
    for character in digits.chars() {
        match character {
            '0'..='9' => {
                mantissa = mantissa * 10.0 + f64::from(character as u8 - b'0');
                scales = scales.map(|scale| scale.map(|scale| scale + 1));
            }
            // The second point of a date such as 1.2.2024 follows no group of three digits.
            '.' if scales[0].is_some_and(|scale| scale != 3) => return None,
            '.' => scales[0] = Some(0),
            ',' => scales[1] = Some(0),
            ' ' | '\'' | '’' | '\u{a0}' | '\u{202f}' => {}
            'e' | 'E' => return text.parse().ok().map(|number| [number; 2]),
            _ => return None,
        }
    }
    if !digits.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let sign = if text.contains(['-', '(', '−']) { -1.0 } else { 1.0 };
    Some(scales.map(|scale| sign * mantissa / 10_f64.powi(scale.unwrap_or(0))))
}

fn strip_currency_code(text: &str) -> &str {
    let is_code = |word: &str| ["USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "kr", "zł"].contains(&word);
    match (text.split_once(' '), text.rsplit_once(' ')) {
        (Some((code, amount)), _) | (_, Some((amount, code))) if is_code(code) => amount,
        _ => text,
    }
}
