//! The common and combined formats: `client ident user [time] "request" status size "referrer" "agent"`.

use memchr::{memchr_iter, memrchr};

use crate::table::logs::address::{parse_endpoint, parse_ip};
use crate::table::logs::record::{Record, Role, find_closing_quote, parse_status};

/// A syslog header and an IPv6 address can have brackets before those of the time.
const MAX_BRACKET_COUNT: usize = 3;

pub fn parse_line(line: &str) -> Option<Record<'_>> {
    let bytes = line.as_bytes();
    let mut brackets = memchr_iter(b']', bytes).take(MAX_BRACKET_COUNT);
    let time_end = brackets.find(|&index| bytes[index + 1..].starts_with(b" \""))?;
    let time_start = memrchr(b'[', &bytes[..time_end])?;
    let prefix = line[..time_start].strip_suffix(' ')?;
    let (request, rest) = {
        let text = &line[time_end + 3..];
        text.split_at(find_closing_quote(text, starts_with_status)?)
    };
    let (status, tail) = rest[2..].split_at(3);

    let mut record = Record::default();
    (record.status, record.access_tail) = (parse_status(status), Some(tail));
    record.client_field = "the remote host";
    record.set(Role::Time, &line[time_start + 1..time_end]);
    record.set(Role::Request, request);
    record.set(Role::Status, status);
    read_prefix(prefix, &mut record)?;
    Some(record)
}

fn starts_with_status(text: &str) -> bool {
    matches!(text.as_bytes(), [b' ', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', rest @ ..]
        if rest.first().is_none_or(u8::is_ascii_whitespace))
}

/// A virtual host or a syslog header can come first, and a list of forwarders can follow the client.
fn read_prefix<'a>(prefix: &'a str, record: &mut Record<'a>) -> Option<()> {
    let find_space = |text: &str| text.bytes().rposition(|byte| byte == b' ');
    let hosts = match prefix.strip_suffix(" - -") {
        Some(hosts) => hosts,
        None => &prefix[..find_space(&prefix[..find_space(prefix)?])?],
    };
    let Some(last_space) = find_space(hosts) else {
        record.set(Role::Client, hosts);
        return Some(());
    };
    let (first, others) = hosts.split_once(' ')?;
    let first = first.trim_end_matches(',');
    if parse_ip(first).is_some() {
        record.set(Role::Client, first);
        if others.split([',', ' ']).any(|item| parse_ip(item).is_some()) {
            record.set(Role::ForwardedFor, others);
        }
        return Some(());
    }
    let last = &hosts[last_space + 1..];
    // A user name with a space moves the identity field to the position of the client.
    let client = if last == "-" { first } else { last };
    let listed_client = others.split(", ").next().filter(|item| parse_endpoint(item).is_some());
    record.set(Role::Client, listed_client.unwrap_or(client));
    if last != "-" && (listed_client.is_some() || others == last) {
        record.set(Role::Host, first);
    }
    Some(())
}

/// Whether `record` is from an access log by itself, and not from a cell of a table.
pub fn is_typical(record: &Record) -> bool {
    let is_in_cell = record.get(Role::Client).is_some_and(|client| client.contains(['"', ',', ';', '\t']));
    !is_in_cell && record.parse_time().is_some()
}
