//! The formatting that control words set, which a group inherits and its closing brace restores.

use super::header::convert_outline_level;
use crate::content::document::legacy::story::classify_baseline_offset;
use crate::content::document::markdown::{TextPosition, TextStyle};

#[derive(Clone, Copy, Default)]
pub struct CharacterState {
    pub font_id: Option<i32>,
    pub is_deleted: bool,
    is_struck_out: bool,
    is_hidden: bool,
    script: Option<TextPosition>,
    baseline_offset: i32,
}

impl CharacterState {
    pub fn to_text_style(self) -> TextStyle {
        TextStyle {
            is_struck_out: self.is_struck_out || self.is_deleted,
            is_hidden: self.is_hidden,
            position: self.script.unwrap_or(classify_baseline_offset(self.baseline_offset)),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ParagraphState {
    pub style_id: i32,
    pub heading_level: Option<usize>,
    pub list_instance_id: Option<u32>,
    pub list_level: usize,
    pub table_depth: usize,
}

#[derive(Clone, Copy)]
pub struct GroupState {
    pub character: CharacterState,
    pub paragraph: ParagraphState,
    /// The number of fallback characters after each `\u`.
    pub fallback_length: usize,
}

impl Default for GroupState {
    fn default() -> Self {
        Self { character: CharacterState::default(), paragraph: ParagraphState::default(), fallback_length: 1 }
    }
}

impl GroupState {
    /// The state in which a note, header or text box starts. It keeps only what decodes text.
    pub fn derive_story_state(self) -> Self {
        let character = CharacterState { font_id: self.character.font_id, ..CharacterState::default() };
        Self { character, paragraph: ParagraphState::default(), ..self }
    }

    pub fn apply_control(&mut self, name: &str, parameter: Option<i32>) {
        let Self { character, paragraph, .. } = self;
        let is_enabled = parameter != Some(0);
        let index = parameter.unwrap_or(0).max(0) as usize;
        match name {
            "plain" => *character = CharacterState::default(),
            "f" => character.font_id = parameter,
            "deleted" => character.is_deleted = is_enabled,
            "strike" | "striked" => character.is_struck_out = is_enabled,
            "v" => character.is_hidden = is_enabled,
            "super" => character.script = is_enabled.then_some(TextPosition::Superscript),
            "sub" => character.script = is_enabled.then_some(TextPosition::Subscript),
            "nosupersub" => character.script = None,
            "up" => character.baseline_offset = parameter.unwrap_or(6),
            "dn" => character.baseline_offset = parameter.unwrap_or(6).saturating_neg(),
            "pard" => *paragraph = ParagraphState::default(),
            "s" => paragraph.style_id = parameter.unwrap_or(0),
            "outlinelevel" => paragraph.heading_level = parameter.and_then(convert_outline_level),
            "ls" => paragraph.list_instance_id = parameter.map(i32::cast_unsigned),
            "ilvl" => paragraph.list_level = index,
            "intbl" => paragraph.table_depth = paragraph.table_depth.max(1),
            "itap" => paragraph.table_depth = index,
            _ => {}
        }
    }
}
