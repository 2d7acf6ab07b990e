//! The runs of a cell's text that have a font of their own, and their marks in the display text.

use std::rc::Rc;

use crate::content::document::markdown::{InlineText, TextStyle};

/// A run ends where the next one starts. Text before the first run has the style of the cell.
#[derive(Clone, Copy)]
pub struct TextRun {
    /// A byte offset in the text.
    pub start: usize,
    /// `None` if the run has the style of the cell.
    pub style: Option<TextStyle>,
}

/// In ascending order. `None` if no run has a style of its own.
pub type TextRuns = Option<Rc<[TextRun]>>;

pub fn share_runs(runs: Vec<TextRun>) -> TextRuns {
    runs.iter().any(|run| run.style.is_some()).then(|| runs.into())
}

/// Each 4 bytes of `entries` are a UTF-16 index into `text` and an index into `fonts`, as in XLS and XLSB.
pub fn parse_binary_runs(text: &str, entries: &[u8], fonts: &[TextStyle]) -> TextRuns {
    let mut runs = Vec::new();
    let mut characters = text.chars();
    let mut unit_index = 0;
    for &[index_low, index_high, font_low, font_high] in entries.as_chunks().0 {
        while unit_index < usize::from(u16::from_le_bytes([index_low, index_high]))
            && let Some(character) = characters.next()
        {
            unit_index += character.len_utf16();
        }
        let style = fonts.get(usize::from(u16::from_le_bytes([font_low, font_high]))).copied();
        runs.push(TextRun { start: text.len() - characters.as_str().len(), style });
    }
    share_runs(runs)
}

pub fn mark_runs(text: &str, runs: &[TextRun], cell_style: TextStyle) -> String {
    let mut marked_text = InlineText::default();
    let (mut start, mut style) = (0, cell_style);
    for run in runs {
        marked_text.push(&text[start..run.start], style);
        (start, style) = (run.start, run.style.unwrap_or(cell_style));
    }
    marked_text.push(&text[start..], style);
    marked_text.into_string()
}
