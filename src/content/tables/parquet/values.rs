//! Converts Parquet's physical values to cells, by their logical type.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::data_type::Int96;
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value;

use crate::content::tables::encoding::{Cell, CellBlock};

const DAY_NANOSECONDS: i128 = 86_400_000_000_000;
const UNIX_EPOCH_JULIAN_DAY: i128 = 2_440_588;

#[derive(Clone, Copy)]
pub enum ValueWriter {
    Plain,
    Unsigned,
    Decimal {
        scale: i32,
    },
    Date,
    Time {
        unit_nanoseconds: i128,
    },
    /// A time that is adjusted to UTC stays in UTC.
    Timestamp {
        unit_nanoseconds: i128,
    },
    Float16,
    Uuid,
}

impl ValueWriter {
    pub fn new(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        let get_nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) => {
                Self::Timestamp { unit_nanoseconds: get_nanoseconds(&time.unit) }
            }
            (Some(LogicalType::Time(time)), _) => Self::Time { unit_nanoseconds: get_nanoseconds(&time.unit) },
            (Some(LogicalType::Float16), _) => Self::Float16,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, DECIMAL) => Self::Decimal { scale: column.type_scale() },
            (_, DATE) => Self::Date,
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            (_, TIMESTAMP_MILLIS) => Self::Timestamp { unit_nanoseconds: 1_000_000 },
            (_, TIMESTAMP_MICROS) => Self::Timestamp { unit_nanoseconds: 1000 },
            (_, TIME_MILLIS) => Self::Time { unit_nanoseconds: 1_000_000 },
            (_, TIME_MICROS) => Self::Time { unit_nanoseconds: 1000 },
            _ => Self::Plain,
        }
    }

    pub fn write_int32(self, integer: i32, block: &mut CellBlock) {
        let widened = if let Self::Unsigned = self { (integer as u32).into() } else { integer.into() };
        self.write_int64(widened, block);
    }

    pub fn write_int64(self, integer: i64, block: &mut CellBlock) {
        match self {
            Self::Unsigned if integer < 0 => block.write_cell(Cell::Untyped(&(integer as u64).to_string())),
            Self::Decimal { scale } => write_decimal(integer.into(), scale, block),
            Self::Date => write_instant(i128::from(integer) * DAY_NANOSECONDS, |time| Cell::Date(time.date()), block),
            Self::Timestamp { unit_nanoseconds } => {
                write_instant(i128::from(integer) * unit_nanoseconds, Cell::Timestamp, block);
            }
            Self::Time { unit_nanoseconds } => {
                let duration = SignedDuration::from_nanos((i128::from(integer) * unit_nanoseconds) as i64);
                block.write_cell(Cell::Text(&Time::midnight().wrapping_add(duration).to_string()));
            }
            _ => block.write_cell(Cell::Integer(integer)),
        }
    }

    pub fn write_bytes(self, bytes: &[u8], block: &mut CellBlock) {
        match (self, bytes) {
            (Self::Decimal { scale }, [first, rest @ ..]) => {
                let first = *first as i8;
                let append = |number: i128, byte: &u8| number.checked_mul(256)?.checked_add((*byte).into());
                match rest.iter().try_fold(i128::from(first), append) {
                    Some(unscaled) => write_decimal(unscaled, scale, block),
                    None => {
                        let unscaled = rest.iter().fold(f64::from(first), |sum, byte| sum * 256.0 + f64::from(*byte));
                        write_double(unscaled / 10_f64.powi(scale), block);
                    }
                }
            }
            (Self::Float16, &[low, high]) => write_double(decode_float16(u16::from_le_bytes([low, high])), block),
            (Self::Uuid, _) if let Ok(bytes) = bytes.try_into() => {
                let hex = format!("{:032x}", u128::from_be_bytes(bytes));
                block.write_cell(Cell::Text(
                    &[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"),
                ));
            }
            _ => block.write_bytes(bytes),
        }
    }
}

pub fn write_int96(value: &Int96, block: &mut CellBlock) {
    let [low, high, julian_day] = [0, 1, 2].map(|index| i128::from(value.data()[index]));
    write_instant((julian_day - UNIX_EPOCH_JULIAN_DAY) * DAY_NANOSECONDS + (high << 32 | low), Cell::Timestamp, block);
}

/// Widens by the shortest decimal form, so that 0.1 stays 0.1.
pub fn write_float(real: f32, block: &mut CellBlock) {
    write_double(real.to_string().parse().unwrap_or(f64::NAN), block);
}

pub fn write_double(real: f64, block: &mut CellBlock) {
    block.write_cell(if real.is_nan() { Cell::Null } else { Cell::Real(real) });
}

/// Writes the cells of `list` as one JSON array.
pub fn write_list(list: &CellBlock, block: &mut CellBlock) {
    let mut decoder = list.decode();
    let elements = std::iter::from_fn(|| decoder.read_cell()).map(|cell| match cell {
        Cell::Null => Value::Null,
        Cell::Untyped(text) | Cell::Text(text) => text.into(),
        Cell::Integer(integer) => integer.into(),
        Cell::Real(real) => real.into(),
        Cell::Boolean(flag) => flag.into(),
        Cell::Date(date) => date.to_string().into(),
        Cell::Timestamp(timestamp) => timestamp.to_string().into(),
    });
    let text = elements.collect::<Value>().to_string();
    block.write_cell(if text == "[]" { Cell::Null } else { Cell::Text(&text) });
}

fn write_decimal(unscaled: i128, scale: i32, block: &mut CellBlock) {
    match i64::try_from(unscaled) {
        Ok(integer) if scale == 0 => block.write_cell(Cell::Integer(integer)),
        // Both operands are exact, so the quotient is rounded correctly.
        Ok(integer) if integer.unsigned_abs() < 1 << 53 && scale <= 15 => {
            write_double(integer as f64 / 10_f64.powi(scale), block);
        }
        _ => write_double(format!("{unscaled}e-{scale}").parse().unwrap_or(f64::NAN), block),
    }
}

/// `nanoseconds` count from the Unix epoch.
fn write_instant(nanoseconds: i128, to_cell: impl Fn(DateTime) -> Cell<'static>, block: &mut CellBlock) {
    let duration = SignedDuration::try_from_nanos_i128(nanoseconds);
    let datetime = duration.and_then(|duration| date(1970, 1, 1).at(0, 0, 0, 0).checked_add(duration).ok());
    block.write_cell(datetime.map_or(Cell::Untyped("out of range"), to_cell));
}

fn decode_float16(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2_f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2_f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
