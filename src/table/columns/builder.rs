//! Stores the cells of one column before its format is known, and gathers their evidence.
//!
//! A cell is stored as the value that it most probably is. Text, and cells that depend on a convention, go into a
//! dictionary. [`is_stored_correctly`] tells afterwards whether that was right for the column's format.

use super::classify::{ParsedText, TextClass, classify_text, parse_text, trim_cell};
use super::date::{DateOrder, parse_plain_timestamp};
use super::decimal::Decimal;
use super::dictionary::Dictionary;
use super::encoding::{ColumnFormat, Encoded, Encoding};
use super::evidence::{CellKind, Evidence, Feature, Position};
use super::number::{DecimalSeparator, Number};
use super::packed::IntegerArray;
use crate::table::row::Cell;

/// Consecutive cells of one partition.
pub struct Chunk {
    pub partition_index: usize,
    pub encodings: ChunkEncodings,
    pub values: IntegerArray,
}

pub enum ChunkEncodings {
    Uniform(Encoding),
    PerCell(Vec<Encoding>),
}

/// The chunks of one thread, and the dictionary that their text codes refer to.
#[derive(Default)]
pub struct StoredCells {
    pub chunks: Vec<Chunk>,
    pub dictionary: Dictionary,
}

#[derive(Default)]
pub struct ColumnBuilder {
    /// Set if the cells were read before.
    known_format: Option<ColumnFormat>,
    pub evidence: Evidence,
    stored: StoredCells,
    chunk_bytes: usize,
    /// For each dictionary code, so that a repeated text is parsed once.
    kinds: Vec<CellKind>,
    /// The cells that are in no chunk yet.
    pending: Vec<Option<Encoded>>,
}

/// Whether a builder that knew no format stored its cells as `format` reads them.
pub fn is_stored_correctly(evidence: &Evidence, format: &ColumnFormat) -> bool {
    if format.encoding == Encoding::Text {
        return [CellKind::Number, CellKind::Date, CellKind::Boolean].iter().all(|&kind| evidence.get_count(kind) == 0);
    }
    format.decimal_separator == DecimalSeparator::Point || !evidence.has(Feature::AmbiguousPoint)
}

impl ColumnBuilder {
    pub fn new(known_format: Option<ColumnFormat>) -> Self {
        Self { known_format, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, cell: Cell, position: Position) {
        let value = match cell {
            Cell::Untyped(text) => self.add_untyped(trim_cell(text), position),
            _ => self.add_typed(cell, position),
        };
        self.pending.push(value);
    }

    /// A column with a code is text whatever else it has, so its cells need no parsing.
    #[inline]
    fn is_text(&self) -> bool {
        self.evidence.has(Feature::Code) || self.known_format.is_some_and(|format| format.encoding == Encoding::Text)
    }

    #[inline]
    fn add_untyped(&mut self, text: &str, position: Position) -> Option<Encoded> {
        if text.is_empty() {
            self.evidence.count_cell(CellKind::Empty);
            return None;
        }
        if self.is_text() {
            return Some(self.add_to_text_column(text));
        }
        if !self.has_decimal_comma()
            && let Some(decimal) = Decimal::parse_plain(text)
        {
            self.evidence.count_cell(CellKind::Number);
            self.evidence.add_plain_number(decimal, text, position);
            return Some(Encoded::from_number(Number::Decimal(decimal)));
        }
        if let Some(value) = parse_plain_timestamp(text) {
            return self.add_typed(Cell::Timestamp(value), position);
        }
        if let Some(code) = self.stored.dictionary.find(text) {
            self.evidence.count_cell(self.kinds[code]);
            return Some(encode_code(code));
        }
        Some(self.add_new_text(text, parse_text(text), position))
    }

    #[inline]
    fn has_decimal_comma(&self) -> bool {
        self.known_format.is_some_and(|format| format.decimal_separator == DecimalSeparator::Comma)
    }

    #[inline]
    fn add_to_text_column(&mut self, text: &str) -> Encoded {
        encode_code(self.stored.dictionary.intern(text))
    }

    fn add_new_text(&mut self, text: &str, parsed: ParsedText, position: Position) -> Encoded {
        let (kind, value) = match parsed {
            ParsedText::Number(number) => {
                self.evidence.add_number(&number, text, position);
                let value = find_only_value([number.with_point, number.with_comma]);
                (CellKind::Number, value.map(Encoded::from_number))
            }
            ParsedText::Date(date) => {
                self.evidence.add_date(&date, text, position);
                // Dates repeat, so looking one up is cheaper than parsing it again. Timestamps rarely do.
                let values = DateOrder::ALL.into_iter().filter(|_| date.has_time()).map(|order| date.get(order));
                (CellKind::Date, find_only_value(values).map(|value| Encoded::from_date_time(value, true)))
            }
            ParsedText::Boolean(_) => (CellKind::Boolean, None),
            ParsedText::Other(class) => {
                self.evidence.add_other_text(class, text, position);
                (class.into(), None)
            }
        };
        self.evidence.count_cell(kind);
        value.unwrap_or_else(|| {
            self.kinds.push(kind);
            encode_code(self.stored.dictionary.insert(text))
        })
    }

    fn add_declared_text(&mut self, text: &str, position: Position) -> Encoded {
        if self.is_text() {
            return self.add_to_text_column(text);
        }
        let code = self.stored.dictionary.find(text);
        if let Some(code) = code.filter(|&code| matches!(self.kinds[code], CellKind::Word | CellKind::NullMarker)) {
            self.evidence.count_cell(self.kinds[code]);
            return encode_code(code);
        }
        // Text that an untyped cell would be parsed from must stay text here, and so must its column.
        let is_value = code.is_some() || matches!(parse_text(text), ParsedText::Boolean(_));
        if is_value {
            self.evidence.add_other_text(TextClass::Code, text, position);
            return self.add_to_text_column(text);
        }
        self.add_new_text(text, ParsedText::Other(classify_text(text)), position)
    }

    fn add_typed(&mut self, cell: Cell, position: Position) -> Option<Encoded> {
        if self.is_text()
            && let Some(text) = format_stored_value(cell)
        {
            return Some(self.add_to_text_column(&text));
        }
        let (kind, value) = match cell {
            Cell::Null => {
                self.evidence.count_cell(CellKind::Empty);
                return None;
            }
            Cell::Text(text) | Cell::Untyped(text) => return Some(self.add_declared_text(text, position)),
            Cell::Real(value) if !value.is_finite() => {
                return Some(self.add_declared_text(&value.to_string(), position));
            }
            Cell::Real(value) => {
                self.evidence.add_feature(Feature::StoredReal, "", position);
                self.add_stored_number(Decimal::recover(value).map_or(Number::Float(value), Number::Decimal))
            }
            Cell::Integer(mantissa) => self.add_stored_number(Number::Decimal(Decimal { mantissa, scale: 0 })),
            Cell::Boolean(value) => (CellKind::Boolean, Encoded::from_boolean(value)),
            Cell::Date(date) => (CellKind::Date, Encoded::from_date(date)),
            Cell::Timestamp(value) => {
                self.evidence.add_feature(Feature::Time, "", position);
                (CellKind::Date, Encoded::from_date_time(value, true))
            }
        };
        self.evidence.count_cell(kind);
        Some(value)
    }

    fn add_stored_number(&mut self, number: Number) -> (CellKind, Encoded) {
        self.evidence.add_stored_number(number);
        (CellKind::Number, Encoded::from_number(number))
    }

    /// Packs the pending cells.
    pub fn finish_chunk(&mut self, partition_index: usize) {
        if self.pending.is_empty() {
            return;
        }
        let get_encoding = |value: &Option<Encoded>| value.map(|value| value.encoding);
        let mut present_encodings = self.pending.iter().filter_map(get_encoding);
        let first = present_encodings.next().unwrap_or(Encoding::Integer);
        let encodings = if present_encodings.all(|encoding| encoding == first) {
            ChunkEncodings::Uniform(first)
        } else {
            self.chunk_bytes += self.pending.len() * size_of::<Encoding>();
            ChunkEncodings::PerCell(self.pending.iter().map(|value| get_encoding(value).unwrap_or(first)).collect())
        };
        let values = IntegerArray::new(self.pending.iter().map(|value| value.map(|value| value.bits)));
        self.chunk_bytes += size_of::<Chunk>() + values.size_bytes();
        self.stored.chunks.push(Chunk { partition_index, encodings, values });
        self.pending.clear();
    }

    /// Removes the chunks and the pending cells, and keeps the evidence.
    pub fn take_stored_cells(&mut self) -> StoredCells {
        self.chunk_bytes = 0;
        self.kinds.clear();
        self.pending.clear();
        std::mem::take(&mut self.stored)
    }

    pub fn dictionary_bytes(&self) -> usize {
        self.stored.dictionary.size_bytes()
    }

    pub fn size_bytes(&self) -> usize {
        self.chunk_bytes + self.dictionary_bytes()
    }
}

/// How a text column shows a cell that is neither text nor null.
fn format_stored_value(cell: Cell) -> Option<String> {
    match cell {
        Cell::Null | Cell::Text(_) | Cell::Untyped(_) => None,
        Cell::Integer(value) => Some(value.to_string()),
        Cell::Real(value) => Some(value.to_string()),
        Cell::Boolean(value) => Some(value.to_string()),
        Cell::Date(value) => Some(value.to_string()),
        Cell::Timestamp(value) => Some(format!("{} {}", value.date(), value.time())),
    }
}

#[inline]
fn encode_code(code: usize) -> Encoded {
    Encoded { encoding: Encoding::Text, bits: code as i64 }
}

/// The value that all valid readings agree on.
#[inline]
fn find_only_value<T: PartialEq>(readings: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    let mut values = readings.into_iter().flatten();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
