//! The upper levels of a directory tree, with the size of each directory and the totals by extension.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::entry::{Entry, EntryCounts, EntryKind, EntryMetadata};
use super::resolved_path::ResolvedPath;
use super::sizes::{SizeAccumulator, SizeTotal};
use super::walk::{IgnoreMode, Walk};
use super::walk_entry::WalkEntry;
use super::walk_errors::WalkErrors;
use crate::base::merge::Merge;
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};

/// The counts and sizes cover every entry, ignored ones included.
pub struct DirectoryTree {
    pub counts: EntryCounts,
    pub size: u64,
    /// Level by level, and within a level the largest first.
    pub nodes: Vec<TreeNode>,
    /// By lower-case extension, which is empty for a name with none. The largest first.
    pub extension_totals: Vec<(String, SizeTotal)>,
    pub errors: WalkErrors,
}

pub struct TreeNode {
    pub entry: Entry,
    /// Of a directory, at all depths.
    pub file_count: Option<usize>,
    /// It is `.git` or git-ignored, so its entries are not nodes.
    pub is_ignored: bool,
}

pub fn build_tree(starts: &[ResolvedPath], max_depth: usize, max_nodes: usize, deadline: &Deadline) -> DirectoryTree {
    let new_accumulator = || TreeAccumulator {
        counts: EntryCounts::default(),
        sizes: SizeAccumulator::default(),
        extension_totals: HashMap::default(),
        candidates: TopK::new(max_nodes),
        unsized_directories: Vec::new(),
    };
    let walk = Walk::new(starts, IgnoreMode::Mark, deadline);
    let (accumulator, outcome) = walk.run(new_accumulator, |accumulator, entry| accumulator.add(entry, max_depth));

    let TreeAccumulator { counts, sizes, extension_totals, mut candidates, unsized_directories } = accumulator;
    let get_total = sizes.compute_totals();
    for directory in unsized_directories {
        let size = Some(get_total(directory.id).size);
        candidates.push(Candidate {
            size: Reverse(size),
            metadata: EntryMetadata { size, ..directory.metadata },
            ..directory
        });
    }
    let build_node = |Candidate { path, metadata, id, is_ignored, .. }| TreeNode {
        entry: Entry::new(path, metadata),
        file_count: (metadata.kind == EntryKind::Directory).then(|| get_total(id).file_count),
        is_ignored,
    };
    DirectoryTree {
        counts,
        // The id of a start is its index.
        size: (0..starts.len()).map(|id| get_total(id).size).fold(0, u64::saturating_add),
        nodes: candidates.into_sorted_vec().into_iter().map(build_node).collect(),
        extension_totals: sort_extensions(extension_totals),
        errors: outcome.errors,
    }
}

fn sort_extensions(totals: HashMap<String, SizeTotal>) -> Vec<(String, SizeTotal)> {
    let mut lowercase_totals = HashMap::<String, SizeTotal>::default();
    for (extension, total) in totals {
        *lowercase_totals.entry(extension.to_lowercase()).or_default() += total;
    }
    let mut rows: Vec<_> = lowercase_totals.into_iter().collect();
    rows.sort_by(|a, b| (b.1.size, &a.0).cmp(&(a.1.size, &b.0)));
    rows
}

/// The fields are in sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    depth: usize,
    size: Reverse<Option<u64>>,
    path: String,
    metadata: EntryMetadata,
    id: usize,
    is_ignored: bool,
}

struct TreeAccumulator {
    counts: EntryCounts,
    sizes: SizeAccumulator,
    extension_totals: HashMap<String, SizeTotal>,
    candidates: TopK<Candidate>,
    unsized_directories: Vec<Candidate>,
}

impl TreeAccumulator {
    fn add(&mut self, entry: &WalkEntry, max_depth: usize) -> Result<()> {
        self.counts.add(entry.kind(), entry.raw_name());
        // An entry whose `stat` fails is still listed.
        let stat_result = entry.read_metadata();
        let metadata = *stat_result.as_ref().unwrap_or(&EntryMetadata::unknown(entry.kind()));
        self.sizes.add(entry, metadata);
        if let Some(size) = metadata.size {
            self.add_extension(&entry.name(), SizeTotal { size, file_count: 1 });
        }
        if entry.depth() <= max_depth && !entry.is_in_ignored() {
            self.add_candidate(entry, metadata);
        }
        stat_result.map(drop)
    }

    fn add_extension(&mut self, name: &str, file: SizeTotal) {
        let extension = match name.rsplit_once('.') {
            Some((stem, extension)) if !stem.is_empty() => extension,
            _ => "",
        };
        match self.extension_totals.get_mut(extension) {
            Some(total) => *total += file,
            None => drop(self.extension_totals.insert(extension.into(), file)),
        }
    }

    fn add_candidate(&mut self, entry: &WalkEntry, metadata: EntryMetadata) {
        let (depth, size) = (entry.depth(), Reverse(metadata.size));
        // An empty path sorts first, so `may_keep` tells whether the real one is worth building.
        let candidate =
            Candidate { depth, size, path: String::new(), metadata, id: entry.id, is_ignored: entry.is_ignored };
        if entry.kind() == EntryKind::Directory {
            self.unsized_directories.push(Candidate { path: entry.path(), ..candidate });
        } else if self.candidates.may_keep(&candidate) {
            self.candidates.push(Candidate { path: entry.path(), ..candidate });
        }
    }
}

impl Merge for TreeAccumulator {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.sizes.merge(other.sizes);
        for (extension, total) in other.extension_totals {
            *self.extension_totals.entry(extension).or_default() += total;
        }
        self.candidates.merge(other.candidates);
        self.unsized_directories.merge(other.unsized_directories);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn counts_ignored_entries_without_listing_them() {
        let root = TestRoot::new(&[(".git/HEAD", "1"), ("a.TXT", "12"), ("sub/b.txt", "1234")]);
        let tree = build_tree(&root.starts, usize::MAX, 10, &root.deadline);
        let names: Vec<_> = tree.nodes.iter().map(|node| node.entry.name.as_str()).collect();
        assert_eq!((names, tree.counts.total, tree.size), (vec!["sub", "a.TXT", ".git", "b.txt"], 5, 7));
        let extensions: Vec<_> =
            tree.extension_totals.iter().map(|(name, total)| (name.as_str(), total.size)).collect();
        assert_eq!(extensions, [("txt", 6), ("", 1)]);
    }
}
