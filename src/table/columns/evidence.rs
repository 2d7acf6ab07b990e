//! What the cells of a column show about its type and its conventions.

use super::classify::TextClass;
use super::date::{DateOrder, ParsedDate};
use super::decimal::{Decimal, MAX_SCALE};
use super::number::{DecimalSeparator, Number, ParsedNumber};
use crate::base::merge::Merge;
use crate::base::phrase::truncate_chars;

const MAX_EXAMPLE_CHARS: usize = 60;
const MAX_INVALID_EXAMPLES: usize = 5;
/// Two currencies and the percent sign are enough to show any conflict.
const MAX_UNITS: usize = 3;

/// Ordered like the rows of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub partition_index: usize,
    pub line: u64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Example {
    pub position: Position,
    pub text: String,
}

/// A property that one cell is enough to show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// A number only with a decimal point, such as `1.5`.
    DecimalPoint,
    DecimalComma,
    /// A number with either decimal separator, such as `1,200`.
    AmbiguousComma,
    AmbiguousPoint,
    /// An `AmbiguousPoint` that ends in 0.
    TrailingZero,
    /// Written without a separator.
    PlainInteger,
    /// Written without a unit, and not zero.
    Unitless,
    /// Stored as a floating-point number by its source.
    StoredReal,
    NotDayFirst,
    NotMonthFirst,
    NotYearFirst,
    /// Has different dates under two orders, and nothing in its spelling favours one.
    AmbiguousDate,
    Time,
    ZoneOffset,
    Word,
    Code,
}

#[derive(Clone, Copy)]
pub enum CellKind {
    Empty,
    NullMarker,
    Word,
    Code,
    Number,
    Date,
    Boolean,
}

/// What decides whether the numbers of a column fit one exact decimal scale.
#[derive(Clone, Default)]
pub struct NumberRange {
    /// For each scale up to the largest that occurs, the largest absolute mantissa.
    pub max_mantissas: Vec<u64>,
    pub has_float: bool,
}

/// Cells are added in the order of their positions.
#[derive(Clone, Default)]
pub struct Evidence {
    counts: [u64; CellKind::Boolean as usize + 1],
    feature_mask: u32,
    features: Vec<(Feature, Example)>,
    /// The first cell of each unit, in order.
    pub units: Vec<(&'static str, Example)>,
    /// The first distinct null markers and words, in order.
    pub invalid_examples: Vec<Example>,
    /// The numbers that do not depend on the decimal separator.
    settled_range: NumberRange,
    /// The other numbers, for each [`DecimalSeparator`].
    ambiguous_ranges: [NumberRange; 2],
}

impl Example {
    fn new(text: &str, position: Position) -> Self {
        Self { position, text: truncate_chars(text, MAX_EXAMPLE_CHARS).into_owned() }
    }
}

impl From<TextClass> for CellKind {
    fn from(class: TextClass) -> Self {
        match class {
            TextClass::NullMarker => Self::NullMarker,
            TextClass::Word => Self::Word,
            TextClass::Code => Self::Code,
        }
    }
}

impl NumberRange {
    #[inline]
    fn add(&mut self, number: Number) {
        match number {
            Number::Decimal(Decimal { mantissa, scale }) => self.add_mantissa(mantissa.unsigned_abs(), scale.into()),
            Number::Float(_) => self.has_float = true,
        }
    }

    #[inline]
    fn add_mantissa(&mut self, mantissa: u64, scale: usize) {
        debug_assert!(scale <= MAX_SCALE.into());
        if scale >= self.max_mantissas.len() {
            self.max_mantissas.resize(scale + 1, 0);
        }
        self.max_mantissas[scale] = self.max_mantissas[scale].max(mantissa);
    }
}

impl Merge for NumberRange {
    fn merge(&mut self, other: Self) {
        self.has_float |= other.has_float;
        other.max_mantissas.into_iter().enumerate().for_each(|(scale, mantissa)| self.add_mantissa(mantissa, scale));
    }
}

impl Evidence {
    pub fn get_count(&self, kind: CellKind) -> u64 {
        self.counts[kind as usize]
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.feature_mask & 1 << feature as u32 != 0
    }

    /// The first cell that has `feature`.
    pub fn get_example(&self, feature: Feature) -> Option<&Example> {
        self.features.iter().find(|(other, _)| *other == feature).map(|(_, example)| example)
    }

    pub fn get_number_range(&self, separator: DecimalSeparator) -> NumberRange {
        let mut range = self.settled_range.clone();
        range.merge(self.ambiguous_ranges[separator as usize].clone());
        range
    }

    #[inline]
    pub fn count_cell(&mut self, kind: CellKind) {
        self.counts[kind as usize] += 1;
    }

    #[inline]
    pub fn add_feature(&mut self, feature: Feature, text: &str, position: Position) {
        if !self.has(feature) {
            self.insert_feature(feature, text, position);
        }
    }

    #[cold]
    fn insert_feature(&mut self, feature: Feature, text: &str, position: Position) {
        self.feature_mask |= 1 << feature as u32;
        self.features.push((feature, Example::new(text, position)));
    }

    /// Adds a number that its source stores as one.
    #[inline]
    pub fn add_stored_number(&mut self, number: Number) {
        self.settled_range.add(number);
    }

    /// Adds the result of [`Decimal::parse_plain`] as [`Self::add_number`] would add that of the full parser.
    #[inline]
    pub fn add_plain_number(&mut self, decimal: Decimal, text: &str, position: Position) {
        let number = Number::Decimal(decimal);
        if decimal.scale == 3 && (1000..1_000_000).contains(&decimal.mantissa.unsigned_abs()) {
            let with_comma = Some(Number::Decimal(Decimal { scale: 0, ..decimal }));
            return self.add_number(&ParsedNumber { with_point: Some(number), with_comma, unit: None }, text, position);
        }
        self.settled_range.add(number);
        self.add_feature(
            if decimal.scale == 0 { Feature::PlainInteger } else { Feature::DecimalPoint },
            text,
            position,
        );
        if decimal.mantissa != 0 {
            self.add_feature(Feature::Unitless, text, position);
        }
    }

    pub fn add_number(&mut self, parsed: &ParsedNumber, text: &str, position: Position) {
        let (number, feature) = match (parsed.with_point, parsed.with_comma) {
            (Some(number), None) => (number, Feature::DecimalPoint),
            (None, Some(number)) => (number, Feature::DecimalComma),
            (Some(number), Some(other)) if number == other => (number, Feature::PlainInteger),
            (Some(number), Some(_)) if text.contains(',') => (number, Feature::AmbiguousComma),
            (Some(number), Some(_)) => (number, Feature::AmbiguousPoint),
            (None, None) => return,
        };
        self.add_feature(feature, text, position);
        if feature == Feature::AmbiguousPoint && matches!(number, Number::Decimal(value) if value.mantissa % 10 == 0) {
            self.add_feature(Feature::TrailingZero, text, position);
        }
        if let (Feature::AmbiguousComma | Feature::AmbiguousPoint, Some(with_comma)) = (feature, parsed.with_comma) {
            self.ambiguous_ranges[DecimalSeparator::Point as usize].add(number);
            self.ambiguous_ranges[DecimalSeparator::Comma as usize].add(with_comma);
        } else {
            self.settled_range.add(number);
        }
        match parsed.unit {
            Some(unit) => self.add_unit(unit, || Example::new(text, position)),
            None if number.to_f64() != 0.0 => self.add_feature(Feature::Unitless, text, position),
            None => {}
        }
    }

    fn add_unit(&mut self, unit: &'static str, build_example: impl FnOnce() -> Example) {
        if self.units.len() < MAX_UNITS && self.units.iter().all(|(other, _)| *other != unit) {
            self.units.push((unit, build_example()));
        }
    }

    pub fn add_date(&mut self, parsed: &ParsedDate, text: &str, position: Position) {
        let dates = DateOrder::ALL.map(|order| parsed.get_local_date(order));
        let first_date = dates.into_iter().flatten().next();
        for (order, date) in DateOrder::ALL.into_iter().zip(dates) {
            if date.is_none() {
                self.add_feature(get_exclusion(order), text, position);
            } else if date != first_date && !has_dots(text) {
                self.add_feature(Feature::AmbiguousDate, text, position);
            }
        }
        if parsed.has_time() {
            self.add_feature(Feature::Time, text, position);
        }
        if parsed.has_offset() {
            self.add_feature(Feature::ZoneOffset, text, position);
        }
    }

    pub fn add_other_text(&mut self, class: TextClass, text: &str, position: Position) {
        match class {
            TextClass::Code => return self.add_feature(Feature::Code, text, position),
            TextClass::Word => self.add_feature(Feature::Word, text, position),
            TextClass::NullMarker => {}
        }
        if self.invalid_examples.len() < MAX_INVALID_EXAMPLES {
            self.add_invalid_example(Example::new(text, position));
        }
    }

    fn add_invalid_example(&mut self, example: Example) {
        let is_new = self.invalid_examples.iter().all(|other| other.text != example.text);
        if is_new && self.invalid_examples.len() < MAX_INVALID_EXAMPLES {
            self.invalid_examples.push(example);
        }
    }
}

/// Locales that write `01.02.2024` put the day first, so that order holds unless a cell excludes it.
fn has_dots(date_text: &str) -> bool {
    date_text.trim_start_matches(|character: char| character.is_ascii_digit()).starts_with('.')
}

/// The feature of a cell that is no date in `order`.
pub fn get_exclusion(order: DateOrder) -> Feature {
    match order {
        DateOrder::DayFirst => Feature::NotDayFirst,
        DateOrder::MonthFirst => Feature::NotMonthFirst,
        DateOrder::YearFirst => Feature::NotYearFirst,
    }
}

impl Merge for Evidence {
    fn merge(&mut self, mut other: Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, other_count)| *count += other_count);
        self.settled_range.merge(other.settled_range);
        self.ambiguous_ranges.iter_mut().zip(other.ambiguous_ranges).for_each(|(range, other)| range.merge(other));

        self.feature_mask |= other.feature_mask;
        self.features.append(&mut other.features);
        self.features.sort();
        self.features.dedup_by_key(|(feature, _)| *feature);

        other.units.append(&mut self.units);
        other.units.sort_by_key(|(_, example)| example.position);
        other.units.into_iter().for_each(|(unit, example)| self.add_unit(unit, || example));

        other.invalid_examples.append(&mut self.invalid_examples);
        other.invalid_examples.sort();
        other.invalid_examples.into_iter().for_each(|example| self.add_invalid_example(example));
    }
}
