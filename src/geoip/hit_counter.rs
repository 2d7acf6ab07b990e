//! Counts the hits in one partition of a file.

use std::net::IpAddr;
use std::ops::ControlFlow;

use super::hit_counts::HitCounts;
use super::line_filter::LineFilter;
use crate::base::Result;
use crate::base::merge::Merge;
use crate::content::ChunkReader;
use crate::table::logs::{
    Clock, LineSelection, LogReport, LogScanner, Record, find_addresses, find_client, parse_any_line, scan_lines,
};

/// After an error, the counts cover the text before it. Counting stops when they are too large.
pub(super) struct HitCounter<'a> {
    filter: &'a LineFilter,
    clock: Clock,
    counts: HitCounts,
    /// Avoids an allocation for each record.
    value_buffer: String,
}

impl<'a> HitCounter<'a> {
    pub fn new(filter: &'a LineFilter, clock: Clock) -> Self {
        Self { filter, clock, counts: HitCounts::default(), value_buffer: String::new() }
    }

    /// Each record of a log is a hit for its client.
    pub fn count_records(
        &mut self,
        scanner: &LogScanner,
        partition_index: usize,
        selection: LineSelection,
    ) -> Result<()> {
        let mut report = LogReport::default();
        let result = scanner.scan_partition(partition_index, selection, &mut report, |record, _| {
            self.add_record(record);
            self.get_control_flow()
        });
        self.counts.report.merge(report);
        result.map(drop)
    }

    /// In text of no known format, a line that is not a request is a hit for each distinct address in it.
    pub fn count_lines(&mut self, chunks: ChunkReader, selection: LineSelection) -> Result<()> {
        let mut addresses = Vec::new();
        let result = scan_lines(chunks, selection, |line| {
            if !line.is_selected {
                return ControlFlow::Continue(());
            }
            let record = parse_any_line(line.text);
            if record.status.is_some() {
                self.add_record(&record);
            } else if self.filter.accepts_status(None) {
                find_addresses(line.text, |address, _| addresses.push(address));
                self.add_addresses(&record, &mut addresses);
            }
            self.get_control_flow()
        });
        result.map(drop)
    }

    fn get_control_flow(&self) -> ControlFlow<()> {
        if self.counts.is_too_large() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add_record(&mut self, record: &Record) {
        let is_request = record.status.is_some();
        self.counts.has_access_line |= is_request;
        if !self.filter.accepts_status(record.status) {
            return;
        }
        let client = find_client(record);
        let address = client.as_ref().and_then(|client| client.address);
        if !self.filter.accepts_address(address) || !self.is_in_time_range(record, client.is_some()) {
            return;
        }
        let hit_count = record.get_event_count();
        if let Some(client) = &client {
            client.add_to_report(hit_count, &mut self.counts.report);
        }
        if address.is_some() || (is_request && self.filter.key.is_some()) {
            self.add_hits(record, address, hit_count);
        } else if client.is_some() {
            self.counts.named_client_count += hit_count;
        } else {
            self.counts.clientless_count += hit_count;
        }
    }

    /// Leaves `addresses` empty.
    fn add_addresses(&mut self, record: &Record, addresses: &mut Vec<IpAddr>) {
        addresses.retain(|&address| self.filter.accepts_address(Some(address)));
        addresses.sort_unstable();
        addresses.dedup();
        if !addresses.is_empty() && self.is_in_time_range(record, true) {
            addresses.iter().for_each(|&address| self.add_hits(record, Some(address), 1));
        }
        addresses.clear();
    }

    fn is_in_time_range(&mut self, record: &Record, has_client: bool) -> bool {
        if !self.filter.has_time_range() {
            return true;
        }
        let time = self.clock.get_epoch_seconds(record);
        self.counts.untimed_count += u64::from(time.is_none() && has_client);
        time.is_some_and(|time| self.filter.accepts_time(time))
    }

    fn add_hits(&mut self, record: &Record, address: Option<IpAddr>, hit_count: u64) {
        if let Some(address) = address {
            *self.counts.by_address.entry(address).or_default() += hit_count;
        }
        if let Some(key) = self.filter.key {
            self.value_buffer.clear();
            key.write_value(record, &mut self.clock, &mut self.value_buffer);
            self.counts.by_key.add(&self.value_buffer, address, hit_count);
        }
    }

    pub fn into_counts(mut self) -> HitCounts {
        self.counts.report.merge(self.clock.into_report());
        self.counts
    }
}
