//! Counts hits by a value of their record, such as its URL.

use std::fmt::Write;
use std::net::IpAddr;

use foldhash::HashMap;

use crate::base::merge::Merge;
use crate::content::secrets::expand_placeholders;
use crate::table::logs::{Clock, Record, Role};

#[derive(Clone, Copy, PartialEq)]
pub enum RecordKey {
    Url,
    Status,
    Hour,
    Day,
    UserAgent,
}

impl RecordKey {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Status => "status",
            Self::Hour => "hour",
            Self::Day => "day",
            Self::UserAgent => "user_agent",
        }
    }

    pub(super) fn is_time(self) -> bool {
        matches!(self, Self::Hour | Self::Day)
    }

    /// Appends the value in `record` to `output`. `None` if it has none.
    pub(super) fn write_value(self, record: &Record, clock: &mut Clock, output: &mut String) -> Option<()> {
        let result = match self {
            Self::Url => output.write_str(&expand_placeholders(&record.get_url()?)),
            Self::UserAgent => output.write_str(&expand_placeholders(record.get(Role::UserAgent)?)),
            Self::Status => write!(output, "{:03}", record.status?),
            Self::Day => write!(output, "{}", clock.get_local_time(record)?.date()),
            Self::Hour => {
                let time = clock.get_local_time(record)?;
                write!(output, "{}T{:02}:00", time.date(), time.hour())
            }
        };
        result.ok()
    }
}

/// The hits by the index of a value and the address of a client, if it has one.
type HitsByPair = HashMap<(u32, Option<IpAddr>), u64>;

/// The empty value stands for records that have none.
#[derive(Default)]
pub struct KeyedHits {
    indexes_by_value: HashMap<String, u32>,
    hits: HitsByPair,
}

impl KeyedHits {
    pub(super) fn add(&mut self, value: &str, address: Option<IpAddr>, hit_count: u64) {
        let index = self.intern_value(value);
        *self.hits.entry((index, address)).or_default() += hit_count;
    }

    fn intern_value(&mut self, value: &str) -> u32 {
        if let Some(&index) = self.indexes_by_value.get(value) {
            return index;
        }
        let index = self.indexes_by_value.len() as u32;
        self.indexes_by_value.insert(value.into(), index);
        index
    }

    pub(super) fn pair_count(&self) -> usize {
        self.hits.len()
    }

    /// The values in index order, and their hits.
    pub(super) fn into_parts(self) -> (Vec<String>, HitsByPair) {
        let mut values = vec![String::new(); self.indexes_by_value.len()];
        for (value, index) in self.indexes_by_value {
            values[index as usize] = value;
        }
        (values, self.hits)
    }
}

impl Merge for KeyedHits {
    fn merge(&mut self, mut other: Self) {
        if other.pair_count() > self.pair_count() {
            std::mem::swap(self, &mut other);
        }
        let (values, hits) = other.into_parts();
        let new_indexes: Vec<_> = values.iter().map(|value| self.intern_value(value)).collect();
        for ((index, address), hit_count) in hits {
            *self.hits.entry((new_indexes[index as usize], address)).or_default() += hit_count;
        }
    }
}
