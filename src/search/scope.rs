//! Where a search looks.

use crate::base::Deadline;
use crate::content::trigram::TrigramQuery;
use crate::fs::glob::NameFilter;
use crate::fs::{EntryKind, IgnoreMode, ResolvedPath, Scan, Walk};

pub struct SearchScope {
    /// One file or directory, or every root. Never empty.
    pub starts: Vec<ResolvedPath>,
    pub glob: Option<NameFilter>,
    pub includes_ignored: bool,
}

impl SearchScope {
    pub fn new(starts: Vec<ResolvedPath>, glob: Option<NameFilter>) -> Self {
        Self { starts, glob, includes_ignored: false }
    }

    /// The start, if it is not a directory.
    pub fn get_single_file(&self) -> Option<&ResolvedPath> {
        self.starts.first().filter(|start| start.kind() != EntryKind::Directory)
    }

    pub fn build_walk<'a>(&'a self, deadline: &'a Deadline) -> Walk<'a> {
        let ignore_mode = if self.includes_ignored { IgnoreMode::Include } else { IgnoreMode::Skip };
        Walk::new(&self.starts, ignore_mode, deadline)
    }

    pub fn build_scan<'a>(&'a self, trigram_query: &'a TrigramQuery, deadline: &'a Deadline) -> Scan<'a> {
        Scan { walk: self.build_walk(deadline), glob: self.glob.as_ref(), trigram_query: Some(trigram_query) }
    }

    /// Resolves a path that a search of this scope returned.
    pub fn resolve_result(&self, path: &str, deadline: &Deadline) -> Option<ResolvedPath> {
        self.starts[0].sandbox().resolve(path, deadline).ok()
    }
}
