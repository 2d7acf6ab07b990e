//! Reads one log file as records, in partitions.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, OnceLock};

use super::assembler::RecordAssembler;
use super::detection::DetectedFormat;
use super::formats::LineRelation;
use super::lines::{Line, LineSelection, scan_lines};
use super::parser::RecordParser;
use super::record::Record;
use crate::base::{Deadline, Result};
use crate::content::secrets::Redaction;
use crate::content::{ChunkReader, TextSource, count_newlines};
use crate::table::log_report::{LineLocation, LogReport};

pub struct LogFile {
    /// The value of the `file` column.
    pub path: String,
    pub source: Arc<TextSource>,
    /// In epoch seconds. It decides the year of times that have none.
    pub modified: Option<i64>,
    pub format: DetectedFormat,
}

/// The byte ranges of a file that can be read at the same time.
pub struct LogPartitions {
    ranges: Vec<Range<u64>>,
    line_counts: Vec<OnceLock<u64>>,
}

impl LogPartitions {
    pub fn new(source: &TextSource, format: Option<DetectedFormat>) -> Self {
        // A header can change anywhere in the file.
        if format.is_some_and(|detected| detected.format.line_relation == LineRelation::Header) {
            return Self::single(source);
        }
        Self::from_ranges(source.list_partitions())
    }

    pub fn single(source: &TextSource) -> Self {
        Self::from_ranges(vec![Range { start: 0, end: source.bytes.size() }])
    }

    pub(super) fn from_ranges(ranges: Vec<Range<u64>>) -> Self {
        Self { line_counts: vec![OnceLock::new(); ranges.len()], ranges }
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn read_chunks<'a>(&self, source: &'a TextSource, index: usize, deadline: &'a Deadline) -> ChunkReader<'a> {
        source.read_partition(self.ranges[index].clone(), deadline)
    }
}

pub struct LogScanner<'a> {
    pub path: &'a str,
    pub source: &'a TextSource,
    pub format: DetectedFormat,
    pub partitions: &'a LogPartitions,
    pub deadline: &'a Deadline,
}

impl LogScanner<'_> {
    /// Visits the selected records that start in a partition, each with its line number in that partition.
    /// Returns the number of lines in the partition, or 0 if `visit` stopped the scan.
    pub fn scan_partition(
        &self,
        partition_index: usize,
        selection: LineSelection,
        report: &mut LogReport,
        visit: impl FnMut(&Record, u64) -> ControlFlow<()>,
    ) -> Result<u64> {
        report.formats.insert(self.format.name());
        let is_redacted = !matches!(selection, LineSelection::AllUnredacted);
        let redaction = if is_redacted { self.source.redaction } else { Redaction::None };
        let parser = RecordParser::new(self.format.format, self.format.has_client_key, redaction);
        let mut assembler = RecordAssembler::new(parser, partition_index > 0, visit);
        let line_count = scan_lines(self.read_chunks(partition_index), selection, |line| assembler.push_line(line))?;
        if let Some(line_count) = line_count {
            let _ = self.partitions.line_counts[partition_index].set(line_count);
            self.finish_last_record(&mut assembler, partition_index, line_count, selection)?;
        }

        report.repeated_count += assembler.counts.repeated_count;
        report.unparsed_line_count += assembler.counts.unparsed_count;
        if let Some(number) = assembler.counts.first_unparsed_number {
            let line = self.count_lines_before(partition_index)? + number;
            report.first_unparsed_line = Some(LineLocation { path: self.path.into(), line });
        }
        Ok(line_count.unwrap_or(0))
    }

    /// Reads on into the following partitions, up to the start of the next record.
    fn finish_last_record(
        &self,
        assembler: &mut RecordAssembler<impl FnMut(&Record, u64) -> ControlFlow<()>>,
        partition_index: usize,
        mut line_count: u64,
        selection: LineSelection,
    ) -> Result<()> {
        if !assembler.has_open_record() {
            return Ok(());
        }
        for next_index in partition_index + 1..self.partitions.count() {
            let push_line = |line: Line| match assembler.starts_record(line.text) {
                true => ControlFlow::Break(()),
                false => assembler.push_line(Line { number: line_count + line.number, ..line }),
            };
            let Some(next_line_count) = scan_lines(self.read_chunks(next_index), selection, push_line)? else { break };
            line_count += next_line_count;
        }
        let _ = assembler.flush();
        Ok(())
    }

    /// Reads the earlier partitions whose line counts are not known yet.
    pub(super) fn count_lines_before(&self, partition_index: usize) -> Result<u64> {
        let mut total = 0;
        for (index, known_count) in self.partitions.line_counts[..partition_index].iter().enumerate() {
            if known_count.get().is_none() {
                let (mut chunks, mut line_count) = (self.read_chunks(index), 0);
                while let Some(chunk) = chunks.next_bounded()? {
                    line_count += count_newlines(chunk.unredacted());
                }
                let _ = known_count.set(line_count);
            }
            total += known_count.get().copied().unwrap_or_default();
        }
        Ok(total)
    }

    fn read_chunks(&self, partition_index: usize) -> ChunkReader<'_> {
        self.partitions.read_chunks(self.source, partition_index, self.deadline)
    }
}
