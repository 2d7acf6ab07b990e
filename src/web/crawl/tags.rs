//! Typed facts about stored URLs. Code reads these, and the `reason` column is only displayed.

use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UrlTag {
    OtherSite,
    OutsideDirectory,
    /// robots.txt disallows it.
    Disallowed,
    /// Its extension is that of an image, script, media file or archive.
    Asset,
    GlobMismatch,
    TooDeep,
    /// It is in scope, but a local limit, the proxy or a rate limit kept its status unknown.
    Unverified,
    /// It responded with success, but its text exceeded a limit or could not be converted.
    Unreadable,
    NeedsJavascript,
    /// The stored text is only part of the document.
    PartlyRead,
    /// Format 1 skipped it because its path had more than 50 queries.
    QueryLimit,
    /// On the start URL: format 1 left sitemaps unread.
    SitemapLimit,
    /// On the start URL: format 1 discarded the links past its URL limit.
    DiscardedLinks,
}

impl UrlTag {
    /// The value in the store.
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::OtherSite => "other_site",
            Self::OutsideDirectory => "outside_directory",
            Self::Disallowed => "disallowed",
            Self::Asset => "asset",
            Self::GlobMismatch => "glob_mismatch",
            Self::TooDeep => "too_deep",
            Self::Unverified => "unverified",
            Self::Unreadable => "unreadable",
            Self::NeedsJavascript => "needs_javascript",
            Self::PartlyRead => "partly_read",
            Self::QueryLimit => "query_limit",
            Self::SitemapLimit => "sitemap_limit",
            Self::DiscardedLinks => "discarded_links",
        }
    }

    pub(super) fn add(self, db: &Connection, id: i64) -> rusqlite::Result<()> {
        db.prepare_cached("INSERT OR IGNORE INTO url_tags VALUES (?, ?)")?.execute(params![self.as_str(), id])?;
        Ok(())
    }

    pub(super) fn remove(self, db: &Connection, id: i64) -> rusqlite::Result<()> {
        db.prepare_cached("DELETE FROM url_tags WHERE tag = ? AND id = ?")?.execute(params![self.as_str(), id])?;
        Ok(())
    }

    pub(super) fn count_urls(self, db: &Connection, ids: &RangeInclusive<i64>) -> rusqlite::Result<u64> {
        let mut statement = db.prepare_cached("SELECT count(*) FROM url_tags WHERE tag = ? AND id BETWEEN ? AND ?")?;
        let count: i64 = statement.query_row(params![self.as_str(), ids.start(), ids.end()], |row| row.get(0))?;
        Ok(count as u64)
    }

    pub(super) fn list_ids(self, db: &Connection, ids: &RangeInclusive<i64>) -> rusqlite::Result<Vec<i64>> {
        let mut statement = db.prepare_cached("SELECT id FROM url_tags WHERE tag = ? AND id BETWEEN ? AND ?")?;
        statement.query_map(params![self.as_str(), ids.start(), ids.end()], |row| row.get(0))?.collect()
    }
}
