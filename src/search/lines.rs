//! Counts the lines that match a pattern, and keeps the few that will be shown.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use super::multiline::{MultilineMatch, MultilineMatcher};
use super::pattern::{MatchingLines, Pattern};
use super::truncation::truncate_around;
use crate::base::{Deadline, Error, Result};
use crate::content::find_start_of_last_lines;
use crate::content::{ChunkReader, TextSource, count_newlines};

/// Of a longer match across lines, only the first lines are shown.
const MAX_SHOWN_LINES: usize = 20;

pub struct Hit {
    pub line: u64,
    /// The last line of a match across lines.
    pub end_line: Option<u64>,
    pub text: String,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

pub struct LineSearch<'a> {
    pub pattern: &'a Pattern,
    /// Which of the matching lines to keep, counted from 0.
    pub keep: Range<usize>,
    pub context: usize,
    /// Whether to continue counting once they are kept.
    pub count_all: bool,
}

#[derive(Default)]
pub struct LineMatches {
    pub count: usize,
    pub hits: Vec<Hit>,
    /// Why the search ended early.
    pub failure: Option<Error>,
    newlines: u64,
}

impl LineSearch<'_> {
    pub fn run(&self, source: &TextSource, deadline: &Deadline) -> LineMatches {
        if let Some(matcher) = self.pattern.as_multiline() {
            return self.scan_multiline(matcher, source.read_chunks(deadline), deadline);
        }
        // Most files have no match, and decoding them and numbering their lines would be wasted.
        if self.pattern.rules_out(source) {
            return LineMatches::default();
        }
        // Each part must keep all that could be shown, and context would have to cross their boundaries.
        if self.context > 0 || !self.count_all || self.keep.end > 10_000 {
            return self.scan(source.read_chunks(deadline), false);
        }
        let caller = std::thread::current().id();
        let parts = source.map_partitions(deadline, |chunks| match std::thread::current().id() == caller {
            true => LineSearch { keep: 0..self.keep.end, ..*self }.scan(chunks, false),
            false => LineSearch { pattern: &self.pattern.clone(), keep: 0..self.keep.end, ..*self }.scan(chunks, true),
        });
        let mut merged = LineMatches::default();
        for part in parts {
            // Line numbers after an unfinished part are unknown.
            if merged.failure.is_none() {
                let kept = (merged.count..).zip(part.hits).filter(|(index, _)| self.keep.contains(index));
                merged.hits.extend(kept.map(|(_, hit)| Hit { line: hit.line + merged.newlines, ..hit }));
                merged.failure = part.failure;
            }
            merged.count += part.count;
            merged.newlines += part.newlines;
        }
        merged
    }

    fn scan(&self, chunks: ChunkReader, is_part: bool) -> LineMatches {
        let mut matches = LineMatches::default();
        matches.failure = self.scan_into(chunks, is_part, &mut matches).err();
        matches
    }

    fn scan_into(&self, mut chunks: ChunkReader, is_part: bool, matches: &mut LineMatches) -> Result<()> {
        let mut earlier_lines = VecDeque::new();
        while let Some(chunk) = chunks.next_lines()? {
            let is_last = chunk.is_last;
            let ((count, kept_lines), text) = self.pattern.scan_chunk(chunk, |lines| self.select_lines(lines, matches));
            for hit in matches.hits.iter_mut().rev().take_while(|hit| hit.after.len() < self.context) {
                hit.after
                    .extend(text.lines().take(self.context - hit.after.len()).map(|line| truncate_around(line, 0)));
            }
            let mut counted = 0;
            for line in kept_lines {
                matches.newlines += count_newlines(&text[counted..line.start]);
                counted = line.start;
                let (before, after) = self.get_context(text, &line, &earlier_lines);
                let line = text[line].trim_end_matches('\r');
                let text = truncate_around(line, self.pattern.find(line).unwrap_or(0));
                matches.hits.push(Hit { line: matches.newlines + 1, end_line: None, text, before, after });
            }
            matches.count = count;
            if matches.count < self.keep.end && (is_part || !is_last) {
                matches.newlines += count_newlines(&text[counted..]);
                let last_lines: Vec<_> = text.lines().rev().take(self.context).collect();
                earlier_lines.extend(last_lines.into_iter().rev().map(|line| truncate_around(line, 0)));
                earlier_lines.drain(..earlier_lines.len().saturating_sub(self.context));
            } else if !self.count_all && matches.hits.last().is_none_or(|hit| hit.after.len() == self.context) {
                break;
            }
        }
        Ok(())
    }

    /// The count after this chunk, and its lines to keep. All that could be shown goes to the probe.
    fn select_lines(&self, lines: &mut MatchingLines, matches: &LineMatches) -> (usize, Vec<Range<usize>>) {
        let (mut count, mut kept_lines) = (matches.count, Vec::new());
        while (self.count_all || count < self.keep.end)
            && let Some(line) = lines.next()
        {
            if self.keep.contains(&count) {
                lines.probe.check_lines(line.clone());
                kept_lines.push(line);
            }
            count += 1;
        }
        if self.context > 0 {
            if !kept_lines.is_empty() || matches.hits.last().is_some_and(|hit| hit.after.len() < self.context) {
                lines.probe.check_all();
            } else if count < self.keep.end {
                lines.probe.check_lines(find_start_of_last_lines(lines.text, self.context)..lines.text.len());
            }
        }
        (count, kept_lines)
    }

    /// The lines before and after `lines`. `earlier_lines` are those before `text`.
    fn get_context(
        &self,
        text: &str,
        lines: &Range<usize>,
        earlier_lines: &VecDeque<String>,
    ) -> (Vec<String>, Vec<String>) {
        let before = text[..lines.start].lines().rev().map(|line| truncate_around(line, 0));
        let mut before: Vec<_> = before.chain(earlier_lines.iter().rev().cloned()).take(self.context).collect();
        before.reverse();
        let following_text = text.get(lines.end + 1..).unwrap_or_default();
        (before, following_text.lines().take(self.context).map(|line| truncate_around(line, 0)).collect())
    }

    fn scan_multiline(&self, matcher: &MultilineMatcher, chunks: ChunkReader, deadline: &Deadline) -> LineMatches {
        let mut matches = LineMatches::default();
        let outcome = matcher.for_each_match(chunks, self.context, deadline, |matched| {
            if self.keep.contains(&matches.count) {
                matches.hits.push(self.build_multiline_hit(&matched));
            }
            matches.count += 1;
            if self.count_all || matches.count < self.keep.end {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        LineMatches { failure: outcome.err(), ..matches }
    }

    fn build_multiline_hit(&self, matched: &MultilineMatch) -> Hit {
        let (before, after) = self.get_context(matched.window, &matched.lines, &VecDeque::new());
        let lines = &matched.window[matched.lines.clone()];
        let mut focus = matched.start - matched.lines.start;
        let shown_lines = lines.split('\n').take(MAX_SHOWN_LINES);
        let shown_lines: Vec<_> =
            shown_lines.map(|line| truncate_around(line.trim_end_matches('\r'), std::mem::take(&mut focus))).collect();
        let newline_count = count_newlines(lines);
        let ellipsis = if newline_count >= MAX_SHOWN_LINES as u64 { "…" } else { "" };
        let end_line = (newline_count > 0).then_some(matched.line_number + newline_count);
        Hit { line: matched.line_number, end_line, text: shown_lines.join("\n") + ellipsis, before, after }
    }
}
