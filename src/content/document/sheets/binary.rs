//! The little-endian fields and value encodings that XLS and XLSB records share.

use super::cell::CellValue;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::{TextPosition, TextStyle};

/// The bytes that are not read yet.
#[derive(Clone, Copy)]
pub struct ByteReader<'a>(pub &'a [u8]);

impl<'a> ByteReader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read_bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| DocumentError::from_parser("a record is truncated"))
    }

    pub fn skip(&mut self, length: usize) -> Result<&mut Self> {
        self.read_bytes(length)?;
        Ok(self)
    }

    pub fn read_array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        self.read_bytes(LENGTH)?.try_into().map_err(DocumentError::from_parser)
    }

    pub fn read_u8(&mut self) -> Result<u8> {
        self.read_array().map(u8::from_le_bytes)
    }

    pub fn read_u16(&mut self) -> Result<u16> {
        self.read_array().map(u16::from_le_bytes)
    }

    pub fn read_u32(&mut self) -> Result<u32> {
        self.read_array().map(u32::from_le_bytes)
    }

    pub fn read_f64(&mut self) -> Result<f64> {
        self.read_array().map(f64::from_le_bytes)
    }

    /// An `RkNumber` is 30 bits of an integer or of a float, and a flag that divides it by 100.
    pub fn read_rk_number(&mut self) -> Result<f64> {
        let bits = self.read_u32()?;
        let is_integer = bits & 2 != 0;
        let number = if is_integer { f64::from(bits as i32 >> 2) } else { f64::from_bits(u64::from(bits & !3) << 32) };
        Ok(if bits & 1 != 0 { number / 100.0 } else { number })
    }
}

pub fn convert_error_code(code: u8) -> CellValue {
    let name = match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0F => "#VALUE!",
        0x17 => "#REF!",
        0x1D => "#NAME?",
        0x24 => "#NUM!",
        0x2A => "#N/A",
        0x2B => "#GETTING_DATA",
        _ => "#UNKNOWN!",
    };
    CellValue::Error(name.into())
}

/// Reads the start of a font record. `script_offset` is that of its superscript and subscript field.
pub fn read_font(data: &mut ByteReader, script_offset: usize) -> Result<TextStyle> {
    const FLAGS_OFFSET: usize = 2;
    const STRIKE_FLAG: u8 = 0x08;
    let fields = data.read_bytes(script_offset + 1)?;
    let position = match fields[script_offset] {
        1 => TextPosition::Superscript,
        2 => TextPosition::Subscript,
        _ => TextPosition::Baseline,
    };
    Ok(TextStyle { is_struck_out: fields[FLAGS_OFFSET] & STRIKE_FLAG != 0, is_hidden: false, position })
}
