//! Splits text into records and fields.
//!
//! CSV libraries accept a quote that is never closed, and so merge rows silently. This splitter reports it.

use memchr::{memchr, memchr2, memrchr};

use crate::base::Result;
use crate::content::count_newlines;
use crate::content::tables::layout::{Field, Fields};
use crate::table::error::TableError;

/// A longer record is refused.
const MAX_RECORD_BYTES: usize = 32_000_000;
pub const MAX_COLUMN_COUNT: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// An ASCII character, as is `quote`.
    pub delimiter: u8,
    pub quote: u8,
    pub has_backslash_escapes: bool,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    /// The span is in the buffer of unescaped text.
    is_unescaped: bool,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// The line on which it starts.
    pub line: u64,
    text: &'a str,
    unescaped: &'a str,
    spans: &'a [Span],
}

impl<'a> Record<'a> {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Without surrounding ASCII whitespace. Empty beyond the last field.
    #[inline]
    pub fn get(&self, index: usize) -> &'a str {
        let Some(span) = self.spans.get(index) else { return "" };
        let text = if span.is_unescaped { self.unescaped } else { self.text };
        text[span.start as usize..span.end as usize].trim_ascii()
    }

    #[inline]
    pub fn iter_filled(self) -> impl Fields<'a> {
        (0..self.len()).filter_map(move |index| {
            let text = self.get(index);
            (!text.is_empty()).then_some((index, Field::Text(text)))
        })
    }
}

/// Takes text in chunks of any size.
pub struct Splitter {
    dialect: Dialect,
    /// The start of a record that the previous chunk did not finish.
    pending: String,
    /// The line on which the next record starts.
    pub line: u64,
    spans: Vec<Span>,
    unescaped: String,
}

impl Splitter {
    pub fn new(dialect: Dialect, first_line: u64) -> Self {
        Self { dialect, pending: String::new(), line: first_line, spans: Vec::new(), unescaped: String::new() }
    }

    pub fn is_inside_record(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Visits the records that `chunk` completes, while `visit` returns true. Returns false if `visit` did.
    pub fn split(&mut self, chunk: &str, is_last: bool, visit: impl FnMut(Record) -> Result<bool>) -> Result<bool> {
        self.consume::<false>(chunk, is_last, visit)
    }

    /// Advances over `chunk`, and splits only the records that have a quote.
    pub fn skip(&mut self, chunk: &str) -> Result<()> {
        self.consume::<true>(chunk, false, |_| Ok(true)).map(drop)
    }

    fn consume<const SKIPS_UNQUOTED: bool>(
        &mut self,
        chunk: &str,
        is_last: bool,
        mut visit: impl FnMut(Record) -> Result<bool>,
    ) -> Result<bool> {
        let mut joined = std::mem::take(&mut self.pending);
        let mut text = chunk;
        if !joined.is_empty() {
            joined.push_str(chunk);
            text = &joined;
        }
        while !text.is_empty() {
            if SKIPS_UNQUOTED {
                text = self.skip_unquoted_lines(text);
            }
            let Some((length, line_count)) = self.split_record(text, is_last)? else { break };
            if !visit(Record { line: self.line, text, unescaped: &self.unescaped, spans: &self.spans })? {
                return Ok(false);
            }
            self.line += line_count;
            text = &text[length..];
        }
        if text.len() > MAX_RECORD_BYTES {
            return Err(TableError::RecordTooLong { line: self.line, max_bytes: MAX_RECORD_BYTES }.into());
        }
        self.pending = text.into();
        Ok(true)
    }

    fn skip_unquoted_lines<'a>(&mut self, text: &'a str) -> &'a str {
        let unquoted = &text[..memchr(self.dialect.quote, text.as_bytes()).unwrap_or(text.len())];
        self.line += count_newlines(unquoted);
        &text[memrchr(b'\n', unquoted.as_bytes()).map_or(0, |newline| newline + 1)..]
    }

    /// The byte length and line count of the first record of `text`, or `None` if it continues in the next chunk.
    #[inline]
    fn split_record(&mut self, text: &str, is_last: bool) -> Result<Option<(usize, u64)>> {
        self.spans.clear();
        self.unescaped.clear();
        let bytes = text.as_bytes();
        let (mut field_start, mut position, mut line_count) = (0, 0, 1);
        loop {
            let stop = match memchr2(b'\n', self.dialect.quote, &bytes[position..]) {
                Some(offset) => position + offset,
                None if is_last => bytes.len(),
                None => return Ok(None),
            };
            field_start = self.split_unquoted(bytes, field_start, position, stop)?;
            if bytes.get(stop) != Some(&self.dialect.quote) {
                self.push_span(field_start, stop);
                return Ok(Some((bytes.len().min(stop + 1), line_count)));
            }
            position = stop + 1;
            if bytes[field_start..stop].iter().any(|&byte| byte != b' ') {
                continue;
            }
            let line = self.line + line_count - 1;
            let Some(field) = self.scan_quoted(bytes, position) else {
                return if is_last { Err(TableError::UnclosedQuote { line }.into()) } else { Ok(None) };
            };
            let is_padding = |byte: &&u8| matches!(**byte, b' ' | b'\r') && **byte != self.dialect.delimiter;
            let next_index = field.end + 1 + bytes[field.end + 1..].iter().take_while(is_padding).count();
            match bytes.get(next_index) {
                None if !is_last => return Ok(None),
                Some(&byte) if byte != b'\n' && byte != self.dialect.delimiter => {
                    if field.newline_count > 0 {
                        return Err(TableError::UnclosedQuote { line }.into());
                    }
                    // The quotes are part of the text, as in `"Big" Jim`.
                    position = field.end + 1;
                }
                next_byte => {
                    self.push_quoted(text, position, &field);
                    line_count += field.newline_count;
                    if next_byte != Some(&self.dialect.delimiter) {
                        return Ok(Some((bytes.len().min(next_index + 1), line_count)));
                    }
                    (field_start, position) = (next_index + 1, next_index + 1);
                }
            }
        }
    }

    /// Ends a field at each delimiter in `start..end`, eight bytes at a time. Returns the start of the open field.
    #[inline]
    fn split_unquoted(&mut self, bytes: &[u8], mut field_start: usize, start: usize, end: usize) -> Result<usize> {
        const LOW_BITS: u64 = u64::from_ne_bytes([0x7F; 8]);
        let pattern = u64::from_ne_bytes([self.dialect.delimiter; 8]);
        let mut position = start;
        while position < end {
            let word = bytes[position..]
                .first_chunk()
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|offset| bytes.get(position + offset).copied().unwrap_or(0)));
            let difference = u64::from_le_bytes(word) ^ pattern;
            // The high bit of each byte that is zero in `difference`.
            let mut matches = !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
            if end - position < 8 {
                matches &= (1 << (8 * (end - position))) - 1;
            }
            while matches != 0 {
                let delimiter_index = position + matches.trailing_zeros() as usize / 8;
                self.push_span(field_start, delimiter_index);
                field_start = delimiter_index + 1;
                matches &= matches - 1;
            }
            if self.spans.len() >= MAX_COLUMN_COUNT {
                return Err(TableError::TooManyColumns { line: self.line, max_count: MAX_COLUMN_COUNT }.into());
            }
            position += 8;
        }
        Ok(field_start)
    }

    /// Finds the closing quote of the field whose content starts at `position`.
    fn scan_quoted(&self, bytes: &[u8], mut position: usize) -> Option<QuotedField> {
        let Dialect { quote, has_backslash_escapes, .. } = self.dialect;
        let escape = if has_backslash_escapes { b'\\' } else { quote };
        let mut field = QuotedField { end: 0, newline_count: 0, has_escapes: false };
        loop {
            position += memchr::memchr3(quote, escape, b'\n', &bytes[position..])?;
            if self.is_escape(&bytes[position..]) {
                field.has_escapes = true;
                position += 1;
            } else if bytes[position] == quote {
                return Some(QuotedField { end: position, ..field });
            } else if bytes[position] == b'\n' {
                field.newline_count += 1;
            }
            position += 1;
        }
    }

    /// Whether the first byte escapes the second.
    fn is_escape(&self, bytes: &[u8]) -> bool {
        match *bytes {
            [b'\\', next, ..] => self.dialect.has_backslash_escapes && (next == b'\\' || next == self.dialect.quote),
            [first, next, ..] => first == self.dialect.quote && next == first,
            _ => false,
        }
    }

    #[inline]
    fn push_span(&mut self, start: usize, end: usize) {
        self.spans.push(Span { start: start as u32, end: end as u32, is_unescaped: false });
    }

    fn push_quoted(&mut self, text: &str, start: usize, field: &QuotedField) {
        if !field.has_escapes {
            return self.push_span(start, field.end);
        }
        let span_start = self.unescaped.len() as u32;
        let content = &text[start..field.end];
        let mut characters = content.char_indices();
        while let Some(mut next) = characters.next() {
            if self.is_escape(&content.as_bytes()[next.0..]) {
                next = characters.next().unwrap_or(next);
            }
            self.unescaped.push(next.1);
        }
        self.spans.push(Span { start: span_start, end: self.unescaped.len() as u32, is_unescaped: true });
    }
}

struct QuotedField {
    /// The index of the closing quote.
    end: usize,
    newline_count: u64,
    has_escapes: bool,
}
