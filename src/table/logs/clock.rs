//! Completes the times of a log with a year and a zone, and records what that assumed.

use std::io::Read;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use super::record::Record;
use super::time::{LogTime, parse_time_prefix};
use crate::content::TextSource;
use crate::table::log_report::LogReport;

/// How much of the end of a file is searched for its last time.
const TAIL_BYTES: u64 = 8192;
/// How far a time may be after the latest expected one, because of zones and records out of order.
const MAX_SKEW_DAYS: usize = 2;

pub struct Clock {
    zone: TimeZone,
    /// A time without a year is in the twelve months that end on this date.
    latest_date: Date,
    report: LogReport,
}

impl Clock {
    /// `modified` is the file's modification time in epoch seconds.
    pub fn new(source: &TextSource, modified: Option<i64>) -> Self {
        let zone = TimeZone::system();
        let modified = modified.and_then(|seconds| Timestamp::from_second(seconds).ok()).unwrap_or_else(Timestamp::now);
        let mut latest_date = add_skew(zone.to_datetime(modified).date());
        // A copy is newer than its last record, and its modification time could split one year in two.
        if let Some(last_time) = find_last_time(source).and_then(|time| assume_year(time.civil, latest_date)) {
            latest_date = add_skew(last_time.date());
        }
        Self { zone, latest_date, report: LogReport::default() }
    }

    /// The time of `record` in the machine's zone.
    pub fn get_local_time(&mut self, record: &Record) -> Option<DateTime> {
        let time = self.complete_time(record)?;
        let Some(offset) = time.offset else { return Some(time.civil) };
        let timestamp = offset.to_timestamp(time.civil).ok()?;
        let local_offset = self.zone.to_offset(timestamp);
        if local_offset == offset {
            return Some(time.civil);
        }
        self.report.is_zone_converted = true;
        Some(local_offset.to_datetime(timestamp))
    }

    pub fn get_epoch_seconds(&mut self, record: &Record) -> Option<i64> {
        let time = self.complete_time(record)?;
        let timestamp = match time.offset {
            Some(offset) => offset.to_timestamp(time.civil),
            None => self.zone.to_timestamp(time.civil),
        };
        Some(timestamp.ok()?.as_second())
    }

    fn complete_time(&mut self, record: &Record) -> Option<LogTime> {
        let mut time = record.parse_time()?;
        if !time.has_year {
            time.civil = assume_year(time.civil, self.latest_date)?;
            self.report.assumed_years.insert(time.civil.year());
        }
        self.report.is_zone_assumed |= time.offset.is_none();
        self.report.zone.get_or_insert_with(|| self.zone.iana_name().unwrap_or("the machine's zone").into());
        Some(time)
    }

    pub fn into_report(self) -> LogReport {
        self.report
    }
}

fn add_skew(date: Date) -> Date {
    (0..MAX_SKEW_DAYS).fold(date, |date, _| date.tomorrow().unwrap_or(date))
}

/// The last occurrence of the month and day of `time` up to `latest_date`. Leap years are up to 8 years apart.
fn assume_year(time: DateTime, latest_date: Date) -> Option<DateTime> {
    let mut dates = (0..=8).filter_map(|age| Date::new(latest_date.year() - age, time.month(), time.day()).ok());
    Some(DateTime::from_parts(dates.find(|date| *date <= latest_date)?, time.time()))
}

/// The last time without a year that starts a line. A compressed file is not inflated to find it.
fn find_last_time(source: &TextSource) -> Option<LogTime> {
    let size = source.bytes.size();
    let mut tail = Vec::new();
    if source.is_seekable() {
        source.bytes.range(size.saturating_sub(TAIL_BYTES)..size).read_to_end(&mut tail).ok()?;
    }
    let text = String::from_utf8_lossy(&tail);
    text.lines().rev().filter_map(parse_time_prefix).map(|(time, _)| time).find(|time| !time.has_year)
}
