//! A Parquet file as a table, with a partition for each row group.

use std::io::Read;
use std::ops::Range;

use super::cell_buffer::visit_decoded_rows;
use crate::base::{Deadline, Result};
use crate::content::secrets::Redaction;
use crate::content::tables::client::{self, MAX_INPUT_BYTES};
use crate::content::tables::layout::make_unique_names;
use crate::content::tables::parquet::{MAGIC, RowGroup};
use crate::content::{RawContent, TextSource};
use crate::table::error::TableError;
use crate::table::row::{ReadReport, RowReader, RowVisitor, TableSchema};

pub struct ParquetReader {
    schema: TableSchema,
    content: RawContent,
    redaction: Redaction,
    footer: Vec<u8>,
    row_groups: Vec<RowGroup>,
}

impl ParquetReader {
    pub fn open(source: TextSource, deadline: &Deadline) -> Result<Self> {
        let redaction = source.redaction;
        let content =
            if source.is_gzip() { RawContent::from_vec(client::read_input(&source, deadline)?) } else { source.bytes };
        let footer = read_footer(&content)?;
        let parquet_schema = client::read_parquet_schema(&footer, deadline)?;
        let column_names = make_unique_names(parquet_schema.column_names.iter().map(|name| redaction.redact(name)));
        let schema = TableSchema { format: "parquet".into(), column_names, ..TableSchema::default() };
        Ok(Self { schema, content, redaction, footer, row_groups: parquet_schema.row_groups })
    }

    fn read_chunks_and_footer(&self, row_group: &RowGroup, column_indexes: &[usize]) -> Result<Vec<u8>> {
        let mut input = Vec::new();
        for &index in column_indexes {
            let range = row_group.chunk_ranges.get(index).ok_or(TableError::TruncatedParquet)?;
            append_range(&self.content, range.clone(), &mut input)?;
        }
        input.extend(&self.footer);
        Ok(input)
    }
}

/// The metadata, its length and the closing signature.
fn read_footer(content: &RawContent) -> Result<Vec<u8>> {
    let (size, mut trailer, mut footer) = (content.size(), Vec::new(), Vec::new());
    append_range(content, size.saturating_sub(8)..size, &mut trailer)?;
    let length = trailer.strip_suffix(MAGIC).and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
    let start = length.and_then(|length| size.checked_sub(u64::from(length) + 8));
    append_range(content, start.ok_or(TableError::TruncatedParquet)?..size, &mut footer)?;
    Ok(footer)
}

fn append_range(content: &RawContent, range: Range<u64>, output: &mut Vec<u8>) -> Result<()> {
    if range.start > range.end || range.end > content.size() {
        return Err(TableError::TruncatedParquet.into());
    }
    let start = output.len();
    let length = start as u64 + (range.end - range.start);
    if length > MAX_INPUT_BYTES {
        return Err(TableError::RowGroupTooLarge { max_bytes: MAX_INPUT_BYTES }.into());
    }
    output.resize(length as usize, 0);
    Ok(content.range(range).read_exact(&mut output[start..])?)
}

impl RowReader for ParquetReader {
    fn schema(&self) -> &TableSchema {
        &self.schema
    }

    fn partition_count(&self) -> usize {
        self.row_groups.len().max(1)
    }

    fn read_partition(
        &self,
        partition_index: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport> {
        let Some(row_group) = self.row_groups.get(partition_index) else { return Ok(ReadReport::default()) };
        let read_input = || self.read_chunks_and_footer(row_group, column_indexes);
        let blocks = match column_indexes.is_empty() || row_group.row_count == 0 {
            true => Vec::new(),
            false => {
                client::read_parquet_columns(partition_index, column_indexes, read_input, self.redaction, deadline)?
            }
        };
        let mut decoders: Vec<_> = blocks.iter().map(|block| block.decode()).collect();
        let read_cell = |position: usize| decoders.get_mut(position)?.read_cell();
        visit_decoded_rows(row_group.row_count, column_indexes.len(), read_cell, visit, deadline)
    }
}
