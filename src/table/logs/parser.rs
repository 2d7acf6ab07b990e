//! Parses the text of one record in a given format.

use super::address::parse_endpoint;
use super::fields::FieldList;
use super::formats::{LineRelation, LogFormat, Syntax};
use super::keys::{KnownKey, find_known_key};
use super::level::{get_numeric_level, is_level};
use super::record::{ClientSearch, ROLE_COUNT, Record, Role, is_absent, parse_status};
use super::syntax::{access, positional};
use super::time::parse_time_value;
use crate::content::secrets::Redaction;

pub(super) struct RecordParser {
    pub format: &'static LogFormat,
    /// Whether records of this log have a key for the client, which makes other addresses unlikely to be clients.
    has_client_key: bool,
    header: Vec<String>,
    fields: FieldList,
}

impl RecordParser {
    /// `redaction` applies to values whose escapes are decoded.
    pub fn new(format: &'static LogFormat, has_client_key: bool, redaction: Redaction) -> Self {
        Self { format, has_client_key, header: Vec::new(), fields: FieldList::new(redaction) }
    }

    /// Returns whether `line` is a directive, and so no record.
    pub fn read_directive(&mut self, line: &str) -> bool {
        let is_directive = self.format.line_relation == LineRelation::Header && line.starts_with('#');
        if is_directive && let Some(header) = positional::parse_w3c_header(line) {
            self.header = header;
        }
        is_directive
    }

    #[inline]
    pub fn parse<'a>(&'a mut self, text: &'a str) -> Option<Record<'a>> {
        match self.format.syntax {
            Syntax::Fixed(parse) if self.format.line_relation == LineRelation::Repetition => {
                parse(text).map(read_embedded_request)
            }
            Syntax::Fixed(parse) => parse(text),
            Syntax::Keyed(split) => {
                self.fields.clear();
                split(text, &self.header, &mut self.fields)?;
                Some(read_embedded_request(self.build_keyed_record(text)))
            }
        }
    }

    fn build_keyed_record<'a>(&'a self, line: &'a str) -> Record<'a> {
        let mut record = assign_roles(&self.fields);
        record.fields = Some(&self.fields);
        if let Some(name) = record.get(Role::Level).and_then(get_numeric_level) {
            record.set(Role::Level, name);
        }
        if [Role::Client, Role::Method, Role::Url].into_iter().any(|role| record.get(role).is_some()) {
            record.status = record.get(Role::Status).and_then(parse_status);
        }
        let message = record.get(Role::Message).unwrap_or_default().trim_ascii_end();
        record.set(Role::Message, message);
        record.client_search = match record.status {
            Some(_) => ClientSearch::None,
            None if self.has_client_key => ClientSearch::Labelled(message),
            None => ClientSearch::Any(line),
        };
        record
    }
}

/// Of several keys for one role, a plausible value wins, and then the preferred key.
fn assign_roles(fields: &FieldList) -> Record<'_> {
    let mut choices: [Option<(KnownKey, &str)>; ROLE_COUNT] = [None; ROLE_COUNT];
    let get_penalty = |(key, value): (KnownKey, &str)| (!is_plausible(key.role, value), key.rank);
    for field in fields.iter().filter(|field| !is_absent(field.value)) {
        let Some(key) = find_known_key(field.key) else { continue };
        let choice = &mut choices[key.role as usize];
        if choice.is_none_or(|current| get_penalty((key, field.value)) < get_penalty(current)) {
            *choice = Some((key, field.value));
        }
    }
    let mut record = Record::default();
    for (key, value) in choices.into_iter().flatten() {
        if key.role == Role::Client {
            // `client` or `remote` can name a program or an account.
            if !key.name.contains(['_', '-', '.']) && !value.contains(['.', ':']) {
                continue;
            }
            record.client_field = key.name;
        }
        record.set(key.role, value);
    }
    record
}

fn is_plausible(role: Role, value: &str) -> bool {
    match role {
        Role::Time => parse_time_value(value).is_some(),
        Role::Level => is_level(value),
        Role::Client => parse_endpoint(value).is_some(),
        Role::Status => parse_status(value).is_some(),
        _ => true,
    }
}

/// A server that logs to syslog or to a container's output has its access-log lines inside other records.
fn read_embedded_request(mut record: Record<'_>) -> Record<'_> {
    if record.status.is_none()
        && let Some(request) = record.get(Role::Message).and_then(access::parse_line)
    {
        record.adopt_request(request);
    }
    record
}
