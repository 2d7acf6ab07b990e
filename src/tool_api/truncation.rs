//! Shortens the parts of a result to fit `result_bytes`. Sizes are those of the text inside a JSON string.

/// A part of a result that can be shortened.
pub trait Truncatable {
    fn json_size(&self) -> usize;

    /// Shortens it to at most `max_bytes`, but never to nothing, so that paging always advances.
    fn truncate_to(&mut self, max_bytes: usize);
}

/// Where a text may be cut. If the preferred kind does not fit, the next finer one is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Boundary {
    Character,
    Line,
    /// A blank line outside fenced code, if cutting there keeps a quarter of what fits.
    MarkdownBlock,
}

fn measure_escaped_byte(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 8 | 12 => 2,
        0..0x20 => 6,
        _ => 1,
    }
}

pub fn measure_escaped(text: &str) -> usize {
    text.bytes().map(measure_escaped_byte).sum()
}

fn count_fitting(bytes: impl Iterator<Item = u8>, max_bytes: usize) -> usize {
    let mut used_bytes = 0;
    let fitting = bytes.take_while(|&byte| {
        used_bytes += measure_escaped_byte(byte);
        used_bytes <= max_bytes
    });
    fitting.count()
}

/// The end of the longest prefix of `text` that fits and ends at a `boundary`. It has at least one character.
pub fn find_prefix_end(text: &str, max_bytes: usize, boundary: Boundary) -> usize {
    let fitting_end = text.floor_char_boundary(count_fitting(text.bytes(), max_bytes)).max(text.ceil_char_boundary(1));
    if fitting_end == text.len() || boundary == Boundary::Character {
        return fitting_end;
    }
    let Some(newline) = text[..fitting_end].rfind('\n') else { return fitting_end };
    let block_end = if boundary == Boundary::MarkdownBlock { find_last_block_end(&text[..=newline]) } else { 0 };
    if block_end * 4 >= fitting_end { block_end } else { newline + 1 }
}

/// 0 if `lines` has no blank line outside fenced code.
fn find_last_block_end(lines: &str) -> usize {
    let (mut position, mut block_end, mut is_in_code) = (0, 0, false);
    for line in lines.split_inclusive('\n') {
        position += line.len();
        is_in_code ^= line.trim_start().starts_with("```");
        if line == "\n" && !is_in_code {
            block_end = position;
        }
    }
    block_end
}

/// The start of the longest suffix of `text` that fits and starts a line, or else of the end of its last line.
pub fn find_suffix_start(text: &str, max_bytes: usize) -> usize {
    let last_character = text.floor_char_boundary(text.len().saturating_sub(1));
    let start = text.ceil_char_boundary(text.len() - count_fitting(text.bytes().rev(), max_bytes)).min(last_character);
    if start == 0 {
        return 0;
    }
    memchr::memchr(b'\n', &text.as_bytes()[start - 1..text.len() - 1]).map_or(start, |newline| start + newline)
}

/// Gives each part an equal share of `total_bytes`, and what a small part leaves to the larger ones.
pub(super) fn distribute_budget(parts: Vec<&mut dyn Truncatable>, mut total_bytes: usize) {
    /// The `next` of a smaller part would take what truncating it saves.
    const MIN_TRUNCATABLE_BYTES: usize = 80;
    let mut parts: Vec<_> = parts.into_iter().map(|part| (part.json_size(), part)).collect();
    parts.sort_by_key(|(size, _)| *size);
    for (remaining_count, (size, part)) in (1..=parts.len()).rev().zip(parts) {
        let share = total_bytes / remaining_count;
        if size > share.max(MIN_TRUNCATABLE_BYTES) {
            part.truncate_to(share);
        }
        total_bytes = total_bytes.saturating_sub(part.json_size());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefix_ends_at_the_coarsest_boundary_that_fits() {
        let text = "intro text\n\n```\na\n\nb\n```\nend";
        let get_prefix = |max_bytes, boundary| &text[..find_prefix_end(text, max_bytes, boundary)];
        assert_eq!(get_prefix(25, Boundary::MarkdownBlock), "intro text\n\n");
        assert_eq!(get_prefix(25, Boundary::Line), "intro text\n\n```\na\n\n");
        assert_eq!(get_prefix(5, Boundary::Line), "intro");
        assert_eq!(get_prefix(0, Boundary::Character), "i");
        assert_eq!(get_prefix(100, Boundary::MarkdownBlock), text);
    }

    #[test]
    fn suffix_starts_a_line_if_one_fits() {
        let text = "first\nsecond é\n";
        for (max_bytes, expected) in [(100, text), (13, "second é\n"), (5, " é\n"), (3, "\n"), (0, "\n")] {
            assert_eq!(&text[find_suffix_start(text, max_bytes)..], expected);
        }
    }
}
