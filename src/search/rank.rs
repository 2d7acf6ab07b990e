//! Ranked search: which words of a query a text holds, BM25 scores, and the line that shows why.
//!
//! Texts are not split into words. A regex finds where a stem could start, and only those words are stemmed.

use std::borrow::Cow;

use foldhash::HashMap;
use regex::bytes::{Regex, RegexBuilder};
use rust_stemmers::{Algorithm, Stemmer};

use super::error::SearchError;
use super::truncation::truncate_around;
use crate::base::Result;
use crate::content::fold::{self, is_cyrillic, is_spaceless, is_word_part};
use crate::content::secrets::Replacement;
use crate::content::trigram::TrigramQuery;
use crate::content::{ChunkReader, count_newlines};

const MAX_TERMS: usize = 64;

/// The words of a question that say nothing about its subject.
const STOP_WORDS: &str = "a about all am an and any anything are as at be been but by can could did do does for from \
    had has have how i if in into is it its me my of on or our s say says should so t tell than that the their them \
    there these they this those to us was we were what when where which who whom why will with would you your";
/// Dropped too when other words remain: "which documents mention the lease".
const SEARCH_WORDS: &str = "document documents file files find mention mentioned mentions page pages please show";

#[derive(Clone)]
pub struct Term {
    /// As the query has it, in lower case.
    pub word: String,
    pub folded: String,
    stem: String,
}

/// A clone has scratch space of its own, so each thread should have one.
#[derive(Clone)]
pub struct Query {
    pub terms: Vec<Term>,
    pub trigram_query: TrigramQuery,
    starts: Regex,
    term_of_word: HashMap<String, Option<usize>>,
}

/// How often each term of the query occurs.
pub type TermFrequencies = Vec<u32>;

impl Query {
    pub fn parse(query: &str) -> Result<Self> {
        let mut words = split_words(&query.to_lowercase());
        for common in [STOP_WORDS, SEARCH_WORDS] {
            let is_common = |word: &String| common.split(' ').any(|common| common == word);
            if !words.iter().all(is_common) {
                words.retain(|word| !is_common(word));
            }
        }
        let mut terms: Vec<Term> = Vec::new();
        for word in words {
            let folded = fold::normalize_words(&word).to_ascii_lowercase();
            let stem = stem_word(&folded);
            if !stem.is_empty() && terms.iter().all(|term| term.stem != stem) {
                terms.push(Term { word, folded, stem });
            }
            if terms.len() > MAX_TERMS {
                return Err(SearchError::TooManyWords { max_words: MAX_TERMS }.into());
            }
        }
        if terms.is_empty() {
            return Err(SearchError::EmptyQuery { query: query.into() }.into());
        }
        let prefixes: Vec<&str> = terms.iter().map(Term::prefix).collect();
        let starts = prefixes.iter().map(|prefix| regex::escape(prefix)).collect::<Vec<_>>().join("|");
        let starts = RegexBuilder::new(&starts).unicode(false).case_insensitive(true).build().expect("escaped text");
        let trigram_query =
            TrigramQuery::Any(prefixes.iter().map(|prefix| TrigramQuery::from_text(prefix.as_bytes())).collect());
        Ok(Self { terms, trigram_query, starts, term_of_word: HashMap::default() })
    }

    pub fn empty_frequencies(&self) -> TermFrequencies {
        vec![0; self.terms.len()]
    }

    pub fn count_terms(&mut self, text: &str) -> TermFrequencies {
        let mut frequencies = self.empty_frequencies();
        self.for_each_match(&fold::normalize_words(text), |term, _| {
            frequencies[term] = frequencies[term].saturating_add(1)
        });
        frequencies
    }

    /// Of a whole text, with its length. That is the length before redaction, which does not depend on the hits.
    pub fn count_terms_in_chunks(&mut self, mut chunks: ChunkReader) -> Result<(TermFrequencies, u64)> {
        let (mut total, mut len) = (self.empty_frequencies(), 0);
        while let Some(chunk) = chunks.next_lines()? {
            len += chunk.unredacted().len() as u64;
            let (frequencies, _) = chunk.scan(Replacement::Placeholder, |text, probe| {
                let mut frequencies = total.clone();
                let folded = fold::normalize_words(text);
                self.for_each_match(&folded, |term, position| {
                    frequencies[term] = frequencies[term].saturating_add(1);
                    match folded {
                        Cow::Borrowed(_) => probe.check_match(position..position + 1),
                        Cow::Owned(_) => probe.check_folded_match(&folded, position..position + 1),
                    }
                });
                frequencies
            });
            total = frequencies;
        }
        Ok((total, len))
    }

    /// The query's words that occur by any of `frequency_lists`.
    pub fn list_matched_words(&self, frequency_lists: &[&TermFrequencies]) -> Vec<String> {
        let occurs = |term: usize| frequency_lists.iter().any(|frequencies| frequencies[term] > 0);
        self.terms.iter().enumerate().filter(|(index, _)| occurs(*index)).map(|(_, term)| term.word.clone()).collect()
    }

    /// Calls `visit` with the term and position of each occurrence in folded text.
    fn for_each_match(&mut self, text: &str, mut visit: impl FnMut(usize, usize)) {
        let mut offset = 0;
        while let Some(start) = self.starts.find_at(text.as_bytes(), offset).map(|hit| hit.start()) {
            let rest = &text[start..];
            let first = rest.chars().next().expect("no prefix is empty");
            offset = start + first.len_utf8();
            if is_spaceless(first) {
                for (index, term) in self.terms.iter().enumerate() {
                    if rest.starts_with(&term.stem) {
                        visit(index, start);
                    }
                }
                continue;
            }
            if text[..start]
                .chars()
                .next_back()
                .is_some_and(|last| is_word_part(last) && !is_word_boundary(last, first))
            {
                continue;
            }
            // No word is this long, and without a bound encoded data would be rescanned at every word boundary.
            let rest = &rest[..rest.floor_char_boundary(200)];
            let word = &rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())];
            let boundary =
                word.chars().zip(word.char_indices().skip(1)).find(|&(last, (_, next))| is_word_boundary(last, next));
            if let Some(term) = self.find_term(word).or_else(|| self.find_term(&word[..boundary?.1.0])) {
                visit(term, start);
            }
        }
    }

    fn find_term(&mut self, word: &str) -> Option<usize> {
        if let Some(&cached) = self.term_of_word.get(word) {
            return cached;
        }
        let stem = stem_word(&word.to_ascii_lowercase());
        let term = self.terms.iter().position(|term| term.stem == stem);
        if self.term_of_word.len() < 20_000 {
            self.term_of_word.insert(word.into(), term);
        }
        term
    }

    /// The first line with the highest total term weight, and its number.
    pub fn find_best_line(&mut self, mut chunks: ChunkReader, weights: &[f64]) -> Result<Option<(u64, String)>> {
        let (mut best, mut best_weight, mut lines_before) = (None, 0.0, 0);
        let max_weight: f64 = weights.iter().sum();
        while best_weight < max_weight
            && let Some(chunk) = chunks.next_lines()?
        {
            let text = chunk.redact(Replacement::Placeholder);
            let folded = fold::normalize_words(text);
            // The current line's end, the terms seen in it, and where the first of them is.
            let (mut line_end, mut term_mask, mut first, mut best_position) = (0, 0u64, 0, None);
            self.for_each_match(&folded, |term, position| {
                if position >= line_end {
                    (line_end, term_mask, first) =
                        (folded[position..].find('\n').map_or(folded.len(), |end| position + end), 0, position);
                }
                term_mask |= 1 << term;
                let weight = weights
                    .iter()
                    .enumerate()
                    .filter(|(term, _)| term_mask >> term & 1 == 1)
                    .map(|(_, weight)| weight)
                    .sum();
                if weight > best_weight {
                    (best_weight, best_position) = (weight, Some(first));
                }
            });
            if let Some(position) = best_position {
                let index = count_newlines(&folded[..position]);
                let line = text.split('\n').nth(index as usize).unwrap_or_default();
                // Folding keeps the number of characters nearly as it is, but not the number of bytes.
                let column = folded[..position].chars().rev().take_while(|&c| c != '\n').count();
                let focus = line.char_indices().nth(column).map_or(line.len(), |(focus, _)| focus);
                best = Some((lines_before + index + 1, truncate_around(line, focus).trim().to_owned()));
            }
            lines_before += count_newlines(text);
        }
        Ok(best)
    }
}

impl Term {
    /// What every form of the word starts with. Stemming rewrites some endings: policy to polici, hoping to hope.
    fn prefix(&self) -> &str {
        let shared =
            self.stem.chars().zip(self.folded.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
        let prefix = &self.stem[..shared];
        let rewritten =
            shared == self.stem.len() && shared > 3 && (prefix.ends_with(['i', 'e']) || prefix.ends_with("bl"));
        if prefix.is_empty() { &self.folded } else { &prefix[..shared - usize::from(rewritten)] }
    }
}

/// Words, and overlapping pairs of characters for scripts without spaces.
fn split_words(query: &str) -> Vec<String> {
    let mut words: Vec<String> =
        query.split(|c| !is_word_part(c)).filter(|word| !word.is_empty()).map(Into::into).collect();
    for run in fold::normalize_words(query).split(|c| !is_spaceless(c)).filter(|run| !run.is_empty()) {
        let run: Vec<char> = run.chars().collect();
        words.extend(run.windows(run.len().min(2)).map(String::from_iter));
    }
    words
}

fn stem_word(word: &str) -> String {
    let language = if word.starts_with(is_cyrillic) { Algorithm::Russian } else { Algorithm::English };
    Stemmer::create(language).stem(word).into()
}

/// Where `leaseTerms` and `report2024` divide.
fn is_word_boundary(last: char, next: char) -> bool {
    (last.is_ascii_lowercase() && next.is_ascii_uppercase()) || last.is_ascii_digit() != next.is_ascii_digit()
}

pub struct Bm25 {
    /// The inverse document frequency of each term.
    pub weights: Vec<f64>,
    average_len: f64,
}

impl Bm25 {
    /// `document_frequencies` has, for each term, how many of the `text_count` texts contain it.
    pub fn new(text_count: usize, total_len: u64, document_frequencies: impl IntoIterator<Item = usize>) -> Self {
        let weight = |frequency: usize| {
            (1.0 + (text_count.saturating_sub(frequency) as f64 + 0.5) / (frequency as f64 + 0.5)).ln()
        };
        Self {
            weights: document_frequencies.into_iter().map(weight).collect(),
            average_len: (total_len as f64 / text_count.max(1) as f64).max(1.0),
        }
    }

    /// A term in the `title` counts as several in the body. More distinct terms outrank repeats of one.
    pub fn score(&self, body: &TermFrequencies, len: u64, title: &TermFrequencies) -> f64 {
        const K1: f64 = 1.2;
        const B: f64 = 0.75;
        const TITLE_BOOST: f64 = 5.0;
        let norm = 1.0 - B + B * len as f64 / self.average_len;
        let (mut score, mut matched_count) = (0.0, 0.0);
        for ((weight, &body), &title) in self.weights.iter().zip(body).zip(title) {
            let frequency = f64::from(body) / norm + TITLE_BOOST * f64::from(title.min(1));
            score += weight * frequency * (K1 + 1.0) / (frequency + K1);
            matched_count += f64::from(frequency > 0.0);
        }
        score * matched_count / self.weights.len() as f64
    }
}
