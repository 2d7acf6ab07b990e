//! Words what reading a log found and assumed.

use crate::base::phrase::{format_count, join_with_and, join_with_or, select_plural};
use crate::table::logs::{LineLocation, LogReport};

/// The sentences for a summary, each with a leading space: the format, and whatever changes a count or a time.
pub fn describe_log_report(report: &LogReport) -> String {
    let mut sentences = describe_format(report);
    if report.forwarded_count > 0 {
        let requests = format_count(report.forwarded_count, "request");
        sentences += &format!(" For {requests} from a private proxy, the client is the forwarded address.");
    }
    if report.repeated_count > 0 {
        let records = format_count(report.repeated_count, "record");
        sentences += &format!(" Counted \"message repeated\" lines as {records}.");
    }
    if let Some(LineLocation { path, line }) = &report.first_unparsed_line {
        let lines = format_count(report.unparsed_line_count, "line");
        let position = select_plural(report.unparsed_line_count, "at", "the first at");
        sentences += &format!(" Left out {lines} that did not parse, {position} line {line} of {path}.");
    }
    if let Some(max_count) = report.exceeded_field_limit {
        sentences += &format!(" Only the first {max_count} fields of the log are columns.");
    }
    sentences + &describe_times(report)
}

fn describe_format(report: &LogReport) -> String {
    if report.formats.is_empty() {
        return String::new();
    }
    let formats = join_with_and(&report.formats);
    if report.client_fields.is_empty() {
        return format!(" Read as {formats}.");
    }
    format!(" Read as {formats}, with {} as the client.", join_with_or(&report.client_fields))
}

fn describe_times(report: &LogReport) -> String {
    let mut sentences = String::new();
    if !report.assumed_years.is_empty() {
        let years = join_with_and(&report.assumed_years);
        sentences += &format!(" The log has no year; assumed {years} from the file's modification time.");
    }
    match &report.zone {
        Some(zone) if report.is_zone_assumed => sentences += &format!(" The log has no time zone; assumed {zone}."),
        Some(zone) if report.is_zone_converted => sentences += &format!(" Times are converted to {zone}."),
        Some(zone) => sentences += &format!(" Times are in {zone}."),
        None => {}
    }
    sentences
}
