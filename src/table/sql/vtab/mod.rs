//! Tables as SQLite virtual tables. Filters, join lookups and sorting run on the typed columns, where they are faster.

mod filter;
mod join_index;
mod plan;
mod scan;
mod sort;
mod table;

pub use table::{TableBinding, register_table};
