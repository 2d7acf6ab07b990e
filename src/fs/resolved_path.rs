//! An entry that was found inside a root.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Metadata;

use super::attachment::AttachmentHandle;
use super::directory::DirectoryHandle;
use super::entry::{Entry, EntryKind, EntryMetadata};
use super::error::{AccessError, FileError};
use super::names;
use super::open::{OpenFile, TextOptions};
use super::private::Sensitivity;
use super::roots::{RootLease, Sandbox};
use crate::base::{Deadline, Error, ErrorCode, Result, time};
use crate::content::document_format::DocumentFormat::{Mailbox, Message};
use crate::content::{RawContent, TextSource};

pub struct ResolvedPath {
    pub(super) sandbox: Arc<Sandbox>,
    pub(super) root: usize,
    /// The names from the root down, with no link among them.
    pub(super) parts: Vec<OsString>,
    /// The directory itself, or the parent of any other kind of entry.
    pub(super) directory: Arc<DirectoryHandle>,
    pub(super) metadata: Metadata,
    pub(super) real: PathBuf,
    /// The display form of the real path.
    pub path: String,
    pub(super) link: Option<Link>,
    /// Set if the path ends inside a document. `directory` and `metadata` are then those of the outermost document.
    pub(super) attachment: Option<AttachmentHandle>,
    /// The absolute path by which it was reached, if that went through a link.
    pub(super) requested_path: Option<PathBuf>,
    pub(super) is_private_as_named: bool,
    /// The input differed from this path, for example in letter case or by quotes.
    pub is_corrected: bool,
    pub(super) _lease: RootLease,
}

pub(super) struct Link {
    pub path: String,
    pub metadata: Metadata,
}

impl ResolvedPath {
    /// The path that was requested: of the link, if it is one.
    pub fn display_path(&self) -> &str {
        self.link.as_ref().map_or(&self.path, |link| &link.path)
    }

    /// Its name in a sentence, where "." would be unclear.
    pub fn label(&self) -> String {
        match (self.display_path(), self.real.file_name()) {
            (".", Some(name)) => names::escape_name(name).into(),
            (".", None) => self.real.to_string_lossy().into(),
            (path, _) => path.into(),
        }
    }

    pub fn is_link(&self) -> bool {
        self.link.is_some()
    }

    /// The kind of a symlink's target. `Symlink` only if the link is broken.
    pub fn kind(&self) -> EntryKind {
        EntryKind::from_file_type(self.metadata.file_type())
    }

    pub fn entry_metadata(&self) -> EntryMetadata {
        let metadata = EntryMetadata::from_metadata(&self.metadata);
        match &self.attachment {
            Some(handle) => EntryMetadata { size: Some(handle.get().bytes.len() as u64), ..metadata },
            None => metadata,
        }
    }

    pub fn entry(&self) -> Entry {
        let entry = Entry::new(self.display_path().into(), self.entry_metadata());
        if entry.path == "." { Entry { name: self.label(), ..entry } } else { entry }
    }

    pub fn created(&self) -> Option<i64> {
        self.metadata.created().ok().map(|created| time::to_epoch_seconds(created.into_std()))
    }

    pub fn accessed(&self) -> Option<i64> {
        self.metadata.accessed().ok().map(|accessed| time::to_epoch_seconds(accessed.into_std()))
    }

    /// Octal, as `chmod` takes it.
    #[cfg(unix)]
    pub fn permissions(&self) -> String {
        format!("{:03o}", cap_std::fs::MetadataExt::mode(&self.metadata) & 0o7777)
    }

    #[cfg(not(unix))]
    pub fn permissions(&self) -> String {
        if self.metadata.permissions().readonly() { "read-only" } else { "read-write" }.into()
    }

    /// Opens the file, and extracts its text if it is a document.
    pub fn open(&self, deadline: &Deadline) -> Result<TextSource> {
        self.open_with(TextOptions::default(), deadline)
    }

    pub fn open_with(&self, options: TextOptions, deadline: &Deadline) -> Result<TextSource> {
        let mut file = self.open_file()?;
        if options.is_raw && matches!(file.source.get_document_format(), Some(Message | Mailbox)) {
            return self
                .sandbox
                .open_raw_mail(file, &self.real, deadline)
                .map_err(|error| self.add_read_context(error));
        }
        file.apply_options(options, &self.path);
        self.sandbox.extract_text(file, options.last_page, deadline).map_err(|error| self.add_read_context(error))
    }

    /// A value that changes whenever the file does. `None` if what is read from the file must not be cached.
    pub fn read_fingerprint(&self) -> Option<impl std::hash::Hash + use<>> {
        self.open_file().ok()?.fingerprint
    }

    pub fn format_attachment_path(&self, name: &str) -> String {
        names::join_display_path(self.display_path(), name.as_ref())
    }

    /// The path of an attachment of this document.
    pub(super) fn into_attachment(mut self, handle: AttachmentHandle) -> Self {
        let name = handle.name();
        self.path = self.format_attachment_path(&handle.get().name);
        self.real.push(&name);
        if let Some(requested_path) = &mut self.requested_path {
            requested_path.push(&name);
            self.is_private_as_named |= self.sandbox.privacy.classify_path(requested_path) == Sensitivity::Private;
        }
        self.parts.push(name);
        Self { link: None, attachment: Some(handle), ..self }
    }

    /// Like [`Self::open`], but fails with what the file is if it has no text.
    pub fn open_text(&self, deadline: &Deadline) -> Result<TextSource> {
        let source = self.open(deadline)?;
        source.require_text().map_err(|error| self.add_read_context(error))?;
        Ok(source)
    }

    /// Opens the file without extracting the text of a document.
    pub fn sniff(&self) -> Result<TextSource> {
        Ok(self.open_file()?.source)
    }

    /// Opens the file whose name is this one's followed by `suffix`, such as a database's log. `None` if it is absent.
    pub fn open_sibling(&self, suffix: &str) -> Result<Option<RawContent>> {
        let Some(mut name) = self.parts.last().filter(|_| self.attachment.is_none()).cloned() else { return Ok(None) };
        name.push(suffix);
        let sensitivity = self.sandbox.privacy.classify_path(&self.real.with_file_name(&name));
        match self
            .directory
            .metadata(&name)
            .map_err(Error::from)
            .and_then(|_| self.sandbox.open_file(&self.directory, &name, sensitivity))
        {
            Ok(file) => Ok(Some(file.source.bytes)),
            Err(error) if error.code == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// For a file that the caller did not name, so a cloud placeholder is not downloaded. Errors are clauses.
    pub(super) fn open_local_bytes(&self) -> Result<RawContent> {
        let name = self.parts.last().ok_or(AccessError::NotRegularFile)?;
        self.directory.require_local(name)?;
        Ok(self.open_content(name)?.source.bytes)
    }

    /// `name` is the last of `parts`. Errors are clauses.
    pub(super) fn open_content(&self, name: &OsStr) -> Result<OpenFile> {
        match &self.attachment {
            Some(handle) => self.sandbox.open_attachment(handle, self.sensitivity()),
            None => self.sandbox.open_file(&self.directory, name, self.sensitivity()),
        }
    }

    fn sensitivity(&self) -> Sensitivity {
        if self.is_private_as_named { Sensitivity::Private } else { self.sandbox.privacy.classify_path(&self.real) }
    }

    fn open_file(&self) -> Result<OpenFile> {
        let error = match (self.kind(), self.parts.last()) {
            (EntryKind::File, Some(name)) => {
                return self.open_content(name).map_err(|error| self.add_read_context(error));
            }
            (EntryKind::Symlink, _) => FileError::BrokenLink { path: self.label() },
            (EntryKind::Other, _) => FileError::SpecialFile { path: self.label() },
            _ => FileError::IsDirectory { path: self.label() },
        };
        Err(error.into())
    }

    /// Wraps the cause of a failure to read this file.
    pub fn add_read_context(&self, source: Error) -> Error {
        FileError::Read { path: self.label(), source }.into()
    }

    pub fn sandbox(&self) -> &Arc<Sandbox> {
        &self.sandbox
    }

    pub(super) fn root_path(&self) -> &Path {
        &self.sandbox.roots[self.root].path
    }
}
