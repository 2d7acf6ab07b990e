//! Keeps the text of documents, and parses each document once however many calls need it.
//!
//! The key is a hash of the content, so an entry cannot be stale. A [`FileFingerprint`] only saves computing it.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use lru::LruCache;
use parking_lot::{Condvar, Mutex};
use tokio_util::sync::CancellationToken;

use super::fingerprint::FileFingerprint;
use crate::base::{Deadline, Result};
use crate::content::document::{Attachment, Document};
use crate::content::extraction::{ContentKey, Extraction};

/// A parser goes on after its caller's deadline, so that a later call finds the text. This is its own limit.
const PARSE_TIMEOUT: Duration = Duration::from_secs(300);
/// How often a waiting caller checks its deadline.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
const MAX_FINGERPRINTS: usize = 20_000;
const ENTRY_OVERHEAD_BYTES: usize = 400;

/// The content, and the number of pages if only the first were requested.
type Key = (ContentKey, Option<usize>);

pub struct DocumentCache {
    state: Mutex<State>,
    parse_finished: Condvar,
}

struct State {
    documents: LruCache<Key, Arc<Document>, RandomState>,
    used_bytes: usize,
    max_bytes: usize,
    content_keys: LruCache<FileFingerprint, ContentKey, RandomState>,
    running_parses: HashMap<Key, Arc<RunningParse>>,
}

#[derive(Default)]
struct RunningParse {
    result: std::sync::OnceLock<Result<Arc<Document>>>,
    cancellation: CancellationToken,
}

impl DocumentCache {
    pub fn new(max_bytes: usize) -> Self {
        let state = State {
            documents: LruCache::unbounded_with_hasher(RandomState::default()),
            used_bytes: 0,
            max_bytes,
            content_keys: LruCache::unbounded_with_hasher(RandomState::default()),
            running_parses: HashMap::default(),
        };
        Self { state: Mutex::new(state), parse_finished: Condvar::new() }
    }

    /// The cached text of a file, without reading the file.
    pub fn get(&self, fingerprint: &FileFingerprint, max_pages: Option<usize>) -> Option<Arc<Document>> {
        let mut state = self.state.lock();
        let content_key = *state.content_keys.get(fingerprint)?;
        state.get((content_key, max_pages))
    }

    /// Takes the text from the cache, waits for a parse of the same content that is running, or starts one.
    pub fn get_or_parse(
        self: &Arc<Self>,
        extraction: Extraction,
        fingerprint: Option<FileFingerprint>,
        max_pages: Option<usize>,
        deadline: &Deadline,
    ) -> Result<Arc<Document>> {
        let key = (extraction.compute_key(), max_pages);
        let mut state = self.state.lock();
        if let Some(fingerprint) = fingerprint {
            state.remember_content_key(fingerprint, key.0);
        }
        if let Some(document) = state.get(key) {
            return Ok(document);
        }
        let parse = match state.running_parses.get(&key).cloned() {
            Some(parse) => {
                drop(extraction);
                parse
            }
            None => {
                let parse = self.spawn_parse(extraction, key)?;
                state.running_parses.insert(key, parse.clone());
                parse
            }
        };
        loop {
            if let Some(result) = parse.result.get() {
                return result.clone();
            }
            if let Err(error) = deadline.check() {
                // The other two references are the map's and the parsing thread's.
                if deadline.is_cancelled() && Arc::strong_count(&parse) <= 3 {
                    state.running_parses.remove(&key);
                    parse.cancellation.cancel();
                }
                return Err(error);
            }
            self.parse_finished.wait_for(&mut state, POLL_INTERVAL);
        }
    }

    fn spawn_parse(self: &Arc<Self>, extraction: Extraction, key: Key) -> Result<Arc<RunningParse>> {
        let parse = Arc::new(RunningParse::default());
        let (cache, own_parse, span) = (self.clone(), parse.clone(), tracing::Span::current());
        std::thread::Builder::new().spawn(move || {
            let deadline = Deadline::new(PARSE_TIMEOUT, own_parse.cancellation.clone());
            let result = span.in_scope(|| extraction.run(key.1, &deadline)).map(Arc::new);
            let mut state = cache.state.lock();
            if !own_parse.cancellation.is_cancelled() {
                state.running_parses.remove(&key);
            }
            if let Ok(document) = &result {
                state.insert(key, document.clone());
            }
            own_parse.result.get_or_init(|| result);
            cache.parse_finished.notify_all();
        })?;
        Ok(parse)
    }
}

impl State {
    /// The whole text also serves a request for its first pages.
    fn get(&mut self, key: Key) -> Option<Arc<Document>> {
        let whole_document = self.documents.get(&(key.0, None)).cloned();
        whole_document.or_else(|| self.documents.get(&key).cloned())
    }

    fn insert(&mut self, (content_key, max_pages): Key, document: Arc<Document>) {
        let bytes = measure_document(&document);
        if bytes > self.max_bytes {
            return;
        }
        let key = (content_key, max_pages.filter(|_| document.total_page_count.is_some()));
        self.used_bytes += bytes;
        if let Some(replaced) = self.documents.put(key, document) {
            self.used_bytes -= measure_document(&replaced);
        }
        self.evict();
    }

    fn evict(&mut self) {
        while self.used_bytes > self.max_bytes
            && let Some((_, document)) = self.documents.pop_lru()
        {
            self.used_bytes -= measure_document(&document);
        }
    }

    fn remember_content_key(&mut self, fingerprint: FileFingerprint, content_key: ContentKey) {
        self.content_keys.put(fingerprint, content_key);
        if self.content_keys.len() > MAX_FINGERPRINTS {
            self.content_keys.pop_lru();
        }
    }
}

fn measure_document(document: &Document) -> usize {
    let measure_attachment = |file: &Attachment| file.bytes.len() + file.name.len() + file.original_name.len();
    let attachment_bytes: usize = document.attachments.iter().map(measure_attachment).sum();
    ENTRY_OVERHEAD_BYTES + document.text.len() + size_of_val(&document.page_starts[..]) + attachment_bytes
}
