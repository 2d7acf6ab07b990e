//! A range of lines, counted from the start or the end of a text.

use super::lines;
use super::source::TextSource;
use crate::base::{Deadline, Result};

/// Lines count from 1, or from the end if negative, and `end` is inclusive.
#[derive(Clone, Copy)]
pub struct LineRange {
    pub start: i64,
    pub end: Option<i64>,
    /// Characters to skip in the first line.
    pub offset: usize,
}

impl LineRange {
    /// The first `line_count` lines, or with `None` all lines.
    pub fn from_start(line_count: Option<u64>) -> Self {
        Self { start: 1, end: line_count.map(|line_count| line_count as i64), offset: 0 }
    }
}

#[derive(Default)]
pub struct LineExcerpt {
    pub text: String,
    /// Negative, counting from the end, if the number of lines is not known.
    pub start_line: i64,
    pub offset: usize,
    /// Absent if counting would take a long scan.
    pub total_lines: Option<u64>,
    /// `max_bytes` ended it before the range did.
    pub is_truncated: bool,
}

pub fn read_excerpt(
    source: &TextSource,
    range: LineRange,
    max_bytes: usize,
    deadline: &Deadline,
) -> Result<LineExcerpt> {
    let LineRange { mut start, mut end, offset } = range;
    let mut total_lines = lines::count_lines_if_quick(source, deadline);
    let can_seek = total_lines.is_none() && source.is_seekable() && start < 0 && end.is_none_or(|end| end < 0);
    let last_lines = if can_seek { lines::seek_last_lines(source, start.unsigned_abs(), deadline)? } else { None };
    if last_lines.is_none() && (start < 0 || end.is_some_and(|end| end < 0)) {
        let line_count = total_lines.map_or_else(|| lines::count_lines(source, deadline), Ok)?;
        let count_from_start = |line: i64| if line < 0 { line_count as i64 + 1 + line } else { line };
        (start, end, total_lines) = (count_from_start(start).max(1), end.map(count_from_start), Some(line_count));
    }
    let line_count = end.map_or(u64::MAX, |end| (end - start + 1).max(0) as u64);
    let (chunks, skipped_lines) = last_lines.unwrap_or_else(|| (source.read_chunks(deadline), start as u64 - 1));
    let slice = lines::read_lines(chunks, skipped_lines, offset, line_count, max_bytes)?;
    if slice.is_last && start > 0 && !slice.text.is_empty() {
        total_lines.get_or_insert(skipped_lines + slice.text.split_inclusive('\n').count() as u64);
    }
    Ok(LineExcerpt { text: slice.text, start_line: start, offset, total_lines, is_truncated: slice.is_truncated })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::RawContent;

    #[test]
    fn counts_lines_from_either_end() {
        let source = TextSource::sniff(RawContent::from_vec("one\ntwo\nthree".into()), "a.txt").unwrap();
        let cases = [((2, Some(2), 1), "wo\n", 2), ((-2, None, 0), "two\nthree", 2), ((-9, Some(-3), 0), "one\n", 1)];
        for ((start, end, offset), text, start_line) in cases {
            let range = LineRange { start, end, offset };
            let excerpt = read_excerpt(&source, range, 100, &Deadline::unbounded(Default::default())).unwrap();
            assert_eq!((excerpt.text.as_str(), excerpt.start_line, excerpt.total_lines), (text, start_line, Some(3)));
        }
    }
}
