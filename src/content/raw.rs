//! The raw content of a file or download, readable from any position by several threads at once.
//! Files are read, never mapped: a mapped log that shrinks would kill the process.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;

use super::buffer::{BUFFER_BYTES, Buffer};

/// How much of the start is read at once. It decides the format and the encoding.
pub(super) const HEAD_BYTES: usize = BUFFER_BYTES / 2;

pub struct RawContent {
    head: Buffer,
    head_len: usize,
    file: Option<File>,
    len: u64,
}

impl RawContent {
    /// What is appended past `len` later is not read, so a growing log gives a consistent answer.
    pub fn from_file(file: File, len: u64) -> io::Result<Self> {
        // Files in /proc claim a length of 0.
        let len = if len == 0 { HEAD_BYTES as u64 } else { len };
        let (requested, mut head) = (len.min(HEAD_BYTES as u64), Buffer::acquire());
        let head_len = head.fill_from(RangeReader { head: &[], file: Some(&file), range: 0..requested })?.len();
        Ok(Self {
            head,
            head_len,
            file: Some(file),
            len: if (head_len as u64) < requested { head_len as u64 } else { len },
        })
    }

    pub fn from_vec(bytes: Vec<u8>) -> Self {
        Self { head_len: bytes.len(), len: bytes.len() as u64, head: bytes.into(), file: None }
    }

    pub fn size(&self) -> u64 {
        self.len
    }

    pub fn head(&self) -> &[u8] {
        &self.head[..self.head_len.min(HEAD_BYTES)]
    }

    /// Everything, if it is already in memory.
    pub fn as_slice(&self) -> Option<&[u8]> {
        (self.head_len as u64 == self.len).then(|| &self.head[..self.head_len])
    }

    pub fn reader(&self) -> impl Read + '_ {
        self.range(0..self.len)
    }

    pub fn range(&self, range: Range<u64>) -> impl Read + '_ {
        RangeReader { head: &self.head[..self.head_len], file: self.file.as_ref(), range }
    }
}

struct RangeReader<'a> {
    /// The start of the file, as far as it is in memory.
    head: &'a [u8],
    file: Option<&'a File>,
    range: Range<u64>,
}

impl Read for RangeReader<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let requested = self.range.end.saturating_sub(self.range.start).min(output.len() as u64) as usize;
        let output = &mut output[..requested];
        let read = match self.file {
            _ if self.range.start < self.head.len() as u64 => (&self.head[self.range.start as usize..]).read(output)?,
            Some(file) if requested > 0 => read_at(file, output, self.range.start)?,
            _ => 0,
        };
        self.range.start += read as u64;
        Ok(read)
    }
}

#[cfg(unix)]
fn read_at(file: &File, output: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, output, position)
}

#[cfg(windows)]
fn read_at(file: &File, output: &mut [u8], position: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, output, position)
}
