//! Truncates a long line for display as a hit.

use crate::content::secrets::expand_placeholders;

/// A longer line is truncated around its match.
const MAX_SHOWN_BYTES: usize = 300;

/// The line, or if it is long the part around byte `focus`, with an ellipsis at each cut.
pub fn truncate_around(line: &str, focus: usize) -> String {
    let start = line
        .floor_char_boundary(focus.saturating_sub(MAX_SHOWN_BYTES / 3).min(line.len().saturating_sub(MAX_SHOWN_BYTES)));
    let end = line.ceil_char_boundary(start + MAX_SHOWN_BYTES);
    let mark = |is_truncated: bool| if is_truncated { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), expand_placeholders(&line[start..end]), mark(end < line.len()))
}
