//! Matches a regex across lines, in a window that keeps only as many lines as a match can span.

use std::ops::{ControlFlow, Range};

use memchr::{memchr, memrchr};
use regex::bytes::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::error::SearchError;
use crate::base::{Deadline, Result};
use crate::content::MAX_LINE_BYTES;
use crate::content::find_start_of_last_lines;
use crate::content::secrets::Replacement;
use crate::content::{ChunkReader, count_newlines};

#[derive(Clone)]
pub struct MultilineMatcher {
    regex: Regex,
    /// The most line ends in one match. `None` if there is no bound, in which case the whole text is held in memory.
    max_newlines: Option<usize>,
    /// What the searched text has in place of a secret.
    replacement: Replacement,
}

pub struct MultilineMatch<'a> {
    /// Redacted text that includes the requested lines of context.
    pub window: &'a str,
    /// The whole lines that the match overlaps, without the last `\n`.
    pub lines: Range<usize>,
    /// Where the match starts in `window`.
    pub start: usize,
    /// Of the first line, from 1.
    pub line_number: u64,
}

impl MultilineMatcher {
    pub(super) fn new(regex: Regex, hir: &Hir, replacement: Replacement) -> Self {
        Self { regex, max_newlines: count_max_newlines(hir), replacement }
    }

    pub(super) fn find(&self, text: &str) -> Option<usize> {
        Some(self.regex.find(text.as_bytes())?.start())
    }

    /// Visits the matches in order. They do not overlap, and at most one starts on each line.
    pub fn for_each_match(
        &self,
        mut chunks: ChunkReader,
        context_lines: usize,
        deadline: &Deadline,
        mut visit: impl FnMut(MultilineMatch) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut window = String::new();
        // Where the search resumes, and the offset and number of a line that starts no later than that.
        let (mut position, mut line_start, mut line_number) = (0, 0, 1);
        loop {
            let next_text = chunks.next_lines()?.map(|chunk| chunk.redact(self.replacement));
            if window.len() + next_text.map_or(0, str::len) > MAX_LINE_BYTES {
                return Err(SearchError::MultilineWindowTooLarge { max_bytes: MAX_LINE_BYTES }.into());
            }
            window.extend(next_text);
            // A match that starts later could still be changed by text that is not read yet.
            let decided_end = match (next_text, self.max_newlines) {
                (None, _) => window.len(),
                (Some(_), Some(newlines)) => find_start_of_last_lines(&window, newlines + context_lines + 1),
                (Some(_), None) => continue,
            };
            while position < decided_end
                && let Some(found) = self.regex.find_at(window.as_bytes(), position)
                && found.start() < decided_end
            {
                deadline.check()?;
                let bytes = window.as_bytes();
                let first_line = memrchr(b'\n', &bytes[..found.start()]).map_or(0, |newline| newline + 1);
                let last_byte = found.end().saturating_sub(1).max(found.start());
                let find_line_end = |from: usize| memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |end| from + end);
                line_number += count_newlines(&window[line_start..first_line]);
                line_start = first_line;
                position = found.end().max(find_line_end(found.start()) + 1);
                let lines = first_line..find_line_end(last_byte);
                if visit(MultilineMatch { window: &window, lines, start: found.start(), line_number }).is_break() {
                    return Ok(());
                }
            }
            if next_text.is_none() {
                return Ok(());
            }
            let dropped_bytes = find_start_of_last_lines(&window[..decided_end], context_lines);
            line_number += count_newlines(&window[line_start..decided_end]);
            line_start = decided_end - dropped_bytes;
            position = position.max(decided_end) - dropped_bytes;
            window.drain(..dropped_bytes);
        }
    }
}

fn count_max_newlines(hir: &Hir) -> Option<usize> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(0),
        HirKind::Literal(literal) => Some(memchr::memchr_iter(b'\n', &literal.0).count()),
        HirKind::Class(Class::Unicode(class)) => {
            Some(class.iter().any(|r| r.start() <= '\n' && '\n' <= r.end()).into())
        }
        HirKind::Class(Class::Bytes(class)) => {
            Some(class.iter().any(|r| r.start() <= b'\n' && b'\n' <= r.end()).into())
        }
        HirKind::Capture(capture) => count_max_newlines(&capture.sub),
        HirKind::Repetition(repetition) => match count_max_newlines(&repetition.sub)? {
            0 => Some(0),
            newlines => newlines.checked_mul(repetition.max? as usize),
        },
        HirKind::Concat(parts) => parts.iter().map(count_max_newlines).sum(),
        HirKind::Alternation(parts) => parts.iter().try_fold(0, |max, part| Some(count_max_newlines(part)?.max(max))),
    }
}
