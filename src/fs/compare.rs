//! The differences between two directories.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::error::AccessError;
use super::{EntryKind, EntryMetadata, IgnoreMode, ResolvedPath, Walk, WalkEntry, WalkErrors};
use crate::base::merge::Merge;
use crate::base::{Deadline, Result};
use crate::content::compare::has_same_bytes;

/// Sorted paths. A directory that only one side has stands for all that is in it.
#[derive(Default)]
pub struct DirectoryDiff {
    pub only_in_a: Vec<String>,
    pub only_in_b: Vec<String>,
    /// By their paths in A.
    pub changed: Vec<String>,
    pub same_files: usize,
    pub errors: WalkErrors,
}

struct ComparedEntry {
    path: String,
    metadata: EntryMetadata,
    link_target: Option<PathBuf>,
}

/// The entries of one directory, by their paths relative to it.
struct Side<'a> {
    start: &'a ResolvedPath,
    entries: HashMap<PathBuf, ComparedEntry>,
    errors: WalkErrors,
}

pub fn compare_directories(a: &ResolvedPath, b: &ResolvedPath, deadline: &Deadline) -> DirectoryDiff {
    let build_walk = |start| Walk::new(std::slice::from_ref(start), IgnoreMode::Disabled, deadline);
    let (entries, outcome) = build_walk(b).run(Vec::new, |entries, entry| {
        entries.push(ComparedEntry::from_entry(entry)?);
        Ok(())
    });
    let side_b = Side { start: b, entries: entries.into_iter().collect(), errors: outcome.errors };

    let ((entries, verdicts), outcome) =
        build_walk(a).run(<(Vec<_>, Vec<_>)>::default, |(entries, verdicts), entry| {
            let (relative_path, compared) = &*entries.push_mut(ComparedEntry::from_entry(entry)?);
            if let Some(is_same) = side_b.compare(relative_path, compared, entry, deadline)? {
                verdicts.push((compared.path.clone(), compared.metadata.kind, is_same));
            }
            Ok(())
        });
    let side_a = Side { start: a, entries: entries.into_iter().collect(), errors: outcome.errors };

    let (same, changed): (Vec<_>, Vec<_>) = verdicts.into_iter().partition(|(.., is_same)| *is_same);
    let mut diff = DirectoryDiff {
        only_in_a: side_a.list_absent_from(&side_b),
        only_in_b: side_b.list_absent_from(&side_a),
        changed: changed.into_iter().map(|(path, ..)| path).collect(),
        same_files: same.iter().filter(|(_, kind, _)| *kind == EntryKind::File).count(),
        errors: side_b.errors,
    };
    diff.changed.sort();
    diff.errors.merge(side_a.errors);
    diff
}

impl ComparedEntry {
    /// With its path relative to the start.
    fn from_entry(entry: &WalkEntry) -> Result<(PathBuf, Self)> {
        let real_path = entry.listing.real.join(entry.raw_name());
        let relative_path = real_path.strip_prefix(&entry.start.real).expect("below the start").into();
        let link_target = match entry.kind() {
            EntryKind::Symlink => Some(entry.directory().read_link(entry.raw_name())?),
            _ => None,
        };
        Ok((relative_path, Self { path: entry.path(), metadata: entry.read_metadata()?, link_target }))
    }
}

impl Side<'_> {
    /// Whether an entry of the other side equals its counterpart here. `None` if there is none.
    fn compare(
        &self,
        relative_path: &Path,
        other: &ComparedEntry,
        other_entry: &WalkEntry,
        deadline: &Deadline,
    ) -> Result<Option<bool>> {
        let Some(own) = self.entries.get(relative_path) else { return Ok(None) };
        let is_alike = (own.metadata.kind, own.metadata.size, &own.link_target)
            == (other.metadata.kind, other.metadata.size, &other.link_target);
        if !is_alike || own.metadata.kind != EntryKind::File {
            return Ok(Some(is_alike));
        }
        // By the path that the caller used, so that the file is as private as if it were requested.
        let path = self.start.requested_path.as_ref().unwrap_or(&self.start.real).join(relative_path);
        let own_file =
            self.start.sandbox.resolve_exact_path(&path, deadline).map_err(|_| AccessError::CounterpartUnavailable)?;
        has_same_bytes(&other_entry.open_file()?.source.bytes, &own_file.open_local_bytes()?, deadline).map(Some)
    }

    /// Sorted.
    fn list_absent_from(&self, other: &Side) -> Vec<String> {
        let absent = self.entries.iter().filter(|(relative_path, _)| other.is_absent(relative_path));
        let mut paths: Vec<_> = absent.map(|(_, entry)| entry.path.clone()).collect();
        paths.sort();
        paths
    }

    /// True only if the parent is a directory that was listed completely.
    fn is_absent(&self, relative_path: &Path) -> bool {
        let parent_path = match relative_path.parent().filter(|parent| !parent.as_os_str().is_empty()) {
            None => &self.start.path,
            Some(parent) => match self.entries.get(parent) {
                Some(entry) if entry.metadata.kind == EntryKind::Directory => &entry.path,
                _ => return false,
            },
        };
        !self.entries.contains_key(relative_path) && !self.errors.may_have_unlisted_entries(parent_path)
    }
}
