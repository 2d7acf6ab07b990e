//! Logs as tables.
//!
//! [`detect_log_format`] picks a row of the table in `formats`. [`LogFile`] scans a file's partitions as [`Record`]s,
//! which [`LogReader`] turns into rows and the GeoIP tools count.

mod address;
mod assembler;
mod client;
mod clock;
mod columns;
mod detection;
mod fields;
mod file;
mod formats;
mod keys;
mod level;
mod lines;
mod parser;
mod reader;
mod record;
mod row_builder;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod time;

pub use address::find_addresses;
pub use client::{Client, find_client};
pub use clock::Clock;
pub use detection::{DetectedFormat, detect_log_format};
pub use file::{LogFile, LogPartitions, LogScanner};
pub use lines::{Line, LineSelection, scan_lines};
pub use reader::LogReader;
pub use record::{Record, Role};
pub use syntax::parse_any_line;

pub use super::log_report::{LineLocation, LogReport};
