//! A range of lines in a result, and where it ends after truncation.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::omission_text::{ALL_PAGES, describe_whole_text, is_text_complete, report_omissions};
use crate::base::Result;
use crate::base::phrase::format_count;
use crate::content::document::Document;
use crate::content::excerpt::{LineExcerpt, LineRange, read_excerpt};
use crate::content::{TextSource, count_newlines};
use crate::fs::ResolvedPath;
use crate::hints::{self, FileLength, FilePreview};
use crate::tool_api::{
    Boundary, Context, Continuation, FileText, TextWriter, Truncatable, find_prefix_end, measure_escaped,
};

#[derive(Default, Serialize, JsonSchema)]
pub struct Excerpt {
    /// The text of the lines.
    pub content: FileText,
    /// The number of the first line. Negative, counting from the end, if the number of lines is not known.
    pub start_line: i64,
    /// The number of the last line.
    pub end_line: i64,
    /// The number of lines in the file. Absent if counting would take a long scan.
    pub total_lines: Option<u64>,
    /// The data rows of a small CSV or TSV file, below its header.
    rows: Option<u64>,
    /// The number of pages or slides in the document.
    pub page_count: Option<usize>,
    /// The pages or slides that the content is on.
    page_starts: Option<Vec<PageStart>>,
    /// Set for any document.
    #[serde(skip)]
    document_page_noun: Option<&'static str>,
    #[serde(skip)]
    has_omissions: bool,
    #[serde(skip)]
    offset: usize,
    /// `result_bytes` ended it before the range did.
    #[serde(skip)]
    pub is_truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct PageStart {
    /// The number of the page or slide, counted from 1.
    page: usize,
    /// The line on which it starts.
    line: i64,
}

impl Excerpt {
    pub fn read(file: &ResolvedPath, source: &TextSource, range: LineRange, cx: &Context) -> Result<Self> {
        report_omissions(file, source, find_pages(source, range), cx);
        // More than fits, so that `truncate_to` always makes the cut, at the end of a line.
        let max_bytes = cx.limits().result_bytes + 1;
        let lines =
            read_excerpt(source, range, max_bytes, &cx.deadline).map_err(|error| file.add_read_context(error))?;
        let mut excerpt = Self::new(lines, hints::count_data_rows(file, source, &cx.deadline));
        excerpt.has_omissions = !is_text_complete(source);
        if let Some(document) = &source.document {
            excerpt.add_pages(document, source.get_page_noun());
        }
        Ok(excerpt)
    }

    fn add_pages(&mut self, document: &Document, page_noun: &'static str) {
        self.document_page_noun = Some(page_noun);
        if document.total_page_count.is_some() {
            self.total_lines = None;
        }
        if document.page_starts.is_empty() {
            return;
        }
        self.page_count = Some(document.total_page_count.unwrap_or(document.page_starts.len()));
        let first_page = document.get_page_number(self.start_line as u64).unwrap_or(1);
        let page_starts = (1..).zip(&document.page_starts).skip(first_page - 1);
        let page_starts = page_starts.map(|(page, &line)| PageStart { page, line: line as i64 });
        self.page_starts = Some(page_starts.take_while(|start| start.line <= self.end_line).collect());
    }

    /// Moves the lines out of `preview`.
    pub fn from_preview(preview: &mut FilePreview) -> Option<Self> {
        let rows = if let Some(FileLength::DataRows(rows)) = preview.length { Some(rows) } else { None };
        Some(Self::new(preview.excerpt.take()?, rows))
    }

    fn new(
        LineExcerpt { text, start_line, offset, total_lines, is_truncated }: LineExcerpt,
        rows: Option<u64>,
    ) -> Self {
        let end_line = compute_end_line(start_line, &text);
        Self {
            content: FileText(text),
            start_line,
            end_line,
            total_lines,
            rows,
            offset,
            is_truncated,
            ..Self::default()
        }
    }

    fn is_whole_file(&self) -> bool {
        self.start_line == 1 && self.offset == 0 && !self.is_truncated && self.total_lines == Some(self.end_line as u64)
    }

    /// The line, and the character in it, at which the rest starts.
    pub fn get_next_position(&self) -> (i64, usize) {
        let newline_count = count_newlines(&self.content);
        let last_line_chars = self.content.rsplit('\n').next().unwrap_or_default().chars().count();
        let skipped_chars = if newline_count == 0 { self.offset } else { 0 };
        (self.start_line + newline_count as i64, skipped_chars + last_line_chars)
    }

    pub fn get_continuation(&self) -> Option<Continuation> {
        let (line, offset) = self.get_next_position();
        let offset = if offset > 0 { offset.into() } else { Value::Null };
        self.is_truncated.then(|| vec![("start_line", line.into()), ("offset", offset)])
    }

    pub fn write_details(&self, text: &mut TextWriter) {
        match self.page_starts.as_deref() {
            Some(page_starts) if self.page_count > Some(1) => self.write_pages(page_starts, text),
            _ => text.write_block(&self.content),
        }
        if let Some(rows) = self.rows {
            text.write_line(format!("Not counting its header, it has {}.", format_count(rows, "data row")));
        }
    }

    /// Each page gets a block of its own, so that its label is not part of the text.
    fn write_pages(&self, page_starts: &[PageStart], text: &mut TextWriter) {
        let noun = self.document_page_noun.unwrap_or_default();
        let mut lines = self.content.split_inclusive('\n');
        for (index, PageStart { page, line }) in page_starts.iter().enumerate() {
            let first_line = self.start_line.max(*line);
            let next_line = page_starts.get(index + 1).map_or(self.end_line + 1, |next| next.line);
            let content: String = lines.by_ref().take((next_line - first_line) as usize).collect();
            text.write_line(format!("On {noun} {page}, from line {first_line}:"));
            text.write_block(content.trim_end_matches('\n'));
        }
    }

    /// ", on pages 3 to 5 of 40", or empty.
    fn format_page_clause(&self) -> String {
        let (Some(noun), Some(page_count @ 2..)) = (self.document_page_noun, self.page_count) else {
            return String::new();
        };
        match self.page_starts.as_deref().unwrap_or_default() {
            [] => String::new(),
            [only] => format!(", on {noun} {} of {page_count}", only.page),
            [first, .., last] => format!(", on {noun}s {} to {} of {page_count}", first.page, last.page),
        }
    }

    pub fn format_summary(&self, path: &str) -> String {
        let pages = self.format_page_clause();
        match self.total_lines.map(|total| format_count(total, "line")) {
            _ if self.total_lines == Some(0) && self.document_page_noun.is_some() => format!("{path} has no text."),
            _ if self.total_lines == Some(0) => format!("{path} is empty."),
            Some(total) if self.content.is_empty() => {
                format!("{path} has {total}, and none of them is in the range asked for.")
            }
            None if self.content.is_empty() => format!("{path} has no text in the range asked for."),
            Some(total) if self.is_whole_file() => {
                format!("Here is {}, {total}.", describe_whole_text(path, !self.has_omissions))
            }
            Some(total) => format!("Here is {path}, {} of its {total}{pages}.", self.describe_range()),
            None => format!("Here is {path}, {}{pages}.", self.describe_range()),
        }
    }

    fn describe_range(&self) -> String {
        let (start, end) = (self.start_line, self.end_line);
        let is_fragment = self.offset > 0 || (self.is_truncated && !self.content.ends_with('\n'));
        match start {
            ..0 => format!("lines {} to {} from the end", -start, -end),
            _ if start != end => format!("lines {start} to {end}"),
            _ if is_fragment => format!("part of line {start}"),
            _ => format!("line {start}"),
        }
    }
}

/// The pages that `range` is on.
fn find_pages(source: &TextSource, range: LineRange) -> RangeInclusive<usize> {
    let find_page = |line: i64| source.get_page_number(u64::try_from(line).ok()?);
    find_page(range.start).unwrap_or(*ALL_PAGES.start())..=range.end.and_then(find_page).unwrap_or(*ALL_PAGES.end())
}

fn compute_end_line(start_line: i64, text: &str) -> i64 {
    start_line + text.split_inclusive('\n').count() as i64 - 1
}

impl Truncatable for Excerpt {
    fn json_size(&self) -> usize {
        measure_escaped(&self.content)
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        let end = find_prefix_end(&self.content, max_bytes, Boundary::Line);
        self.is_truncated |= end < self.content.len();
        self.content.truncate(end);
        self.end_line = compute_end_line(self.start_line, &self.content);
        if let Some(page_starts) = &mut self.page_starts {
            page_starts.retain(|start| start.line <= self.end_line);
        }
    }
}
