//! BIFF records, and the strings that can span several of them.

use encoding_rs::Encoding;

use crate::content::document::error::Result;
use crate::content::document::sheets::binary::ByteReader;

pub const BOF: u16 = 0x0809;
pub const EOF: u16 = 0x000A;
const CONTINUE: u16 = 0x003C;

#[derive(Clone, Copy)]
pub enum StringEncoding {
    /// BIFF8, in which each string says whether it is Latin-1 or UTF-16.
    Unicode,
    /// BIFF5.
    CodePage(&'static Encoding),
}

pub struct Record<'a> {
    pub kind: u16,
    /// The unread bytes of the record, or of the `CONTINUE` record that has been reached.
    pub data: ByteReader<'a>,
    /// The `CONTINUE` records that follow, with their headers.
    continuations: ByteReader<'a>,
}

impl<'a> Record<'a> {
    /// Consumes one record of `stream`, and its `CONTINUE` records.
    pub fn read(stream: &mut ByteReader<'a>) -> Result<Self> {
        let (kind, data) = read_fragment(stream)?;
        let rest = stream.0;
        while stream.0.starts_with(&CONTINUE.to_le_bytes()) {
            read_fragment(stream)?;
        }
        Ok(Self { kind, data, continuations: ByteReader(&rest[..rest.len() - stream.0.len()]) })
    }

    pub fn is_empty(&self) -> bool {
        self.data.is_empty() && self.continuations.is_empty()
    }

    pub fn start_continuation(&mut self) -> Result<()> {
        self.data = read_fragment(&mut self.continuations)?.1;
        Ok(())
    }

    /// A string with a 16-bit length.
    pub fn read_string(&mut self, encoding: StringEncoding) -> Result<String> {
        Ok(self.read_rich_string(encoding)?.0)
    }

    /// Like [`Self::read_string`], with the entries of the formatting runs.
    pub fn read_rich_string(&mut self, encoding: StringEncoding) -> Result<(String, Vec<u8>)> {
        if self.data.is_empty() {
            self.start_continuation()?;
        }
        let length = self.data.read_u16()?;
        match encoding {
            StringEncoding::Unicode if length > 0 => self.read_unicode(length.into()),
            _ => Ok((self.read_characters(length.into(), encoding)?, Vec::new())),
        }
    }

    /// A string with an 8-bit length.
    pub fn read_short_string(&mut self, encoding: StringEncoding) -> Result<String> {
        let length = self.data.read_u8()?;
        self.read_characters(length.into(), encoding)
    }

    /// The part of a string that follows its length.
    pub fn read_characters(&mut self, length: usize, encoding: StringEncoding) -> Result<String> {
        match encoding {
            // Some writers omit the flags of an empty string.
            _ if length == 0 && self.data.is_empty() => Ok(String::new()),
            StringEncoding::Unicode => Ok(self.read_unicode(length)?.0),
            StringEncoding::CodePage(encoding) => {
                let mut bytes = Vec::new();
                self.read_across_fragments(length, |fragment| bytes.extend_from_slice(fragment))?;
                Ok(encoding.decode_without_bom_handling(&bytes).0.into())
            }
        }
    }

    /// Each continuation of the characters starts with flags of its own. Phonetic data is skipped.
    fn read_unicode(&mut self, unit_count: usize) -> Result<(String, Vec<u8>)> {
        let mut flags = self.data.read_u8()?;
        let run_count = if flags & 8 != 0 { self.data.read_u16()? } else { 0 };
        let phonetic_length = if flags & 4 != 0 { self.data.read_u32()? } else { 0 };
        let mut units = Vec::with_capacity(unit_count);
        loop {
            let unit_size = if flags & 1 != 0 { 2 } else { 1 };
            let available_count = (unit_count - units.len()).min(self.data.0.len() / unit_size);
            let chunks = self.data.read_bytes(available_count * unit_size)?.chunks_exact(unit_size);
            units.extend(chunks.map(|unit| u16::from_le_bytes([unit[0], unit.get(1).copied().unwrap_or(0)])));
            if units.len() == unit_count {
                break;
            }
            self.start_continuation()?;
            flags = self.data.read_u8()?;
        }
        let mut run_entries = Vec::new();
        self.read_across_fragments(usize::from(run_count) * 4, |fragment| run_entries.extend_from_slice(fragment))?;
        self.read_across_fragments(phonetic_length as usize, |_| {})?;
        Ok((String::from_utf16_lossy(&units), run_entries))
    }

    fn read_across_fragments(&mut self, mut length: usize, mut visit: impl FnMut(&[u8])) -> Result<()> {
        while length > self.data.0.len() {
            length -= self.data.0.len();
            visit(self.data.0);
            self.start_continuation()?;
        }
        visit(self.data.read_bytes(length)?);
        Ok(())
    }
}

fn read_fragment<'a>(stream: &mut ByteReader<'a>) -> Result<(u16, ByteReader<'a>)> {
    let (kind, length) = (stream.read_u16()?, stream.read_u16()?);
    Ok((kind, ByteReader(stream.read_bytes(length.into())?)))
}
