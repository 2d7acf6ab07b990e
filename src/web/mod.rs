//! The network: the only code that opens a socket.
//!
//! [`Web`] is the entry point. A caller's URL is parsed into a [`Target`] and checked for file text; then the one
//! `client` sends each request under the address `policy`. `page` converts a response to Markdown, and `crawl` does
//! that for a whole site.

mod body_budget;
mod client;
pub mod crawl;
mod error;
mod exfiltration;
mod page;
mod page_cache;
mod policy;
mod proxy;
mod redirect;
mod resolver;
mod response;
mod runtime;
pub mod sections;
mod stage;
mod target;
mod tls;
mod transport_error;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use error::{LocalError, RequestError, format_status};
pub use exfiltration::ExfiltrationGuard;
pub use page::WebPage;
pub use page_cache::PageVersion;
pub use redirect::Redirect;
pub use response::Response;
pub use stage::Stage;
pub use target::{Target, without_credentials};
pub use tls::load_ca_certificates;

use crate::base::Deadline;
use crate::config::WebConfig;
use client::Client;
use crawl::{Crawl, CrawlError, CrawlManager, CrawlOptions, Store};
use page_cache::PageCache;
use policy::Policy;
use runtime::block_on_with_deadline;

pub struct Web {
    policy: Arc<Policy>,
    client: Arc<Client>,
    page_cache: PageCache,
    pub exfiltration_guard: ExfiltrationGuard,
    pub crawls: CrawlManager,
}

impl Web {
    pub fn new(config: WebConfig, data_dir: Option<PathBuf>) -> Self {
        let policy = Arc::new(Policy::new(&config));
        let client = Arc::new(Client::new(&config, policy.clone()));
        let crawls = CrawlManager::new(client.clone(), &config, data_dir);
        Self {
            policy,
            client,
            page_cache: PageCache::default(),
            exfiltration_guard: ExfiltrationGuard::default(),
            crawls,
        }
    }

    /// Checks a URL that a caller wrote. Links and redirects come from sites, which have not seen the files.
    fn check_target(&self, target: &Target) -> Result<(), RequestError> {
        self.policy.check_url(&target.url)?;
        if !self.policy.is_trusted(&target.url) && self.exfiltration_guard.has_file_text(target) {
            return Err(LocalError::FileTextInUrl.into());
        }
        Ok(())
    }

    /// Follows redirects to the final response, whose body is not read yet.
    pub fn get(&self, target: &Target, deadline: &Deadline) -> Result<Response, RequestError> {
        self.check_target(target)?;
        let response = block_on_with_deadline(deadline, self.client.get(target, &deadline.with_margin()))?;
        let redirect_urls = response.redirects.iter().map(|redirect| redirect.url.as_str());
        self.exfiltration_guard.remember_links(redirect_urls.chain([response.url.as_str()]));
        Ok(response)
    }

    /// Passes a body to `sink` chunk by chunk.
    pub fn stream_body(
        &self,
        response: Response,
        max_bytes: usize,
        deadline: &Deadline,
        sink: impl FnMut(&[u8]) -> crate::base::Result<()>,
    ) -> Result<(), RequestError> {
        block_on_with_deadline(deadline, response.stream_body(max_bytes, sink))
    }

    /// The copy of a page that this process fetched less than `max_age` ago.
    pub fn get_cached_page(&self, target: &Target, max_age: Duration) -> Option<PageVersion> {
        self.page_cache.get(&target.url, max_age)
    }

    /// Fetches a page, converts it to text and caches it.
    pub fn fetch_page(&self, target: &Target, deadline: &Deadline) -> Result<PageVersion, RequestError> {
        let download = block_on_with_deadline(deadline, self.get(target, deadline)?.into_download())?;
        let (page, _links) = WebPage::from_download(download, deadline).map_err(LocalError::Content)?;
        let version = PageVersion::new(page);
        self.page_cache.insert(target.url.clone(), version.clone());
        Ok(version)
    }

    /// The address that a request to `target` would connect to, preferring IPv4.
    pub fn resolve_address(&self, target: &Target, deadline: &Deadline) -> crate::base::Result<IpAddr> {
        self.check_target(target)?;
        let host = target.url.host_str().unwrap_or_default();
        let port = target.url.port_or_known_default().unwrap_or(0);
        let addresses = block_on_with_deadline(deadline, resolver::resolve_permitted(&self.policy, host, port))?;
        Ok(addresses.iter().copied().find(IpAddr::is_ipv4).unwrap_or(addresses[0]))
    }

    /// Starts a crawl in the background. Nothing is stored unless the host responds.
    pub fn start_crawl(
        &self,
        target: Target,
        options: &CrawlOptions,
        deadline: &Deadline,
    ) -> Result<(Store, Crawl), CrawlError> {
        self.check_target(&target).map_err(|source| CrawlError::Start { url: target.url.to_string(), source })?;
        self.crawls.start(target, options, deadline)
    }
}
