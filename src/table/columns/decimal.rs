//! Exact decimal numbers.

pub const MAX_SCALE: u8 = 18;
/// Any decimal number with a smaller mantissa survives conversion to `f64` and back.
pub const EXACT_MANTISSA_LIMIT: f64 = 1e15;
/// A stored `f64` that needs more decimals than this is taken for the result of a calculation.
const MAX_RECOVERED_SCALE: u8 = 8;

const POWERS_OF_TEN: [i64; MAX_SCALE as usize + 1] = {
    let mut powers = [1; _];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// `mantissa / 10^scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub mantissa: i64,
    pub scale: u8,
}

#[inline]
pub fn get_power_of_ten(exponent: u8) -> i64 {
    POWERS_OF_TEN[usize::from(exponent)]
}

impl Decimal {
    /// The fast path for `12` and `-12.50`. `None` leaves the text to the full parser.
    #[inline]
    pub fn parse_plain(text: &str) -> Option<Self> {
        let (sign, digits) = match text.as_bytes() {
            [b'-', digits @ ..] => (-1, digits),
            digits => (1, digits),
        };
        if digits.len() > 19 || !digits.first()?.is_ascii_digit() || matches!(digits, [b'0', b'0'..=b'9', ..]) {
            return None;
        }
        let (mut magnitude, mut scale) = (0_u64, 0);
        for (index, &byte) in digits.iter().enumerate() {
            if byte.is_ascii_digit() {
                magnitude = magnitude * 10 + u64::from(byte - b'0');
            } else if byte == b'.' && scale == 0 && index + 1 < digits.len() {
                scale = digits.len() - index - 1;
            } else {
                return None;
            }
        }
        Some(Self { mantissa: sign * i64::try_from(magnitude).ok()?, scale: scale as u8 })
    }

    /// The short decimal number whose nearest `f64` is `value`, such as an amount in a workbook.
    pub fn recover(value: f64) -> Option<Self> {
        (0..=MAX_RECOVERED_SCALE).find_map(|scale| {
            let factor = get_power_of_ten(scale) as f64;
            let mantissa = (value * factor + 0.5_f64.copysign(value)) as i64;
            let is_exact = mantissa as f64 / factor == value && (mantissa as f64).abs() < EXACT_MANTISSA_LIMIT;
            is_exact.then_some(Self { mantissa, scale })
        })
    }

    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        round_to_f64(self.mantissa.into(), self.scale)
    }
}

/// The `f64` nearest to `mantissa / 10^scale`.
#[inline]
pub fn round_to_f64(mantissa: i128, scale: u8) -> f64 {
    // Both operands are exact, so the division rounds only once.
    if mantissa.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
        return mantissa as i64 as f64 / get_power_of_ten(scale) as f64;
    }
    // The quotient has more bits than an `f64`, and its lowest records a remainder, so the cast rounds correctly.
    let shift = mantissa.unsigned_abs().leading_zeros();
    let (dividend, divisor) = (mantissa.unsigned_abs() << shift, get_power_of_ten(scale) as u128);
    let quotient = (dividend / divisor) | u128::from(dividend % divisor != 0);
    (quotient as f64 / (1_u128 << shift) as f64).copysign(if mantissa < 0 { -1.0 } else { 1.0 })
}
