//! The style sheet and the font table.

use super::file::{Structure, WordFile};
use super::properties::{CharacterProperties, ParagraphProperties, iterate_modifiers};
use crate::content::document::legacy::binary::{ByteReader, decode_terminated_string, get_u16};
use crate::content::document::markup::symbol_font::Font;

/// Base styles beyond this depth are ignored, which also ends a cycle.
const MAX_INHERITANCE_DEPTH: usize = 16;
const PARAGRAPH_STYLE_KIND: u16 = 1;
const CHARACTER_STYLE_KIND: u16 = 2;
const TITLE_STYLE_ID: u16 = 62;
const FONT_NAME_OFFSET: usize = 39;

#[derive(Default)]
struct Style<'a> {
    base_index: u16,
    heading_level: Option<usize>,
    paragraph_modifiers: &'a [u8],
    character_modifiers: &'a [u8],
}

pub struct StyleSheet<'a> {
    styles: Vec<Option<Style<'a>>>,
    fonts: Vec<Font>,
}

impl<'a> StyleSheet<'a> {
    pub fn parse(file: &'a WordFile) -> Self {
        let styles = parse_styles(file.get_structure(Structure::Styles)).unwrap_or_default();
        Self { styles, fonts: parse_fonts(file.get_structure(Structure::Fonts)) }
    }

    pub fn get_font(&self, font_index: u16) -> Font {
        self.fonts.get(usize::from(font_index)).copied().unwrap_or_default()
    }

    /// The base styles of a style, outermost first, and then the style.
    fn list_inheritance_chain(&self, style_index: u16) -> Vec<&Style<'a>> {
        let get_style = |index: u16| self.styles.get(usize::from(index))?.as_ref();
        let ancestors = std::iter::successors(get_style(style_index), |style| get_style(style.base_index));
        let mut chain: Vec<_> = ancestors.take(MAX_INHERITANCE_DEPTH).collect();
        chain.reverse();
        chain
    }

    pub fn resolve_paragraph_style(&self, style_index: u16) -> ParagraphProperties {
        let mut properties = ParagraphProperties::default();
        properties.style_index = style_index;
        for style in self.list_inheritance_chain(style_index) {
            iterate_modifiers(style.paragraph_modifiers).for_each(|modifier| properties.apply_modifier(modifier));
            properties.heading_level = style.heading_level.or(properties.heading_level);
        }
        properties
    }

    pub fn apply_character_style(&self, style_index: u16, properties: &mut CharacterProperties) {
        for style in self.list_inheritance_chain(style_index) {
            let base = *properties;
            iterate_modifiers(style.character_modifiers).for_each(|modifier| properties.apply_modifier(modifier, base));
        }
    }
}

fn parse_styles(bytes: &[u8]) -> Option<Vec<Option<Style<'_>>>> {
    let mut reader = ByteReader::new(bytes);
    let header = reader.read_array(1)?;
    let (style_count, fixed_size) = (get_u16(header, 0)?, get_u16(header, 2)?);
    let definitions = (0..style_count).map_while(|_| reader.read_array(1));
    Some(definitions.map(|definition| parse_style(definition, fixed_size.into())).collect())
}

/// `fixed_size` is the length of the fields before the style's name.
fn parse_style(definition: &[u8], fixed_size: usize) -> Option<Style<'_>> {
    let heading_level = match get_u16(definition, 0)? & 0x0FFF {
        built_in_id @ 1..=9 => Some(built_in_id.into()),
        TITLE_STYLE_ID => Some(1),
        _ => None,
    };
    let kind_and_base = get_u16(definition, 2)?;
    let mut style = Style { base_index: kind_and_base >> 4, heading_level, ..Style::default() };
    let mut reader = ByteReader::new(definition.get(fixed_size..)?);
    let _name = reader.read_array(2)?;
    let _terminator = reader.read_u16()?;
    match kind_and_base & 0xF {
        PARAGRAPH_STYLE_KIND => {
            let index_and_modifiers = reader.read_array(1)?;
            style.paragraph_modifiers = index_and_modifiers.get(2..).unwrap_or_default();
            let _padding = reader.read_bytes(index_and_modifiers.len() % 2);
        }
        CHARACTER_STYLE_KIND => {}
        _ => return None,
    }
    style.character_modifiers = reader.read_array(1).unwrap_or_default();
    Some(style)
}

fn parse_fonts(bytes: &[u8]) -> Vec<Font> {
    let mut reader = ByteReader::new(bytes.get(4..).unwrap_or_default());
    let mut fonts = Vec::new();
    while let Some(length) = reader.read_u8()
        && let Some(definition) = reader.read_bytes(length.into())
    {
        let name = decode_terminated_string(definition.get(FONT_NAME_OFFSET..).unwrap_or_default());
        fonts.push(Font::from_name(&name));
    }
    fonts
}
