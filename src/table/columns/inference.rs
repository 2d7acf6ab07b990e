//! Decides a column's type and conventions from the evidence of all of its cells.

use super::date::DateOrder;
use super::decimal::{EXACT_MANTISSA_LIMIT, get_power_of_ten};
use super::encoding::{ColumnFormat, Encoding};
use super::evidence::{CellKind, Evidence, Example, Feature, get_exclusion};
use super::model::{Ambiguity, AmbiguityKind, CellExample, ColumnInfo};
use super::number::DecimalSeparator;
use super::unit::PERCENT;

/// A column with fewer values than this for each word, such as `pending`, is text.
const MIN_VALUES_PER_WORD: u64 = 2;
const TEXT_FORMAT: ColumnFormat = ColumnFormat {
    encoding: Encoding::Text,
    decimal_separator: DecimalSeparator::Point,
    date_order: DateOrder::DayFirst,
};

pub struct ColumnAnalysis {
    pub info: ColumnInfo,
    pub format: ColumnFormat,
}

pub struct Inference<'a> {
    pub evidence: &'a Evidence,
    pub delimiter: Option<char>,
    /// For each partition, the number of lines before it.
    pub line_offsets: &'a [u64],
}

impl Inference<'_> {
    pub fn analyze_column(&self) -> ColumnAnalysis {
        let evidence = self.evidence;
        let (format, ambiguity) = match self.choose_format() {
            Ok(format) => (format, None),
            Err(ambiguity) => (TEXT_FORMAT, Some(ambiguity)),
        };
        let mut info = ColumnInfo {
            column_type: format.encoding.get_column_type(),
            decimal_scale: format.encoding.get_decimal_scale(),
            unit: None,
            is_converted_to_utc: false,
            null_count: evidence.get_count(CellKind::Empty),
            invalid_count: 0,
            invalid_examples: Vec::new(),
            text_example: None,
            ambiguity,
        };
        if format.encoding == Encoding::Text {
            info.text_example = self.find_example(Feature::Code).or_else(|| self.find_example(Feature::Word));
        } else {
            info.unit = evidence.units.first().map(|&(unit, _)| unit);
            info.is_converted_to_utc = evidence.has(Feature::ZoneOffset);
            info.invalid_count = evidence.get_count(CellKind::NullMarker) + evidence.get_count(CellKind::Word);
            info.invalid_examples = evidence.invalid_examples.iter().map(|example| self.locate(example)).collect();
            info.null_count += info.invalid_count;
        }
        ColumnAnalysis { info, format }
    }

    fn choose_format(&self) -> Result<ColumnFormat, Ambiguity> {
        let counts = [CellKind::Number, CellKind::Date, CellKind::Boolean].map(|kind| self.evidence.get_count(kind));
        let word_count = self.evidence.get_count(CellKind::Word);
        if self.evidence.has(Feature::Code) || counts.iter().sum::<u64>() < word_count * MIN_VALUES_PER_WORD {
            return Ok(TEXT_FORMAT);
        }
        match counts.map(|count| count > 0) {
            [true, false, false] => {
                self.check_units()?;
                let decimal_separator = self.choose_decimal_separator()?;
                Ok(ColumnFormat {
                    encoding: self.choose_number_encoding(decimal_separator),
                    decimal_separator,
                    ..TEXT_FORMAT
                })
            }
            [false, true, false] => {
                let encoding = if self.evidence.has(Feature::Time) { Encoding::Timestamp } else { Encoding::Date };
                Ok(ColumnFormat { encoding, date_order: self.choose_date_order()?, ..TEXT_FORMAT })
            }
            [false, false, true] => Ok(ColumnFormat { encoding: Encoding::Boolean, ..TEXT_FORMAT }),
            _ => Ok(TEXT_FORMAT),
        }
    }

    /// A number without a unit is taken to be in the column's currency, but `5` beside `5%` could be either.
    fn check_units(&self) -> Result<(), Ambiguity> {
        match (&self.evidence.units[..], self.evidence.get_example(Feature::Unitless)) {
            ([(_, first), (_, second), ..], _) | ([(PERCENT, first)], Some(second)) => {
                Err(self.build_ambiguity(AmbiguityKind::MixedUnits, first, Some(second)))
            }
            _ => Ok(()),
        }
    }

    fn choose_decimal_separator(&self) -> Result<DecimalSeparator, Ambiguity> {
        let get_example = |feature| self.evidence.get_example(feature);
        match (get_example(Feature::DecimalPoint), get_example(Feature::DecimalComma)) {
            (Some(point), Some(comma)) => {
                return Err(self.build_ambiguity(AmbiguityKind::MixedDecimalSeparators, point, Some(comma)));
            }
            (Some(_), None) => return Ok(DecimalSeparator::Point),
            (None, Some(_)) => return Ok(DecimalSeparator::Comma),
            (None, None) => {}
        }
        let ambiguous_point = get_example(Feature::AmbiguousPoint).filter(|_| self.may_group_with_points());
        match get_example(Feature::AmbiguousComma).or(ambiguous_point) {
            Some(example) => Err(self.build_ambiguity(AmbiguityKind::DecimalSeparator, example, None)),
            None => Ok(DecimalSeparator::Point),
        }
    }

    /// `1.234` is how programs write a fraction, so it is in doubt only with a sign of another convention: the
    /// delimiter of decimal-comma locales, a currency, or `1.200` beside `950`, which no one format produces.
    fn may_group_with_points(&self) -> bool {
        let evidence = self.evidence;
        let has_currency = evidence.units.iter().any(|&(unit, _)| unit != PERCENT);
        let has_mixed_precision = evidence.has(Feature::TrailingZero) && evidence.has(Feature::PlainInteger);
        self.delimiter == Some(';') || has_currency || has_mixed_precision
    }

    fn choose_number_encoding(&self, separator: DecimalSeparator) -> Encoding {
        let range = self.evidence.get_number_range(separator);
        let max_scale = range.max_mantissas.len().saturating_sub(1);
        let is_exact = |(scale, &mantissa): (usize, &u64)| {
            (mantissa as f64 * get_power_of_ten((max_scale - scale) as u8) as f64) < EXACT_MANTISSA_LIMIT
        };
        if range.has_float {
            Encoding::Float
        } else if max_scale == 0 && !self.evidence.has(Feature::StoredReal) {
            Encoding::Integer
        } else if range.max_mantissas.iter().enumerate().all(is_exact) {
            Encoding::Decimal(max_scale as u8)
        } else {
            Encoding::Float
        }
    }

    fn choose_date_order(&self) -> Result<DateOrder, Ambiguity> {
        let get_example = |feature| self.evidence.get_example(feature);
        let mut orders = DateOrder::ALL.into_iter().filter(|&order| !self.evidence.has(get_exclusion(order)));
        match (orders.next(), orders.next(), get_example(Feature::AmbiguousDate)) {
            (Some(_), Some(_), Some(example)) => Err(self.build_ambiguity(AmbiguityKind::DateOrder, example, None)),
            (Some(order), ..) => Ok(order),
            (None, ..) => {
                let day_first = get_example(Feature::NotMonthFirst).expect("a cell excludes each order");
                Err(self.build_ambiguity(AmbiguityKind::MixedDateOrders, day_first, get_example(Feature::NotDayFirst)))
            }
        }
    }

    fn build_ambiguity(&self, kind: AmbiguityKind, example: &Example, conflicting: Option<&Example>) -> Ambiguity {
        let conflicting_example = conflicting.map(|example| self.locate(example));
        Ambiguity { kind, example: self.locate(example), conflicting_example }
    }

    fn find_example(&self, feature: Feature) -> Option<CellExample> {
        self.evidence.get_example(feature).map(|example| self.locate(example))
    }

    fn locate(&self, example: &Example) -> CellExample {
        let line = self.line_offsets[example.position.partition_index] + example.position.line;
        CellExample { text: example.text.clone(), line }
    }
}
