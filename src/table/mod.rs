//! Tables: the rows and columns of a file.

pub mod columns;
mod error;
pub mod key;
pub mod keyed;
mod log_report;
pub mod logs;
pub mod readers;
pub mod row;
pub mod sql;
