//! Speeds up later searches, and never changes an answer.
//!
//! It holds a trigram filter for each file, beside the [`DocumentCache`]. A filter is valid only while a fresh
//! `stat` gives the same [`FileFingerprint`]. Private files are never opened, so nothing of them is cached.

use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cap_std::fs::Metadata;
use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};

use super::document_cache::DocumentCache;
use super::fingerprint::{FileFingerprint, FileKey, keeps_change_times};
use crate::base::time;
use crate::content::trigram::{TrigramFilter, TrigramQuery};

/// A file changed this recently could change again without its times moving.
const MIN_FILE_AGE_SECONDS: i64 = 2;
/// The filter of a larger file would have every bit set.
pub(super) const MAX_INDEXED_FILE_BYTES: u64 = 64_000_000;
const ENTRY_OVERHEAD: usize = 160;

pub struct Cache {
    max_bytes: usize,
    store: RwLock<Store>,
    /// Has a budget of its own, so that filters never keep out the document that is being read.
    pub(super) documents: Arc<DocumentCache>,
    /// Counts searches, to tell which entries are still in use.
    clock: AtomicU32,
    /// Whether each device's file system keeps times that can be relied on.
    devices: Mutex<HashMap<u64, bool>>,
    is_resident: AtomicBool,
    is_indexing: AtomicBool,
    call_count: AtomicUsize,
}

#[derive(Default)]
struct Store {
    entries: HashMap<FileKey, CacheEntry>,
    bytes: usize,
    swept_at: u32,
}

struct CacheEntry {
    fingerprint: FileFingerprint,
    value: CachedValue,
    used_at: AtomicU32,
}

pub(super) enum CachedValue {
    Text { filter: TrigramFilter, text_bytes: u64 },
    Binary,
}

#[derive(Clone, Copy)]
pub(super) enum CacheVerdict {
    NoMatch { text_bytes: u64 },
    Binary,
    MayMatch,
}

/// While this guard exists, background work waits.
pub struct ForegroundGuard<'a>(&'a Cache);

impl Cache {
    pub(super) fn new(max_bytes: usize) -> Self {
        let (store, clock, devices, is_resident, is_indexing, call_count) = Default::default();
        let documents = Arc::new(DocumentCache::new(max_bytes));
        Self { max_bytes, store, documents, clock, devices, is_resident, is_indexing, call_count }
    }

    /// Marks the process as resident. Only then are files indexed in the background.
    pub fn enable_indexing(&self) {
        self.is_resident.store(true, Relaxed);
    }

    pub fn enter_foreground(&self) -> ForegroundGuard<'_> {
        self.call_count.fetch_add(1, Relaxed);
        ForegroundGuard(self)
    }

    /// Advances the clock. Returns false if the cache is empty.
    pub(super) fn begin_search(&self) -> bool {
        self.clock.fetch_add(1, Relaxed);
        !self.store.read().entries.is_empty()
    }

    /// The fingerprint of a file that is about to be read, if what is read may be cached under it.
    pub(super) fn get_storable_fingerprint(
        &self,
        file: &std::fs::File,
        metadata: &Metadata,
        name: &OsStr,
    ) -> Option<FileFingerprint> {
        let fingerprint = FileFingerprint::new(metadata, name).filter(|_| self.max_bytes > 0)?;
        let is_settled = fingerprint.changed.0 + MIN_FILE_AGE_SECONDS <= time::get_epoch_seconds();
        (is_settled && self.is_device_reliable(fingerprint.key.0, file)).then_some(fingerprint)
    }

    fn is_device_reliable(&self, device: u64, file: &std::fs::File) -> bool {
        *self.devices.lock().entry(device).or_insert_with(|| keeps_change_times(file))
    }

    fn get<T>(&self, fingerprint: &FileFingerprint, read: impl FnOnce(&CachedValue) -> T) -> Option<T> {
        let store = self.store.read();
        let entry = store.entries.get(&fingerprint.key).filter(|entry| entry.fingerprint == *fingerprint)?;
        entry.used_at.store(self.clock.load(Relaxed), Relaxed);
        Some(read(&entry.value))
    }

    pub(super) fn contains(&self, fingerprint: &FileFingerprint) -> bool {
        self.get(fingerprint, |_| ()).is_some()
    }

    pub(super) fn look_up(&self, fingerprint: &FileFingerprint, query: &TrigramQuery) -> Option<CacheVerdict> {
        self.get(fingerprint, |value| match value {
            CachedValue::Text { filter, text_bytes } if !filter.may_match(query) => {
                CacheVerdict::NoMatch { text_bytes: *text_bytes }
            }
            CachedValue::Binary => CacheVerdict::Binary,
            _ => CacheVerdict::MayMatch,
        })
    }

    /// When full, drops what the latest search did not use. False if there is still no room.
    pub(super) fn insert(&self, fingerprint: FileFingerprint, value: CachedValue) -> bool {
        let (store, now) = (&mut *self.store.write(), self.clock.load(Relaxed));
        if let Some(old) = store.entries.remove(&fingerprint.key) {
            store.bytes -= old.value.bytes();
        }
        if store.bytes + value.bytes() > self.max_bytes && store.swept_at != now {
            store.entries.retain(|_, entry| entry.used_at.load(Relaxed) == now);
            store.bytes = store.entries.values().map(|entry| entry.value.bytes()).sum();
            store.swept_at = now;
        }
        let fits = store.bytes + value.bytes() <= self.max_bytes;
        if fits {
            store.bytes += value.bytes();
            store.entries.insert(fingerprint.key, CacheEntry { fingerprint, value, used_at: now.into() });
        }
        fits
    }

    pub(super) fn wait_until_idle(&self) {
        while self.call_count.load(Relaxed) > 0 {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// False if an indexer is running already, or the process will serve no further call.
    pub(super) fn try_begin_indexing(&self) -> bool {
        self.is_resident.load(Relaxed) && !self.is_indexing.swap(true, Relaxed)
    }

    pub(super) fn end_indexing(&self) {
        self.is_indexing.store(false, Relaxed);
    }
}

impl Drop for ForegroundGuard<'_> {
    fn drop(&mut self) {
        self.0.call_count.fetch_sub(1, Relaxed);
    }
}

impl CachedValue {
    fn bytes(&self) -> usize {
        ENTRY_OVERHEAD
            + match self {
                Self::Text { filter, .. } => filter.bytes(),
                Self::Binary => 0,
            }
    }
}
