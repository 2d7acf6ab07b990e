//! The identity under which a table's columns are cached.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};

/// Tables with equal keys have equal rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableKey([u8; 32]);

struct DigestWriter(Sha256);

impl TableKey {
    /// `inputs` is everything that the rows depend on: the fingerprint of each file, the sheet, and any option.
    pub fn new(inputs: impl Hash) -> Self {
        let mut writer = DigestWriter(Sha256::new());
        inputs.hash(&mut writer);
        Self(writer.0.finalize().into())
    }
}

impl Hasher for DigestWriter {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        u64::from_le_bytes(*self.0.clone().finalize().first_chunk().expect("a digest has 32 bytes"))
    }
}
