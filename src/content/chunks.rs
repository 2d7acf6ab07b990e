//! Text as a series of UTF-8 chunks that end where lines end, and never inside a secret.

use std::io::Read;

use encoding_rs::{Decoder, Encoding, UTF_8};
use memchr::memrchr;

use super::Buffer;
use super::error::ContentError;
use super::secrets::{self, INLINE_LOOKAHEAD_BYTES, LINE_LOOKAHEAD_BYTES, Redaction, Replacement, SecretProbe};
use crate::base::{Deadline, Error, Result};

/// The longest line that can be searched. Reading has no such limit.
pub const MAX_LINE_BYTES: usize = 256_000_000;

pub struct ChunkReader<'a> {
    /// Whole lines that are in memory already, and come first.
    prefix: &'a [u8],
    rest: Option<Stream<'a>>,
    deadline: &'a Deadline,
    decoding: Decoding<'a>,
    redaction: Redaction,
    decoded: String,
    redacted: String,
}

/// The text of one chunk. Its methods say whether, and how, secrets are replaced.
pub struct Chunk<'a> {
    text: &'a str,
    redaction: Redaction,
    redacted: &'a mut String,
    /// True only if nothing follows.
    pub is_last: bool,
}

/// Supplies the encoding when the first non-ASCII chunk is read, so that ASCII text never pays for detection.
pub(super) trait EncodingSource {
    /// `None` if a chunk that `is_valid_utf8` is to be read as UTF-8 without deciding for the rest.
    fn resolve_encoding(&self, is_valid_utf8: bool, deadline: &Deadline) -> Result<Option<&'static Encoding>>;
}

enum Decoding<'a> {
    Utf8,
    Undecided(&'a dyn EncodingSource),
    Legacy(Decoder),
}

struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Buffer,
    /// The part of the buffer that is read but not yet returned.
    start: usize,
    end: usize,
    is_eof: bool,
    /// Deferred until the text before it has been returned.
    failure: Option<Error>,
    lines_end_in_cr: bool,
}

impl<'a> ChunkReader<'a> {
    pub fn from_slice(bytes: &'a [u8], deadline: &'a Deadline) -> Self {
        let (redaction, decoded, redacted) = Default::default();
        Self { prefix: bytes, rest: None, deadline, decoding: Decoding::Utf8, redaction, decoded, redacted }
    }

    pub(super) fn from_reader(reader: Box<dyn Read + 'a>, lines_end_in_cr: bool, deadline: &'a Deadline) -> Self {
        let stream = Stream {
            reader,
            buffer: Buffer::acquire(),
            start: 0,
            end: 0,
            is_eof: false,
            failure: None,
            lines_end_in_cr,
        };
        Self { rest: Some(stream), ..Self::from_slice(&[], deadline) }
    }

    pub(super) fn with_prefix(self, prefix: &'a [u8]) -> Self {
        Self { prefix, ..self }
    }

    pub(super) fn with_encoding(self, source: &'a dyn EncodingSource) -> Self {
        Self { decoding: Decoding::Undecided(source), ..self }
    }

    pub(super) fn with_redaction(self, redaction: Redaction) -> Self {
        Self { redaction, ..self }
    }

    /// The next chunk of whole lines.
    pub fn next_lines(&mut self) -> Result<Option<Chunk<'_>>> {
        self.next(true)
    }

    /// The next chunk, in constant memory: a very long line is split across chunks.
    pub fn next_bounded(&mut self) -> Result<Option<Chunk<'_>>> {
        self.next(false)
    }

    fn next(&mut self, whole_lines: bool) -> Result<Option<Chunk<'_>>> {
        let is_all_in_memory = self.rest.is_none();
        let (bytes, is_last) = match &mut self.rest {
            Some(stream) if self.prefix.is_empty() => stream.next(whole_lines, self.redaction, self.deadline)?,
            _ => (std::mem::take(&mut self.prefix), is_all_in_memory),
        };
        if bytes.is_empty() {
            return Ok(None);
        }
        let valid_text = simdutf8::basic::from_utf8(bytes).ok();
        if let Decoding::Undecided(source) = self.decoding
            && !bytes.is_ascii()
            && let Some(encoding) = source.resolve_encoding(valid_text.is_some(), self.deadline)?
        {
            self.decoding = match encoding == UTF_8 {
                true => Decoding::Utf8,
                false => Decoding::Legacy(encoding.new_decoder_without_bom_handling()),
            };
        }
        let text = match (&mut self.decoding, valid_text) {
            (Decoding::Legacy(decoder), _) => {
                self.decoded.clear();
                self.decoded.reserve(decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk fits in memory"));
                // With that capacity the decoder consumes all its input.
                let _ = decoder.decode_to_string(bytes, &mut self.decoded, is_last);
                &self.decoded
            }
            (_, Some(text)) => text,
            (_, None) => {
                self.decoded = String::from_utf8_lossy(bytes).into_owned();
                &self.decoded
            }
        };
        Ok(Some(Chunk { text, redaction: self.redaction, redacted: &mut self.redacted, is_last }))
    }
}

impl<'a> Chunk<'a> {
    /// For counting only. Nothing that is returned to a caller may quote or match this text.
    pub fn unredacted(&self) -> &'a str {
        self.text
    }

    pub fn redact(self, replacement: Replacement) -> &'a str {
        self.scan(replacement, |_, probe| probe.check_all()).1
    }

    /// Like [`Self::redact`] with markers, but keeps the bytes of `separators`.
    pub fn redact_fields(self, separators: &[u8]) -> &'a str {
        if self.redaction.redact_fields(self.text, separators, self.redacted) { self.redacted } else { self.text }
    }

    /// Calls `scan` on the text, and again on the redacted text if a part that `scan` gave to the probe holds a secret.
    /// Returns the last result and the text that it is of. Only the checked parts of that text are free of secrets.
    pub fn scan<T>(self, replacement: Replacement, mut scan: impl FnMut(&str, &mut SecretProbe) -> T) -> (T, &'a str) {
        let mut probe = SecretProbe::new(self.text, self.redaction);
        let result = scan(self.text, &mut probe);
        let found_secrets = probe.into_secrets();
        if found_secrets.is_empty() {
            return (result, self.text);
        }
        secrets::replace_secrets(self.text, &found_secrets, replacement, self.redacted);
        (scan(self.redacted, &mut SecretProbe::new(self.redacted, Redaction::None)), self.redacted)
    }
}

impl Stream<'_> {
    fn next(&mut self, whole_lines: bool, redaction: Redaction, deadline: &Deadline) -> Result<(&[u8], bool)> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= std::mem::take(&mut self.start);
        self.start = loop {
            if !self.is_eof {
                deadline.check()?;
                deadline.advance(1);
                self.fill();
            }
            let bytes = &self.buffer[..self.end];
            if self.is_eof {
                match (memrchr(b'\n', bytes), &self.failure) {
                    (_, None) => break self.end,
                    (Some(newline), Some(_)) => break newline + 1,
                    (None, Some(failure)) => return Err(failure.clone()),
                }
            }
            if let length @ 1.. = find_chunk_end(bytes, whole_lines, redaction) {
                break length;
            }
            if self.end >= MAX_LINE_BYTES {
                return Err(ContentError::LineTooLong { max_bytes: MAX_LINE_BYTES as u64 }.into());
            }
            self.buffer.grow_to((self.end * 2).min(MAX_LINE_BYTES));
        };
        Ok((&self.buffer[..self.start], self.is_eof && self.failure.is_none()))
    }

    fn fill(&mut self) {
        let start = self.end;
        self.failure = self.buffer.fill_after(&mut self.end, &mut self.reader).err().map(Error::from);
        self.is_eof = self.end < self.buffer.len();
        if self.lines_end_in_cr {
            self.buffer[start..self.end].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
    }
}

/// The length of the first chunk in `bytes`, after which more text follows. 0 if more must be read first.
pub(super) fn find_chunk_end(bytes: &[u8], whole_lines: bool, redaction: Redaction) -> usize {
    if let Some(newline) = memrchr(b'\n', &bytes[..bytes.len().saturating_sub(LINE_LOOKAHEAD_BYTES)]) {
        return redaction.find_boundary(bytes, newline + 1);
    }
    if whole_lines {
        return 0;
    }
    let mut end = bytes.len().saturating_sub(INLINE_LOOKAHEAD_BYTES);
    end -= bytes[..=end].iter().rev().take(3).take_while(|&&byte| is_continuation(byte)).count();
    redaction.find_boundary(bytes, end)
}

pub(super) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
