//! The blocks of a page, which are kept until the pages before it have been written.

use crate::content::document::error::Result;
use crate::content::document::markdown::{InlineText, MarkdownWriter, TextStyle};

pub enum Block {
    Heading { level: usize, text: String },
    Paragraph(String),
    ListItem { depth: usize, marker: String, text: String },
    Code(String),
    Table(Vec<Vec<String>>),
    Aside { label: String, text: String },
}

impl Block {
    /// Labels each line or cell, so that a search result shows the label.
    pub fn label_as_hidden(self) -> Self {
        match self {
            Self::Heading { text, .. } | Self::Paragraph(text) | Self::Code(text) => {
                Self::Paragraph(label_lines(&text))
            }
            Self::ListItem { depth, marker, text } => Self::ListItem { depth, marker, text: label_lines(&text) },
            Self::Aside { label, text } => Self::Aside { label, text: label_lines(&text) },
            Self::Table(mut rows) => {
                rows.iter_mut().flatten().for_each(|cell| *cell = label_lines(cell));
                Self::Table(rows)
            }
        }
    }

    pub fn write(&self, writer: &mut MarkdownWriter) -> Result<()> {
        match self {
            Self::Heading { level, text } => writer.write_heading(*level, text),
            Self::Paragraph(text) => writer.write_paragraph(text),
            Self::ListItem { depth, marker, text } => writer.write_list_item(*depth, marker, text),
            Self::Code(code) => writer.write_code("", code),
            Self::Table(rows) => writer.write_table(rows),
            Self::Aside { label, text } => writer.write_aside(label, text),
        }
    }
}

fn label_lines(text: &str) -> String {
    let mut labelled = InlineText::default();
    for (index, line) in text.lines().enumerate() {
        labelled.push(if index > 0 { "\n" } else { "" }, TextStyle::default());
        labelled.push(line, TextStyle { is_hidden: true, ..TextStyle::default() });
    }
    labelled.into_string()
}
