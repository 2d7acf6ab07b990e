//! The entry that the walker passes to its visitor.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::attachment::AttachmentHandle;
use super::cache::CacheVerdict;
use super::directory::{DirectoryEntry, DirectoryHandle};
use super::error::AccessError;
use super::fingerprint::FileFingerprint;
use super::ignore::Rules;
use super::open::OpenFile;
use super::private::Sensitivity;
use super::{EntryKind, EntryMetadata, ResolvedPath, names};
use crate::base::Result;
use crate::content::trigram::TrigramQuery;
use crate::fs::glob::NameFilter;

const MAX_DEPTH: usize = 1000;

/// A directory's children, which threads claim one at a time.
pub(super) struct Listing {
    pub directory: Arc<DirectoryHandle>,
    pub children: Vec<DirectoryEntry>,
    pub claimed: AtomicUsize,
    pub start: usize,
    pub id: usize,
    /// The depth of the children.
    pub depth: usize,
    pub path: String,
    pub real: PathBuf,
    pub rules: Rules,
    pub is_ignored: bool,
    /// Whether its files are private or not by their names alone.
    pub is_name_sufficient: OnceLock<bool>,
}

/// One file, directory or link.
#[derive(Clone, Copy)]
pub struct WalkEntry<'a> {
    pub start: &'a ResolvedPath,
    pub(super) listing: &'a Listing,
    pub(super) child: &'a DirectoryEntry,
    pub is_ignored: bool,
    /// For a directory, the `parent_id` of its children. The id of a start is its index.
    pub id: usize,
    /// In a scan, the path of an attachment below the file. Empty for the file itself.
    pub(super) attachment_names: &'a [OsString],
}

impl Listing {
    pub fn is_done(&self) -> bool {
        self.claimed.load(Relaxed) >= self.children.len()
    }
}

impl WalkEntry<'_> {
    pub fn kind(&self) -> EntryKind {
        self.child.kind
    }

    pub fn raw_name(&self) -> &OsStr {
        &self.child.name
    }

    pub fn name(&self) -> Cow<'_, str> {
        names::escape_name(self.attachment_names.last().unwrap_or(&self.child.name))
    }

    pub fn path(&self) -> String {
        let file_path = match self.listing.depth {
            0 => self.start.display_path().into(),
            _ => names::join_display_path(&self.listing.path, &self.child.name),
        };
        self.attachment_names.iter().fold(file_path, |path, name| names::join_display_path(&path, name))
    }

    /// The path of its directory below the start.
    pub fn directory_below_start(&self) -> &str {
        let path = self.listing.path.as_str();
        // Below the start ".", paths have no "./" prefix to strip.
        if self.start.path == "." && self.listing.depth > 1 {
            return path;
        }
        path.strip_prefix(self.start.path.as_str()).unwrap_or(path).trim_start_matches(std::path::is_separator)
    }

    /// 1 for a child of the start, and 0 for a start that is not a directory.
    pub fn depth(&self) -> usize {
        self.listing.depth
    }

    /// Whether the caller requested this file by its path.
    pub fn is_named(&self) -> bool {
        self.listing.depth == 0 && self.attachment_names.is_empty()
    }

    pub fn parent_id(&self) -> usize {
        self.listing.id
    }

    /// Whether a directory above it is ignored.
    pub fn is_in_ignored(&self) -> bool {
        self.listing.is_ignored
    }

    pub fn read_metadata(&self) -> Result<EntryMetadata> {
        Ok(if self.is_named() {
            self.start.entry_metadata()
        } else {
            EntryMetadata::from_metadata(&self.listing.directory.metadata(&self.child.name)?)
        })
    }

    /// A filter with a slash may be written from the start, from the root, or in full.
    pub fn matches(&self, filter: &NameFilter) -> bool {
        let excludes = filter.excluded.is_some();
        // What is in an excluded directory is excluded too.
        if !filter.is_for_paths() {
            return match excludes {
                true => filter.accepts(self.ancestor_names().chain([&*self.name()])),
                false => filter.accepts([self.name()]),
            };
        }
        let real = self.listing.real.join(&self.child.name);
        let bases =
            [self.start.real.as_path(), self.start.root_path()].into_iter().flat_map(|base| real.strip_prefix(base));
        let glob = Path::new(filter.excluded.as_ref().unwrap_or(&filter.input));
        let paths = bases.chain(glob.is_absolute().then_some(real.as_path()));
        let paths = paths.flat_map(|path| path.ancestors().take(if excludes { self.depth().max(1) } else { 1 }));
        filter.accepts(paths.map(|path| names::with_forward_slashes(path.as_os_str())))
    }

    /// The names of the directories between the start and this entry.
    pub fn ancestor_names(&self) -> impl Iterator<Item = &str> {
        self.directory_below_start().split(std::path::is_separator).filter(|name| self.depth() > 1 && !name.is_empty())
    }

    pub(super) fn directory(&self) -> &DirectoryHandle {
        &self.listing.directory
    }

    pub(super) fn sensitivity(&self) -> Sensitivity {
        let privacy = &self.start.sandbox.privacy;
        let is_name_sufficient =
            || self.start.requested_path.is_none() && privacy.is_name_sufficient_in(&self.listing.real);
        if *self.listing.is_name_sufficient.get_or_init(is_name_sufficient) {
            return privacy.classify_path(self.child.name.as_ref());
        }
        self.classify_path(&self.listing.real.join(&self.child.name))
    }

    fn classify_path(&self, real: &Path) -> Sensitivity {
        if self.is_private_as_requested(real) {
            return Sensitivity::Private;
        }
        self.start.sandbox.privacy.classify_path(real)
    }

    /// Whether the path through the symlink that the caller used is private. `real` is the entry's real path.
    fn is_private_as_requested(&self, real: &Path) -> bool {
        let Some(requested_start) = &self.start.requested_path else { return false };
        let Ok(relative_path) = real.strip_prefix(&self.start.real) else { return false };
        self.start.sandbox.privacy.classify_path(&requested_start.join(relative_path)) == Sensitivity::Private
    }

    pub(super) fn open_file(&self) -> Result<OpenFile> {
        if self.is_named() {
            return self.start.open_content(self.raw_name());
        }
        self.require_local()?;
        self.start.sandbox.open_file(self.directory(), self.raw_name(), self.sensitivity())
    }

    /// `handle` is the attachment that `attachment_names` ends with.
    pub(super) fn open_attachment(&self, handle: &AttachmentHandle) -> Result<OpenFile> {
        let mut real = self.listing.real.join(&self.child.name);
        real.extend(self.attachment_names);
        self.start.sandbox.open_attachment(handle, self.classify_path(&real))
    }

    pub(super) fn read_fingerprint(&self) -> Option<FileFingerprint> {
        FileFingerprint::new(&self.directory().metadata(self.raw_name()).ok()?, self.raw_name())
    }

    /// `None` if the file is not cached, or was named by the caller or reached through a link.
    pub(super) fn look_up_in_cache(&self, query: &TrigramQuery) -> Option<CacheVerdict> {
        if self.is_named() || self.start.requested_path.is_some() {
            return None;
        }
        let verdict = self.start.sandbox.cache.look_up(&self.read_fingerprint()?, query)?;
        // Moving a directory can make a file private without changing its fingerprint.
        (self.sensitivity() == Sensitivity::Unlisted).then_some(verdict)
    }

    /// A placeholder that the caller named is opened, which downloads it.
    pub(super) fn require_local(&self) -> Result<()> {
        if self.is_named() { Ok(()) } else { self.listing.directory.require_local(&self.child.name) }
    }

    pub(super) fn open_listing(&self) -> Result<Listing> {
        if self.listing.depth >= MAX_DEPTH {
            return Err(AccessError::TooDeep { max_depth: MAX_DEPTH }.into());
        }
        self.require_local()?;
        let (directory, children) = self.listing.directory.open_and_list(&self.child.name)?;
        Ok(Listing {
            directory: Arc::new(directory),
            children,
            claimed: 0.into(),
            start: self.listing.start,
            id: self.id,
            depth: self.listing.depth + 1,
            path: self.path(),
            real: self.listing.real.join(&self.child.name),
            rules: self.listing.rules.clone().filter(|_| !self.is_ignored),
            is_ignored: self.is_ignored,
            is_name_sufficient: OnceLock::new(),
        })
    }
}
