//! The data that crawls take and return.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tags::UrlTag;

/// How many of the pages that link to a URL are stored.
pub const MAX_LINK_SOURCES: u8 = 10;

pub struct CrawlOptions {
    pub max_pages: u64,
    /// `None` means no limit.
    pub max_depth: Option<u32>,
    pub glob: Option<String>,
}

/// What a caller changes when it continues a crawl.
pub struct LimitIncrease {
    pub additional_pages: Option<u64>,
    /// Applied only if it is greater than the crawl's.
    pub max_depth: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Running,
    Complete,
    LimitReached,
    Interrupted,
    Cancelled,
}

impl State {
    /// The value in the store.
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Complete => "complete",
            Self::LimitReached => "limit_reached",
            Self::Interrupted => "interrupted",
            Self::Cancelled => "cancelled",
        }
    }
}

/// A limit that kept a crawl from URLs in its scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    MaxPages {
        pending_count: u64,
    },
    /// One run discovered as many URLs as it may.
    UrlCount {
        pending_count: u64,
    },
    /// One run requested as many sitemaps as it may.
    SitemapCount,
    MaxDepth {
        max_depth: u32,
        skipped_count: u64,
    },
    /// Only in a crawl stored in format 1.
    QueryCount {
        skipped_count: u64,
    },
    /// Only in a crawl stored in format 1. The links are lost, so continuing does not recover them.
    DiscardedLinks,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct CrawlCounts {
    /// The number of pages that were stored.
    pub fetched: u64,
    /// The number of URLs that are broken.
    pub failed: u64,
    /// The number of URLs that a rule excluded, or whose content or status could not be determined.
    pub skipped: u64,
    /// The number of discovered URLs that are not fetched yet.
    pub pending: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Crawl {
    /// The id by which other calls refer to the crawl.
    pub crawl_id: String,
    /// The start URL.
    pub url: String,
    /// Whether the crawl is running, or how it ended. Only complete means that no page in its scope is left.
    pub state: State,
    /// The number of URLs by outcome.
    pub counts: CrawlCounts,
    /// When the crawl started, in Unix seconds.
    pub started: i64,
    /// The same time in ISO 8601.
    pub started_iso: String,
    /// Why the crawl was interrupted, if that is known.
    pub problem: Option<String>,
    /// Empty unless `state` is `LimitReached`.
    #[serde(skip)]
    pub limits: Vec<Limit>,
    #[serde(skip)]
    pub number: i64,
    /// Page requests granted.
    #[serde(skip)]
    pub budget: u64,
    #[serde(skip)]
    pub request_count: u64,
    #[serde(skip)]
    pub max_depth: u32,
    #[serde(skip)]
    pub glob: Option<String>,
}

/// The ids of a crawl's URLs. The first is that of its start URL.
pub(super) fn get_url_ids(crawl_number: i64) -> RangeInclusive<i64> {
    crawl_number << 32..=(crawl_number << 32) + i64::from(u32::MAX)
}

/// The size of a set of URLs, and the first of them.
pub struct UrlSample {
    pub count: u64,
    pub first_url: String,
}

/// What a crawl did not examine, apart from what its limits cut off.
pub struct Coverage {
    pub needs_javascript: Option<UrlSample>,
    pub unreadable: Option<UrlSample>,
    pub unverified: Option<UrlSample>,
    pub partly_read: Option<UrlSample>,
    pub unread_sitemaps: Option<UrlSample>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PageFilter {
    Ok,
    Broken,
    Skipped,
}

#[derive(Serialize, JsonSchema)]
pub struct PageRow {
    /// The URL of the page.
    pub url: String,
    /// The HTTP status, if there was a response.
    pub status: Option<u16>,
    /// The title of a stored page.
    pub title: Option<String>,
    /// In a text search: the line that matches best.
    pub snippet: Option<String>,
    /// For a broken or skipped URL: up to 10 pages that link to it.
    pub linked_from: Option<Vec<String>>,
    /// Why the URL is broken or was skipped.
    pub reason: Option<String>,
}

/// The tags of skipped URLs whose status is unknown.
pub(super) const UNCHECKED_TAGS: [UrlTag; 8] = [
    UrlTag::OtherSite,
    UrlTag::OutsideDirectory,
    UrlTag::Asset,
    UrlTag::Disallowed,
    UrlTag::GlobMismatch,
    UrlTag::TooDeep,
    UrlTag::QueryLimit,
    UrlTag::Unverified,
];
