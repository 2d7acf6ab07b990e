//! Output for a person, with control characters escaped. A closed pipe, as after `| head`, is not an error.

use std::fmt::Display;
use std::io::Write;

use crate::base::phrase::{escape_unprintable, is_unprintable};

pub fn print_line(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", escape_unprintable(&text.to_string()));
}

/// Prints to stderr.
pub fn print_warning(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "lookout: {}", escape_unprintable(&text.to_string()));
}

/// Also escapes the characters that JSON allows unescaped but that a terminal interprets.
pub fn print_json(value: &impl serde::Serialize) {
    let json = serde_json::to_string_pretty(value).expect("the value has string keys");
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_unprintable(character) {
            escaped.push_str(&format!("\\u{:04x}", character as u32));
        } else {
            escaped.push(character);
        }
    }
    print_line(escaped);
}
