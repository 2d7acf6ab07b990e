//! Private keys in base64, which can span lines: between PEM or PGP delimiters, or recognised by their first bytes.
//!
//! A key may be indented, commented out, quoted line by line, escaped into one line or prefixed by a logger, so a body
//! is a chain of base64 runs with short gaps. A delimiter with no body, as in a parser's source, is not a key.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use memchr::memmem::{self, Finder};

/// The most bytes between a delimiter and a run of the body, or between two runs.
pub const MAX_GAP_BYTES: usize = 1000;
/// The same for a key without delimiters, where the gap must also be free of letters and digits.
const MAX_BARE_GAP_BYTES: usize = 64;
/// Keys are wrapped at 64 columns or more, and few identifiers are this long.
const MIN_RUN_BYTES: usize = 32;

pub struct PrivateKey {
    /// All the text that is needed to recognise the key.
    pub extent: Range<usize>,
    pub body_parts: Vec<Range<usize>>,
}

struct Delimiter {
    range: Range<usize>,
    is_begin: bool,
}

/// The keys in `text`, ordered by position.
pub fn find_private_keys(text: &[u8]) -> Vec<PrivateKey> {
    let mut keys = Vec::new();
    let mut position = 0;
    let mut delimiters = find_delimiters(text).peekable();
    while let Some(delimiter) = delimiters.next() {
        if delimiter.is_begin
            && let Some(key) = match_delimited_key(text, &delimiter, delimiters.peek())
        {
            find_bare_keys(&text[..key.extent.start], position, &mut keys);
            position = keys.push_mut(key).extent.end;
        }
    }
    find_bare_keys(text, position, &mut keys);
    keys
}

pub fn has_delimiter(text: &[u8]) -> bool {
    find_delimiters(text).next().is_some()
}

/// Whether `text` has a run that could be a line of a key.
pub fn has_base64_run(text: &[u8]) -> bool {
    find_run(text, 0).is_some()
}

/// `-----BEGIN RSA PRIVATE KEY-----` and the like. A URL encoder writes the spaces as `+` or `%20`.
fn find_delimiters(text: &[u8]) -> impl Iterator<Item = Delimiter> {
    const MAX_LABEL_BYTES: usize = 40;
    let is_label_byte = |byte: &&u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b" +%".contains(byte);
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("PRIVATE"));
    FINDER.find_iter(text).filter_map(move |position| {
        let start = position - text[..position].iter().rev().take(MAX_LABEL_BYTES).take_while(is_label_byte).count();
        let end = position + text[position..].iter().take(MAX_LABEL_BYTES).take_while(is_label_byte).count();
        let label = text[start..end].trim_ascii();
        let is_begin = label.starts_with(b"BEGIN");
        let is_key_label = (is_begin || label.starts_with(b"END")) && memmem::find(label, b"KEY").is_some();
        let leading_dashes = text[..start].iter().rev().take(5).take_while(|&&byte| byte == b'-').count();
        let trailing_dashes = text[end..].iter().take(5).take_while(|&&byte| byte == b'-').count();
        let range = start - leading_dashes..end + trailing_dashes;
        (is_key_label && trailing_dashes > 0).then_some(Delimiter { range, is_begin })
    })
}

fn match_delimited_key(text: &[u8], begin: &Delimiter, next: Option<&Delimiter>) -> Option<PrivateKey> {
    let body_start = begin.range.end;
    let text = &text[..next.map_or(text.len(), |next| next.range.start.max(body_start))];
    let end = next.filter(|next| !next.is_begin);
    let enclose = |first_byte: usize, end: &Delimiter| {
        // Slashes that start the delimiter's line are a comment.
        let is_comment = |line: &[u8]| !line.iter().any(u8::is_ascii_alphanumeric) && !line.contains(&b'=');
        let last_newline =
            memchr::memrchr(b'\n', text).filter(|&newline| newline > first_byte && is_comment(&text[newline..]));
        let last_byte = text[..last_newline.unwrap_or(text.len())]
            .iter()
            .rposition(|&byte| is_run_byte(byte))
            .unwrap_or(first_byte);
        let body_range = first_byte..last_byte + 1;
        PrivateKey { extent: begin.range.start..end.range.end, body_parts: vec![body_range] }
    };
    let body = &text[body_start..];
    if let Some(end) = end
        && is_plain_base64(body)
    {
        return Some(enclose(text.len() - body.trim_ascii_start().len(), end));
    }
    let mut runs = vec![find_first_run(text, body_start)?];
    let mut last_end = runs[0].end;
    while let Some(run) = find_run_within(text, last_end, MAX_GAP_BYTES) {
        last_end = runs.push_mut(run).end;
    }
    match end {
        Some(end) if text.len() - last_end <= MAX_GAP_BYTES => Some(enclose(runs[0].start, end)),
        _ => Some(finish_chain(text, begin.range.start, runs)),
    }
}

/// Whether `body` is base64 and white space only, with more in it than a few words of prose.
fn is_plain_base64(body: &[u8]) -> bool {
    let mut words = body.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_base64 = words.clone().all(|word| word.iter().all(|&byte| is_run_byte(byte)));
    is_base64 && words.next().is_some_and(|word| word.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() >= 8)
}

/// The first run of a body. Only blank lines and headers such as `Proc-Type: 4,ENCRYPTED` may come before its line.
fn find_first_run(text: &[u8], body_start: usize) -> Option<Range<usize>> {
    const MIN_UNRECOGNISED_BYTES: usize = 48;
    let mut position = body_start;
    loop {
        let run = find_run_within(text, position, MAX_GAP_BYTES.checked_sub(position - body_start)?)?;
        let mut skipped_lines = text[body_start..run.start].split(|&byte| byte == b'\n');
        // The rest of the delimiter's own line.
        skipped_lines.next();
        let line_prefix = skipped_lines.next_back();
        if skipped_lines.any(|line| line.iter().any(u8::is_ascii_alphanumeric) && !line.contains(&b':')) {
            return None;
        }
        let fills_line = line_prefix.is_some_and(|prefix| prefix.trim_ascii().is_empty()) && is_line_end(text, run.end);
        if run.len() >= MIN_UNRECOGNISED_BYTES || fills_line || find_key_start(text, &run).is_some() {
            return Some(run);
        }
        position = run.end;
    }
}

/// Appends the keys without delimiters in `text[position..]`.
fn find_bare_keys(text: &[u8], mut position: usize, keys: &mut Vec<PrivateKey>) {
    while let Some(run) = find_run(text, position) {
        position = run.end;
        let Some(key_start) = find_key_start(text, &run) else { continue };
        let first_run = key_start..run.end;
        let mut runs = vec![first_run];
        while let Some(next) = find_run_within(text, position, MAX_BARE_GAP_BYTES)
            && !text[position..next.start].iter().any(u8::is_ascii_alphanumeric)
            && find_key_start(text, &next).is_none()
        {
            position = runs.push_mut(next).end;
        }
        let label_start = find_putty_label(text, run.start).unwrap_or(run.start);
        position = keys.push_mut(finish_chain(text, label_start, runs)).extent.end;
    }
}

/// Adds the short last line of a key that has no closing delimiter. It ends in padding or is alone on its line.
fn finish_chain(text: &[u8], start: usize, mut runs: Vec<Range<usize>>) -> PrivateKey {
    let chain_end = runs[runs.len() - 1].end;
    let gap_bytes = text[chain_end..].iter().take(MAX_BARE_GAP_BYTES).take_while(|&&byte| !is_run_byte(byte));
    let last_start = chain_end + gap_bytes.count();
    let last_line = last_start..find_run_end(text, last_start);
    let gap = &text[chain_end..last_start];
    let is_next_line = gap.trim_ascii().is_empty() && memchr::memchr_iter(b'\n', gap).count() == 1;
    let is_complete = text[..chain_end].ends_with(b"=") || runs.len() == 1 && runs[0].len() > 76;
    let is_last_line = text[last_line.clone()].ends_with(b"=") && last_line.len() % 4 == 0
        || is_next_line && is_line_end(text, last_line.end);
    if !is_complete && is_last_line && !last_line.is_empty() {
        runs.push(last_line);
    }
    PrivateKey { extent: start..runs[runs.len() - 1].end, body_parts: runs }
}

/// Where a key starts in `run`, which may begin with `NAME=` or an escaped line break.
fn find_key_start(text: &[u8], run: &Range<usize>) -> Option<usize> {
    /// "PRIVATE KEY" in base64, at each of its three alignments.
    const ENCODED_DELIMITERS: [&[u8]; 3] = [b"UFJJVkFURSBLRV", b"BSSVZBVEUgS0VZ", b"QUklWQVRFIEtFW"];
    let bytes = &text[run.clone()];
    let name_end = bytes[..MIN_RUN_BYTES].iter().rposition(|&byte| byte == b'=');
    let value = &bytes[name_end.map_or(0, |equals_sign| equals_sign + 1)..];
    let value = value.strip_prefix(br"\n").unwrap_or(value);
    let header = value.get(..20).and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok()).unwrap_or_default();
    let is_key = is_binary_private_key(&header)
        || ENCODED_DELIMITERS.iter().any(|encoded| memmem::find(value, encoded).is_some())
        || find_putty_label(text, run.start).is_some();
    is_key.then_some(run.end - value.len())
}

/// The position of PuTTY's `Private-Lines: N`, if that is the line before `position`.
fn find_putty_label(text: &[u8], position: usize) -> Option<usize> {
    let is_count_byte = |byte: &&u8| byte.is_ascii_digit() || byte.is_ascii_whitespace();
    let count_length = text[..position].iter().rev().take(MAX_BARE_GAP_BYTES).take_while(is_count_byte).count();
    text[..position - count_length].strip_suffix(b"Private-Lines:").map(<[u8]>::len)
}

/// Whether `header` starts an OpenSSH key, or DER in PKCS #1, PKCS #8, SEC 1 or PKCS #12.
pub fn is_binary_private_key(header: &[u8]) -> bool {
    let fields = match header {
        [0x30, 0x82, _, _, fields @ ..] | [0x30, 0x81, _, fields @ ..] | [0x30, 0x20..=0x7f, fields @ ..] => fields,
        _ => return header.starts_with(b"openssh-key-v1\0"),
    };
    // An INTEGER version, and then a modulus, an algorithm, a scalar or a content type.
    matches!(
        fields,
        [2, 1, 0, 2, 0x41 | 0x81 | 0x82, ..]
            | [2, 1, 0 | 1, 0x30, 0..0x80, 6, ..]
            | [2, 1, 1, 4, 0x1c..=0x42, ..]
            | [2, 1, 3, 0x30, 0x82, _, _, 6, ..]
    )
}

/// Base64, and the `\` and `%` of escapes.
pub fn is_run_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'\\' | b'%');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

pub fn is_line_end(text: &[u8], position: usize) -> bool {
    matches!(text.get(position), None | Some(b'\n' | b'\r'))
}

fn find_run_end(text: &[u8], position: usize) -> usize {
    position + text[position..].iter().take_while(|&&byte| is_run_byte(byte)).count()
}

/// The first run at or after `start`. It must have a capital letter, which rules out hashes and rows of `=`.
fn find_run(text: &[u8], mut start: usize) -> Option<Range<usize>> {
    // Testing a window from its end skips most bytes.
    while let Some(window) = text.get(start..start + MIN_RUN_BYTES) {
        if let Some(separator) = window.iter().rposition(|&byte| !is_run_byte(byte)) {
            start += separator + 1;
            continue;
        }
        let end = find_run_end(text, start + MIN_RUN_BYTES);
        if text[start..end].iter().any(u8::is_ascii_uppercase) {
            return Some(start..end);
        }
        start = end;
    }
    None
}

/// The first run that starts at most `max_gap` bytes after `position`.
fn find_run_within(text: &[u8], position: usize, max_gap: usize) -> Option<Range<usize>> {
    let run = find_run(&text[..text.len().min(position + max_gap + MIN_RUN_BYTES)], position)?;
    Some(run.start..find_run_end(text, run.end))
}
