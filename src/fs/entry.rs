//! The metadata of files and directories, and their counts.

use std::ffi::OsStr;

use cap_std::fs::{FileType, Metadata};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::merge::Merge;
use crate::base::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    File,
    Directory,
    Symlink,
    Other,
}

impl EntryKind {
    pub(super) fn from_file_type(file_type: FileType) -> Self {
        match file_type {
            _ if file_type.is_symlink() => Self::Symlink,
            _ if file_type.is_dir() => Self::Directory,
            _ if file_type.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryMetadata {
    pub kind: EntryKind,
    /// A file's length. A directory has one only once its files are added up.
    pub size: Option<u64>,
    pub modified: Option<std::time::SystemTime>,
}

impl EntryMetadata {
    pub(super) fn from_metadata(metadata: &Metadata) -> Self {
        let kind = EntryKind::from_file_type(metadata.file_type());
        Self {
            kind,
            size: (kind == EntryKind::File).then(|| metadata.len()),
            modified: metadata.modified().ok().map(|time| time.into_std()),
        }
    }

    pub fn unknown(kind: EntryKind) -> Self {
        Self { kind, size: None, modified: None }
    }

    pub fn modified_seconds(&self) -> Option<i64> {
        self.modified.map(time::to_epoch_seconds)
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Entry {
    /// The last component of the path.
    pub name: String,
    /// The path, which other tools accept unchanged.
    pub path: String,
    /// The kind of entry. `other` is a pipe, socket or device.
    #[serde(rename = "type")]
    pub kind: EntryKind,
    /// Size in bytes. For a directory, the sum of the files below it, where that was computed.
    pub size: Option<u64>,
    /// Modification time, in epoch seconds.
    pub modified: Option<i64>,
    /// Modification time, in RFC 3339.
    pub modified_iso: Option<String>,
}

impl Entry {
    pub fn new(path: String, metadata: EntryMetadata) -> Self {
        let name = path.rsplit(std::path::is_separator).next().unwrap_or_default().into();
        let modified = metadata.modified_seconds();
        let modified_iso = modified.map(time::format_iso);
        Self { name, path, kind: metadata.kind, size: metadata.size, modified, modified_iso }
    }
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct EntryCounts {
    /// Regular files.
    pub files: usize,
    /// Directories.
    pub directories: usize,
    /// Symbolic links.
    pub symlinks: usize,
    /// Pipes, sockets and devices.
    pub other: usize,
    /// Entries of any kind whose names start with a dot.
    pub hidden: usize,
    /// All entries.
    pub total: usize,
}

impl EntryCounts {
    pub fn add(&mut self, kind: EntryKind, name: &OsStr) {
        match kind {
            EntryKind::File => self.files += 1,
            EntryKind::Directory => self.directories += 1,
            EntryKind::Symlink => self.symlinks += 1,
            EntryKind::Other => self.other += 1,
        }
        self.hidden += usize::from(name.as_encoded_bytes().starts_with(b"."));
        self.total += 1;
    }

    pub fn get_count(&self, kind: EntryKind) -> usize {
        match kind {
            EntryKind::File => self.files,
            EntryKind::Directory => self.directories,
            EntryKind::Symlink => self.symlinks,
            EntryKind::Other => self.other,
        }
    }

    fn combine(self, other: Self, operation: fn(usize, usize) -> usize) -> Self {
        Self {
            files: operation(self.files, other.files),
            directories: operation(self.directories, other.directories),
            symlinks: operation(self.symlinks, other.symlinks),
            other: operation(self.other, other.other),
            hidden: operation(self.hidden, other.hidden),
            total: operation(self.total, other.total),
        }
    }
}

impl std::ops::Sub for EntryCounts {
    type Output = Self;

    fn sub(self, subset: Self) -> Self {
        self.combine(subset, usize::sub)
    }
}

impl Merge for EntryCounts {
    fn merge(&mut self, other: Self) {
        *self = self.combine(other, std::ops::Add::add);
    }
}
