//! Decides whether a search has touched a secret, at a cost that follows its hits and not the size of the text.

use std::ops::Range;

use memchr::{memchr, memrchr};

use super::private_keys::{self, is_line_end, is_run_byte};
use super::redaction::{Redaction, Secret};
use super::tokens;
use super::url_passwords::is_word_delimiter;

/// Every token, and every line of a key but the last, has a run of this many bytes of [`TOKEN_BYTE`].
const MIN_TOKEN_BYTES: usize = 20;
/// A longer word, as in minified code, is not examined by itself.
const MAX_WORD_BYTES: usize = 200;
/// The last line of a key without delimiters lies this near its previous line.
const KEY_LOOKBEHIND_BYTES: usize = 128;

/// Classes of bytes, as bit flags.
const DELIMITER: u8 = 1;
const TOKEN_BYTE: u8 = 2;
const AT_SIGN: u8 = 4;
const EQUALS_SIGN: u8 = 8;

static BYTE_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            _ if is_word_delimiter(byte) => DELIMITER,
            b'@' => AT_SIGN,
            b'=' => EQUALS_SIGN | TOKEN_BYTE,
            b'-' | b'_' | b'.' | b'+' | b'/' | b'\\' | b'%' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => TOKEN_BYTE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Is told which parts of a text a result depends on. If one of them may hold a secret, it scans the whole text.
pub struct SecretProbe<'a> {
    text: &'a [u8],
    redaction: Redaction,
    /// All the secrets of the text, once it has been scanned.
    secrets: Option<Vec<Secret>>,
    checked_bytes: usize,
    has_checked_delimiters: bool,
}

impl<'a> SecretProbe<'a> {
    pub fn new(text: &'a str, redaction: Redaction) -> Self {
        let secrets = (redaction == Redaction::None).then(Vec::new);
        Self { text: text.as_bytes(), redaction, secrets, checked_bytes: 0, has_checked_delimiters: false }
    }

    /// Empty if no checked part holds a secret.
    pub fn into_secrets(self) -> Vec<Secret> {
        self.secrets.unwrap_or_default()
    }

    pub fn check_all(&mut self) {
        self.secrets.get_or_insert_with(|| self.redaction.find_secrets(self.text));
    }

    /// Checks the whole lines that `range` overlaps.
    pub fn check_lines(&mut self, range: Range<usize>) {
        /// The fixed cost of one check, as the number of bytes that a scan covers in that time.
        const CHECK_COST_BYTES: usize = 128;
        if self.is_resolved() {
            return;
        }
        let start = memrchr(b'\n', &self.text[..range.start]).map_or(0, |newline| newline + 1);
        let end = memchr(b'\n', &self.text[range.end..]).map_or(self.text.len(), |newline| range.end + newline);
        self.checked_bytes += end - start + CHECK_COST_BYTES;
        if self.checked_bytes > self.text.len() / 2
            || private_keys::has_base64_run(&self.text[start.saturating_sub(KEY_LOOKBEHIND_BYTES)..end])
            || !tokens::find_tokens(&self.text[start..end]).is_empty()
        {
            self.check_all();
        }
    }

    /// Checks the words that a match overlaps.
    #[inline]
    pub fn check_match(&mut self, span: Range<usize>) {
        if !self.is_resolved() && may_overlap_secret(self.text, span.clone()) {
            self.check_lines(span);
        }
    }

    /// The same for a match in `folded`, a copy of the text in which only non-ASCII characters differ.
    pub fn check_folded_match(&mut self, folded: &str, span: Range<usize>) {
        if !self.is_resolved() && may_overlap_secret(folded.as_bytes(), span) {
            self.check_all();
        }
    }

    /// Between the delimiters of a key any text is secret, so a text that has one is always scanned.
    #[inline]
    fn is_resolved(&mut self) -> bool {
        if self.secrets.is_none() && !self.has_checked_delimiters && private_keys::has_delimiter(self.text) {
            self.check_all();
        }
        self.has_checked_delimiters = true;
        self.secrets.is_some()
    }
}

/// False if the words that `span` overlaps are sure to hold no secret, unless they lie between the delimiters of a key.
fn may_overlap_secret(text: &[u8], Range { mut start, mut end }: Range<usize>) -> bool {
    let get_class = |byte: u8| BYTE_CLASSES[usize::from(byte)];
    let is_inside_word = |index: usize| match text.get(index.wrapping_sub(1)..=index) {
        Some(&[before, after]) => (get_class(before) | get_class(after)) & DELIMITER == 0,
        _ => false,
    };
    while end - start < MAX_WORD_BYTES && is_inside_word(start) {
        start -= 1;
    }
    while end - start < MAX_WORD_BYTES && is_inside_word(end) {
        end += 1;
    }
    let words = &text[start..end];
    let classes = words.iter().fold(0, |classes, &byte| classes | get_class(byte));
    if words.len() >= MAX_WORD_BYTES || classes & AT_SIGN != 0 {
        return true;
    }
    let has_equals_sign = classes & EQUALS_SIGN != 0;
    let has_token_run =
        || words.split(|&byte| get_class(byte) & TOKEN_BYTE == 0).any(|run| run.len() >= MIN_TOKEN_BYTES);
    // The last line of a key that has no closing delimiter ends in padding, or with its line.
    let may_end_key = has_equals_sign || is_line_end(text, end) && words.last().is_some_and(|&byte| is_run_byte(byte));
    words.len() >= MIN_TOKEN_BYTES && has_token_run()
        || has_equals_sign && words.windows(7).any(|window| window == b"ssword=")
        || may_end_key && private_keys::has_base64_run(&text[start.saturating_sub(KEY_LOOKBEHIND_BYTES)..end])
}
