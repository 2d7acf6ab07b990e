//! Application logs: a time and a level, in either order, and then a message.

use crate::table::logs::level::is_level;
use crate::table::logs::record::{ClientSearch, Record, Role};
use crate::table::logs::time::parse_time_prefix;

/// How many words, such as a thread, a logger and their separators, can stand between the time and the level.
const MAX_WORDS_BEFORE_LEVEL: usize = 6;
const BLANKS: [char; 2] = [' ', '\t'];

/// `text` can have further lines, which become part of the message.
pub fn parse_record(text: &str) -> Option<Record<'_>> {
    let mut record = Record::default();
    let mut message = match read_time(text, &mut record) {
        Some(rest) => read_level(rest, &mut record).unwrap_or(rest),
        None => {
            let (word, rest) = split_word(text);
            record.set(Role::Level, find_level(word, true)?);
            read_time(trim_separators(rest), &mut record)?
        }
    };
    message = trim_separators(message);
    record.set(Role::Message, message);
    record.client_search = ClientSearch::Any(message.lines().next().unwrap_or_default());
    Some(record)
}

/// Returns the text after the time. A comma there would make the line a row of a table.
fn read_time<'a>(text: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let unbracketed = text.strip_prefix('[').unwrap_or(text);
    let (_, rest) = parse_time_prefix(unbracketed)?;
    record.set(Role::Time, &unbracketed[..unbracketed.len() - rest.len()]);
    rest.starts_with([' ', '\t', ']', '[', '|', ':']).then(|| rest.trim_start_matches([']', ':']))
}

/// Returns the text after the level.
fn read_level<'a>(text: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let mut rest = text;
    for word_index in 0..=MAX_WORDS_BEFORE_LEVEL {
        let (word, after) = split_word(rest.trim_start_matches([' ', '\t', '|']));
        if let Some(level) = find_level(word, word_index == 0) {
            record.set(Role::Level, level);
            record.set(Role::Source, text[..text.len() - rest.len()].trim_matches([' ', '\t', '|', '-', ':']));
            return Some(after.trim_start_matches(BLANKS).strip_prefix(']').unwrap_or(after));
        }
        rest = after;
    }
    None
}

/// A word ends at a blank or a bar, or after a closing bracket.
fn split_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b'|' | b'\n' | b']'));
    text.split_at(end.map_or(text.len(), |end| end + usize::from(text.as_bytes()[end] == b']')))
}

/// The level in `INFO`, `[info]`, `info:` or `production.INFO:`. A plain lower-case word must be the first.
fn find_level(word: &str, is_first: bool) -> Option<&str> {
    let bare = word.trim_matches(['[', ']', '<', '>', '(', ')', ':']);
    let name = bare.rsplit(['.', '/', '=', ':']).next()?;
    let is_marked = name.len() == bare.len() && (is_first || word.starts_with(['[', '<']));
    (is_level(name) && (is_marked || !name.bytes().any(|byte| byte.is_ascii_lowercase()))).then_some(name)
}

fn trim_separators(text: &str) -> &str {
    let text = text.trim_start_matches([' ', '\t', '|', ':']);
    text.strip_prefix("- ").unwrap_or(text)
}
