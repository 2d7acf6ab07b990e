//! CSV and TSV files.

mod dialect;
mod reader;
mod splitter;
mod structure;
#[cfg(test)]
mod tests;

pub use reader::CsvReader;
pub use splitter::MAX_COLUMN_COUNT;
pub use structure::CsvStructure;
