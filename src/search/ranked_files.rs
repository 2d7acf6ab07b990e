//! Ranks the files of a scope by BM25 over their names and text.

use std::ops::Range;

use super::rank::{Bm25, Query, TermFrequencies};
use super::scope::SearchScope;
use crate::base::merge::Merge;
use crate::base::{Deadline, Result};
use crate::fs::{FileContent, ScanStats, WalkEntry};

pub struct RankResults {
    /// How many files have a word of the query.
    pub file_count: usize,
    /// Those in the requested window, best first.
    pub files: Vec<RankedFile>,
    pub stats: ScanStats,
}

pub struct RankedFile {
    pub path: String,
    pub score: f64,
    pub matched_words: Vec<String>,
    pub words_in_name: Vec<String>,
    /// Of the query's words in its text, in any form.
    pub occurrence_count: u32,
    pub best_line: Option<BestLine>,
}

pub struct BestLine {
    pub number: u64,
    pub page: Option<usize>,
    pub text: String,
}

pub fn rank_files(scope: &SearchScope, query: &mut Query, window: Range<usize>, deadline: &Deadline) -> RankResults {
    // The margin leaves time to find the best lines.
    let scan_deadline = deadline.with_margin();
    let (accumulator, stats) = scope.build_scan(&query.trigram_query, &scan_deadline).run(
        || RankAccumulator {
            query: query.clone(),
            directory: None,
            candidates: Vec::new(),
            file_count: 0,
            text_bytes: 0,
        },
        |accumulator, entry, content| accumulator.add(entry, content, &scan_deadline),
        |accumulator| !accumulator.candidates.is_empty(),
    );
    let RankAccumulator { candidates, file_count, text_bytes, .. } = accumulator;
    let count_files_with =
        |term: usize| candidates.iter().filter(|file| file.body[term] > 0 || file.name[term] > 0).count();
    let bm25 = Bm25::new(file_count, text_bytes, (0..query.terms.len()).map(count_files_with));
    let mut scored: Vec<_> =
        candidates.iter().map(|file| (bm25.score(&file.body, file.text_bytes, &file.name), file)).collect();
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.path.cmp(&b.1.path)));

    let page = scored.into_iter().skip(window.start).take(window.len());
    let files = page.map(|(score, file)| RankedFile {
        path: file.path.clone(),
        score,
        matched_words: query.list_matched_words(&[&file.body, &file.name]),
        words_in_name: query.list_matched_words(&[&file.name]),
        occurrence_count: file.occurrence_count,
        best_line: match file.occurrence_count {
            0 => None,
            _ => read_best_line(scope, &file.path, query, &bm25.weights, deadline),
        },
    });
    RankResults { file_count: candidates.len(), files: files.collect(), stats }
}

/// `None` if the file cannot be read again in time.
pub fn read_best_line(
    scope: &SearchScope,
    path: &str,
    query: &mut Query,
    weights: &[f64],
    deadline: &Deadline,
) -> Option<BestLine> {
    let source = scope.resolve_result(path, deadline)?.open(deadline).ok()?;
    let (number, text) = query.find_best_line(source.read_chunks(deadline), weights).ok()??;
    Some(BestLine { number, page: source.get_page_number(number), text })
}

struct Candidate {
    path: String,
    /// The names of the directories above the file count as part of its text.
    body: TermFrequencies,
    name: TermFrequencies,
    text_bytes: u64,
    occurrence_count: u32,
}

struct RankAccumulator {
    /// This thread's copy.
    query: Query,
    /// The id of the last directory seen, and the terms in its path.
    directory: Option<(usize, TermFrequencies)>,
    candidates: Vec<Candidate>,
    file_count: usize,
    text_bytes: u64,
}

impl RankAccumulator {
    fn add(&mut self, entry: &WalkEntry, content: FileContent, deadline: &Deadline) -> Result<()> {
        let (mut body, text_bytes) = match content {
            FileContent::Text(source) => self.query.count_terms_in_chunks(source.read_chunks(deadline))?,
            FileContent::NoMatch { text_bytes } => (self.query.empty_frequencies(), text_bytes),
            FileContent::Withheld => (self.query.empty_frequencies(), 0),
        };
        self.file_count += 1;
        self.text_bytes += text_bytes;
        let occurrence_count = body.iter().copied().fold(0, u32::saturating_add);

        self.directory.take_if(|(id, _)| *id != entry.parent_id());
        let count_in_directory = || (entry.parent_id(), self.query.count_terms(entry.directory_below_start()));
        let (_, in_directory) = self.directory.get_or_insert_with(count_in_directory);
        for (count, directory_count) in body.iter_mut().zip(in_directory) {
            *count = count.saturating_add(*directory_count);
        }
        let name = self.query.count_terms(&entry.name());
        if body.iter().chain(&name).any(|&count| count > 0) {
            self.candidates.push(Candidate { path: entry.path(), body, name, text_bytes, occurrence_count });
        }
        Ok(())
    }
}

impl Merge for RankAccumulator {
    fn merge(&mut self, other: Self) {
        self.candidates.merge(other.candidates);
        self.file_count += other.file_count;
        self.text_bytes += other.text_bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn more_distinct_words_outrank_repeats() {
        let root =
            TestRoot::new(&[("a", "lease lease lease\n"), ("b", "title\nthe warehouse leases\n"), ("c", "other\n")]);
        let mut query = Query::parse("warehouse lease").unwrap();
        let results = rank_files(&SearchScope::new(root.starts, None), &mut query, 0..10, &root.deadline);
        let files = results.files.iter().map(|file| (file.path.as_str(), file.best_line.as_ref().unwrap().number));
        assert_eq!(files.collect::<Vec<_>>(), [("b", 2), ("a", 1)]);
    }
}
