//! What a typed column holds, and what is known about it after all of its cells were read.

use jiff::civil::{Date, DateTime};

use crate::table::row::ReadReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Integer,
    Real,
    Text,
    Boolean,
    Date,
    Timestamp,
}

/// `Null`, or the variant that the column's type names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(&'a str),
    Boolean(bool),
    Date(Date),
    Timestamp(DateTime),
}

/// A [`Value`] that outlives its column.
#[derive(Clone, Debug, PartialEq)]
pub enum OwnedValue {
    Text(String),
    Scalar(Value<'static>),
}

impl OwnedValue {
    pub fn as_value(&self) -> Value<'_> {
        match self {
            Self::Text(text) => Value::Text(text),
            Self::Scalar(value) => *value,
        }
    }
}

/// The first occurrence of a text in a column. Long text is truncated.
#[derive(Clone, Debug, PartialEq)]
pub struct CellExample {
    pub text: String,
    pub line: u64,
}

/// Why the cells of a column have no single reading. Such a column has the type `Text` and keeps its cells' text.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambiguity {
    pub kind: AmbiguityKind,
    pub example: CellExample,
    /// For the `Mixed` kinds, a cell that contradicts `example`.
    pub conflicting_example: Option<CellExample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmbiguityKind {
    /// `1,200` or `1.200`, and no cell shows whether the separator is decimal.
    DecimalSeparator,
    /// `01/02/2024`, and no cell shows the order of day, month and year.
    DateOrder,
    /// Both `1.5` and `1,5`.
    MixedDecimalSeparators,
    /// Both `13/01/2024` and `01/13/2024`.
    MixedDateOrders,
    /// Two currencies, or percentages and other numbers.
    MixedUnits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnInfo {
    pub column_type: ColumnType,
    /// In a number column, `Some(scale)` if every value times `10^scale`, rounded, is its exact decimal digits.
    pub decimal_scale: Option<u8>,
    /// The currency of the cells, or `%`. A percentage is read as a fraction: `12%` is 0.12.
    pub unit: Option<&'static str>,
    /// Whether cells had a zone offset and were converted to UTC.
    pub is_converted_to_utc: bool,
    /// Includes `invalid_count`.
    pub null_count: u64,
    /// The number of cells such as `n/a` that are NULL because they are not of `column_type`.
    pub invalid_count: u64,
    /// The first few distinct texts of those cells.
    pub invalid_examples: Vec<CellExample>,
    /// In a text column, a cell that is no number, date or boolean.
    pub text_example: Option<CellExample>,
    pub ambiguity: Option<Ambiguity>,
}

/// What a complete pass over a table found.
#[derive(Clone, Default)]
pub struct TableSummary {
    pub row_count: u64,
    /// The reports of all partitions, with lines counted from the start of the table.
    pub report: ReadReport,
}
