//! The sections of a Markdown page that are about a query.

use crate::search::rank::{Bm25, Query};

const MAX_SECTION_COUNT: usize = 5;
/// A section with a smaller share of the best score is left out.
const MIN_SCORE_SHARE: f64 = 0.4;
/// A longer section is ranked in parts, so that a page without headings can be searched too.
const PART_BYTES: usize = 3000;
const MAX_HEADING_LEVEL: usize = 6;

/// The best sections, best first, each under its headings, and how many there are.
///
/// The page is read twice, so that memory does not grow with the number of sections.
pub fn select_best(markdown: &str, query: &mut Query) -> (String, usize) {
    let (mut has_term, mut document_frequencies) = (Vec::new(), vec![0; query.terms.len()]);
    for_each_section(markdown, |headings, body| {
        let (body_counts, heading_counts) =
            (query.count_terms(body), query.count_terms(headings.last().unwrap_or(&"")));
        let mut is_match = false;
        for (term, frequency) in document_frequencies.iter_mut().enumerate() {
            if body_counts[term] > 0 || heading_counts[term] > 0 {
                *frequency += 1;
                is_match = true;
            }
        }
        has_term.push(is_match);
    });
    let bm25 = Bm25::new(has_term.len(), markdown.len() as u64, document_frequencies);

    let mut has_term = has_term.into_iter();
    let mut ranked: Vec<(f64, Vec<&str>)> = Vec::new();
    for_each_section(markdown, |headings, body| {
        if has_term.next() != Some(true) {
            return;
        }
        let (body_counts, heading_counts) =
            (query.count_terms(body), query.count_terms(headings.last().unwrap_or(&"")));
        let score = bm25.score(&body_counts, body.len() as u64, &heading_counts);
        let rank = ranked.partition_point(|(other_score, _)| *other_score >= score);
        ranked.insert(rank, (score, [headings, &[body.trim_matches('\n')]].concat()));
        ranked.truncate(MAX_SECTION_COUNT);
    });
    let min_score = ranked.first().map_or(0.0, |(best_score, _)| best_score * MIN_SCORE_SHARE);
    ranked.retain(|(score, _)| *score > min_score);
    let texts: Vec<String> = ranked.iter().map(|(_, parts)| parts.join("\n\n")).collect();
    (texts.join("\n\n"), texts.len())
}

/// 0 for a line that is not a heading.
fn get_heading_level(line: &str) -> usize {
    let level = line.bytes().take(MAX_HEADING_LEVEL).take_while(|&byte| byte == b'#').count();
    if line[level..].starts_with(' ') { level } else { 0 }
}

/// Calls `visit` with the headings, outermost first, and the body of each section that is not blank.
fn for_each_section<'a>(markdown: &'a str, mut visit: impl FnMut(&[&'a str], &'a str)) {
    let mut headings = Vec::new();
    let (mut start, mut end, mut is_in_code) = (0, 0, false);
    // The empty line at the end closes the last section.
    for line in markdown.split_inclusive('\n').chain([""]) {
        is_in_code ^= line.trim_start().starts_with("```");
        let level = if is_in_code { 0 } else { get_heading_level(line) };
        let max_bytes = if line.trim().is_empty() { PART_BYTES } else { 3 * PART_BYTES };
        if level > 0 || (!is_in_code && end - start > max_bytes) || line.is_empty() {
            let body = &markdown[start..end];
            if !body.trim().is_empty() {
                visit(&headings, body);
            }
            start = end;
        }
        end += line.len();
        if level > 0 {
            headings.retain(|outer| (1..level).contains(&get_heading_level(outer)));
            headings.push(line.trim_end());
            start = end;
        }
    }
}
