//! Has a worker process parse a binary table format.

use serde::de::DeserializeOwned;

use super::encoding::CellBlock;
use super::parquet::ParquetSchema;
use super::sheets::SheetTable;
use super::sqlite::DatabaseTable;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::document::DocumentError;
use crate::content::document_format::DocumentFormat;
use crate::content::secrets::Redaction;
pub use crate::content::worker::MAX_INPUT_BYTES;
use crate::content::worker::{Job, WorkerPermit};

/// The decompressed content of `source`, which must not exceed [`MAX_INPUT_BYTES`].
pub fn read_input(source: &TextSource, deadline: &Deadline) -> Result<Vec<u8>> {
    Ok(source.read_parser_input(deadline)??)
}

/// `None` if the document is not a workbook.
pub fn read_sheets(
    source: &TextSource,
    format: DocumentFormat,
    deadline: &Deadline,
) -> Result<Option<Vec<(SheetTable, CellBlock)>>> {
    let job = Job::ReadSheets { format };
    let (sheets, blocks): (Option<Vec<_>>, _) =
        run_job(&job, || read_input(source, deadline), source.redaction, deadline)?;
    Ok(sheets.map(|sheets| sheets.into_iter().zip(blocks).collect()))
}

pub fn list_database_tables(image: &[u8], deadline: &Deadline) -> Result<Vec<DatabaseTable>> {
    Ok(run_job(&Job::ListDatabaseTables, || Ok(image.to_vec()), Redaction::None, deadline)?.0)
}

/// The row count, and the cells row by row.
pub fn read_database_rows(
    image: &[u8],
    table_index: usize,
    column_indexes: &[usize],
    redaction: Redaction,
    deadline: &Deadline,
) -> Result<(u64, CellBlock)> {
    let job = Job::ReadDatabaseRows { table_index, column_indexes: column_indexes.to_vec() };
    let (row_count, mut blocks) = run_job(&job, || Ok(image.to_vec()), redaction, deadline)?;
    Ok((row_count, blocks.pop().unwrap_or_default()))
}

pub fn read_parquet_schema(footer: &[u8], deadline: &Deadline) -> Result<ParquetSchema> {
    Ok(run_job(&Job::ReadParquetSchema, || Ok(footer.to_vec()), Redaction::None, deadline)?.0)
}

/// `read_input` returns the chunks of the requested columns, followed by the footer. Each column has one block.
pub fn read_parquet_columns(
    row_group_index: usize,
    column_indexes: &[usize],
    read_input: impl FnOnce() -> Result<Vec<u8>>,
    redaction: Redaction,
    deadline: &Deadline,
) -> Result<Vec<CellBlock>> {
    let job = Job::ReadParquetColumns { row_group_index, column_indexes: column_indexes.to_vec() };
    Ok(run_job::<()>(&job, read_input, redaction, deadline)?.1)
}

fn run_job<Header: DeserializeOwned>(
    job: &Job,
    read_input: impl FnOnce() -> Result<Vec<u8>>,
    redaction: Redaction,
    deadline: &Deadline,
) -> Result<(Header, Vec<CellBlock>)> {
    let permit = WorkerPermit::acquire(deadline)?;
    let reply = permit.run_job::<Result<Header, DocumentError>>(job, read_input()?, deadline)?;
    let (header, payloads) = reply.ok_or(DocumentError::ParserCrashed)?;
    let (header, block_count, mut payloads) = (header?, payloads.len() / 2, payloads.into_iter());
    Ok((header, (0..block_count).map(|_| CellBlock::from_payloads(&mut payloads, redaction)).collect()))
}
