//! How a summary describes where a search looked, and what it skipped by design.

use crate::base::phrase::{format_count, join_truncated, join_with_and, quote};
use crate::fs::glob::NameFilter;
use crate::fs::{ResolvedPath, ScanCounts, WalkOutcome};

pub fn describe_starts(starts: &[ResolvedPath]) -> String {
    join_truncated(starts.iter().map(ResolvedPath::label), 4, starts.len())
}

/// `matching "*.txt"`.
pub fn describe_glob(glob: &NameFilter) -> String {
    match &glob.excluded {
        Some(excluded) => format!("not matching {}", quote(excluded)),
        None => format!("matching {}", quote(&glob.input)),
    }
}

/// The same with a leading space, or empty.
pub fn format_glob_clause(glob: Option<&NameFilter>) -> String {
    glob.map(|glob| format!(" {}", describe_glob(glob))).unwrap_or_default()
}

/// A clause for a search that continued into ignored files, or empty.
pub fn format_ignored_clause(walk: &WalkOutcome, hit_count: usize) -> &'static str {
    match (walk.searched_ignored, hit_count) {
        (false, _) => "",
        (true, 0) => ", git-ignored files included",
        (true, _) => ", among git-ignored files only",
    }
}

/// A sentence with a leading space, or empty if nothing was skipped.
pub fn format_skipped(walk: &WalkOutcome, counts: &ScanCounts) -> String {
    let mut skipped = Vec::new();
    if walk.skipped_git {
        skipped.push(".git".to_owned());
    }
    let kinds = [
        (walk.ignored_count, "git-ignored path"),
        (counts.private_files, "private file"),
        (counts.binary_files, "binary file"),
        (counts.symlinks, "link"),
    ];
    skipped.extend(kinds.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| format_count(count, noun)));
    if skipped.is_empty() { String::new() } else { format!(" Skipped {}.", join_with_and(skipped)) }
}
