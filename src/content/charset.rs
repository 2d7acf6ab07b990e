//! The one encoding of a text that declares none.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How many bytes of non-ASCII words the detector is given. Reading stops there.
const MAX_SAMPLE_BYTES: usize = 16 * 1024;
/// A longer line is sampled in pieces.
const MAX_PIECE_BYTES: u64 = 64 * 1024;

/// UTF-8 if the first non-ASCII line is valid, and otherwise the detector's result for the non-ASCII words, wherever
/// they are. The detector scores letters, so a symbol that stands alone, as in `£120`, is not part of its sample.
pub fn detect_encoding(mut reader: impl BufRead) -> io::Result<&'static Encoding> {
    let mut sample: Option<Vec<u8>> = None;
    let mut line = Vec::new();
    while sample.as_ref().is_none_or(|sample| sample.len() < MAX_SAMPLE_BYTES) && read_piece(&mut reader, &mut line)? {
        if line.is_ascii() {
            continue;
        }
        if sample.is_none() && is_utf8_prefix(&line) {
            return Ok(UTF_8);
        }
        let words = line.split_inclusive(|&byte| is_word_separator(byte));
        sample.get_or_insert_default().extend(words.filter(|word| has_non_ascii_letter(word)).flatten());
    }
    let Some(sample) = sample else { return Ok(UTF_8) };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(MAX_SAMPLE_BYTES)], false);
    Ok(detector.guess(None, Utf8Detection::Deny))
}

/// Reads a line that may be non-ASCII, or a piece of a long one that ends with a word. False at the end of the input.
fn read_piece(reader: &mut impl BufRead, piece: &mut Vec<u8>) -> io::Result<bool> {
    piece.clear();
    // ASCII lines are skipped a buffer at a time.
    while let buffer = reader.fill_buf()?
        && let Some(newline) = memchr::memrchr(b'\n', &buffer[..Encoding::ascii_valid_up_to(buffer)])
    {
        reader.consume(newline + 1);
    }
    reader.take(MAX_PIECE_BYTES).read_until(b'\n', piece)?;
    let mut following_bytes = reader.take(MAX_PIECE_BYTES).bytes();
    while piece.last().is_some_and(|&byte| !is_word_separator(byte))
        && let Some(byte) = following_bytes.next()
    {
        piece.push(byte?);
    }
    Ok(!piece.is_empty())
}

/// Valid UTF-8, of which the last of several non-ASCII characters may be truncated.
fn is_utf8_prefix(bytes: &[u8]) -> bool {
    match str::from_utf8(bytes) {
        Ok(_) => true,
        Err(error) => error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii(),
    }
}

/// No multi-byte encoding uses a byte below `0` inside a character.
fn is_word_separator(byte: u8) -> bool {
    byte < b'0'
}

fn has_non_ascii_letter(word: &[u8]) -> bool {
    word.array_windows().any(|&[first, second]| first.min(second) >= b'@' && !first.max(second).is_ascii())
}

/// UTF-32 with a byte order mark, or without one if it starts with a line or word of printable characters.
pub fn is_utf32(head: &[u8]) -> bool {
    let units = head[..head.len().min(1024)].as_chunks::<4>().0;
    let is_text = |decode: fn([u8; 4]) -> u32| {
        let mut characters = units.iter().map(|&unit| char::from_u32(decode(unit)));
        let is_printable = |character: char| !character.is_control() || character.is_ascii_whitespace();
        characters.clone().next() == Some(Some('\u{feff}'))
            || characters.clone().all(|character| character.is_some_and(is_printable))
                && characters.any(|character| matches!(character, Some(' ' | '\n')))
    };
    is_text(u32::from_le_bytes) || is_text(u32::from_be_bytes)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn detects_encoding_after_any_amount_of_ascii() {
        let cases = [
            ("Total: £120\n", WINDOWS_1252),
            ("¥300 © 2020", WINDOWS_1252),
            ("café", WINDOWS_1252),
            ("Łódź, zażółć gęślą jaźń, proszę\n", WINDOWS_1250),
            ("Договор аренды склада\n", WINDOWS_1251),
            ("倉庫の賃貸契約について\n", SHIFT_JIS),
            ("仓库的租赁合同在五月结束\n", GBK),
            ("Total: £120\n", UTF_8),
        ];
        for (text, encoding) in cases {
            for padding in [String::new(), "line\n".repeat(30_000), "a,".repeat(32_767)] {
                let bytes = [padding.as_bytes(), &encoding.encode(text).0].concat();
                assert_eq!(detect_encoding(&bytes[..]).unwrap(), encoding, "{text} after {} bytes", padding.len());
            }
        }
    }

    #[test]
    fn later_invalid_bytes_do_not_change_utf8() {
        for bytes in [&b"caf\xc3\xa9\nbroken \xff\n"[..], b"caf\xc3\xa9 th\xc3"] {
            assert_eq!(detect_encoding(bytes).unwrap(), UTF_8);
        }
    }
}
