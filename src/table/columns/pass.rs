//! One pass over some columns of a table.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::builder::{ColumnBuilder, StoredCells};
use super::encoding::ColumnFormat;
use super::evidence::{Evidence, Position};
use super::model::TableSummary;
use super::parallel::fold_in_parallel;
use crate::base::merge::Merge;
use crate::base::{Deadline, Result};
use crate::table::row::{ReadReport, Row, RowReader};

/// A chunk ends at the first of these limits.
const MAX_CHUNK_ROWS: usize = 16_384;
const MAX_CHUNK_CELLS: usize = 1 << 19;
const MAX_CHUNK_TEXT_BYTES: usize = 4 << 20;
/// The limits are checked after this many rows.
const CHECK_INTERVAL_ROWS: usize = 64;

/// The columns to read, each with its format if that is known.
pub struct PassRequest<'a> {
    pub reader: &'a dyn RowReader,
    pub column_indexes: &'a [usize],
    pub formats: &'a [Option<ColumnFormat>],
    pub deadline: &'a Deadline,
}

pub struct PassResult {
    pub summary: TableSummary,
    /// For each partition, the number of lines before it.
    pub line_offsets: Vec<u64>,
    pub evidence: Vec<Evidence>,
    /// For each column, what each thread stored. `None` if that exceeded the memory limit.
    pub stored_cells: Option<Vec<Vec<StoredCells>>>,
}

struct ThreadState {
    builders: Vec<ColumnBuilder>,
    reports: Vec<(usize, ReadReport)>,
    row_count: u64,
    /// What the thread has added to the total of the pass.
    size_bytes: usize,
}

impl PassRequest<'_> {
    pub fn create_builders(&self) -> Vec<ColumnBuilder> {
        self.formats.iter().copied().map(ColumnBuilder::new).collect()
    }

    /// Pushes the cells of a partition to `builders`, and calls `end_chunk` with the row count of each chunk.
    pub fn read_chunks(
        &self,
        partition_index: usize,
        builders: &mut [ColumnBuilder],
        mut end_chunk: impl FnMut(&mut [ColumnBuilder], usize) -> Result<()>,
    ) -> Result<ReadReport> {
        let max_row_count = MAX_CHUNK_ROWS.min(MAX_CHUNK_CELLS / builders.len().max(1));
        let measure_text = |builders: &[ColumnBuilder]| builders.iter().map(ColumnBuilder::dictionary_bytes).sum();
        let mut initial_text_bytes: usize = measure_text(builders);
        let mut row_count = 0_usize;
        let mut status = Ok(());
        let mut visit = |row: Row| {
            let position = Position { partition_index, line: row.line };
            builders.iter_mut().zip(row.cells).for_each(|(builder, &cell)| builder.push(cell, position));
            row_count += 1;
            let is_chunk_full = row_count.is_multiple_of(CHECK_INTERVAL_ROWS)
                && (row_count >= max_row_count || measure_text(builders) >= initial_text_bytes + MAX_CHUNK_TEXT_BYTES);
            if !is_chunk_full {
                return ControlFlow::Continue(());
            }
            status = self.deadline.check().and_then(|()| end_chunk(builders, row_count));
            (row_count, initial_text_bytes) = (0, measure_text(builders));
            if status.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let report = self.reader.read_partition(partition_index, self.column_indexes, &mut visit, self.deadline);
        status?;
        let report = report?;
        if row_count > 0 {
            end_chunk(builders, row_count)?;
        }
        Ok(report)
    }

    /// Reads all partitions. Once the stored cells exceed `max_bytes` they are dropped, and only evidence is gathered.
    pub fn run(&self, max_bytes: usize) -> Result<PassResult> {
        let total_bytes = AtomicUsize::new(0);
        let is_over_limit = || total_bytes.load(Relaxed) > max_bytes;
        let build_state =
            || ThreadState { builders: self.create_builders(), reports: Vec::new(), row_count: 0, size_bytes: 0 };
        let read_partition = |state: &mut ThreadState, partition_index| {
            let report = self.read_chunks(partition_index, &mut state.builders, |builders, row_count| {
                state.row_count += row_count as u64;
                if is_over_limit() {
                    builders.iter_mut().for_each(|builder| drop(builder.take_stored_cells()));
                    return Ok(());
                }
                builders.iter_mut().for_each(|builder| builder.finish_chunk(partition_index));
                let size_bytes = builders.iter().map(ColumnBuilder::size_bytes).sum();
                total_bytes.fetch_add(size_bytes - state.size_bytes, Relaxed);
                state.size_bytes = size_bytes;
                Ok(())
            })?;
            state.reports.push((partition_index, report));
            Ok(())
        };
        let states = fold_in_parallel(0..self.reader.partition_count(), build_state, read_partition)?;
        let mut result = merge_states(states, self.column_indexes.len());
        result.stored_cells.take_if(|_| is_over_limit());
        Ok(result)
    }
}

fn merge_states(states: Vec<ThreadState>, column_count: usize) -> PassResult {
    let mut summary = TableSummary::default();
    let mut evidence = vec![Evidence::default(); column_count];
    let mut stored_cells: Vec<_> = (0..column_count).map(|_| Vec::with_capacity(states.len())).collect();
    let mut reports = Vec::new();
    for state in states {
        summary.row_count += state.row_count;
        reports.extend(state.reports);
        for (index, mut builder) in state.builders.into_iter().enumerate() {
            stored_cells[index].push(builder.take_stored_cells());
            evidence[index].merge(builder.evidence);
        }
    }
    reports.sort_by_key(|&(partition_index, _)| partition_index);
    let mut line_offsets = Vec::with_capacity(reports.len());
    for (_, report) in reports {
        line_offsets.push(summary.report.line_count);
        summary.report.append(report);
    }
    PassResult { summary, line_offsets, evidence, stored_cells: Some(stored_cells) }
}
