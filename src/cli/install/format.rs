//! The formats of clients' configuration files. Every edit preserves the text outside Lookout's entry.

use super::entry::Entry;
use super::{json_file, toml_file};
use crate::cli::error::ClientFileError;

#[derive(Clone, Copy)]
pub enum Format {
    /// JSON with comments. `key` is the object of servers, and `has_type` is whether an entry needs `"type": "stdio"`.
    Json {
        key: &'static str,
        has_type: bool,
    },
    Toml,
}

impl Format {
    pub fn find_entry(self, text: &str) -> Result<Option<Entry>, ClientFileError> {
        match self {
            Self::Json { key, .. } => json_file::find_entry(text, key),
            Self::Toml => toml_file::find_entry(text),
        }
    }

    /// Returns `text` with the command and arguments set. Other keys of an existing entry, such as `env`, remain.
    pub fn set_entry(self, text: &str, entry: &Entry) -> Result<String, ClientFileError> {
        match self {
            Self::Json { key, has_type } => json_file::set_entry(text, key, has_type, entry),
            Self::Toml => toml_file::set_entry(text, entry),
        }
    }

    /// Returns `text` without the entry, or `None` if it has none.
    pub fn remove_entry(self, text: &str) -> Result<Option<String>, ClientFileError> {
        match self {
            Self::Json { key, .. } => json_file::remove_entry(text, key),
            Self::Toml => toml_file::remove_entry(text),
        }
    }
}
