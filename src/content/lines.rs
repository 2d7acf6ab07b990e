//! Ranges of lines, read with no more work than the range needs.

use std::io::Read;

use super::chunks::is_continuation;
use super::secrets::Replacement;
use super::{ChunkReader, TextSource, count_newlines, find_start_of_last_lines};
use crate::base::{Deadline, Result};

/// In a longer text, lines are counted only if the count was requested.
const MAX_QUICK_COUNT_BYTES: u64 = 32_000_000;

/// Some text, from a known position onwards.
#[derive(Default)]
pub struct LineSlice {
    pub text: String,
    /// The byte limit was reached before the requested number of lines.
    pub is_truncated: bool,
    /// Nothing follows it.
    pub is_last: bool,
}

/// A last line without a newline counts.
pub fn count_lines(source: &TextSource, deadline: &Deadline) -> Result<u64> {
    let count_part = |mut chunks: ChunkReader| {
        let (mut newlines, mut is_unterminated) = (0, false);
        while let Some(chunk) = chunks.next_bounded()? {
            let text = chunk.unredacted();
            newlines += count_newlines(text);
            is_unterminated = !text.ends_with('\n');
        }
        Ok(newlines + u64::from(is_unterminated))
    };
    source.map_partitions(deadline, count_part).into_iter().sum()
}

/// The number of lines, unless that takes a long scan.
pub fn count_lines_if_quick(source: &TextSource, deadline: &Deadline) -> Option<u64> {
    let inflation = if source.is_gzip() { 50 } else { 1 };
    let is_quick = source.document.is_some() || source.bytes.size() <= MAX_QUICK_COUNT_BYTES / inflation;
    if is_quick { count_lines(source, deadline).ok() } else { None }
}

/// Skips `skip_lines` lines and then `skip_chars` characters of the next, and takes `lines` lines or `max_bytes`.
pub fn read_lines(
    mut chunks: ChunkReader,
    mut skip_lines: u64,
    mut skip_chars: usize,
    mut lines: u64,
    max_bytes: usize,
) -> Result<LineSlice> {
    let mut slice = LineSlice::default();
    loop {
        let chunk = match chunks.next_bounded() {
            Ok(Some(chunk)) => chunk,
            Ok(None) => return Ok(LineSlice { is_last: true, ..slice }),
            // The requested lines are complete. A later read reports this failure.
            Err(_) if lines == 0 => return Ok(slice),
            Err(error) => return Err(error),
        };
        let remaining_bytes = max_bytes.saturating_sub(slice.text.len());
        let ((start, lines_left_to_skip), mut text) = chunk.scan(Replacement::Marker, |text, probe| {
            let mut lines_left_to_skip = skip_lines;
            let start = take_lines(text, &mut lines_left_to_skip);
            if start < text.len() {
                let max_bytes = remaining_bytes.saturating_add(skip_chars.saturating_mul(char::MAX_LEN_UTF8));
                let end = text.ceil_char_boundary(start.saturating_add(max_bytes));
                probe.check_lines(start..start + take_lines(&text[start..end], &mut lines.clone()));
            }
            (start, lines_left_to_skip)
        });
        (text, skip_lines) = (&text[start..], lines_left_to_skip);
        if skip_chars > 0 {
            let line = &text[..text.find('\n').unwrap_or(text.len())];
            let skipped = line.char_indices().nth(skip_chars).map_or(line.len(), |(index, _)| index);
            skip_chars = if skipped < text.len() { 0 } else { skip_chars - line.chars().count() };
            text = &text[skipped..];
        }
        let remaining_bytes = text.ceil_char_boundary(remaining_bytes);
        let taken_bytes = take_lines(&text[..remaining_bytes], &mut lines);
        slice.text.push_str(&text[..taken_bytes]);
        if taken_bytes < text.len() {
            return Ok(LineSlice { is_truncated: lines > 0, ..slice });
        }
    }
}

/// The length of the first `lines` lines of `text`, which are deducted from `lines`.
fn take_lines(text: &str, lines: &mut u64) -> usize {
    let Some(before_last) = lines.checked_sub(1) else { return 0 };
    let available = count_newlines(text);
    if available < *lines {
        *lines -= available;
        return text.len();
    }
    *lines = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).nth(before_last as usize).map_or(text.len(), |index| index + 1)
}

/// Chunks that include the last `lines` lines of a seekable source, and how many lines they have before those.
/// `None` if the source has no more lines than that.
pub fn seek_last_lines<'a>(
    source: &'a TextSource,
    lines: u64,
    deadline: &'a Deadline,
) -> Result<Option<(ChunkReader<'a>, u64)>> {
    let Some(start) = seek_back(source, lines, 0, deadline)? else { return Ok(None) };
    let (boundary, extra_lines) = source.find_boundary(start)?;
    Ok(Some((source.read_chunks_in(boundary..source.bytes.size(), deadline), extra_lines)))
}

/// Where the last `lines` lines start, if that is after `min_offset`.
fn seek_back(source: &TextSource, mut lines: u64, min_offset: u64, deadline: &Deadline) -> Result<Option<u64>> {
    // A newline at the very end starts no line.
    let mut end = source.bytes.size().saturating_sub(1);
    let mut window = Vec::new();
    let mut step = 8 * 1024;
    while end > min_offset {
        deadline.check()?;
        let start = end.saturating_sub(step).max(min_offset);
        window.clear();
        window.reserve((end - start) as usize);
        source.bytes.range(start..end).read_to_end(&mut window)?;
        for newline in memchr::memrchr_iter(b'\n', &window) {
            lines -= 1;
            if lines == 0 {
                return Ok(Some(start + newline as u64 + 1));
            }
        }
        (end, step) = (start, (step * 2).min(1 << 18));
    }
    Ok(None)
}

/// The last `lines` lines or, if they are longer than `max_bytes`, a little more than that of their end.
pub fn read_last_lines(source: &TextSource, lines: u64, max_bytes: usize, deadline: &Deadline) -> Result<String> {
    if !source.is_seekable() {
        return keep_last_lines(source.read_chunks(deadline), lines, max_bytes);
    }
    let size = source.bytes.size();
    // Far enough back that a decoder which starts inside a character has recovered by the part that is kept.
    let mut window_bytes = 2 * max_bytes as u64 + 1024;
    loop {
        let min_offset = size.saturating_sub(window_bytes);
        let line_start = seek_back(source, lines, min_offset, deadline)?;
        let mut start = line_start.unwrap_or(min_offset);
        if start == min_offset && min_offset > 0 {
            let mut first = Vec::new();
            source.bytes.range(start..start + 3).read_to_end(&mut first)?;
            start += first.iter().take_while(|&&byte| is_continuation(byte)).count() as u64;
        }
        let (boundary, _) = source.find_boundary(start)?;
        let text = keep_last_lines(source.read_chunks_in(boundary..size, deadline), lines, max_bytes)?;
        // Redaction can shrink the window to less than `max_bytes`, and a fragment would then pass for the start.
        if line_start.is_some() || min_offset == 0 || text.len() > max_bytes {
            return Ok(text);
        }
        window_bytes *= 4;
    }
}

fn keep_last_lines(mut chunks: ChunkReader, lines: u64, max_bytes: usize) -> Result<String> {
    let find_kept_start = |text: &str| text.floor_char_boundary(text.len().saturating_sub(max_bytes + 8));
    let mut kept = String::new();
    while let Some(chunk) = chunks.next_bounded()? {
        let (start, text) = chunk.scan(Replacement::Marker, |text, probe| {
            let start = find_kept_start(text);
            probe.check_lines(start..text.len());
            start
        });
        kept.push_str(&text[start..]);
        kept.drain(..find_kept_start(&kept));
    }
    // Without its last character, the last line is unterminated whether or not the text ends in a newline.
    let body = &kept[..kept.floor_char_boundary(kept.len().saturating_sub(1))];
    let start = find_start_of_last_lines(body, lines as usize - 1);
    Ok(kept.split_off(start))
}
