//! One read-only SELECT over tables, run by SQLite on virtual tables of typed columns.

mod catalog;
mod comparisons;
mod connection;
mod error;
mod functions;
mod monitor;
mod query;
mod result_set;
mod rewrite;
mod rollup;
mod select;
mod statement;
mod sum;
mod syntax;
mod unmatched;
mod values;
mod vtab;

pub use catalog::NamedTable;
pub use error::SqlError;
pub use functions::CountryLookup;
pub use query::{MAX_SINGLE_PASS_BYTES, QueryOptions, QueryResult, run_query};
pub use statement::{Statement, TableReference};
pub use syntax::format_name;
pub use unmatched::{UnmatchedFilter, find_unmatched_filters};
pub use values::convert_cell_to_json;
