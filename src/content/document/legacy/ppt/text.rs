//! The text of one shape: its paragraphs, bullets, numbers and character styles.

use std::collections::HashSet;
use std::ops::Range;

use super::links::{ACTION_CONTAINER, LinkTargets, find_link_id};
use super::text_style::{AutoNumber, CharacterFormat, Runs, parse_auto_numbers, parse_runs};
use crate::content::document::legacy::binary::{get_u32, get_usize, iterate_code_units};
use crate::content::document::legacy::drawing::Record;
use crate::content::document::legacy::story::{ParagraphRole, Story};
use crate::content::document::markup::block::{BULLET, Block};
use crate::content::document::markup::list::ListMarker;
use crate::content::document::markup::symbol_font::Font;

const TEXT_HEADER_ATOM: u16 = 0x0F9F;
const UTF16_TEXT_ATOM: u16 = 0x0FA0;
const STYLE_ATOM: u16 = 0x0FA1;
const LATIN1_TEXT_ATOM: u16 = 0x0FA8;
const SLIDE_NUMBER_ATOM: u16 = 0x0FD8;
const ACTION_RANGE_ATOM: u16 = 0x0FDF;
/// Each marks a character that stands for a date, the header or the footer.
const OTHER_FIELD_ATOMS: [u16; 5] = [0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015];
const TITLE_KINDS: [u32; 2] = [0, 6];
/// The kinds of body text, which have bullets in the standard masters.
const BULLETED_KINDS: [u32; 3] = [1, 7, 8];
/// The kind of a text that no placeholder holds.
const OTHER_KIND: u32 = 4;
const PARAGRAPH_MARK: u16 = 0x0D;
const LEVEL_COUNT: usize = 5;

#[derive(Default)]
pub struct TextBody<'a> {
    /// A `TextTypeEnum` value.
    kind: u32,
    code_units: Vec<u16>,
    styles: &'a [u8],
    pub numbering: &'a [u8],
    link_ids: Runs<Option<u32>>,
    slide_number_indexes: HashSet<usize>,
    other_field_indexes: HashSet<usize>,
}

/// What a text refers to outside itself.
#[derive(Clone, Copy)]
pub struct TextContext<'a> {
    pub fonts: &'a [Font],
    pub link_targets: &'a LinkTargets,
    pub slide_number: usize,
    pub is_hidden: bool,
}

/// Each header atom in `records` starts a text.
pub fn collect_text_bodies<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<TextBody<'a>> {
    let mut bodies = Vec::new();
    let mut link_id = None;
    for record in records {
        if record.kind == TEXT_HEADER_ATOM {
            bodies.push(TextBody { kind: get_u32(record.body, 0).unwrap_or(0), ..TextBody::default() });
        }
        let Some(body) = bodies.last_mut() else { continue };
        match record.kind {
            UTF16_TEXT_ATOM => body.code_units = iterate_code_units(record.body).collect(),
            LATIN1_TEXT_ATOM => body.code_units = record.body.iter().copied().map(u16::from).collect(),
            STYLE_ATOM => body.styles = record.body,
            ACTION_CONTAINER => link_id = find_link_id(record),
            ACTION_RANGE_ATOM if let Some(link_id) = link_id.take() => {
                let [start, end] = [0, 4].map(|offset| get_usize(record.body, offset).unwrap_or(0));
                body.link_ids.push_range(start..end, Some(link_id));
            }
            SLIDE_NUMBER_ATOM => body.slide_number_indexes.extend(get_usize(record.body, 0)),
            kind if OTHER_FIELD_ATOMS.contains(&kind) => body.other_field_indexes.extend(get_usize(record.body, 0)),
            _ => {}
        }
    }
    bodies
}

impl TextBody<'_> {
    pub fn is_title(&self) -> bool {
        TITLE_KINDS.contains(&self.kind)
    }

    pub fn is_placeholder_text(&self) -> bool {
        self.kind != OTHER_KIND
    }

    pub fn is_slide_number(&self) -> bool {
        self.code_units.len() == 1 && self.slide_number_indexes.contains(&0)
    }

    pub fn build_blocks(&self, context: TextContext) -> Vec<Block> {
        let mut story = Story::default();
        let (paragraph_runs, character_runs) = parse_runs(self.styles, self.code_units.len());
        let auto_numbers = parse_auto_numbers(self.numbering);
        let mut counters = ListCounters::default();
        let mut start = 0;
        for paragraph in self.code_units.split(|&unit| unit == PARAGRAPH_MARK) {
            let range = start..start + paragraph.len();
            start = range.end + 1;
            if range.is_empty() {
                continue;
            }
            let (_, format) = paragraph_runs.find_run(range.start);
            let (_, first_character) = character_runs.find_run(range.start);
            let has_bullet = format.has_bullet.unwrap_or(BULLETED_KINDS.contains(&self.kind));
            let auto_number = auto_numbers.get(first_character.numbering_index).copied().flatten();
            let depth = format.depth.min(LEVEL_COUNT - 1);
            let number = counters.advance(depth, auto_number.filter(|_| has_bullet));
            let list_marker = has_bullet.then(|| ListMarker { depth, text: number.unwrap_or(BULLET.into()) });
            self.append_runs(&mut story, range, &character_runs, context);
            story.end_paragraph(ParagraphRole { list_marker, ..ParagraphRole::default() });
        }
        story.into_blocks()
    }

    fn append_runs(&self, story: &mut Story, range: Range<usize>, runs: &Runs<CharacterFormat>, context: TextContext) {
        let get_font = |index: Option<u16>| context.fonts.get(usize::from(index?)).copied();
        let mut start = range.start;
        while start < range.end {
            let (run_end, mut format) = runs.find_run(start);
            let (link_end, link_id) = self.link_ids.find_run(start);
            let run_end = run_end.min(link_end);
            let link_target = link_id.and_then(|link_id| context.link_targets.get(&link_id));
            let link = link_target.map(|target| (story.paragraph.start_link(target), target));
            format.style.is_hidden = context.is_hidden;
            let text = self.expand_fields(start..run_end.min(range.end), context.slide_number);
            let text = get_font(format.symbol_font_index).unwrap_or_default().decode_private_chars(text);
            story.push_text(&get_font(format.font_index).unwrap_or_default().decode_text(text), format.style);
            if let Some((start_offset, target)) = link {
                story.paragraph.end_link(start_offset, target, format.style);
            }
            start = run_end;
        }
    }

    /// A field is stored as one placeholder character. Only the slide number has a value here.
    fn expand_fields(&self, range: Range<usize>, slide_number: usize) -> String {
        let mut code_units = Vec::new();
        for index in range {
            if self.slide_number_indexes.contains(&index) {
                code_units.extend(slide_number.to_string().encode_utf16());
            } else if !self.other_field_indexes.contains(&index) {
                code_units.push(self.code_units[index]);
            }
        }
        String::from_utf16_lossy(&code_units)
    }
}

/// The scheme and last number of each level.
#[derive(Default)]
struct ListCounters([Option<(AutoNumber, u32)>; LEVEL_COUNT]);

impl ListCounters {
    /// A sequence continues until a paragraph of an outer level, or one of its level with another scheme or none.
    fn advance(&mut self, depth: usize, auto_number: Option<AutoNumber>) -> Option<String> {
        let previous = self.0[depth];
        self.0[depth..].fill(None);
        let auto_number = auto_number?;
        let number = match previous {
            Some((previous_scheme, number)) if previous_scheme == auto_number => number + 1,
            _ => auto_number.start,
        };
        self.0[depth] = Some((auto_number, number));
        Some(auto_number.format_marker(number))
    }
}
