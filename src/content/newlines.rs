//! Finds and counts line ends.

use memchr::{memchr_iter, memrchr_iter};

pub fn count_newlines(text: &str) -> u64 {
    memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// The offset of the last `line_count` terminated lines of `text`. An unterminated line comes on top of them.
pub fn find_start_of_last_lines(text: &str, line_count: usize) -> usize {
    memrchr_iter(b'\n', text.as_bytes()).nth(line_count).map_or(0, |newline| newline + 1)
}
