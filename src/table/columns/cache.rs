//! Keeps typed columns between calls, and drops the least recently used.

use std::sync::Arc;

use foldhash::fast::RandomState;
use lru::LruCache;
use parking_lot::Mutex;

use super::column::Column;
use super::inference::ColumnAnalysis;
use super::model::TableSummary;
use crate::table::key::TableKey;
use crate::table::row::ExcludedRow;

/// Covers the map entry, the analysis and its examples.
const ENTRY_OVERHEAD_BYTES: usize = 1000;

/// The table and the column index. `None` stands for a pass over no column.
type Key = (TableKey, Option<usize>);

/// One for the process. Only tables whose reader has a key are cached.
pub struct ColumnCache {
    max_bytes: usize,
    state: Mutex<State>,
}

struct State {
    entries: LruCache<Key, (CacheEntry, usize), RandomState>,
    used_bytes: usize,
}

/// What one pass found about one column.
#[derive(Clone)]
pub(super) struct CacheEntry {
    pub summary: Arc<TableSummary>,
    pub column: Option<LoadedColumn>,
}

#[derive(Clone)]
pub(super) struct LoadedColumn {
    pub analysis: Arc<ColumnAnalysis>,
    pub storage: Storage,
}

#[derive(Clone)]
pub(super) enum Storage {
    InMemory(Arc<Column>),
    /// Was read, but is not kept.
    Absent,
    /// These columns, which include this one, took more than `max_bytes` together.
    OverLimit {
        column_indexes: Arc<[usize]>,
        max_bytes: usize,
    },
}

impl ColumnCache {
    pub fn new(max_bytes: usize) -> Self {
        let entries = LruCache::unbounded_with_hasher(RandomState::default());
        Self { max_bytes, state: Mutex::new(State { entries, used_bytes: 0 }) }
    }

    pub(super) fn get(&self, table: Option<TableKey>, column_index: Option<usize>) -> Option<CacheEntry> {
        self.state.lock().entries.get(&(table?, column_index)).map(|(entry, _)| entry.clone())
    }

    /// Of a column that exceeds the whole cache, only the analysis is kept.
    pub(super) fn insert(&self, table: Option<TableKey>, column_index: Option<usize>, mut entry: CacheEntry) {
        let Some(table) = table else { return };
        let mut size_bytes = ENTRY_OVERHEAD_BYTES + entry.summary.report.excluded_rows.len() * size_of::<ExcludedRow>();
        if let Some(LoadedColumn { storage, .. }) = &mut entry.column
            && let Storage::InMemory(column) = storage
        {
            if size_bytes + column.size_bytes() <= self.max_bytes {
                size_bytes += column.size_bytes();
            } else {
                *storage = Storage::Absent;
            }
        }
        let mut state = self.state.lock();
        state.used_bytes += size_bytes;
        if let Some((_, replaced_bytes)) = state.entries.put((table, column_index), (entry, size_bytes)) {
            state.used_bytes -= replaced_bytes;
        }
        while state.used_bytes > self.max_bytes
            && let Some((_, (_, evicted_bytes))) = state.entries.pop_lru()
        {
            state.used_bytes -= evicted_bytes;
        }
    }
}
