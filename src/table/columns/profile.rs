//! Summarizes each column of a table in bounded memory.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::cache::ColumnCache;
use super::column::Column;
use super::decimal::{get_power_of_ten, round_to_f64};
use super::dictionary::Dictionary;
use super::encoding::{Encoding, decode_float};
use super::model::{ColumnInfo, OwnedValue, TableSummary, Value};
use super::parallel::map_in_parallel;
use super::selection::{MIN_PARALLEL_CELLS, load_columns};
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};
use crate::table::row::RowReader;

const MAX_TOP_VALUES: usize = 10;
/// The memory for counting distinct values: of one column in memory, or of all columns of a streamed table.
const MAX_FREQUENCY_BYTES: usize = 64 << 20;
/// An entry of a hash map just after the map grew.
const FREQUENCY_ENTRY_BYTES: usize = 40;

pub struct TableProfile {
    pub summary: TableSummary,
    pub columns: Vec<ColumnProfile>,
}

/// Every figure is exact, or absent.
#[derive(Debug, PartialEq)]
pub struct ColumnProfile {
    pub info: ColumnInfo,
    /// `None` if there are too many values to count in bounded memory. `top_values` is then empty.
    pub distinct_count: Option<u64>,
    pub min: Option<OwnedValue>,
    pub max: Option<OwnedValue>,
    pub sum: Option<OwnedValue>,
    pub mean: Option<f64>,
    /// Up to 10 values with their counts, most frequent first, and equally frequent ones in ascending order.
    pub top_values: Vec<(OwnedValue, u64)>,
}

struct Accumulator {
    encoding: Encoding,
    value_count: u64,
    /// The smallest and the largest encoded value, unless the column is text.
    extremes: Option<(i64, i64)>,
    text_extremes: Option<(String, String)>,
    mantissa_sum: i128,
    float_sum: CompensatedSum,
    /// `None` once it has exceeded `max_frequency_bytes`.
    frequencies: Option<Frequencies>,
    max_frequency_bytes: usize,
}

#[derive(Default)]
struct Frequencies {
    /// By encoded value, unless the column is text.
    scalar_counts: HashMap<i64, u64>,
    dictionary: Dictionary,
    /// By code in `dictionary`.
    text_counts: Vec<u64>,
}

/// Neumaier's summation, whose error does not grow with the number of terms.
#[derive(Default)]
struct CompensatedSum {
    sum: f64,
    compensation: f64,
}

/// `max_bytes` is as in [`load_columns`].
pub fn profile_table(
    reader: &Arc<dyn RowReader>,
    column_indexes: &[usize],
    max_bytes: usize,
    cache: &ColumnCache,
    deadline: &Deadline,
) -> Result<TableProfile> {
    let selection = load_columns(reader, column_indexes, max_bytes, cache, deadline)?;
    let summary = selection.summary().clone();
    let indexes = 0..column_indexes.len();
    if let Some(batch) = selection.batch() {
        let profile_column = |index: usize| {
            deadline.check()?;
            let mut accumulator = Accumulator::new(MAX_FREQUENCY_BYTES);
            accumulator.add_column(&batch.columns[index]);
            Ok(accumulator.finish(selection.info(index)))
        };
        let columns = if summary.row_count * (indexes.len() as u64) < MIN_PARALLEL_CELLS {
            indexes.map(profile_column).collect::<Result<_>>()?
        } else {
            map_in_parallel(indexes.collect(), profile_column)?
        };
        return Ok(TableProfile { summary, columns });
    }
    let mut accumulators: Vec<_> =
        indexes.map(|_| Accumulator::new(MAX_FREQUENCY_BYTES / column_indexes.len())).collect();
    for batch in selection.scan(deadline)? {
        accumulators.iter_mut().zip(batch?.columns).for_each(|(accumulator, column)| accumulator.add_column(&column));
    }
    let columns = accumulators.into_iter().enumerate().map(|(index, column)| column.finish(selection.info(index)));
    Ok(TableProfile { summary, columns: columns.collect() })
}

impl Accumulator {
    fn new(max_frequency_bytes: usize) -> Self {
        Self {
            encoding: Encoding::Text,
            value_count: 0,
            extremes: None,
            text_extremes: None,
            mantissa_sum: 0,
            float_sum: CompensatedSum::default(),
            frequencies: Some(Frequencies::default()),
            max_frequency_bytes,
        }
    }

    fn add_column(&mut self, column: &Column) {
        self.encoding = column.encoding;
        let values = (0..column.values.len()).filter_map(|index| column.values.get(index));
        if column.encoding != Encoding::Text {
            return values.for_each(|bits| self.add_scalar(bits));
        }
        let mut counts = vec![0; column.strings.len()];
        values.for_each(|code| counts[code as usize] += 1);
        column.strings.iter().zip(counts).for_each(|(text, count)| self.add_text(text, count));
    }

    fn add_scalar(&mut self, bits: i64) {
        self.value_count += 1;
        let (min, max) = self.extremes.unwrap_or((bits, bits));
        self.extremes = Some((min.min(bits), max.max(bits)));
        match self.encoding {
            Encoding::Float => self.float_sum.add(decode_float(bits)),
            _ => self.mantissa_sum += i128::from(bits),
        }
        if let Some(frequencies) = &mut self.frequencies {
            *frequencies.scalar_counts.entry(bits).or_default() += 1;
            if frequencies.scalar_counts.len() * FREQUENCY_ENTRY_BYTES > self.max_frequency_bytes {
                self.frequencies = None;
            }
        }
    }

    fn add_text(&mut self, text: &str, count: u64) {
        let (min, max) = self.text_extremes.get_or_insert_with(|| (text.to_owned(), text.to_owned()));
        if text < min.as_str() {
            text.clone_into(min);
        } else if text > max.as_str() {
            text.clone_into(max);
        }
        if let Some(Frequencies { dictionary, text_counts, .. }) = &mut self.frequencies {
            let code = dictionary.intern(text);
            text_counts.resize(dictionary.strings().len(), 0);
            text_counts[code] += count;
            if dictionary.size_bytes() + size_of_val(&text_counts[..]) > self.max_frequency_bytes {
                self.frequencies = None;
            }
        }
    }

    fn finish(self, info: &ColumnInfo) -> ColumnProfile {
        let (sum, mean) = self.compute_sum_and_mean().unzip();
        let decode = |bits| self.encoding.decode(bits).map(OwnedValue::Scalar);
        let (min, max) = match (self.extremes, self.text_extremes) {
            (Some((min, max)), _) => (decode(min), decode(max)),
            (None, extremes) => extremes.map(|(min, max)| (OwnedValue::Text(min), OwnedValue::Text(max))).unzip(),
        };
        let frequencies = self.frequencies.as_ref();
        let distinct_count = frequencies.map(|counts| (counts.scalar_counts.len() + counts.text_counts.len()) as u64);
        let top_values = frequencies.map(|counts| counts.find_top_values(self.encoding)).unwrap_or_default();
        let sum = sum.map(OwnedValue::Scalar);
        ColumnProfile { info: info.clone(), distinct_count, min, max, sum, mean, top_values }
    }

    fn compute_sum_and_mean(&self) -> Option<(Value<'static>, f64)> {
        self.extremes?;
        let count = self.value_count as f64;
        if self.encoding == Encoding::Float {
            let sum = self.float_sum.sum + self.float_sum.compensation;
            return sum.is_finite().then_some((Value::Real(sum), sum / count));
        }
        let scale = self.encoding.get_decimal_scale()?;
        let sum = match i64::try_from(self.mantissa_sum) {
            Ok(sum) if self.encoding == Encoding::Integer => Value::Integer(sum),
            _ => Value::Real(round_to_f64(self.mantissa_sum, scale)),
        };
        Some((sum, self.mantissa_sum as f64 / (count * get_power_of_ten(scale) as f64)))
    }
}

impl Frequencies {
    fn find_top_values(&self, encoding: Encoding) -> Vec<(OwnedValue, u64)> {
        let mut top = TopK::new(MAX_TOP_VALUES);
        self.scalar_counts.iter().for_each(|(&bits, &count)| top.push((Reverse(count), bits, "")));
        let texts = self.dictionary.strings().iter();
        texts.zip(&self.text_counts).for_each(|(text, &count)| top.push((Reverse(count), 0, text)));
        let decode =
            |bits, text: &str| encoding.decode(bits).map_or_else(|| OwnedValue::Text(text.into()), OwnedValue::Scalar);
        top.into_sorted_vec().into_iter().map(|(Reverse(count), bits, text)| (decode(bits, text), count)).collect()
    }
}

impl CompensatedSum {
    fn add(&mut self, term: f64) {
        let (larger, smaller) = if self.sum.abs() >= term.abs() { (self.sum, term) } else { (term, self.sum) };
        self.sum = larger + smaller;
        self.compensation += (larger - self.sum) + smaller;
    }
}
