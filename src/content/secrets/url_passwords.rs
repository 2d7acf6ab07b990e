//! Passwords in URLs: `scheme://user:password@host`, and a `password` query parameter.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr_iter, memmem};

/// The longest user name or password that is recognised.
const MAX_FIELD_BYTES: usize = 512;

/// Matches both letter cases of the name.
static PARAMETER_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("ssword="));

/// The text that is needed to recognise a password, and the password.
type Match = (Range<usize>, Range<usize>);

pub fn find_url_passwords(text: &[u8]) -> impl Iterator<Item = Match> {
    let in_user_info = memchr_iter(b'@', text).filter_map(|at_sign| match_user_info(text, at_sign));
    let in_query = PARAMETER_FINDER.find_iter(text).filter_map(|position| match_parameter(text, position));
    in_user_info.chain(in_query).filter(|(_, password)| !is_template(&text[password.clone()]))
}

/// Whether a byte cannot be part of a URL as files quote it.
pub const fn is_word_delimiter(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'"' | b'\'' | b'`' | b'<' | b'>')
}

/// The bytes of the same word before `position`, up to the length of a user name and a password.
fn get_word_before(text: &[u8], position: usize) -> &[u8] {
    let word_bytes = text[..position].iter().rev().take(2 * MAX_FIELD_BYTES);
    &text[position - word_bytes.take_while(|&&byte| !is_word_delimiter(byte)).count()..position]
}

fn match_user_info(text: &[u8], at_sign: usize) -> Option<Match> {
    if text.get(at_sign + 1).is_none_or(|&byte| is_word_delimiter(byte) && byte != b'<') {
        return None;
    }
    let window_start = at_sign.saturating_sub(2 * MAX_FIELD_BYTES);
    let colons = memchr_iter(b':', &text[window_start..at_sign]).rev().map(|offset| window_start + offset);
    // A password can have colons in it, and JSON encoders may escape the slashes.
    let (scheme_end, user_info) = colons.take(8).find_map(|colon| {
        let rest = &text[colon + 1..at_sign];
        Some((colon, rest.strip_prefix(b"//").or_else(|| rest.strip_prefix(br"\/\/"))?))
    })?;
    if user_info.iter().any(|&byte| is_word_delimiter(byte)) {
        return None;
    }
    let (user, password) = user_info.split_at(memchr::memchr(b':', user_info)?);
    let password = &password[1..];
    let is_user = user.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._~%+@${}".contains(byte));
    (is_user && is_password(password)).then_some((scheme_end..at_sign + 2, at_sign - password.len()..at_sign))
}

/// Whether the text between `host:` and a later `@` is a password, and not a port, path or further CSV field.
fn is_password(candidate: &[u8]) -> bool {
    let digit_count = candidate.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_port =
        (1..=5).contains(&digit_count) && candidate.get(digit_count).is_some_and(|b| b"/?#,;|)]\\".contains(b));
    // RFC 3986 forbids a slash here, but base64 secrets are pasted in unescaped.
    let is_base64 = candidate.len() >= 20 && candidate.iter().all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b));
    let has_path = candidate.contains(&b'/') && !is_base64;
    let after_at_sign = memchr::memchr(b'@', candidate).map_or(&[][..], |at_sign| &candidate[at_sign..]);
    let passes_host = after_at_sign.iter().any(|byte| b",;?|&".contains(byte));
    !(is_port || has_path || passes_host)
}

/// `position` is that of `ssword=`.
fn match_parameter(text: &[u8], position: usize) -> Option<Match> {
    let label_length = match get_word_before(text, position) {
        [.., b'&', b'&', _, _] => return None,
        [.., b'?' | b'&', b'p' | b'P', b'a'] => "?pa".len(),
        // JDBC separates parameters with semicolons.
        word @ [.., b';', b'p' | b'P', b'a'] => word.len() - memmem::rfind(word, b"://")?,
        _ => return None,
    };
    let start = position + "ssword=".len();
    let value_bytes = text[start..].iter().take(MAX_FIELD_BYTES);
    let length = value_bytes.take_while(|&&byte| !is_word_delimiter(byte) && !matches!(byte, b'&' | b';')).count();
    let end = start + length + text[start + length..].iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count();
    Some((position - label_length..end, start..end))
}

/// An empty value, a row of asterisks, or a variable or format field in place of the password.
fn is_template(value: &[u8]) -> bool {
    match value {
        [b'$' | b'#', b'{', .., b'}'] | [b'$' | b'%', b'(', ..] | [b'{', .., b'}'] | [b'{', b'{'] | b"%s" => true,
        [b'$', name @ ..] => name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_'),
        _ => value.iter().all(|&byte| byte == b'*'),
    }
}
