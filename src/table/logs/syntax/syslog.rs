//! Syslog, as RFC 3164 and RFC 5424 define it and as daemons write it to files.

use crate::table::logs::level::{get_priority_level, is_level};
use crate::table::logs::record::{ClientSearch, Record, Role, Words};
use crate::table::logs::time::parse_time_prefix;

/// A line that claims more repetitions is an ordinary message, since each repetition becomes a row.
const MAX_REPEAT_COUNT: u32 = 1_000_000;

/// `<priority>time host program[pid]: message`, where the priority is optional and the time can be RFC 3339.
pub fn parse_rfc3164_line(line: &str) -> Option<Record<'_>> {
    let mut record = Record::default();
    let header = read_priority(line, &mut record).unwrap_or(line);
    let (time, rest) = parse_time_prefix(header)?;
    record.set(Role::Time, &header[..header.len() - rest.len()]);
    let (host, mut message) = rest.strip_prefix(' ')?.split_once(' ')?;
    if is_level(host) || !host.starts_with(|character: char| character.is_alphanumeric()) {
        return None;
    }
    if host.ends_with(':') {
        // A local socket sends no host name.
        message = &rest[1..];
    } else {
        record.set(Role::Host, host);
    }
    match read_tag(message, &mut record) {
        Some(rest) => message = rest,
        None if time.has_year && parse_last_repeat_count(message).is_none() => return None,
        None => {}
    }
    read_message(message, &mut record);
    Some(record)
}

/// `<priority>1 time host program pid message-id [structured data] message`
pub fn parse_rfc5424_line(line: &str) -> Option<Record<'_>> {
    let mut record = Record::default();
    let mut words = Words(read_priority(line, &mut record)?.strip_prefix("1 ")?);
    for role in [Role::Time, Role::Host, Role::Source, Role::ProcessId] {
        record.set(role, words.next()?);
    }
    words.next()?;
    let rest = words.0.trim_ascii_start();
    let message = rest.strip_prefix('-').or_else(|| skip_structured_data(rest))?;
    let message = message.trim_start_matches([' ', '\u{feff}']);
    read_message(if message.is_empty() { rest } else { message }, &mut record);
    Some(record)
}

fn read_priority<'a>(line: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let (priority, rest) = line.strip_prefix('<')?.split_once('>')?;
    record.set(Role::Level, get_priority_level(priority.parse().ok()?));
    Some(rest)
}

fn read_tag<'a>(text: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    let tag = word.strip_suffix(':')?;
    let (program, process_id) = tag.strip_suffix(']').and_then(|tag| tag.rsplit_once('[')).unwrap_or((tag, ""));
    if process_id.is_empty() && is_level(program) {
        return None;
    }
    record.set(Role::Source, program);
    record.set(Role::ProcessId, process_id);
    Some(rest)
}

fn skip_structured_data(text: &str) -> Option<&str> {
    let elements = text.strip_prefix('[')?;
    let mut ends = elements.match_indices(']').map(|(index, _)| elements.split_at(index + 1));
    ends.find(|(before, after)| !before.ends_with("\\]") && !after.starts_with('[')).map(|(_, after)| after)
}

fn read_message<'a>(mut message: &'a str, record: &mut Record<'a>) {
    if let Some((count, rest)) = message.strip_prefix("message repeated ").and_then(split_repeat_count)
        && let Some(repeated) = rest.strip_prefix(": [")
    {
        record.repeat_count = Some(count);
        message = repeated.strip_suffix(']').unwrap_or(repeated).trim_ascii();
    }
    let first_word = message.split(' ').next().unwrap_or_default();
    if record.get(Role::Level).is_none()
        && first_word.ends_with([':', ']', '>'])
        && let word = first_word.trim_matches(['[', ']', '<', '>', ':'])
        && is_level(word)
    {
        record.set(Role::Level, word);
    }
    record.set(Role::Message, message);
    record.client_search = ClientSearch::Any(message);
}

/// The N of the message `last message repeated N times`, which refers to the record before it.
pub fn parse_last_repeat_count(message: &str) -> Option<u32> {
    let (count, _) =
        split_repeat_count(message.trim_start_matches(['-', ' ']).strip_prefix("last message repeated ")?)?;
    Some(count)
}

fn split_repeat_count(text: &str) -> Option<(u32, &str)> {
    let (count, rest) = text.split_once(" time")?;
    let count = count.parse().ok().filter(|count| (1..=MAX_REPEAT_COUNT).contains(count))?;
    Some((count, rest.strip_prefix('s').unwrap_or(rest)))
}
