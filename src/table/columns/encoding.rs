//! How a column stores each value as one `i64`. Except for text, the integers are ordered like the values.

use jiff::civil::{Date, DateTime, Time};

use super::classify::{ParsedText, parse_text};
use super::date::DateOrder;
use super::decimal::{Decimal, get_power_of_ten};
use super::model::{ColumnType, Value};
use super::number::{DecimalSeparator, Number};

/// The microseconds of a day fit in this many bits.
const TIME_BITS: u32 = 37;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Integer,
    /// The mantissa at this scale.
    Decimal(u8),
    Float,
    Boolean,
    Date,
    Timestamp,
    /// A dictionary code.
    Text,
}

/// How the cells of one column are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnFormat {
    pub encoding: Encoding,
    pub decimal_separator: DecimalSeparator,
    pub date_order: DateOrder,
}

/// A value in the encoding that suits it, before that of its column is known.
#[derive(Clone, Copy)]
pub struct Encoded {
    pub encoding: Encoding,
    pub bits: i64,
}

impl Encoding {
    pub fn get_column_type(self) -> ColumnType {
        match self {
            Self::Integer => ColumnType::Integer,
            Self::Decimal(_) | Self::Float => ColumnType::Real,
            Self::Boolean => ColumnType::Boolean,
            Self::Date => ColumnType::Date,
            Self::Timestamp => ColumnType::Timestamp,
            Self::Text => ColumnType::Text,
        }
    }

    pub fn get_decimal_scale(self) -> Option<u8> {
        match self {
            Self::Integer => Some(0),
            Self::Decimal(scale) => Some(scale),
            _ => None,
        }
    }

    /// `None` for text, which needs its dictionary.
    #[inline]
    pub fn decode(self, bits: i64) -> Option<Value<'static>> {
        Some(match self {
            Self::Integer => Value::Integer(bits),
            Self::Decimal(scale) => Value::Real(Decimal { mantissa: bits, scale }.to_f64()),
            Self::Float => Value::Real(decode_float(bits)),
            Self::Boolean => Value::Boolean(bits != 0),
            Self::Date => Value::Date(decode_date(bits)),
            Self::Timestamp => Value::Timestamp(decode_timestamp(bits)),
            Self::Text => return None,
        })
    }
}

impl ColumnFormat {
    /// `None` if `text` is not a value of this format.
    pub fn encode_text(&self, text: &str) -> Option<i64> {
        let encoded = match parse_text(text) {
            ParsedText::Number(number) => Encoded::from_number(number.get(self.decimal_separator)?),
            ParsedText::Date(date) => Encoded::from_date_time(date.get(self.date_order)?, date.has_time()),
            ParsedText::Boolean(value) => Encoded::from_boolean(value),
            ParsedText::Other(_) => return None,
        };
        encoded.convert(self.encoding)
    }
}

impl Encoded {
    #[inline]
    pub fn from_number(number: Number) -> Self {
        match number {
            Number::Decimal(Decimal { mantissa, scale }) => Self { encoding: Encoding::Decimal(scale), bits: mantissa },
            Number::Float(value) => Self { encoding: Encoding::Float, bits: encode_float(value) },
        }
    }

    pub fn from_boolean(value: bool) -> Self {
        Self { encoding: Encoding::Boolean, bits: value.into() }
    }

    #[inline]
    pub fn from_date(date: Date) -> Self {
        let bits = i64::from(date.year()) << 9 | i64::from(date.month()) << 5 | i64::from(date.day());
        Self { encoding: Encoding::Date, bits }
    }

    /// Keeps whole microseconds.
    #[inline]
    pub fn from_date_time(value: DateTime, has_time: bool) -> Self {
        let date = Self::from_date(value.date());
        if !has_time {
            return date;
        }
        let seconds = i64::from(value.hour()) * 3600 + i64::from(value.minute()) * 60 + i64::from(value.second());
        let microseconds = seconds * 1_000_000 + i64::from(value.subsec_nanosecond() / 1000);
        Self { encoding: Encoding::Timestamp, bits: date.bits << TIME_BITS | microseconds }
    }

    /// `None` if `target` cannot hold the value.
    #[inline]
    pub fn convert(self, target: Encoding) -> Option<i64> {
        match (self.encoding, target) {
            (Encoding::Decimal(0), Encoding::Integer) => Some(self.bits),
            (Encoding::Decimal(scale), Encoding::Decimal(target_scale)) => {
                self.bits.checked_mul(get_power_of_ten(target_scale.checked_sub(scale)?))
            }
            (Encoding::Decimal(scale), Encoding::Float) => {
                Some(encode_float(Decimal { mantissa: self.bits, scale }.to_f64()))
            }
            (Encoding::Date, Encoding::Timestamp) => Some(self.bits << TIME_BITS),
            (source, _) => (source == target).then_some(self.bits),
        }
    }
}

/// Both zeros have one encoding.
#[inline]
fn encode_float(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

#[inline]
pub fn decode_float(bits: i64) -> f64 {
    f64::from_bits(bits.unsigned_abs()).copysign(bits as f64)
}

fn decode_date(bits: i64) -> Date {
    Date::constant((bits >> 9) as i16, (bits >> 5 & 15) as i8, (bits & 31) as i8)
}

fn decode_timestamp(bits: i64) -> DateTime {
    let microseconds = bits & ((1 << TIME_BITS) - 1);
    let (seconds, nanosecond) = (microseconds / 1_000_000, microseconds % 1_000_000 * 1000);
    let time =
        Time::constant((seconds / 3600) as i8, (seconds / 60 % 60) as i8, (seconds % 60) as i8, nanosecond as i32);
    decode_date(bits >> TIME_BITS).to_datetime(time)
}
