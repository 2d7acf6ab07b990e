//! The error logs of nginx and Apache.

use crate::table::logs::level::is_level;
use crate::table::logs::record::{Record, Role};
use crate::table::logs::time::parse_time_prefix;

/// `time [level] pid#tid: *connection message, client: address, server: name, request: "…"`
pub fn parse_nginx_record(text: &str) -> Option<Record<'_>> {
    let (_, rest) = parse_time_prefix(text)?;
    let (level, rest) = rest.strip_prefix(" [")?.split_once("] ")?;
    let (process_id, rest) = rest.split_once('#').filter(|(number, _)| number.parse::<u32>().is_ok())?;
    let (_, mut message) = rest.split_once(": ")?;
    if message.starts_with('*') {
        message = message.split_once(' ')?.1;
    }
    let mut record = Record::default();
    record.set(Role::Time, text);
    record.set(Role::Level, level);
    record.set(Role::ProcessId, process_id);
    record.set(Role::Message, message);
    if let Some((headline, context)) = message.split_once(", client: ") {
        (record.headline, record.client_field) = (headline.lines().next(), "the client field");
        record.set(Role::Client, context.split([',', '\n']).next()?);
    }
    Some(record)
}

/// `[time] [module:level] [pid 1:tid 2] [client address:port] message`. Version 2.2 has no module, pid or port.
pub fn parse_apache_record(text: &str) -> Option<Record<'_>> {
    let (time, rest) = split_bracketed(text)?;
    // The time begins with a weekday, unlike that of most applications.
    parse_time_prefix(time).filter(|_| time.starts_with(char::is_alphabetic))?;
    let (tag, mut message) = split_bracketed(rest)?;
    let (module, level) = tag.rsplit_once(':').unwrap_or(("", tag));
    if !is_level(level.trim_end_matches(|character: char| character.is_ascii_digit())) {
        return None;
    }
    let mut record = Record::default();
    record.set(Role::Time, time);
    record.set(Role::Level, level);
    record.set(Role::Source, module);
    if let Some((process, rest)) = split_bracketed(message)
        && let Some(identifiers) = process.strip_prefix("pid ")
    {
        record.set(Role::ProcessId, identifiers.split(':').next()?);
        message = rest;
    }
    if let Some(start) = message.find("[client ").or_else(|| message.find("[remote "))
        && let Some((field, rest)) = split_bracketed(&message[start..])
    {
        let endpoint = field.split_once(' ')?.1;
        let has_port = record.get(Role::ProcessId).is_some();
        record.set(Role::Client, if has_port { strip_port(endpoint) } else { endpoint });
        record.client_field = "the client field";
        if start == 0 {
            message = rest;
        }
    }
    record.headline = message.split(", referer: ").next().and_then(|headline| headline.lines().next());
    record.set(Role::Message, message);
    Some(record)
}

/// The port follows an IPv6 address without brackets, so it could be taken for the last group.
pub fn strip_port(endpoint: &str) -> &str {
    match endpoint.rsplit_once(':') {
        Some((address, _)) if address.parse::<std::net::IpAddr>().is_ok() => address,
        _ => endpoint,
    }
}

fn split_bracketed(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((inside, rest.trim_start_matches(' ')))
}
