//! Reads JSON text one value at a time, so that memory grows with the largest record and not with the file.

use serde::de::DeserializeOwned;

use crate::base::Result;
use crate::content::{ChunkReader, count_newlines};
use crate::table::error::TableError;

const MAX_VALUE_BYTES: usize = 32_000_000;

pub struct JsonCursor<'a> {
    chunks: ChunkReader<'a>,
    buffer: String,
    position: usize,
    is_eof: bool,
    /// The line of `position`.
    pub line: u64,
}

impl<'a> JsonCursor<'a> {
    pub fn new(chunks: ChunkReader<'a>) -> Self {
        Self { chunks, buffer: String::new(), position: 0, is_eof: false, line: 1 }
    }

    /// Skips whitespace, and returns the next byte.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let rest = &self.buffer[self.position..];
            self.advance(rest.len() - rest.trim_ascii_start().len());
            if self.position < self.buffer.len() || self.is_eof {
                return Ok(self.buffer.as_bytes().get(self.position).copied());
            }
            self.refill()?;
        }
    }

    /// Skips `punctuation` if it comes next.
    pub fn accept(&mut self, punctuation: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(punctuation);
        self.position += usize::from(is_next);
        Ok(is_next)
    }

    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.accept(punctuation)? { Ok(()) } else { Err(TableError::InvalidJson { line: self.line }.into()) }
    }

    /// Moves to the next element of an array or object. False after its `closing_bracket`.
    pub fn next_element(&mut self, closing_bracket: u8, is_first: bool) -> Result<bool> {
        if !is_first && self.peek()? != Some(closing_bracket) {
            self.expect(b',')?;
        }
        Ok(!self.accept(closing_bracket)?)
    }

    pub fn read_value<T: DeserializeOwned>(&mut self) -> Result<T> {
        loop {
            let rest = &self.buffer[self.position..];
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<T>();
            match values.next() {
                // A number at the end of the buffer can continue in the next chunk.
                Some(Ok(value)) if self.is_eof || values.byte_offset() < rest.len() => {
                    self.advance(values.byte_offset());
                    return Ok(value);
                }
                Some(Err(error)) if !error.is_eof() => {
                    return Err(TableError::InvalidJson { line: self.line + error.line().max(1) as u64 - 1 }.into());
                }
                _ if self.is_eof => return Err(TableError::InvalidJson { line: self.line }.into()),
                _ if rest.len() > MAX_VALUE_BYTES => {
                    return Err(TableError::RecordTooLong { line: self.line, max_bytes: MAX_VALUE_BYTES }.into());
                }
                _ => self.refill()?,
            }
        }
    }

    fn advance(&mut self, length: usize) {
        self.line += count_newlines(&self.buffer[self.position..self.position + length]);
        self.position += length;
    }

    /// At least doubles the unread text, so that a long value is parsed only a few times.
    fn refill(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.position));
        let min_length = self.buffer.len() * 2;
        while !self.is_eof && self.buffer.len() <= min_length {
            match self.chunks.next_bounded()? {
                Some(chunk) => self.buffer.push_str(chunk.redact_fields(b"\"")),
                None => self.is_eof = true,
            }
        }
        Ok(())
    }
}
