//! The row model that every table format is read into.

use std::ops::ControlFlow;

use super::key::TableKey;
use super::log_report::LogReport;
use crate::base::merge::Merge;
use crate::base::{Deadline, Result};
pub use crate::content::tables::encoding::Cell;
pub use crate::content::tables::layout::{ExcludedRow, ExclusionReason};

pub struct Row<'a> {
    /// The line or row number in its source, counted from 1 at the start of its partition.
    pub line: u64,
    /// One for each requested column, in the order of the request.
    pub cells: &'a [Cell<'a>],
}

pub type RowVisitor<'a> = dyn FnMut(Row) -> ControlFlow<()> + 'a;

/// One table. Its text is already redacted.
pub trait RowReader: Send + Sync {
    fn schema(&self) -> &TableSchema;

    /// `None` if a change of the rows could go unnoticed, so that they must not be cached.
    fn cache_key(&self) -> Option<TableKey> {
        None
    }

    /// The number of consecutive parts that can be read at the same time.
    fn partition_count(&self) -> usize {
        1
    }

    /// Visits the data rows of one partition in order. Can be called any number of times.
    fn read_partition(
        &self,
        partition_index: usize,
        column_indexes: &[usize],
        visit: &mut RowVisitor,
        deadline: &Deadline,
    ) -> Result<ReadReport>;
}

#[derive(Clone, Default)]
pub struct TableSchema {
    /// The name of the sheet or database table. Empty for a file that is one table.
    pub name: String,
    /// Such as `csv`, `xlsx` or `nginx error log`.
    pub format: String,
    pub delimiter: Option<char>,
    /// Unique without regard to letter case, and never empty strings.
    pub column_names: Vec<String>,
    /// The file has no header row, so the names are `column1`, `column2` and so on.
    pub has_generated_names: bool,
    /// The rows above the header, such as titles and comments.
    pub preamble_row_count: usize,
    /// Columns with a formula for which the file stores no value. Reading one of them fails.
    pub unreadable_column_indexes: Vec<usize>,
}

/// What one partition had besides its data rows.
#[derive(Clone, Default)]
pub struct ReadReport {
    /// The number of lines in the partition, which the line numbers of the next one follow.
    pub line_count: u64,
    pub excluded_rows: Vec<ExcludedRow>,
    /// Hidden rows are data rows too.
    pub hidden_row_count: u64,
    /// Set if the table is a log.
    pub log: Option<LogReport>,
}

impl ReadReport {
    /// Adds the report of the partition that follows, whose lines then count from the start of this one.
    pub fn append(&mut self, next: Self) {
        let Self { line_count, excluded_rows, hidden_row_count, log } = next;
        let line_offset = self.line_count;
        self.excluded_rows
            .extend(excluded_rows.into_iter().map(|row| ExcludedRow { line: line_offset + row.line, ..row }));
        self.line_count += line_count;
        self.hidden_row_count += hidden_row_count;
        if let Some(log) = log {
            self.log.get_or_insert_default().merge(log);
        }
    }
}
