//! The length and first lines of a file, for a call that did not request them. Small models would invent them.

use super::budget::MAX_SEARCHED_BYTES;
use crate::base::Deadline;
use crate::content::excerpt::{LineExcerpt, LineRange, read_excerpt};
use crate::content::format::is_table_name;
use crate::content::{TextSource, lines};
use crate::fs::ResolvedPath;
use crate::table::readers::csv::CsvStructure;
use crate::tool_api::Context;

/// Counting in a file of up to this size takes no noticeable time.
const MAX_TINY_BYTES: u64 = 250_000;
/// A file of up to this size is shown whole after a search of it that found nothing.
const MAX_SHOWN_BYTES: u64 = 1000;

#[derive(Clone, Copy)]
pub enum FileLength {
    Lines(u64),
    DataRows(u64),
}

pub struct FilePreview {
    pub path: String,
    pub length: Option<FileLength>,
    /// Only if `read_file` is enabled.
    pub excerpt: Option<LineExcerpt>,
}

/// Of a file that was listed as if it were a directory: its length and its first ten lines.
pub fn preview_listed_file(file: &ResolvedPath, deadline: &Deadline, cx: &Context) -> Option<FilePreview> {
    let source = open_plain_text(file, MAX_SEARCHED_BYTES, deadline, cx)?;
    let excerpt = read_start(&source, Some(10), cx);
    Some(FilePreview { path: file.label(), length: measure_length(file, &source, deadline), excerpt })
}

/// Of a file that a search with no match was about: its length, and all of it if it is short.
pub fn preview_searched_file(file: &ResolvedPath, deadline: &Deadline, cx: &Context) -> Option<FilePreview> {
    let source = open_plain_text(file, MAX_TINY_BYTES, deadline, cx).filter(is_tiny)?;
    let excerpt = if source.bytes.size() <= MAX_SHOWN_BYTES { read_start(&source, None, cx) } else { None };
    Some(FilePreview { path: file.label(), length: measure_length(file, &source, deadline), excerpt })
}

/// The data rows of a tiny table, if that number needs no caveat. Small models take its lines for its rows.
pub fn count_data_rows(file: &ResolvedPath, source: &TextSource, deadline: &Deadline) -> Option<u64> {
    if is_tiny(source) && source.document.is_none() { count_unambiguous_rows(file, source, deadline) } else { None }
}

pub fn count_lines_if_tiny(source: &TextSource, deadline: &Deadline) -> Option<u64> {
    if is_tiny(source) { lines::count_lines(source, deadline).ok() } else { None }
}

fn is_tiny(source: &TextSource) -> bool {
    source.bytes.size() <= MAX_TINY_BYTES && !source.is_gzip()
}

fn open_plain_text(file: &ResolvedPath, max_bytes: u64, deadline: &Deadline, cx: &Context) -> Option<TextSource> {
    let may_reveal = cx.is_tool_enabled("file_info") || cx.is_tool_enabled("read_file");
    if !may_reveal || file.entry_metadata().size? > max_bytes {
        return None;
    }
    file.open_text(deadline).ok().filter(|source| source.document.is_none())
}

fn read_start(source: &TextSource, line_count: Option<u64>, cx: &Context) -> Option<LineExcerpt> {
    if !cx.is_tool_enabled("read_file") {
        return None;
    }
    read_excerpt(source, LineRange::from_start(line_count), cx.limits().result_bytes + 1, &cx.deadline).ok()
}

fn measure_length(file: &ResolvedPath, source: &TextSource, deadline: &Deadline) -> Option<FileLength> {
    match count_unambiguous_rows(file, source, deadline) {
        Some(row_count) => Some(FileLength::DataRows(row_count)),
        None => lines::count_lines(source, deadline).ok().map(FileLength::Lines),
    }
}

fn count_unambiguous_rows(file: &ResolvedPath, source: &TextSource, deadline: &Deadline) -> Option<u64> {
    if !is_table_name(file.display_path()) {
        return None;
    }
    let structure = CsvStructure::detect(source, deadline).ok()?;
    let summary = structure.summarize(source, deadline).ok()?;
    let is_unambiguous = summary.excluded_rows.is_empty() && !structure.schema.has_generated_names;
    (summary.data_row_count > 0 && is_unambiguous).then_some(summary.data_row_count)
}
