//! The search engines: `grep` for matching lines, `find` for entries, and `ranked_files` for topics.

mod compile;
mod error;
pub mod find;
pub mod grep;
pub mod lines;
pub mod multiline;
pub mod pattern;
pub mod rank;
pub mod ranked_files;
mod regex_signs;
pub mod scope;
pub mod truncation;
