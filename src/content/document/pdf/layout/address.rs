//! Recognizes postal addresses, which are set side by side like the columns of a table.

use super::fragment::Fragment;

const MAX_LINE_COUNT: usize = 10;
const MAX_POSTAL_LINE_WORD_COUNT: usize = 7;

/// True if the leftmost of `fragments`, which are sorted from the top, are the closely set lines of one address.
pub fn is_address(fragments: &[&Fragment]) -> bool {
    let left_edge = fragments.iter().map(|fragment| fragment.rect.x0).fold(f64::MAX, f64::min);
    let lines: Vec<&Fragment> =
        fragments.iter().copied().filter(|fragment| fragment.rect.x0 < left_edge + fragment.size).collect();
    let postal_line_count = lines.iter().filter(|line| has_postal_code(line)).count();
    let Some(postal_index) = lines.iter().rposition(|line| has_postal_code(line)) else { return false };
    let is_closely_set = lines[postal_index.saturating_sub(2)..=postal_index]
        .array_windows()
        .all(|[a, b]| b.rect.y0 - a.rect.y1 < 0.7 * b.size);
    let has_house_number = lines[..postal_index].iter().any(|line| line.iter_characters().any(|c| c.is_ascii_digit()));
    let has_amounts = fragments.iter().any(|fragment| fragment.is_amount());
    postal_index >= 2
        && postal_line_count <= 2
        && lines.len() <= MAX_LINE_COUNT
        && is_closely_set
        && has_house_number
        && !has_amounts
}

/// True for a short line with a word and a code, as in `D-63571 Gelnhausen`, `WA 98109-5210`, `1010 Wien` or `Leeds LS1 4AP`.
pub fn has_postal_code(line: &Fragment) -> bool {
    if line.spans.len() > MAX_POSTAL_LINE_WORD_COUNT {
        return false;
    }
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let words = || line.spans.iter().map(|span| span.text.trim_end_matches(','));
    let has_long_code =
        words().flat_map(|word| word.split('-')).any(|part| (5..=6).contains(&part.len()) && is_number(part));
    let starts_with_code = line.spans.len() <= 3
        && matches!(
            line.spans[0].text.as_bytes(),
            [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', b'-', _, _, b'0'..=b'9']
        );
    let ends_with_code =
        words().next_back().is_some_and(|word| matches!(word.as_bytes(), [b'0'..=b'9', b'A'..=b'Z', b'A'..=b'Z']));
    (has_long_code || starts_with_code || ends_with_code)
        && words().any(|word| word.chars().filter(|c| c.is_alphabetic()).count() >= 3)
}
