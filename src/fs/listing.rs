//! The sorted entries and the counts of a directory.

use super::entry::{EntryCounts, EntryKind, EntryMetadata};
use super::glob::NameFilter;
use super::order::{SortOrder, SortedEntry};
use super::resolved_path::ResolvedPath;
use super::sizes::SizeAccumulator;
use super::walk::{IgnoreMode, Walk};
use super::walk_entry::WalkEntry;
use super::walk_errors::WalkErrors;
use crate::base::merge::Merge;
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};

pub struct ListQuery<'a> {
    pub glob: Option<&'a NameFilter>,
    pub order: SortOrder,
    pub is_recursive: bool,
    /// How many of the first entries to return. Counts cover all of them.
    pub max_entries: usize,
}

#[derive(Clone, Copy, Default)]
pub struct ListCounts {
    /// Of the entries that the query selects.
    pub selected: EntryCounts,
    /// Of those of them at the top level.
    pub direct: EntryCounts,
    /// Of those of them that are not hidden, nor in a hidden directory.
    pub visible: EntryCounts,
    /// Of the top level, without the glob.
    pub unfiltered: EntryCounts,
}

pub struct DirectoryListing {
    pub counts: ListCounts,
    pub entries: Vec<SortedEntry>,
    pub errors: WalkErrors,
}

pub fn list_directory(starts: &[ResolvedPath], query: &ListQuery, deadline: &Deadline) -> DirectoryListing {
    // A directory is sorted by the size of all that is below it.
    let max_depth = if query.is_recursive || query.order == SortOrder::Size { usize::MAX } else { 1 };
    let new_accumulator = || ListAccumulator {
        counts: ListCounts::default(),
        entries: TopK::new(query.max_entries),
        unsized_directories: Vec::new(),
        sizes: SizeAccumulator::default(),
    };
    let walk = Walk { max_depth, ..Walk::new(starts, IgnoreMode::Disabled, deadline) };
    let (accumulator, outcome) = walk.run(new_accumulator, |accumulator, entry| accumulator.add(entry, query));

    let ListAccumulator { counts, mut entries, unsized_directories, sizes } = accumulator;
    let get_total = sizes.compute_totals();
    for (id, path, metadata) in unsized_directories {
        entries.push(SortedEntry::new(query.order, path, EntryMetadata { size: Some(get_total(id).size), ..metadata }));
    }
    DirectoryListing { counts, entries: entries.into_sorted_vec(), errors: outcome.errors }
}

struct ListAccumulator {
    counts: ListCounts,
    entries: TopK<SortedEntry>,
    /// With their ids. They are sorted once their sizes are known.
    unsized_directories: Vec<(usize, String, EntryMetadata)>,
    sizes: SizeAccumulator,
}

impl ListAccumulator {
    fn add(&mut self, entry: &WalkEntry, query: &ListQuery) -> Result<()> {
        let is_top_level = entry.depth() <= 1;
        let is_selected = (is_top_level || query.is_recursive) && query.glob.is_none_or(|glob| entry.matches(glob));
        self.counts.add(entry, is_selected);

        // Sorted by name, only an entry that can be on the page needs a `stat`.
        let unknown = EntryMetadata::unknown(entry.kind());
        let needs_metadata = match query.order {
            SortOrder::Size => true,
            SortOrder::Modified => is_selected,
            SortOrder::Name => {
                is_selected && self.entries.may_keep(&SortedEntry::new(query.order, entry.path(), unknown))
            }
        };
        if !needs_metadata {
            return Ok(());
        }
        // An entry whose `stat` fails is still listed.
        let stat_result = entry.read_metadata();
        let metadata = *stat_result.as_ref().unwrap_or(&unknown);
        if query.order == SortOrder::Size {
            self.sizes.add(entry, metadata);
        }
        if is_selected && query.order == SortOrder::Size && entry.kind() == EntryKind::Directory {
            self.unsized_directories.push((entry.id, entry.path(), metadata));
        } else if is_selected {
            self.entries.push(SortedEntry::new(query.order, entry.path(), metadata));
        }
        stat_result.map(drop)
    }
}

impl ListCounts {
    fn add(&mut self, entry: &WalkEntry, is_selected: bool) {
        let (kind, name, is_top_level) = (entry.kind(), entry.raw_name(), entry.depth() <= 1);
        if is_top_level {
            self.unfiltered.add(kind, name);
        }
        if !is_selected {
            return;
        }
        self.selected.add(kind, name);
        if is_top_level {
            self.direct.add(kind, name);
        }
        if !name.as_encoded_bytes().starts_with(b".") && !entry.ancestor_names().any(|name| name.starts_with('.')) {
            self.visible.add(kind, name);
        }
    }
}

impl Merge for ListAccumulator {
    fn merge(&mut self, other: Self) {
        self.counts.selected.merge(other.counts.selected);
        self.counts.direct.merge(other.counts.direct);
        self.counts.visible.merge(other.counts.visible);
        self.counts.unfiltered.merge(other.counts.unfiltered);
        self.entries.merge(other.entries);
        self.unsized_directories.merge(other.unsized_directories);
        self.sizes.merge(other.sizes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn sorts_directories_by_the_files_below_them() {
        let root = TestRoot::new(&[("a.txt", "12345"), ("sub/b.txt", "1234"), ("sub/.deep/c.txt", "1234")]);
        let query = ListQuery { glob: None, order: SortOrder::Size, is_recursive: false, max_entries: 10 };
        let listing = list_directory(&root.starts, &query, &root.deadline);
        let entries: Vec<_> =
            listing.entries.into_iter().map(SortedEntry::into_entry).map(|e| (e.name, e.size)).collect();
        assert_eq!(entries, [("sub".to_owned(), Some(8)), ("a.txt".to_owned(), Some(5))]);

        let counts = list_directory(&root.starts, &ListQuery { is_recursive: true, ..query }, &root.deadline).counts;
        assert_eq!((counts.selected.total, counts.direct.total, counts.visible.total), (5, 2, 3));
    }
}
