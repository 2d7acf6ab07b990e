//! Visits the lines of a text, and says which of them a filter selects.

use std::ops::{ControlFlow, Range};

use crate::base::Result;
use crate::content::ChunkReader;
use crate::content::secrets::Replacement;
use crate::search::pattern::Pattern;

/// Secrets become placeholders, because a marker has a space and would split a field.
#[derive(Clone, Copy)]
pub enum LineSelection<'a> {
    All,
    /// Every line as it is stored. No text of it may be returned.
    AllUnredacted,
    /// The lines that match a single-line pattern.
    Matching(&'a Pattern),
    /// The same lines, with only the secrets replaced that could affect a match. No text of them may be returned.
    MatchingUnredacted(&'a Pattern),
    /// The lines with these numbers, in ascending order.
    Numbered(&'a [Range<u64>]),
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    /// Counted from 1.
    pub number: u64,
    pub is_selected: bool,
}

/// Returns the number of lines, or `None` if `visit` stopped the scan.
pub fn scan_lines(
    mut chunks: ChunkReader,
    selection: LineSelection,
    mut visit: impl FnMut(Line) -> ControlFlow<()>,
) -> Result<Option<u64>> {
    let mut number = 0;
    while let Some(chunk) = chunks.next_lines()? {
        let (match_starts, text) = match selection {
            LineSelection::AllUnredacted => (Vec::new(), chunk.unredacted()),
            LineSelection::Matching(pattern) => pattern.scan_chunk(chunk, |lines| {
                lines.probe.check_all();
                lines.map(|line| line.start).collect()
            }),
            LineSelection::MatchingUnredacted(pattern) => {
                pattern.scan_chunk(chunk, |lines| lines.map(|line| line.start).collect())
            }
            LineSelection::All | LineSelection::Numbered(_) => (Vec::new(), chunk.redact(Replacement::Placeholder)),
        };
        let mut match_starts = match_starts.into_iter().peekable();
        let unterminated_end = (!text.ends_with('\n')).then_some(text.len());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain(unterminated_end) {
            number += 1;
            let is_selected = match selection {
                LineSelection::All | LineSelection::AllUnredacted => true,
                LineSelection::Matching(_) | LineSelection::MatchingUnredacted(_) => {
                    match_starts.next_if(|match_start| *match_start <= end).is_some()
                }
                LineSelection::Numbered(ranges) => ranges
                    .get(ranges.partition_point(|range| range.end <= number))
                    .is_some_and(|range| range.start <= number),
            };
            let line = &text[start..end];
            if visit(Line { text: line.strip_suffix('\r').unwrap_or(line), number, is_selected }).is_break() {
                return Ok(None);
            }
            start = end + 1;
        }
    }
    Ok(Some(number))
}
