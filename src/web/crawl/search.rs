//! Full-text search of a crawl's pages.

use std::ops::Range;

use rusqlite::params;

use super::model::{Crawl, PageRow, get_url_ids};
use super::queries::read_page_row;
use super::store::{Result, Store};
use crate::base::Deadline;
use crate::content::{ChunkReader, fold};
use crate::html;
use crate::search::rank::Query;
use crate::search::truncation::truncate_around;

impl Store {
    /// The pages in `window` that have any word of `query`, best first, and the total count.
    pub fn search_pages(
        &self,
        crawl: &Crawl,
        query: &mut Query,
        window: Range<usize>,
        deadline: &Deadline,
    ) -> Result<(Vec<PageRow>, usize)> {
        // Terms hold letters and digits only, so in quotes they cannot be FTS syntax.
        let phrases: Vec<String> =
            query.terms.iter().map(|term| format!("\"{}\"", normalize_for_index(&term.folded))).collect();
        let ids = get_url_ids(crawl.number);
        self.read(|db| {
            let sql = "SELECT rowid, bm25(search, 5.0, 1.0) FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ?";
            let values = params![phrases.join(" OR "), ids.start(), ids.end()];
            let mut matches: Vec<(i64, f64)> =
                db.prepare(sql)?.query_map(values, |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
            matches.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            let mut rows = Vec::new();
            for &(id, _) in matches.iter().skip(window.start).take(window.len()) {
                let mut statement = db.prepare_cached("SELECT markdown FROM contents WHERE id = ?")?;
                let markdown: String = statement.query_row([id], |row| row.get(0))?;
                rows.push(PageRow {
                    snippet: Some(find_snippet(&markdown, query, deadline)),
                    ..read_page_row(db, id)?
                });
            }
            Ok((rows, matches.len()))
        })
    }
}

/// The line that best matches `query`, or the first line if only the title matches.
fn find_snippet(markdown: &str, query: &mut Query, deadline: &Deadline) -> String {
    let weights: Vec<f64> = query.terms.iter().map(|term| term.folded.len() as f64).collect();
    let text = html::without_link_targets(markdown);
    match query.find_best_line(ChunkReader::from_slice(text.as_bytes(), deadline), &weights) {
        Ok(Some((_, line))) => line,
        _ => truncate_around(text.lines().next().unwrap_or_default(), 0),
    }
}

/// Each character of a script without spaces becomes a token, so that a phrase query finds any run of them.
pub(super) fn normalize_for_index(text: &str) -> String {
    let folded = fold::normalize_words(text);
    if !folded.contains(fold::is_spaceless) {
        return folded.into();
    }
    let mut tokens = String::with_capacity(folded.len() * 2);
    for character in folded.chars() {
        if fold::is_spaceless(character) {
            tokens.extend([' ', character, ' ']);
        } else {
            tokens.push(character);
        }
    }
    tokens
}
