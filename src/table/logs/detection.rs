//! Recognizes the format of a log from its first lines.

use tracing::debug;

use super::formats::{FORMATS, LineRelation, LogFormat};
use super::parser::RecordParser;
use super::record::Role;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::secrets::Redaction;

const MAX_SAMPLE_LINES: usize = 300;
const MAX_SAMPLE_BYTES: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct DetectedFormat {
    pub(super) format: &'static LogFormat,
    pub(super) has_client_key: bool,
    /// Whether the sample has a record with an HTTP status.
    pub has_requests: bool,
}

impl DetectedFormat {
    pub fn name(&self) -> &'static str {
        self.format.name
    }
}

/// `None` for text in no known log format, which includes CSV and JSON data.
pub fn detect_log_format(source: &TextSource, deadline: &Deadline) -> Result<Option<DetectedFormat>> {
    if source.document.is_some() || source.require_text().is_err() {
        return Ok(None);
    }
    let sample = read_sample(source, deadline)?;
    let lines: Vec<_> = sample.lines().filter(|line| !line.trim_ascii().is_empty()).take(MAX_SAMPLE_LINES).collect();
    let candidates = FORMATS.iter().rev().filter_map(|format| score_format(format, &lines));
    let detected = candidates.max_by_key(|(typical_count, _)| *typical_count).map(|(_, detected)| detected);
    debug!(format = detected.map(|detected| detected.name()), "log format detection finished");
    Ok(detected)
}

fn read_sample(source: &TextSource, deadline: &Deadline) -> Result<String> {
    let mut chunks = source.read_unredacted_chunks(deadline);
    let mut sample = String::new();
    while sample.len() < MAX_SAMPLE_BYTES && sample.lines().nth(MAX_SAMPLE_LINES).is_none() {
        match chunks.next_bounded() {
            Ok(Some(chunk)) => sample.push_str(chunk.unredacted()),
            Err(error) if sample.is_empty() => return Err(error),
            // Damage after the first lines is reported when reading gets there.
            Ok(None) | Err(_) => break,
        }
    }
    Ok(sample)
}

/// The number of typical records, if they are most of the lines that should start one.
fn score_format(format: &'static LogFormat, lines: &[&str]) -> Option<(usize, DetectedFormat)> {
    let mut parser = RecordParser::new(format, false, Redaction::None);
    let mut detected = DetectedFormat { format, has_client_key: false, has_requests: false };
    let has_continuations = format.line_relation == LineRelation::Continuation;
    let (mut typical_count, mut other_count, mut starts_with_record) = (0, 0, false);
    for (index, line) in lines.iter().enumerate() {
        if parser.read_directive(line) || line.starts_with('#') {
            continue;
        }
        match parser.parse(line) {
            Some(record) if (format.is_typical)(&record) => {
                typical_count += 1;
                starts_with_record |= index == 0;
                detected.has_client_key |= record.get(Role::Client).is_some();
                detected.has_requests |= record.status.is_some();
            }
            None if has_continuations && typical_count > 0 && is_stack_trace_line(line) => {}
            _ => other_count += 1,
        }
    }
    let has_long_records = has_continuations && starts_with_record && typical_count > 1;
    let is_match = typical_count > other_count || has_long_records;
    let is_table = || !starts_with_record && format.line_relation != LineRelation::Header && has_header_row(lines);
    (is_match && !is_table()).then_some((typical_count, detected))
}

fn is_stack_trace_line(line: &str) -> bool {
    line.starts_with([' ', '\t'])
        || ["Traceback", "Caused by", "Exception", "Error"].iter().any(|word| line.contains(word))
}

/// Whether the first line has no digit, and every line has at least as many of one delimiter.
fn has_header_row(lines: &[&str]) -> bool {
    let Some((header, rows)) = lines.split_first() else { return false };
    let has_delimiter = |delimiter: char| {
        let count = header.matches(delimiter).count();
        count > 0 && rows.iter().all(|row| row.matches(delimiter).count() >= count)
    };
    !header.contains(|character: char| character.is_ascii_digit() || character == '{')
        && [',', '\t', ';', '|'].into_iter().any(has_delimiter)
}
