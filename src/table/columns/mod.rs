//! Typed columns: decides each column's type from all of its cells, and stores, streams and profiles the values.
//!
//! [`load_columns`] reads the requested columns. [`Selection::scan`] then yields them as batches: one batch if they
//! fit in memory, and otherwise many, from a second pass in constant memory.

mod assembly;
mod builder;
mod cache;
mod classify;
mod column;
mod cursor;
mod date;
mod decimal;
mod dictionary;
mod encoding;
mod error;
mod evidence;
mod inference;
mod model;
mod number;
mod packed;
mod parallel;
mod pass;
mod profile;
mod selection;
mod stream;
#[cfg(test)]
mod tests;
mod unit;

pub use cache::ColumnCache;
pub use column::{Batch, Column};
pub use date::{DateOrder, parse_date};
pub use error::ColumnError;
pub use model::{Ambiguity, AmbiguityKind, CellExample, ColumnInfo, ColumnType, OwnedValue, TableSummary, Value};
pub use number::{DecimalSeparator, parse_number};
pub use profile::{ColumnProfile, TableProfile, profile_table};
pub use selection::{Selection, load_columns};
pub use stream::BatchStream;
