//! Combines the detectors, and replaces what they find.

use std::borrow::Cow;
use std::ops::Range;

use super::kind::{Replacement, SecretKind};
use super::{private_keys, tokens};

/// How many bytes [`Redaction::find_boundary`] must see after a line start.
pub const LINE_LOOKAHEAD_BYTES: usize = 2 * private_keys::MAX_GAP_BYTES;
/// The same for a position inside a line, which is more than the longest token whose end decides that it is one.
pub const INLINE_LOOKAHEAD_BYTES: usize = 16 * 1024;

/// Which secrets of a text are replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Redaction {
    #[default]
    None,
    PrivateKeys,
    All,
}

pub struct Secret {
    pub(super) range: Range<usize>,
    pub(super) kind: SecretKind,
}

impl Redaction {
    /// The secrets of `text`, in order and with no overlap. Each starts and ends at a character boundary.
    pub fn find_secrets(self, text: &[u8]) -> Vec<Secret> {
        if self == Self::None {
            return Vec::new();
        }
        let key_parts = private_keys::find_private_keys(text).into_iter().flat_map(|key| key.body_parts);
        let mut secrets: Vec<Secret> = key_parts
            .map(|range| Secret { range, kind: SecretKind::PrivateKey })
            .chain(tokens::find_tokens(text).into_iter().map(|token| Secret { range: token.value, kind: token.kind }))
            .filter(|secret| self == Self::All || secret.kind == SecretKind::PrivateKey)
            .collect();
        // A token that is a URL's password keeps its more exact kind.
        secrets.sort_by_key(|secret| (secret.range.start, secret.kind == SecretKind::UrlPassword));
        secrets.dedup_by(|next, previous| {
            let overlaps = next.range.start < previous.range.end;
            if overlaps {
                previous.range.end = previous.range.end.max(next.range.end);
            }
            overlaps
        });
        secrets
    }

    /// `text` with a marker in place of each secret.
    pub fn redact(self, text: &str) -> Cow<'_, str> {
        let secrets = self.find_secrets(text.as_bytes());
        if secrets.is_empty() {
            return text.into();
        }
        let mut redacted = String::new();
        replace_secrets(text, &secrets, Replacement::Marker, &mut redacted);
        redacted.into()
    }

    /// If `text` has a secret, writes it to `output` redacted and returns true. The ASCII bytes of `separators` are kept
    /// even inside a secret, so that the fields of a record stay in their positions.
    pub fn redact_fields(self, text: &str, separators: &[u8], output: &mut String) -> bool {
        let mut parts = Vec::new();
        for Secret { range, kind } in self.find_secrets(text.as_bytes()) {
            let mut start = range.start;
            for part in text.as_bytes()[range].split(|byte| separators.contains(byte)) {
                parts.push(Secret { range: start..start + part.len(), kind });
                start += part.len() + 1;
            }
        }
        if !parts.is_empty() {
            replace_secrets(text, &parts, Replacement::Marker, output);
        }
        !parts.is_empty()
    }

    /// Whether a secret could span `position`, based on the bytes near it.
    pub fn may_span(self, text: &[u8], position: usize) -> bool {
        if self == Self::None {
            return false;
        }
        let radius = private_keys::MAX_GAP_BYTES + 100;
        let nearby = &text[position.saturating_sub(radius)..text.len().min(position + radius)];
        !is_line_start(text, position) || private_keys::has_base64_run(nearby) || private_keys::has_delimiter(nearby)
    }

    /// The last position up to `position` at which `text` can be cut without dividing a secret or separating it from its
    /// label. If `position` is a line start, so is the result.
    pub fn find_boundary(self, text: &[u8], mut position: usize) -> usize {
        if !self.may_span(text, position) {
            return position;
        }
        let cuts_at_line = is_line_start(text, position);
        let mut extents: Vec<_> = private_keys::find_private_keys(text).into_iter().map(|key| key.extent).collect();
        if !cuts_at_line {
            extents.extend(tokens::find_tokens(text).into_iter().map(|token| token.extent));
            extents.sort_by_key(|extent| extent.start);
        }
        for extent in extents.iter().rev() {
            if extent.start < position && position < extent.end {
                let line_start = || memchr::memrchr(b'\n', &text[..extent.start]).map_or(0, |newline| newline + 1);
                position = if cuts_at_line { line_start() } else { extent.start };
            }
        }
        position
    }
}

fn is_line_start(text: &[u8], position: usize) -> bool {
    position == 0 || text[position - 1] == b'\n'
}

/// Writes `text` to `output` with each line of each secret replaced. Indentation and line ends are kept.
pub fn replace_secrets(text: &str, secrets: &[Secret], replacement: Replacement, output: &mut String) {
    output.clear();
    let mut copied_end = 0;
    for Secret { range, kind } in secrets {
        output.push_str(&text[copied_end..range.start]);
        for line in text[range.clone()].split_inclusive('\n') {
            let content = line.trim_ascii();
            let (indentation, rest) = line.split_at(line.len() - line.trim_ascii_start().len());
            output.push_str(indentation);
            if !content.is_empty() {
                kind.write_replacement(replacement, output);
            }
            output.push_str(&rest[content.len()..]);
        }
        copied_end = range.end;
    }
    output.push_str(&text[copied_end..]);
}
