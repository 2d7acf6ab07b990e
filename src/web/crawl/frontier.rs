//! Every URL that a crawl has discovered and its outcome, in memory and in the store.

use foldhash::HashMap;
use rusqlite::{Connection, Result, params};
use url::Url;

use super::model::{CrawlCounts, MAX_LINK_SOURCES, get_url_ids};
use super::queue::{Queue, QueueEntry, VariantRanker};
use super::robots::Robots;
use super::scope::{Scope, SkipReason};
use super::tags::UrlTag;
use crate::fs::glob::NameFilter;
use crate::web::redirect::MAX_REDIRECTS;
use crate::web::target::MAX_URL_BYTES;

/// A run stops at the page that brings its new URLs to this count. Continuing the crawl allows as many again.
const MAX_NEW_URLS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Pending,
    Ok,
    Broken,
    Skipped,
    Moved,
}

impl Outcome {
    const ALL: [Self; 5] = [Self::Pending, Self::Ok, Self::Broken, Self::Skipped, Self::Moved];

    /// The value in the store.
    fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Ok => "ok",
            Self::Broken => "broken",
            Self::Skipped => "skipped",
            Self::Moved => "moved",
        }
    }

    /// Redirects are not counted.
    fn select_counter(self, counts: &mut CrawlCounts) -> Option<&mut u64> {
        match self {
            Self::Pending => Some(&mut counts.pending),
            Self::Ok => Some(&mut counts.fetched),
            Self::Broken => Some(&mut counts.failed),
            Self::Skipped => Some(&mut counts.skipped),
            Self::Moved => None,
        }
    }
}

/// The columns that are stored with an outcome.
#[derive(Default)]
pub struct OutcomeDetails<'a> {
    pub status: Option<u16>,
    pub title: Option<&'a str>,
    pub reason: Option<&'a str>,
    /// The URL that this one redirects to or duplicates.
    pub same_as: Option<i64>,
    pub digest: Option<&'a [u8]>,
}

struct UrlRecord {
    url: Box<str>,
    outcome: Outcome,
    depth: u32,
    rank: u32,
    source_count: u8,
    is_too_deep: bool,
    redirect_target: Option<i64>,
    /// How many redirects led to it.
    redirect_count: u8,
}

pub struct Frontier {
    first_id: i64,
    records: Vec<UrlRecord>,
    ids: HashMap<Box<str>, i64>,
    max_record_count: usize,
    queue: Queue,
    ranker: VariantRanker,
    pub scope: Scope,
    pub counts: CrawlCounts,
}

impl Frontier {
    pub fn load(db: &Connection, crawl_number: i64) -> Result<Self> {
        let sql = "SELECT scope, glob, max_depth FROM crawls WHERE number = ?";
        let (base_url, glob, max_depth): (Option<String>, Option<String>, u32) =
            db.query_row(sql, [crawl_number], |row| row.try_into())?;
        let ids = get_url_ids(crawl_number);
        let mut frontier = Self {
            first_id: *ids.start(),
            records: Vec::new(),
            ids: HashMap::default(),
            max_record_count: 0,
            queue: Queue::default(),
            ranker: VariantRanker::default(),
            scope: Scope {
                base_url: base_url.and_then(|url| url.parse().ok()),
                glob: glob.and_then(|glob| NameFilter::glob_or_substring(&glob).ok()),
                max_depth,
            },
            counts: CrawlCounts::default(),
        };
        let sql = "SELECT url, depth, outcome, same_as, (SELECT count(*) FROM links WHERE target = id) \
                   FROM urls WHERE id BETWEEN ? AND ? ORDER BY id";
        for row in db.prepare(sql)?.query_map([ids.start(), ids.end()], |row| row.try_into())? {
            let (url, depth, outcome, same_as, source_count): (String, u32, String, Option<i64>, u8) = row?;
            let outcome = Outcome::ALL.into_iter().find(|known| known.as_str() == outcome).unwrap_or(Outcome::Pending);
            let id = frontier.push_record(&url, depth, outcome);
            let record = frontier.get_record_mut(id);
            record.source_count = source_count;
            record.redirect_target = same_as.filter(|_| outcome == Outcome::Moved);
        }
        frontier.max_record_count = frontier.records.len() + MAX_NEW_URLS;
        Ok(frontier)
    }

    /// Queues the skipped URLs that a limit no longer excludes. It must be called once after `load`.
    pub fn requeue_skipped_urls(&mut self, db: &Connection) -> Result<()> {
        let ids = self.first_id..=self.first_id + self.records.len() as i64;
        // Format 1 applied its query limit after every rule but the depth.
        for id in UrlTag::QueryLimit.list_ids(db, &ids)? {
            UrlTag::QueryLimit.remove(db, id)?;
            self.skip_url(db, id, &SkipReason::TooDeep)?;
        }
        for id in UrlTag::TooDeep.list_ids(db, &ids)? {
            self.get_record_mut(id).is_too_deep = true;
            self.requeue_if_within_depth(db, id)?;
        }
        Ok(())
    }

    fn get_record(&self, id: i64) -> &UrlRecord {
        &self.records[(id - self.first_id) as usize]
    }

    fn get_record_mut(&mut self, id: i64) -> &mut UrlRecord {
        &mut self.records[(id - self.first_id) as usize]
    }

    fn get_queue_entry(&self, id: i64) -> QueueEntry {
        let record = self.get_record(id);
        QueueEntry { rank: record.rank, depth: record.depth, id }
    }

    pub fn start_id(&self) -> i64 {
        self.first_id
    }

    pub fn get_url(&self, id: i64) -> &str {
        &self.get_record(id).url
    }

    pub fn get_depth(&self, id: i64) -> u32 {
        self.get_record(id).depth
    }

    /// Whether this run has discovered `MAX_NEW_URLS`.
    pub fn is_full(&self) -> bool {
        self.records.len() >= self.max_record_count
    }

    /// The next URL to fetch, which stays pending until its outcome is recorded.
    pub fn pop_next(&mut self, include_variants: bool) -> Option<i64> {
        self.queue.pop(if include_variants { u32::MAX } else { 0 })
    }

    pub fn requeue(&mut self, id: i64) {
        self.queue.push(self.get_queue_entry(id));
    }

    /// Whether a response that another request was redirected to may be recorded for this URL.
    pub fn accepts_response(&self, id: i64) -> bool {
        self.get_record(id).outcome == Outcome::Moved || self.queue.is_waiting(self.get_queue_entry(id))
    }

    pub fn set_max_depth(&mut self, db: &Connection, max_depth: u32) -> Result<()> {
        if std::mem::replace(&mut self.scope.max_depth, max_depth) < max_depth {
            for index in 0..self.records.len() {
                self.requeue_if_within_depth(db, self.first_id + index as i64)?;
            }
        }
        Ok(())
    }

    /// Records a link or redirect from the URL `source`, and returns the id of `url`.
    pub fn discover_url(
        &mut self,
        db: &Connection,
        url: Url,
        depth: u32,
        source: Option<i64>,
        robots: &Robots,
    ) -> Result<i64> {
        let id = match self.ids.get(url.as_str()) {
            Some(&id) => id,
            None => self.find_or_insert(db, &self.scope.normalize_url(url), depth, robots)?,
        };
        if depth < self.get_depth(id) {
            self.reduce_depth(db, id, depth)?;
        }
        if let Some(source) = source
            && source != id
            && self.get_record(id).source_count < MAX_LINK_SOURCES
        {
            let row_count = db.prepare_cached("INSERT OR IGNORE INTO links VALUES (?, ?)")?.execute([id, source])?;
            self.get_record_mut(id).source_count += row_count as u8;
        }
        Ok(id)
    }

    fn find_or_insert(&mut self, db: &Connection, url: &Url, depth: u32, robots: &Robots) -> Result<i64> {
        // One byte over the limit is kept, so that a truncated URL is never requested.
        let stored_url = &url.as_str()[..url.as_str().ceil_char_boundary(MAX_URL_BYTES + 1)];
        if let Some(&id) = self.ids.get(stored_url) {
            return Ok(id);
        }
        let skip_reason = self.scope.check_url(url, depth, robots).err();
        let outcome = if skip_reason.is_some() { Outcome::Skipped } else { Outcome::Pending };
        let id = self.push_record(stored_url, depth, outcome);
        db.prepare_cached("INSERT INTO urls (id, url, depth, outcome, reason) VALUES (?, ?, ?, ?, ?)")?.execute(
            params![id, stored_url, depth, outcome.as_str(), skip_reason.as_ref().map(SkipReason::to_string)],
        )?;
        if let Some(reason) = skip_reason {
            reason.tag().add(db, id)?;
            self.get_record_mut(id).is_too_deep = reason == SkipReason::TooDeep;
        }
        Ok(id)
    }

    fn push_record(&mut self, url: &str, depth: u32, outcome: Outcome) -> i64 {
        let id = self.first_id + self.records.len() as i64;
        self.ids.insert(url.into(), id);
        self.records.push(UrlRecord {
            url: url.into(),
            outcome,
            depth,
            rank: 0,
            source_count: 0,
            is_too_deep: false,
            redirect_target: None,
            redirect_count: 0,
        });
        if let Some(counter) = outcome.select_counter(&mut self.counts) {
            *counter += 1;
        }
        if outcome != Outcome::Skipped {
            self.assign_rank(id);
        }
        if outcome == Outcome::Pending {
            self.requeue(id);
        }
        id
    }

    fn assign_rank(&mut self, id: i64) {
        let record = &mut self.records[(id - self.first_id) as usize];
        record.rank = self.ranker.assign_rank(&record.url);
    }

    /// Responses arrive out of order, so a shorter path to a URL can be found later.
    fn reduce_depth(&mut self, db: &Connection, id: i64, depth: u32) -> Result<()> {
        self.queue.set_depth(self.get_queue_entry(id), depth);
        self.get_record_mut(id).depth = depth;
        db.prepare_cached("UPDATE urls SET depth = ? WHERE id = ?")?.execute(params![depth, id])?;
        self.requeue_if_within_depth(db, id)
    }

    fn requeue_if_within_depth(&mut self, db: &Connection, id: i64) -> Result<()> {
        if self.get_record(id).is_too_deep && self.get_depth(id) <= self.scope.max_depth {
            self.get_record_mut(id).is_too_deep = false;
            UrlTag::TooDeep.remove(db, id)?;
            self.record_outcome(db, id, Outcome::Pending, OutcomeDetails::default())?;
            self.assign_rank(id);
            self.requeue(id);
        }
        Ok(())
    }

    /// Whether a redirect from this URL would exceed `MAX_REDIRECTS`.
    pub fn is_at_redirect_limit(&self, id: i64) -> bool {
        usize::from(self.get_record(id).redirect_count) >= MAX_REDIRECTS
    }

    /// Whether a redirect from `source` to `target` leads back to `source`.
    pub fn is_redirect_loop(&self, source: i64, target: i64) -> bool {
        let chain = std::iter::successors(Some(target), |&id| self.get_record(id).redirect_target);
        chain.take(MAX_REDIRECTS + 1).any(|id| id == source)
    }

    pub fn skip_url(&mut self, db: &Connection, id: i64, reason: &SkipReason) -> Result<()> {
        reason.tag().add(db, id)?;
        let reason = reason.to_string();
        self.record_outcome(db, id, Outcome::Skipped, OutcomeDetails { reason: Some(&reason), ..Default::default() })
    }

    pub fn record_outcome(
        &mut self,
        db: &Connection,
        id: i64,
        outcome: Outcome,
        details: OutcomeDetails,
    ) -> Result<()> {
        let OutcomeDetails { status, title, reason, same_as, digest } = details;
        self.queue.remove(self.get_queue_entry(id));
        let previous_outcome = std::mem::replace(&mut self.get_record_mut(id).outcome, outcome);
        if let Some(counter) = previous_outcome.select_counter(&mut self.counts) {
            *counter -= 1;
        }
        if let Some(counter) = outcome.select_counter(&mut self.counts) {
            *counter += 1;
        }
        let redirect_target = same_as.filter(|_| outcome == Outcome::Moved);
        self.get_record_mut(id).redirect_target = redirect_target;
        if let Some(target) = redirect_target {
            self.get_record_mut(target).redirect_count = self.get_record(id).redirect_count.saturating_add(1);
        }
        let sql =
            "UPDATE urls SET outcome = ?, status = ?, title = ?, reason = ?, same_as = ?, digest = ? WHERE id = ?";
        db.prepare_cached(sql)?.execute(params![outcome.as_str(), status, title, reason, same_as, digest, id])?;
        Ok(())
    }
}
