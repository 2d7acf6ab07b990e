//! Decides which text a viewer does not show. Text whose visibility is uncertain counts as visible.

use hayro::kurbo::Rect;

use super::model::{Glyph, PageContent, Visibility};

/// The widest gaps, in ems, inside a word and inside a line.
const MAX_LETTER_GAP: f64 = 0.15;
const MAX_WORD_GAP: f64 = 1.0;

/// Sets `Style::is_hidden`, and moves the lines that are wholly hidden from `glyphs` to `hidden_glyphs`.
pub fn separate_hidden_text(content: &mut PageContent) {
    if content.glyphs.iter().all(|glyph| glyph.visibility == Visibility::Visible) {
        return;
    }
    let mut glyphs = std::mem::take(&mut content.glyphs);
    reveal_cropped_words(&mut glyphs);
    let mut previous: Option<Glyph> = None;
    for run in glyphs.chunk_by_mut(|a, b| a.visibility == b.visibility && is_adjacent(a, b, MAX_WORD_GAP)) {
        let is_hidden = is_run_hidden(run, previous.as_ref(), content);
        run.iter_mut().for_each(|glyph| glyph.style.is_hidden = is_hidden);
        previous = run.last().copied().filter(|glyph| glyph.visibility == Visibility::Visible);
    }
    for line in glyphs.chunk_by(|a, b| is_adjacent(a, b, MAX_WORD_GAP)) {
        let mut characters = line.iter().filter(|glyph| glyph.character != ' ').peekable();
        if characters.peek().is_some() && characters.all(|glyph| glyph.style.is_hidden) {
            content.hidden_glyphs.extend(line);
        } else {
            content.glyphs.extend(line);
        }
    }
    // The label is applied to each block as a whole.
    content.hidden_glyphs.iter_mut().for_each(|glyph| glyph.style.is_hidden = false);
}

/// True if `clip` has the size of `page` and adjoins its left or right edge. A layout program that exports a spread as
/// single pages draws both on each, so the text in `clip` is a copy of another page's, and is not read again.
pub fn is_facing_page(clip: Rect, page: Rect) -> bool {
    let is_near = |a: f64, b: f64| (a - b).abs() < 1.0;
    let has_page_size = is_near(clip.width(), page.width()) && is_near(clip.height(), page.height());
    has_page_size && (is_near(clip.x0, page.x1) || is_near(clip.x1, page.x0))
}

/// Keeps a word that the edge of the page cuts in one piece.
fn reveal_cropped_words(glyphs: &mut [Glyph]) {
    let is_same_word =
        |a: &Glyph, b: &Glyph| a.character != ' ' && b.character != ' ' && is_adjacent(a, b, MAX_LETTER_GAP);
    for word in glyphs.chunk_by_mut(is_same_word) {
        if word.iter().any(|glyph| glyph.visibility == Visibility::Visible) {
            let cropped = word.iter_mut().filter(|glyph| glyph.visibility == Visibility::OutsidePage);
            cropped.for_each(|glyph| glyph.visibility = Visibility::Visible);
        }
    }
}

/// `previous` is the glyph that is drawn before `run`, if it is visible. It may be a black disc behind a white digit.
fn is_run_hidden(run: &[Glyph], previous: Option<&Glyph>, content: &PageContent) -> bool {
    match run[0].visibility {
        Visibility::Visible => false,
        Visibility::OutsidePage | Visibility::InDisabledLayer => true,
        Visibility::Colorless => {
            let center = run[0].compute_bounds().center();
            let is_on_glyph = previous.is_some_and(|glyph| glyph.compute_bounds().contains(center));
            let last_center = run[run.len() - 1].compute_bounds().center();
            let center_line = Rect::from_points(center, last_center).inflate(1.0, 1.0);
            !(is_on_glyph || content.is_damaged || content.painted_areas.overlaps(center_line))
        }
    }
}

/// True if `next` continues the line of `glyph`, at most `max_gap` ems after it.
fn is_adjacent(glyph: &Glyph, next: &Glyph, max_gap: f64) -> bool {
    let is_level = glyph.angle == next.angle && (glyph.baseline - next.baseline).abs() < 0.5 * glyph.size;
    is_level && (-0.5..max_gap).contains(&((next.x0 - glyph.x1) / glyph.size))
}
