//! Resolves the properties that change meaning through `styles.xml`.

use std::collections::HashMap;

use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::xml_tree::Element;

/// A longer chain of `basedOn`, which includes a cycle, is truncated.
const MAX_INHERITANCE_DEPTH: usize = 32;
/// Outline levels count from 0, and this one means body text.
const BODY_OUTLINE_LEVEL: usize = 9;

/// `None` means that the property is inherited.
#[derive(Clone, Copy, Default)]
pub struct RunProperties {
    has_strike: Option<bool>,
    has_double_strike: Option<bool>,
    is_hidden: Option<bool>,
    position: Option<TextPosition>,
    font: Option<Font>,
}

impl RunProperties {
    /// Reads the `w:rPr` child of `parent`.
    fn from_parent(parent: Element) -> Self {
        let Some(element) = parent.find_child("rPr") else { return Self::default() };
        let position = element.get_property("vertAlign").map(|value| match value {
            "superscript" => TextPosition::Superscript,
            "subscript" => TextPosition::Subscript,
            _ => TextPosition::Baseline,
        });
        let fonts = element.find_child("rFonts");
        let font_name = fonts.and_then(|fonts| fonts.get_attribute("asciiTheme").or(fonts.get_attribute("ascii")));
        Self {
            has_strike: element.get_toggle("strike"),
            has_double_strike: element.get_toggle("dstrike"),
            is_hidden: element.get_toggle("vanish"),
            position,
            font: font_name.map(Font::from_name),
        }
    }

    fn inherit(self, parent: Self) -> Self {
        Self {
            has_strike: self.has_strike.or(parent.has_strike),
            has_double_strike: self.has_double_strike.or(parent.has_double_strike),
            is_hidden: self.is_hidden.or(parent.is_hidden),
            position: self.position.or(parent.position),
            font: self.font.or(parent.font),
        }
    }

    /// A toggle property that both a character style and the paragraph style set is off (ECMA-376, 17.7.3).
    fn toggle(self, paragraph: Self) -> Self {
        let combine = |own: Option<bool>, other: Option<bool>| own.map(|own| own != other.unwrap_or(false));
        let toggled = Self {
            has_strike: combine(self.has_strike, paragraph.has_strike),
            is_hidden: combine(self.is_hidden, paragraph.is_hidden),
            ..self
        };
        toggled.inherit(paragraph)
    }
}

#[derive(Clone, Copy, Default)]
pub struct ParagraphProperties {
    outline_level: Option<usize>,
    pub list_id: Option<u32>,
    pub list_depth: Option<usize>,
    /// What the runs of the paragraph inherit.
    pub run: RunProperties,
}

impl ParagraphProperties {
    /// Reads the `w:pPr` and `w:rPr` children of a paragraph or style.
    fn from_parent(parent: Element) -> Self {
        let list = parent.find_path(&["pPr", "numPr"]);
        Self {
            outline_level: parent.find_child("pPr").and_then(|element| element.parse_property("outlineLvl")),
            list_id: list.and_then(|list| list.parse_property("numId")),
            list_depth: list.and_then(|list| list.parse_property("ilvl")),
            run: RunProperties::from_parent(parent),
        }
    }

    fn inherit(self, parent: Self) -> Self {
        Self {
            outline_level: self.outline_level.or(parent.outline_level),
            list_id: self.list_id.or(parent.list_id),
            list_depth: self.list_depth.or(parent.list_depth),
            run: self.run.inherit(parent.run),
        }
    }

    pub fn heading_level(self) -> Option<usize> {
        self.outline_level.filter(|&level| level < BODY_OUTLINE_LEVEL).map(|level| level + 1)
    }
}

#[derive(Default)]
pub struct Styles {
    /// Of paragraph and character styles, with what they inherit.
    properties_by_id: HashMap<String, ParagraphProperties>,
    default_paragraph: ParagraphProperties,
    default_run: RunProperties,
}

impl Styles {
    pub fn new(root: Element) -> Self {
        let mut styles = Self::default();
        let mut definitions = HashMap::new();
        let mut default_id = None;
        for style in root.find_children("style") {
            let Some(id) = style.get_attribute("styleId") else { continue };
            let mut properties = ParagraphProperties::from_parent(style);
            let built_in_level = get_built_in_outline_level(style.get_property("name").unwrap_or(id));
            properties.outline_level = properties.outline_level.or(built_in_level);
            definitions.insert(id, (properties, style.get_property("basedOn")));
            if style.get_flag("default") == Some(true) && style.get_attribute("type") == Some("paragraph") {
                default_id = Some(id);
            }
        }
        for (&id, definition) in &definitions {
            let chain = std::iter::successors(Some(definition), |(_, parent_id)| definitions.get((*parent_id)?));
            let chain = chain.take(MAX_INHERITANCE_DEPTH).map(|(properties, _)| *properties);
            styles.properties_by_id.insert(id.into(), chain.reduce(ParagraphProperties::inherit).unwrap_or_default());
        }
        styles.default_paragraph = default_id.and_then(|id| styles.find_style(id)).unwrap_or_default();
        let run_defaults = root.find_path(&["docDefaults", "rPrDefault"]);
        styles.default_run = run_defaults.map(RunProperties::from_parent).unwrap_or_default();
        styles
    }

    fn find_style(&self, id: &str) -> Option<ParagraphProperties> {
        self.properties_by_id.get(id).copied()
    }

    pub fn resolve_paragraph(&self, paragraph: Element) -> ParagraphProperties {
        let style = get_paragraph_style_id(paragraph).map_or(self.default_paragraph, |id| {
            self.find_style(id).unwrap_or_else(|| ParagraphProperties {
                outline_level: get_built_in_outline_level(id),
                ..self.default_paragraph
            })
        });
        ParagraphProperties::from_parent(paragraph).inherit(style)
    }

    /// `run` is a `w:r`, or the `w:pPr` that holds the properties of a paragraph mark.
    pub fn resolve_run(&self, run: Element, paragraph: RunProperties) -> (TextStyle, Font) {
        let style_id = run.find_child("rPr").and_then(|element| element.get_property("rStyle"));
        let character_style = style_id.and_then(|id| self.find_style(id)).unwrap_or_default().run;
        let inherited = character_style.toggle(paragraph).inherit(self.default_run);
        let properties = RunProperties::from_parent(run).inherit(inherited);
        let style = TextStyle {
            is_struck_out: properties.has_strike == Some(true) || properties.has_double_strike == Some(true),
            is_hidden: properties.is_hidden == Some(true),
            position: properties.position.unwrap_or_default(),
        };
        (style, properties.font.unwrap_or_default())
    }
}

pub fn get_paragraph_style_id(paragraph: Element<'_>) -> Option<&str> {
    paragraph.find_child("pPr")?.get_property("pStyle")
}

/// Built-in styles have English names in every locale, and need not state their outline level.
fn get_built_in_outline_level(style_name: &str) -> Option<usize> {
    let name = style_name.to_ascii_lowercase();
    if name == "title" {
        return Some(0);
    }
    name.strip_prefix("heading")?.trim().parse::<usize>().ok()?.checked_sub(1)
}
