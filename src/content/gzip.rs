//! The one gzip decoder, with a limit on its output.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::error::ContentError;
use crate::base::Error;

pub fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b, 8])
}

/// Decodes all members of `compressed`. A read past `max_bytes` of output fails with the code `too_large`.
pub fn decompress(compressed: impl Read, max_bytes: u64) -> impl Read {
    BoundedReader { reader: MultiGzDecoder::new(compressed), byte_count: 0, max_bytes }
}

struct BoundedReader<R> {
    reader: R,
    byte_count: u64,
    max_bytes: u64,
}

impl<R: Read> Read for BoundedReader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(output)?;
        self.byte_count += length as u64;
        if self.byte_count > self.max_bytes {
            return Err(Error::from(ContentError::InflationLimit { max_bytes: self.max_bytes }).into());
        }
        Ok(length)
    }
}
