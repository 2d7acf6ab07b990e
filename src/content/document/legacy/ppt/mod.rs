//! PowerPoint 97-2003 binary presentations ([MS-PPT]).

mod file;
mod links;
mod presentation;
mod shapes;
mod table;
mod text;
mod text_style;

use self::file::PresentationFile;
use self::presentation::{Presentation, find_extension_records, get_string};
use self::shapes::{DrawingContent, ShapeReader};
use super::binary::{get_u16, get_u32};
use super::drawing::Record;
use super::story::build_plain_blocks;
use crate::base::phrase::truncate_chars;
use crate::content::document::error::Result;
use crate::content::document::markdown::MarkdownWriter;
use crate::content::document::markup::block::{Block, WrittenAsides, build_aside, format_comment_label};
use crate::content::document::markup::slide::{Slide, build_master_aside};
use crate::content::document::model::{Document, Omission, OmissionKind};

const SLIDE: u16 = 0x03EE;
const SLIDE_ATOM: u16 = 0x03EF;
const NOTES: u16 = 0x03F0;
const MAIN_MASTER: u16 = 0x03F8;
const SLIDE_SHOW_ATOM: u16 = 0x03F9;
const HEADERS_FOOTERS: u16 = 0x0FD9;
const HEADERS_FOOTERS_ATOM: u16 = 0x0FDA;
const COMMENT: u16 = 0x2EE0;
const SLIDE_FOOTERS_INSTANCE: u16 = 3;
const HIDDEN_SLIDE_FLAG: u16 = 0x04;
const SHOWS_MASTER_SHAPES_FLAG: u16 = 0x01;
const HAS_FOOTER_FLAG: u16 = 0x20;
/// The limit of the format.
const MAX_FOOTER_CHARS: usize = 255;

pub fn parse_ppt(bytes: &[u8]) -> Result<Document> {
    let file = PresentationFile::open(bytes)?;
    let mut presentation = Presentation::parse(&file)?;
    let default_footer =
        presentation.document.find_instance(HEADERS_FOOTERS, SLIDE_FOOTERS_INSTANCE).and_then(get_footer);
    let mut writer = MarkdownWriter::default();
    let mut written_asides = WrittenAsides::default();
    let (mut has_text, mut has_pictures) = (false, false);
    for (index, entry) in std::mem::take(&mut presentation.slides).into_iter().enumerate() {
        writer.start_page();
        let Some(slide) = presentation.take_object(entry.persist_id, SLIDE) else {
            writer.add_omission(OmissionKind::Damaged { name: None });
            continue;
        };
        let mut content = ShapeReader::new(&presentation, entry.texts, index + 1).read_drawing(slide);
        add_slide_properties(&mut content, slide, default_footer.as_deref());
        if let Some(notes) = read_notes(&mut presentation, slide, index + 1) {
            add_notes(&mut content, notes);
        }
        content.slide.margin_asides.extend(read_master_text(&mut presentation, slide, index + 1));
        has_text |= content.has_text;
        has_pictures |= content.has_pictures;
        if content.has_pictures && !content.has_text {
            writer.add_omission(OmissionKind::ScannedPage);
        }
        content.omissions.into_iter().for_each(|kind| writer.add_omission(kind));
        content.slide.write(&mut writer, &mut written_asides)?;
    }
    let mut document = writer.finish();
    if has_pictures && !has_text {
        document.omissions.retain(|omission| omission.kind != OmissionKind::ScannedPage);
        document.omissions.push(Omission { kind: OmissionKind::ImagesOnly, page: None });
    }
    Ok(document)
}

/// Adds the footer, the hidden state and the comments of `slide`, which are stored outside its drawing.
fn add_slide_properties(content: &mut DrawingContent, slide: Record, default_footer: Option<&str>) {
    if content.slide.margin_asides.is_empty() {
        let footer = slide.find_child(HEADERS_FOOTERS).map_or_else(|| default_footer.map(String::from), get_footer);
        content.slide.margin_asides = build_aside("Footer", build_plain_blocks(&footer.unwrap_or_default()));
    }
    content.slide.is_hidden = is_hidden(slide);
    content.slide.annotations = read_comments(slide);
}

fn add_notes(content: &mut DrawingContent, notes: DrawingContent) {
    let Slide { title, body, margin_asides, .. } = notes.slide;
    content.slide.annotations.extend(build_aside("Speaker notes", title.into_iter().chain(body).collect()));
    content.slide.margin_asides.extend(margin_asides);
    content.omissions.extend(notes.omissions);
}

fn read_notes(presentation: &mut Presentation, slide: Record, slide_number: usize) -> Option<DrawingContent> {
    let notes_id = get_u32(slide.find_child(SLIDE_ATOM)?.body, 16)?;
    let entry = presentation.notes.remove(&notes_id)?;
    let Some(notes) = presentation.take_object(entry.persist_id, NOTES) else {
        let omissions = vec![OmissionKind::Damaged { name: Some("speaker notes".into()) }];
        return Some(DrawingContent { omissions, ..DrawingContent::default() });
    };
    Some(ShapeReader::new(presentation, entry.texts, slide_number).read_drawing(notes))
}

/// The fixed text of the master of `slide`, if this is the first slide that shows it.
fn read_master_text(presentation: &mut Presentation, slide: Record, slide_number: usize) -> Vec<Block> {
    let Some(master) = take_master(presentation, slide) else { return Vec::new() };
    // A title master has the form of a slide, and can show the shapes of a main master.
    let masters = [take_master(presentation, master), Some(master)];
    let read_text = |master| ShapeReader::new(presentation, Vec::new(), slide_number).read_fixed_text(master);
    masters.into_iter().flatten().flat_map(|master| build_master_aside(read_text(master))).collect()
}

fn take_master<'a>(presentation: &mut Presentation<'a>, slide: Record) -> Option<Record<'a>> {
    let atom = slide.find_child(SLIDE_ATOM)?.body;
    if get_u16(atom, 20)? & SHOWS_MASTER_SHAPES_FLAG == 0 {
        return None;
    }
    let persist_id = *presentation.master_persist_ids.get(&get_u32(atom, 12)?)?;
    presentation.take_object(persist_id, MAIN_MASTER).or_else(|| presentation.take_object(persist_id, SLIDE))
}

fn read_comments(slide: Record) -> Vec<Block> {
    let read_comment = |comment| {
        let label = format_comment_label(get_string(comment, 0).as_deref());
        build_aside(&label, build_plain_blocks(&get_string(comment, 1).unwrap_or_default()))
    };
    find_extension_records(slide, COMMENT).flat_map(read_comment).collect()
}

fn is_hidden(slide: Record) -> bool {
    let show_flags = slide.find_child(SLIDE_SHOW_ATOM).and_then(|atom| get_u16(atom.body, 10));
    show_flags.is_some_and(|flags| flags & HIDDEN_SLIDE_FLAG != 0)
}

fn get_footer(headers_footers: Record) -> Option<String> {
    let flags = get_u16(headers_footers.find_child(HEADERS_FOOTERS_ATOM)?.body, 2)?;
    let footer = get_string(headers_footers, 2).filter(|_| flags & HAS_FOOTER_FLAG != 0)?;
    Some(truncate_chars(&footer, MAX_FOOTER_CHARS).into())
}
