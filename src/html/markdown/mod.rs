//! Writes the nodes that were kept as Markdown.

mod blocks;
mod code;
mod document;
mod links;

use std::cell::{Cell, OnceCell};

use url::Url;

use super::dom::Dom;
use super::error::{HtmlError, Result};
use super::limits::Limits;
use super::mode::Mode;
use super::table;
use super::tags::{get_heading_level, is_block};

/// The deadline is checked once in this many nodes.
const DEADLINE_CHECK_INTERVAL: usize = 256;
const SOFT_HYPHEN: char = '\u{ad}';

pub fn write_markdown(dom: &Dom, root: usize, base_url: &Url, mode: Mode, limits: &Limits) -> Result<String> {
    let progress = Progress::default();
    let mut writer = Writer::new(dom, base_url, mode, limits, &progress, false);
    writer.write_node(root);
    writer.check_capacity(0);
    writer.output.shrink_to_fit();
    progress.error.get().map_or(Ok(writer.output), |error| Err(error.clone()))
}

/// Shared by the writers of one page. Once `error` is set, they write nothing more.
#[derive(Default)]
struct Progress {
    node_count: Cell<usize>,
    url_bytes: Cell<usize>,
    error: OnceCell<HtmlError>,
}

struct Writer<'a> {
    dom: &'a Dom<'a>,
    base_url: &'a Url,
    mode: Mode,
    limits: &'a Limits<'a>,
    progress: &'a Progress,
    output: String,
    /// The prefix of each line inside lists and quotations.
    indent: String,
    /// White space is deferred until text follows, so that empty elements leave nothing behind.
    pending_newline_count: usize,
    has_pending_space: bool,
    /// Heading markers and opening brackets, deferred likewise.
    pending_markers: String,
    /// Where the text of the current list item or quotation starts. Pending white space is discarded there.
    line_start: usize,
    /// Inside a heading, link or table cell, where a break is a space.
    is_single_line: bool,
    list_depth: usize,
    is_in_link: bool,
}

impl<'a> Writer<'a> {
    fn new(
        dom: &'a Dom<'a>,
        base_url: &'a Url,
        mode: Mode,
        limits: &'a Limits,
        progress: &'a Progress,
        is_single_line: bool,
    ) -> Self {
        let (output, indent, pending_markers) = Default::default();
        Self {
            dom,
            base_url,
            mode,
            limits,
            progress,
            output,
            indent,
            pending_newline_count: 0,
            has_pending_space: false,
            pending_markers,
            line_start: 0,
            is_single_line,
            list_depth: 0,
            is_in_link: false,
        }
    }

    /// Returns whether the output has room for `byte_count` more bytes, and records the error if not.
    fn check_capacity(&self, byte_count: usize) -> bool {
        let max_bytes = self.limits.max_markdown_bytes;
        if (self.output.len() + byte_count).max(self.progress.url_bytes.get()) > max_bytes {
            self.progress.error.get_or_init(|| HtmlError::MarkdownTooLarge { max_bytes });
        }
        self.progress.error.get().is_none()
    }

    fn write_node(&mut self, index: usize) {
        self.progress.node_count.update(|count| count + 1);
        if self.progress.node_count.get().is_multiple_of(DEADLINE_CHECK_INTERVAL)
            && let Err(error) = self.limits.check_deadline()
        {
            self.progress.error.get_or_init(|| error);
        }
        if !self.check_capacity(0) {
            return;
        }
        let node = &self.dom.nodes[index];
        if node.is_panel
            && let Some(label) = self.dom.tab_labels.get(&index)
        {
            self.break_line(2);
            self.emit(&format!("**{}**", label.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        match node.tag {
            // A soft hyphen would break a search for its word.
            "" if self.mode.is_document() => node.text.split(SOFT_HYPHEN).for_each(|text| self.write_text(text)),
            "" => self.write_text(node.text),
            _ if let Mode::Document { heading_offset } = self.mode => {
                self.write_document_element(index, heading_offset)
            }
            _ => self.write_element(index),
        }
    }

    fn write_element(&mut self, index: usize) {
        let node = &self.dom.nodes[index];
        match node.tag {
            "br" => self.break_line((self.pending_newline_count + 1).min(2)),
            "pre" if !self.is_single_line => self.write_code_block(index),
            "pre" | "code" | "kbd" | "samp" | "tt" => self.write_inline_code(index),
            "a" => self.write_link(index),
            "strong" | "b" => self.write_wrapped(index, "**", "**"),
            "em" | "i" => self.write_wrapped(index, "*", "*"),
            "del" | "s" | "strike" => self.write_wrapped(index, "~~", "~~"),
            "sup" if node.link_bytes == 0 && self.dom.collect_text(index).contains(['+', '/', '*']) => {
                self.write_wrapped(index, "^(", ")")
            }
            "sub" if node.link_bytes == 0 && self.dom.collect_text(index).contains(['+', '-', '/', '*']) => {
                self.write_wrapped(index, "_(", ")")
            }
            "sub" if node.link_bytes == 0 => self.write_wrapped(index, "_", ""),
            "img" => self.write_image(index),
            "iframe" | "frame" => self.write_frame(index),
            "mfrac" | "msup" | "msub" => self.write_formula(index),
            "sup" if node.link_bytes == 0 => self.write_wrapped(index, "^", ""),
            "ul" | "ol" | "menu" if !self.is_single_line => self.write_list(index),
            "li" if !self.is_single_line => self.write_item(index, "- "),
            "blockquote" if !self.is_single_line => self.write_indented(index, "> ", "> ", 2),
            "table"
                if !self.is_single_line
                    && let Some(rows) = table::layout_rows(self.dom, index) =>
            {
                self.write_table(index, &rows)
            }
            tag => self.write_container(index, tag),
        }
    }

    /// Writes the children of a heading, or of an element that has no Markdown syntax.
    fn write_container(&mut self, index: usize, tag: &str) {
        match tag {
            tag if let Some(level) = get_heading_level(tag).filter(|_| !self.is_single_line) => {
                self.write_heading(index, level)
            }
            tag if is_block(tag) => {
                let newline_count = if self.list_depth > 0 && tag != "p" { 1 } else { 2 };
                self.break_line(newline_count);
                self.write_children(index);
                self.break_line(newline_count);
            }
            // Styles set these apart, as they do custom elements.
            tag if matches!(tag, "button" | "label" | "time" | "input") || tag.contains('-') => {
                self.has_pending_space = true;
                self.write_children(index);
                self.has_pending_space = true;
            }
            _ => self.write_children(index),
        }
    }

    fn write_heading(&mut self, index: usize, level: usize) {
        self.break_line(2);
        self.with_single_line(|writer| writer.write_wrapped(index, &format!("{} ", "#".repeat(level)), ""));
        self.break_line(2);
    }

    fn write_children(&mut self, index: usize) {
        self.dom.children(index).for_each(|child| self.write_node(child));
    }

    fn break_line(&mut self, newline_count: usize) {
        if self.is_single_line {
            self.has_pending_space = true;
        } else {
            self.pending_newline_count = self.pending_newline_count.max(newline_count);
        }
    }

    fn with_single_line(&mut self, write: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_single_line, true);
        write(self);
        self.is_single_line = before;
    }

    /// Writes the pending white space and markers, and then `text`.
    fn emit(&mut self, text: &str) {
        if !self.check_capacity(text.len()) {
            return;
        }
        let has_text = self.output.len() > self.line_start;
        if self.pending_newline_count > 0 && has_text {
            if self.pending_newline_count > 1 {
                self.output.push('\n');
            }
            self.output.extend(["\n", &self.indent]);
        } else if self.has_pending_space && has_text {
            self.output.push(' ');
        }
        self.output.extend([&self.pending_markers, text]);
        self.pending_markers.clear();
        (self.pending_newline_count, self.has_pending_space) = (0, false);
    }

    fn write_text(&mut self, text: &str) {
        for (position, word) in text.split(|c: char| c.is_ascii_whitespace() || c == '\u{a0}').enumerate() {
            self.has_pending_space |= position > 0;
            if word.is_empty() {
                continue;
            }
            // Prose must not pass for a heading or open a code block.
            let starts_line =
                (self.pending_newline_count > 0 || self.output.is_empty()) && self.pending_markers.is_empty();
            if word.starts_with("```")
                || word.starts_with("~~~")
                || (starts_line && word.bytes().all(|byte| byte == b'#'))
            {
                self.pending_markers.push('\\');
            }
            self.emit(word);
        }
    }

    fn has_block(&self, index: usize) -> bool {
        self.dom.has_descendant(index, is_block)
    }

    /// Omits both markers if there is nothing between them, or if they would span blocks.
    fn write_wrapped(&mut self, index: usize, open: &str, close: &str) {
        if !self.is_single_line && self.has_block(index) {
            return self.write_children(index);
        }
        let (marker_length, output_length) = (self.pending_markers.len(), self.output.len());
        self.pending_markers.push_str(open);
        self.write_children(index);
        if self.output.len() > output_length {
            self.output.push_str(close)
        } else {
            self.pending_markers.truncate(marker_length)
        }
    }

    /// Without a sign between its parts, one half would read as 12.
    fn write_formula(&mut self, index: usize) {
        let sign = match self.dom.nodes[index].tag {
            "mfrac" => "/",
            "msup" => "^",
            _ => "_",
        };
        for (position, part) in self.dom.children(index).filter(|&part| self.dom.nodes[part].bytes > 0).enumerate() {
            let (open, close) = if self.dom.nodes[part].tag == "mrow" { ("(", ")") } else { ("", "") };
            self.emit(&[if position > 0 { sign } else { "" }, open].concat());
            self.write_node(part);
            self.output.push_str(close);
        }
    }
}
