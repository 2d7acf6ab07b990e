//! Unsigned integers stored in as few bits as the largest of them needs.

/// Wider values could span nine bytes, so they take 64 bits.
const MAX_UNALIGNED_BITS: u32 = 56;

struct PackedIntegers {
    /// Ends with padding, so that eight bytes can be read at the offset of any value.
    bytes: Vec<u8>,
    bit_width: usize,
    mask: u64,
}

struct PackedWriter {
    packed: PackedIntegers,
    pending: u64,
    pending_bit_count: usize,
}

impl PackedIntegers {
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        let bit_offset = index * self.bit_width;
        let word = self.bytes[bit_offset / 8..].first_chunk().expect("the bytes are padded");
        (u64::from_le_bytes(*word) >> (bit_offset % 8)) & self.mask
    }

    pub fn size_bytes(&self) -> usize {
        self.bytes.capacity()
    }
}

impl PackedWriter {
    /// For `count` values, none greater than `max_value`.
    pub fn new(count: usize, max_value: u64) -> Self {
        let needed_bits = u64::BITS - max_value.leading_zeros();
        let bit_width = if needed_bits > MAX_UNALIGNED_BITS { 64 } else { needed_bits as usize };
        let mask = ((1_u128 << bit_width) - 1) as u64;
        let bytes = Vec::with_capacity(count * bit_width / 8 + 16);
        Self { packed: PackedIntegers { bytes, bit_width, mask }, pending: 0, pending_bit_count: 0 }
    }

    #[inline]
    pub fn push(&mut self, value: u64) {
        debug_assert!(value <= self.packed.mask);
        let free_bit_count = 64 - self.pending_bit_count;
        self.pending |= value << self.pending_bit_count;
        self.pending_bit_count += self.packed.bit_width;
        if self.pending_bit_count >= 64 {
            self.packed.bytes.extend_from_slice(&self.pending.to_le_bytes());
            self.pending = value.unbounded_shr(free_bit_count as u32);
            self.pending_bit_count -= 64;
        }
    }

    pub fn finish(mut self) -> PackedIntegers {
        self.packed.bytes.extend_from_slice(&u128::from(self.pending).to_le_bytes());
        self.packed
    }
}

/// Optional signed integers, stored as keys: their offsets from the smallest.
pub struct IntegerArray {
    keys: PackedIntegers,
    /// One bit for each value. Absent if no value is null.
    nulls: Option<PackedIntegers>,
    range: IntegerRange,
    len: usize,
}

/// What an [`IntegerArray`] must be able to hold.
#[derive(Clone, Copy)]
struct IntegerRange {
    min: i64,
    max: i64,
    null_count: usize,
}

struct IntegerArrayWriter {
    keys: PackedWriter,
    nulls: Option<PackedWriter>,
    range: IntegerRange,
    len: usize,
}

impl IntegerRange {
    pub const EMPTY: Self = Self { min: i64::MAX, max: i64::MIN, null_count: 0 };

    #[inline]
    pub fn add(&mut self, value: Option<i64>) {
        match value {
            Some(value) => (self.min, self.max) = (self.min.min(value), self.max.max(value)),
            None => self.null_count += 1,
        }
    }

    fn union(self, other: Self) -> Self {
        let null_count = self.null_count + other.null_count;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), null_count }
    }

    fn max_key(&self) -> u64 {
        if self.min > self.max { 0 } else { self.max.abs_diff(self.min) }
    }
}

impl IntegerArrayWriter {
    fn new(len: usize, range: IntegerRange) -> Self {
        let nulls = (range.null_count > 0).then(|| PackedWriter::new(len, 1));
        Self { keys: PackedWriter::new(len, range.max_key()), nulls, range, len }
    }

    #[inline]
    fn push(&mut self, value: Option<i64>) {
        self.keys.push(value.map_or(0, |value| value.wrapping_sub(self.range.min) as u64));
        if let Some(nulls) = &mut self.nulls {
            nulls.push(value.is_none().into());
        }
    }

    fn finish(self) -> IntegerArray {
        let nulls = self.nulls.map(PackedWriter::finish);
        IntegerArray { keys: self.keys.finish(), nulls, range: self.range, len: self.len }
    }
}

impl IntegerArray {
    /// Iterates over `values` twice.
    pub fn new(values: impl ExactSizeIterator<Item = Option<i64>> + Clone) -> Self {
        let mut range = IntegerRange::EMPTY;
        values.clone().for_each(|value| range.add(value));
        let mut writer = IntegerArrayWriter::new(values.len(), range);
        values.for_each(|value| writer.push(value));
        writer.finish()
    }

    pub fn concatenate(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let range = parts.iter().fold(IntegerRange::EMPTY, |range, part| range.union(part.range));
        let mut writer = IntegerArrayWriter::new(parts.iter().map(Self::len).sum(), range);
        for part in parts {
            (0..part.len).for_each(|index| writer.push(part.get(index)));
        }
        writer.finish()
    }

    pub fn null_count(&self) -> usize {
        self.range.null_count
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        self.get_key(index).map(|key| self.decode_key(key))
    }

    #[inline]
    pub fn get_key(&self, index: usize) -> Option<u64> {
        debug_assert!(index < self.len);
        let is_null = self.nulls.as_ref().is_some_and(|nulls| nulls.get(index) == 1);
        (!is_null).then(|| self.keys.get(index))
    }

    #[inline]
    pub fn decode_key(&self, key: u64) -> i64 {
        self.range.min.wrapping_add_unsigned(key)
    }

    pub fn max_key(&self) -> u64 {
        self.range.max_key()
    }

    pub fn size_bytes(&self) -> usize {
        size_of::<Self>() + self.keys.size_bytes() + self.nulls.as_ref().map_or(0, PackedIntegers::size_bytes)
    }
}
