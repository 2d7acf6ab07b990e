//! The totals of a directory: its counts, its size, and its largest and newest files.

use super::entry::{Entry, EntryCounts, EntryKind};
use super::resolved_path::ResolvedPath;
use super::walk::{IgnoreMode, Walk};
use super::walk_entry::WalkEntry;
use super::walk_errors::WalkErrors;
use crate::base::extrema::Extrema;
use crate::base::merge::Merge;
use crate::base::{Deadline, Result};

/// All but `direct_counts` cover every depth.
#[derive(Default)]
pub struct DirectoryUsage {
    pub counts: EntryCounts,
    pub direct_counts: EntryCounts,
    pub size: u64,
    pub files_by_size: Extrema<Entry>,
    pub files_by_time: Extrema<Entry>,
}

pub fn measure_directory(directory: &ResolvedPath, deadline: &Deadline) -> (DirectoryUsage, WalkErrors) {
    let walk = Walk::new(std::slice::from_ref(directory), IgnoreMode::Disabled, deadline);
    let (usage, outcome) = walk.run(DirectoryUsage::default, DirectoryUsage::add);
    (usage, outcome.errors)
}

impl DirectoryUsage {
    fn add(&mut self, entry: &WalkEntry) -> Result<()> {
        self.counts.add(entry.kind(), entry.raw_name());
        if entry.depth() == 1 {
            self.direct_counts.add(entry.kind(), entry.raw_name());
        }
        if entry.kind() == EntryKind::File {
            let metadata = entry.read_metadata()?;
            self.size = self.size.saturating_add(metadata.size.unwrap_or(0));
            self.files_by_size.add(metadata.size, || Entry::new(entry.path(), metadata));
            self.files_by_time.add(metadata.modified_seconds(), || Entry::new(entry.path(), metadata));
        }
        Ok(())
    }
}

impl Merge for DirectoryUsage {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.direct_counts.merge(other.direct_counts);
        self.size = self.size.saturating_add(other.size);
        self.files_by_size.merge(other.files_by_size);
        self.files_by_time.merge(other.files_by_time);
    }
}
