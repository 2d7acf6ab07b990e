//! Bounds-checked reads of little-endian values.

use crate::content::document::error::DocumentError;

pub fn create_damage_error(structure_name: &str) -> DocumentError {
    DocumentError::Damaged { detail: format!("{structure_name} is missing or invalid") }
}

pub fn get_slice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..length)
}

pub fn get_u16(bytes: &[u8], offset: usize) -> Option<u16> {
    ByteReader::new(bytes.get(offset..)?).read_u16()
}

pub fn get_u32(bytes: &[u8], offset: usize) -> Option<u32> {
    ByteReader::new(bytes.get(offset..)?).read_u32()
}

pub fn get_usize(bytes: &[u8], offset: usize) -> Option<usize> {
    get_u32(bytes, offset).map(|value| value as usize)
}

pub fn iterate_code_units(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}

/// Decodes UTF-16 up to the first NUL.
pub fn decode_terminated_string(bytes: &[u8]) -> String {
    let code_units: Vec<_> = iterate_code_units(bytes).take_while(|&unit| unit != 0).collect();
    String::from_utf16_lossy(&code_units)
}

/// Reads consecutive values. Each method returns `None` if too few bytes remain.
pub struct ByteReader<'a> {
    pub remaining: &'a [u8],
}

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { remaining: bytes }
    }

    pub fn read_bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.remaining.split_off(..length)
    }

    pub fn read_u8(&mut self) -> Option<u8> {
        self.remaining.split_off_first().copied()
    }

    pub fn read_u16(&mut self) -> Option<u16> {
        self.read_bytes(2)?.try_into().ok().map(u16::from_le_bytes)
    }

    pub fn read_u32(&mut self) -> Option<u32> {
        self.read_bytes(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    /// Reads a 16-bit count, and that many items of `item_size` bytes.
    pub fn read_array(&mut self, item_size: usize) -> Option<&'a [u8]> {
        let item_count = self.read_u16()?;
        self.read_bytes(usize::from(item_count) * item_size)
    }

    /// Reads a UTF-16 string that follows its 16-bit length.
    pub fn read_string(&mut self) -> Option<String> {
        self.read_array(2).map(String::from_utf16le_lossy)
    }

    /// Skips the optional fields that `mask` selects. Each of `fields` is its mask bits and its size in bytes.
    pub fn skip_optional_fields(&mut self, mask: u32, fields: &[(u32, usize)]) -> Option<()> {
        let length = fields.iter().filter(|(bits, _)| mask & bits != 0).map(|(_, size)| size).sum();
        self.read_bytes(length).map(drop)
    }
}
