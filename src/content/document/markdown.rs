//! Writes the Markdown of every document format, so that all of them mark structure in the same way.
//!
//! Text is never escaped, except for `|` in a table cell, because an escape would break a search for that text.

use super::error::Result;
use super::model::{Document, Omission, OmissionKind, check_text_length};
use crate::base::phrase::is_baseline_superscript;

/// The character formatting that changes meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub is_struck_out: bool,
    pub is_hidden: bool,
    pub position: TextPosition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TextPosition {
    #[default]
    Baseline,
    Superscript,
    Subscript,
}

/// The text of one paragraph or cell. Adjacent runs with an equal style are marked once.
#[derive(Clone, Debug, Default)]
pub struct InlineText {
    marked_text: String,
    run: String,
    style: TextStyle,
}

impl InlineText {
    pub fn push(&mut self, text: &str, style: TextStyle) {
        if style != self.style && !text.is_empty() {
            self.end_run();
            self.style = style;
        }
        self.run.push_str(text);
    }

    pub fn into_string(mut self) -> String {
        self.end_run();
        self.marked_text
    }

    /// White space stays outside the marks.
    fn end_run(&mut self) {
        let (run, style) = (std::mem::take(&mut self.run), self.style);
        let content = run.trim();
        if content.is_empty() || style == TextStyle::default() {
            return self.marked_text.push_str(&run);
        }
        let mut marked = match style.position {
            TextPosition::Baseline => content.to_owned(),
            TextPosition::Superscript => format_superscript(content, &self.marked_text),
            TextPosition::Subscript => format!("_{}", parenthesize(content)),
        };
        if style.is_struck_out {
            marked = format!("~~{marked}~~");
        }
        if style.is_hidden {
            marked = format!("[Hidden: {marked}]");
        }
        let content_start = run.len() - run.trim_start().len();
        self.marked_text.extend([&run[..content_start], &marked, &run[content_start + content.len()..]]);
    }
}

fn format_superscript(content: &str, preceding_text: &str) -> String {
    if is_baseline_superscript(content, preceding_text) {
        return content.into();
    }
    format!("^{}", parenthesize(content))
}

/// Puts parentheses around an operand that is more than one number or name.
pub fn parenthesize(operand: &str) -> String {
    let unsigned = operand.strip_prefix(['-', '−']).unwrap_or(operand);
    let is_atomic = unsigned.chars().count() <= 1 || unsigned.chars().all(|c| c.is_alphanumeric() || c == '.');
    if is_atomic { operand.into() } else { format!("({operand})") }
}

/// Blocks are separated by a blank line, and the items of a list are not. Empty blocks are left out.
#[derive(Default)]
pub struct MarkdownWriter {
    document: Document,
    /// The number of lines in the first `counted_bytes` of the text.
    line_count: u64,
    counted_bytes: usize,
    is_in_list: bool,
}

impl MarkdownWriter {
    /// Call before the content of each page or slide, the first included.
    pub fn start_page(&mut self) {
        let text = &mut self.document.text;
        if !self.document.page_starts.is_empty() {
            // This also gives an empty page its line.
            text.push('\n');
        }
        self.line_count += memchr::memchr_iter(b'\n', &text.as_bytes()[self.counted_bytes..]).count() as u64;
        self.counted_bytes = text.len();
        self.document.page_starts.push(self.line_count + 1);
        self.is_in_list = false;
    }

    /// Records an omission on the current page, if the format has pages.
    pub fn add_omission(&mut self, kind: OmissionKind) {
        let omission = Omission { kind, page: Some(self.document.page_starts.len()).filter(|&page| page > 0) };
        if self.document.omissions.last() != Some(&omission) {
            self.document.omissions.push(omission);
        }
    }

    /// See [`Document::add_attachment`].
    pub fn add_attachment(&mut self, name: &str, bytes: Vec<u8>) -> String {
        self.document.add_attachment(name, bytes)
    }

    /// `level` counts from 1.
    pub fn write_heading(&mut self, level: usize, text: &str) -> Result<()> {
        self.write_block(&format!("{} ", "#".repeat(level.clamp(1, 6))), "", &collapse_white_space(text), false)
    }

    /// Line breaks in `text` are kept.
    pub fn write_paragraph(&mut self, text: &str) -> Result<()> {
        self.write_block("", "", text.trim(), false)
    }

    /// `depth` counts from 0. `marker` is `-`, or the number as the document shows it, such as `7.1` or `(a)`.
    pub fn write_list_item(&mut self, depth: usize, marker: &str, text: &str) -> Result<()> {
        let indentation = "  ".repeat(depth.min(16));
        self.write_block(&format!("{indentation}{marker} "), &format!("{indentation}  "), text.trim(), true)
    }

    /// Content that stands apart from the body, as `> [Comment by Ann] text`.
    pub fn write_aside(&mut self, label: &str, text: &str) -> Result<()> {
        self.write_block(&format!("> [{}] ", collapse_white_space(label)), "> ", text.trim(), false)
    }

    pub fn write_code(&mut self, language: &str, code: &str) -> Result<()> {
        if code.trim().is_empty() {
            return Ok(());
        }
        let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.write_block("", "", &format!("{fence}{language}\n{}\n{fence}", code.trim_matches('\n')), false)
    }

    /// The first row is the header. The caller places merged cells: see [`format_table`].
    pub fn write_table(&mut self, rows: &[Vec<String>]) -> Result<()> {
        self.write_block("", "", &format_table(rows), false)
    }

    fn write_block(&mut self, first_prefix: &str, next_prefix: &str, text: &str, is_list_item: bool) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let output = &mut self.document.text;
        if output.len() > self.counted_bytes && !(is_list_item && self.is_in_list) {
            output.push('\n');
        }
        self.is_in_list = is_list_item;
        for (index, line) in text.lines().enumerate() {
            output.extend([if index == 0 { first_prefix } else { next_prefix }, line.trim_end(), "\n"]);
        }
        check_text_length(output)
    }

    pub fn finish(mut self) -> Document {
        if !self.document.page_starts.is_empty() && self.document.text.len() == self.counted_bytes {
            self.document.text.push('\n');
        }
        self.document
    }
}

/// A pipe table, without its empty rows. Short rows are padded.
///
/// A cell that spans columns belongs in the first of them, with empty strings in the others. One that spans rows is
/// repeated in each, so that every line is true by itself.
pub fn format_table(rows: &[Vec<String>]) -> String {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for row in rows.iter().filter(|row| row.iter().any(|cell| !cell.trim().is_empty())) {
        let mut cells: Vec<_> = row.iter().map(|cell| collapse_white_space(cell).replace('|', "\\|")).collect();
        cells.resize(column_count, String::new());
        lines.push(format!("| {} |", cells.join(" | ")));
        if lines.len() == 1 {
            lines.push(format!("|{}", "---|".repeat(column_count)));
        }
    }
    lines.join("\n")
}

/// Separates the words of `text` with single spaces. A no-break space also separates words.
pub fn join_words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Like [`join_words`], but keeps no-break spaces.
fn collapse_white_space(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_adjacent_runs_once() {
        let plain = TextStyle::default();
        let struck_out = TextStyle { is_struck_out: true, ..plain };
        let raised = TextStyle { position: TextPosition::Superscript, ..plain };
        let runs =
            [("4", struck_out), ("5 ", struck_out), ("10", plain), ("n+1", raised), (" 1", plain), ("st", raised)];
        let mut text = InlineText::default();
        runs.into_iter().for_each(|(run, style)| text.push(run, style));
        assert_eq!(text.into_string(), "~~45~~ 10^(n+1) 1st");
    }

    #[test]
    fn every_page_has_a_line() {
        let mut writer = MarkdownWriter::default();
        for text in ["one", "", "three", ""] {
            writer.start_page();
            writer.write_paragraph(text).unwrap();
        }
        let document = writer.finish();
        assert_eq!((document.text.as_str(), document.page_starts), ("one\n\n\nthree\n\n\n", vec![1, 3, 4, 6]));
    }
}
