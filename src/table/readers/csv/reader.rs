//! Reads the rows of a CSV file, in parallel if it is large.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::splitter::{Record, Splitter};
use super::structure::{CsvStructure, visit_records};
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::tables::layout::{RowScreening, TableSummary, screen_row};
use crate::table::readers::cell_buffer::CellBuffer;
use crate::table::row::{Cell, ExcludedRow, ExclusionReason, ReadReport, RowReader, RowVisitor, TableSchema};

pub struct CsvReader {
    source: TextSource,
    structure: CsvStructure,
    /// Ranges that start at a line, which may be inside a quoted field.
    line_ranges: Vec<Range<u64>>,
    partitions: Mutex<Option<Arc<Vec<Partition>>>>,
    /// Is computed only if a row may be a total.
    summary: Mutex<Option<Arc<TableSummary>>>,
}

/// A range that starts at a record.
struct Partition {
    range: Range<u64>,
    first_line: u64,
}

impl CsvReader {
    pub fn open(source: TextSource, deadline: &Deadline) -> Result<Self> {
        let structure = CsvStructure::detect(&source, deadline)?;
        let line_ranges = source.list_partitions();
        Ok(Self { source, structure, line_ranges, partitions: Mutex::default(), summary: Mutex::default() })
    }

    /// Joins each range that starts inside a quoted field to the one before it.
    fn find_partitions(&self, deadline: &Deadline) -> Result<Vec<Partition>> {
        let mut splitter = Splitter::new(self.structure.dialect, 1);
        let mut partitions: Vec<Partition> = Vec::new();
        for (index, range) in self.line_ranges.iter().enumerate() {
            match partitions.last_mut() {
                Some(previous) if splitter.is_inside_record() => previous.range.end = range.end,
                _ => partitions.push(Partition { range: range.clone(), first_line: splitter.line }),
            }
            if index + 1 < self.line_ranges.len() {
                let mut chunks = self.source.read_chunks_in(range.clone(), deadline);
                while let Some(chunk) = chunks.next_bounded()? {
                    splitter.skip(chunk.unredacted())?;
                }
            }
        }
        Ok(partitions)
    }

    fn find_exclusion_reason(&self, line: u64, deadline: &Deadline) -> Result<Option<ExclusionReason>> {
        let summary = get_or_compute(&self.summary, || self.structure.summarize(&self.source, deadline))?;
        let index = summary.excluded_rows.binary_search_by_key(&line, |row| row.line);
        Ok(index.ok().map(|index| summary.excluded_rows[index].reason))
    }
}

/// An error, such as a timeout, is not stored.
fn get_or_compute<T>(slot: &Mutex<Option<Arc<T>>>, compute: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    let mut slot = slot.lock();
    match &*slot {
        Some(value) => Ok(Arc::clone(value)),
        None => Ok(Arc::clone(slot.insert(Arc::new(compute()?)))),
    }
}

impl RowReader for CsvReader {
    fn schema(&self) -> &TableSchema {
        &self.structure.schema
    }

    fn partition_count(&self) -> usize {
        self.line_ranges.len()
    }

    fn read_partition(
        &self,
        partition_index: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let mut report = ReadReport::default();
        let partitions = get_or_compute(&self.partitions, || self.find_partitions(deadline))?;
        let Some(Partition { range, first_line }) = partitions.get(partition_index) else { return Ok(report) };
        let chunks = match partitions.len() {
            1 => self.source.read_chunks(deadline),
            _ => self.source.read_chunks_in(range.clone(), deadline),
        };
        let CsvStructure { layout, dialect, header_line, .. } = &self.structure;
        let mut buffer = CellBuffer::default();
        let visit_record = |record: Record| {
            if record.line <= *header_line {
                return Ok(true);
            }
            let exclusion_reason = match screen_row(layout, record.iter_filled()) {
                RowScreening::Blank => return Ok(true),
                RowScreening::Data => None,
                RowScreening::Excluded(reason) => Some(reason),
                RowScreening::Undecided => self.find_exclusion_reason(record.line, deadline)?,
            };
            let line = record.line - first_line + 1;
            if let Some(reason) = exclusion_reason {
                report.excluded_rows.push(ExcludedRow { line, reason });
                return Ok(true);
            }
            if !column_indexes.is_empty() {
                self.structure.check_alignment(record, column_indexes)?;
            }
            let cells = column_indexes.iter().map(|index| match record.get(layout.first_column_index + index) {
                "" => Cell::Null,
                text => Cell::Untyped(text),
            });
            Ok(buffer.visit_row(line, cells, visit).is_continue())
        };
        let line_count = visit_records(chunks, *dialect, *first_line, visit_record)?;
        Ok(ReadReport { line_count, ..report })
    }
}
