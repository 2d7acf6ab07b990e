//! What reading a log found and assumed, besides its records.

use std::collections::BTreeSet;

use crate::base::merge::Merge;

/// The reports of partitions and files merge in any order.
#[derive(Clone, Debug, Default)]
pub struct LogReport {
    /// Such as `combined access log`.
    pub formats: BTreeSet<&'static str>,
    /// The fields that clients were taken from. Empty unless clients were requested.
    pub client_fields: BTreeSet<&'static str>,
    /// Records whose client is the forwarded address, because the peer has a private one.
    pub forwarded_count: u64,
    /// Lines that are not blank and belong to no record.
    pub unparsed_line_count: u64,
    pub first_unparsed_line: Option<LineLocation>,
    /// Records that "message repeated N times" lines stand for.
    pub repeated_count: u64,
    /// The years given to times that have none.
    pub assumed_years: BTreeSet<i16>,
    /// The zone in which times are returned. `None` unless a time was requested.
    pub zone: Option<String>,
    /// Whether a time had no offset, and was taken to be in `zone`.
    pub is_zone_assumed: bool,
    /// Whether a time had another offset than `zone`.
    pub is_zone_converted: bool,
    /// The column limit, if the log has more fields than that.
    pub exceeded_field_limit: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineLocation {
    pub path: String,
    /// Counted from 1 at the start of the file.
    pub line: u64,
}

impl LogReport {
    /// Adds the report of another pass over the same lines, which may have read other columns.
    pub fn combine_pass(&mut self, other: &Self) {
        let forwarded_count = self.forwarded_count.max(other.forwarded_count);
        let (unparsed_line_count, repeated_count) = (self.unparsed_line_count, self.repeated_count);
        self.merge(other.clone());
        (self.forwarded_count, self.unparsed_line_count, self.repeated_count) =
            (forwarded_count, unparsed_line_count, repeated_count);
    }
}

impl Merge for LogReport {
    fn merge(&mut self, other: Self) {
        self.formats.extend(other.formats);
        self.client_fields.extend(other.client_fields);
        self.forwarded_count += other.forwarded_count;
        self.unparsed_line_count += other.unparsed_line_count;
        self.first_unparsed_line = self.first_unparsed_line.take().into_iter().chain(other.first_unparsed_line).min();
        self.repeated_count += other.repeated_count;
        self.assumed_years.extend(other.assumed_years);
        self.zone = self.zone.take().or(other.zone);
        self.is_zone_assumed |= other.is_zone_assumed;
        self.is_zone_converted |= other.is_zone_converted;
        self.exceeded_field_limit = self.exceeded_field_limit.or(other.exceeded_field_limit);
    }
}
