//! Decimal rounding as spreadsheets do it: to 15 significant digits first, and then half away from zero.

use std::fmt::Write;

/// This many digits hide binary fractions such as 0.30000000000000004.
const SIGNIFICANT_DIGIT_COUNT: u32 = 15;

/// The number `mantissa * 10^exponent`.
#[derive(Clone, Copy)]
pub struct Decimal {
    mantissa: u64,
    exponent: i32,
}

impl Decimal {
    /// `magnitude` is finite and not negative.
    pub fn new(magnitude: f64) -> Self {
        // Most numbers have at most 4 decimals, and then need no conversion to text.
        let scaled = (magnitude * 1e4).round();
        if scaled < 1e15 && scaled / 1e4 == magnitude {
            return Self { mantissa: scaled as u64, exponent: -4 };
        }
        let text = format!("{magnitude:.*e}", SIGNIFICANT_DIGIT_COUNT as usize - 1);
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let mantissa = digits.bytes().filter(u8::is_ascii_digit).fold(0, |sum, byte| sum * 10 + u64::from(byte - b'0'));
        Self { mantissa, exponent: exponent.parse().unwrap_or(0) + 1 - SIGNIFICANT_DIGIT_COUNT as i32 }
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0
    }

    /// The power of ten of the first digit, or 0 for zero.
    pub fn get_order_of_magnitude(self) -> i32 {
        self.mantissa.checked_ilog10().map_or(0, |order| order as i32 + self.exponent)
    }

    /// Multiplies by `10^exponent`.
    pub fn scale(self, exponent: i32) -> Self {
        Self { exponent: self.exponent + exponent, ..self }
    }

    pub fn round(self, decimal_count: usize) -> Self {
        let exponent = -(decimal_count as i32);
        if self.exponent >= exponent {
            return self;
        }
        let divisor = 10u64.checked_pow(self.exponent.abs_diff(exponent));
        Self { mantissa: divisor.map_or(0, |divisor| (self.mantissa + divisor / 2) / divisor), exponent }
    }

    /// Returns the digits and how many of them precede the decimal point. The integer part has no leading zero, and
    /// the fractional part no trailing zero.
    pub fn to_digits(self) -> (String, usize) {
        if self.is_zero() {
            return (String::new(), 0);
        }
        let integer_length = self.get_order_of_magnitude() + 1;
        let mut digits = String::with_capacity(24);
        digits.extend(std::iter::repeat_n('0', (-integer_length).max(0) as usize));
        let _ = write!(digits, "{}", self.mantissa);
        digits.extend(std::iter::repeat_n('0', self.exponent.max(0) as usize));
        let integer_length = integer_length.max(0) as usize;
        digits.truncate(digits.trim_end_matches('0').len().max(integer_length));
        (digits, integer_length)
    }
}

/// Appends a number that has no format. An integer keeps all of its digits, since it may be an identifier.
pub fn write_general(number: f64, output: &mut String) {
    let magnitude = number.abs();
    if magnitude < 1e18 && (number as i64) as f64 == number {
        let _ = write!(output, "{}", number as i64);
    } else if !(1e-15..1e21).contains(&magnitude) {
        let _ = write!(output, "{number:E}");
    } else {
        let (digits, integer_length) = Decimal::new(magnitude).to_digits();
        let (integer, fraction) = digits.split_at(integer_length);
        output.push_str(if number < 0.0 { "-" } else { "" });
        output.push_str(if integer.is_empty() { "0" } else { integer });
        output.push_str(if fraction.is_empty() { "" } else { "." });
        output.push_str(fraction);
    }
}
