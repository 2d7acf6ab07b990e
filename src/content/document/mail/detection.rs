//! Recognizes mail by its first bytes, and the lines that frame a message in a file.

use memchr::{memchr, memmem};

const MAX_FIELD_NAME_BYTES: usize = 76;
const MAX_SEPARATOR_BYTES: usize = 1000;
/// Apple Mail pads the length on the first line of an `.emlx` file to ten bytes.
const MAX_LENGTH_LINE_BYTES: usize = 16;
/// The fixed date by which `git format-patch` marks its output.
const GIT_PATCH_DATE: &[u8] = b" Mon Sep 17 00:00:00 2001";

/// Whether `head`, the start of a file, is a message. Many formats have such header fields, so a message needs some
/// that only mail software writes.
pub fn is_message(head: &[u8]) -> bool {
    let head = strip_length_line(strip_byte_order_mark(head));
    let Some(fields) = HeaderSummary::read(head) else { return false };
    if fields.has_received && (fields.has_from || fields.has_message_id || fields.has_delivery_address) {
        return true;
    }
    let is_composed = fields.has_message_id || fields.is_multipart || (fields.has_mime_version && fields.has_to);
    let is_patch = || memmem::find(head, b"\n+++ ").is_some() || memmem::find(head, b"\n---\n").is_some();
    fields.has_from && is_composed && (fields.is_multipart || !is_patch())
}

/// Whether `head`, the start of a file, is an mbox file.
pub fn is_mailbox(head: &[u8]) -> bool {
    let head = strip_byte_order_mark(head);
    let Some(length) = measure_separator(head) else { return false };
    !head[..length].trim_ascii_end().ends_with(GIT_PATCH_DATE)
        && HeaderSummary::read(&head[length..]).is_some_and(|fields| fields.has_from || fields.has_received)
}

#[derive(Default)]
struct HeaderSummary {
    has_from: bool,
    has_to: bool,
    has_received: bool,
    has_delivery_address: bool,
    has_message_id: bool,
    has_mime_version: bool,
    is_multipart: bool,
}

impl HeaderSummary {
    /// Reads up to the first line that is no part of a field. `None` if that is the first line.
    fn read(head: &[u8]) -> Option<Self> {
        get_field_name(head)?;
        let mut summary = Self::default();
        for line in head.split(|&byte| byte == b'\n').filter(|line| !is_continuation(line)) {
            let Some(name) = get_field_name(line) else { break };
            // Keys in lower case are YAML.
            if !name[0].is_ascii_uppercase() {
                continue;
            }
            match name.to_ascii_lowercase().as_slice() {
                b"from" => summary.has_from = true,
                b"to" => summary.has_to = true,
                b"received" => summary.has_received |= has_transfer_clause(line),
                b"return-path" | b"delivered-to" => summary.has_delivery_address = true,
                b"message-id" => summary.has_message_id = true,
                b"mime-version" => summary.has_mime_version = true,
                b"content-type" => {
                    summary.is_multipart = memmem::find(&line.to_ascii_lowercase(), b"multipart/").is_some()
                }
                _ => {}
            }
        }
        Some(summary)
    }
}

/// Tells the field that a mail server adds from the date of receipt in a memo.
fn has_transfer_clause(received_line: &[u8]) -> bool {
    [&b"from "[..], b"by ", b"(qmail "].iter().any(|keyword| memmem::find(received_line, keyword).is_some())
}

/// The name of the header field that `line` starts with.
pub fn get_field_name(line: &[u8]) -> Option<&[u8]> {
    let length = line.iter().take(MAX_FIELD_NAME_BYTES).position(|&byte| byte == b':' || !byte.is_ascii_graphic())?;
    (length > 0 && line[length] == b':').then(|| &line[..length])
}

pub fn is_continuation(line: &[u8]) -> bool {
    matches!(line.first(), Some(b' ' | b'\t'))
}

/// The length of the mbox separator line that `bytes` starts with. Some programs leave `From ` in a body unescaped, so
/// a separator has a sender and a full date. A line with a partial date, or only a sender, must precede a header field.
pub fn measure_separator(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"From ")?;
    let line_length = memchr(b'\n', &rest[..rest.len().min(MAX_SEPARATOR_BYTES)])?;
    let (line, next_lines) = (rest[..line_length].trim_ascii(), &rest[line_length + 1..]);
    let has_time = line.array_windows().any(|window| matches!(window, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']));
    let has_year = line.windows(4).any(|window| window.iter().all(u8::is_ascii_digit));
    let weekday = line.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).nth(1).unwrap_or_default();
    let has_weekday = mail_parser::DOW.iter().any(|name| name.as_bytes() == weekday);
    let precedes_field = get_field_name(next_lines).is_some();
    let is_separator =
        if has_time && has_year { has_weekday || precedes_field } else { precedes_field && !line.contains(&b' ') };
    is_separator.then_some(bytes.len() - next_lines.len())
}

/// The message of a file, without an mbox separator, or the length and property list of an `.emlx` file.
pub fn strip_envelope(bytes: &[u8]) -> &[u8] {
    let bytes = strip_length_line(strip_byte_order_mark(bytes)).trim_ascii_start();
    &bytes[measure_separator(bytes).unwrap_or(0)..]
}

pub fn strip_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn strip_length_line(bytes: &[u8]) -> &[u8] {
    let Some(line_length) = memchr(b'\n', &bytes[..bytes.len().min(MAX_LENGTH_LINE_BYTES)]) else { return bytes };
    let line = str::from_utf8(&bytes[..line_length]).unwrap_or_default();
    let Ok(message_length) = line.trim_end().parse::<usize>() else { return bytes };
    let rest = &bytes[line_length + 1..];
    match rest.split_at_checked(message_length) {
        Some((message, trailer)) if trailer.trim_ascii_start().starts_with(b"<?xml") => message,
        _ => rest,
    }
}
