//! The document container: the order of the slides, their outline text, the fonts and the embedded objects.

use std::collections::{HashMap, HashSet};

use super::file::{PresentationFile, get_record};
use super::links::LinkTargets;
use super::text::{TextBody, collect_text_bodies};
use super::text_style::NUMBERING_ATOM;
use crate::base::phrase::truncate_chars;
use crate::content::document::error::Result;
use crate::content::document::legacy::binary::{create_damage_error, decode_terminated_string, get_u32};
use crate::content::document::legacy::drawing::Record;
use crate::content::document::markup::symbol_font::Font;

const DOCUMENT: u16 = 0x03E8;
const ENVIRONMENT: u16 = 0x03F2;
const SLIDE_PERSIST_ATOM: u16 = 0x03F3;
const OBJECT_LIST: u16 = 0x0409;
const DOCUMENT_INFO_LIST: u16 = 0x07D0;
const FONT_COLLECTION: u16 = 0x07D5;
const OUTLINE_NUMBERING: u16 = 0x0FAE;
const FONT_ATOM: u16 = 0x0FB7;
const STRING_ATOM: u16 = 0x0FBA;
const OLE_OBJECT_ATOM: u16 = 0x0FC3;
const HYPERLINK_ATOM: u16 = 0x0FD3;
const HYPERLINK: u16 = 0x0FD7;
const SLIDE_LIST: u16 = 0x0FF0;
const TAG_LIST: u16 = 0x1388;
const BINARY_TAG: u16 = 0x138A;
const BINARY_TAG_DATA: u16 = 0x138B;
const SLIDES_INSTANCE: u16 = 0;
const MASTERS_INSTANCE: u16 = 1;
const NOTES_INSTANCE: u16 = 2;
/// The limit of PowerPoint. Each use of a link repeats its target.
const MAX_LINK_TARGET_CHARS: usize = 2083;

pub struct SlideEntry<'a> {
    pub persist_id: u32,
    slide_id: u32,
    /// The text of the placeholders, which refer to it by index.
    pub texts: Vec<TextBody<'a>>,
}

pub struct Presentation<'a> {
    pub document: Record<'a>,
    pub slides: Vec<SlideEntry<'a>>,
    /// By notes identifier.
    pub notes: HashMap<u32, SlideEntry<'a>>,
    /// By master identifier.
    pub master_persist_ids: HashMap<u32, u32>,
    pub link_targets: LinkTargets,
    pub fonts: Vec<Font>,
    /// The OLE program identifier of each embedded object, by object identifier.
    pub object_classes: HashMap<u32, String>,
    file: &'a PresentationFile,
    visited_offsets: HashSet<usize>,
}

impl<'a> Presentation<'a> {
    pub fn parse(file: &'a PresentationFile) -> Result<Self> {
        let offset = file.object_offsets.get(&file.document_persist_id);
        let document = offset.and_then(|&offset| get_record(&file.stream, offset, DOCUMENT));
        let document = document.ok_or_else(|| create_damage_error("the document container"))?;
        let mut slides = parse_slide_list(document, SLIDES_INSTANCE)?;
        if slides.is_empty() && document.has_invalid_child() {
            return Err(create_damage_error("the slide list"));
        }
        attach_outline_numbering(document, &mut slides);
        let notes = parse_slide_list(document, NOTES_INSTANCE)?;
        let masters = parse_slide_list(document, MASTERS_INSTANCE).unwrap_or_default();
        Ok(Self {
            document,
            slides,
            notes: notes.into_iter().map(|entry| (entry.slide_id, entry)).collect(),
            master_persist_ids: masters.into_iter().map(|entry| (entry.slide_id, entry.persist_id)).collect(),
            link_targets: parse_link_targets(document),
            fonts: parse_fonts(document),
            object_classes: parse_object_classes(document),
            file,
            visited_offsets: HashSet::new(),
        })
    }

    /// Returns each object at most once, so that repeated references cannot multiply its text.
    pub fn take_object(&mut self, persist_id: u32, kind: u16) -> Option<Record<'a>> {
        let offset = *self.file.object_offsets.get(&persist_id)?;
        get_record(&self.file.stream, offset, kind).filter(|_| self.visited_offsets.insert(offset))
    }
}

fn parse_slide_list(document: Record<'_>, instance: u16) -> Result<Vec<SlideEntry<'_>>> {
    let Some(list) = document.find_instance(SLIDE_LIST, instance) else { return Ok(Vec::new()) };
    if list.has_invalid_child() {
        return Err(create_damage_error("the slide list"));
    }
    let records: Vec<_> = list.children().collect();
    let parse_entry = |records: &[_]| {
        let atom: &Record = records.first().filter(|atom: &&Record| atom.kind == SLIDE_PERSIST_ATOM)?;
        let (persist_id, slide_id) = (get_u32(atom.body, 0)?, get_u32(atom.body, 12)?);
        Some(SlideEntry { persist_id, slide_id, texts: collect_text_bodies(records.iter().copied()) })
    };
    Ok(records.chunk_by(|_, next| next.kind != SLIDE_PERSIST_ATOM).filter_map(parse_entry).collect())
}

/// The numbering of outline text is in an extension, as pairs of a reference to a text and its numbering atom.
fn attach_outline_numbering<'a>(document: Record<'a>, slides: &mut [SlideEntry<'a>]) {
    let mut slides_by_id: HashMap<_, _> = slides.iter_mut().map(|entry| (entry.slide_id, entry)).collect();
    let info_lists = document.filter_children(DOCUMENT_INFO_LIST);
    for container in info_lists.flat_map(|list| find_extension_records(list, OUTLINE_NUMBERING)) {
        let pairs = container.children().zip(container.children().skip(1));
        for (reference, atom) in pairs.filter(|(_, atom)| atom.kind == NUMBERING_ATOM) {
            if let Some(entry) = get_u32(reference.body, 0).and_then(|slide_id| slides_by_id.get_mut(&slide_id))
                && let Some(text) = entry.texts.get_mut(usize::from(reference.instance))
            {
                text.numbering = atom.body;
            }
        }
    }
}

fn parse_fonts(document: Record) -> Vec<Font> {
    let collection = document.find_child(ENVIRONMENT).and_then(|environment| environment.find_child(FONT_COLLECTION));
    let atoms = collection.into_iter().flat_map(|collection| collection.filter_children(FONT_ATOM));
    atoms.map(|atom| Font::from_name(&decode_terminated_string(atom.body))).collect()
}

fn parse_object_classes(document: Record) -> HashMap<u32, String> {
    let parse_object = |object: Record| {
        let object_id = get_u32(object.find_child(OLE_OBJECT_ATOM)?.body, 8)?;
        Some((object_id, get_string(object, 2).unwrap_or_default()))
    };
    document.filter_children(OBJECT_LIST).flat_map(Record::children).filter_map(parse_object).collect()
}

fn parse_link_targets(document: Record) -> LinkTargets {
    let parse_link = |link: Record| {
        let link_id = get_u32(link.find_child(HYPERLINK_ATOM)?.body, 0)?;
        let mut target = get_string(link, 1)?;
        if let Some(fragment) = get_string(link, 3).filter(|fragment| !fragment.is_empty()) {
            target.extend(["#", &fragment]);
        }
        Some((link_id, truncate_chars(&target, MAX_LINK_TARGET_CHARS).into()))
    };
    let links = document.filter_children(OBJECT_LIST).flat_map(|list| list.filter_children(HYPERLINK));
    links.filter_map(parse_link).collect()
}

/// The records of this `kind` that versions after PowerPoint 97 store in the tags of `container`.
pub fn find_extension_records(container: Record<'_>, kind: u16) -> impl Iterator<Item = Record<'_>> {
    let tags = container.filter_children(TAG_LIST).flat_map(|list| list.filter_children(BINARY_TAG));
    tags.filter_map(|tag| tag.find_child(BINARY_TAG_DATA)).flat_map(move |data| data.filter_children(kind))
}

pub fn get_string(container: Record, instance: u16) -> Option<String> {
    container.find_instance(STRING_ATOM, instance).map(|atom| decode_terminated_string(atom.body))
}
