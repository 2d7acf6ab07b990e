//! Writes the result of each fetch to the frontier and the store.

use foldhash::HashMap;
use rusqlite::{Connection, Result, params};
use url::Url;

use super::fetch::{ConvertedPage, FetchOutcome, Fetched};
use super::frontier::{Frontier, Outcome, OutcomeDetails};
use super::model::{CrawlCounts, get_url_ids};
use super::robots::Robots;
use super::search::normalize_for_index;
use super::tags::UrlTag;
use crate::web::error::{RemoteError, RequestError, format_status};

pub struct Recorder {
    crawl_number: i64,
    pub frontier: Frontier,
    /// The first URL with each content digest.
    ids_by_digest: HashMap<Vec<u8>, i64>,
    /// Page requests granted and made. Retries are not counted.
    pub budget: u64,
    pub request_count: u64,
}

impl Recorder {
    pub fn load(db: &Connection, crawl_number: i64) -> Result<Self> {
        let ids = get_url_ids(crawl_number);
        let mut statement = db.prepare("SELECT digest, id FROM urls WHERE id BETWEEN ? AND ? AND digest NOT NULL")?;
        let digests = statement.query_map([ids.start(), ids.end()], |row| <(Vec<u8>, i64)>::try_from(row))?;
        let sql = "SELECT budget, requests FROM crawls WHERE number = ?";
        let (budget, request_count): (i64, i64) = db.query_row(sql, [crawl_number], |row| row.try_into())?;
        Ok(Self {
            crawl_number,
            ids_by_digest: digests.collect::<Result<_>>()?,
            frontier: Frontier::load(db, crawl_number)?,
            budget: budget as u64,
            request_count: request_count as u64,
        })
    }

    /// Reads the limits, which another call in any process may have raised, and saves the counts.
    pub fn sync_progress(&mut self, db: &Connection) -> Result<()> {
        let mut statement = db.prepare_cached("SELECT budget, max_depth FROM crawls WHERE number = ?")?;
        let (budget, max_depth): (i64, u32) = statement.query_row([self.crawl_number], |row| row.try_into())?;
        self.budget = budget as u64;
        self.frontier.set_max_depth(db, max_depth)?;

        let CrawlCounts { fetched, failed, skipped, pending } = self.frontier.counts;
        let [requests, fetched, failed, skipped, pending] =
            [self.request_count, fetched, failed, skipped, pending].map(|count| count as i64);
        let base_url = self.frontier.scope.base_url.as_ref().map(Url::as_str);
        let sql = "UPDATE crawls SET scope = ?, requests = ?, fetched = ?, failed = ?, skipped = ?, pending = ? \
                   WHERE number = ?";
        let values = params![base_url, requests, fetched, failed, skipped, pending, self.crawl_number];
        db.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    pub fn record_fetch(
        &mut self,
        db: &Connection,
        mut id: i64,
        fetched: Fetched<Box<ConvertedPage>>,
        robots: &Robots,
    ) -> Result<()> {
        if self.frontier.is_full() {
            self.frontier.requeue(id);
            return Ok(());
        }
        self.request_count += 1;
        if let Some((status, final_url)) = fetched.followed_redirect {
            let final_id = self.frontier.discover_url(db, final_url, self.frontier.get_depth(id), Some(id), robots)?;
            if final_id != id {
                self.record_move(db, id, status, final_id)?;
                if !self.frontier.accepts_response(final_id) {
                    return Ok(());
                }
                id = final_id;
            }
        }
        match fetched.outcome {
            FetchOutcome::Content(page) => self.record_page(db, id, *page, robots),
            FetchOutcome::Redirect { status, location } => self.record_redirect(db, id, status, location, robots),
            FetchOutcome::Failed { status, error } => self.record_error(db, id, status, &error),
            FetchOutcome::NotText { status, error } => {
                self.record_reason(db, id, Outcome::Skipped, Some(status), &error.to_string())
            }
        }
    }

    fn record_reason(
        &mut self,
        db: &Connection,
        id: i64,
        outcome: Outcome,
        status: Option<u16>,
        reason: &str,
    ) -> Result<()> {
        let details = OutcomeDetails { status, reason: Some(reason), ..Default::default() };
        self.frontier.record_outcome(db, id, outcome, details)
    }

    fn record_move(&mut self, db: &Connection, id: i64, status: u16, target: i64) -> Result<()> {
        let details = OutcomeDetails { status: Some(status), same_as: Some(target), ..Default::default() };
        self.frontier.record_outcome(db, id, Outcome::Moved, details)
    }

    /// Only the site's own failure makes a URL broken. A rate limit does not.
    fn record_error(&mut self, db: &Connection, id: i64, status: Option<u16>, error: &RequestError) -> Result<()> {
        let tag = match error {
            RequestError::Local(_) if status.is_some() => Some(UrlTag::Unreadable),
            RequestError::Local(_) | RequestError::Status(429) => Some(UrlTag::Unverified),
            RequestError::Remote { .. } | RequestError::Status(_) => None,
        };
        let reason = match error {
            RequestError::Status(status) => format_status(*status),
            _ => error.to_string(),
        };
        let Some(tag) = tag else { return self.record_reason(db, id, Outcome::Broken, status, &reason) };
        tag.add(db, id)?;
        self.record_reason(db, id, Outcome::Skipped, status, &reason)
    }

    fn record_redirect(&mut self, db: &Connection, id: i64, status: u16, location: Url, robots: &Robots) -> Result<()> {
        if self.frontier.is_at_redirect_limit(id) {
            return self.record_error(db, id, Some(status), &RemoteError::TooManyRedirects.into());
        }
        if !matches!(location.scheme(), "http" | "https") {
            let reason = "it redirects to a URL that is not http or https";
            return self.record_reason(db, id, Outcome::Skipped, Some(status), reason);
        }
        let target = self.frontier.discover_url(db, location, self.frontier.get_depth(id), Some(id), robots)?;
        if self.frontier.is_redirect_loop(id, target) {
            return self.record_reason(db, id, Outcome::Broken, Some(status), "it redirects in a loop");
        }
        self.record_move(db, id, status, target)
    }

    fn record_page(&mut self, db: &Connection, id: i64, converted: ConvertedPage, robots: &Robots) -> Result<()> {
        let ConvertedPage { page, links, indexed_text, digest } = converted;
        if self.frontier.scope.base_url.is_none() {
            self.frontier.scope.base_url = page.final_url.parse().ok();
        }
        let link_depth = self.frontier.get_depth(id) + 1;
        for link in links {
            self.frontier.discover_url(db, link, link_depth, Some(id), robots)?;
        }
        let details = OutcomeDetails { status: Some(page.status), title: Some(&page.title), ..Default::default() };
        let original_id = *self.ids_by_digest.entry(digest.into()).or_insert(id);
        if original_id != id {
            let reason = format!("its content is the same as that of {}", self.frontier.get_url(original_id));
            let details = OutcomeDetails { reason: Some(&reason), same_as: Some(original_id), ..details };
            return self.frontier.record_outcome(db, id, Outcome::Skipped, details);
        }
        let content = params![id, page.needs_javascript, page.omission, page.content];
        db.prepare_cached("INSERT INTO contents VALUES (?, ?, ?, ?)")?.execute(content)?;
        let terms = params![id, normalize_for_index(&page.title), indexed_text];
        db.prepare_cached("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)")?.execute(terms)?;
        if page.needs_javascript {
            UrlTag::NeedsJavascript.add(db, id)?;
        }
        if page.omission.is_some() {
            UrlTag::PartlyRead.add(db, id)?;
        }
        self.frontier.record_outcome(db, id, Outcome::Ok, OutcomeDetails { digest: Some(&digest), ..details })
    }
}
