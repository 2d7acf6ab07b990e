//! Lists the files of a directory or glob that are read as one table.

use crate::base::deadline::timeout_error;
use crate::base::{Deadline, Result};
use crate::fs::glob::NameFilter;
use crate::fs::{EntryKind, FileError, IgnoreMode, ResolvedPath, Walk};
use crate::table::error::TableError;

/// Each file stays open while its table is read.
const MAX_FILE_COUNT: usize = 2000;
/// Files that programs keep beside their data.
const SIDECAR_SUFFIXES: [&str; 4] = ["-wal", "-shm", "-journal", ".crc"];
const SIDECAR_NAMES: [&str; 5] = ["_SUCCESS", "_metadata", "_common_metadata", "Thumbs.db", "desktop.ini"];

/// `start` itself if it is a file. Otherwise the files below it that match `glob`, sorted by path.
pub fn list_table_files(
    start: ResolvedPath,
    glob: Option<&NameFilter>,
    deadline: &Deadline,
) -> Result<Vec<ResolvedPath>> {
    if start.kind() != EntryKind::Directory {
        return Ok(vec![start]);
    }
    let walk = Walk::new(std::slice::from_ref(&start), IgnoreMode::Include, deadline);
    let (mut paths, outcome) = walk.run(Vec::new, |paths, entry| {
        let is_file = matches!(entry.kind(), EntryKind::File | EntryKind::Symlink);
        let is_selected = is_file && glob.is_none_or(|glob| entry.matches(glob));
        let is_hidden = entry.ancestor_names().any(|name| name.starts_with('.'));
        if is_selected && !is_hidden && !is_sidecar(&entry.name()) && paths.len() <= MAX_FILE_COUNT {
            paths.push(entry.path());
        }
        Ok(())
    });
    if let Some(group) = outcome.errors.groups().next() {
        let path = group.paths.first().cloned().unwrap_or_default();
        return Err(FileError::Read { path, source: group.error.clone() }.into());
    }
    if !outcome.errors.is_empty() {
        return Err(timeout_error());
    }
    if paths.is_empty() {
        return Err(start.add_read_context(TableError::NoFiles.into()));
    }
    if paths.len() > MAX_FILE_COUNT {
        return Err(start.add_read_context(TableError::TooManyFiles { max_count: MAX_FILE_COUNT }.into()));
    }
    paths.sort();
    let mut files = Vec::new();
    let mut real_paths = foldhash::HashSet::default();
    for path in paths {
        let file = start.sandbox().resolve(&path, deadline)?;
        // A link such as `latest.csv` must not count its target twice.
        if file.kind() != EntryKind::Directory && real_paths.insert(file.path.clone()) {
            files.push(file);
        }
    }
    Ok(files)
}

fn is_sidecar(name: &str) -> bool {
    let is_hidden = name.starts_with('.') || name.starts_with("~$");
    is_hidden || SIDECAR_NAMES.contains(&name) || SIDECAR_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}
