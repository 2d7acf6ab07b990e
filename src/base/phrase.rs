//! Formats parts of English sentences, and escapes untrusted text for use in one.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// "1 file", "2 files", "3 entries", "4 matches".
pub fn format_count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        _ if noun.ends_with("ss") || noun.ends_with("ch") => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}

/// The verb form that agrees with `number`.
pub fn select_plural<'a>(number: impl TryInto<u64>, singular: &'a str, plural: &'a str) -> &'a str {
    if matches!(number.try_into(), Ok(1)) { singular } else { plural }
}

/// "a", "a and b", "a, b and c".
pub fn join_with_and(items: impl IntoIterator<Item = impl Display>) -> String {
    join_with(items, "and")
}

/// "a, b or c".
pub fn join_with_or(items: impl IntoIterator<Item = impl Display>) -> String {
    join_with(items, "or")
}

fn join_with(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The first `max_count` of `total` items: "a, b and 7 more".
pub fn join_truncated(items: impl IntoIterator<Item = impl Display>, max_count: usize, total: usize) -> String {
    let mut parts: Vec<String> = items.into_iter().take(max_count).map(|item| item.to_string()).collect();
    if total > parts.len() {
        parts.push(format!("{} more", total - parts.len()));
    }
    join_with_and(parts)
}

/// At most `max_count` characters, with an ellipsis if truncated.
pub fn truncate_chars(text: &str, max_count: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max_count) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// At most `max_bytes` bytes, and an ellipsis if truncated.
pub fn truncate_bytes(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)]).into()
    }
}

/// A caller's text inside a sentence.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", truncate_chars(text, 200))
}

/// An ordinal suffix and a trademark sign mean the same on the baseline, where a search for `1st` finds them.
pub fn is_baseline_superscript(superscript: &str, preceding_text: &str) -> bool {
    let is_ordinal =
        matches!(superscript, "st" | "nd" | "rd" | "th") && preceding_text.ends_with(|c: char| c.is_ascii_digit());
    is_ordinal || matches!(superscript, "®" | "™" | "©" | "°")
}

/// Whether a character could start a line, control a terminal or reorder what is displayed.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes unprintable characters except tabs as `\xNN`, so that the text stays on one line.
pub fn escape_to_one_line(text: &str) -> Cow<'_, str> {
    escape(text, |c| c != '\t' && is_unprintable(c))
}

/// Like [`escape_to_one_line`], but keeps line ends.
pub fn escape_unprintable(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |c| !matches!(c, '\t' | '\n') && is_unprintable(c)).into_owned()
}

fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if needs_escape(c) {
            escape_bytes(c.encode_utf8(&mut [0; 4]).as_bytes(), &mut escaped);
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

pub fn escape_bytes(bytes: &[u8], output: &mut String) {
    for byte in bytes {
        let _ = write!(output, "\\x{byte:02X}");
    }
}
