//! Distinct strings in one buffer, numbered in the order of insertion.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use hashbrown::HashTable;

const MAX_INLINE_BYTES: usize = 16;

#[derive(Default)]
pub struct StringList {
    text: String,
    ends: Vec<usize>,
}

#[derive(Default)]
pub struct Dictionary {
    strings: StringList,
    entries: HashTable<Entry>,
    hasher: RandomState,
}

/// Finding a short string, and growing the table, need no access to the strings.
struct Entry {
    signature: Signature,
    code: u32,
}

/// Identifies a string of up to [`MAX_INLINE_BYTES`]. Of a longer one it holds a hash.
#[derive(Clone, Copy, PartialEq)]
#[repr(Rust, packed(4))]
struct Signature {
    words: [u64; 2],
    length: u32,
}

impl StringList {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, code: usize) -> &str {
        let start = if code == 0 { 0 } else { self.ends[code - 1] };
        &self.text[start..self.ends[code]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|code| self.get(code))
    }

    pub fn size_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}

impl Dictionary {
    pub fn strings(&self) -> &StringList {
        &self.strings
    }

    #[inline]
    pub fn find(&self, text: &str) -> Option<usize> {
        let signature = Signature::new(text, &self.hasher);
        let is_match = |entry: &Entry| {
            entry.signature == signature
                && (text.len() <= MAX_INLINE_BYTES || self.strings.get(entry.code as usize) == text)
        };
        Some(self.entries.find(signature.compute_hash(&self.hasher), is_match)?.code as usize)
    }

    /// Adds a `text` that is not in the dictionary, and returns its code.
    pub fn insert(&mut self, text: &str) -> usize {
        let code = self.strings.len();
        self.strings.text.push_str(text);
        self.strings.ends.push(self.strings.text.len());
        let entry = Entry { signature: Signature::new(text, &self.hasher), code: code as u32 };
        let hash_entry = |entry: &Entry| entry.signature.compute_hash(&self.hasher);
        self.entries.insert_unique(hash_entry(&entry), entry, hash_entry);
        code
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| self.insert(text))
    }

    pub fn into_strings(mut self) -> StringList {
        self.strings.text.shrink_to_fit();
        self.strings.ends.shrink_to_fit();
        self.strings
    }

    pub fn size_bytes(&self) -> usize {
        self.strings.size_bytes() + self.entries.allocation_size()
    }
}

impl Signature {
    /// The two words of a short string are its start and its end, which may overlap.
    #[inline]
    fn new(text: &str, hasher: &RandomState) -> Self {
        let bytes = text.as_bytes();
        let words = if bytes.len() > MAX_INLINE_BYTES {
            [hasher.hash_one(bytes), 0]
        } else if let (Some(&start), Some(&end)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [start, end].map(u64::from_le_bytes)
        } else if let (Some(&start), Some(&end)) = (bytes.first_chunk(), bytes.last_chunk()) {
            [start, end].map(|word| u32::from_le_bytes(word).into())
        } else {
            [bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0]
        };
        Self { words, length: bytes.len() as u32 }
    }

    #[inline]
    fn compute_hash(self, hasher: &RandomState) -> u64 {
        let [start, end] = self.words;
        hasher.hash_one((start, end ^ u64::from(self.length)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_and_the_length_distinguish_strings() {
        let mut texts = Vec::new();
        for length in 0..40 {
            texts.push("\0".repeat(length));
            texts
                .extend((0..length).map(|index| format!("{}x{}", "\0".repeat(index), "\0".repeat(length - index - 1))));
        }
        let mut dictionary = Dictionary::default();
        for _ in 0..2 {
            assert!(texts.iter().map(|text| dictionary.intern(text)).eq(0..texts.len()));
        }
        assert!(dictionary.strings().iter().eq(&texts));
    }
}
