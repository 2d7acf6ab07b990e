//! Maps the characters of symbol fonts to Unicode. In the Symbol font, the `m` of `mg` is a `μ`.

use std::ops::RangeInclusive;

/// Office stores the 8-bit codes of a symbol font in this part of the private use area, or as they are.
const PRIVATE_CODES: RangeInclusive<u32> = 0xF020..=0xF0FF;
/// The Symbol font from code 0x20, and from 0xA0.
const SYMBOL_LOWER_HALF: &str =
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_UPPER_HALF: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Font {
    #[default]
    Unicode,
    Symbol,
    Wingdings,
    Wingdings2,
}

impl Font {
    pub fn from_name(name: &str) -> Self {
        match name.trim_matches('\'') {
            "Symbol" => Self::Symbol,
            "Wingdings" => Self::Wingdings,
            "Wingdings 2" => Self::Wingdings2,
            _ => Self::Unicode,
        }
    }

    pub fn decode_text(self, text: String) -> String {
        if self == Self::Unicode { text } else { text.chars().map(|c| self.decode_char(c)).collect() }
    }

    /// Decodes only the private use area, for text whose other characters are in another font.
    pub fn decode_private_chars(self, text: String) -> String {
        let decode = |c: char| if PRIVATE_CODES.contains(&c.into()) { self.decode_char(c) } else { c };
        if self == Self::Unicode { text } else { text.chars().map(decode).collect() }
    }

    /// A character with no known equivalent is returned unchanged.
    pub fn decode_char(self, character: char) -> char {
        let code = u32::from(character);
        let code = if PRIVATE_CODES.contains(&code) { code & 0xFF } else { code } as usize;
        let decoded = match (self, code) {
            (Self::Symbol, 0x20..0xA0) => SYMBOL_LOWER_HALF.chars().nth(code - 0x20),
            (Self::Symbol, 0xA0..) => SYMBOL_UPPER_HALF.chars().nth(code - 0xA0),
            (Self::Wingdings, 0x6F..=0x72 | 0xA8) | (Self::Wingdings2, 0x2A | 0xA3) => Some('☐'),
            (Self::Wingdings, 0x78 | 0xFD | 0xFE) | (Self::Wingdings2, 0x51..=0x54) => Some('☑'),
            (Self::Wingdings, 0xFC) | (Self::Wingdings2, 0x50) => Some('✓'),
            (Self::Wingdings, 0xFB) | (Self::Wingdings2, 0x4F) => Some('✗'),
            (Self::Wingdings, 0x4A) => Some('☺'),
            (Self::Wingdings, 0x4C) => Some('☹'),
            (Self::Wingdings, 0x6C | 0x6E | 0x9F | 0xA7) => Some('•'),
            (Self::Wingdings, 0xDF | 0xE7) => Some('←'),
            (Self::Wingdings, 0xE0 | 0xE8) => Some('→'),
            _ => None,
        };
        decoded.unwrap_or(character)
    }
}
