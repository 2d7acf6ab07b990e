//! The content of a paragraph: spans, links, notes, comments, fields and tracked deletions.

use super::form::push_field_value;
use super::frame::is_shape;
use super::reader::OdfReader;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::{Block, build_aside, format_comment_label, join_blocks};
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::xml_tree::{Content, Element};

/// A `text:s` with a larger count gives this many spaces.
const MAX_SPACE_COUNT: usize = 100;

#[derive(Clone, Copy)]
pub struct Format {
    pub style: TextStyle,
    pub font: Font,
}

impl From<TextStyle> for Format {
    fn from(style: TextStyle) -> Self {
        Self { style, font: Font::Unicode }
    }
}

impl<'a> OdfReader<'a> {
    pub fn read_inlines(&mut self, parent: Element<'a>, format: Format, paragraph: &mut Paragraph) -> Result<()> {
        for content in parent.contents() {
            match content {
                Content::Element(child) => self.read_inline(child, format, paragraph)?,
                Content::Text(text) => {
                    let is_struck_out = format.style.is_struck_out || self.open_deletion_id.is_some();
                    let text = format.font.decode_text(collapse_spaces(text, paragraph.ends_in_space()));
                    paragraph.push_text(&text, TextStyle { is_struck_out, ..format.style });
                }
            }
        }
        Ok(())
    }

    pub fn read_inline(&mut self, element: Element<'a>, format: Format, paragraph: &mut Paragraph) -> Result<()> {
        let style = format.style;
        match element.name() {
            "span" => {
                let span = self.styles.resolve_style("text", element);
                let format = Format { style: span.apply_to(style), font: span.font.unwrap_or(format.font) };
                self.read_inlines(element, format, paragraph)?;
            }
            "s" => {
                paragraph.push_text(&" ".repeat(element.parse_attribute("c").unwrap_or(1).min(MAX_SPACE_COUNT)), style)
            }
            "tab" => paragraph.push_text("\t", style),
            "line-break" => paragraph.push_text("\n", style),
            "a" if let Some(target) = element.get_attribute("href") => {
                let start_offset = paragraph.start_link(target);
                self.read_inlines(element, format, paragraph)?;
                paragraph.end_link(start_offset, target, style);
            }
            "note" => self.read_note(element, style, paragraph)?,
            "annotation" => paragraph.asides.extend(self.read_comment(element)?),
            "change" | "change-start" | "change-end" => self.read_change(element, style, paragraph)?,
            "fieldmark" | "fieldmark-start" => push_field_value(element, style, paragraph),
            "hidden-text" if element.get_flag("is-hidden") == Some(true) => {
                let text = element.get_attribute("string-value").map_or_else(|| element.collect_text(), String::from);
                paragraph.push_text(&text, TextStyle { is_hidden: true, ..style });
            }
            // A slide stores the placeholder `<number>` rather than the result.
            "page-number" | "page-count" if self.is_on_slide && element.collect_text().starts_with('<') => {}
            "ruby-text" => paragraph.push_mark(&format!("({})", element.collect_text()), style),
            // `text:number` is a cached copy of the list marker.
            "number" | "script" | "event-listeners" => {}
            name if is_shape(name) => self.read_shape(element, style, paragraph)?,
            _ => self.read_inlines(element, format, paragraph)?,
        }
        Ok(())
    }

    fn read_note(&mut self, note: Element<'a>, style: TextStyle, paragraph: &mut Paragraph) -> Result<()> {
        let mark = note.find_child("note-citation").map(Element::collect_text).unwrap_or_default();
        let kind = if note.get_attribute("note-class") == Some("endnote") { "Endnote" } else { "Footnote" };
        paragraph.push_note_mark(mark.trim(), style);
        let blocks = self.read_blocks(note, TextStyle { is_hidden: style.is_hidden, ..TextStyle::default() })?;
        paragraph.asides.extend(build_aside(&format!("{kind} {}", mark.trim()), blocks));
        Ok(())
    }

    pub fn read_comment(&mut self, annotation: Element<'a>) -> Result<Vec<Block>> {
        let author = annotation.find_child("creator").map(Element::collect_text);
        let blocks = self.read_blocks(annotation, TextStyle::default())?;
        Ok(build_aside(&format_comment_label(author.as_deref()), blocks))
    }

    /// Deleted text is stored apart and marked by `text:change`, or stays between a start and an end mark.
    fn read_change(&mut self, mark: Element<'a>, style: TextStyle, paragraph: &mut Paragraph) -> Result<()> {
        let id = mark.get_attribute("change-id");
        if mark.name() == "change-end" {
            self.open_deletion_id.take_if(|open_id| Some(*open_id) == id);
            return Ok(());
        }
        let Some(deletion) = id.and_then(|id| self.deletions.remove(id)) else { return Ok(()) };
        if mark.name() == "change-start" {
            self.open_deletion_id = id;
            return Ok(());
        }
        // Deleted text does not refer to other deletions, which bounds the recursion, and takes no numbers.
        let other_deletions = std::mem::take(&mut self.deletions);
        let mut blocks = Vec::new();
        for element in list_paragraphs(deletion) {
            blocks.extend(self.read_paragraph(element, TextStyle::default(), None)?);
        }
        self.deletions = other_deletions;
        let (asides, content): (Vec<_>, Vec<_>) = blocks.into_iter().partition(Block::is_aside);
        let text = join_blocks(content).replace("~~", "").replace('\n', " ");
        paragraph.push_text(&text, TextStyle { is_struck_out: true, ..style });
        paragraph.asides.extend(asides);
        Ok(())
    }
}

/// The outermost paragraphs and headings below `parent`.
fn list_paragraphs(parent: Element<'_>) -> Vec<Element<'_>> {
    let mut paragraphs = Vec::new();
    for child in parent.children() {
        match child.name() {
            "p" | "h" => paragraphs.push(child),
            "change-info" => {}
            _ => paragraphs.extend(list_paragraphs(child)),
        }
    }
    paragraphs
}

/// A run of XML white space is one space, and none after a space.
fn collapse_spaces(text: &str, follows_space: bool) -> String {
    let mut collapsed = String::with_capacity(text.len());
    let mut accepts_space = !follows_space;
    for character in text.chars() {
        let is_space = character.is_ascii_whitespace();
        if !is_space || accepts_space {
            collapsed.push(if is_space { ' ' } else { character });
        }
        accepts_space = !is_space;
    }
    collapsed
}
