//! The tables at the start of the document: fonts, styles and lists.

use std::collections::HashMap;

use super::encoding::{decode_plain_text, get_charset_code_page};
use super::syntax::{Node, filter_groups, find_group, find_parameter, iterate_groups};
use crate::content::document::legacy::numbering::{ListInstance, Numbering, create_list_level};
use crate::content::document::markup::list::ListLevel;
use crate::content::document::markup::note::NoteFormat;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::number_format::NumberStyle;

#[derive(Clone, Copy)]
pub struct FontDefinition {
    pub code_page: i32,
    pub glyphs: Font,
}

pub struct Header {
    pub code_page: i32,
    default_font_id: i32,
    fonts: HashMap<i32, FontDefinition>,
    /// By style identifier. Other formatting of a style is repeated in the text that has it.
    pub heading_levels: HashMap<i32, usize>,
    /// Of footnotes and of endnotes.
    pub note_formats: [NoteFormat; 2],
}

impl Header {
    pub fn parse(document: &[Node]) -> Self {
        let character_sets = [("mac", 10000), ("pc", 437), ("pca", 850)];
        let character_set = character_sets.into_iter().find(|(name, _)| find_parameter(document, name).is_some());
        let code_page = find_parameter(document, "ansicpg").unwrap_or(character_set.map_or(1252, |(_, page)| page));
        let default_font_id = find_parameter(document, "deff").unwrap_or(0);
        let note_formats = [
            parse_note_format(document, "ftn", NoteFormat::FOOTNOTE_DEFAULT),
            parse_note_format(document, "aftn", NoteFormat::ENDNOTE_DEFAULT),
        ];
        let mut header =
            Self { code_page, note_formats, default_font_id, fonts: HashMap::new(), heading_levels: HashMap::new() };
        for table in find_tables(document, "fonttbl") {
            // Each font is in a group, or all are directly in the table.
            let ungrouped_fonts = table.chunk_by(|_, next| !matches!(next, Node::Control("f", _)));
            iterate_groups(table).chain(ungrouped_fonts).for_each(|definition| header.add_font(definition));
        }
        find_tables(document, "stylesheet").flat_map(iterate_groups).for_each(|style| header.add_style(style));
        header
    }

    /// `None` selects the default font.
    pub fn get_font(&self, font_id: Option<i32>) -> FontDefinition {
        let font = self.fonts.get(&font_id.unwrap_or(self.default_font_id));
        font.copied().unwrap_or(FontDefinition { code_page: self.code_page, glyphs: Font::Unicode })
    }

    fn decode_name(&self, definition: &[Node]) -> String {
        decode_plain_text(definition, self.code_page).trim().trim_end_matches(';').into()
    }

    fn add_font(&mut self, definition: &[Node]) {
        let Some(font_id) = find_parameter(definition, "f") else { return };
        let glyphs = Font::from_name(&self.decode_name(definition));
        let charset = if glyphs != Font::Unicode { Some(0) } else { find_parameter(definition, "fcharset") };
        let code_page = charset.and_then(get_charset_code_page).or(find_parameter(definition, "cpg"));
        self.fonts.insert(font_id, FontDefinition { code_page: code_page.unwrap_or(self.code_page), glyphs });
    }

    fn add_style(&mut self, definition: &[Node]) {
        let name = self.decode_name(definition).to_lowercase();
        let named_level =
            if name == "title" { Some(1) } else { name.strip_prefix("heading ").and_then(|n| n.parse().ok()) };
        let level = named_level.or(find_parameter(definition, "outlinelevel").and_then(convert_outline_level));
        self.heading_levels.extend(find_parameter(definition, "s").zip(level));
    }
}

/// `prefix` starts the control words of one kind of note.
fn parse_note_format(document: &[Node], prefix: &str, default: NoteFormat) -> NoteFormat {
    let styles = [
        ("nar", NumberStyle::Decimal),
        ("nalc", NumberStyle::LowerLetter),
        ("nauc", NumberStyle::UpperLetter),
        ("nrlc", NumberStyle::LowerRoman),
        ("nruc", NumberStyle::UpperRoman),
        ("nchi", NumberStyle::Symbol),
    ];
    let find_value = |suffix: &str| find_parameter(document, &format!("{prefix}{suffix}"));
    let style = styles.into_iter().find(|(suffix, _)| find_value(suffix).is_some());
    let start = find_value("start").and_then(|start| start.try_into().ok());
    NoteFormat {
        style: style.map_or(default.style, |(_, style)| style),
        start: start.unwrap_or(default.start),
        ..default
    }
}

/// Outline levels count from 0, and 9 is body text.
pub fn convert_outline_level(outline_level: i32) -> Option<usize> {
    (0..9).contains(&outline_level).then(|| outline_level as usize + 1)
}

/// A table is in the document, or in the first branch of an ANSI and Unicode pair.
fn find_tables<'a>(document: &'a [Node<'a>], destination: &str) -> impl Iterator<Item = &'a [Node<'a>]> {
    let parents = filter_groups(document, "upr").chain([document]);
    parents.flat_map(move |parent| filter_groups(parent, destination))
}

pub fn parse_numbering(document: &[Node], header: &Header) -> Numbering {
    let get_id = |nodes, name| find_parameter(nodes, name).unwrap_or(0).cast_unsigned();
    let mut numbering = Numbering::default();
    for list in find_tables(document, "listtable").flat_map(|table| filter_groups(table, "list")) {
        let levels = filter_groups(list, "listlevel").map(|level| parse_level(level, header)).collect();
        numbering.lists.insert(get_id(list, "listid"), levels);
    }
    for entry in find_tables(document, "listoverridetable").flat_map(|table| filter_groups(table, "listoverride")) {
        let mut instance = ListInstance { list_id: get_id(entry, "listid"), ..ListInstance::default() };
        for (index, level_override) in filter_groups(entry, "lfolevel").enumerate() {
            let level = find_group(level_override, "listlevel").map(|level| parse_level(level, header));
            if find_parameter(level_override, "listoverridestartat").is_some() {
                let start = level.as_ref().map_or(get_id(level_override, "levelstartat"), |level| level.start);
                instance.start_overrides.insert(index, start);
            }
            instance.level_overrides.extend(level.map(|level| (index, level)));
        }
        numbering.instances.insert(get_id(entry, "ls"), instance);
    }
    numbering
}

fn parse_level(level: &[Node], header: &Header) -> ListLevel {
    let text = decode_plain_text(find_group(level, "leveltext").unwrap_or_default(), header.code_page);
    // The first character is the length of the template.
    let mut characters = text.trim_start_matches(' ').chars();
    let template_length = characters.next().map_or(0, |length| length as usize);
    let template: String = characters.take(template_length).collect();
    let start = find_parameter(level, "levelstartat").unwrap_or(1).max(0).cast_unsigned();
    let format_code = find_parameter(level, "levelnfc").or(find_parameter(level, "levelnfcn")).unwrap_or(0);
    let is_set = |name| find_parameter(level, name).is_some_and(|value| value != 0);
    let mut list_level = create_list_level(format_code as u8, start, &template);
    list_level.is_legal = is_set("levellegal");
    list_level.restart_depth = is_set("levelnorestart").then_some(0);
    list_level
}
