//! Whether two files have the same bytes or the same text, and how they differ.

use std::time::{Duration, Instant};

use super::buffer::Buffer;
use super::error::ContentError;
use super::lines;
use super::raw::RawContent;
use super::secrets::{Redaction, count_markers};
use super::source::TextSource;
use super::unified_diff::{self, Side, UnifiedDiff};
use crate::base::{Deadline, Result};

/// The most text of one side of a diff.
const MAX_TEXT_BYTES: usize = 100_000_000;
/// After this long, or half the remaining time, the search for the shortest diff ends.
const DIFF_TIMEOUT: Duration = Duration::from_secs(5);
pub const BOM: &str = "\u{feff}";

pub fn has_same_bytes(a: &RawContent, b: &RawContent, deadline: &Deadline) -> Result<bool> {
    if a.size() != b.size() {
        return Ok(false);
    }
    if let Some((a, b)) = a.as_slice().zip(b.as_slice()) {
        return Ok(a == b);
    }
    let [(mut reader_a, mut buffer_a), (mut reader_b, mut buffer_b)] =
        [a, b].map(|bytes| (bytes.reader(), Buffer::acquire()));
    loop {
        deadline.check()?;
        let (chunk_a, chunk_b) = (buffer_a.fill_from(&mut reader_a)?, buffer_b.fill_from(&mut reader_b)?);
        if chunk_a != chunk_b || chunk_a.is_empty() {
            return Ok(chunk_a == chunk_b);
        }
    }
}

/// The whole text of one side, before redaction.
pub struct DiffInput {
    text: String,
    redaction: Redaction,
    has_bom: bool,
    /// The text is not the file's bytes, so `patch` cannot apply a diff of it.
    pub is_decoded: bool,
}

impl DiffInput {
    pub fn read(source: &TextSource, deadline: &Deadline) -> Result<Self> {
        let too_large = ContentError::TextTooLarge { max_bytes: MAX_TEXT_BYTES as u64 };
        if source.is_seekable() && source.bytes.size() > MAX_TEXT_BYTES as u64 {
            return Err(too_large.into());
        }
        let slice = lines::read_lines(source.read_unredacted_chunks(deadline), 0, 0, u64::MAX, MAX_TEXT_BYTES)?;
        if slice.is_truncated {
            return Err(too_large.into());
        }
        let has_bom = source.head().starts_with(BOM.as_bytes());
        Ok(Self {
            text: slice.text,
            redaction: source.redaction,
            has_bom,
            is_decoded: !source.is_stored_as_read(deadline)?,
        })
    }
}

pub struct TextDiff {
    pub unified: UnifiedDiff,
    pub scope: ChangeScope,
    pub has_redactions: bool,
    /// Time ran out, so unchanged lines may count as changed.
    pub is_approximate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeScope {
    LineEndings,
    Secrets,
    Text,
}

/// `None` if the texts are equal.
pub fn diff_texts(
    mut old: DiffInput,
    mut new: DiffInput,
    context_lines: usize,
    deadline: &Deadline,
) -> Option<TextDiff> {
    if old.text == new.text {
        return None;
    }
    // To `patch`, a byte order mark is part of the first line.
    for side in [&mut old, &mut new].into_iter().filter(|side| side.has_bom) {
        side.text.insert_str(0, BOM);
    }
    let (old_redacted, new_redacted) = (old.redaction.redact(&old.text), new.redaction.redact(&new.text));
    let old_side = Side { original: &old.text, redacted: &old_redacted };
    let new_side = Side { original: &new.text, redacted: &new_redacted };
    let expires_at = Instant::now() + (deadline.remaining() / 2).min(DIFF_TIMEOUT);
    let unified = unified_diff::compute_diff(old_side, new_side, context_lines, expires_at);
    let is_approximate = Instant::now() >= expires_at;
    let scope = if old.text.lines().eq(new.text.lines()) {
        ChangeScope::LineEndings
    } else if old_redacted == new_redacted {
        ChangeScope::Secrets
    } else {
        ChangeScope::Text
    };
    Some(TextDiff { has_redactions: !count_markers(&unified.hunks).is_empty(), unified, scope, is_approximate })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_change_scope() {
        let deadline = Deadline::unbounded(Default::default());
        let read = |text: &str| {
            let mut source = TextSource::sniff(RawContent::from_vec(text.into()), "a.txt").unwrap();
            source.redaction = Redaction::All;
            DiffInput::read(&source, &deadline).unwrap()
        };
        let cases = [
            ("\u{feff}a://u:one@h\n", None),
            ("a://u:one@h\r\n", Some(ChangeScope::LineEndings)),
            ("a://u:two@h\n", Some(ChangeScope::Secrets)),
            ("b\n", Some(ChangeScope::Text)),
        ];
        for (new, expected) in cases {
            assert_eq!(diff_texts(read("a://u:one@h\n"), read(new), 3, &deadline).map(|diff| diff.scope), expected);
        }
    }
}
