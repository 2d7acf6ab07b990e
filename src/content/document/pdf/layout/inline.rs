//! Formats the text of a line, and joins the lines of a paragraph or cell.

use std::borrow::Borrow;

use super::context::PageContext;
use super::fragment::Fragment;
use super::span::Span;
use crate::content::document::markdown::{InlineText, TextPosition, TextStyle};
use crate::content::document::pdf::content::{is_cjk, is_private_use, is_right_to_left, reorder_bidirectional};

/// Words that end in a hyphen as the first part of a compound far more often than as a syllable.
const COMPOUND_PREFIXES: &[&str] = &["self", "non", "well", "cross", "high", "low", "long", "short", "half", "third"];

/// The text of `fragments`, which are on one line from left to right, in logical order and with its marks.
pub fn format_line(fragments: &[impl Borrow<Fragment>]) -> String {
    let mut pieces: Vec<(&str, TextStyle)> = Vec::new();
    let mut previous: Option<(&Span, TextStyle)> = None;
    let mut is_mirrored = false;
    for (index, fragment) in fragments.iter().map(Borrow::borrow).enumerate() {
        if index > 0 && are_separate_numbers(fragments[index - 1].borrow(), fragment) {
            pieces.push((" | ", TextStyle::default()));
            previous = None;
        }
        for span in &fragment.spans {
            let style = TextStyle {
                is_struck_out: span.is_struck_out,
                position: find_position(span, fragment),
                is_hidden: span.style.is_hidden,
            };
            if let Some((previous_span, previous_style)) = previous
                && previous_span.is_separated_from(span)
            {
                pieces.push((" ", if style == previous_style { style } else { TextStyle::default() }));
            }
            pieces.push((&span.text, style));
            previous = Some((span, style));
            is_mirrored = span.is_mirrored;
        }
    }
    if is_mirrored {
        pieces.reverse();
    }
    if pieces.iter().any(|(text, _)| !text.is_ascii() && text.contains(is_right_to_left)) {
        return format_bidirectional(&pieces);
    }
    let mut line = InlineText::default();
    pieces.into_iter().for_each(|(text, style)| line.push(text, style));
    line.into_string()
}

/// With only a space between them, a quantity of 1 and a price of 278.61 would read as the amount 1 278.61.
fn are_separate_numbers(left: &Fragment, right: &Fragment) -> bool {
    let is_digit = |character: Option<char>| character.is_some_and(|character| character.is_ascii_digit());
    let meet_at_digits = is_digit(left.iter_characters().next_back()) && is_digit(right.iter_characters().next());
    meet_at_digits && right.is_numeric() && right.rect.x0 - left.rect.x1 > right.size
}

/// Only the mark for struck-out text, which is symmetric, survives the reordering.
fn format_bidirectional(pieces: &[(&str, TextStyle)]) -> String {
    let mut line = InlineText::default();
    for &(text, style) in pieces {
        line.push(text, TextStyle { is_struck_out: style.is_struck_out, ..TextStyle::default() });
    }
    reorder_bidirectional(&line.into_string())
}

fn find_position(span: &Span, fragment: &Fragment) -> TextPosition {
    let rise = (fragment.baseline - span.baseline) / fragment.size;
    let is_small = span.size < 0.9 * fragment.size && !fragment.is_rotated;
    match () {
        _ if !is_small || span.style.is_field_value => TextPosition::Baseline,
        _ if rise > 0.2 && !span.text.contains(|c| "•*∗†‡′".contains(c) || is_private_use(c)) => {
            TextPosition::Superscript
        }
        _ if rise < -0.07 => TextPosition::Subscript,
        _ => TextPosition::Baseline,
    }
}

/// Appends the next `line` of a wrapped paragraph to `text`, and undoes its hyphenation.
pub fn append_wrapped_line(text: &mut String, line: &str, context: &PageContext) {
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    if let Some(stem) = last_word.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphanumeric)) {
        if line.starts_with("and ") || line.starts_with("or ") || line.starts_with("und ") {
            text.push(' ');
        } else if is_hyphenation(stem, line, &context.vocabulary) {
            text.pop();
        }
    } else {
        let is_split_url =
            last_word.contains("://") && last_word.ends_with(['/', '_', '=']) && !line.starts_with(char::is_uppercase);
        let is_unspaced = text.ends_with(is_cjk) && line.starts_with(is_cjk);
        let is_closed_dash = last_word.len() > '—'.len_utf8() && last_word.ends_with(['—', '–']);
        if !(text.is_empty() || is_split_url || is_unspaced || is_closed_dash) {
            text.push(' ');
        }
    }
    text.push_str(line);
}

/// False if the hyphen between `stem` and the first word of `line` is part of a compound's spelling.
fn is_hyphenation(stem: &str, line: &str, vocabulary: &str) -> bool {
    let stem = stem.trim_start_matches(|c: char| !c.is_alphanumeric());
    let ending = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_same_case = ending.starts_with(char::is_lowercase) || !stem.contains(char::is_lowercase) && stem.len() > 4;
    if ending.is_empty() || !is_same_case || !stem.chars().all(char::is_alphabetic) || stem.chars().count() < 2 {
        return false;
    }
    let (stem, ending) = (stem.to_lowercase(), ending.to_lowercase());
    let is_on_page = |word: String| vocabulary.contains(&word);
    if is_on_page(format!(" {stem}{ending}")) {
        return true;
    }
    let is_compound = COMPOUND_PREFIXES.contains(&stem.as_str()) && ending.len() > 3;
    !(is_compound || is_on_page(format!("{stem}-{ending}")))
}
