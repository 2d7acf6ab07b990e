//! The order of the entries in a listing.

use std::cmp::Reverse;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::Deserialize;

use super::entry::{Entry, EntryMetadata};
use crate::content::fold;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortOrder {
    #[default]
    Name,
    Size,
    Modified,
}

/// An entry with its sort key. Ties are broken by path, so that pages neither overlap nor leave a gap.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SortedEntry {
    size: Reverse<Option<u64>>,
    modified: Reverse<Option<SystemTime>>,
    normalized_path: String,
    path: String,
    metadata: EntryMetadata,
}

impl SortedEntry {
    pub fn new(order: SortOrder, path: String, metadata: EntryMetadata) -> Self {
        let size = Reverse(metadata.size.filter(|_| order == SortOrder::Size));
        let modified = Reverse(metadata.modified.filter(|_| order == SortOrder::Modified));
        Self { size, modified, normalized_path: fold::normalize_name(&path).into(), path, metadata }
    }

    pub fn into_entry(self) -> Entry {
        Entry::new(self.path, self.metadata)
    }
}
