//! Separates field codes from text. A field is a start mark, a code, an optional separator and result, and an end mark.

use crate::content::document::legacy::field::{FormField, compute_field_text, find_field_omission, find_link_target};
use crate::content::document::legacy::story::Story;
use crate::content::document::markdown::TextStyle;
use crate::content::document::model::OmissionKind;

#[derive(Default)]
pub struct FieldCode {
    instruction: String,
    pub form: Option<FormField>,
}

/// The part of a field that is being read.
enum OpenField {
    Code,
    Result,
    LinkText { start_offset: usize, target: String },
}

/// A story, with the fields that are open at the current position.
#[derive(Default)]
pub struct StoryState {
    pub story: Story,
    open_fields: Vec<OpenField>,
    /// One for each field that is in its code. The last one receives all text.
    pub open_codes: Vec<FieldCode>,
}

impl StoryState {
    pub fn push_text(&mut self, text: &str, style: TextStyle) {
        match self.open_codes.last_mut() {
            Some(code) => code.instruction.push_str(text),
            None => self.story.push_text(text, style),
        }
    }

    pub fn start_field(&mut self) {
        self.open_fields.push(OpenField::Code);
        self.open_codes.push(FieldCode::default());
    }

    /// Ends the code of the innermost field, and returns what that field leaves out. Does nothing in a result.
    pub fn end_field_code(&mut self, has_result: bool, style: TextStyle) -> Option<OmissionKind> {
        self.open_fields.pop_if(|field| matches!(field, OpenField::Code))?;
        let code = self.open_codes.pop()?;
        if !has_result && let Some(text) = compute_field_text(&code.instruction, code.form.as_ref()) {
            self.push_text(&text, style);
        }
        self.open_fields.push(match find_link_target(&code.instruction) {
            Some(target) if self.open_codes.is_empty() => {
                OpenField::LinkText { start_offset: self.story.paragraph.start_link(target), target: target.into() }
            }
            _ => OpenField::Result,
        });
        find_field_omission(&code.instruction)
    }

    /// Call after [`Self::end_field_code`].
    pub fn end_field(&mut self, style: TextStyle) {
        if let Some(OpenField::LinkText { start_offset, target }) = self.open_fields.pop() {
            self.story.paragraph.end_link(start_offset, &target, style);
        }
    }
}
