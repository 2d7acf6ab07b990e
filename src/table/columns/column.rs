//! Typed columns in memory.

use std::sync::Arc;

use super::dictionary::StringList;
use super::encoding::Encoding;
use super::model::Value;
use super::packed::IntegerArray;

/// Consecutive rows of a table.
#[derive(Clone)]
pub struct Batch {
    pub row_count: usize,
    pub columns: Vec<Arc<Column>>,
}

/// Its keys are comparable only with each other, not with those of another batch.
pub struct Column {
    pub(super) encoding: Encoding,
    pub(super) values: IntegerArray,
    /// The distinct values of a text column, by key.
    pub(super) strings: StringList,
}

impl Column {
    #[inline]
    pub fn get(&self, row_index: usize) -> Value<'_> {
        self.get_key(row_index).map_or(Value::Null, |key| self.decode_key(key))
    }

    /// `None` for NULL. Keys are equal exactly if the values are, and ordered like them except for text.
    #[inline]
    pub fn get_key(&self, row_index: usize) -> Option<u64> {
        self.values.get_key(row_index)
    }

    /// No key is greater. Small for text and for narrow ranges, which allows a counting sort.
    pub fn max_key(&self) -> u64 {
        self.values.max_key()
    }

    /// The value of a `key` that [`Self::get_key`] returned.
    #[inline]
    pub fn decode_key(&self, key: u64) -> Value<'_> {
        let bits = self.values.decode_key(key);
        self.encoding.decode(bits).unwrap_or_else(|| Value::Text(self.strings.get(bits as usize)))
    }

    pub fn size_bytes(&self) -> usize {
        size_of::<Self>() + self.values.size_bytes() + self.strings.size_bytes()
    }
}
