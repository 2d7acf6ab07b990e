//! The dialect, header and excluded rows of a CSV file.

use super::dialect::detect_dialect;
use super::splitter::{Dialect, Record, Splitter};
use crate::base::{Deadline, Result};
use crate::content::tables::layout::{
    FieldKind, RowClassifier, SAMPLE_ROW_COUNT, TableLayout, TableSummary, make_unique_names,
};
use crate::content::{ChunkReader, TextSource};
use crate::table::error::TableError;
use crate::table::row::TableSchema;

/// The dialect is chosen from about this much text.
const DIALECT_SAMPLE_BYTES: usize = 64_000;
/// A longer first line is refused.
const MAX_HEADER_BYTES: usize = 4_000_000;
/// The layout is decided from fewer rows if they have more cells or bytes than this.
const MAX_SAMPLE_CELLS: usize = 500_000;
const MAX_SAMPLE_BYTES: usize = 8_000_000;

pub struct CsvStructure {
    pub schema: TableSchema,
    pub(super) dialect: Dialect,
    pub(super) layout: TableLayout,
    /// The line of the last record above the data, or 0.
    pub(super) header_line: u64,
}

impl CsvStructure {
    /// Reads only the first rows.
    pub fn detect(source: &TextSource, deadline: &Deadline) -> Result<Self> {
        let dialect = detect_dialect(&read_dialect_sample(source, deadline)?);
        let (lines, rows) = read_sample_rows(source, dialect, deadline)?;
        let layout = TableLayout::detect(&rows);
        let leading_row_count = layout.count_leading_rows();
        let mut names = layout.names.clone();
        names.resize(count_columns(&layout, &rows[leading_row_count..]), String::new());
        let schema = TableSchema {
            format: if dialect.delimiter == b'\t' { "tsv" } else { "csv" }.into(),
            delimiter: Some(dialect.delimiter.into()),
            column_names: make_unique_names(names.iter().skip(layout.first_column_index)),
            has_generated_names: layout.header_row_count == 0,
            preamble_row_count: layout.preamble_row_count,
            ..TableSchema::default()
        };
        let header_line = lines[..leading_row_count].last().copied().unwrap_or(0);
        Ok(Self { schema, dialect, layout, header_line })
    }

    /// Reads all rows.
    pub fn summarize(&self, source: &TextSource, deadline: &Deadline) -> Result<TableSummary> {
        let mut classifier = RowClassifier::default();
        let mut follows_blank_row = false;
        visit_records(source.read_chunks(deadline), self.dialect, 1, |record| {
            if record.line > self.header_line {
                classifier.add_row(&self.layout, record.line, follows_blank_row, record.iter_filled());
                follows_blank_row = record.iter_filled().next().is_none();
            }
            Ok(true)
        })?;
        Ok(classifier.finish())
    }

    /// Fails if `record` has more values than there are columns, and those of `column_indexes` may have shifted.
    pub(super) fn check_alignment(&self, record: Record, column_indexes: &[usize]) -> Result<()> {
        let column_count = self.layout.first_column_index + self.schema.column_names.len();
        let named_count = if self.schema.has_generated_names { column_count } else { self.layout.names.len() };
        if record.len() <= column_count || (column_count..record.len()).all(|index| record.get(index).is_empty()) {
            return Ok(());
        }
        let cells: Vec<&str> = (0..record.len()).map(|index| record.get(index)).collect();
        // The extra text can be the rest of any text cell that no typed cell follows, as in `7,Smith, John`.
        let last_typed_index =
            cells[..named_count.min(cells.len())].iter().rposition(|cell| FieldKind::from_text(cell).is_typed());
        let is_aligned = |index: &usize| Some(self.layout.first_column_index + index) <= last_typed_index;
        if has_trailing_remark(&self.layout, &cells, named_count) && column_indexes.iter().all(is_aligned) {
            return Ok(());
        }
        Err(TableError::ExtraFields { line: record.line, field_count: record.len(), column_count }.into())
    }
}

/// Visits redacted records while `visit` returns true. Returns the number of lines that were read.
pub(super) fn visit_records(
    mut chunks: ChunkReader,
    dialect: Dialect,
    first_line: u64,
    mut visit: impl FnMut(Record) -> Result<bool>,
) -> Result<u64> {
    let mut splitter = Splitter::new(dialect, first_line);
    loop {
        let text = chunks.next_bounded()?.map(|chunk| chunk.redact_fields(&[dialect.delimiter, dialect.quote]));
        if !splitter.split(text.unwrap_or_default(), text.is_none(), &mut visit)? || text.is_none() {
            return Ok(splitter.line - first_line);
        }
    }
}

/// Whole lines, unless the first is very long.
fn read_dialect_sample(source: &TextSource, deadline: &Deadline) -> Result<String> {
    let mut chunks = source.read_unredacted_chunks(deadline);
    let mut sample = String::new();
    while let Some(chunk) = chunks.next_bounded()? {
        sample.push_str(chunk.unredacted());
        let later_bytes = sample.as_bytes().get(DIALECT_SAMPLE_BYTES..).unwrap_or_default();
        if let Some(offset) = memchr::memchr(b'\n', later_bytes) {
            sample.truncate(DIALECT_SAMPLE_BYTES + offset);
            break;
        }
        if sample.len() > MAX_HEADER_BYTES {
            let end = sample.rfind('\n').ok_or(TableError::HeaderTooLong { max_bytes: MAX_HEADER_BYTES })?;
            sample.truncate(end);
            break;
        }
    }
    Ok(sample)
}

/// The first rows that are not blank, and their lines.
fn read_sample_rows(
    source: &TextSource,
    dialect: Dialect,
    deadline: &Deadline,
) -> Result<(Vec<u64>, Vec<Vec<String>>)> {
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    let (mut cell_count, mut byte_count, mut content_row_count) = (0, 0, 0);
    visit_records(source.read_chunks(deadline), dialect, 1, |record| {
        if record.iter_filled().next().is_some() {
            let row: Vec<String> = (0..record.len()).map(|index| record.get(index).into()).collect();
            cell_count += row.len();
            byte_count += row.iter().map(String::len).sum::<usize>();
            content_row_count += usize::from(content_row_count > 0 || !row[0].starts_with("# "));
            lines.push(record.line);
            rows.push(row);
        }
        Ok(content_row_count < SAMPLE_ROW_COUNT && cell_count < MAX_SAMPLE_CELLS && byte_count < MAX_SAMPLE_BYTES)
    })?;
    Ok((lines, rows))
}

/// Values beyond the last name get columns if the header leaves a field for them, or if nearly every row has them.
fn count_columns(layout: &TableLayout, rows: &[Vec<String>]) -> usize {
    let named_count = layout.names.len();
    if layout.header_row_count == 0 {
        return layout.column_kinds.len();
    }
    let get_extent = |row: &Vec<String>| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |index| index + 1);
    let is_uniform =
        |row: &Vec<String>| rows.iter().filter(|other| other.len() >= row.len()).count() * 10 > rows.len() * 9;
    let aligned_rows = rows.iter().filter(|row| is_uniform(row) || has_trailing_remark(layout, row, named_count));
    aligned_rows.map(get_extent).max().unwrap_or(0).max(named_count)
}

/// Whether the first `column_count` cells fit their columns and only text follows, so that no number has shifted.
fn has_trailing_remark(layout: &TableLayout, cells: &[impl AsRef<str>], column_count: usize) -> bool {
    let kinds: Vec<_> = cells.iter().map(|cell| FieldKind::from_text(cell.as_ref())).collect();
    let (named, extra) = kinds.split_at(column_count.min(kinds.len()));
    let fits = |(kind, expected): (&FieldKind, &FieldKind)| kind == expected || *kind == FieldKind::Missing;
    let has_typed_cell = named.iter().any(|kind| kind.is_typed());
    has_typed_cell && named.iter().zip(&layout.column_kinds).all(fits) && !extra.iter().any(|kind| kind.is_typed())
}
