//! Why a statement cannot run, or why its answer would be wrong.

use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};
use crate::table::columns::Ambiguity;

#[derive(Debug, thiserror::Error)]
pub enum SqlError {
    #[error("sql has {byte_count} bytes, and the limit is {max_bytes}.")]
    TooLong { byte_count: usize, max_bytes: usize },
    #[error("sql nests parentheses more than {max_depth} deep.")]
    TooDeep { max_depth: usize },
    #[error("sql must be one SELECT statement; nothing can be written, attached or loaded.")]
    NotSelect,
    /// `name` is the name at which SQLite stopped, if it stopped at one.
    #[error("sql is not valid: {message}.")]
    Invalid { message: String, name: Option<String> },
    #[error("The query failed: {message}.")]
    Failed { message: String },
    #[error("There is no table \"{name}\".")]
    UnknownTable { name: String },
    #[error("SELECT * would return {column_count} columns, and the limit is {max_count}. Name the columns.")]
    TooManyColumns { column_count: usize, max_count: usize },
    #[error("The cells of column \"{column}\" can be read in two ways.")]
    AmbiguousColumn { column: String, ambiguity: Ambiguity },
    #[error("{expression} is used as a number, but has the text \"{text}\".")]
    NotNumeric { expression: String, text: String },
    #[error(
        "{expression} is neither in GROUP BY nor inside an aggregate, and differs between the rows of a group, so its \
         value would be arbitrary. Add it to GROUP BY, or use an aggregate such as sum, min or max."
    )]
    ArbitraryValue { expression: String },
    #[error("SELECT * in an aggregate query would take its values from an arbitrary row. Name the columns.")]
    StarInAggregate,
    #[error(
        "Column \"{column}\" is compared with '{literal}'. Write a date as '2024-01-31', and a time as \
         '2024-01-31 14:30:00' without a zone."
    )]
    InvalidDateLiteral { literal: String, column: String },
    #[error("{function} cannot use \"{value}\": expected {expected}.")]
    InvalidArgument { function: &'static str, value: String, expected: String },
    #[error(
        "The query needs more than its memory limit of {}. Select fewer columns, or filter or aggregate before sorting \
         and joining.", format_size(*.max_bytes as u64)
    )]
    MemoryLimit { max_bytes: usize },
    #[error("The query builds a value of more than {}.", format_size(*.max_bytes as u64))]
    ValueTooLarge { max_bytes: usize },
    #[error("The query timed out. Check that each join has a condition and that each recursion ends.")]
    Timeout,
    /// The message is a clause that follows "because".
    #[error("{source}")]
    Read { table_index: usize, source: Error },
}

impl From<SqlError> for Error {
    fn from(error: SqlError) -> Self {
        use SqlError::*;
        let code = match error {
            TooLong { .. } | TooDeep { .. } | TooManyColumns { .. } => ErrorCode::TooLarge,
            MemoryLimit { .. } | ValueTooLarge { .. } => ErrorCode::TooLarge,
            AmbiguousColumn { .. } => ErrorCode::Ambiguous,
            Read { ref source, .. } => source.code,
            Timeout => ErrorCode::Timeout,
            _ => ErrorCode::InvalidArgument,
        };
        Self::from_source(code, error)
    }
}
