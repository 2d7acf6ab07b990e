//! Numbers as people write them: separators, signs, currencies and percentages.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use super::decimal::{Decimal, MAX_SCALE};
use super::unit::{PERCENT, strip_unit_prefix, strip_unit_suffix};

/// Longer text is not a number.
const MAX_NUMBER_BYTES: usize = 80;
/// A plus sign before this many digits marks a telephone number.
const MIN_TELEPHONE_DIGITS: usize = 10;
const FULL_WIDTH_DIGITS: RangeInclusive<char> = '\u{ff10}'..='\u{ff19}';
const MINUS_SIGNS: [char; 4] = ['-', '\u{2212}', '\u{2013}', '\u{ff0d}'];
/// Group separators that are never decimal separators.
const NEUTRAL_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Decimal(Decimal),
    /// Has too many digits for a [`Decimal`]. Always finite.
    Float(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalSeparator {
    Point,
    Comma,
}

/// The value of a text under each decimal separator. At least one is present.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedNumber {
    pub with_point: Option<Number>,
    pub with_comma: Option<Number>,
    pub unit: Option<&'static str>,
}

/// What surrounds the digits.
#[derive(Default)]
struct Affixes {
    sign: Option<char>,
    unit: Option<&'static str>,
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Decimal(decimal) => decimal.to_f64(),
            Self::Float(value) => value,
        }
    }
}

impl ParsedNumber {
    pub fn get(&self, separator: DecimalSeparator) -> Option<Number> {
        match separator {
            DecimalSeparator::Point => self.with_point,
            DecimalSeparator::Comma => self.with_comma,
        }
    }
}

/// Parses trimmed text. Codes with leading zeros and integers beyond 64 bits are not numbers.
pub fn parse_number(text: &str) -> Option<ParsedNumber> {
    if text.len() > MAX_NUMBER_BYTES {
        return None;
    }
    if !text.is_ascii() && text.contains(|c| FULL_WIDTH_DIGITS.contains(&c)) {
        return parse_number(&text.nfkc().collect::<String>());
    }
    let (body, affixes) = strip_affixes(text)?;
    if affixes.unit.is_none() && is_identifier(body, affixes.sign) {
        return None;
    }
    let with_point = parse_body(body, '.', ',', &affixes);
    let mut with_comma = parse_body(body, ',', '.', &affixes);
    // Amounts with these signs are not written with a decimal comma and three decimals.
    if with_point.is_some() && body.contains(',') && matches!(affixes.unit, Some("$" | "USD" | "GBP" | "INR" | "¥")) {
        with_comma = None;
    }
    with_point.or(with_comma)?;
    Some(ParsedNumber { with_point, with_comma, unit: affixes.unit })
}

/// Removes at most one sign, which may be a pair of parentheses, and at most one unit, in any order.
fn strip_affixes(mut text: &str) -> Option<(&str, Affixes)> {
    let mut affixes = Affixes::default();
    let is_body_edge = |character: char| character.is_ascii_digit() || matches!(character, '.' | ',');
    while !(text.starts_with(is_body_edge) && text.ends_with(|last: char| last.is_ascii_digit())) {
        if affixes.sign.is_none()
            && let Some((rest, sign)) = strip_sign(text)
        {
            affixes.sign = Some(sign);
            text = rest.trim();
        } else if affixes.unit.is_none() {
            let (rest, unit) = strip_unit_prefix(text).or_else(|| strip_unit_suffix(text))?;
            affixes.unit = Some(unit);
            text = rest.trim();
        } else {
            return None;
        }
    }
    Some((text, affixes))
}

fn strip_sign(text: &str) -> Option<(&str, char)> {
    if let Some(rest) = text.strip_prefix('+') {
        return Some((rest, '+'));
    }
    let rest = text.strip_prefix(MINUS_SIGNS).or_else(|| text.strip_suffix(MINUS_SIGNS));
    let rest = rest.or_else(|| text.strip_prefix('(')?.strip_suffix(')'))?;
    Some((rest, '-'))
}

/// Telephone numbers, and IPv4 addresses that would pass for numbers with dots between their groups.
fn is_identifier(body: &str, sign: Option<char>) -> bool {
    match sign {
        Some('+') => !body.contains(['.', ',']) && body.len() >= MIN_TELEPHONE_DIGITS,
        Some(_) => false,
        None => body.parse::<std::net::Ipv4Addr>().is_ok(),
    }
}

fn parse_body(body: &str, decimal_separator: char, group_separator: char, affixes: &Affixes) -> Option<Number> {
    let (significand, exponent) = match body.split_once(['e', 'E']) {
        Some((significand, exponent)) => (significand, Some(parse_exponent(exponent)?)),
        None => (body, None),
    };
    let (integer_part, fraction) = significand.split_once([decimal_separator]).unwrap_or((significand, ""));
    let is_valid = is_digits(fraction) && is_integer_part(integer_part, group_separator);
    if !is_valid || (integer_part.is_empty() && fraction.is_empty()) {
        return None;
    }

    let digits = integer_part.bytes().filter(u8::is_ascii_digit).chain(fraction.bytes());
    let sign = if affixes.sign == Some('-') { -1 } else { 1 };
    let percent_scale = if affixes.unit == Some(PERCENT) { 2 } else { 0 };
    let scale = fraction.len() as i32 + percent_scale - exponent.unwrap_or(0);
    if let Some(decimal) = build_decimal(digits.clone(), sign, scale) {
        return Some(Number::Decimal(decimal));
    }
    if fraction.is_empty() && exponent.is_none() {
        return None;
    }
    let digits: String = digits.map(char::from).collect();
    let magnitude: f64 = format!("{digits}e{}", -scale).parse().ok()?;
    magnitude.is_finite().then_some(Number::Float(magnitude * sign as f64))
}

fn parse_exponent(text: &str) -> Option<i32> {
    text.parse().ok().filter(|exponent| (-400..=400).contains(exponent))
}

fn build_decimal(mut digits: impl Iterator<Item = u8>, sign: i64, scale: i32) -> Option<Decimal> {
    let append_digit = |value: i64, digit: u8| value.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
    let mantissa = digits.try_fold(0, append_digit)?;
    if scale < 0 {
        let mantissa = mantissa.checked_mul(10_i64.checked_pow(scale.unsigned_abs())?)?;
        return Some(Decimal { mantissa, scale: 0 });
    }
    (scale <= i32::from(MAX_SCALE)).then_some(Decimal { mantissa, scale: scale as u8 })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Digits without a leading zero: ungrouped, in groups of three, or in Indian groups such as `12,34,567`.
fn is_integer_part(text: &str, group_separator: char) -> bool {
    if text.len() > 1 && text.starts_with('0') {
        return false;
    }
    let Some(separator) = text.chars().find(|character| !character.is_ascii_digit()) else {
        return true;
    };
    if separator != group_separator && !NEUTRAL_SEPARATORS.contains(&separator) {
        return false;
    }
    let is_group = |group: &str, lengths: RangeInclusive<usize>| lengths.contains(&group.len()) && is_digits(group);
    let mut groups = text.split([separator]);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else {
        return false;
    };
    let has_groups_of = |size| is_group(first, 1..=size) && groups.clone().all(|group| is_group(group, size..=size));
    is_group(last, 3..=3) && (has_groups_of(3) || (separator == ',' && has_groups_of(2)))
}
