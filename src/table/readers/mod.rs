//! Opens files as tables.

mod cell_buffer;
pub mod csv;
mod files;
mod json;
mod open;
mod parquet;
mod sqlite;
#[cfg(test)]
mod testing;
mod union;
mod wal;
mod workbook;

pub use files::list_table_files;
pub use open::open_tables;
