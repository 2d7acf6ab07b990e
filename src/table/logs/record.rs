//! One record of a log, in the terms that all formats share.

use std::borrow::Cow;

use super::fields::FieldList;
use super::time::{LogTime, parse_time_value};

/// What a part of a record means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The date, where a format keeps it apart from the time of day.
    Date,
    Time,
    Level,
    Message,
    Client,
    ForwardedFor,
    /// A request line, such as `GET / HTTP/1.1`.
    Request,
    Method,
    Url,
    /// The query string, where a format keeps it apart from the path.
    Query,
    Status,
    Bytes,
    Referrer,
    UserAgent,
    /// The virtual host, or the machine that wrote the record.
    Host,
    /// The program, module or logger that wrote the record.
    Source,
    ProcessId,
}

pub(super) const ROLE_COUNT: usize = Role::ProcessId as usize + 1;

/// Where the client is looked for if no field holds it.
#[derive(Clone, Copy, Default)]
pub(super) enum ClientSearch<'a> {
    #[default]
    None,
    /// Only an address with a label such as `from` is a client.
    Labelled(&'a str),
    /// Any address is a client, unless it has a label such as `to`.
    Any(&'a str),
}

#[derive(Default)]
pub struct Record<'a> {
    values: [Option<&'a str>; ROLE_COUNT],
    /// What follows the status in a common or combined line. It is split on demand.
    pub(super) access_tail: Option<&'a str>,
    /// The name of the field that [`Role::Client`] is from.
    pub(super) client_field: &'static str,
    pub(super) client_search: ClientSearch<'a>,
    /// The part of the message that the template is made from, if not its first line.
    pub(super) headline: Option<&'a str>,
    /// The N of "message repeated N times".
    pub(super) repeat_count: Option<u32>,
    pub(super) fields: Option<&'a FieldList>,
    /// The HTTP status. Only the record of a request has one.
    pub status: Option<u16>,
}

impl<'a> Record<'a> {
    pub(super) fn set(&mut self, role: Role, value: &'a str) {
        self.values[role as usize] = Some(value);
    }

    /// `None` if the value is absent, empty or `-`.
    #[inline]
    pub fn get(&self, role: Role) -> Option<&'a str> {
        let value = self.values[role as usize].or_else(|| self.derive(role))?;
        (!is_absent(value)).then_some(value)
    }

    fn derive(&self, role: Role) -> Option<&'a str> {
        match role {
            Role::Method => Some(split_request(self.get(Role::Request)?)?.0),
            Role::Url => Some(split_request(self.get(Role::Request)?)?.1),
            Role::Bytes => Words(self.access_tail?).next(),
            Role::Referrer => get_quoted_field(self.access_tail?, 0),
            Role::UserAgent => get_quoted_field(self.access_tail?, 1),
            Role::ForwardedFor => get_quoted_field(self.access_tail?, 2).filter(|list| has_bare_address(list)),
            _ => None,
        }
    }

    /// With its query string.
    pub fn get_url(&self) -> Option<Cow<'a, str>> {
        let url = self.get(Role::Url)?;
        match self.get(Role::Query) {
            Some(query) if !url.contains('?') => Some(format!("{url}?{}", query.trim_start_matches('?')).into()),
            _ => Some(url.into()),
        }
    }

    pub(super) fn parse_time(&self) -> Option<LogTime> {
        let time = self.get(Role::Time);
        let date = self.get(Role::Date);
        time.and_then(parse_time_value)
            .or_else(|| parse_time_value(&format!("{} {}", date?, time?)))
            .or_else(|| parse_time_value(date?))
    }

    /// How many events the record stands for.
    pub fn get_event_count(&self) -> u64 {
        self.repeat_count.map_or(1, u64::from)
    }

    /// Takes the request from `inner`, an access-log line that is this record's message.
    pub(super) fn adopt_request(&mut self, inner: Self) {
        for role in [Role::Client, Role::ForwardedFor, Role::Request, Role::Status] {
            self.values[role as usize] = inner.values[role as usize];
        }
        (self.access_tail, self.client_field, self.status) = (inner.access_tail, inner.client_field, inner.status);
    }
}

pub(super) fn is_absent(value: &str) -> bool {
    matches!(value, "" | "-")
}

pub(super) fn parse_status(text: &str) -> Option<u16> {
    let digits @ [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = text.as_bytes() else { return None };
    Some(digits.iter().fold(0, |status, digit| status * 10 + u16::from(digit - b'0')))
}

/// The method and URL of a request line. The URL can have spaces.
fn split_request(request: &str) -> Option<(&str, &str)> {
    if request.starts_with('/') {
        return Some(("", request));
    }
    let (method, rest) = request.split_once(' ')?;
    let url = match rest.rsplit_once(' ') {
        Some((url, protocol)) if protocol.starts_with("HTTP/") || protocol == "-" => url,
        _ => rest,
    };
    method.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-').then_some((method, url))
}

/// The field at `index` among those that follow the size, if it is quoted.
fn get_quoted_field(tail: &str, index: usize) -> Option<&str> {
    let mut words = Words(tail);
    words.nth(index)?;
    if words.0.starts_with(" \"") { words.next() } else { None }
}

/// An upstream server, which some formats log in the same position, has a port.
fn has_bare_address(list: &str) -> bool {
    list.split(',').any(|item| item.trim().parse::<std::net::IpAddr>().is_ok())
}

/// Splits at spaces. A word in double quotes is returned without them, and with its escapes as they are.
pub(super) struct Words<'a>(pub &'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let Some(quoted) = text.strip_prefix('"') else {
            let word;
            (word, self.0) = text.split_at(text.bytes().position(|byte| byte == b' ').unwrap_or(text.len()));
            return (!word.is_empty()).then_some(word);
        };
        let end = find_closing_quote(quoted, |rest| rest.is_empty() || rest.starts_with(' ')).unwrap_or(quoted.len());
        self.0 = quoted.get(end + 1..).unwrap_or_default();
        Some(&quoted[..end])
    }
}

/// The index of the first double quote that is not escaped, and whose following text `is_valid_rest`.
pub(super) fn find_closing_quote(text: &str, is_valid_rest: impl Fn(&str) -> bool) -> Option<usize> {
    let is_escaped = |index: usize| text[..index].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    memchr::memchr_iter(b'"', text.as_bytes()).find(|&index| is_valid_rest(&text[index + 1..]) && !is_escaped(index))
}
