//! Decodes character codes to text and advances, once for each code of a font.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::HashMap;
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier};
use hayro_font::{CharCode, FontCache, FontGlyph, OutlineGlyph, StandardFont, UNITS_PER_EM};

use super::model::Style;
use super::unicode::{guess_tex_text, is_private_use, map_symbol, normalize_glyph_text};
use crate::content::document::pdf::objects::{get_referenced_id, has_name};

/// Parts of font names in lower case. Those without vowels are TeX's.
const BOLD_NAMES: &[&str] = &["bold", "black", "heavy", "demi", "-medi", "cmbx", "cmb1", "sfbx", "ssbx", "sfsx", "-bd"];
const ITALIC_NAMES: &[&str] = &["ital", "oblique", "cmti", "cmsl", "sfti", "-it"];
const MONOSPACE_NAMES: &[&str] = &["mono", "courier", "consol", "menlo", "nimbusmon", "cmtt", "sltt", "sftt", "code"];
const ITALIC_FLAG: u32 = 1 << 6;
const FORCE_BOLD_FLAG: u32 = 1 << 18;

/// The fonts of one document that have been used so far.
#[derive(Default)]
pub struct FontStore<'a> {
    fonts: Vec<Font<'a>>,
    indexes: HashMap<FontKey<'a>, Option<usize>>,
    cache: FontCache<'a>,
    settings: InterpreterSettings,
}

#[derive(PartialEq, Eq, Hash)]
enum FontKey<'a> {
    Indirect(ObjectIdentifier),
    Direct(&'a [u8]),
}

impl<'a> FontStore<'a> {
    /// Returns the index of the font `name` of `resources`. A font that is missing or damaged is read as Helvetica.
    pub fn load_font(&mut self, resources: &Dict<'a>, name: &[u8]) -> Option<usize> {
        let get_dict = || resources.get::<Dict>(name).unwrap_or_default();
        let key =
            get_referenced_id(resources, name).map_or_else(|| FontKey::Direct(get_dict().data()), FontKey::Indirect);
        *self.indexes.entry(key).or_insert_with(|| {
            let dict = get_dict();
            let loaded = self.cache.font(&dict, &self.settings.font_resolver, &self.settings.cmap_resolver);
            let is_unreadable = loaded.is_none() && has_name(&dict, "Subtype", "Type0");
            let source =
                loaded.or_else(|| self.cache.standard_font(StandardFont::Helvetica, &self.settings.font_resolver))?;
            self.fonts.push(Font { is_unreadable, ..Font::new(source, dict) });
            Some(self.fonts.len() - 1)
        })
    }

    pub fn get_font(&mut self, index: usize) -> &mut Font<'a> {
        &mut self.fonts[index]
    }
}

pub struct Font<'a> {
    pub style: Style,
    pub is_vertical: bool,
    /// The height of the em in text space. Only in a Type 3 font can it differ from 1.
    pub em_size: f64,
    source: hayro_font::Font<'a>,
    dict: Dict<'a>,
    /// In lower case, without the subset prefix.
    name: String,
    is_composite: bool,
    is_embedded: bool,
    /// True if `source` is a substitute that has other character codes.
    is_unreadable: bool,
    codes: HashMap<CharCode, DecodedCode>,
    characters_by_glyph_id: OnceCell<HashMap<u32, char>>,
}

pub struct DecodedCode {
    pub characters: Vec<char>,
    /// In text space, along the writing direction.
    pub advance: f64,
    pub is_mapped: bool,
}

impl<'a> Font<'a> {
    fn new(source: hayro_font::Font<'a>, dict: Dict<'a>) -> Self {
        let descendant = dict.get::<Array>("DescendantFonts").and_then(|fonts| fonts.iter::<Dict>().next());
        let descriptor = descendant.as_ref().unwrap_or(&dict).get::<Dict>("FontDescriptor").unwrap_or_default();
        let full_name = dict.get::<Name>("BaseFont").or_else(|| descriptor.get("FontName"));
        let full_name = full_name.map(|name| String::from_utf8_lossy(&name).to_lowercase()).unwrap_or_default();
        let name = full_name.rsplit('+').next().unwrap_or_default().to_owned();
        let mut widths = dict.get::<Vec<f64>>("Widths").unwrap_or_default();
        widths.retain(|&width| width > 0.0);
        Self {
            style: detect_style(&name, &descriptor, &widths),
            is_vertical: !source.is_horizontal(),
            em_size: estimate_em_size(&dict, &widths),
            source,
            dict,
            name,
            is_composite: descendant.is_some(),
            is_embedded: ["FontFile", "FontFile2", "FontFile3"].iter().any(|key| descriptor.contains_key(key)),
            is_unreadable: false,
            codes: HashMap::default(),
            characters_by_glyph_id: OnceCell::new(),
        }
    }

    /// Decodes the first code of `bytes`, which is not empty.
    pub fn read_code(&mut self, bytes: &[u8]) -> (CharCode, &DecodedCode) {
        let code = self.source.read_code(bytes, 0);
        if !self.codes.contains_key(&code) {
            self.codes.insert(code, self.decode(code));
        }
        (code, &self.codes[&code])
    }

    fn decode(&self, code: CharCode) -> DecodedCode {
        let advance = self.source.code_advance(code) / f64::from(UNITS_PER_EM);
        let advance = if self.is_vertical { -advance.y } else { advance.x };
        let mapped_text = self.map_to_text(code);
        let has_mapping = mapped_text.is_some();
        let is_ascii_code = !self.is_composite && (0x20..0x7f).contains(&code.value);
        let guessed_text = || is_ascii_code.then(|| char::from(code.value as u8).into());
        let text = mapped_text.or_else(guessed_text).unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into());
        let characters: Vec<char> =
            normalize_glyph_text(&text).into_iter().map(|c| map_symbol(c, &self.name)).collect();
        let is_mapped = has_mapping && !characters.iter().copied().any(is_private_use);
        DecodedCode { characters, advance, is_mapped }
    }

    fn map_to_text(&self, code: CharCode) -> Option<String> {
        if self.is_unreadable {
            return None;
        }
        let glyph = self.source.glyph(self.source.map_code(code), code);
        let declared_text = match &glyph {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        match (declared_text, &glyph) {
            (Some(BfString::String(text)), _) => Some(text),
            (Some(BfString::Char(c)), _) if c.is_whitespace() || !(c.is_control() || c == '\u{fffd}') => Some(c.into()),
            _ if !self.is_composite && self.is_named_after_code(code.value) => guess_tex_text(code.value as u8),
            (_, FontGlyph::Outline(glyph)) => self.look_up_in_font_program(glyph),
            (_, FontGlyph::Type3(_)) => None,
        }
    }

    /// True if the encoding names the glyph after its `code`, as in `a65` or `G41`, so that the code is the original.
    fn is_named_after_code(&self, code: u32) -> bool {
        let differences = self.dict.get::<Dict>("Encoding").and_then(|encoding| encoding.get::<Array>("Differences"));
        let mut next_code = 0;
        for entry in differences.iter().flat_map(Array::iter::<Object>) {
            match entry {
                Object::Number(number) => next_code = number.as_i64(),
                Object::Name(name) if next_code == i64::from(code) => {
                    let name = name.to_ascii_uppercase();
                    return name.ends_with(code.to_string().as_bytes())
                        || name.ends_with(format!("{code:02X}").as_bytes());
                }
                _ => next_code = next_code.saturating_add(1),
            }
        }
        false
    }

    /// Inverts the character map of the embedded font. A glyph that paints nothing is a space.
    fn look_up_in_font_program(&self, glyph: &OutlineGlyph) -> Option<String> {
        let glyph_id = Some(glyph.glyph_id().to_u32()).filter(|&id| id != 0 && self.is_embedded)?;
        let characters = self.characters_by_glyph_id.get_or_init(|| invert_character_map(glyph).unwrap_or_default());
        let character = characters.get(&glyph_id).copied().or_else(|| glyph.outline().is_empty().then_some(' '));
        character.map(String::from)
    }
}

fn invert_character_map(glyph: &OutlineGlyph) -> Option<HashMap<u32, char>> {
    let program = skrifa::Font::new(glyph.font_data()?.data, 0)?;
    let mut characters = HashMap::default();
    for (code_point, glyph_id) in program.charmap().unicodes() {
        if let Some(character) = char::from_u32(code_point).filter(|c| !c.is_control()) {
            characters.entry(glyph_id.to_u32()).or_insert(character);
        }
    }
    Some(characters)
}

fn detect_style(name: &str, descriptor: &Dict, widths: &[f64]) -> Style {
    let is_named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let flags = descriptor.get::<u32>("Flags").unwrap_or(0);
    let has_bold_weight = descriptor.get::<f64>("FontWeight").is_some_and(|weight| weight >= 600.0);
    let has_fixed_width = widths.len() > 20 && widths.iter().all(|&width| width == widths[0] && width < 700.0);
    Style {
        font_id: foldhash::fast::FixedState::default().hash_one(name) as u32,
        is_bold: (is_named(BOLD_NAMES) && !name.contains("-medium")) || has_bold_weight || flags & FORCE_BOLD_FLAG != 0,
        is_italic: is_named(ITALIC_NAMES) || flags & ITALIC_FLAG != 0,
        is_monospace: (is_named(MONOSPACE_NAMES) && !is_named(&["unicode", "monotype"])) || has_fixed_width,
        ..Style::default()
    }
}

/// A Type 3 font has arbitrary units. If its mean advance is implausible for an em of 1, that advance is half an em.
fn estimate_em_size(dict: &Dict, widths: &[f64]) -> f64 {
    let Some([scale, ..]) = dict.get::<[f64; 6]>("FontMatrix").filter(|_| !widths.is_empty()) else { return 1.0 };
    let mean_advance = scale.abs() * widths.iter().sum::<f64>() / widths.len() as f64;
    if (0.2..1.5).contains(&mean_advance) { 1.0 } else { mean_advance * 2.0 }
}
