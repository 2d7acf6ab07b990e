//! Finds entries by name, kind, size and modification time.

use super::scope::SearchScope;
use crate::base::merge::Merge;
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};
use crate::fs::glob::NameFilter;
use crate::fs::{Entry, EntryCounts, EntryKind, EntryMetadata, SortOrder, SortedEntry, WalkEntry, WalkOutcome};

#[derive(Default)]
pub struct FindQuery {
    pub name: Option<NameFilter>,
    pub kind: Option<EntryKind>,
    pub bounds: Bounds,
    pub order: SortOrder,
    /// How many of the first entries to return. Counts cover all of them.
    pub max_entries: usize,
}

/// Sizes are in bytes and times in epoch seconds. Only `modified_before` is exclusive.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    pub min_size: Option<u64>,
    pub max_size: Option<u64>,
    pub modified_after: Option<i64>,
    pub modified_before: Option<i64>,
}

pub struct FindResults {
    pub counts: EntryCounts,
    /// Of the files among the matches.
    pub total_size: u64,
    pub entries: Vec<SortedEntry>,
    /// How many entries were examined.
    pub visited_count: usize,
    /// The newest of the entries that only `modified_after` excludes.
    pub newest_too_old: Option<Entry>,
    pub walk: WalkOutcome,
}

pub fn find_entries(scope: &SearchScope, query: &FindQuery, deadline: &Deadline) -> FindResults {
    let new_accumulator = || FindAccumulator {
        filters: query.name.iter().chain(&scope.glob).cloned().collect(),
        counts: EntryCounts::default(),
        total_size: 0,
        entries: TopK::new(query.max_entries),
        visited_count: 0,
        too_old: TopK::new(1),
    };
    let (accumulator, walk) = scope.build_walk(deadline).run_with_ignored_fallback(
        new_accumulator,
        |accumulator, entry| accumulator.add(entry, query),
        |accumulator| accumulator.counts.total > 0,
    );
    let FindAccumulator { counts, total_size, entries, visited_count, too_old, .. } = accumulator;
    let newest_too_old = too_old.into_sorted_vec().pop().map(SortedEntry::into_entry);
    FindResults { counts, total_size, entries: entries.into_sorted_vec(), visited_count, newest_too_old, walk }
}

impl Bounds {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn accepts(&self, metadata: EntryMetadata) -> bool {
        let modified = metadata.modified_seconds();
        self.min_size.is_none_or(|min| metadata.size.unwrap_or(0) >= min)
            && self.max_size.is_none_or(|max| metadata.size.is_some_and(|size| size <= max))
            && self.modified_after.is_none_or(|after| modified.is_some_and(|modified| modified >= after))
            && self.modified_before.is_none_or(|before| modified.is_some_and(|modified| modified < before))
    }
}

struct FindAccumulator {
    /// This thread's copies.
    filters: Vec<NameFilter>,
    counts: EntryCounts,
    total_size: u64,
    entries: TopK<SortedEntry>,
    visited_count: usize,
    too_old: TopK<SortedEntry>,
}

impl FindAccumulator {
    fn add(&mut self, entry: &WalkEntry, query: &FindQuery) -> Result<()> {
        self.visited_count += 1;
        if query.kind.is_some_and(|kind| kind != entry.kind()) || !self.matches_name(entry) {
            return Ok(());
        }
        let (metadata, bounds) = (entry.read_metadata()?, query.bounds);
        if bounds.accepts(metadata) {
            self.counts.add(entry.kind(), entry.raw_name());
            self.total_size = self.total_size.saturating_add(metadata.size.unwrap_or(0));
            self.entries.push(SortedEntry::new(query.order, entry.path(), metadata));
        } else if bounds.modified_before.is_none() && (Bounds { modified_after: None, ..bounds }).accepts(metadata) {
            // An empty path sorts first, so `may_keep` tells whether the real one is worth building.
            if self.too_old.may_keep(&SortedEntry::new(SortOrder::Modified, String::new(), metadata)) {
                self.too_old.push(SortedEntry::new(SortOrder::Modified, entry.path(), metadata));
            }
        }
        Ok(())
    }

    /// `.git` is found only by that exact name.
    fn matches_name(&self, entry: &WalkEntry) -> bool {
        if entry.raw_name() == ".git" {
            return matches!(&self.filters[..], [only] if only.input == ".git");
        }
        self.filters.iter().all(|filter| entry.matches(filter))
    }
}

impl Merge for FindAccumulator {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.total_size = self.total_size.saturating_add(other.total_size);
        self.entries.merge(other.entries);
        self.visited_count += other.visited_count;
        self.too_old.merge(other.too_old);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn applies_name_and_bounds_together() {
        let root = TestRoot::new(&[("a.log", "12345"), ("sub/b.log", "1"), ("c.txt", "12345")]);
        let scope = SearchScope::new(root.starts, None);
        let name = Some(NameFilter::glob("*.log").unwrap());
        let bounds = Bounds { min_size: Some(2), ..Bounds::default() };
        let query = FindQuery { name, bounds, max_entries: 5, ..FindQuery::default() };
        let results = find_entries(&scope, &query, &root.deadline);
        assert_eq!((results.counts.files, results.total_size, results.visited_count), (1, 5, 4));

        let query = FindQuery { bounds: Bounds { modified_after: Some(i64::MAX), ..bounds }, ..query };
        let results = find_entries(&scope, &query, &root.deadline);
        assert_eq!((results.counts.total, results.newest_too_old.unwrap().path.as_str()), (0, "a.log"));
    }
}
