//! Reads the stories of a Word document: paragraphs, runs, fields and special characters.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;
use std::ops::Range;

use super::anchors::{Anchor, collect_anchors, collect_text_boxes};
use super::fields::StoryState;
use super::file::{Structure, Subdocument, WordFile};
use super::formatting::FormattedText;
use super::lists::load_numbering;
use super::objects::{parse_form_field, parse_inline_shape};
use super::properties::{CharacterProperties, ParagraphProperties};
use crate::content::document::error::Result;
use crate::content::document::legacy::binary::create_damage_error;
use crate::content::document::legacy::builder::DocumentBuilder;
use crate::content::document::legacy::drawing::Shape;
use crate::content::document::legacy::numbering::Numbering;
use crate::content::document::legacy::story::{ParagraphRole, Story, build_plain_blocks};
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::format_comment_label;
use crate::content::document::model::{Document, OmissionKind};

const OBJECT: u16 = 0x01;
const CELL_MARK: u16 = 0x07;
const TAB: u16 = 0x09;
const LINE_BREAK: u16 = 0x0B;
const PAGE_BREAK: u16 = 0x0C;
const PARAGRAPH_MARK: u16 = 0x0D;
const COLUMN_BREAK: u16 = 0x0E;
const FIELD_START: u16 = 0x13;
const FIELD_SEPARATOR: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const NON_BREAKING_HYPHEN: u16 = 0x1E;
const FIRST_PRINTABLE: u16 = 0x20;
/// The header subdocument starts with these note separators, and then has as many stories for each section.
const HEADER_GROUP_SIZE: usize = 6;

/// Anchors and text boxes are removed when they are read, so no story is read twice.
struct DocumentReader<'a> {
    file: &'a WordFile,
    content: &'a FormattedText<'a>,
    anchors: HashMap<usize, Anchor>,
    text_boxes: BTreeMap<u32, Vec<Range<usize>>>,
    visited_picture_offsets: HashSet<usize>,
    numbering: Numbering,
    builder: DocumentBuilder,
}

pub fn read_document(file: &WordFile) -> Result<Document> {
    let content = FormattedText::parse(file).ok_or_else(|| create_damage_error("the piece or formatting table"))?;
    let mut reader = DocumentReader {
        file,
        content: &content,
        anchors: collect_anchors(file),
        text_boxes: collect_text_boxes(file),
        visited_picture_offsets: HashSet::new(),
        numbering: Numbering::default(),
        builder: DocumentBuilder::default(),
    };
    // Only the body and the headers have anchors, which limits the recursion.
    let anchor_ranges = [Subdocument::Body, Subdocument::Headers].map(|part| file.get_subdocument_range(part));
    reader.anchors.retain(|position, _| anchor_ranges.iter().any(|range| range.contains(position)));
    if !load_numbering(file, &mut reader.numbering) {
        reader.report_damage("list numbering");
    }
    let mut body = reader.read_story(file.get_subdocument_range(Subdocument::Body));
    reader.read_headers();
    for range in take(&mut reader.text_boxes).into_values().flatten() {
        body.add_aside("Text box", reader.read_story(range).into_blocks());
    }
    reader.builder.finish(body)
}

impl DocumentReader<'_> {
    fn report_damage(&mut self, part_name: &str) {
        self.builder.add_omission(OmissionKind::Damaged { name: Some(part_name.into()) });
    }

    fn read_headers(&mut self) {
        let stories = self.file.get_stories(Subdocument::Headers, Structure::HeaderRanges, 0);
        for (index, story) in stories.into_iter().enumerate().skip(HEADER_GROUP_SIZE) {
            let blocks = self.read_story(story.range).into_blocks();
            match index % HEADER_GROUP_SIZE {
                0 | 1 | 4 => self.builder.add_header(blocks),
                _ => self.builder.add_footer(blocks),
            }
        }
    }

    fn read_story(&mut self, range: Range<usize>) -> Story {
        let text = &self.content.pieces.text;
        if range.end > text.len() {
            self.report_damage("text");
        }
        let end = range.end.min(text.len());
        let mut state = StoryState::default();
        let mut paragraph_start = range.start;
        for (position, &unit) in text[..end].iter().enumerate().skip(range.start) {
            let is_section_mark = unit == PAGE_BREAK && self.content.is_paragraph_boundary(position);
            if matches!(unit, PARAGRAPH_MARK | CELL_MARK) || is_section_mark || position + 1 == end {
                self.read_paragraph(paragraph_start..position + 1, &mut state);
                paragraph_start = position + 1;
            }
        }
        if !state.open_codes.is_empty() {
            self.report_damage("field");
        }
        state.story
    }

    /// `range` includes the paragraph mark.
    fn read_paragraph(&mut self, range: Range<usize>, state: &mut StoryState) {
        let mark_position = range.end - 1;
        let paragraph = self.content.get_paragraph_properties(mark_position);
        let mut position = range.start;
        let mut is_mark_deleted = false;
        while position < range.end {
            let (properties, run_end) = self.content.get_character_run(position, paragraph.style_index);
            self.read_run(position..run_end.min(range.end), properties, state);
            is_mark_deleted = properties.is_deleted;
            position = run_end;
        }
        if paragraph.is_row_end {
            state.story.end_row(paragraph.get_table_depth(), &paragraph.cell_layouts);
        } else if paragraph.is_inner_cell_end || self.content.pieces.text[mark_position] == CELL_MARK {
            state.story.end_cell(self.assign_role(&paragraph, is_mark_deleted));
        } else {
            state.story.end_paragraph(self.assign_role(&paragraph, is_mark_deleted));
        }
    }

    /// A paragraph that a tracked change deletes takes no list number.
    fn assign_role(&mut self, paragraph: &ParagraphProperties, is_deleted: bool) -> ParagraphRole {
        let (instance_id, depth) = (paragraph.list_instance_id, paragraph.list_level);
        let list_marker = if is_deleted { None } else { self.numbering.count_item(instance_id, depth) };
        ParagraphRole { heading_level: paragraph.heading_level, list_marker, table_depth: paragraph.get_table_depth() }
    }

    fn read_run(&mut self, range: Range<usize>, properties: CharacterProperties, state: &mut StoryState) {
        let mut text_start = range.start;
        for position in range.clone() {
            let unit = self.content.pieces.text[position];
            // A note can have any character as its mark.
            let anchor = if self.anchors.is_empty() { None } else { self.anchors.remove(&position) };
            if unit >= FIRST_PRINTABLE && anchor.is_none() {
                continue;
            }
            let is_text = unit >= FIRST_PRINTABLE && !matches!(anchor, Some(Anchor::Note { mark: None, .. }));
            self.read_text(text_start..position + usize::from(is_text), properties, state);
            text_start = position + 1;
            match anchor {
                Some(anchor) => self.read_anchor(anchor, position, properties, &mut state.story),
                None => self.read_control_character(position, properties, state),
            }
        }
        self.read_text(text_start..range.end, properties, state);
    }

    fn read_text(&self, range: Range<usize>, properties: CharacterProperties, state: &mut StoryState) {
        state.push_text(&self.decode_text(range, properties), properties.to_text_style());
    }

    fn decode_text(&self, range: Range<usize>, properties: CharacterProperties) -> String {
        let (text, font_index) = match properties.symbol {
            Some((font_index, unit)) => (String::from_utf16_lossy(&[unit]).repeat(range.len()), Some(font_index)),
            None => (String::from_utf16_lossy(&self.content.pieces.text[range]), properties.font_index),
        };
        let font = font_index.map(|index| self.content.styles.get_font(index)).unwrap_or_default();
        font.decode_text(text)
    }

    fn read_control_character(&mut self, position: usize, properties: CharacterProperties, state: &mut StoryState) {
        let style = properties.to_text_style();
        let text = &self.content.pieces.text;
        match text[position] {
            TAB => state.push_text("\t", style),
            LINE_BREAK | PAGE_BREAK | COLUMN_BREAK => state.push_text("\n", style),
            NON_BREAKING_HYPHEN => state.push_text("-", style),
            OBJECT => self.read_object(properties, state),
            FIELD_START => state.start_field(),
            unit @ (FIELD_SEPARATOR | FIELD_END) => {
                let starts_result = |&next_unit: &u16| next_unit >= FIRST_PRINTABLE || next_unit == FIELD_START;
                let has_result = unit == FIELD_SEPARATOR && text.get(position + 1).is_some_and(starts_result);
                if let Some(omission) = state.end_field_code(has_result, style) {
                    self.builder.add_omission(omission);
                }
                if unit == FIELD_END {
                    state.end_field(style);
                }
            }
            _ => {}
        }
    }

    fn read_object(&mut self, properties: CharacterProperties, state: &mut StoryState) {
        let Some(offset) = properties.data_offset else { return };
        let data_stream = &self.file.data_stream;
        if let Some(code) = state.open_codes.last_mut() {
            if properties.has_field_data {
                code.form = parse_form_field(data_stream, offset);
            }
        } else if !properties.has_field_data && self.visited_picture_offsets.insert(offset) {
            self.builder.has_pictures = true;
            if let Some(shape) = parse_inline_shape(data_stream, offset) {
                state.story.paragraph.push_image(&shape.alt_text, properties.to_text_style());
            }
        }
    }

    fn read_anchor(&mut self, anchor: Anchor, position: usize, properties: CharacterProperties, story: &mut Story) {
        match anchor {
            Anchor::Note { kind, mark, range } => {
                let mark = mark.unwrap_or_else(|| {
                    self.decode_text(position..position + 1, properties).replace(char::is_control, "*")
                });
                let blocks = self.read_story(range).into_blocks();
                story.add_note(kind, &mark, properties.to_text_style(), blocks);
            }
            Anchor::Comment { author, range } => {
                story.add_aside(&format_comment_label(Some(&author)), self.read_story(range).into_blocks())
            }
            Anchor::Shapes(shapes) => shapes.into_iter().for_each(|shape| self.read_shape(shape, story)),
        }
    }

    fn read_shape(&mut self, shape: Shape, story: &mut Story) {
        story.paragraph.separate_words();
        if shape.is_picture {
            self.builder.has_pictures = true;
            story.paragraph.push_image(&shape.alt_text, TextStyle::default());
        }
        story.add_aside("Text box", build_plain_blocks(&shape.word_art_text));
        for range in self.text_boxes.remove(&shape.id).unwrap_or_default() {
            story.add_aside("Text box", self.read_story(range).into_blocks());
        }
    }
}
