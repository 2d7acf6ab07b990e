//! The input of `query_hosts` and `get_stats`: a log, a directory of logs, or a list, as hits by address.

use std::net::IpAddr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::base::phrase::{format_count, join_truncated, join_with_and, quote};
use crate::base::time::{Time, format_iso};
use crate::base::{ErrorCode, Result};
use crate::fs::ResolvedPath;
use crate::geoip::{
    GeoIpError, HitCounts, IpOrNetwork, LineFilter, LogScan, RecordKey, StatusFilter, parse_ip_or_network, scan_logs,
    split_address_lists,
};
use crate::hints;
use crate::search::pattern::{Interpretation, Pattern};
use crate::table::logs::LogReport;
use crate::tool_api::{Context, describe_walk_errors};
use crate::tools::log_text::describe_log_report;
use crate::tools::pattern_text::{describe_pattern, explain_no_match};
use crate::tools::scan_text::format_skipped;
use crate::web::without_credentials;

/// The share of the remaining time that the scan may use. The rest is for the lookups.
const SCAN_TIME_SHARE: f64 = 0.8;

#[derive(Deserialize, JsonSchema)]
pub struct TrafficArgs {
    /// A log file or a directory of logs, gzipped or not.
    path: Option<String>,
    /// Addresses to count instead of a log. With path, only these are counted in it.
    ips: Option<Vec<String>>,
    /// Counts only access-log lines with this HTTP status: 404, 5xx, or a list such as 401,403. Default: all lines.
    status: Option<StatusFilter>,
    /// Counts only lines with this text or regex, in any case unless it has a capital letter. On access-log lines, a number such as 404 means the status. Default: all lines.
    contains: Option<String>,
    /// Counts only lines from this time on: 2026-02-19, 2026-02-19T14:30, yesterday or 24h. Default: the start.
    start_time: Option<Time>,
    /// Counts only lines before this time, which is exclusive. Default: the end.
    end_time: Option<Time>,
}

/// How the files were parsed.
#[derive(Default, Serialize, JsonSchema)]
pub struct LogFields {
    /// The log formats that were recognized. Absent for other text, in which every address counts.
    format: Option<String>,
    /// The fields that were taken as the client.
    client_field: Option<String>,
    /// The number of lines that are not in the recognized format, and were not counted.
    unparsed_lines: Option<u64>,
}

impl LogFields {
    fn new(report: &LogReport) -> Self {
        let has_format = !report.formats.is_empty();
        Self {
            format: has_format.then(|| join_with_and(&report.formats)),
            client_field: (!report.client_fields.is_empty()).then(|| join_with_and(&report.client_fields)),
            unparsed_lines: has_format.then_some(report.unparsed_line_count),
        }
    }
}

/// What a summary says about the input.
#[derive(Default)]
pub struct TrafficDescription {
    /// The source and its filters: "in access.log with status 404".
    pub origin: String,
    /// Sentences on how it was read and what was not counted, each with a leading space, or empty.
    pub skipped: String,
    pub log: LogFields,
}

impl TrafficArgs {
    pub fn is_empty(&self) -> bool {
        self.path.is_none() && self.ips.is_none() && self.list_line_filters().next().is_none()
    }

    /// The names of the arguments that are set and select lines.
    fn list_line_filters(&self) -> impl Iterator<Item = &'static str> {
        let filters = [
            ("status", self.status.is_some()),
            ("contains", self.contains.is_some()),
            ("start_time", self.start_time.is_some()),
            ("end_time", self.end_time.is_some()),
        ];
        filters.into_iter().filter_map(|(name, is_set)| is_set.then_some(name))
    }

    /// Also counts the hits by `key`, which needs a log.
    pub fn count_hits(mut self, key: Option<RecordKey>, cx: &Context) -> Result<(HitCounts, TrafficDescription)> {
        hints::move_address_to_ips(&mut self.path, &mut self.ips, cx);
        let addresses = self.ips.as_deref().map(|ips| parse_addresses(ips, cx)).transpose()?;
        match (&self.path, addresses) {
            (Some(path), None) => self.count_log(path, self.build_filter(key)?, cx),
            (Some(path), Some(addresses)) => {
                let filter =
                    LineFilter { addresses: Some(addresses.iter().copied().collect()), ..self.build_filter(key)? };
                let (hits, mut description) = self.count_log(path, filter, cx)?;
                description.origin += &format!(", counting only {}", join_truncated(&addresses, 3, addresses.len()));
                Ok((hits, description))
            }
            (None, Some(_)) if let Some(key) = key => Err(GeoIpError::GroupingNeedsLog { key: key.as_str() }.into()),
            (None, Some(addresses)) => {
                self.report_unused_filters(cx);
                let description = TrafficDescription { origin: "in the list".into(), ..TrafficDescription::default() };
                Ok((HitCounts::from_iter(addresses), description))
            }
            (None, None) => Err(ErrorCode::InvalidArgument
                .error("Either path or ips is required, like {\"path\": \"access.log\"} or {\"ips\": [\"8.8.8.8\"]}.")),
        }
    }

    fn report_unused_filters(&self, cx: &Context) {
        for name in self.list_line_filters() {
            cx.add_omission(format!(
                "{name} was not applied, because it selects lines of a log and no path was given."
            ));
        }
    }

    fn count_log(&self, path: &str, filter: LineFilter, cx: &Context) -> Result<(HitCounts, TrafficDescription)> {
        let deadline = cx.deadline.with_timeout(cx.deadline.remaining().mul_f64(SCAN_TIME_SHARE));
        let starts = cx.resolve_path_or_roots(Some(path))?;
        let scan = scan_logs(&starts, &filter, &deadline)?;
        debug!(address_count = scan.counts.by_address.len(), "log scan finished");

        cx.add_omissions(describe_walk_errors(&scan.stats.walk.errors));
        if let Some(error) = &scan.partial_read_error {
            error.log("log read in part");
            cx.add_omission(format!("Only part of {} was read because {error}.", starts[0].label()));
        }
        if scan.counts.untimed_count > 0 {
            let lines = format_count(scan.counts.untimed_count, "line");
            cx.add_omission(format!("Left out {lines} with no recognized time, which could be in the time range."));
        }
        let applied_status = filter.contained_status.filter(|_| scan.counts.has_access_line);
        if let Some(status) = applied_status {
            cx.add_note(format!("On access-log lines, took contains \"{status}\" to mean the status."));
        }
        let origin = self.describe_origin(&starts, &filter, applied_status);
        let skipped = describe_skipped(&scan, &filter, cx);
        let log = LogFields::new(&scan.counts.report);
        Ok((scan.counts, TrafficDescription { origin, skipped, log }))
    }

    fn build_filter(&self, key: Option<RecordKey>) -> Result<LineFilter> {
        if let (Some(Time(start)), Some(Time(end))) = (self.start_time, self.end_time)
            && start >= end
        {
            return Err(GeoIpError::EmptyTimeRange { start: format_iso(start), end: format_iso(end) }.into());
        }
        let contains = self.contains.as_deref();
        Ok(LineFilter {
            statuses: self.status.clone(),
            contains: contains.map(|input| Pattern::new(input, None, None)).transpose()?,
            contained_status: contains.and_then(hints::parse_bare_status),
            start_time: self.start_time.map(|time| time.0),
            end_time: self.end_time.map(|time| time.0),
            addresses: None,
            key,
        })
    }

    /// `applied_status` is the status that `contains` was taken for.
    fn describe_origin(&self, starts: &[ResolvedPath], filter: &LineFilter, applied_status: Option<u16>) -> String {
        let mut origin = format!("in {}", join_with_and(starts.iter().map(ResolvedPath::label)));
        if let Some(statuses) = &filter.statuses {
            origin += &format!(" with status {}", statuses.input);
        }
        if let Some(status) = applied_status {
            origin += &format!(" with status {status}");
        } else if let (Some(input), Some(pattern)) = (&self.contains, &filter.contains) {
            let is_literal = pattern.interpretation == Interpretation::Text;
            origin += &format!(" on lines with {}", if is_literal { quote(input) } else { describe_pattern(pattern) });
        }
        if let Some(start) = filter.start_time {
            origin += &format!(" from {}", format_iso(start));
        }
        if let Some(end) = filter.end_time {
            origin += &format!(" before {}", format_iso(end));
        }
        origin
    }
}

fn describe_skipped(LogScan { counts, stats, .. }: &LogScan, filter: &LineFilter, cx: &Context) -> String {
    let mut sentences = format_skipped(&stats.walk, &stats.counts);
    if counts.named_client_count > 0 {
        let lines = format_count(counts.named_client_count, "line");
        sentences += &format!(" Left out {lines} with a name for a client.");
    }
    sentences += &describe_log_report(&counts.report);
    if counts.clientless_count > 0 {
        sentences += &format!(" Left out {} with no client.", format_count(counts.clientless_count, "record"));
    }
    if counts.unrecognized_file_count > 0 {
        let subject = match counts.report.formats.is_empty() {
            true => "The text is".into(),
            false => format!("The text of {} is", format_count(counts.unrecognized_file_count, "file")),
        };
        sentences += &format!(" {subject} in no known log format, so every address in it counts, not only clients.");
    }
    if let Some(pattern) = &filter.contains
        && counts.by_address.is_empty()
    {
        sentences += &explain_no_match(pattern, "to select that reading, enclose it in (?: and )", cx);
    }
    sentences
}

/// An item that is not one address is an omission. It is an error if no item is one.
fn parse_addresses(ips: &[String], cx: &Context) -> Result<Vec<IpAddr>> {
    let (mut addresses, mut invalid_items) = (Vec::new(), Vec::new());
    for item in split_address_lists(ips) {
        match parse_ip_or_network(&item) {
            Ok(IpOrNetwork::Address(address)) => addresses.push(address),
            _ => invalid_items.push(quote(&without_credentials(&item))),
        }
    }
    let items = join_truncated(&invalid_items, 5, invalid_items.len());
    if addresses.is_empty() {
        return Err(ErrorCode::InvalidArgument.error(format!(
            "No item of ips is a single IP address: {items}. Send ips like [\"8.8.8.8\"], or a file as path."
        )));
    }
    if !invalid_items.is_empty() {
        let item_count = format_count(invalid_items.len(), "item");
        cx.add_omission(format!("Left out {item_count} that cannot be parsed as one address: {items}."));
    }
    Ok(addresses)
}
