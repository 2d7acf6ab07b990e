//! The layout of tables, and the parsers of binary table formats, which run in a worker process.

pub mod client;
pub mod encoding;
pub mod layout;
pub mod parquet;
pub mod sheets;
pub mod sqlite;
