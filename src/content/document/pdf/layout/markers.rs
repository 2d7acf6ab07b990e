//! Recognizes list markers, section numbers and caption labels.

use crate::content::document::pdf::content::is_private_use;

const BULLETS: &str = "•◦▪▫■□●○◆◇‣⁃∙·►▶▸➢➤⮚❖★∗";
const CAPTION_LABELS: &[&str] = &[
    "figure", "fig", "table", "tab", "chart", "diagram", "graph", "exhibit", "listing", "source", "sources", "note",
    "notes",
];

pub fn is_list_marker(word: &str) -> bool {
    is_bullet(word) || is_item_number(word)
}

fn is_bullet(word: &str) -> bool {
    let mut characters = word.chars();
    let (Some(character), None) = (characters.next(), characters.next()) else { return false };
    BULLETS.contains(character) || is_private_use(character) || matches!(character, '-' | '–' | '*')
}

/// Matches `1.`, `12)`, `(a)`, `iv.` and `[3]`.
fn is_item_number(word: &str) -> bool {
    let label = match word.as_bytes() {
        [b'(', label @ .., b')'] | [b'[', label @ .., b']'] | [label @ .., b'.' | b')'] => label,
        _ => return false,
    };
    let is_roman = label.iter().all(|byte| b"ivx".contains(byte)) || label.iter().all(|byte| b"IVX".contains(byte));
    let is_letter = matches!(label, [letter] if letter.is_ascii_alphabetic() && *letter != b'x');
    match label.len() {
        1..=3 if label.iter().all(u8::is_ascii_digit) => true,
        1..=4 => (is_roman && word != "[x]") || is_letter,
        _ => false,
    }
}

/// Returns the Markdown marker of a list item, and the text after it.
pub fn split_list_marker(line: &str) -> Option<(&str, &str)> {
    if let Some(text) = line.strip_prefix(|c| BULLETS.contains(c) || is_private_use(c))
        && !text.starts_with(is_private_use)
    {
        return Some(("-", text.trim_start())).filter(|(_, text)| !text.is_empty());
    }
    let (word, text) = line.split_once(' ')?;
    // An asterisk may be the key of a note, so it is kept.
    if word == "*" {
        return Some((word, text));
    }
    if is_bullet(word) { Some(("-", text)) } else { is_item_number(word).then_some((word, text)) }
}

/// Returns the number of levels in the section number that starts `line`: 2 for `4.1 Results` or `B.3 Proofs`.
pub fn count_section_levels(line: &str) -> Option<usize> {
    let (number, title) = line.split_once(' ')?;
    let is_digits = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = number.trim_end_matches('.').split('.');
    let first = parts.next()?;
    let is_appendix = first.len() == 1 && first.starts_with(char::is_uppercase) && number.contains('.');
    let is_roman = first.bytes().all(|byte| b"IVX".contains(&byte)) && number.ends_with('.');
    let is_title = title.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    let is_number = (is_digits(first) || is_appendix || is_roman) && parts.clone().all(is_digits);
    (is_number && is_title).then(|| parts.count() + 1)
}

/// Matches `Figure 3`, `Table A.1` and `Source:`.
pub fn is_caption(line: &str) -> bool {
    let (label, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let number = rest.trim_start_matches(['.', ' ']).split(' ').next().unwrap_or_default();
    let is_numbered = number.contains(|c: char| c.is_ascii_digit()) || is_item_number(number);
    (is_numbered || rest.starts_with(':')) && CAPTION_LABELS.iter().any(|known| label.eq_ignore_ascii_case(known))
}

/// True if `line` has the row of dots that leads to a page number in a table of contents.
pub fn has_dot_leader(line: &str) -> bool {
    line.contains(".....") || line.contains(". . . .") || line.contains("……")
}

/// Shortens each dot leader to five dots.
pub fn shorten_dot_leaders(line: String) -> String {
    if !has_dot_leader(&line) {
        return line;
    }
    let is_leader_part = |character: &char| matches!(character, '.' | ' ');
    let characters: Vec<char> = line.chars().collect();
    let mut shortened = String::new();
    for run in characters.chunk_by(|a, b| is_leader_part(a) == is_leader_part(b)) {
        if run.iter().filter(|&&character| character == '.').count() > 5 {
            shortened.push_str(" ..... ");
        } else {
            shortened.extend(run);
        }
    }
    shortened
}
