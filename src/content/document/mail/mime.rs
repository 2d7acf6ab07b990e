//! Reads an Internet message (RFC 5322) and its MIME parts.

use mail_parser::{MessageParser, MessagePart, PartFlags, PartKind};

use super::super::embedded_text::decode_undeclared;
use super::super::error::{DocumentError, Result};
use super::super::model::OmissionKind;
use super::body::{Body, join_flowed_lines, select_alternative};
use super::decoding::{decode_content, decode_field, decode_file_name, decode_text};
use super::detection::{get_field_name, is_continuation};
use super::message::{AttachedFile, Content, FIELD_NAMES, Message};

/// Parts of these types are read in place, unless they are marked or named as files.
const BODY_TYPES: [&str; 8] = [
    "text/plain",
    "text/html",
    "text/markdown",
    "text/rfc822-headers",
    "message/delivery-status",
    "message/disposition-notification",
    "message/feedback-report",
    "message/external-body",
];

pub fn read_message(bytes: &[u8]) -> Result<Message> {
    let mut message = Message::default();
    if get_field_name(bytes).is_none() && !bytes.starts_with(b"From ") {
        message.content.bodies.push(Body::Text(decode_undeclared(bytes)));
        return Ok(message);
    }
    let parsed = MessageParser::new().parse(bytes);
    let parsed = parsed.ok_or_else(|| DocumentError::from_parser("the message has no header"))?;
    message.subject = decode_field(parsed.headers(), "Subject");
    message.field_values = FIELD_NAMES.map(|name| decode_field(parsed.headers(), name));
    add_part(&mut message.content, parsed.root_part());
    Ok(message)
}

/// The lines of a header block that are no part of a field, as when no blank line precedes the body.
fn read_stray_lines(part: MessagePart) -> Option<String> {
    let lines = part.raw_headers().split_inclusive(|&byte| byte == b'\n');
    let is_stray =
        |line: &&[u8]| get_field_name(line).is_none() && !is_continuation(line) && !line.starts_with(b"From ");
    let stray_bytes: Vec<u8> = lines.filter(is_stray).flatten().copied().collect();
    (!stray_bytes.trim_ascii().is_empty()).then(|| decode_undeclared(&stray_bytes))
}

/// The parser bounds the depth of the recursion.
fn add_part(content: &mut Content, part: MessagePart) {
    let mime_type = get_mime_type(part);
    if part.flags().intersects(PartFlags::LIMIT_REACHED | PartFlags::HEADER_LIMIT) {
        content.omissions.push(OmissionKind::Damaged { name: Some(format!("{mime_type} part")) });
    }
    let is_body = is_body(part, &mime_type, content);
    if is_body || part.parent().is_none() {
        content.bodies.extend(read_stray_lines(part).map(Body::Text));
    }
    match part.kind() {
        PartKind::Multipart if part.children().next().is_none() => add_body(content, part),
        PartKind::Multipart if mime_type == "multipart/alternative" => add_alternatives(content, part),
        PartKind::Multipart if mime_type == "multipart/encrypted" => add_encrypted_parts(content, part),
        PartKind::Multipart => part.children().for_each(|child| add_part(content, child)),
        _ if is_body => add_body(content, part),
        _ => content.files.push(read_file(part)),
    }
}

/// In lower case.
fn get_mime_type(part: MessagePart) -> String {
    match part.content_type() {
        Some(declared) if let Some(subtype) = declared.subtype() => {
            let mime_type = format!("{}/{subtype}", declared.ctype()).to_ascii_lowercase();
            mime_type.replace(|c: char| !c.is_ascii_graphic(), "")
        }
        _ if part.is_message() => "message/rfc822".into(),
        _ if part.attachment_name().is_some() => "application/octet-stream".into(),
        _ => "text/plain".into(),
    }
}

fn is_body(part: MessagePart, mime_type: &str, content: &Content) -> bool {
    if part.content_disposition().is_some_and(|disposition| disposition.is_attachment()) {
        return false;
    }
    // A multipart whose boundary does not occur is a leaf.
    let is_text = BODY_TYPES.contains(&mime_type)
        || mime_type.starts_with("multipart/")
        || (part.parent().is_none() && part.is_text());
    let is_resource = part.attachment_name().is_some() || part.content_location().is_some();
    is_text && (!is_resource || content.bodies.is_empty())
}

fn add_body(content: &mut Content, part: MessagePart) {
    let get_parameter = |name| part.content_type()?.attribute(name);
    let has_parameter = |name, value| get_parameter(name).is_some_and(|other: &str| other.eq_ignore_ascii_case(value));
    let Some(text) = decode_text(part) else {
        let name = format!("text in the charset {}", get_parameter("charset").unwrap_or_default());
        return content.omissions.push(OmissionKind::EmbeddedPart { name });
    };
    content.bodies.push(match part.kind() {
        PartKind::Html => Body::Html(text),
        _ if has_parameter("format", "flowed") => Body::Text(join_flowed_lines(&text, has_parameter("delsp", "yes"))),
        _ => Body::Text(text),
    });
}

/// Keeps the body of one alternative, and the attachments of all.
fn add_alternatives(content: &mut Content, part: MessagePart) {
    let (mut plain_text, mut rich_bodies) = (String::new(), Vec::new());
    for child in part.children() {
        let mut alternative = Content::default();
        add_part(&mut alternative, child);
        content.files.append(&mut alternative.files);
        content.omissions.append(&mut alternative.omissions);
        if alternative.bodies.iter().any(Body::is_html) {
            rich_bodies = alternative.bodies;
            continue;
        }
        let texts: Vec<_> = alternative.bodies.into_iter().filter_map(|body| body.into_text().ok()).collect();
        if plain_text.trim().is_empty() {
            plain_text = texts.join("\n\n");
        } else if rich_bodies.is_empty() {
            rich_bodies = texts.into_iter().map(Body::Text).collect();
        }
    }
    content.bodies.extend(select_alternative(plain_text, rich_bodies));
}

/// The part that only states the protocol version (RFC 3156) is skipped.
fn add_encrypted_parts(content: &mut Content, part: MessagePart) {
    for child in part.children().filter(|child| !child.is_content_type("application", "pgp-encrypted")) {
        content.files.push(AttachedFile { is_unreadable: true, ..read_file(child) });
    }
}

fn read_file(part: MessagePart) -> AttachedFile {
    let (mime_type, bytes) = (get_mime_type(part), decode_content(part));
    let file_name = decode_file_name(part);
    if matches!(mime_type.as_str(), "message/rfc822" | "message/global") {
        let subject = part.nested().map(|nested| decode_field(nested.headers(), "Subject")).unwrap_or_default();
        return AttachedFile::from_message(&file_name.unwrap_or(subject), "eml", &mime_type, bytes);
    }
    let name = file_name.or_else(|| get_location_name(part)).unwrap_or_default();
    // In a `.partial.emlx` file, Apple Mail replaces the content of an attachment with this field.
    let is_detached = bytes.trim_ascii().is_empty() && part.headers().contains("X-Apple-Content-Length");
    AttachedFile { name, mime_type, bytes, is_unreadable: is_detached }
}

/// The last segment of the URL of a saved page's resource.
fn get_location_name(part: MessagePart) -> Option<String> {
    let url = part.content_location().filter(|url| !url.starts_with("cid:"))?;
    url.split(['?', '#']).next()?.rsplit('/').next().map(String::from)
}
