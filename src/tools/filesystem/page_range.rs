//! The `pages` argument, and the lines that it selects.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::phrase::format_count;
use crate::base::{Error, ErrorCode, Result};
use crate::content::excerpt::LineRange;
use crate::content::{TextSource, count_newlines};

/// `12`, `3-5` or `3-`. Pages count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct PageRange {
    pub first: usize,
    /// `None` for the last page of the file.
    pub last: Option<usize>,
}

impl TryFrom<String> for PageRange {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected one page or one ascending range, counted from 1, such as \"12\" or \"3-5\"")
    }
}

impl PageRange {
    pub const ALL: Self = Self { first: 1, last: None };

    fn parse(text: &str) -> Option<Self> {
        let parse_page = |text: &str| text.trim().parse::<u32>().ok().map(|page| page as usize);
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let first = parse_page(first).filter(|&page| page > 0)?;
        if last.trim().is_empty() {
            return Some(Self { first, last: None });
        }
        Some(Self { first, last: Some(parse_page(last).filter(|&last| last >= first)?) })
    }

    pub fn to_range(self) -> RangeInclusive<usize> {
        self.first..=self.last.unwrap_or(usize::MAX)
    }

    /// The argument that selects the pages of this range from `first` on.
    pub fn format_from(self, first: usize) -> String {
        format!("{first}-{}", self.last.map(|last| last.to_string()).unwrap_or_default())
    }

    pub fn build_past_end_error(self, path: &str, page_count: usize, page_noun: &str) -> Error {
        let (first, page_count) = (self.first, format_count(page_count, page_noun));
        ErrorCode::InvalidArgument.error(format!("pages starts at {first}, but {path} has only {page_count}."))
    }

    /// The part of `range` that is on these pages, whose end is where a negative line counts from.
    /// `None` if `source` has no pages.
    pub fn restrict_lines(self, range: LineRange, path: &str, source: &TextSource) -> Result<Option<LineRange>> {
        let Some(document) = source.document.as_ref().filter(|document| !document.page_starts.is_empty()) else {
            return Ok(None);
        };
        let Some(&first_line) = document.page_starts.get(self.first - 1) else {
            return Err(self.build_past_end_error(path, document.page_starts.len(), source.get_page_noun()));
        };
        let last_line = match self.last.and_then(|last| document.page_starts.get(last)) {
            Some(next_page_start) => next_page_start - 1,
            None => count_newlines(&document.text),
        } as i64;
        let count_from_start = |line: i64| if line < 0 { last_line + 1 + line } else { line };
        let start = count_from_start(range.start).max(first_line as i64);
        let end = range.end.map_or(last_line, count_from_start).min(last_line);
        Ok(Some(LineRange { start, end: Some(end.max(0)), ..range }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_pages_and_ranges() {
        for (text, first, last) in [("12", 12, Some(12)), (" 3 - 5", 3, Some(5)), ("3–3", 3, Some(3)), ("3-", 3, None)]
        {
            assert_eq!(PageRange::parse(text), Some(PageRange { first, last }), "{text}");
        }
        for text in ["", "0", "-1", "5-3", "1,3", "iv", "99999999999"] {
            assert_eq!(PageRange::parse(text), None, "{text}");
        }
    }
}
