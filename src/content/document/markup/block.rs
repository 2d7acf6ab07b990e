//! The blocks of a document, before they are placed in the body, a table cell or an aside.

use std::collections::HashSet;

use crate::content::document::error::Result;
use crate::content::document::markdown::{MarkdownWriter, format_table, join_words};

pub const BULLET: &str = "-";

pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(String),
    ListItem {
        depth: usize,
        marker: String,
        text: String,
    },
    Table(Vec<Vec<String>>),
    /// `text` is empty if the label says everything.
    Aside {
        label: String,
        text: String,
    },
}

impl Block {
    pub fn is_aside(&self) -> bool {
        matches!(self, Self::Aside { .. })
    }

    /// The block as it is written inside a cell or an aside.
    pub fn into_text(self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Paragraph(text) | Self::Aside { text, .. } => text,
            Self::ListItem { depth, marker, text } => format!("{}{marker} {text}", "  ".repeat(depth)),
            Self::Table(rows) => format_table(&separate_numbers(&rows)),
        }
    }

    pub fn write(&self, writer: &mut MarkdownWriter) -> Result<()> {
        match self {
            Self::Heading { level, text } => writer.write_heading(*level, text),
            Self::Paragraph(text) => writer.write_paragraph(text),
            Self::ListItem { depth, marker, text } => writer.write_list_item(*depth, marker, text),
            Self::Table(rows) => writer.write_table(&separate_numbers(rows)),
            // A table starts on the line after the label.
            Self::Aside { label, text } if text.is_empty() || text.starts_with("| ") => {
                let label = join_words(label);
                let quoted_lines: String = text.lines().flat_map(|line| ["\n> ", line]).collect();
                writer.write_paragraph(&format!("> [{label}]{quoted_lines}"))
            }
            Self::Aside { label, text } => writer.write_aside(label, text),
        }
    }
}

/// A cell is written on one line, where `100` above `200` would read as the number `100 200`.
fn separate_numbers(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let separate_lines = |cell: &String| {
        let mut text = String::new();
        for line in cell.lines().map(str::trim_ascii).filter(|line| !line.is_empty()) {
            let joins_digits =
                text.ends_with(|c: char| c.is_ascii_digit()) && line.starts_with(|c: char| c.is_ascii_digit());
            text.extend([if joins_digits { " <br> " } else { " " }, line]);
        }
        text
    };
    rows.iter().map(|row| row.iter().map(separate_lines).collect()).collect()
}

/// The label and text of the headers and footers that are in the output.
#[derive(Default)]
pub struct WrittenAsides(HashSet<(String, String)>);

impl WrittenAsides {
    /// Writes the `asides` that were not written before.
    pub fn write_distinct(&mut self, asides: Vec<Block>, writer: &mut MarkdownWriter) -> Result<()> {
        for aside in asides {
            if let Block::Aside { label, text } = &aside
                && self.0.insert((label.clone(), text.clone()))
            {
                aside.write(writer)?;
            }
        }
        Ok(())
    }
}

/// Returns `blocks` as one aside, followed by the asides among them. An aside with no text is left out.
pub fn build_aside(label: &str, blocks: Vec<Block>) -> Vec<Block> {
    let (mut asides, content): (Vec<_>, Vec<_>) = blocks.into_iter().partition(Block::is_aside);
    let text = join_blocks(content);
    if !text.is_empty() {
        asides.insert(0, Block::Aside { label: label.into(), text });
    }
    asides
}

/// One line for each block.
pub fn join_blocks(blocks: Vec<Block>) -> String {
    blocks.into_iter().map(Block::into_text).collect::<Vec<_>>().join("\n").trim().into()
}

pub fn format_comment_label(author: Option<&str>) -> String {
    match author.map(str::trim) {
        None | Some("") => "Comment".into(),
        Some(author) => format!("Comment by {author}"),
    }
}
