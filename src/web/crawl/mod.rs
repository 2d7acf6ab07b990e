//! Crawls: fetching a site into a store that any process can search, wait for or continue.
//!
//! The `manager` runs each `crawler` on its own thread, which holds the crawl's `lock`; a crawl that is stored as
//! running while its lock is free was interrupted. The `frontier` records every discovered URL, `scope` decides which
//! are fetched and `queue` in what order. `fetch` requests them under the rules of the `site`, and the `recorder`
//! writes the results to the `store`, which `queries` and `search` read.

mod crawler;
mod error;
mod fetch;
mod frontier;
mod lock;
mod manager;
mod model;
mod queries;
mod queue;
mod rate_limit;
mod recorder;
mod robots;
mod scope;
mod search;
mod site;
mod sitemap;
mod sitemap_queue;
mod store;
mod tags;

pub use error::{CrawlError, StoreError};
pub use manager::CrawlManager;
pub use model::{
    Coverage, Crawl, CrawlCounts, CrawlOptions, Limit, LimitIncrease, MAX_LINK_SOURCES, PageFilter, PageRow, State,
    UrlSample,
};
pub use queries::StoredPage;
pub use sitemap::parse_sitemap;
pub use store::{Store, has_crawl_id_format};
pub use tags::UrlTag;
