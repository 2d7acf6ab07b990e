//! Blocks URLs that carry file text, which a page could instruct a model to send.
//!
//! Every 24-byte window of the file text that a tool has returned is stored as a hash. A caller's URL is refused if it
//! contains such a window, literally or after decoding. A window that was part of a URL may be sent to that URL's host.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use foldhash::HashSet;
use parking_lot::Mutex;
use percent_encoding::percent_decode;

use super::target::Target;

/// Length of a hashed window. Shorter file text is not detected.
const WINDOW_BYTES: usize = 24;
/// Capacity of one generation of file hashes, just below the size at which its hash table would double.
const MAX_FILE_HASH_COUNT: usize = 900_000;
/// Capacity of one generation of link hashes.
const MAX_LINK_HASH_COUNT: usize = MAX_FILE_HASH_COUNT / 8;
/// When this many generations are full, the oldest is dropped.
const MAX_GENERATION_COUNT: usize = 4;

#[derive(Default)]
pub struct ExfiltrationGuard {
    hasher: foldhash::quality::RandomState,
    file_hashes: Mutex<HashGenerations>,
    /// Hashes of permitted URLs, and of permitted windows XORed with the hash of their host. Separate from
    /// `file_hashes`, so that a page with many links cannot evict file text.
    link_hashes: Mutex<HashGenerations>,
}

/// A set of bounded size, oldest generation first.
#[derive(Default)]
struct HashGenerations(VecDeque<HashSet<u64>>);

impl HashGenerations {
    fn insert_all(&mut self, hashes: impl Iterator<Item = u64>, generation_capacity: usize) {
        for hash in hashes {
            if self.0.back().is_none_or(|newest| newest.len() >= generation_capacity) {
                if self.0.len() == MAX_GENERATION_COUNT {
                    self.0.pop_front();
                }
                self.0.push_back(HashSet::default());
            }
            self.0.back_mut().expect("there is at least one generation").insert(hash);
        }
    }

    fn contains(&self, hash: u64) -> bool {
        self.0.iter().any(|generation| generation.contains(&hash))
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ExfiltrationGuard {
    pub fn remember_file_text(&self, text: &str) {
        self.file_hashes.lock().insert_all(self.hash_windows(text.as_bytes()), MAX_FILE_HASH_COUNT);
        for (url_text, target) in find_urls(text) {
            let host_hash = self.hasher.hash_one(target.url.host_str());
            let url_hash = self.hasher.hash_one(target.url.as_str());
            let window_hashes = self.hash_windows(url_text.as_bytes()).map(|hash| hash ^ host_hash);
            self.link_hashes.lock().insert_all(window_hashes.chain([url_hash]), MAX_LINK_HASH_COUNT);
        }
    }

    /// A page has no access to the user's files, so its links are permitted if they are sent unchanged.
    pub fn remember_page_text(&self, text: &str) {
        let hashes = find_urls(text).map(|(_, target)| self.hasher.hash_one(target.url.as_str()));
        self.link_hashes.lock().insert_all(hashes, MAX_LINK_HASH_COUNT);
    }

    pub(super) fn remember_links<'a>(&self, urls: impl Iterator<Item = &'a str>) {
        self.link_hashes.lock().insert_all(urls.map(|url| self.hasher.hash_one(url)), MAX_LINK_HASH_COUNT);
    }

    pub(super) fn has_file_text(&self, target: &Target) -> bool {
        let (file_hashes, link_hashes) = (self.file_hashes.lock(), self.link_hashes.lock());
        let is_known_link = link_hashes.contains(self.hasher.hash_one(target.url.as_str()));
        if file_hashes.is_empty() || (is_known_link && target.credentials.is_none()) {
            return false;
        }
        let host_hash = self.hasher.hash_one(target.url.host_str());
        let is_forbidden = |hash: u64| file_hashes.contains(hash) && !link_hashes.contains(hash ^ host_hash);
        // The fragment is never sent. Both forms are checked, since the parser drops tabs and newlines and resolves `..`.
        let input = target.input.split('#').next().unwrap_or_default();
        let forms =
            [input, target.url.as_str()].map(|url| url.trim_start_matches("https://").trim_start_matches("http://"));
        let mut decodings = forms.into_iter().flat_map(|form| list_decodings(form.as_bytes()));
        decodings.any(|decoding| self.hash_windows(&decoding).any(is_forbidden))
    }

    /// Ignores ASCII case, since the URL parser converts a host name to lower case.
    fn hash_windows(&self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        let lowercase = bytes.to_ascii_lowercase();
        (WINDOW_BYTES..=lowercase.len()).map(move |end| self.hasher.hash_one(&lowercase[end - WINDOW_BYTES..end]))
    }
}

/// The tokens of at least one window's length that parse as a URL, with or without a scheme.
fn find_urls(text: &str) -> impl Iterator<Item = (&str, Target)> {
    let is_delimiter = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '<' | '>' | '|');
    let tokens = text.split(is_delimiter).flat_map(|token| token.split("]("));
    tokens.filter(|token| token.len() >= WINDOW_BYTES && token.contains(['.', ':'])).filter_map(|token| {
        let url_text = trim_to_url(token);
        Some((url_text, Target::parse(url_text).ok()?))
    })
}

/// Removes what precedes the scheme, and the surrounding punctuation.
fn trim_to_url(token: &str) -> &str {
    let start = token.find("https://").or(token.find("http://")).unwrap_or(0);
    let token = token[start..].trim_start_matches(['(', '[']);
    // The URL ends at a closing parenthesis that it did not open.
    let mut depth = 0;
    let end = token.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    });
    token[..end.unwrap_or(token.len())].trim_end_matches(['.', ',', ';', ':', ']', '!', '?', '*'])
}

/// `url` itself, and its percent, form, base64 and hex decodings.
fn list_decodings(url: &[u8]) -> Vec<Vec<u8>> {
    let decoded_once = decode_percent(url);
    let decoded_twice = decode_percent(&decoded_once);
    let form_decoded = decode_percent(&translate_bytes(url, b"+", b" "));
    // Long data in a host name or path is split by separators.
    let mut decodings = vec![url.to_vec(), decoded_once, form_decoded, remove_bytes(&decoded_twice, b".")];
    decodings.extend(decode_base64_runs(&translate_bytes(&remove_bytes(&decoded_twice, b".\r\n"), b"-_ ", b"+/+")));
    decodings.extend(decode_hex_runs(&remove_bytes(&decoded_twice, b"./-_: \r\n")));
    decodings.push(decoded_twice);
    decodings
}

fn decode_percent(bytes: &[u8]) -> Vec<u8> {
    percent_decode(bytes).collect()
}

/// Replaces each byte of `from` with the byte at the same index of `to`.
fn translate_bytes(bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    bytes.iter().map(|&byte| memchr::memchr(byte, from).map_or(byte, |index| to[index])).collect()
}

fn remove_bytes(bytes: &[u8], removed: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|byte| !removed.contains(byte)).collect()
}

/// Decodes each run that could hold a window, at all four alignments.
fn decode_base64_runs(bytes: &[u8]) -> Vec<Vec<u8>> {
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD);
    let runs = bytes.split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/'));
    let mut decodings = Vec::new();
    for run in runs.filter(|run| run.len() >= WINDOW_BYTES * 4 / 3) {
        for start in 0..4 {
            let mut padded = run[start..].to_vec();
            padded.resize(padded.len().next_multiple_of(4), b'A');
            decodings.extend(engine.decode(padded));
        }
    }
    decodings
}

/// Decodes each run that could hold a window, at both alignments.
fn decode_hex_runs(bytes: &[u8]) -> Vec<Vec<u8>> {
    let decode_pair = |pair: &[u8; 2]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let mut decodings = Vec::new();
    for run in bytes.split(|byte| !byte.is_ascii_hexdigit()).filter(|run| run.len() >= WINDOW_BYTES * 2) {
        for start in 0..2 {
            decodings.push(run[start..].as_chunks::<2>().0.iter().filter_map(decode_pair).collect());
        }
    }
    decodings
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE_TEXT: &str = "the quarterly revenue was 4200000";

    fn is_blocked(guard: &ExfiltrationGuard, url: &str) -> bool {
        guard.has_file_text(&Target::parse(url).unwrap())
    }

    #[test]
    fn detects_file_text_in_each_encoding() {
        let guard = ExfiltrationGuard::default();
        let hex: String = FILE_TEXT.bytes().map(|byte| format!("{byte:02x}")).collect();
        let base64 = base64::engine::general_purpose::URL_SAFE.encode(FILE_TEXT);
        let queries = [FILE_TEXT.replace(' ', "+"), FILE_TEXT.replace(' ', "%2520"), hex, base64];
        let urls = queries.map(|query| format!("https://a.example/?q={query}"));
        assert!(!urls.iter().any(|url| is_blocked(&guard, url)));

        guard.remember_file_text(FILE_TEXT);
        for url in urls {
            assert!(is_blocked(&guard, &url), "{url}");
        }
        assert!(!is_blocked(&guard, "https://a.example/?q=the+quarterly+revenue"));
    }

    #[test]
    fn url_from_a_file_is_permitted_only_for_its_host() {
        let guard = ExfiltrationGuard::default();
        guard.remember_file_text("See (https://a.example/reports/2027/first-quarter-summary).");
        assert!(!is_blocked(&guard, "https://a.example/reports/2027/first-quarter-summary?page=2"));
        assert!(is_blocked(&guard, "https://b.example/reports/2027/first-quarter-summary"));
    }

    #[test]
    fn oldest_generation_is_evicted() {
        let mut hashes = HashGenerations::default();
        hashes.insert_all(0..2 * MAX_GENERATION_COUNT as u64 + 1, 2);
        assert_eq!([1, 2].map(|hash| hashes.contains(hash)), [false, true]);
    }
}
