//! A walk that opens the text of each file and of its attachments, and counts the files that it skips.

use std::sync::Arc;

use super::attachment::{AttachmentHandle, MAX_ATTACHMENT_DEPTH};
use super::cache::CacheVerdict;
use super::entry::EntryKind;
use super::error::AccessError;
use super::glob::NameFilter;
use super::indexer::spawn_indexer;
use super::open::OpenFile;
use super::walk::{IgnoreMode, Walk, WalkOutcome};
use super::walk_entry::WalkEntry;
use super::walk_errors::WalkErrors;
use crate::base::merge::{Merge, Scratch};
use crate::base::{ErrorCode, Result};
use crate::content::TextSource;
use crate::content::document::Document;
use crate::content::trigram::TrigramQuery;

/// A scan that read more than this starts the indexer.
const MIN_INDEXED_SCAN_BYTES: u64 = 10_000_000;

pub struct Scan<'a> {
    pub walk: Walk<'a>,
    pub glob: Option<&'a NameFilter>,
    /// A file whose cached filter cannot match this is not read.
    pub trigram_query: Option<&'a TrigramQuery>,
}

pub enum FileContent<'a> {
    Text(&'a TextSource),
    /// The cache shows that the text, of this length, cannot match.
    NoMatch {
        text_bytes: u64,
    },
    /// Private, binary or unreadable: only its name can be used.
    Withheld,
}

#[derive(Default)]
pub struct ScanStats {
    pub counts: ScanCounts,
    pub walk: WalkOutcome,
}

#[derive(Default)]
pub struct ScanCounts {
    pub searched_files: usize,
    pub private_files: usize,
    pub binary_files: usize,
    pub symlinks: usize,
    unindexed_bytes: u64,
    document_count: usize,
    /// Moved to the walk's errors at the end.
    attachment_errors: WalkErrors,
}

impl Scan<'_> {
    /// An error that `visit` returns is recorded for its file. Ignored files are scanned too unless `has_hit`.
    pub fn run<A: Merge>(
        &self,
        new_accumulator: impl Fn() -> A + Sync,
        visit: impl Fn(&mut A, &WalkEntry, FileContent) -> Result<()> + Sync,
        has_hit: impl Fn(&A) -> bool,
    ) -> (A, ScanStats) {
        let cache = &self.walk.starts[0].sandbox.cache;
        let selective_query = self.trigram_query.filter(|query| query.is_selective());
        let cache_query = selective_query.filter(|_| cache.begin_search());
        let ((accumulator, (mut counts, _)), mut walk) = self.walk.run_with_ignored_fallback(
            || (new_accumulator(), (ScanCounts::default(), Scratch(self.glob.cloned()))),
            |(accumulator, (counts, glob)), entry| {
                let is_selected = || entry.is_named() || glob.0.as_ref().is_none_or(|glob| entry.matches(glob));
                match entry.kind() {
                    EntryKind::File if is_selected() => {
                        return self.read_file(entry, cache_query, counts, &mut |entry, content| {
                            visit(accumulator, entry, content)
                        });
                    }
                    EntryKind::Symlink if is_selected() => counts.symlinks += 1,
                    _ => {}
                }
                Ok(())
            },
            |(accumulator, _)| has_hit(accumulator),
        );
        walk.errors.merge(std::mem::take(&mut counts.attachment_errors));
        let has_unfinished_documents = counts.document_count > 0 && !walk.errors.unfinished_paths.is_empty();
        let is_worth_indexing = selective_query.is_some() && counts.unindexed_bytes > MIN_INDEXED_SCAN_BYTES;
        if (is_worth_indexing || has_unfinished_documents) && !self.walk.deadline.is_cancelled() {
            let ignore_mode = if walk.searched_ignored { IgnoreMode::Include } else { self.walk.ignore_mode };
            spawn_indexer(self.walk.starts, ignore_mode, self.glob.cloned());
        }
        (accumulator, ScanStats { counts, walk })
    }

    fn read_file(
        &self,
        entry: &WalkEntry,
        cache_query: Option<&TrigramQuery>,
        counts: &mut ScanCounts,
        visit: &mut impl FnMut(&WalkEntry, FileContent) -> Result<()>,
    ) -> Result<()> {
        let verdict = cache_query.and_then(|query| entry.look_up_in_cache(query));
        match verdict {
            Some(CacheVerdict::NoMatch { text_bytes }) => {
                counts.searched_files += 1;
                return visit(entry, FileContent::NoMatch { text_bytes });
            }
            Some(CacheVerdict::Binary) => {
                counts.binary_files += 1;
                return visit(entry, FileContent::Withheld);
            }
            Some(CacheVerdict::MayMatch) | None => {}
        }
        let file = entry.open_file();
        if verdict.is_none()
            && let Ok(file) = &file
        {
            counts.unindexed_bytes += file.get_indexable_bytes();
        }
        self.visit_content(entry, file, counts, visit)
    }

    fn visit_content(
        &self,
        entry: &WalkEntry,
        file: Result<OpenFile>,
        counts: &mut ScanCounts,
        visit: &mut impl FnMut(&WalkEntry, FileContent) -> Result<()>,
    ) -> Result<()> {
        let opened = file.and_then(|file| {
            counts.document_count += usize::from(file.source.get_document_format().is_some());
            entry.start.sandbox.extract_text(file, None, self.walk.deadline)
        });
        if let Ok(TextSource { document: Some(document), .. }) = &opened {
            self.visit_attachments(entry, document, counts, visit)?;
        }
        match opened {
            Err(error) if error.code == ErrorCode::Private => counts.private_files += 1,
            Ok(source) if source.is_opaque() && !entry.is_named() => counts.binary_files += 1,
            Ok(source) if source.is_opaque() || source.require_text().is_ok() => {
                counts.searched_files += 1;
                visit(entry, FileContent::Text(&source))?;
                return source.get_omissions().map_or(Ok(()), |omissions| Err(omissions.into()));
            }
            unreadable => {
                visit(entry, FileContent::Withheld)?;
                return unreadable?.require_text();
            }
        }
        visit(entry, FileContent::Withheld)
    }

    fn visit_attachments(
        &self,
        entry: &WalkEntry,
        document: &Arc<Document>,
        counts: &mut ScanCounts,
        visit: &mut impl FnMut(&WalkEntry, FileContent) -> Result<()>,
    ) -> Result<()> {
        for handle in AttachmentHandle::list(document) {
            self.walk.deadline.check()?;
            let attachment_names = &[entry.attachment_names, &[handle.name()]].concat();
            let attachment = WalkEntry { attachment_names, ..*entry };
            let file = match attachment_names.len() {
                ..=MAX_ATTACHMENT_DEPTH => attachment.open_attachment(&handle),
                _ => Err(AccessError::AttachmentTooDeep { max_depth: MAX_ATTACHMENT_DEPTH }.into()),
            };
            if let Err(error) = self.visit_content(&attachment, file, counts, visit) {
                counts.attachment_errors.add(attachment.path(), error);
            }
        }
        Ok(())
    }
}

impl Merge for ScanCounts {
    fn merge(&mut self, other: Self) {
        self.searched_files += other.searched_files;
        self.private_files += other.private_files;
        self.binary_files += other.binary_files;
        self.symlinks += other.symlinks;
        self.unindexed_bytes += other.unindexed_bytes;
        self.document_count += other.document_count;
        self.attachment_errors.merge(other.attachment_errors);
    }
}
