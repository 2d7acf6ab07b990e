//! The sitemaps of a crawl in the store, so that a later run continues with those that are not read yet.

use rusqlite::{Connection, OptionalExtension, Result, params};
use url::Url;

pub struct PendingSitemap {
    row_id: i64,
    pub url: String,
    /// The site did not name it.
    pub is_guess: bool,
    /// How many of its entries have been read.
    pub entry_offset: u32,
}

pub enum SitemapState {
    Pending {
        entry_offset: u32,
    },
    /// Read to its end, or absent.
    Read,
    /// It could not be fetched or parsed to its end.
    Unread,
}

/// Does nothing if the crawl already has this sitemap.
pub fn add(db: &Connection, crawl_number: i64, url: &Url, is_guess: bool) -> Result<()> {
    let mut statement = db.prepare_cached("INSERT OR IGNORE INTO sitemaps (crawl, url, is_guess) VALUES (?, ?, ?)")?;
    statement.execute(params![crawl_number, url.as_str(), is_guess])?;
    Ok(())
}

pub fn find_pending(db: &Connection, crawl_number: i64) -> Result<Option<PendingSitemap>> {
    let sql = "SELECT rowid, url, is_guess, entry_offset FROM sitemaps WHERE crawl = ? AND state = 'pending' \
               ORDER BY rowid LIMIT 1";
    let row = db.prepare_cached(sql)?.query_row([crawl_number], |row| row.try_into()).optional()?;
    Ok(row.map(|(row_id, url, is_guess, entry_offset)| PendingSitemap { row_id, url, is_guess, entry_offset }))
}

pub fn set_state(db: &Connection, sitemap: &PendingSitemap, state: SitemapState) -> Result<()> {
    let (state, entry_offset) = match state {
        SitemapState::Pending { entry_offset } => ("pending", entry_offset),
        SitemapState::Read => ("read", sitemap.entry_offset),
        SitemapState::Unread => ("unread", sitemap.entry_offset),
    };
    let sql = "UPDATE sitemaps SET state = ?, entry_offset = ? WHERE rowid = ?";
    db.execute(sql, params![state, entry_offset, sitemap.row_id])?;
    Ok(())
}
