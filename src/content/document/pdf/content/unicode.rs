//! Normalizes the characters that fonts map their glyphs to.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

pub fn is_right_to_left(character: char) -> bool {
    character >= '\u{590}' && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

/// True for the scripts that have no spaces between words.
pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// True for a character whose meaning only its font knows. One that starts a line is a bullet.
pub fn is_private_use(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}')
}

/// Expands ligatures and presentation forms, and returns the characters in left-to-right display order.
pub fn normalize_glyph_text(text: &str) -> Vec<char> {
    let mut characters = Vec::new();
    for character in text.chars() {
        match character {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => {
                characters.extend(std::iter::once(character).nfkc().skip_while(|&part| part == ' '));
            }
            '\u{ad}' | '\u{2010}' | '\u{2011}' => characters.push('-'),
            // Adobe's private codes for old-style digits and small capitals.
            '\u{f730}'..='\u{f739}' | '\u{f761}'..='\u{f77a}' => characters.push(char::from(character as u8)),
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => {}
            _ if character.is_whitespace() => characters.push(' '),
            _ if character.is_control() => {}
            _ => characters.push(character),
        }
    }
    // Word maps each mathematical letter to two copies of it.
    characters.dedup_by(|a, b| a == b && ('\u{1d400}'..='\u{1d7ff}').contains(a));
    if characters.iter().copied().any(is_right_to_left) {
        characters.reverse();
    }
    characters
}

/// Office programs map the glyphs of Symbol and Wingdings to U+F000 plus their code.
pub fn map_symbol(character: char, font_name: &str) -> char {
    /// The Symbol font's characters for `A` to `Z` and `a` to `z`.
    const GREEK_LETTERS: &str = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
    let is_private = ('\u{f020}'..='\u{f0ff}').contains(&character);
    let code = character as u8;
    if font_name.contains("wingdings") && (is_private || ('!'..='ÿ').contains(&character)) {
        return match code {
            0x20 => ' ',
            0x6f..=0x72 | 0xa8 => '☐',
            0x78 | 0xfd | 0xfe => '☒',
            0xfb => '✗',
            0xfc => '✓',
            0xe0 | 0xe8 => '→',
            _ => '•',
        };
    }
    match code {
        _ if !is_private => character,
        0xb7 | 0xa7 => '•',
        _ if !font_name.starts_with("symbol") => character,
        b'A'..=b'z' => GREEK_LETTERS.chars().nth(usize::from(code - b'A')).unwrap_or(character),
        b' '..=b'?' => char::from(code),
        0xa3 => '≤',
        0xb0 => '°',
        0xb1 => '±',
        0xb3 => '≥',
        0xb4 => '×',
        _ => character,
    }
}

/// The character of a code in TeX's OT1 and T1 encodings, which bitmap fonts use without declaring it.
pub fn guess_tex_text(code: u8) -> Option<String> {
    let text = match code {
        11 | 27 => "ff",
        12 | 28 => "fi",
        13 | 29 => "fl",
        14 | 30 => "ffi",
        15 | 31 => "ffl",
        16 => "“",
        17 => "”",
        21 => "–",
        22 => "—",
        b' '..=b'~' | 0xc0.. => return Some(char::from(code).into()),
        _ => return None,
    };
    Some(text.into())
}

/// Converts one line between display order and logical order. The majority of its letters sets the base direction.
pub fn reorder_bidirectional(line: &str) -> String {
    let right_to_left_count = line.chars().filter(|&c| is_right_to_left(c)).count();
    let letter_count = line.chars().filter(|c| c.is_alphabetic()).count();
    let level = if right_to_left_count * 2 >= letter_count { Level::rtl() } else { Level::ltr() };
    let reordered = ParagraphBidiInfo::new(line, Some(level)).reorder_line(0..line.len());
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().fold(reordered.nfc().collect(), correct_brackets)
}

/// Some producers map a mirrored bracket to its shape and others to its meaning, so only their order tells which.
fn correct_brackets(line: String, [opening, closing]: [char; 2]) -> String {
    let mut brackets = line.chars().filter(|&character| character == opening || character == closing);
    if (brackets.next(), brackets.next_back()) != (Some(closing), Some(opening)) {
        return line;
    }
    let mirror_bracket = |character| match character {
        _ if character == opening => closing,
        _ if character == closing => opening,
        _ => character,
    };
    line.chars().map(mirror_bracket).collect()
}
