//! One scan of a loaded table.

use rusqlite::types::ValueRef;

use super::filter::RowFilter;
use super::join_index::JoinIndex;
use super::plan::ScanPlan;
use super::sort::sort_rows;
use crate::base::Error;
use crate::table::columns::{Batch, BatchStream, Value};
use crate::table::sql::catalog::LoadedTable;
use crate::table::sql::error::SqlError;
use crate::table::sql::monitor::{Monitor, Reservation};
use crate::table::sql::rollup::Rollup;

/// Rows in memory that need no sorting are filtered this many at a time, so that LIMIT ends the work early.
const CHUNK_ROW_COUNT: usize = 1 << 16;

pub struct Scan<'a> {
    table: &'a LoadedTable,
    rollup: Option<&'a Rollup>,
    monitor: &'a Monitor,
    filters: Vec<RowFilter>,
    stream: Option<BatchStream>,
    batch: Batch,
    /// The number of rows in the batches before `batch`.
    batch_offset: usize,
    /// The first row of `batch` that has not been filtered.
    next_chunk_start: usize,
    /// The rows of `batch` to return, and the index of the current one.
    rows: Vec<u32>,
    position: usize,
    rows_reservation: Reservation,
    /// With the column that it is on.
    join_index: Option<(usize, JoinIndex)>,
    is_repeated: bool,
}

impl<'a> Scan<'a> {
    pub fn new(table: &'a LoadedTable, rollup: Option<&'a Rollup>, monitor: &'a Monitor) -> Self {
        Self {
            table,
            rollup,
            monitor,
            filters: Vec::new(),
            stream: None,
            batch: table.selection.batch().cloned().unwrap_or(Batch { row_count: 0, columns: Vec::new() }),
            batch_offset: 0,
            next_chunk_start: 0,
            rows: Vec::new(),
            position: 0,
            rows_reservation: Reservation::default(),
            join_index: None,
            is_repeated: false,
        }
    }

    pub fn start<'v>(&mut self, plan: &ScanPlan, get_operand: impl Fn(usize) -> ValueRef<'v>) -> rusqlite::Result<()> {
        self.rows.clear();
        self.position = 0;
        self.next_chunk_start = self.batch.row_count;
        // An index pays only from the second lookup on.
        if std::mem::replace(&mut self.is_repeated, true)
            && self.rollup.is_none()
            && let Some(lookup_index) = plan.lookup_index
        {
            return self.look_up(plan.constraints[lookup_index].0, get_operand(lookup_index));
        }
        self.filters.clear();
        for (index, &(selection_index, operator)) in plan.constraints.iter().enumerate() {
            let operand = get_operand(index).try_into().ok();
            self.filters.extend(operand.map(|operand| RowFilter { selection_index, operator, operand }));
        }
        if self.table.selection.batch().is_none() {
            let stream = self.table.selection.scan(&self.monitor.deadline);
            self.stream = Some(stream.map_err(|error| self.record_read_failure(error))?);
            (self.batch.row_count, self.batch_offset) = (0, 0);
        }
        self.next_chunk_start = 0;
        if plan.sort_keys.is_empty() {
            return self.fill_rows(CHUNK_ROW_COUNT);
        }
        self.rows_reservation = Reservation::default();
        self.rows_reservation.grow(self.batch.row_count * size_of::<u32>(), self.monitor)?;
        self.fill_rows(self.batch.row_count)?;
        sort_rows(&self.batch, &plan.sort_keys, &mut self.rows, self.monitor)
    }

    fn look_up(&mut self, selection_index: usize, value: ValueRef) -> rusqlite::Result<()> {
        let index = match &mut self.join_index {
            Some((indexed_column, index)) if *indexed_column == selection_index => index,
            slot => {
                let index = JoinIndex::new(&self.batch.columns[selection_index], self.batch.row_count, self.monitor)?;
                &mut slot.insert((selection_index, index)).1
            }
        };
        self.rows.extend(index.find_rows(value));
        Ok(())
    }

    /// Leaves `rows` empty only at the end of the table.
    fn fill_rows(&mut self, chunk_row_count: usize) -> rusqlite::Result<()> {
        self.rows.clear();
        self.position = 0;
        while self.rows.is_empty() {
            if self.next_chunk_start == self.batch.row_count {
                let Some(batch) = self.stream.as_mut().and_then(Iterator::next) else { break };
                self.batch_offset += self.batch.row_count;
                self.batch = batch.map_err(|error| self.record_read_failure(error))?;
                self.next_chunk_start = 0;
            }
            self.monitor.check_limits()?;
            let chunk_end = self.batch.row_count.min(self.next_chunk_start + chunk_row_count);
            let chunk = self.next_chunk_start as u32..chunk_end as u32;
            match self.rollup {
                Some(rollup) => self.rows.extend(rollup.list_first_rows(chunk)),
                None => self.rows.extend(chunk),
            }
            self.next_chunk_start = chunk_end;
            self.filters.iter().for_each(|filter| filter.retain_rows(&self.batch, &mut self.rows));
        }
        Ok(())
    }

    fn record_read_failure(&self, source: Error) -> rusqlite::Error {
        self.monitor.record_failure(SqlError::Read { table_index: self.table.table_index, source })
    }

    #[inline]
    pub fn advance(&mut self) -> rusqlite::Result<()> {
        self.position += 1;
        if self.is_finished() { self.fill_rows(CHUNK_ROW_COUNT) } else { Ok(()) }
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.position >= self.rows.len()
    }

    #[inline]
    pub fn get_value(&self, selection_index: usize) -> Value<'_> {
        self.batch.columns[selection_index].get(self.rows[self.position] as usize)
    }

    pub fn get_batch_row(&self) -> u32 {
        self.rows[self.position]
    }

    /// Counted from 1.
    pub fn get_row_number(&self) -> usize {
        self.batch_offset + self.rows[self.position] as usize + 1
    }
}
