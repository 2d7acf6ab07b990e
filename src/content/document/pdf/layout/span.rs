//! Joins glyphs into spans: words, or the parts of a word that differ in size, style or baseline.

use std::borrow::Cow;
use std::collections::BTreeMap;

use unicode_normalization::char::{compose, is_combining_mark};

use crate::content::document::pdf::content::{Glyph, Style, is_cjk, is_right_to_left};

/// A wider gap between glyphs is a space. Kerning stays below it, and the tightest justified space above.
const MIN_SPACE_WIDTH: f64 = 0.13;
const MIN_CJK_SPACE_WIDTH: f64 = 0.5;
/// The most combining marks that are reordered for one letter.
const MAX_MARK_COUNT: usize = 8;

#[derive(Clone)]
pub struct Span {
    /// In display order.
    pub text: String,
    pub x0: f64,
    pub x1: f64,
    pub baseline: f64,
    pub size: f64,
    pub style: Style,
    /// The position in drawing order.
    pub sequence: usize,
    /// True if the page draws a space character directly after the span.
    pub has_trailing_space: bool,
    pub is_struck_out: bool,
    /// True if the x coordinates are negated, for a right-to-left page.
    pub is_mirrored: bool,
}

impl Span {
    fn new(glyph: &Glyph, sequence: usize) -> Self {
        let &Glyph { character, x0, x1, baseline, size, style, .. } = glyph;
        let mut text = String::with_capacity(16);
        text.push(character);
        let (has_trailing_space, is_struck_out, is_mirrored) = (false, false, false);
        Self { text, x0, x1, baseline, size, style, sequence, has_trailing_space, is_struck_out, is_mirrored }
    }

    /// True if a space belongs between this span and `next`, which is to its right on the same line.
    pub fn is_separated_from(&self, next: &Self) -> bool {
        let gap = (next.x0 - self.x1) / self.size.max(next.size);
        let (left, right) = if self.is_mirrored { (next, self) } else { (self, next) };
        let is_cjk_pair = left.text.ends_with(is_cjk) && right.text.starts_with(is_cjk);
        let min_width = if is_cjk_pair { MIN_CJK_SPACE_WIDTH } else { MIN_SPACE_WIDTH };
        gap > min_width || gap < -1.0 || left.has_trailing_space
    }
}

/// Returns the spans of each text direction, in drawing order.
pub fn build_spans(glyphs: &[Glyph]) -> BTreeMap<u16, Vec<Span>> {
    let mut spans_by_angle = BTreeMap::<u16, Vec<Span>>::new();
    let mut sequence = 0;
    for run in attach_marks(glyphs).chunk_by(|a, b| a.angle == b.angle) {
        let spans = spans_by_angle.entry(run[0].angle).or_default();
        let mut previous: Option<&Glyph> = None;
        for (index, glyph) in run.iter().enumerate() {
            if glyph.character == ' ' {
                if let Some(span) = spans.last_mut() {
                    span.has_trailing_space |= is_word_space(span, glyph, run.get(index + 1));
                }
                continue;
            }
            if !previous.zip(spans.last_mut()).is_some_and(|(previous, span)| extend_span(span, previous, glyph)) {
                spans.push(Span::new(glyph, sequence));
                sequence += 1;
            }
            previous = Some(glyph);
        }
    }
    spans_by_angle
}

/// Moves each combining mark, which is drawn above or below its letter, to the edge of that letter on its baseline.
fn attach_marks(glyphs: &[Glyph]) -> Cow<'_, [Glyph]> {
    let is_mark = |glyph: &Glyph| {
        glyph.character >= '\u{300}' && is_combining_mark(glyph.character) && glyph.x1 - glyph.x0 < 0.1 * glyph.size
    };
    if !glyphs.iter().any(is_mark) {
        return Cow::Borrowed(glyphs);
    }
    let mut attached: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    let mut previous_base: Option<(usize, &Glyph)> = None;
    for run in glyphs.split_inclusive(|glyph| !is_mark(glyph)) {
        let next_base = run.last().filter(|glyph| !is_mark(glyph));
        for mark in run.iter().filter(|glyph| is_mark(glyph)) {
            let is_near = |base: &Glyph| {
                base.character != ' '
                    && (base.baseline - mark.baseline).abs() < base.size
                    && (base.x0 - mark.x0).abs() < 2.0 * base.size
            };
            let place_at = |base: &Glyph, x: f64| Glyph { character: mark.character, x0: x, x1: x, ..*base };
            // In display order a right-to-left mark precedes its letter.
            let owner = next_base.filter(|base| {
                is_near(base) && is_right_to_left(base.character) && mark.x0 > base.x0 - 0.25 * base.size
            });
            match (owner, previous_base.filter(|(_, base)| is_near(base))) {
                (Some(base), _) => attached.push(place_at(base, base.x0)),
                (None, Some((index, base)))
                    if is_right_to_left(base.character) && attached.len() - index < MAX_MARK_COUNT =>
                {
                    attached.insert(index, place_at(base, base.x0))
                }
                (None, Some((_, base))) => attached.push(place_at(base, base.x1)),
                (None, None) => attached.push(*mark),
            }
        }
        previous_base = next_base.map(|base| (attached.len(), base));
        attached.extend(next_base);
    }
    Cow::Owned(attached)
}

/// Some producers draw a space and then move back over it, or draw it at the start of another line.
fn is_word_space(span: &Span, space: &Glyph, next: Option<&Glyph>) -> bool {
    let is_adjacent =
        (space.x0 - span.x1).abs() < span.size / 2.0 && (space.baseline - span.baseline).abs() < span.size;
    let is_covered = next.is_some_and(|next| {
        next.character != ' ' && space.x1 - space.x0 > 0.1 * span.size && (next.x0 - span.x1).abs() < 0.03 * span.size
    });
    is_adjacent && !is_covered
}

/// Returns false if `glyph` starts a new span. `previous` is the last glyph of `span`.
fn extend_span(span: &mut Span, previous: &Glyph, glyph: &Glyph) -> bool {
    let (size, baseline_shift) = (span.size, (glyph.baseline - previous.baseline).abs());
    let overlap = previous.x1.min(glyph.x1) - previous.x0.max(glyph.x0);
    if overlap > 0.0
        && overlap > 0.5 * (glyph.x1 - glyph.x0).min(previous.x1 - previous.x0)
        && baseline_shift < 0.5 * size
    {
        // A second copy with a small offset imitates a bold weight or a shadow.
        let is_copy = glyph.character == previous.character && (glyph.x0 - previous.x0).abs() < 0.08 * size;
        if is_copy || add_accent(span, glyph) {
            span.style.is_hidden &= glyph.style.is_hidden;
            span.x1 = span.x1.max(glyph.x1);
            return true;
        }
    }
    let gap = (glyph.x0 - span.x1) / size;
    let is_adjacent = gap < MIN_SPACE_WIDTH && (gap > -0.3 || glyph.x0 >= previous.x0 - 0.01 * size);
    let is_same_run =
        baseline_shift < 0.1 * size && (glyph.size - size).abs() < 0.05 * size && glyph.style == span.style;
    let is_continued = is_adjacent && is_same_run && glyph.x1 >= span.x0 && !span.has_trailing_space;
    if is_continued {
        span.text.push(glyph.character);
        span.x1 = span.x1.max(glyph.x1);
    }
    is_continued
}

/// TeX draws an accented letter as two overlapping glyphs. Returns true if `glyph` was composed with the last one.
fn add_accent(span: &mut Span, glyph: &Glyph) -> bool {
    let Some(last) = span.text.chars().next_back() else { return false };
    let compose_pair =
        |letter, accent| compose(if letter == 'ı' { 'i' } else { letter }, get_combining_accent(accent)?);
    let Some(composed) = compose_pair(glyph.character, last).or_else(|| compose_pair(last, glyph.character)) else {
        return false;
    };
    span.text.pop();
    span.text.push(composed);
    span.x0 = span.x0.min(glyph.x0);
    true
}

fn get_combining_accent(accent: char) -> Option<char> {
    Some(match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' | '^' => '\u{302}',
        '˜' | '~' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}
