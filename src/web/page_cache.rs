//! Recently fetched pages, kept so that the parts of a long page come from one version of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use url::Url;

use super::page::WebPage;

/// Past either limit the least recently used pages are evicted. The newest page is always kept.
const MAX_CONTENT_BYTES: usize = 32_000_000;
const MAX_PAGES: usize = 500;

#[derive(Clone)]
pub struct PageVersion {
    pub page: Arc<WebPage>,
    /// A hash of the content that is the same in every process.
    pub fingerprint: String,
    fetch_time: Instant,
}

impl PageVersion {
    pub fn new(page: WebPage) -> Self {
        let digest = Sha256::digest(&page.content);
        let hex: String = digest[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        // The prefix keeps a client from reading the value as a number.
        Self { page: Arc::new(page), fingerprint: format!("v{hex}"), fetch_time: Instant::now() }
    }
}

pub struct PageCache(Mutex<LruCache<Url, PageVersion>>);

impl Default for PageCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::unbounded()))
    }
}

impl PageCache {
    pub fn get(&self, url: &Url, max_age: Duration) -> Option<PageVersion> {
        self.0.lock().get(url).filter(|version| version.fetch_time.elapsed() < max_age).cloned()
    }

    pub fn insert(&self, url: Url, version: PageVersion) {
        let mut cache = self.0.lock();
        cache.put(url, version);
        let mut content_bytes: usize = cache.iter().map(|(_, version)| version.page.content.len()).sum();
        while (cache.len() > MAX_PAGES || (cache.len() > 1 && content_bytes > MAX_CONTENT_BYTES))
            && let Some((_, evicted)) = cache.pop_lru()
        {
            content_bytes -= evicted.page.content.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evicts_the_least_recently_used_page() {
        let cache = PageCache::default();
        let version = PageVersion::new(WebPage { content: "x".repeat(MAX_CONTENT_BYTES / 2), ..WebPage::default() });
        let [a, b, c] = ["a", "b", "c"].map(|name| Url::parse(&format!("https://{name}.test/")).unwrap());
        let is_cached = |url| cache.get(url, Duration::MAX).is_some();

        cache.insert(a.clone(), version.clone());
        cache.insert(b.clone(), version.clone());
        assert!(is_cached(&a));
        cache.insert(c.clone(), version);
        assert_eq!([&a, &b, &c].map(is_cached), [true, false, true]);
        assert!(cache.get(&a, Duration::ZERO).is_none());
    }
}
