//! Opens a user's file or an attachment for its content, and so applies the private-file rules and redaction.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::attachment::AttachmentHandle;
use super::cache::MAX_INDEXED_FILE_BYTES;
use super::credential_files::is_credential_file;
use super::directory::DirectoryHandle;
use super::error::AccessError;
use super::fingerprint::FileFingerprint;
use super::names;
use super::private::Sensitivity;
use super::roots::Sandbox;
use crate::base::{Deadline, Result};
use crate::content::document_format::DocumentFormat;
use crate::content::extraction::Extraction;
use crate::content::format::{Format, is_html_file};
use crate::content::{RawContent, TextSource};

/// A request for fewer pages of a PDF is rounded up to this, and a larger one to a power of two, so that the next pages
/// are cached.
const MIN_PARSED_PAGES: usize = 16;

/// How a file becomes text. The default is the text that every tool sees.
#[derive(Clone, Copy, Default)]
pub struct TextOptions {
    /// A text-based document is read as it is stored.
    pub is_raw: bool,
    /// An HTML file is converted to Markdown.
    pub converts_html: bool,
    /// The text may end after this page.
    pub last_page: Option<usize>,
}

/// An open file of which only the start has been read.
pub(super) struct OpenFile {
    pub source: TextSource,
    /// Set if what is read from the file may be cached.
    pub fingerprint: Option<FileFingerprint>,
}

impl OpenFile {
    pub fn apply_options(&mut self, options: TextOptions, name: &str) {
        let source = &mut self.source;
        if options.is_raw {
            source.use_stored_text();
        } else if options.converts_html && source.format == Format::Text && is_html_file(source.head(), name) {
            source.format = Format::Document(DocumentFormat::Html);
        }
    }

    /// How many bytes of reading a trigram filter of this file could save.
    pub fn get_indexable_bytes(&self) -> u64 {
        let size = self.source.bytes.size();
        let is_indexable =
            self.fingerprint.is_some() && self.source.format == Format::Text && size <= MAX_INDEXED_FILE_BYTES;
        if is_indexable { size } else { 0 }
    }
}

impl Sandbox {
    pub(super) fn open_file(
        &self,
        directory: &DirectoryHandle,
        name: &OsStr,
        sensitivity: Sensitivity,
    ) -> Result<OpenFile> {
        // Checked before the file is opened, as well as in `open_source`.
        if sensitivity == Sensitivity::Private {
            return Err(AccessError::Private.into());
        }
        let (file, metadata) = directory.open_file(name)?;
        // Entries are looked up without regard to `public`, so unredacted text must not be cached.
        let is_cacheable = sensitivity == Sensitivity::Unlisted;
        let fingerprint = self.cache.get_storable_fingerprint(&file, &metadata, name).filter(|_| is_cacheable);
        let source = self.open_source(RawContent::from_file(file, metadata.len())?, name, sensitivity)?;
        Ok(OpenFile { source, fingerprint })
    }

    pub(super) fn open_attachment(&self, handle: &AttachmentHandle, sensitivity: Sensitivity) -> Result<OpenFile> {
        let original_path = Path::new("/").join(handle.get().original_name.replace('\\', "/"));
        if sensitivity != Sensitivity::Public && self.privacy.classify_path(&original_path) == Sensitivity::Private {
            return Err(AccessError::Private.into());
        }
        let bytes = RawContent::from_vec(handle.get().bytes.clone());
        Ok(OpenFile { source: self.open_source(bytes, &handle.name(), sensitivity)?, fingerprint: None })
    }

    fn open_source(&self, bytes: RawContent, name: &OsStr, sensitivity: Sensitivity) -> Result<TextSource> {
        if sensitivity == Sensitivity::Private {
            return Err(AccessError::Private.into());
        }
        let name = names::to_lossy_str(name);
        let mut source = TextSource::sniff(bytes, &name)?;
        if sensitivity != Sensitivity::Public {
            if is_credential_file(&name, source.head()) {
                return Err(AccessError::Private.into());
            }
            source.redaction = self.privacy.redaction;
        }
        Ok(source)
    }

    /// If the file is a document, parses it or takes its text from the cache.
    pub(super) fn extract_text(
        &self,
        file: OpenFile,
        last_page: Option<usize>,
        deadline: &Deadline,
    ) -> Result<TextSource> {
        let OpenFile { mut source, fingerprint } = file;
        let Some(format) = source.get_document_format() else { return Ok(source) };
        let last_page = last_page.filter(|_| format == DocumentFormat::Pdf);
        let max_pages = last_page.and_then(|page| page.max(MIN_PARSED_PAGES).checked_next_power_of_two());
        let cache = &self.cache.documents;
        let document = match fingerprint.and_then(|fingerprint| cache.get(&fingerprint, max_pages)) {
            Some(document) => document,
            None => match Extraction::prepare(&source, format, deadline)? {
                Ok(extraction) => cache.get_or_parse(extraction, fingerprint, max_pages, deadline)?,
                Err(error) => Arc::new(error.into()),
            },
        };
        source.set_document(document);
        Ok(source)
    }
}
