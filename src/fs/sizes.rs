//! Adds up the files below each directory of a walk.

use foldhash::HashMap;

use super::entry::{EntryKind, EntryMetadata};
use super::walk_entry::WalkEntry;
use crate::base::merge::Merge;

#[derive(Clone, Copy, Default)]
pub struct SizeTotal {
    /// Of the regular files.
    pub size: u64,
    pub file_count: usize,
}

impl std::ops::AddAssign for SizeTotal {
    fn add_assign(&mut self, other: Self) {
        self.size = self.size.saturating_add(other.size);
        self.file_count += other.file_count;
    }
}

#[derive(Default)]
pub struct SizeAccumulator {
    /// By directory id, of the files directly in it.
    direct_totals: HashMap<usize, SizeTotal>,
    /// Each directory's id, with its parent's.
    parent_ids: Vec<(usize, usize)>,
}

impl SizeAccumulator {
    pub fn add(&mut self, entry: &WalkEntry, metadata: EntryMetadata) {
        match entry.kind() {
            EntryKind::Directory => self.parent_ids.push((entry.id, entry.parent_id())),
            EntryKind::File => {
                let file = SizeTotal { size: metadata.size.unwrap_or(0), file_count: 1 };
                *self.direct_totals.entry(entry.parent_id()).or_default() += file;
            }
            _ => {}
        }
    }

    /// A function from a directory's id to the total of the files below it.
    pub fn compute_totals(mut self) -> impl Fn(usize) -> SizeTotal {
        let mut totals = self.direct_totals;
        // A directory gets its id after its parent does.
        self.parent_ids.sort_unstable();
        for (id, parent_id) in self.parent_ids.into_iter().rev() {
            let subtotal = totals.get(&id).copied().unwrap_or_default();
            *totals.entry(parent_id).or_default() += subtotal;
        }
        move |id| totals.get(&id).copied().unwrap_or_default()
    }
}

impl Merge for SizeAccumulator {
    fn merge(&mut self, other: Self) {
        for (id, total) in other.direct_totals {
            *self.direct_totals.entry(id).or_default() += total;
        }
        self.parent_ids.merge(other.parent_ids);
    }
}
