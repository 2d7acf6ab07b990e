//! Reading crawls and their URLs from the store.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, Row, params};
use url::Url;

use super::error::StoreError;
use super::model::{
    Coverage, Crawl, CrawlCounts, Limit, MAX_LINK_SOURCES, PageFilter, PageRow, State, UNCHECKED_TAGS, UrlSample,
    get_url_ids,
};
use super::scope::canonicalize_url;
use super::store::{Result, Store};
use super::tags::UrlTag;
use super::{lock, sitemap_queue};
use crate::base::time;
use crate::web::page::WebPage;
use crate::web::target::without_credentials;

pub enum StoredPage {
    Found(WebPage),
    /// `reason` is set if the URL is broken or was skipped.
    Missing {
        reason: Option<String>,
    },
}

impl Store {
    pub fn get_crawl(&self, number: i64) -> Result<Crawl> {
        let crawl = self.read(|db| read_crawl(db, number))?;
        if crawl.state != State::Running || lock::is_held(&self.get_lock_path(&crawl.crawl_id)) {
            return Ok(crawl);
        }
        // It may have ended normally between the read and the lock check.
        let mut crawl = self.read(|db| read_crawl(db, number))?;
        if crawl.state == State::Running {
            crawl.state = State::Interrupted;
        }
        Ok(crawl)
    }

    /// The crawls in `window`, newest first, and the total count.
    pub fn list_crawls(&self, window: Range<usize>) -> Result<(Vec<Crawl>, usize)> {
        let (numbers, total): (Vec<i64>, i64) = self.read(|db| {
            let mut statement = db.prepare("SELECT number FROM crawls ORDER BY number DESC LIMIT ? OFFSET ?")?;
            let rows = statement.query_map([window.len() as i64, window.start as i64], |row| row.get(0))?;
            let numbers = rows.collect::<rusqlite::Result<_>>()?;
            Ok((numbers, db.query_row("SELECT count(*) FROM crawls", [], |row| row.get(0))?))
        })?;
        let crawls = numbers.into_iter().map(|number| self.get_crawl(number)).collect::<Result<_>>()?;
        Ok((crawls, total as usize))
    }

    /// The crawl with this id, or the newest.
    pub(super) fn find_crawl(&self, id: Option<&str>) -> Result<Crawl> {
        let normalized_id = id.map(|id| id.trim().trim_matches(['"', '\'', '`']).to_lowercase());
        let sql = "SELECT number FROM crawls WHERE ?1 IS NULL OR id = ?1 ORDER BY number DESC LIMIT 1";
        if let Some(number) = self.read(|db| db.query_row(sql, [&normalized_id], |row| row.get(0)).optional())? {
            return self.get_crawl(number);
        }
        let newest: Vec<_> = self.list_crawls(0..3)?.0.into_iter().map(|crawl| (crawl.crawl_id, crawl.url)).collect();
        Err(match id {
            Some(id) if !newest.is_empty() => StoreError::UnknownCrawl { id: without_credentials(id), newest },
            _ => StoreError::NoCrawls,
        })
    }

    pub fn get_coverage(&self, crawl: &Crawl) -> Result<Coverage> {
        let ids = get_url_ids(crawl.number);
        self.read(|db| {
            let sample_urls = |tag: UrlTag| {
                let sql = "SELECT count(*), min(url) FROM url_tags JOIN urls USING (id) \
                           WHERE tag = ? AND url_tags.id BETWEEN ? AND ?";
                db.prepare_cached(sql)?.query_row(params![tag.as_str(), ids.start(), ids.end()], parse_sample_row)
            };
            let sitemaps_sql = "SELECT count(*), min(url) FROM sitemaps WHERE crawl = ? AND state = 'unread'";
            Ok(Coverage {
                needs_javascript: sample_urls(UrlTag::NeedsJavascript)?,
                unreadable: sample_urls(UrlTag::Unreadable)?,
                unverified: sample_urls(UrlTag::Unverified)?,
                partly_read: sample_urls(UrlTag::PartlyRead)?,
                unread_sitemaps: db.query_row(sitemaps_sql, [crawl.number], parse_sample_row)?,
            })
        })
    }

    /// For each reason, how many skipped URLs have an unknown status. Reasons with no URL are left out.
    pub fn count_unchecked_links(&self, crawl: &Crawl) -> Result<Vec<(UrlTag, u64)>> {
        let ids = get_url_ids(crawl.number);
        let mut counts: Vec<(UrlTag, u64)> =
            self.read(|db| UNCHECKED_TAGS.into_iter().map(|tag| Ok((tag, tag.count_urls(db, &ids)?))).collect())?;
        counts.retain(|&(_, count)| count > 0);
        Ok(counts)
    }

    /// The URLs in `window`, in the order of discovery, and the total count. With no `filter`, the requested ones.
    pub fn list_pages(
        &self,
        crawl: &Crawl,
        filter: Option<PageFilter>,
        url_substring: Option<&str>,
        window: Range<usize>,
    ) -> Result<(Vec<PageRow>, usize)> {
        let outcomes = match filter {
            None => "'ok', 'broken'",
            Some(PageFilter::Ok) => "'ok'",
            Some(PageFilter::Broken) => "'broken'",
            Some(PageFilter::Skipped) => "'skipped'",
        };
        let sql = format!(
            "SELECT id FROM urls WHERE id BETWEEN ? AND ? AND outcome IN ({outcomes}) \
             AND instr(lower(url), lower(?)) ORDER BY id"
        );
        let ids = get_url_ids(crawl.number);
        let values = params![ids.start(), ids.end(), url_substring.unwrap_or_default()];
        self.read(|db| {
            let matches: Vec<i64> =
                db.prepare(&sql)?.query_map(values, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
            let rows = matches.iter().skip(window.start).take(window.len()).map(|&id| read_page_row(db, id));
            Ok((rows.collect::<rusqlite::Result<_>>()?, matches.len()))
        })
    }

    /// The stored copy of the page that `url` is, redirects to or duplicates.
    pub fn get_stored_page(&self, crawl: &Crawl, url: &Url) -> Result<StoredPage> {
        let sql = "WITH RECURSIVE chain(id, step) AS (SELECT id, 0 FROM urls WHERE id BETWEEN ? AND ? AND url = ? \
                   UNION SELECT same_as, step + 1 FROM urls JOIN chain USING (id) WHERE same_as NOT NULL AND step < 20) \
                   SELECT url, status, title, markdown, needs_javascript, omission, reason \
                   FROM chain JOIN urls USING (id) LEFT JOIN contents USING (id) ORDER BY step DESC LIMIT 1";
        let parse_row = |row: &Row| {
            let Some(content) = row.get(3)? else { return Ok(StoredPage::Missing { reason: row.get(6)? }) };
            Ok(StoredPage::Found(WebPage {
                final_url: row.get(0)?,
                status: row.get(1)?,
                title: row.get(2)?,
                content,
                needs_javascript: row.get(4)?,
                omission: row.get(5)?,
            }))
        };
        let (ids, url) = (get_url_ids(crawl.number), canonicalize_url(url.clone()));
        let values = params![ids.start(), ids.end(), url.as_str()];
        let page = self.read(|db| db.query_row(sql, values, parse_row).optional())?;
        Ok(page.unwrap_or(StoredPage::Missing { reason: None }))
    }
}

fn read_crawl(db: &Connection, number: i64) -> rusqlite::Result<Crawl> {
    let mut crawl = db.prepare_cached("SELECT * FROM crawls WHERE number = ?")?.query_row([number], parse_crawl_row)?;
    // The limits decide between these two states, because format 1 stored crawls that a limit had cut as complete.
    if matches!(crawl.state, State::Complete | State::LimitReached) {
        crawl.limits = find_limits(db, &crawl)?;
        crawl.state = if crawl.limits.is_empty() { State::Complete } else { State::LimitReached };
    }
    Ok(crawl)
}

fn parse_crawl_row(row: &Row) -> rusqlite::Result<Crawl> {
    let get_count = |column| row.get::<_, i64>(column).map(|count| count as u64);
    let (state, started): (String, i64) = (row.get("state")?, row.get("started")?);
    let states = [State::Running, State::Complete, State::LimitReached, State::Cancelled];
    Ok(Crawl {
        crawl_id: row.get("id")?,
        url: row.get("url")?,
        state: states.into_iter().find(|known| known.as_str() == state).unwrap_or(State::Interrupted),
        counts: CrawlCounts {
            fetched: get_count("fetched")?,
            failed: get_count("failed")?,
            skipped: get_count("skipped")?,
            pending: get_count("pending")?,
        },
        started,
        started_iso: time::format_iso(started),
        problem: row.get("problem")?,
        limits: Vec::new(),
        number: row.get("number")?,
        budget: get_count("budget")?,
        request_count: get_count("requests")?,
        max_depth: row.get("max_depth")?,
        glob: row.get("glob")?,
    })
}

/// The limits of a crawl that ended without an error, in the order in which continuing passes them.
fn find_limits(db: &Connection, crawl: &Crawl) -> rusqlite::Result<Vec<Limit>> {
    let ids = get_url_ids(crawl.number);
    let pending_count = crawl.counts.pending;
    let mut limits = Vec::new();
    if pending_count > 0 && crawl.request_count >= crawl.budget {
        limits.push(Limit::MaxPages { pending_count });
    } else if pending_count > 0 {
        limits.push(Limit::UrlCount { pending_count });
    } else if sitemap_queue::find_pending(db, crawl.number)?.is_some() || UrlTag::SitemapLimit.count_urls(db, &ids)? > 0
    {
        limits.push(Limit::SitemapCount);
    }
    if let skipped_count @ 1.. = UrlTag::QueryLimit.count_urls(db, &ids)? {
        limits.push(Limit::QueryCount { skipped_count });
    }
    if let skipped_count @ 1.. = UrlTag::TooDeep.count_urls(db, &ids)? {
        limits.push(Limit::MaxDepth { max_depth: crawl.max_depth, skipped_count });
    }
    if UrlTag::DiscardedLinks.count_urls(db, &ids)? > 0 {
        limits.push(Limit::DiscardedLinks);
    }
    Ok(limits)
}

fn parse_sample_row(row: &Row) -> rusqlite::Result<Option<UrlSample>> {
    let (count, first_url): (i64, Option<String>) = row.try_into()?;
    Ok(first_url.map(|first_url| UrlSample { count: count as u64, first_url }))
}

pub(super) fn read_page_row(db: &Connection, id: i64) -> rusqlite::Result<PageRow> {
    let mut statement = db.prepare_cached("SELECT url, status, title, reason FROM urls WHERE id = ?")?;
    let (url, status, title, reason) = statement.query_row([id], |row| row.try_into())?;
    let mut row = PageRow { url, status, title, reason, snippet: None, linked_from: None };
    if row.reason.is_some() {
        // A page that links to a redirect links to its destination.
        let sql = "WITH RECURSIVE sources(id) AS (SELECT source FROM links WHERE target = ? \
                   UNION SELECT source FROM sources JOIN urls USING (id) JOIN links ON target = sources.id \
                   WHERE outcome = 'moved') \
                   SELECT url FROM sources JOIN urls USING (id) WHERE outcome != 'moved' ORDER BY id LIMIT ?";
        let mut statement = db.prepare_cached(sql)?;
        let sources = statement.query_map(params![id, MAX_LINK_SOURCES], |row| row.get(0))?;
        row.linked_from = Some(sources.collect::<rusqlite::Result<_>>()?);
    }
    Ok(row)
}
