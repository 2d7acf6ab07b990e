//! Loads the columns that a query uses, from the cache or from their table.

use std::sync::Arc;

use foldhash::HashSet;
use tracing::debug;

use super::assembly::assemble_column;
use super::builder::{StoredCells, is_stored_correctly};
use super::cache::{CacheEntry, ColumnCache, LoadedColumn, Storage};
use super::column::Batch;
use super::error::ColumnError;
use super::inference::{ColumnAnalysis, Inference};
use super::model::{ColumnInfo, TableSummary};
use super::parallel::map_in_parallel;
use super::pass::{PassRequest, PassResult};
use super::stream::{BatchStream, StreamSource};
use crate::base::{Deadline, Result};
use crate::table::row::RowReader;

/// Below this many cells, starting threads costs more than they save.
pub(super) const MIN_PARALLEL_CELLS: u64 = 100_000;

/// Some columns of a table, in the order of the request.
pub struct Selection {
    source: Arc<StreamSource>,
    summary: TableSummary,
    batch: Option<Batch>,
}

struct Loader<'a> {
    reader: &'a dyn RowReader,
    column_indexes: &'a [usize],
    max_bytes: usize,
    cache: &'a ColumnCache,
    deadline: &'a Deadline,
    /// For each requested column, what is known so far.
    entries: Vec<Option<CacheEntry>>,
}

/// Columns stay in memory if together they take at most `max_bytes`. `column_indexes` may be empty.
pub fn load_columns(
    reader: &Arc<dyn RowReader>,
    column_indexes: &[usize],
    max_bytes: usize,
    cache: &ColumnCache,
    deadline: &Deadline,
) -> Result<Selection> {
    let table_key = reader.cache_key();
    let entries = column_indexes.iter().map(|&index| cache.get(table_key, Some(index))).collect();
    let mut loader = Loader { reader: &**reader, column_indexes, max_bytes, cache, deadline, entries };
    // The second pass reads only those columns whose cells the first stored under a wrong assumption.
    for _ in 0..2 {
        loader.read_missing_columns()?;
    }
    let summary = loader.merge_summaries()?;
    let columns: Vec<_> = loader.entries.into_iter().filter_map(|entry| entry?.column).collect();
    let get_values = |column: &LoadedColumn| match &column.storage {
        Storage::InMemory(values) => Some(values.clone()),
        _ => None,
    };
    let values: Option<Vec<_>> = columns.iter().map(get_values).collect();
    let source = StreamSource {
        reader: reader.clone(),
        column_indexes: column_indexes.to_vec(),
        analyses: columns.into_iter().map(|column| column.analysis).collect(),
        row_count: summary.row_count,
    };
    let batch = values.map(|columns| Batch { row_count: summary.row_count as usize, columns });
    Ok(Selection { source: Arc::new(source), summary, batch })
}

impl Selection {
    pub fn summary(&self) -> &TableSummary {
        &self.summary
    }

    pub fn info(&self, index: usize) -> &ColumnInfo {
        &self.source.analyses[index].info
    }

    /// All rows, if they are in memory.
    pub fn batch(&self) -> Option<&Batch> {
        self.batch.as_ref()
    }

    /// All rows in order. Can be called any number of times. Dropping the stream stops its threads.
    pub fn scan(&self, deadline: &Deadline) -> Result<BatchStream> {
        match &self.batch {
            Some(batch) => Ok(BatchStream::from_batch(batch.clone())),
            None => BatchStream::spawn(&self.source, deadline),
        }
    }
}

impl Loader<'_> {
    fn get_column(&self, slot: usize) -> Option<&LoadedColumn> {
        self.entries[slot].as_ref()?.column.as_ref()
    }

    /// The memory left for columns that are not loaded. `None` if the request is known to exceed the limit.
    fn compute_free_bytes(&self) -> Option<usize> {
        let requested: HashSet<usize> = self.column_indexes.iter().copied().collect();
        let mut free_bytes = self.max_bytes;
        for column in (0..self.entries.len()).filter_map(|slot| self.get_column(slot)) {
            match &column.storage {
                Storage::InMemory(values) => free_bytes = free_bytes.saturating_sub(values.size_bytes()),
                Storage::OverLimit { column_indexes, max_bytes }
                    if *max_bytes >= self.max_bytes && column_indexes.iter().all(|index| requested.contains(index)) =>
                {
                    return None;
                }
                _ => {}
            }
        }
        Some(free_bytes)
    }

    fn read_missing_columns(&mut self) -> Result<()> {
        let free_bytes = self.compute_free_bytes();
        let is_missing = |&slot: &usize| match self.get_column(slot) {
            Some(column) => free_bytes.is_some() && !matches!(column.storage, Storage::InMemory(_)),
            None => true,
        };
        let slots: Vec<usize> = (0..self.entries.len()).filter(is_missing).collect();
        if slots.is_empty() {
            return Ok(());
        }
        let column_indexes: Vec<_> = slots.iter().map(|&slot| self.column_indexes[slot]).collect();
        let formats: Vec<_> = slots.iter().map(|&slot| Some(self.get_column(slot)?.analysis.format)).collect();
        let (reader, deadline) = (self.reader, self.deadline);
        let request = PassRequest { reader, column_indexes: &column_indexes, formats: &formats, deadline };
        let mut result = request.run(free_bytes.unwrap_or(0))?;
        let is_in_memory = result.stored_cells.is_some();
        debug!(column_count = slots.len(), row_count = result.summary.row_count, is_in_memory, "columns read");

        let columns = self.build_columns(&slots, &mut result)?;
        let summary = Arc::new(result.summary);
        let table_key = self.reader.cache_key();
        for (slot, column) in slots.into_iter().zip(columns) {
            if self.entries[slot].as_ref().is_some_and(|entry| entry.summary.row_count != summary.row_count) {
                return Err(ColumnError::TableChanged.into());
            }
            let entry = CacheEntry { summary: summary.clone(), column: Some(column) };
            self.cache.insert(table_key, Some(self.column_indexes[slot]), entry.clone());
            self.entries[slot] = Some(entry);
        }
        Ok(())
    }

    fn build_columns(&self, slots: &[usize], result: &mut PassResult) -> Result<Vec<LoadedColumn>> {
        let delimiter = self.reader.schema().delimiter;
        let over_limit = Storage::OverLimit { column_indexes: self.column_indexes.into(), max_bytes: self.max_bytes };
        let mut stored_cells = result.stored_cells.take().into_iter().flatten();
        let build_column = |(index, parts): (usize, Option<Vec<StoredCells>>)| {
            let evidence = &result.evidence[index];
            let known_analysis = self.get_column(slots[index]).map(|column| column.analysis.clone());
            let is_format_known = known_analysis.is_some();
            let analysis: Arc<ColumnAnalysis> = known_analysis.unwrap_or_else(|| {
                Inference { evidence, delimiter, line_offsets: &result.line_offsets }.analyze_column().into()
            });
            let storage = match parts {
                Some(parts) if is_format_known || is_stored_correctly(evidence, &analysis.format) => {
                    let column = assemble_column(parts, &analysis.format, self.deadline)?;
                    if column.values.null_count() as u64 != analysis.info.null_count {
                        return Err(ColumnError::TableChanged.into());
                    }
                    Storage::InMemory(Arc::new(column))
                }
                Some(_) => Storage::Absent,
                None => over_limit.clone(),
            };
            Ok(LoadedColumn { analysis, storage })
        };
        let items = (0..slots.len()).map(|index| (index, stored_cells.next()));
        if result.summary.row_count * (slots.len() as u64) < MIN_PARALLEL_CELLS {
            return items.map(build_column).collect();
        }
        map_in_parallel(items.collect(), build_column)
    }

    /// What a log reports depends on the columns that were read, so the reports of all passes are combined.
    fn merge_summaries(&self) -> Result<TableSummary> {
        let mut summaries = self.entries.iter().flatten().map(|entry| &entry.summary);
        let Some(first) = summaries.next() else {
            return self.count_rows();
        };
        let mut merged = TableSummary::clone(first);
        for summary in summaries.filter(|summary| !Arc::ptr_eq(summary, first)) {
            if summary.row_count != merged.row_count {
                return Err(ColumnError::TableChanged.into());
            }
            if let (Some(log), Some(other)) = (&mut merged.report.log, &summary.report.log) {
                log.combine_pass(other);
            }
        }
        Ok(merged)
    }

    fn count_rows(&self) -> Result<TableSummary> {
        let table_key = self.reader.cache_key();
        if let Some(entry) = self.cache.get(table_key, None) {
            return Ok(TableSummary::clone(&entry.summary));
        }
        let request = PassRequest { reader: self.reader, column_indexes: &[], formats: &[], deadline: self.deadline };
        let summary = request.run(0)?.summary;
        self.cache.insert(table_key, None, CacheEntry { summary: Arc::new(summary.clone()), column: None });
        Ok(summary)
    }
}
