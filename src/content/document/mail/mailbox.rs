//! Splits an mbox file into its messages.

use std::borrow::Cow;

use memchr::memmem;

use super::detection::{measure_separator, strip_byte_order_mark};

/// The messages without their separator lines. Text before the first separator counts as a message.
pub fn split_messages(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let bytes = strip_byte_order_mark(bytes);
    let candidates = std::iter::once(0).chain(memmem::find_iter(bytes, b"\nFrom ").map(|index| index + 1));
    let separators = candidates.filter_map(move |start| Some(start..start + measure_separator(&bytes[start..])?));
    let mut message_start = 0;
    let messages = separators.chain(std::iter::once(bytes.len()..bytes.len())).map(move |separator| {
        let message = &bytes[message_start..separator.start];
        message_start = separator.end;
        message
    });
    messages.filter(|message| !message.trim_ascii_start().is_empty())
}

/// Removes one `>` from each line that starts with `>From `, `>>From ` and so on.
pub fn unescape_from_lines(message: &[u8]) -> Cow<'_, [u8]> {
    if memmem::find(message, b">From ").is_none() {
        return message.into();
    }
    let mut unescaped = Vec::with_capacity(message.len());
    for line in message.split_inclusive(|&byte| byte == b'\n') {
        let depth = line.iter().take_while(|&&byte| byte == b'>').count();
        let is_escaped = depth > 0 && line[depth..].starts_with(b"From ");
        unescaped.extend_from_slice(&line[usize::from(is_escaped)..]);
    }
    unescaped.into()
}
