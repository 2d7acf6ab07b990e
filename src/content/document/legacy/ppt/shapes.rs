//! Reads the shapes of one slide or notes page in reading order.

use std::mem::take;

use super::links::{ACTION_CONTAINER, find_link_id};
use super::presentation::{Presentation, find_extension_records};
use super::table::{TableCell, build_table};
use super::text::{TextBody, TextContext, collect_text_bodies};
use super::text_style::NUMBERING_ATOM;
use crate::content::document::legacy::binary::{get_u16, get_u32, get_usize};
use crate::content::document::legacy::builder::create_object_omission;
use crate::content::document::legacy::drawing::{
    DRAWING_CONTAINER, GROUP_CONTAINER, Record, SHAPE_CONTAINER, Shape, list_shape_containers,
};
use crate::content::document::legacy::story::Story;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::{Block, join_blocks};
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::reading_order::{self, Bounds, order_shapes};
use crate::content::document::markup::slide::{ShapeRole, Slide};
use crate::content::document::model::OmissionKind;

const DRAWING: u16 = 0x040C;
/// PowerPoint 2007 and later give the kind of a header or footer placeholder in this atom.
const FOOTER_PLACEHOLDER_ATOM: u16 = 0x0420;
const OBJECT_REFERENCE_ATOM: u16 = 0x0BC1;
const PLACEHOLDER_ATOM: u16 = 0x0BC3;
const OUTLINE_REFERENCE_ATOM: u16 = 0x0F9E;
const CLIENT_TEXT_BOX: u16 = 0xF00D;
const CHILD_ANCHOR: u16 = 0xF00F;
const CLIENT_ANCHOR: u16 = 0xF010;
const CLIENT_DATA: u16 = 0xF011;
const DATE_PLACEHOLDER: u8 = 7;
const SLIDE_NUMBER_PLACEHOLDER: u8 = 8;
const FOOTER_PLACEHOLDER: u8 = 9;
const HEADER_PLACEHOLDER: u8 = 10;
/// A group that is nested more deeply is reported as damaged.
const MAX_GROUP_DEPTH: usize = 64;

#[derive(Default)]
pub struct DrawingContent {
    pub slide: Slide,
    /// The alt text of a picture does not count.
    pub has_text: bool,
    pub has_pictures: bool,
    pub omissions: Vec<OmissionKind>,
}

pub struct ShapeReader<'a> {
    presentation: &'a Presentation<'a>,
    /// Each is replaced with an empty text when a shape refers to it.
    outline_texts: Vec<TextBody<'a>>,
    context: TextContext<'a>,
    content: DrawingContent,
}

impl<'a> ShapeReader<'a> {
    pub fn new(presentation: &'a Presentation, outline_texts: Vec<TextBody<'a>>, slide_number: usize) -> Self {
        let context = TextContext {
            fonts: &presentation.fonts,
            link_targets: &presentation.link_targets,
            slide_number,
            is_hidden: false,
        };
        Self { presentation, outline_texts, context, content: DrawingContent::default() }
    }

    pub fn read_drawing(mut self, slide: Record<'a>) -> DrawingContent {
        match find_drawing(slide) {
            Some(drawing) => self.content.slide.body = self.read_group(drawing, 0),
            None => self.content.omissions.push(OmissionKind::Damaged { name: None }),
        }
        for text in take(&mut self.outline_texts) {
            let blocks = self.read_text(&text, None, self.context);
            self.content.slide.body.extend(blocks);
        }
        self.content
    }

    /// The text of each shape of `master` that is not a placeholder, on one line.
    pub fn read_fixed_text(mut self, master: Record<'a>) -> Vec<String> {
        let mut texts = Vec::new();
        for container in find_drawing(master).into_iter().flat_map(Record::children).flat_map(list_shape_containers) {
            let shape = Shape::from_container(container);
            if shape.is_deleted || find_placeholder_kind(container).is_some() {
                continue;
            }
            texts.push(shape.word_art_text);
            if let Some(text) =
                self.take_text(container).filter(|text| !text.is_placeholder_text() && !text.is_slide_number())
            {
                let context = TextContext { is_hidden: shape.is_hidden, ..self.context };
                texts.push(join_blocks(text.build_blocks(context)).replace('\n', " "));
            }
        }
        texts
    }

    fn read_group(&mut self, group: Record<'a>, depth: usize) -> Vec<Block> {
        if depth > MAX_GROUP_DEPTH || group.has_invalid_child() {
            self.content.omissions.push(OmissionKind::Damaged { name: None });
        }
        if depth > MAX_GROUP_DEPTH {
            return Vec::new();
        }
        let is_table = group.find_child(SHAPE_CONTAINER).is_some_and(|first| Shape::from_container(first).is_table);
        let mut blocks = if is_table { self.read_table(group) } else { Vec::new() };
        let mut shapes = Vec::new();
        for child in group.children() {
            // The first shape of a group describes the group.
            let (container, blocks) = match child.kind {
                GROUP_CONTAINER => (child.find_child(SHAPE_CONTAINER), self.read_group(child, depth + 1)),
                SHAPE_CONTAINER if !is_table => (Some(child), self.read_shape(child)),
                _ => continue,
            };
            let bounds = container.and_then(find_edges).map(|edges| edges.map(f64::from));
            let bounds = bounds.map(|[left, top, right, bottom]| Bounds { start: [left, top], end: [right, bottom] });
            shapes.push(reading_order::Shape { bounds, blocks });
        }
        blocks.extend(order_shapes(shapes));
        blocks
    }

    fn read_shape(&mut self, container: Record<'a>) -> Vec<Block> {
        let shape = Shape::from_container(container);
        let text = self.take_text(container);
        if shape.is_deleted {
            return Vec::new();
        }
        if let Some(object_id) =
            find_client_record(container, OBJECT_REFERENCE_ATOM).and_then(|atom| get_u32(atom.body, 0))
        {
            self.content.omissions.push(match self.presentation.object_classes.get(&object_id) {
                Some(class_name) => create_object_omission(class_name),
                None => OmissionKind::EmbeddedPart { name: "media object".into() },
            });
        }
        let style = TextStyle { is_hidden: shape.is_hidden, ..TextStyle::default() };
        let mut story = Story::default();
        if shape.is_picture {
            self.content.has_pictures = true;
            story.paragraph.push_image(&shape.alt_text, style);
        }
        story.push_text(&shape.word_art_text, style);
        self.content.has_text |= story.has_text();
        let link_id = find_client_record(container, ACTION_CONTAINER).and_then(find_link_id);
        let link_target = link_id.and_then(|link_id| self.context.link_targets.get(&link_id));

        let mut blocks = story.into_blocks();
        if let Some(text) = text {
            let context = TextContext { is_hidden: shape.is_hidden, ..self.context };
            blocks.extend(self.read_text(&text, find_placeholder_kind(container), context));
        }
        if let Some(target) = link_target {
            let mut paragraph = Paragraph::default();
            paragraph.end_link(0, target, style);
            blocks.extend(paragraph.into_blocks(None, None));
        }
        blocks
    }

    /// Returns the blocks that belong to the body. A title, header or footer is stored in `content`.
    fn read_text(&mut self, text: &TextBody, placeholder_kind: Option<u8>, context: TextContext) -> Vec<Block> {
        let role = match placeholder_kind {
            Some(HEADER_PLACEHOLDER) => ShapeRole::Header,
            Some(DATE_PLACEHOLDER | FOOTER_PLACEHOLDER) => ShapeRole::Footer,
            Some(SLIDE_NUMBER_PLACEHOLDER) => ShapeRole::SlideNumber,
            _ if text.is_slide_number() => ShapeRole::SlideNumber,
            _ if text.is_title() => ShapeRole::Title,
            _ => ShapeRole::Body,
        };
        let blocks = text.build_blocks(context);
        self.content.has_text |= role.is_content() && !blocks.is_empty();
        self.content.slide.assign_role(role, blocks)
    }

    /// The text is in the shape, or the shape refers to outline text.
    fn take_text(&mut self, container: Record<'a>) -> Option<TextBody<'a>> {
        let text_box = container.find_child(CLIENT_TEXT_BOX)?;
        let mut text = match text_box.find_child(OUTLINE_REFERENCE_ATOM) {
            Some(reference) => take(self.outline_texts.get_mut(get_usize(reference.body, 0)?)?),
            None => collect_text_bodies(text_box.children()).pop()?,
        };
        let client_data = container.find_child(CLIENT_DATA);
        if let Some(atom) = client_data.and_then(|data| find_extension_records(data, NUMBERING_ATOM).next()) {
            text.numbering = atom.body;
        }
        Some(text)
    }

    fn read_table(&mut self, group: Record<'a>) -> Vec<Block> {
        let mut cells = Vec::new();
        for container in group.filter_children(SHAPE_CONTAINER).skip(1) {
            let blocks = self.take_text(container).map(|text| text.build_blocks(self.context)).unwrap_or_default();
            self.content.has_text |= !blocks.is_empty();
            cells.push(TableCell { edges: find_edges(container).unwrap_or_default(), text: join_blocks(blocks) });
        }
        vec![build_table(cells)]
    }
}

fn find_drawing(slide: Record) -> Option<Record> {
    slide.find_child(DRAWING)?.find_child(DRAWING_CONTAINER)
}

fn find_client_record(container: Record, kind: u16) -> Option<Record> {
    container.find_child(CLIENT_DATA)?.find_child(kind)
}

fn find_placeholder_kind(container: Record) -> Option<u8> {
    let get_byte = |kind, offset: usize| find_client_record(container, kind)?.body.get(offset).copied();
    get_byte(PLACEHOLDER_ATOM, 4).or_else(|| get_byte(FOOTER_PLACEHOLDER_ATOM, 0))
}

/// The left, top, right and bottom edges of a shape, in the coordinates of its group or slide.
fn find_edges(container: Record) -> Option<[i32; 4]> {
    let get_long = |bytes, index: usize| get_u32(bytes, index * 4).unwrap_or(0).cast_signed();
    if let Some(anchor) = container.find_child(CHILD_ANCHOR) {
        return Some([0, 1, 2, 3].map(|index| get_long(anchor.body, index)));
    }
    // This anchor starts with the top edge, and has 16-bit or 32-bit values.
    let anchor = container.find_child(CLIENT_ANCHOR)?.body;
    let get_short = |index: usize| get_u16(anchor, index * 2).unwrap_or(0).cast_signed().into();
    Some([1, 0, 2, 3].map(|index| if anchor.len() == 8 { get_short(index) } else { get_long(anchor, index) }))
}
