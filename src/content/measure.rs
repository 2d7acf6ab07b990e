//! Counts of a whole file: lines, words, line endings, and its hash.

use std::io::Read;

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Buffer, RawContent, TextSource, count_newlines};
use crate::base::{Deadline, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LineEndings {
    Lf,
    Crlf,
    Cr,
    Mixed,
}

pub struct TextCounts {
    pub lines: u64,
    pub words: u64,
    pub line_endings: Option<LineEndings>,
}

/// Words are what ASCII white space separates, as for `wc -w`. The Markdown marks of a document are not words.
pub fn count_text(source: &TextSource, deadline: &Deadline) -> Result<TextCounts> {
    let is_space = |byte: u8| (byte == b' ') | (byte.wrapping_sub(9) < 5);
    let (mut newlines, mut crlfs, mut words, mut last) = (0, 0, 0, b'\n');
    let mut chunks = source.read_unredacted_chunks(deadline);
    while let Some(chunk) = chunks.next_bounded()? {
        let text = chunk.unredacted();
        let bytes @ [.., last_byte] = text.as_bytes() else { continue };
        let starts_word = |before: u8, byte: u8| is_space(before) & !is_space(byte);
        let ends_crlf = |before: u8, byte: u8| (before == b'\r') & (byte == b'\n');
        newlines += count_newlines(text);
        words += count_pairs(last, bytes, starts_word);
        if last == b'\r' || text.contains('\r') {
            crlfs += count_pairs(last, bytes, ends_crlf);
        }
        last = *last_byte;
    }
    if let Some(document) = &source.document {
        words -= document.text.split_ascii_whitespace().filter(|word| is_markdown_mark(word)).count() as u64;
    }
    let line_endings = match crlfs {
        _ if newlines == 0 || source.document.is_some() => None,
        _ if source.lines_end_in_cr => Some(LineEndings::Cr),
        0 => Some(LineEndings::Lf),
        _ if crlfs == newlines => Some(LineEndings::Crlf),
        _ => Some(LineEndings::Mixed),
    };
    Ok(TextCounts { lines: newlines + u64::from(last != b'\n'), words, line_endings })
}

fn is_markdown_mark(word: &str) -> bool {
    word.bytes().all(|byte| b"#|->`".contains(&byte))
}

/// Sums in bytes, a short run at a time, which the compiler turns into vector code.
fn count_pairs(before: u8, bytes: &[u8], test: impl Fn(u8, u8) -> bool) -> u64 {
    let runs = bytes.chunks(192).zip(bytes[1..].chunks(192));
    let in_run =
        |(left, right): (&[u8], &[u8])| left.iter().zip(right).fold(0u8, |sum, (&a, &b)| sum + u8::from(test(a, b)));
    u64::from(test(before, bytes[0])) + runs.map(|run| u64::from(in_run(run))).sum::<u64>()
}

/// The SHA-256 of `bytes` and the result of `work`. Unless the file is in memory, they run on two threads.
pub fn hash_alongside<T>(
    bytes: &RawContent,
    deadline: &Deadline,
    work: impl FnOnce() -> Result<T>,
) -> Result<(String, T)> {
    if bytes.as_slice().is_some() {
        return Ok((compute_sha256(bytes, deadline)?, work()?));
    }
    std::thread::scope(|scope| {
        let hashing = scope.spawn(|| compute_sha256(bytes, deadline));
        let result = work();
        Ok((hashing.join().expect("hashing panicked")?, result?))
    })
}

fn compute_sha256(bytes: &RawContent, deadline: &Deadline) -> Result<String> {
    let (mut hasher, mut reader, mut buffer) = (Sha256::new(), bytes.reader(), Buffer::acquire());
    while let chunk @ [_, ..] = buffer.fill_from(&mut reader)? {
        deadline.check()?;
        hasher.update(chunk);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Cameras put a thumbnail and other data before the size, so the first bytes are not always enough.
pub fn read_image_size(bytes: &RawContent) -> Option<imagesize::ImageSize> {
    imagesize::blob_size(bytes.head()).ok().or_else(|| {
        let mut start = Vec::new();
        bytes.reader().take(64_000_000).read_to_end(&mut start).ok()?;
        imagesize::blob_size(&start).ok()
    })
}
