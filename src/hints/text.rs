//! Second searches of text: in another letter case, in other word forms, or for what was sent as a name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::budget::MAX_SEARCHED_BYTES;
use super::hint::{FileLines, Hint};
use crate::base::merge::Scratch;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::trigram::TrigramQuery;
use crate::fs::{FileContent, IgnoreMode, Scan, Walk};
use crate::search::lines::LineSearch;
use crate::search::pattern::Pattern;
use crate::search::rank::Query;
use crate::search::ranked_files::read_best_line;
use crate::search::scope::SearchScope;

/// For a pattern that `grep` did not find. A capital letter makes a search exact, but may only have begun a sentence.
pub fn find_closest_text(
    scope: &SearchScope,
    input: &str,
    was_exact: bool,
    any_case: &Pattern,
    deadline: &Deadline,
) -> Option<Hint> {
    if was_exact {
        let files = find_matching_lines(scope, any_case, MAX_SEARCHED_BYTES, deadline)?;
        if !files.is_empty() {
            return Some(Hint::OtherCase { files });
        }
    }
    let is_prose = input.chars().all(|character| character.is_alphabetic() || " '-".contains(character));
    if is_prose
        && (input.contains(' ') || scope.get_single_file().is_some())
        && let Some(hint) = find_most_words(scope, input, MAX_SEARCHED_BYTES, deadline)
    {
        return Some(hint);
    }
    was_exact.then_some(Hint::AbsentInAnyCase)
}

/// For `text` that was sent to `find`, which small models use in place of `grep`.
pub fn find_in_text(scope: &SearchScope, text: &str, deadline: &Deadline) -> Option<Hint> {
    let files = find_matching_lines(scope, &Pattern::new(text, None, None).ok()?, u64::MAX, deadline)?;
    if !files.is_empty() {
        return Some(Hint::TextInFiles { text: text.into(), files });
    }
    match scope.get_single_file() {
        Some(file) => Some(Hint::TextAbsent { text: text.into(), path: file.label() }),
        // They also invent a name from a topic, such as `warehouse_lease`.
        None if text.contains([' ', '_', '-']) => find_most_words(scope, text, u64::MAX, deadline),
        None => None,
    }
}

fn find_matching_lines(
    scope: &SearchScope,
    pattern: &Pattern,
    max_bytes: u64,
    deadline: &Deadline,
) -> Option<Vec<FileLines>> {
    let files = scan_files(scope, &pattern.trigram_query, max_bytes, deadline, |source| {
        let mut matches = LineSearch { pattern, keep: 0..1, context: 0, count_all: true }.run(source, deadline);
        match matches.failure {
            Some(error) => Err(error),
            None => Ok(matches.hits.pop().map(|hit| (matches.count, hit.text))),
        }
    })?;
    Some(files.into_iter().map(|(path, (line_count, first_line))| FileLines { path, line_count, first_line }).collect())
}

/// The files that have the most words of `text`, in any form. Of equally large sets of words, the rarer one wins.
fn find_most_words(scope: &SearchScope, text: &str, max_bytes: u64, deadline: &Deadline) -> Option<Hint> {
    let mut query = Query::parse(text).ok()?;
    let mut thread_query = query.clone();
    let files = scan_files(scope, &query.trigram_query, max_bytes, deadline, move |source| {
        let (frequencies, _) = thread_query.count_terms_in_chunks(source.read_chunks(deadline))?;
        let words = thread_query.list_matched_words(&[&frequencies]);
        // A single letter, as in "X-Real-IP", is in almost any text.
        let is_significant = words.iter().any(|word| word.len() > 1);
        Ok(is_significant.then(|| (words, frequencies.into_iter().fold(0, u32::saturating_add))))
    })?;
    let mut files_by_words = BTreeMap::<_, Vec<_>>::new();
    for (path, (words, occurrence_count)) in files {
        files_by_words.entry(words).or_default().push((path, occurrence_count));
    }
    let (words, mut files) =
        files_by_words.into_iter().min_by_key(|(words, files)| (Reverse(words.len()), files.len()))?;
    if files.len() > 1 {
        return Some(Hint::ClosestFiles { paths: files.into_iter().map(|(path, _)| path).collect(), words });
    }
    let (path, occurrence_count) = files.pop()?;
    let weights = vec![1.0; query.terms.len()];
    let line = read_best_line(scope, &path, &mut query, &weights, deadline)?.text;
    Some(Hint::ClosestLine { path, words, occurrence_count, line })
}

/// What `examine` finds in each file, in path order. `None` unless every file was read, within `max_bytes` in all.
fn scan_files<T: Ord + Send>(
    scope: &SearchScope,
    trigram_query: &TrigramQuery,
    max_bytes: u64,
    deadline: &Deadline,
    examine: impl FnMut(&TextSource) -> Result<Option<T>> + Clone + Send + Sync,
) -> Option<Vec<(String, T)>> {
    let total_bytes = AtomicU64::new(0);
    let scan = Scan {
        walk: Walk::new(&scope.starts, IgnoreMode::Include, deadline),
        glob: None,
        trigram_query: Some(trigram_query),
    };
    let ((mut files, _), stats) = scan.run(
        || (Vec::new(), Scratch(examine.clone())),
        |(files, Scratch(examine)), entry, content| {
            // A file that the cache rules out counts too, so that the cache changes no hint.
            let size =
                if matches!(content, FileContent::Withheld) { 0 } else { entry.read_metadata()?.size.unwrap_or(0) };
            if total_bytes.fetch_add(size, Relaxed).saturating_add(size) <= max_bytes
                && let FileContent::Text(source) = content
                && let Some(found) = examine(source)?
            {
                files.push((entry.path(), found));
            }
            Ok(())
        },
        |_| true,
    );
    files.sort();
    let is_complete = stats.walk.errors.is_empty() && total_bytes.into_inner() <= max_bytes;
    (is_complete && stats.counts.searched_files > 0).then_some(files)
}
