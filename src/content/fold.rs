//! Unicode normalization and case folding, for matching names and words.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// A name with composed characters, plain spaces and no letter case.
pub fn normalize_name(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        let has_capitals = name.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capitals { name.to_ascii_lowercase().into() } else { name.into() };
    }
    let spaced = name.nfd().map(|c| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c });
    spaced.flat_map(fold_case).nfc().collect()
}

fn fold_case(c: char) -> impl Iterator<Item = char> {
    c.to_uppercase().flat_map(char::to_lowercase)
}

/// Text for matching words: no accents or ligatures, and no letter case outside ASCII, where capitals mark the parts
/// of `camelCase`. Lines stay where they are.
pub fn normalize_words(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    while let plain = encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes())
        && plain < rest.len()
    {
        let run = rest[plain..].bytes().take_while(|byte| !byte.is_ascii()).count();
        folded.push_str(&rest[..plain]);
        for c in rest[plain..plain + run].nfc() {
            if is_spaceless(c) || is_cyrillic(c) {
                folded.extend(fold_case(c));
            } else {
                decompose_compatible(c, |part| match part {
                    '\u{300}'..='\u{36f}' | '\u{ad}' => {}
                    _ if part.is_ascii() => folded.push(part),
                    _ => folded.extend(fold_case(part)),
                });
            }
        }
        rest = &rest[plain + run..];
    }
    folded.push_str(rest);
    folded.into()
}

pub fn is_cyrillic(c: char) -> bool {
    matches!(c, '\u{400}'..='\u{4ff}')
}

/// Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not set words apart.
pub fn is_spaceless(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3041}'..='\u{30fa}'
        | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{20000}'..='\u{3ffff}')
}

/// Part of a word in a script that has spaces.
pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && (c.is_alphanumeric() || is_combining_mark(c)) && !is_spaceless(c))
}
