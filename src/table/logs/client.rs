//! Decides which address of a record is its client.

use std::net::IpAddr;

use super::address::{find_addresses, parse_endpoint};
use super::record::{ClientSearch, Record, Role};
use crate::table::log_report::LogReport;

/// Words that precede a client's address in a message.
const CLIENT_LABELS: &[&str] =
    &["from", "src", "rhost", "client", "rip", "remote", "peer", "source", "saddr", "by", "ip", "addr", "ban"];
/// Words that precede the address of the server itself, or of one that it contacts.
const SERVER_LABELS: &[&str] = &[
    "to",
    "on",
    "dst",
    "dest",
    "destination",
    "daddr",
    "lip",
    "local",
    "server",
    "upstream",
    "backend",
    "listen",
    "listening",
    "bind",
    "via",
    "gateway",
    "target",
];
/// How far before an address its label is looked for.
const MAX_LABEL_BYTES: usize = 80;

pub struct Client<'a> {
    /// `None` if the log has a host name.
    pub address: Option<IpAddr>,
    pub text: &'a str,
    field: &'static str,
    is_forwarded: bool,
}

impl Client<'_> {
    /// Records that `event_count` events were attributed to this client.
    pub fn add_to_report(&self, event_count: u64, report: &mut LogReport) {
        // Comparing pointers is enough to skip the insertion for nearly every record.
        if !report.client_fields.iter().any(|field| std::ptr::eq(*field, self.field)) {
            report.client_fields.insert(self.field);
        }
        if self.is_forwarded {
            report.forwarded_count += event_count;
        }
    }
}

#[inline]
pub fn find_client<'a>(record: &Record<'a>) -> Option<Client<'a>> {
    let Some(text) = record.get(Role::Client) else {
        return find_forwarded_client(record, "the forwarded address").or_else(|| search_client(record.client_search));
    };
    let address = parse_endpoint(text);
    if (address.is_some_and(is_private) || text.starts_with("unix:"))
        && let Some(client) = find_forwarded_client(record, record.client_field)
        && client.address != address
    {
        return Some(Client { is_forwarded: true, ..client });
    }
    Some(Client { address, text, field: record.client_field, is_forwarded: false })
}

/// The first address in the list that is not private, or else its first address.
fn find_forwarded_client<'a>(record: &Record<'a>, field: &'static str) -> Option<Client<'a>> {
    let items = record.get(Role::ForwardedFor)?.split([',', ' ', '+']);
    let endpoints = items.filter_map(|text| Some((parse_endpoint(text)?, text)));
    let (address, text) = endpoints.min_by_key(|(address, _)| is_private(*address))?;
    Some(Client { address: Some(address), text, field, is_forwarded: false })
}

/// Whether a proxy in the server's own network can have `address`. It runs for every line, so it searches no registry.
fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let is_shared = matches!(v4.octets(), [100, 64..128, ..]);
            v4.is_private() || v4.is_loopback() || v4.is_link_local() || is_shared
        }
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local() || v6.is_unicast_link_local(),
    }
}

/// The address with the best evidence: a client's label, and sshd's `port` after it.
fn search_client(search: ClientSearch<'_>) -> Option<Client<'_>> {
    let (message, min_score) = match search {
        ClientSearch::None => return None,
        ClientSearch::Labelled(message) => (message, 1),
        ClientSearch::Any(message) => (message, 0),
    };
    let mut best: Option<(u8, Client)> = None;
    find_addresses(message, |address, range| {
        let before = &message.as_bytes()[..range.start];
        let after = &message[range.end..];
        // Sendmail's `relay` is a client. Postfix's is the next server, and has a port.
        let is_next_hop = after.starts_with("]:") && has_label(before, &["relay"]);
        if address.is_unspecified() || is_next_hop || has_label(before, SERVER_LABELS) {
            return;
        }
        let has_port = after.starts_with(" port ");
        let score = u8::from(has_label(before, CLIENT_LABELS)) + u8::from(has_port);
        // sshd writes the account, which the client chooses, before the address.
        let is_better = |best_score: u8| score > best_score || (score == best_score && has_port);
        if score >= min_score && best.as_ref().is_none_or(|(best_score, _)| is_better(*best_score)) {
            let field = if before.ends_with(b"SRC=") { "SRC" } else { "the source address in the message" };
            best = Some((score, Client { address: Some(address), text: &message[range], field, is_forwarded: false }));
        }
    });
    best.map(|(_, client)| client)
}

/// Whether the last word of `before` has one of `labels` as a part, as in `from `, `server_ip=` or `to name[`.
fn has_label(before: &[u8], labels: &[&str]) -> bool {
    let mut before = &before[before.len().saturating_sub(MAX_LABEL_BYTES)..];
    // A host name or a URL scheme can stand between the label and the address.
    if matches!(before, [.., last, b'['] if last.is_ascii_alphanumeric()) || before.ends_with(b"://") {
        before = &before[..before.iter().rposition(|byte| b" =\"".contains(byte)).unwrap_or(0)];
    }
    let mut words = before.rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let word = words.find(|word| !word.is_empty()).unwrap_or_default();
    word.split(|&byte| byte == b'_').any(|part| labels.iter().any(|label| part.eq_ignore_ascii_case(label.as_bytes())))
}
