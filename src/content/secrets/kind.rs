//! The kinds of secret, and the text that replaces each.

use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    PrivateKey,
    UrlPassword,
    Anthropic,
    Aws,
    Azure,
    Databricks,
    DigitalOcean,
    Docker,
    GitHub,
    GitLab,
    Google,
    Groq,
    HuggingFace,
    JsonWebToken,
    Npm,
    OpenAi,
    OpenRouter,
    PyPi,
    SendGrid,
    Shopify,
    Slack,
    Stripe,
    Vault,
}

/// In the order of the variants.
const KIND_NAMES: [&str; SecretKind::Vault as usize + 1] = [
    "private key",
    "URL password",
    "Anthropic key",
    "AWS key",
    "Azure key",
    "Databricks token",
    "DigitalOcean token",
    "Docker token",
    "GitHub token",
    "GitLab token",
    "Google credential",
    "Groq key",
    "Hugging Face token",
    "JSON web token",
    "npm token",
    "OpenAI key",
    "OpenRouter key",
    "PyPI token",
    "SendGrid key",
    "Shopify token",
    "Slack token",
    "Stripe key",
    "Vault token",
];

const MARKER_PREFIX: &str = "[REDACTED: ";

/// The placeholder of the first kind. Unicode reserves this and the next 31 code points for internal use.
pub const FIRST_PLACEHOLDER: char = '\u{FDD0}';

/// What stands in the place of a secret.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacement {
    /// `[REDACTED: kind]`, for output.
    Marker,
    /// One character that only a wildcard matches, for searches. [`expand_placeholders`] converts it to the marker.
    Placeholder,
}

impl SecretKind {
    pub(super) fn write_replacement(self, replacement: Replacement, output: &mut String) {
        match replacement {
            Replacement::Marker => output.extend([MARKER_PREFIX, KIND_NAMES[self as usize], "]"]),
            Replacement::Placeholder => output.extend(char::from_u32(FIRST_PLACEHOLDER as u32 + self as u32)),
        }
    }
}

/// The name of the kind that `character` is the placeholder of.
pub fn get_placeholder_name(character: char) -> Option<&'static str> {
    let index = (character as u32).checked_sub(FIRST_PLACEHOLDER as u32)?;
    KIND_NAMES.get(index as usize).copied()
}

pub fn expand_placeholders(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut expanded = String::with_capacity(text.len());
    for character in text.chars() {
        match get_placeholder_name(character) {
            Some(name) => expanded.extend([MARKER_PREFIX, name, "]"]),
            None => expanded.push(character),
        }
    }
    expanded.into()
}

/// The number of markers in `text`, by kind name. The consecutive lines of one private key count once.
pub fn count_markers(text: &str) -> BTreeMap<&'static str, usize> {
    let key_name = KIND_NAMES[SecretKind::PrivateKey as usize];
    let mut counts = BTreeMap::new();
    let mut continues_key = false;
    for segment in text.split(MARKER_PREFIX).skip(1) {
        let (label, following_text) = segment.split_once(']').unwrap_or_default();
        let Some(name) = KIND_NAMES.into_iter().find(|name| *name == label) else { continue };
        if !(continues_key && name == key_name) {
            *counts.entry(name).or_default() += 1;
        }
        continues_key = name == key_name && !following_text.contains(char::is_alphanumeric);
    }
    counts
}
