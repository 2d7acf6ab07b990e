//! Formats a number with one section of a format code.

use std::fmt::Write;

use super::decimal::{Decimal, write_general};
use super::section::{Denominator, Section, Token};

/// A number, divided among the tokens of a section.
struct NumberParts {
    decimal: Decimal,
    exponent: i32,
    /// The numerator and the denominator.
    fraction: Option<(u64, u64)>,
}

/// `number` is finite.
pub fn format_number(section: &Section, number: f64) -> String {
    let tokens = section.tokens.as_slice();
    let integer_end = tokens.iter().position(|token| !matches!(token, Token::Literal(_) | Token::Digit { .. }));
    let (integer_tokens, other_tokens) = tokens.split_at(integer_end.unwrap_or(tokens.len()));
    let package = split_number(number.abs(), section, integer_tokens, other_tokens);
    let (mut digits, mut integer_length) = package.decimal.to_digits();
    let has_digit_tokens = count_digits(tokens) > 0;
    let is_fraction = matches!(other_tokens.first(), Some(Token::Fraction(_)));
    if is_fraction && package.fraction.is_none() && digits.is_empty() {
        (digits, integer_length) = ("0".into(), 1);
    }
    let (integer, decimals) = digits.split_at(integer_length);

    let mut text = String::with_capacity(32);
    write_integer(integer_tokens, integer, section.has_thousands_separator, &mut text);
    if count_digits(integer_tokens) == 0 && has_digit_tokens {
        text.push_str(integer);
    }
    write_other_tokens(other_tokens, decimals, &package, number.abs(), &mut text);

    text.truncate(text.trim_end().len());
    text.drain(..text.len() - text.trim_start().len());
    let shows_nonzero_digits = has_digit_tokens && !package.decimal.is_zero();
    let shows_nonzero_fraction = package.fraction.is_some_and(|(numerator, _)| numerator > 0);
    if number < 0.0 && (shows_nonzero_digits || shows_nonzero_fraction || tokens.contains(&Token::General)) {
        text.insert(0, '-');
    }
    text
}

fn count_digits(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| matches!(token, Token::Digit { .. })).count()
}

fn split_number(magnitude: f64, section: &Section, integer_tokens: &[Token], other_tokens: &[Token]) -> NumberParts {
    let (integer_count, decimal_count) = (count_digits(integer_tokens), count_digits(other_tokens));
    if let Some(&Token::Fraction(denominator)) = other_tokens.first() {
        return split_fraction(magnitude * 10f64.powi(section.scale_exponent), denominator, integer_count > 0);
    }
    let decimal = Decimal::new(magnitude).scale(section.scale_exponent);
    let mut exponent = 0;
    if other_tokens.iter().any(|token| matches!(token, Token::Exponent { .. })) {
        // `##0.0E+0` makes the exponent a multiple of 3.
        let step = integer_count.max(1) as i32;
        let get_exponent = |decimal: Decimal| decimal.get_order_of_magnitude().div_euclid(step) * step;
        // Rounding can carry into a further digit, as from 9.999 to 10.00.
        let estimate = get_exponent(decimal);
        exponent = get_exponent(decimal.scale(-estimate).round(decimal_count).scale(estimate));
    }
    NumberParts { decimal: decimal.scale(-exponent).round(decimal_count), exponent, fraction: None }
}

fn split_fraction(magnitude: f64, denominator: Denominator, has_integer_part: bool) -> NumberParts {
    let magnitude = magnitude.min(f64::MAX);
    let denominator = match denominator {
        Denominator::Fixed(denominator) => u64::from(denominator),
        Denominator::AtMost(max_denominator) => find_denominator(magnitude.fract(), max_denominator.into()),
    };
    let mut integer = if has_integer_part { magnitude.trunc() } else { 0.0 };
    let mut numerator = ((magnitude - integer) * denominator as f64).round() as u64;
    if has_integer_part && numerator == denominator {
        (integer, numerator) = (integer + 1.0, 0);
    }
    let fraction = (numerator > 0 || !has_integer_part).then_some((numerator, denominator));
    NumberParts { decimal: Decimal::new(integer), exponent: 0, fraction }
}

/// The denominator of the last convergent of `fraction` that is at most `max_denominator`.
fn find_denominator(mut fraction: f64, max_denominator: u64) -> u64 {
    let (mut previous, mut current) = (0, 1);
    while fraction > 1e-9 {
        let reciprocal = fraction.recip();
        let next = reciprocal as u64 * current + previous;
        if next > max_denominator {
            break;
        }
        (previous, current, fraction) = (current, next, reciprocal.fract());
    }
    current
}

/// Aligns `digits` with the last digit token. The first digit token takes all the digits that are left over.
fn write_integer(tokens: &[Token], digits: &str, has_separator: bool, output: &mut String) {
    let mut remaining_count = count_digits(tokens);
    // Positions count from the units digit, which is 0.
    let mut end_position = remaining_count.max(digits.len());
    for token in tokens {
        match *token {
            Token::Literal(character) => output.push(character),
            Token::Digit { is_required } => {
                remaining_count -= 1;
                for position in (remaining_count..end_position).rev() {
                    let digit = digits.as_bytes().iter().nth_back(position).copied();
                    let Some(digit) = digit.or(is_required.then_some(b'0')) else { continue };
                    output.push(digit.into());
                    if has_separator && position > 0 && position % 3 == 0 {
                        output.push(',');
                    }
                }
                end_position = remaining_count;
            }
            _ => {}
        }
    }
}

fn write_other_tokens(tokens: &[Token], decimals: &str, package: &NumberParts, magnitude: f64, output: &mut String) {
    let mut decimals = decimals.chars();
    for token in tokens {
        match *token {
            Token::Literal(character) => output.push(character),
            Token::Digit { is_required } => output.extend(decimals.next().or(is_required.then_some('0'))),
            Token::DecimalPoint => output.push('.'),
            Token::Exponent { has_plus_sign, min_digit_count } => {
                let plus_sign = if has_plus_sign { "+" } else { "" };
                let sign = if package.exponent < 0 { "-" } else { plus_sign };
                let _ = write!(output, "E{sign}{:0min_digit_count$}", package.exponent.abs());
            }
            Token::Fraction(_) => {
                if let Some((numerator, denominator)) = package.fraction {
                    let _ = write!(output, "{numerator}/{denominator}");
                }
            }
            Token::General | Token::Text => write_general(magnitude, output),
        }
    }
}
