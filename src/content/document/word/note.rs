//! Footnotes, endnotes and comments, each read at its first reference.

use super::numbering::parse_number_style;
use super::reader::{Note, NoteKind, WordReader};
use crate::content::document::error::Result;
use crate::content::document::markup::block::{Block, build_aside, format_comment_label};
use crate::content::document::markup::context::Part;
use crate::content::document::markup::note::NoteFormat;
use crate::content::document::xml_tree::Element;

/// Word's own limit on a custom mark, which is repeated at each reference.
const MAX_MARK_CHARS: usize = 10;

impl<'a> WordReader<'a> {
    pub fn add_notes(&mut self, kind: NoteKind, part: &'a Part) {
        // The other types are separator lines.
        let is_note = |element: &Element| matches!(element.get_attribute("type"), None | Some("normal"));
        for element in part.tree.root().children().filter(is_note) {
            if let Some(id) = element.parse_attribute("id") {
                self.notes.insert((kind, id), Note { element, relationships: &part.relationships, mark: None });
            }
        }
    }

    /// Applies the note formats of a `w:sectPr`.
    pub fn start_section(&mut self, defaults: [NoteFormat; 2], section: Option<Element>) {
        let [footnote_format, endnote_format] = read_note_formats(section, defaults);
        self.footnote_counter.start_section(footnote_format);
        self.endnote_counter.start_section(endnote_format);
    }

    /// Appends the note to `asides`, unless it was read before, and returns its mark.
    pub fn read_note(
        &mut self,
        kind: NoteKind,
        reference: Element,
        custom_mark: Option<String>,
        asides: &mut Vec<Block>,
    ) -> Result<Option<String>> {
        let Some(key) = reference.parse_attribute("id").map(|id| (kind, id)) else { return Ok(None) };
        let Some(note) = self.notes.get_mut(&key) else { return Ok(None) };
        // A note refers only to a later kind of note, which bounds the recursion.
        if note.mark.is_some() || self.open_note_kind >= Some(kind) {
            return Ok(note.mark.clone());
        }
        let mark = match (custom_mark, kind) {
            (Some(mark), _) => mark.trim().chars().take(MAX_MARK_CHARS).collect(),
            (None, NoteKind::Footnote) => self.footnote_counter.count_note(),
            (None, NoteKind::Endnote) => self.endnote_counter.count_note(),
            (None, NoteKind::Comment) => String::new(),
        };
        note.mark = Some(mark.clone());
        let (element, relationships) = (note.element, note.relationships);
        let label = match kind {
            NoteKind::Footnote => format!("Footnote {mark}"),
            NoteKind::Endnote => format!("Endnote {mark}"),
            NoteKind::Comment => format_comment_label(element.get_attribute("author")),
        };
        let outer_kind = self.open_note_kind.replace(kind);
        // A comment on deleted text is not itself deleted.
        let was_deleted = self.is_deleted;
        self.is_deleted &= kind != NoteKind::Comment;
        asides.extend(build_aside(&label, self.read_story(element, relationships)?));
        (self.open_note_kind, self.is_deleted) = (outer_kind, was_deleted);
        Ok(Some(mark))
    }

    pub fn read_unreferenced_notes(&mut self) -> Result<Vec<Block>> {
        let notes: Vec<_> = self.notes.iter().map(|(&(kind, _), note)| (kind, note.element)).collect();
        let mut asides = Vec::new();
        for (kind, element) in notes {
            self.read_note(kind, element, None, &mut asides)?;
        }
        Ok(asides)
    }
}

/// The formats of footnotes and of endnotes. `parent` is the settings of the document or the properties of a section.
pub fn read_note_formats(parent: Option<Element>, [footnote, endnote]: [NoteFormat; 2]) -> [NoteFormat; 2] {
    let find_properties = |name| parent?.find_child(name);
    [read_note_format(find_properties("footnotePr"), footnote), read_note_format(find_properties("endnotePr"), endnote)]
}

fn read_note_format(properties: Option<Element>, mut format: NoteFormat) -> NoteFormat {
    if let Some(properties) = properties {
        format.style = properties.get_property("numFmt").map_or(format.style, parse_number_style);
        format.start = properties.parse_property("numStart").unwrap_or(format.start);
        if let Some(restart) = properties.get_property("numRestart") {
            format.restarts_in_section = restart == "eachSect";
        }
    }
    format
}
