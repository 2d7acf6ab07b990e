//! The headers and footers that a sheet has in print.

use std::iter::Peekable;
use std::rc::Rc;
use std::str::Chars;

use crate::content::document::markdown::join_words;

/// Collects one header or footer. A field has no stored value, so it is written as Excel's editor shows it: `&[Page]`.
#[derive(Default)]
pub struct MarginText {
    text: String,
    has_literal_text: bool,
}

impl MarginText {
    pub fn push_text(&mut self, text: &str) {
        self.has_literal_text |= text.contains(char::is_alphanumeric);
        self.text.push_str(text);
    }

    pub fn push_field(&mut self, name: &str) {
        self.text.extend(["&[", name, "]"]);
    }

    /// Returns `None` if there are only fields and punctuation.
    pub fn finish(self) -> Option<Rc<str>> {
        self.has_literal_text.then(|| join_words(&self.text).into())
    }
}

/// `source` has Excel's formatting codes, which start with `&` (ECMA-376 part 1, 18.3.1.39).
pub fn parse_margin_codes(source: &str) -> Option<Rc<str>> {
    let mut margin = MarginText::default();
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '&' {
            read_code(&mut characters, &mut margin);
        } else {
            margin.push_text(character.encode_utf8(&mut [0; 4]));
        }
    }
    margin.finish()
}

fn read_code(characters: &mut Peekable<Chars>, margin: &mut MarginText) {
    const COLOR_CHARS: usize = 6;
    match characters.next() {
        Some('&') => margin.push_text("&"),
        // The left, center and right sections.
        Some('L' | 'C' | 'R') => margin.push_text(" "),
        Some('P') => margin.push_field("Page"),
        Some('N') => margin.push_field("Pages"),
        Some('D') => margin.push_field("Date"),
        Some('T') => margin.push_field("Time"),
        Some('F') => margin.push_field("File"),
        Some('Z') => margin.push_field("Path"),
        Some('A') => margin.push_field("Tab"),
        // Some writers store a field as the editor shows it.
        Some('[') => margin.push_field(&characters.take_while(|&character| character != ']').collect::<String>()),
        // The name, color and size of the font.
        Some('"') => _ = characters.find(|&character| character == '"'),
        Some('K') => _ = characters.nth(COLOR_CHARS - 1),
        Some('0'..='9') => while characters.next_if(char::is_ascii_digit).is_some() {},
        _ => {}
    }
}
