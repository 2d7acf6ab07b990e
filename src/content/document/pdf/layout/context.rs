//! The properties of a whole page against which its blocks are judged.

use foldhash::HashMap;
use hayro::kurbo::Rect;

use super::fragment::Fragment;
use super::span::Span;
use crate::content::document::pdf::content::{Graphics, Style};

/// The share of the page's height, at its top and at its bottom, where running headers and footers are.
const MARGIN_SHARE: f64 = 0.1;
/// The same for a page whose type area is smaller than usual.
const WIDE_MARGIN_SHARE: f64 = 0.16;

pub struct PageContext {
    pub bounds: Rect,
    /// The bounds of all the text.
    pub text_bounds: Rect,
    pub graphics: Graphics,
    /// The size and style that most of the running text has.
    pub body_size: f64,
    pub body_style: Style,
    /// True if the page is prose in a monospace font, where that font does not indicate code.
    pub is_typewritten: bool,
    /// The words of the page in lower case, each between spaces. Empty if no line ends in a hyphen.
    pub vocabulary: String,
}

impl PageContext {
    pub fn new(fragments: &[Fragment], graphics: Graphics, bounds: Rect) -> Self {
        let text_bounds = fragments.iter().map(|fragment| fragment.rect).reduce(|a, b| a.union(b)).unwrap_or(bounds);
        let (body_size, body_style) = find_body_style(fragments);
        Self {
            bounds,
            text_bounds,
            graphics,
            body_size,
            body_style,
            is_typewritten: body_style.is_monospace && is_typewritten(fragments),
            vocabulary: collect_vocabulary(fragments),
        }
    }

    /// True if `rect` is the first or last line of the page, and is where a running header or footer would be.
    pub fn is_in_margin(&self, rect: Rect) -> bool {
        let has_wide_margins = self.text_bounds.width() < 0.7 * self.bounds.width();
        let margin = self.bounds.height() * if has_wide_margins { WIDE_MARGIN_SHARE } else { MARGIN_SHARE };
        let is_header = rect.y1 < self.bounds.y0 + margin && rect.y0 < self.text_bounds.y0 + self.body_size;
        let is_footer = rect.y0 > self.bounds.y1 - margin && rect.y1 > self.text_bounds.y1 - self.body_size;
        is_header || is_footer
    }

    /// True if `rect` has curves or diagonals that are larger than a tick or an icon, as a chart has.
    pub fn has_drawing_in(&self, rect: Rect) -> bool {
        self.graphics.shapes.iter().any(|shape| {
            let is_large = shape.size().min_side() > 2.5 * self.body_size;
            is_large && shape.intersect(rect).area() > 0.5 * shape.area() && shape.area() < 0.8 * rect.area()
        })
    }
}

/// Returns the size and style of most characters, and counts those of running text several times.
fn find_body_style(fragments: &[Fragment]) -> (f64, Style) {
    let mut weights = HashMap::<_, (usize, &Span)>::default();
    for (weight, span) in fragments.iter().flat_map(weigh_spans) {
        weights.entry((span.style.font_id, (span.size * 2.0).round() as u32)).or_insert((0, span)).0 += weight;
    }
    // Footnotes and tables can outweigh the body, which is then the largest of the frequent styles.
    let max_weight = weights.values().map(|&(weight, _)| weight).max().unwrap_or(0);
    let frequent = weights.into_values().filter(|&(weight, _)| weight * 5 >= max_weight * 2);
    let body =
        frequent.max_by_key(|&(weight, span)| (!span.style.is_bold, span.size.round() as u32, weight, span.sequence));
    body.map_or((1.0, Style::default()), |(_, span)| (span.size, span.style))
}

fn weigh_spans(fragment: &Fragment) -> impl Iterator<Item = (usize, &Span)> {
    let factor = if fragment.rect.width() > 18.0 * fragment.size { 3 } else { 1 };
    fragment.spans.iter().map(move |span| (span.text.len() * factor, span))
}

fn collect_vocabulary(fragments: &[Fragment]) -> String {
    if !fragments.iter().any(|fragment| fragment.iter_characters().next_back() == Some('-')) {
        return String::new();
    }
    let mut vocabulary = String::from(" ");
    for span in fragments.iter().flat_map(|fragment| &fragment.spans) {
        vocabulary.extend([span.text.trim_matches(|c: char| !c.is_alphanumeric() && c != '-'), " "]);
    }
    vocabulary.to_lowercase()
}

fn is_typewritten(fragments: &[Fragment]) -> bool {
    let (mut total_count, mut proportional_count, mut symbol_count) = (0, 0, 0);
    for span in fragments.iter().flat_map(|fragment| &fragment.spans) {
        total_count += span.text.len();
        proportional_count += if span.style.is_monospace { 0 } else { span.text.len() };
        symbol_count += span.text.matches(|c| "{}[]()<>=;_\\#".contains(c)).count();
    }
    proportional_count * 10 < total_count && symbol_count * 40 < total_count
}
