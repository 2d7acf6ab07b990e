//! Why a table cannot be read. Each message is a clause that follows "because".

use crate::base::phrase::{format_count, join_truncated};
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("its header record is longer than {}", format_size(*.max_bytes as u64))]
    HeaderTooLong { max_bytes: usize },
    #[error("its record at line {line} is longer than {}", format_size(*.max_bytes as u64))]
    RecordTooLong { line: u64, max_bytes: usize },
    #[error("the quote that opens a field at line {line} is never closed")]
    UnclosedQuote { line: u64 },
    #[error(
        "line {line} has {field_count} fields but the table has {}; a value that contains the delimiter needs quotes",
        format_count(*.column_count, "column")
    )]
    ExtraFields { line: u64, field_count: usize, column_count: usize },
    #[error("it has more than {max_count} columns at line {line}")]
    TooManyColumns { line: u64, max_count: usize },
    #[error("its JSON is invalid or truncated at line {line}")]
    InvalidJson { line: u64 },
    #[error("its JSON has more than {max_count} arrays of records")]
    TooManyArrays { max_count: usize },
    #[error(
        "column \"{column}\" of sheet \"{sheet}\" has a formula without a stored value in row {row_number}; \
        saving the workbook in a spreadsheet program stores the values"
    )]
    MissingFormulaValue { sheet: String, column: String, row_number: u64 },
    #[error("it is a document, and not a workbook or another table format")]
    NotWorkbook,
    #[error("it is a truncated or encrypted Parquet file")]
    TruncatedParquet,
    #[error("it is damaged: a column ends before row {row_number}")]
    MissingCells { row_number: u64 },
    #[error("the requested columns of one row group are larger than {}", format_size(*.max_bytes))]
    RowGroupTooLarge { max_bytes: u64 },
    #[error("it is a database of more than {}", format_size(*.max_bytes))]
    DatabaseTooLarge { max_bytes: u64 },
    #[error("another program is in the middle of writing to it, or stopped during a transaction")]
    DatabaseBusy,
    #[error("it has no table")]
    Empty,
    #[error("it has no matching file")]
    NoFiles,
    #[error("it has more than {max_count} matching files")]
    TooManyFiles { max_count: usize },
    #[error("it is not in a known log format, unlike {log_path}; a glob can select the files of one table")]
    NotLog { log_path: String },
    #[error("it has {} and {first_path} has {expected_count}", format_count(*.count, "table"))]
    DifferentTableCount { first_path: String, count: usize, expected_count: usize },
    #[error(
        "its columns differ from those of {first_path} (missing: {}; extra: {}); a glob can select the files of one table",
        format_names(.missing_names),
        format_names(.extra_names)
    )]
    DifferentColumns { first_path: String, missing_names: Vec<String>, extra_names: Vec<String> },
}

fn format_names(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { join_truncated(names, 5, names.len()) }
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        use TableError::*;
        let code = match error {
            HeaderTooLong { .. } | RecordTooLong { .. } | TooManyColumns { .. } | TooManyArrays { .. } => {
                ErrorCode::TooLarge
            }
            RowGroupTooLarge { .. } | DatabaseTooLarge { .. } | TooManyFiles { .. } => ErrorCode::TooLarge,
            NotLog { .. } | DifferentTableCount { .. } | DifferentColumns { .. } => ErrorCode::InvalidArgument,
            NoFiles => ErrorCode::NotFound,
            DatabaseBusy => ErrorCode::Busy,
            _ => ErrorCode::Unsupported,
        };
        Self::from_source(code, error)
    }
}
