//! Counts the matching lines of every file in a scope, and returns one page of them in path order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use parking_lot::Mutex;

use super::lines::{Hit, LineSearch};
use super::pattern::Pattern;
use super::scope::SearchScope;
use crate::base::Deadline;
use crate::base::merge::Scratch;
use crate::content::TextSource;
use crate::fs::{FileContent, ScanStats};

pub struct GrepQuery {
    pub pattern: Pattern,
    /// Which of all matching lines to return, counted from 0.
    pub window: Range<usize>,
    pub context_lines: usize,
}

pub struct GrepResults {
    pub match_count: usize,
    /// Every file with a match, those with the most first.
    pub files: Vec<FileMatchCount>,
    pub hits: Vec<FileHit>,
    /// The file at which `hits` ends early, because it changed or the deadline expired before it was read again.
    pub unfinished_path: Option<String>,
    pub stats: ScanStats,
}

pub struct FileMatchCount {
    pub path: String,
    pub match_count: usize,
}

pub struct FileHit {
    pub path: String,
    pub page: Option<usize>,
    pub hit: Hit,
}

pub fn grep_files(scope: &SearchScope, query: &GrepQuery, deadline: &Deadline) -> GrepResults {
    // The lines of the first page are kept during the scan. For a later page, its files are read again.
    let keeps_lines = scope.get_single_file().is_some() || query.window.start == 0;
    let first_page = Mutex::new(FirstPage { hits_by_path: BTreeMap::new(), hit_count: 0, size: query.window.len() });
    let ((mut files, _), stats) = scope.build_scan(&query.pattern.trigram_query, deadline).run(
        || (Vec::new(), Scratch((query.pattern.clone(), None::<String>))),
        |(files, Scratch((pattern, last_path_on_page))), entry, content| {
            let FileContent::Text(source) = content else { return Ok(()) };
            let may_be_on_page = keeps_lines && last_path_on_page.as_ref().is_none_or(|last| entry.path() < *last);
            let keep = if may_be_on_page { query.window.clone() } else { 0..0 };
            let matches =
                LineSearch { pattern, keep, context: query.context_lines, count_all: true }.run(source, deadline);
            if matches.count > 0 {
                let path = entry.path();
                if may_be_on_page {
                    *last_path_on_page = first_page.lock().add(&path, locate_hits(matches.hits, &path, source));
                }
                files.push(FileMatchCount { path, match_count: matches.count });
            }
            matches.failure.map_or(Ok(()), Err)
        },
        |(files, _)| !files.is_empty(),
    );
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    // The window was applied to each file by itself, and a named file can have attachments.
    let (hits, unfinished_path) = match keeps_lines && (query.window.start == 0 || files.len() <= 1) {
        true => (first_page.into_inner().into_hits(), None),
        false => read_page(scope, query, &files, deadline),
    };
    files.sort_by_key(|file| Reverse(file.match_count));
    GrepResults { match_count: files.iter().map(|file| file.match_count).sum(), files, hits, unfinished_path, stats }
}

/// The hits of the files whose paths sort first, and no more files than fill the page.
struct FirstPage {
    hits_by_path: BTreeMap<String, Vec<FileHit>>,
    hit_count: usize,
    size: usize,
}

impl FirstPage {
    /// Once the page is full, returns the path after which no file can be on it.
    fn add(&mut self, path: &str, hits: Vec<FileHit>) -> Option<String> {
        self.hit_count += hits.len();
        self.hits_by_path.insert(path.into(), hits);
        while let Some(last) = self.hits_by_path.last_entry()
            && self.hit_count - last.get().len() >= self.size
        {
            self.hit_count -= last.remove().len();
        }
        self.hits_by_path.keys().next_back().filter(|_| self.hit_count >= self.size).cloned()
    }

    fn into_hits(self) -> Vec<FileHit> {
        self.hits_by_path.into_values().flatten().take(self.size).collect()
    }
}

/// `files` are in path order. Also returns the path at which the page ends early, if it does.
fn read_page(
    scope: &SearchScope,
    query: &GrepQuery,
    files: &[FileMatchCount],
    deadline: &Deadline,
) -> (Vec<FileHit>, Option<String>) {
    let GrepQuery { pattern, window, context_lines } = query;
    let (mut hits, mut earlier_count) = (Vec::new(), 0);
    for FileMatchCount { path, match_count } in files {
        let keep =
            window.start.saturating_sub(earlier_count)..window.end.saturating_sub(earlier_count).min(*match_count);
        earlier_count += match_count;
        if keep.is_empty() {
            continue;
        }
        let expected_count = hits.len() + keep.len();
        if let Some(file) = scope.resolve_result(path, deadline)
            && let Ok(source) = file.open(deadline)
        {
            let matches =
                LineSearch { pattern, keep, context: *context_lines, count_all: false }.run(&source, deadline);
            hits.extend(locate_hits(matches.hits, path, &source));
        }
        if hits.len() < expected_count {
            return (hits, Some(path.clone()));
        }
    }
    (hits, None)
}

fn locate_hits(hits: Vec<Hit>, path: &str, source: &TextSource) -> Vec<FileHit> {
    hits.into_iter().map(|hit| FileHit { path: path.into(), page: source.get_page_number(hit.line), hit }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn every_page_has_the_full_counts() {
        let root = TestRoot::new(&[("a", "x\n"), ("b", "x\ny\nx\nx\n"), ("c", "y\nx\n")]);
        let scope = SearchScope::new(root.starts, None);
        for (window, expected) in [(0..2, [("a", 1), ("b", 1)]), (3..9, [("b", 4), ("c", 2)])] {
            let query = GrepQuery { pattern: Pattern::new("x", None, None).unwrap(), window, context_lines: 0 };
            let results = grep_files(&scope, &query, &root.deadline);
            let hits: Vec<_> = results.hits.iter().map(|found| (found.path.as_str(), found.hit.line)).collect();
            assert_eq!((results.match_count, results.files[0].path.as_str(), hits), (5, "b", expected.to_vec()));
        }
    }
}
