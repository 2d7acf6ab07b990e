//! Secrets that lie within one line: tokens with a vendor's prefix, labelled key values, and passwords in URLs.
//!
//! Each rule is a fixed prefix or label, an alphabet and a length. None estimates entropy.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use foldhash::HashMap;

use super::kind::SecretKind::{self, *};
use super::url_passwords;
use Alphabet::*;

#[derive(Clone, Copy)]
enum Alphabet {
    UppercaseAlphanumeric,
    Hexadecimal,
    Alphanumeric,
    Base64,
    Base64Url,
    DottedBase64Url,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The prefix is the start of the secret.
    Prefixed,
    /// The prefix is a label. It is kept, as are the quotes and the `=`, `:` or `>` that follow it.
    Labelled,
}

struct Rule {
    kind: SecretKind,
    form: Form,
    /// Separated by spaces.
    prefixes: &'static str,
    alphabet: Alphabet,
    /// Of the part after the prefix.
    length: RangeInclusive<usize>,
    /// A further condition on that part.
    is_valid: fn(&[u8]) -> bool,
}

const UNBOUNDED: usize = usize::MAX - 1;

const fn prefixed(kind: SecretKind, prefixes: &'static str, alphabet: Alphabet, length: RangeInclusive<usize>) -> Rule {
    Rule { kind, form: Form::Prefixed, prefixes, alphabet, length, is_valid: |_| true }
}

const fn labelled(kind: SecretKind, labels: &'static str, alphabet: Alphabet, length: RangeInclusive<usize>) -> Rule {
    Rule { form: Form::Labelled, ..prefixed(kind, labels, alphabet, length) }
}

/// The first rule that matches at a position applies.
static RULES: &[Rule] = &[
    prefixed(Aws, "AKIA ASIA", UppercaseAlphanumeric, 16..=16),
    labelled(Aws, "secret_access_key SECRET_ACCESS_KEY SecretAccessKey secretAccessKey", Base64, 40..=40),
    labelled(Aws, "session_token SESSION_TOKEN SessionToken sessionToken", Base64, 100..=UNBOUNDED),
    labelled(Azure, "AccountKey", Base64, 88..=88),
    prefixed(GitHub, "ghp_ gho_ ghu_ ghs_ ghr_", Alphanumeric, 30..=UNBOUNDED),
    prefixed(GitHub, "github_pat_", Base64Url, 50..=UNBOUNDED),
    prefixed(GitLab, "glpat- gldt- glrt- glptt-", DottedBase64Url, 20..=UNBOUNDED),
    Rule { is_valid: has_digit, ..prefixed(Slack, "xoxb- xoxp- xoxa- xoxs- xoxe- xapp-", Base64Url, 20..=UNBOUNDED) },
    prefixed(Slack, "hooks.slack.com/services/", Base64, 40..=UNBOUNDED),
    prefixed(Stripe, "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", Alphanumeric, 20..=UNBOUNDED),
    prefixed(Anthropic, "sk-ant-", Base64Url, 32..=UNBOUNDED),
    prefixed(OpenRouter, "sk-or-v1-", Hexadecimal, 64..=64),
    prefixed(OpenAi, "sk-proj- sk-svcacct- sk-admin- sk-None-", Base64Url, 32..=UNBOUNDED),
    prefixed(OpenAi, "sk-", Alphanumeric, 32..=UNBOUNDED),
    prefixed(Google, "AIza", Base64Url, 35..=35),
    prefixed(Google, "GOCSPX-", Base64Url, 28..=UNBOUNDED),
    prefixed(Google, "ya29.", DottedBase64Url, 40..=UNBOUNDED),
    prefixed(Npm, "npm_", Alphanumeric, 36..=UNBOUNDED),
    prefixed(PyPi, "pypi-AgE", Base64Url, 50..=UNBOUNDED),
    prefixed(HuggingFace, "hf_", Alphanumeric, 34..=40),
    prefixed(Groq, "gsk_", Alphanumeric, 52..=52),
    prefixed(SendGrid, "SG.", DottedBase64Url, 66..=66),
    prefixed(DigitalOcean, "dop_v1_", Hexadecimal, 64..=64),
    prefixed(Databricks, "dapi", Hexadecimal, 32..=32),
    prefixed(Shopify, "shpat_ shpss_", Hexadecimal, 32..=32),
    prefixed(Docker, "dckr_pat_", Base64Url, 27..=UNBOUNDED),
    prefixed(Vault, "hvs.", Base64Url, 24..=UNBOUNDED),
    Rule { is_valid: is_signed_web_token, ..prefixed(JsonWebToken, "eyJ", DottedBase64Url, 40..=16_000) },
    prefixed(PrivateKey, "AGE-SECRET-KEY-1", UppercaseAlphanumeric, 58..=58),
    // WireGuard.
    labelled(PrivateKey, "PrivateKey PresharedKey", Base64, 44..=44),
    // The private members of a JSON Web Key (RFC 7518, section 6) and of .NET's `RSAKeyValue`.
    Rule { is_valid: has_both_cases, ..labelled(PrivateKey, r#""d" "p" "q" "dp" "dq" "qi""#, Base64Url, 43..=1400) },
    Rule { is_valid: has_both_cases, ..labelled(PrivateKey, "<D <P <Q <DP <DQ <InverseQ", Base64, 44..=1400) },
];

/// The SIMD searcher compares at most this many bytes, and is used for at most 64 patterns.
const TRIGGER_BYTES: usize = 4;

/// Finds the first bytes of any prefix.
struct TriggerSearcher {
    automaton: AhoCorasick,
    /// By pattern index: the prefixes that start with that trigger, in the order of [`RULES`].
    candidates: Vec<Vec<(&'static str, &'static Rule)>>,
}

static SEARCHER: LazyLock<TriggerSearcher> = LazyLock::new(|| {
    let mut candidates_by_trigger = HashMap::<String, Vec<_>>::default();
    for rule in RULES {
        for prefix in rule.prefixes.split(' ') {
            candidates_by_trigger.entry(get_trigger(prefix)).or_default().push((prefix, rule));
        }
    }
    let (triggers, candidates): (Vec<_>, _) = candidates_by_trigger.into_iter().unzip();
    // The SIMD prefilter does the searching, so a DFA would only take longer to build.
    let mut builder = AhoCorasick::builder();
    let automaton =
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA)).build(triggers);
    TriggerSearcher { automaton: automaton.expect("a short list"), candidates }
});

/// Prefixes of one family share a trigger, so that a shorter prefix is still tried when a longer one fails.
fn get_trigger(prefix: &str) -> String {
    match prefix {
        _ if prefix.starts_with("sk-") || prefix.starts_with("xox") => prefix[..3].into(),
        _ if prefix.starts_with('<') && prefix.len() < TRIGGER_BYTES => format!("{prefix}>"),
        _ => prefix[..prefix.len().min(TRIGGER_BYTES)].into(),
    }
}

pub struct Token {
    pub kind: SecretKind,
    pub value: Range<usize>,
    /// All the text that is needed to recognise the token.
    pub extent: Range<usize>,
}

/// The tokens in `text`, in no order. They may overlap.
pub fn find_tokens(text: &[u8]) -> Vec<Token> {
    let passwords = url_passwords::find_url_passwords(text);
    let mut tokens: Vec<_> = passwords.map(|(extent, value)| Token { kind: UrlPassword, value, extent }).collect();
    let mut position = 0;
    while let Some(trigger) = SEARCHER.automaton.find(&text[position..]) {
        let start = position + trigger.start();
        let mut candidates = SEARCHER.candidates[trigger.pattern()].iter();
        match candidates.find_map(|(prefix, rule)| rule.match_at(text, start, prefix)) {
            Some(token) => position = tokens.push_mut(token).value.end,
            None => position = start + 1,
        }
    }
    tokens
}

#[cfg(test)]
pub fn count_triggers() -> usize {
    SEARCHER.candidates.len()
}

/// Whether `text` has a word that starts with a vendor's prefix.
pub fn has_token_prefix(text: &str) -> bool {
    let rules = RULES.iter().filter(|rule| rule.form == Form::Prefixed);
    let mut occurrences = rules.flat_map(|rule| rule.prefixes.split(' ')).flat_map(|prefix| text.match_indices(prefix));
    occurrences.any(|(start, _)| is_word_start(text.as_bytes(), start))
}

impl Rule {
    fn match_at(&self, text: &[u8], start: usize, prefix: &str) -> Option<Token> {
        let after_prefix = text[start..].strip_prefix(prefix.as_bytes())?;
        let separator_length = match self.form {
            Form::Prefixed => is_word_start(text, start).then_some(0)?,
            Form::Labelled => measure_separator(after_prefix)?,
        };
        let rest = &after_prefix[separator_length..];
        let alphabet_bytes = rest.iter().take(self.length.end() + 1).take_while(|&&byte| self.alphabet.contains(byte));
        let mut body = &rest[..alphabet_bytes.count()];
        // A full stop ends the sentence, not the token.
        body = body.strip_suffix(b".").unwrap_or(body);
        let continues_word = rest.get(body.len()).is_some_and(u8::is_ascii_alphanumeric);
        if continues_word || !self.length.contains(&body.len()) || !(self.is_valid)(body) {
            return None;
        }
        let body_start = start + prefix.len() + separator_length;
        let secret_start = if self.form == Form::Prefixed { start } else { body_start };
        let end = body_start + body.len();
        Some(Token { kind: self.kind, value: secret_start..end, extent: start..end })
    }
}

impl Alphabet {
    fn contains(self, byte: u8) -> bool {
        match self {
            UppercaseAlphanumeric => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Hexadecimal => byte.is_ascii_hexdigit(),
            Alphanumeric => byte.is_ascii_alphanumeric(),
            Base64 => byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'='),
            Base64Url => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'),
            DottedBase64Url => Base64Url.contains(byte) || byte == b'.',
        }
    }
}

/// A word also starts after an escape such as `\n` or `%3D`, and after a terminal colour code.
fn is_word_start(text: &[u8], start: usize) -> bool {
    match &text[..start] {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        before @ [.., digit, b'm'] if digit.is_ascii_digit() => before.iter().rev().take(12).any(|&byte| byte == 0x1b),
        before => !before.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}

/// The length of the punctuation between a label and its value, such as `": "`.
fn measure_separator(text: &[u8]) -> Option<usize> {
    const MAX_SEPARATOR_BYTES: usize = 24;
    let separator_bytes = text.iter().take(MAX_SEPARATOR_BYTES).take_while(|byte| b" \t\"'\\:=>".contains(byte));
    Some(separator_bytes.count()).filter(|&length| length > 0)
}

fn has_digit(body: &[u8]) -> bool {
    body.iter().any(u8::is_ascii_digit)
}

/// Hexadecimal test vectors use the same labels, and have one letter case.
fn has_both_cases(body: &[u8]) -> bool {
    body.iter().any(u8::is_ascii_uppercase) && body.iter().any(u8::is_ascii_lowercase)
}

/// RFC 7519: a header, a JSON payload and a signature, separated by dots.
fn is_signed_web_token(body: &[u8]) -> bool {
    let segments: Vec<&[u8]> = body.split(|&byte| byte == b'.').collect();
    matches!(segments[..], [_, payload, signature] if payload.starts_with(b"ey") && signature.len() >= 16)
}
