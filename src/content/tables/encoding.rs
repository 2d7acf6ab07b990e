//! The compact form in which a worker returns cells.
//!
//! Texts are kept apart from the other values, so that they are validated and redacted in one pass. Redaction changes
//! the length of a text but keeps its tabs and newlines, so a text is stored with the number of those.

use jiff::civil::{Date, DateTime, Time};
use memchr::memchr2_iter;

use crate::content::document::DocumentError;
use crate::content::secrets::Redaction;

/// The limit on the cells of one job, which fits in a message of the worker.
const MAX_ENCODED_BYTES: usize = 380_000_000;

const NULL: u8 = 0;
const UNTYPED: u8 = 1;
const TEXT: u8 = 2;
const INTEGER: u8 = 3;
const REAL: u8 = 4;
const BOOLEAN: u8 = 5;
const DATE: u8 = 6;
const TIMESTAMP: u8 = 7;

/// A value as its source stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Null,
    /// Text whose type is decided from its whole column, such as a CSV field.
    Untyped(&'a str),
    /// Text that its source declares to be text.
    Text(&'a str),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Date(Date),
    Timestamp(DateTime),
}

/// Cells and the unsigned numbers that give them structure. It is sent as two payloads.
#[derive(Default)]
pub struct CellBlock {
    values: Vec<u8>,
    /// Each text is followed by a tab, or by a newline if it is the last of its row.
    texts: String,
}

impl CellBlock {
    /// Takes the next two payloads.
    pub fn from_payloads(payloads: &mut impl Iterator<Item = Vec<u8>>, redaction: Redaction) -> Self {
        let values = payloads.next().unwrap_or_default();
        let texts = String::from_utf8_lossy_owned(payloads.next().unwrap_or_default());
        let mut redacted = String::new();
        let has_secrets = redaction.redact_fields(&texts, b"\t", &mut redacted);
        Self { values, texts: if has_secrets { redacted } else { texts } }
    }

    pub fn as_payloads(&self) -> [&[u8]; 2] {
        [&self.values, self.texts.as_bytes()]
    }

    pub fn byte_count(&self) -> usize {
        self.values.len() + self.texts.len()
    }

    pub fn write_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.values.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.values.push(number as u8);
    }

    pub fn write_cell(&mut self, cell: Cell) {
        match cell {
            Cell::Null => self.values.push(NULL),
            Cell::Untyped(text) => self.write_text(UNTYPED, text),
            Cell::Text(text) => self.write_text(TEXT, text),
            Cell::Integer(integer) => self.write_tagged(INTEGER, (integer << 1 ^ integer >> 63) as u64),
            Cell::Real(real) => {
                self.values.push(REAL);
                self.values.extend(real.to_le_bytes());
            }
            Cell::Boolean(flag) => self.write_tagged(BOOLEAN, flag.into()),
            Cell::Date(date) => self.write_tagged(DATE, pack_date(date)),
            Cell::Timestamp(timestamp) => {
                self.write_tagged(TIMESTAMP, pack_date(timestamp.date()));
                self.write_number(timestamp.time().duration_since(Time::midnight()).as_nanos() as u64);
            }
        }
    }

    /// Writes text if `bytes` are UTF-8, and otherwise hexadecimal digits, of a hash if there are many.
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        use sha2::{Digest, Sha256};
        let format_hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => self.write_text(TEXT, text),
            _ if bytes.len() <= 16 => self.write_text(TEXT, &format_hex(bytes)),
            _ => {
                let hash = format_hex(&Sha256::digest(bytes)[..8]);
                self.write_text(TEXT, &format!("[{} bytes, SHA-256 {hash}]", bytes.len()));
            }
        }
    }

    /// `other_byte_count` is the size of the other blocks of the job.
    pub fn end_row(&mut self, other_byte_count: usize) -> Result<(), DocumentError> {
        if self.texts.ends_with('\t') {
            self.texts.pop();
            self.texts.push('\n');
        }
        if other_byte_count + self.byte_count() > MAX_ENCODED_BYTES {
            return Err(DocumentError::TextTooLarge { max_bytes: MAX_ENCODED_BYTES as u64 });
        }
        Ok(())
    }

    pub fn decode(&self) -> CellDecoder<'_> {
        CellDecoder { values: &self.values, texts: &self.texts }
    }

    fn write_tagged(&mut self, tag: u8, number: u64) {
        self.values.push(tag);
        self.write_number(number);
    }

    fn write_text(&mut self, tag: u8, text: &str) {
        self.write_tagged(tag, memchr2_iter(b'\t', b'\n', text.as_bytes()).count() as u64);
        self.texts.push_str(text);
        self.texts.push('\t');
    }
}

fn pack_date(date: Date) -> u64 {
    u64::from(date.year() as u16) << 9 | (date.month() as u64) << 5 | date.day() as u64
}

/// Each method returns `None` at the end of the block, or if the block is malformed.
pub struct CellDecoder<'a> {
    values: &'a [u8],
    texts: &'a str,
}

impl<'a> CellDecoder<'a> {
    pub fn is_at_end(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn read_number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.values.split_off_first()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub fn read_cell(&mut self) -> Option<Cell<'a>> {
        Some(match *self.values.split_off_first()? {
            NULL => Cell::Null,
            UNTYPED => Cell::Untyped(self.read_text()?),
            TEXT => Cell::Text(self.read_text()?),
            INTEGER => self.read_number().map(|number| Cell::Integer((number >> 1) as i64 ^ -((number & 1) as i64)))?,
            REAL => Cell::Real(f64::from_le_bytes(self.values.split_off(..8)?.try_into().ok()?)),
            BOOLEAN => Cell::Boolean(self.read_number()? != 0),
            DATE => Cell::Date(self.read_date()?),
            TIMESTAMP => {
                let date = self.read_date()?;
                let time_of_day = std::time::Duration::from_nanos(self.read_number()?);
                Cell::Timestamp(date.to_datetime(Time::midnight().wrapping_add(time_of_day)))
            }
            _ => return None,
        })
    }

    fn read_date(&mut self) -> Option<Date> {
        let number = self.read_number()?;
        Date::new((number >> 9) as i16, (number >> 5 & 15) as i8, (number & 31) as i8).ok()
    }

    fn read_text(&mut self) -> Option<&'a str> {
        let separator_count = self.read_number()? as usize;
        let end = memchr2_iter(b'\t', b'\n', self.texts.as_bytes()).nth(separator_count)?;
        let text = &self.texts[..end];
        self.texts = &self.texts[end + 1..];
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use harness::secrets::SecretGenerator;
    use jiff::civil::date;

    use super::*;

    fn transfer(cells: &[Cell]) -> CellBlock {
        let mut block = CellBlock::default();
        cells.iter().for_each(|cell| block.write_cell(*cell));
        block.end_row(0).unwrap();
        CellBlock::from_payloads(&mut block.as_payloads().map(<[u8]>::to_vec).into_iter(), Redaction::All)
    }

    #[test]
    fn cells_round_trip() {
        let cells = [
            Cell::Null,
            Cell::Text("a\tb\né\t"),
            Cell::Untyped(""),
            Cell::Integer(i64::MIN),
            Cell::Integer(i64::MAX),
            Cell::Real(-0.1),
            Cell::Boolean(true),
            Cell::Date(date(-44, 3, 15)),
            Cell::Timestamp(date(2024, 12, 31).at(23, 59, 59, 999_999_999)),
        ];
        let block = transfer(&cells);
        let mut decoder = block.decode();
        assert_eq!(std::iter::from_fn(|| decoder.read_cell()).collect::<Vec<_>>(), cells);
    }

    #[test]
    fn redaction_keeps_cells_apart() {
        let secret = "postgres://app:".to_owned() + &SecretGenerator::new(1).generate_alphanumeric(20) + "@db.test/x";
        let block = transfer(&[Cell::Text(&secret), Cell::Text("next")]);
        let mut decoder = block.decode();
        assert!(
            matches!(decoder.read_cell(), Some(Cell::Text(text)) if text != secret && text.ends_with("@db.test/x"))
        );
        assert_eq!(decoder.read_cell(), Some(Cell::Text("next")));
    }
}
