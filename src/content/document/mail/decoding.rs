//! Decodes the header fields, names and content of MIME parts, including the faults that senders commonly make.

use mail_parser::{Charset, HeaderForm, Headers, MessagePart};

use super::super::embedded_text::decode_undeclared;

/// Valid UTF-8 with this many non-ASCII bytes is UTF-8 whatever its label says. Fewer could be valid by chance.
const MIN_UTF8_EVIDENCE_BYTES: usize = 16;

/// All fields of this name. A valid date is in RFC 3339, in the sender's time zone.
pub fn decode_field(headers: Headers, name: &str) -> String {
    let parse_text =
        |source: &[u8]| HeaderForm::Text.parse(source).value().as_text().map(|text| text.replace('\0', ""));
    let mut values = Vec::new();
    for header in headers.all(name) {
        if let Some(date) = header.value().as_datetime().filter(|date| date.is_valid()) {
            values.push(date.to_rfc3339());
            continue;
        }
        // Old programs write 8-bit text without an encoded word.
        let source = header.raw_value();
        let text = parse_text(source).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
        values.extend(text.or_else(|| parse_text(decode_undeclared(source).as_bytes())));
    }
    values.join(", ")
}

pub fn decode_file_name(part: MessagePart) -> Option<String> {
    let name = part.attachment_name()?;
    if !name.contains(char::REPLACEMENT_CHARACTER) {
        return Some(name.into());
    }
    let parse_parameter = |field_name: &str, parameter_name| {
        let source = decode_undeclared(part.headers().get(field_name)?.raw_value());
        let parsed = HeaderForm::ContentType.parse(source.as_bytes());
        parsed.value().as_content_type()?.attribute(parameter_name).map(String::from)
    };
    parse_parameter("Content-Disposition", "filename").or_else(|| parse_parameter("Content-Type", "name"))
}

/// `None` if the part's charset is one that cannot be decoded, such as ISO-2022-KR.
pub fn decode_text(part: MessagePart) -> Option<String> {
    let bytes = decode_content(part);
    let label = part.content_type().and_then(|declared| declared.attribute("charset"));
    // Senders declare ASCII by default, whatever the bytes are.
    let label = label.filter(|label| !label.to_ascii_lowercase().contains("ascii"));
    let is_utf8 = || {
        let has_evidence = bytes.iter().filter(|byte| !byte.is_ascii()).count() >= MIN_UTF8_EVIDENCE_BYTES;
        has_evidence && str::from_utf8(&bytes).is_ok()
    };
    match label.and_then(|label| Charset::from_label(label.as_bytes())) {
        Some(Charset::Replacement) => None,
        Some(charset) if !matches!(charset, Charset::Utf8) && !is_utf8() => Some(charset.decode(&bytes).into_owned()),
        _ => Some(decode_undeclared(&bytes)),
    }
}

/// Reverses the transfer encoding.
pub fn decode_content(part: MessagePart) -> Vec<u8> {
    let is_uuencoded = part.content_transfer_encoding().is_some_and(|name| name.to_ascii_lowercase().contains("uue"));
    if is_uuencoded && let Some(bytes) = decode_uuencoded(part.raw_body()) {
        return bytes;
    }
    part.decoded().into_owned()
}

/// `None` if there is no `begin` line.
fn decode_uuencoded(source: &[u8]) -> Option<Vec<u8>> {
    let decode_digit = |digit: &u8| u32::from(digit.wrapping_sub(b' ') & 0x3F);
    let mut lines = source.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.find(|line| line.starts_with(b"begin "))?;
    let mut bytes = Vec::new();
    for (length_digit, digits) in lines.take_while(|line| *line != b"end").filter_map(<[u8]>::split_first) {
        let line_end = bytes.len() + decode_digit(length_digit) as usize;
        for group in digits.chunks(4) {
            let bits = (0..4).fold(0, |bits, index| bits << 6 | group.get(index).map_or(0, decode_digit));
            bytes.extend(&bits.to_be_bytes()[1..]);
        }
        // A trailing space is the digit zero, and may have been removed in transit.
        bytes.resize(line_end, 0);
    }
    Some(bytes)
}
