//! Extracts documents and builds the cache's trigram filters in the background, while no call runs.

use tokio_util::sync::CancellationToken;

use super::cache::{Cache, CachedValue, MAX_INDEXED_FILE_BYTES};
use super::entry::EntryKind;
use super::glob::NameFilter;
use super::resolved_path::ResolvedPath;
use super::walk::{IgnoreMode, Walk};
use super::walk_entry::WalkEntry;
use crate::base::{Deadline, Result};
use crate::content::format::Format;
use crate::content::trigram::TrigramFilter;

/// Indexes the files below `starts` on a detached thread, unless one is running or the process is not resident.
pub(super) fn spawn_indexer(starts: &[ResolvedPath], ignore_mode: IgnoreMode, glob: Option<NameFilter>) {
    let sandbox = starts[0].sandbox.clone();
    if !sandbox.cache.try_begin_indexing() {
        return;
    }
    let directories = starts.iter().filter(|start| start.kind() == EntryKind::Directory);
    let paths: Vec<_> = directories.map(|start| start.real.clone()).collect();
    let _ = std::thread::Builder::new().name("indexer".into()).spawn(move || {
        let cache_full = CancellationToken::new();
        let deadline = Deadline::unbounded(cache_full.clone());
        sandbox.cache.wait_until_idle();
        let starts: Vec<_> = paths.iter().filter_map(|path| sandbox.resolve_exact_path(path, &deadline).ok()).collect();
        let visit = |(): &mut (), entry: &WalkEntry| {
            let is_selected = entry.kind() == EntryKind::File && glob.as_ref().is_none_or(|glob| entry.matches(glob));
            if is_selected && !index_file(&sandbox.cache, entry, &deadline)? {
                cache_full.cancel();
            }
            Ok(())
        };
        Walk::new(&starts, ignore_mode, &deadline).run(|| (), visit);
        sandbox.cache.end_indexing();
    });
}

/// False once the cache is full.
fn index_file(cache: &Cache, entry: &WalkEntry, deadline: &Deadline) -> Result<bool> {
    cache.wait_until_idle();
    if entry.read_fingerprint().is_none_or(|fingerprint| cache.contains(&fingerprint)) {
        return Ok(true);
    }
    let file = entry.open_file()?;
    let Some(fingerprint) = file.fingerprint else { return Ok(true) };
    let source = entry.start.sandbox.extract_text(file, None, deadline)?;
    // A search must open these even if their own text cannot match.
    let has_attachments = source.document.as_ref().is_some_and(|document| !document.attachments.is_empty());
    if has_attachments || source.get_omissions().is_some() {
        return Ok(true);
    }
    let size = source.document.as_ref().map_or(source.bytes.size(), |document| document.text.len() as u64);
    let value = match source.format {
        Format::Image(_) | Format::Binary => CachedValue::Binary,
        _ if source.require_text().is_ok() && size <= MAX_INDEXED_FILE_BYTES => {
            let expected_bytes = if source.is_gzip() { u64::MAX } else { size };
            let chunks = source.read_chunks(deadline);
            let (filter, text_bytes) = TrigramFilter::build(chunks, expected_bytes, || cache.wait_until_idle())?;
            CachedValue::Text { filter, text_bytes }
        }
        _ => return Ok(true),
    };
    Ok(cache.insert(fingerprint, value))
}
