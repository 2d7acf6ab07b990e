//! The tables of a SQLite database, from a consistent copy that is taken without a lock.

use std::io::{BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use super::cell_buffer::visit_decoded_rows;
use super::wal;
use crate::base::{Deadline, Error, Result};
use crate::content::secrets::Redaction;
use crate::content::tables::client::{self, MAX_INPUT_BYTES};
use crate::content::tables::layout::make_unique_names;
use crate::content::{RawContent, TextSource};
use crate::fs::ResolvedPath;
use crate::table::error::TableError;
use crate::table::row::{ReadReport, RowReader, RowVisitor, TableSchema};

const MAX_ATTEMPT_COUNT: usize = 20;
const RETRY_DELAY: Duration = Duration::from_millis(10);
/// A rollback journal starts with this while the database file may hold pages that are not committed.
const JOURNAL_MAGIC: &[u8] = &[0xD9, 0xD5, 0x05, 0xF9, 0x20, 0xA1, 0x63, 0xD7];
const DATABASE_HEADER_BYTES: usize = 100;

pub fn open_database(file: &ResolvedPath, source: &TextSource, deadline: &Deadline) -> Result<Vec<Box<dyn RowReader>>> {
    if source.bytes.size() > MAX_INPUT_BYTES {
        return Err(TableError::DatabaseTooLarge { max_bytes: MAX_INPUT_BYTES }.into());
    }
    let image = Arc::new(read_snapshot(file, deadline)?);
    let redaction = source.redaction;
    let mut readers: Vec<Box<dyn RowReader>> = Vec::new();
    for (table_index, table) in client::list_database_tables(&image, deadline)?.into_iter().enumerate() {
        let schema = TableSchema {
            name: redaction.redact(&table.name).into(),
            format: "sqlite".into(),
            column_names: make_unique_names(table.column_names.iter().map(|name| redaction.redact(name))),
            ..TableSchema::default()
        };
        readers.push(Box::new(DatabaseTableReader { schema, image: Arc::clone(&image), table_index, redaction }));
    }
    Ok(readers)
}

fn read_snapshot(file: &ResolvedPath, deadline: &Deadline) -> Result<Vec<u8>> {
    for _ in 0..MAX_ATTEMPT_COUNT {
        if let Some(image) = try_read_snapshot(file, deadline)? {
            return Ok(image);
        }
        std::thread::sleep(RETRY_DELAY);
    }
    Err(TableError::DatabaseBusy.into())
}

/// `None` if a writer interfered. A checkpoint copies only pages that are in the log, so applying the log afterwards
/// repairs a copy that was taken during one, unless the log was restarted, which changes its header.
fn try_read_snapshot(file: &ResolvedPath, deadline: &Deadline) -> Result<Option<Vec<u8>>> {
    let read_log_header = || Ok::<_, Error>(file.open_sibling("-wal")?.as_ref().and_then(wal::get_header));
    let log_header = read_log_header()?;
    let source = file.sniff()?;
    let mut image = client::read_input(&source, deadline)?;
    if file.open_sibling("-journal")?.is_some_and(|journal| journal.head().starts_with(JOURNAL_MAGIC)) {
        return Ok(None);
    }
    if let Some(log) = file.open_sibling("-wal")?.filter(|log| wal::get_header(log).is_some()) {
        wal::apply_log(open_buffered(&log), &mut image, deadline)?;
    }
    // The header of a database without a log counts its commits.
    let has_same_header =
        || Ok::<_, Error>(file.sniff()?.head().get(..DATABASE_HEADER_BYTES) == image.get(..DATABASE_HEADER_BYTES));
    let is_consistent = read_log_header()? == log_header && (log_header.is_some() || has_same_header()?);
    Ok(is_consistent.then_some(image))
}

fn open_buffered(content: &RawContent) -> impl Read {
    BufReader::with_capacity(1 << 18, content.reader())
}

struct DatabaseTableReader {
    schema: TableSchema,
    image: Arc<Vec<u8>>,
    table_index: usize,
    redaction: Redaction,
}

impl RowReader for DatabaseTableReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn read_partition(
        &self,
        _: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let (row_count, block) =
            client::read_database_rows(&self.image, self.table_index, column_indexes, self.redaction, deadline)?;
        let mut decoder = block.decode();
        visit_decoded_rows(row_count, column_indexes.len(), |_| decoder.read_cell(), visit, deadline)
    }
}
