//! A long text that is returned a page at a time, by character offset.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::tool::{Continuation, continue_with};
use super::truncation::{Boundary, Truncatable, find_prefix_end, measure_escaped};

/// Serializes as its text.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct PagedText {
    pub text: String,
    #[serde(skip)]
    pub offset: usize,
    #[serde(skip)]
    pub total_chars: usize,
}

impl PagedText {
    pub fn new(full_text: &str, offset: Option<usize>, cx: &Context) -> Self {
        let (offset, total_chars) = (offset.unwrap_or(0), full_text.chars().count());
        if offset > 0 && offset >= total_chars {
            cx.add_note(format!("Offset {offset} is past the end: there are {total_chars} characters."));
        }
        let start = full_text.char_indices().nth(offset).map_or(full_text.len(), |(start, _)| start);
        // More than fits, so that `truncate_to` always makes the cut, at a boundary.
        let end = full_text.ceil_char_boundary(start + cx.limits().result_bytes + 1);
        Self { text: full_text[start..end].into(), offset, total_chars }
    }

    pub fn end(&self) -> usize {
        self.offset + self.text.chars().count()
    }

    pub fn get_continuation(&self) -> Option<Continuation> {
        if self.end() < self.total_chars { continue_with("offset", self.end()) } else { None }
    }

    pub fn is_complete(&self) -> bool {
        self.offset == 0 && self.end() >= self.total_chars
    }
}

impl Truncatable for PagedText {
    fn json_size(&self) -> usize {
        measure_escaped(&self.text)
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        self.text.truncate(find_prefix_end(&self.text, max_bytes, Boundary::MarkdownBlock));
    }
}
