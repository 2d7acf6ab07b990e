//! Masks the variable parts of a message, so that messages from one statement are equal.

use super::address::parse_endpoint;

/// Labels whose value is the name of an account.
const ACCOUNT_LABELS: [&str; 4] = ["user=", "username=", "USER=", "logname="];
/// Words before the account in sshd's `Invalid user NAME from` and `Failed password for NAME from`.
const ACCOUNT_PREPOSITIONS: [&str; 2] = ["user ", "for "];
/// The longest unit that is kept after a number, such as `ms` or `MiB`.
const MAX_UNIT_BYTES: usize = 3;

pub(super) fn build_template(message: &str) -> String {
    let mut template = String::with_capacity(message.len());
    let mut rest = message;
    while let Some(start) = rest.bytes().position(|byte| !is_delimiter(byte)) {
        template.push_str(&rest[..start]);
        rest = &rest[start..];
        let (word, after) = rest.split_at(find_word_end(rest));
        let trimmed = word.trim_end_matches(['.', ':', '!', '?']);
        if is_name(&message[..message.len() - rest.len()], after) {
            template.push_str("<id>");
        } else {
            write_word(trimmed, &mut template);
        }
        template.push_str(&word[trimmed.len()..]);
        rest = after;
    }
    template + rest
}

fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`' | b'(' | b')' | b'[' | b']' | b'{' | b'}')
        || matches!(byte, b'<' | b'>' | b',' | b';' | b'=' | b'|')
}

/// The `=` in the query of a URL does not end it.
fn find_word_end(text: &str) -> usize {
    let mut has_slash = false;
    let is_end = |byte| {
        has_slash |= byte == b'/';
        is_delimiter(byte) && !(has_slash && byte == b'=')
    };
    text.bytes().position(is_end).unwrap_or(text.len())
}

/// Whether the word between `before` and `after` is in single quotes, or is an account.
fn is_name(before: &str, after: &str) -> bool {
    match before.as_bytes().last() {
        Some(b'\'') => after.starts_with('\''),
        Some(b'=') => ACCOUNT_LABELS.iter().any(|label| before.ends_with(label)),
        _ => after.starts_with(" from ") && ACCOUNT_PREPOSITIONS.iter().any(|word| before.ends_with(word)),
    }
}

fn write_word(word: &str, template: &mut String) {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return template.push_str(word);
    }
    if let Some(mask) = find_mask(word) {
        return template.push_str(mask);
    }
    for (index, part) in word.split(':').enumerate() {
        if index > 0 {
            template.push(':');
        }
        write_part(part, template);
    }
}

fn find_mask(word: &str) -> Option<&'static str> {
    let is_path = match word.as_bytes() {
        [b'/', _, ..]
        | [b'.' | b'~', b'/', ..]
        | [b'.', b'.', b'/', ..]
        | [_, b':', b'\\', ..]
        | [b'\\', b'\\', ..] => true,
        _ => word.matches('/').count() > 1 || word.split_once('/').is_some_and(|(_, name)| has_extension(name)),
    };
    let is_hardware_address =
        word.len() >= "00:00:00:00:00:00".len() && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':');
    match word {
        _ if word.contains("://") => Some("<url>"),
        _ if word.contains(['.', ':']) && parse_endpoint(word.trim_start_matches('/')).is_some() => Some("<ip>"),
        "/" => Some("<path>"),
        _ if is_path => Some("<path>"),
        _ if word.split_once('@').is_some_and(|(_, domain)| has_extension(domain)) => Some("<email>"),
        _ if is_hardware_address => Some("<id>"),
        _ => None,
    }
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic))
}

/// A part with a digit is a number, with or without a unit, or else an identifier.
fn write_part(part: &str, template: &mut String) {
    if !part.bytes().any(|byte| byte.is_ascii_digit()) {
        return template.push_str(part);
    }
    let number = part.trim_end_matches(|character: char| character.is_alphabetic() || character == '%');
    let unit = &part[number.len()..];
    let is_number = number.bytes().all(|byte| byte.is_ascii_digit() || b".+-/#$".contains(&byte));
    // `12ab` is more likely hexadecimal than a quantity.
    let is_unit =
        unit.len() <= MAX_UNIT_BYTES && (unit.is_empty() || !unit.bytes().all(|byte| byte.is_ascii_hexdigit()));
    if is_number && is_unit { template.extend(["<num>", unit]) } else { template.push_str("<id>") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_variable_parts() {
        let cases = [
            ("Timeout after 30.5ms for order 1234.", "Timeout after <num>ms for order <num>."),
            ("Failed password for root from 8.8.8.8 port 22", "Failed password for <id> from <ip> port <num>"),
            ("open() \"/var/www/a.png\" failed (2: No such file)", "open() \"<path>\" failed (<num>: No such file)"),
            ("job 550e8400-e29b-41d4-a716-446655440000 of req_8f3a", "job <id> of <id>"),
            ("GET https://a.example/x?y=z by ann@a.example", "GET <url> by <email>"),
            ("peer [2001:db8::1]:80, 10.0.0.1:22 user=ann", "peer [<ip>]:<num>, <ip> user=<id>"),
            (r"Cannot read C:\data\a.txt or src/main.rs: I/O error", "Cannot read <path> or <path>: I/O error"),
            ("Key 'colour' isn't in java.util.Map", "Key '<id>' isn't in java.util.Map"),
        ];
        for (message, expected) in cases {
            assert_eq!(build_template(message), expected);
        }
    }
}
