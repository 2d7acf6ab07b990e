//! The requests of a crawl: retries, telling a broken page from an outage, and converting a page.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use url::Url;

use super::error::CrawlError;
use super::search::normalize_for_index;
use super::site::{MAX_RETRY_AFTER, Site};
use crate::base::{Deadline, ErrorCode, get_thread_count};
use crate::html;
use crate::web::client::Client;
use crate::web::error::{LocalError, RemoteError, RequestError};
use crate::web::page::WebPage;
use crate::web::redirect::NextHop;
use crate::web::response::Download;
use crate::web::target::Target;

/// Timeout for downloading one body, and again for converting it.
pub const PAGE_TIMEOUT: Duration = Duration::from_secs(60);
/// The delay before each retry. A site that is still failing after the last one interrupts the crawl.
const RETRY_DELAYS_MS: [u64; 6] = [250, 500, 1000, 2000, 4000, 8000];
/// A transient error is final once it has directly followed this many successful probes of the site.
const REQUIRED_CONFIRMATIONS: usize = 2;

#[derive(Clone)]
pub struct Fetcher {
    pub client: Arc<Client>,
    pub site: Site,
    pub deadline: Deadline,
    /// The page that was fetched last. If it fails too, the site is down.
    pub probe_target: Arc<Mutex<Option<Target>>>,
}

/// Which redirects are followed within one fetch. They must also stay on the host and be allowed by robots.txt.
#[derive(Clone, Copy, PartialEq)]
pub enum RedirectMode {
    All,
    /// Other redirects go through the frontier, so that each destination is fetched once. Cookies cannot.
    WithCookies,
}

pub struct Fetched<T> {
    /// The status of the first redirect that was followed, and the URL that gave the outcome.
    pub followed_redirect: Option<(u16, Url)>,
    pub outcome: FetchOutcome<T>,
}

pub enum FetchOutcome<T> {
    Content(T),
    Redirect {
        status: u16,
        location: Url,
    },
    Failed {
        status: Option<u16>,
        error: RequestError,
    },
    /// A successful response that is not a text or a document, such as an image.
    NotText {
        status: u16,
        error: RequestError,
    },
}

pub struct ConvertedPage {
    pub page: WebPage,
    pub links: Vec<Url>,
    pub indexed_text: String,
    pub digest: [u8; 16],
}

impl Fetcher {
    /// An error interrupts the crawl and leaves the page pending.
    pub async fn fetch_page(&self, target: &Target) -> Result<Fetched<Box<ConvertedPage>>, CrawlError> {
        let Fetched { followed_redirect, outcome } = self.fetch_with_retries(target, RedirectMode::WithCookies).await?;
        let outcome = match outcome {
            FetchOutcome::Content(download) => {
                *self.probe_target.lock() = Some(target.clone());
                self.convert_in_background(download).await
            }
            FetchOutcome::Redirect { status, location } => FetchOutcome::Redirect { status, location },
            FetchOutcome::Failed { status, error } => FetchOutcome::Failed { status, error },
            FetchOutcome::NotText { status, error } => FetchOutcome::NotText { status, error },
        };
        Ok(Fetched { followed_redirect, outcome })
    }

    /// Retries a transient error with backoff. From the second retry on, the site is probed before each attempt.
    pub async fn fetch_with_retries(
        &self,
        target: &Target,
        mode: RedirectMode,
    ) -> Result<Fetched<Download>, CrawlError> {
        let mut delays = RETRY_DELAYS_MS.into_iter().enumerate();
        let mut confirmation_count = 0;
        loop {
            let fetched = self.fetch_once(target, mode).await?;
            let error = match &fetched.outcome {
                FetchOutcome::Failed { error, .. } if is_transient(error) => error,
                _ => return Ok(fetched),
            };
            if confirmation_count == REQUIRED_CONFIRMATIONS {
                return Ok(fetched);
            }
            let Some((retry_index, delay_ms)) = delays.next() else {
                return Err(CrawlError::Fetch { url: target.url.to_string(), source: error.clone() });
            };
            tokio::time::sleep(Duration::from_millis(delay_ms)).await;
            let is_site_up = retry_index > 0 && self.probe_site().await?;
            confirmation_count = if is_site_up { confirmation_count + 1 } else { 0 };
        }
    }

    /// Whether a page that was fetched before still responds. False if no page has been fetched yet.
    async fn probe_site(&self) -> Result<bool, CrawlError> {
        let Some(target) = self.probe_target.lock().clone() else { return Ok(false) };
        let _connection = self.site.limiter.acquire_connection().await;
        self.site.wait_for_slot().await;
        let result = self.client.follow_redirects(&target, &self.deadline, |_| async { false }).await;
        let Ok(response) = result else { return Ok(false) };
        self.apply_retry_after(response.retry_after())?;
        Ok(!is_transient(&RequestError::Status(response.status)))
    }

    async fn fetch_once(&self, target: &Target, mode: RedirectMode) -> Result<Fetched<Download>, CrawlError> {
        let _connection = self.site.limiter.acquire_connection().await;
        self.site.wait_for_slot().await;
        let should_follow = |hop: NextHop| async move {
            let is_in_mode = match mode {
                RedirectMode::All => is_same_host(&hop.url, &target.url),
                RedirectMode::WithCookies => hop.has_cookies && hop.url.origin() == self.site.origin,
            };
            let is_followed = is_in_mode && self.site.robots.is_allowed(&hop.url);
            if is_followed {
                self.site.wait_for_slot().await;
            }
            is_followed
        };
        let response = match self.client.follow_redirects(target, &self.deadline, should_follow).await {
            Ok(response) => response,
            Err(error) => {
                return Ok(Fetched { followed_redirect: None, outcome: FetchOutcome::Failed { status: None, error } });
            }
        };
        // Before the connection is released, so that no other request is sent in between.
        self.apply_retry_after(response.retry_after())?;
        let status = response.status;
        let followed_redirect = response.redirects.first().map(|redirect| (redirect.status, response.url.clone()));
        if let Some(location) = response.location() {
            return Ok(Fetched { followed_redirect, outcome: FetchOutcome::Redirect { status, location } });
        }
        let timeout_error = RemoteError::DownloadTimeout { seconds: PAGE_TIMEOUT.as_secs() };
        let result = tokio::time::timeout(PAGE_TIMEOUT, response.into_download()).await;
        let outcome = match result.unwrap_or(Err(timeout_error.into())) {
            Ok(download) => FetchOutcome::Content(download),
            Err(error @ RequestError::Local(LocalError::UnsupportedMediaType(_))) => {
                FetchOutcome::NotText { status, error }
            }
            Err(error) => FetchOutcome::Failed { status: Some(status), error },
        };
        Ok(Fetched { followed_redirect, outcome })
    }

    fn apply_retry_after(&self, retry_after: Option<Duration>) -> Result<(), CrawlError> {
        let Some(delay) = retry_after else { return Ok(()) };
        self.site.limiter.delay_requests(delay.min(MAX_RETRY_AFTER));
        if delay > MAX_RETRY_AFTER {
            let (seconds, max_seconds) = (delay.as_secs(), MAX_RETRY_AFTER.as_secs());
            return Err(CrawlError::RetryAfterTooLong { seconds, max_seconds });
        }
        Ok(())
    }

    async fn convert_in_background(&self, download: Download) -> FetchOutcome<Box<ConvertedPage>> {
        // A large page takes tens of megabytes to convert, and more conversions than cores gain nothing.
        static CONVERSION_SLOTS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(get_thread_count()));
        let _slot = CONVERSION_SLOTS.acquire().await;
        let (status, is_document) = (download.status, is_document_type(&download.content_type));
        let deadline = self.deadline.with_timeout(PAGE_TIMEOUT);
        let result = tokio::task::spawn_blocking(move || convert_page(download, &deadline)).await;
        let convert_panic = |error| RequestError::from(LocalError::ConverterPanic(Arc::new(error))).into();
        match result.unwrap_or_else(|error| Err(convert_panic(error))) {
            Ok(page) => FetchOutcome::Content(Box::new(page)),
            Err(error) if error.code == ErrorCode::Unsupported && !is_document => {
                FetchOutcome::NotText { status, error: LocalError::Content(error).into() }
            }
            Err(error) => FetchOutcome::Failed { status: Some(status), error: LocalError::Content(error).into() },
        }
    }
}

/// The scheme may differ.
pub fn is_same_host(a: &Url, b: &Url) -> bool {
    (a.host(), a.port()) == (b.host(), b.port())
}

/// Whether an outage of the site or of the local network could cause this error.
fn is_transient(error: &RequestError) -> bool {
    match error {
        RequestError::Status(status) => matches!(status, 408 | 429 | 500..600),
        RequestError::Remote { source, .. } => {
            !matches!(source, RemoteError::TooManyRedirects | RemoteError::DownloadTimeout { .. })
        }
        RequestError::Local(error) => matches!(error.code(), ErrorCode::Internal | ErrorCode::Timeout),
    }
}

fn is_document_type(content_type: &str) -> bool {
    ["text/", "html", "pdf", "document", "msword", "ms-excel"].iter().any(|part| content_type.contains(part))
}

fn convert_page(download: Download, deadline: &Deadline) -> crate::base::Result<ConvertedPage> {
    let url = download.url.clone();
    let (page, links) = WebPage::from_download(download, deadline)?;
    // Pages with no text are not duplicates of each other.
    let identity = if page.content.is_empty() { url.as_str() } else { &page.content };
    let hash = Sha256::new().chain_update(&page.title).chain_update([0]).chain_update(identity).finalize();
    let digest = hash[..16].try_into().expect("16 bytes");
    let indexed_text = normalize_for_index(&html::without_link_targets(&page.content));
    Ok(ConvertedPage { page, links, indexed_text, digest })
}
