mod inference;
mod loading;
mod parsing;
mod profile;
mod spellings;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::base::{Deadline, Result};
use crate::table::key::TableKey;
use crate::table::row::{Cell, ReadReport, Row, RowReader, RowVisitor, TableSchema};

/// A table of one row on each line.
#[derive(Default)]
struct MockReader {
    schema: TableSchema,
    columns: Vec<Vec<Cell<'static>>>,
    partition_count: usize,
    key: Option<TableKey>,
    /// The number of times that a column was read.
    read_count: AtomicUsize,
    /// After this many reads the table loses its last row.
    reads_before_change: Option<usize>,
}

impl MockReader {
    fn new(columns: Vec<Vec<Cell<'static>>>) -> Self {
        Self { columns, partition_count: 3, ..Self::default() }
    }

    fn from_texts(texts: &[&'static str]) -> Self {
        Self::new(vec![texts.iter().copied().map(Cell::Untyped).collect()])
    }
}

impl RowReader for MockReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn cache_key(&self) -> Option<TableKey> {
        self.key
    }

    fn partition_count(&self) -> usize {
        self.partition_count
    }

    fn read_partition(
        &self,
        index: usize,
        columns: &[usize],
        visit: &mut RowVisitor,
        _: &Deadline,
    ) -> Result<ReadReport> {
        let get_start = |index| self.columns[0].len() * index / self.partition_count;
        let mut rows = get_start(index)..get_start(index + 1);
        if index + 1 == self.partition_count {
            let read_count = self.read_count.fetch_add(columns.len(), Relaxed);
            rows.end -= usize::from(self.reads_before_change.is_some_and(|limit| read_count >= limit));
        }
        for (line, row_index) in (1..).zip(rows.clone()) {
            let cells: Vec<_> = columns.iter().map(|&column| self.columns[column][row_index]).collect();
            if visit(Row { line, cells: &cells }).is_break() {
                break;
            }
        }
        Ok(ReadReport { line_count: rows.len() as u64, ..ReadReport::default() })
    }
}

fn create_deadline() -> Deadline {
    Deadline::unbounded(Default::default())
}

fn to_untyped(text: String) -> Cell<'static> {
    Cell::Untyped(text.leak())
}

fn load(reader: &Arc<MockReader>, column_indexes: &[usize], max_bytes: usize, cache: &ColumnCache) -> Selection {
    load_columns(&(reader.clone() as _), column_indexes, max_bytes, cache, &create_deadline()).unwrap()
}

fn format_value(value: Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        Value::Integer(value) => value.to_string(),
        Value::Real(value) => format!("{value:?}"),
        Value::Text(text) => format!("'{text}'"),
        Value::Boolean(value) => value.to_string(),
        Value::Date(value) => value.to_string(),
        Value::Timestamp(value) => value.to_string(),
    }
}

fn scan_values(selection: &Selection, index: usize) -> Vec<String> {
    let mut values = Vec::new();
    for batch in selection.scan(&create_deadline()).unwrap() {
        let batch = batch.unwrap();
        values.extend((0..batch.row_count).map(|row_index| format_value(batch.columns[index].get(row_index))));
    }
    values
}

/// Reads the first column both into memory and as a stream, and asserts that they agree.
fn read_column(reader: MockReader) -> (ColumnInfo, Vec<String>) {
    let (reader, cache) = (Arc::new(reader), ColumnCache::new(0));
    let (loaded, streamed) = (load(&reader, &[0], usize::MAX, &cache), load(&reader, &[0], 0, &cache));
    assert!(loaded.batch().is_some() && streamed.batch().is_none());
    assert_eq!(loaded.info(0), streamed.info(0));
    let values = scan_values(&loaded, 0);
    assert_eq!(values, scan_values(&streamed, 0));
    (loaded.info(0).clone(), values)
}
