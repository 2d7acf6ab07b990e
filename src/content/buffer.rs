//! A read buffer, which a thread reuses from file to file to avoid zeroing it.
//!
//! It starts on a page boundary. A large allocation starts 16 bytes past one, and AMD processors copy a file's pages
//! to such an address at little more than half their speed.

use std::cell::RefCell;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut, Range};

pub struct Buffer {
    storage: Vec<u8>,
    used: Range<usize>,
}

const PAGE_BYTES: usize = 4096;
pub(super) const BUFFER_BYTES: usize = 128 * 1024;
const MAX_SPARE_BUFFERS: usize = 2;

thread_local!(static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) });

impl Buffer {
    pub fn acquire() -> Self {
        let storage = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| vec![0; BUFFER_BYTES + PAGE_BYTES]);
        let start = storage.as_ptr().addr().wrapping_neg() % PAGE_BYTES;
        Self { storage, used: start..start + BUFFER_BYTES }
    }

    /// For a thread that is about to wait, of which a busy server has over a hundred.
    pub fn free_spares() {
        SPARE.with_borrow_mut(Vec::clear);
    }

    pub(super) fn grow_to(&mut self, len: usize) {
        self.used.end = self.used.start + len;
        self.storage.resize(self.storage.len().max(self.used.end), 0);
    }

    /// Reads until it is full or the input ends.
    pub fn fill_from(&mut self, reader: impl Read) -> io::Result<&[u8]> {
        let mut len = 0;
        self.fill_after(&mut len, reader).map(|()| &self[..len])
    }

    /// The same after the first `len` bytes. `len` also counts what came before a failure.
    pub(super) fn fill_after(&mut self, len: &mut usize, mut reader: impl Read) -> io::Result<()> {
        while *len < self.len()
            && let read @ 1.. = reader.read(&mut self[*len..])?
        {
            *len += read;
        }
        Ok(())
    }
}

impl From<Vec<u8>> for Buffer {
    fn from(storage: Vec<u8>) -> Self {
        Self { used: 0..storage.len(), storage }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.used.clone()]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.used.clone()]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.storage.len() == BUFFER_BYTES + PAGE_BYTES {
            SPARE.with_borrow_mut(|spare| {
                if spare.len() < MAX_SPARE_BUFFERS {
                    spare.push(std::mem::take(&mut self.storage));
                }
            });
        }
    }
}
