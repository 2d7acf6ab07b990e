//! The state of the walk over a Word document. Its methods are in `body`, `inline`, `drawing` and `note`.

use std::collections::BTreeMap;

use super::field::FieldStack;
use super::numbering::Numbering;
use super::styles::Styles;
use crate::content::document::markup::context::Context;
use crate::content::document::markup::note::{NoteCounter, NoteFormat};
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    Footnote,
    Endnote,
    Comment,
}

/// A footnote, endnote or comment.
pub struct Note<'a> {
    pub element: Element<'a>,
    pub relationships: &'a Relationships,
    /// The mark, once the note has been read.
    pub mark: Option<String>,
}

pub struct WordReader<'a> {
    pub context: Context<'a>,
    pub styles: &'a Styles,
    pub numbering: Numbering,
    /// Those of the part that is being read.
    pub relationships: &'a Relationships,
    pub fields: FieldStack,
    /// True inside a tracked deletion.
    pub is_deleted: bool,
    pub notes: BTreeMap<(NoteKind, i64), Note<'a>>,
    /// The kind of the note that is being read.
    pub open_note_kind: Option<NoteKind>,
    pub footnote_counter: NoteCounter,
    pub endnote_counter: NoteCounter,
}

impl<'a> WordReader<'a> {
    pub fn new(
        context: Context<'a>,
        styles: &'a Styles,
        numbering: Numbering,
        relationships: &'a Relationships,
    ) -> Self {
        Self {
            context,
            styles,
            numbering,
            relationships,
            fields: FieldStack::default(),
            is_deleted: false,
            notes: BTreeMap::new(),
            open_note_kind: None,
            footnote_counter: NoteCounter::new(NoteFormat::FOOTNOTE_DEFAULT),
            endnote_counter: NoteCounter::new(NoteFormat::ENDNOTE_DEFAULT),
        }
    }
}
