//! What a walk could not examine.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::merge::Merge;
use crate::base::{Error, ErrorCode};

#[derive(Default)]
pub struct WalkErrors {
    /// Paths that failed with an equal code and message form one group.
    groups: BTreeMap<(ErrorCode, String), ErrorGroup>,
    /// The paths that the deadline left unfinished.
    pub unfinished_paths: BTreeSet<String>,
}

pub struct ErrorGroup {
    pub error: Error,
    pub paths: BTreeSet<String>,
}

impl WalkErrors {
    pub fn add(&mut self, path: String, error: Error) {
        match error.code {
            // An entry that was removed during the walk is not an omission.
            ErrorCode::NotFound => {}
            ErrorCode::Timeout => drop(self.unfinished_paths.insert(path)),
            _ => drop(self.get_group(error).paths.insert(path)),
        }
    }

    fn get_group(&mut self, error: Error) -> &mut ErrorGroup {
        let key = (error.code, error.message.clone());
        self.groups.entry(key).or_insert(ErrorGroup { error, paths: BTreeSet::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.unfinished_paths.is_empty()
    }

    pub fn groups(&self) -> impl Iterator<Item = &ErrorGroup> {
        self.groups.values()
    }

    pub fn get_error(&self, path: &str) -> Option<Error> {
        self.groups().find(|group| group.paths.contains(path)).map(|group| group.error.clone())
    }

    /// Whether the directory at `path` could have entries that the walk did not see.
    pub(super) fn may_have_unlisted_entries(&self, path: &str) -> bool {
        !self.unfinished_paths.is_empty() || self.get_error(path).is_some()
    }
}

impl Merge for WalkErrors {
    fn merge(&mut self, other: Self) {
        for ErrorGroup { error, paths } in other.groups.into_values() {
            self.get_group(error).paths.extend(paths);
        }
        self.unfinished_paths.extend(other.unfinished_paths);
    }
}
