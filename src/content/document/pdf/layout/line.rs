//! A row of text outside tables, with the properties that decide which block it belongs to.

use hayro::kurbo::Rect;

use super::inline::format_line;
use super::markers::shorten_dot_leaders;
use super::row::Row;
use super::span::Span;
use crate::content::document::markdown::{InlineText, TextStyle};
use crate::content::document::pdf::content::{Style, is_cjk, is_right_to_left};

/// A gap of this width inside a line is a tab stop, and not a stretched space.
const MIN_TAB_WIDTH: f64 = 2.5;

pub struct Line<'r> {
    pub row: &'r Row,
    pub text: String,
    pub rect: Rect,
    /// The size and style of most characters.
    pub size: f64,
    pub style: Style,
    /// True if nearly all the letters and digits have that style's font and colour.
    pub is_uniform: bool,
    pub has_tab: bool,
}

impl<'r> Line<'r> {
    pub fn new(row: &'r Row) -> Self {
        let words = || iter_spans(row).filter(|span| span.text.contains(char::is_alphanumeric));
        let dominant = find_majority_span(words()).unwrap_or(&row.fragments[0].spans[0]);
        let (mut total_length, mut deviating_length) = (0, 0);
        for span in words().filter(|span| span.size > 0.75 * dominant.size) {
            total_length += span.text.len();
            if span.style.is_bold != dominant.style.is_bold || span.style.is_monospace != dominant.style.is_monospace {
                deviating_length += span.text.len();
            }
        }
        let has_tab = row.iter_gaps().any(|(x0, x1)| x1 - x0 > MIN_TAB_WIDTH * row.size);
        // Small capitals are smaller than the line that they are in.
        let is_capitals = !dominant.text.contains(char::is_lowercase);
        let size = if is_capitals { row.size.max(dominant.size) } else { dominant.size };
        let (text, is_uniform) =
            (shorten_dot_leaders(format_line(&row.fragments)), deviating_length * 10 <= total_length);
        Self { row, text, rect: row.rect, size, style: dominant.style, is_uniform, has_tab }
    }

    pub fn is_bold(&self) -> bool {
        self.style.is_bold && self.is_uniform
    }

    pub fn is_monospace(&self) -> bool {
        self.style.is_monospace && self.is_uniform
    }

    pub fn ends_sentence(&self) -> bool {
        self.text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', ':', '。', '：'])
    }

    /// The room in points that the start of this line would have needed at the end of the previous one.
    pub fn measure_first_word(&self) -> f64 {
        if self.text.starts_with(is_cjk) {
            return 2.0 * self.size;
        }
        let spans = &self.row.fragments[0].spans;
        let word_end = spans.array_windows().find(|[left, right]| left.is_separated_from(right));
        let x1 = word_end.map_or(self.row.fragments[0].rect.x1, |[left, _]| left.x1);
        x1 - self.rect.x0 + 0.3 * self.size
    }

    /// The text with the spaces that put each word in its column, counted from `left_margin`.
    pub fn format_as_code(&self, left_margin: f64) -> String {
        const MAX_SPACE_COUNT: f64 = 120.0;
        let first = &self.row.fragments[0].spans[0];
        if first.is_mirrored || self.text.contains(is_right_to_left) {
            return self.text.clone();
        }
        let pitch =
            ((first.x1 - first.x0) / first.text.chars().count() as f64).clamp(0.4 * first.size, 0.7 * first.size);
        let mut code = InlineText::default();
        let mut previous: Option<&Span> = None;
        for span in iter_spans(self.row) {
            let gap = span.x0 - previous.map_or(left_margin, |previous| previous.x1);
            let min_count =
                f64::from(previous.is_some_and(|previous| previous.is_separated_from(span)) && gap > 0.3 * pitch);
            let style = TextStyle { is_hidden: span.style.is_hidden, ..TextStyle::default() };
            code.push(&" ".repeat((gap / pitch).round().clamp(min_count, MAX_SPACE_COUNT) as usize), style);
            code.push(&span.text, style);
            previous = Some(span);
        }
        code.into_string()
    }

    /// True if the line has no marks, which a code block would lose.
    pub fn is_plain(&self) -> bool {
        !iter_spans(self.row).any(|span| span.is_struck_out)
    }
}

fn iter_spans(row: &Row) -> impl Iterator<Item = &Span> {
    row.fragments.iter().flat_map(|fragment| &fragment.spans)
}

/// The Boyer-Moore majority vote, weighted by length.
fn find_majority_span<'s>(spans: impl Iterator<Item = &'s Span>) -> Option<&'s Span> {
    let mut leader: Option<&Span> = None;
    let mut lead = 0;
    for span in spans {
        let length = span.text.len();
        if leader.is_some_and(|leader| leader.style == span.style && (leader.size - span.size).abs() < 0.1) {
            lead += length;
        } else if length > lead {
            (leader, lead) = (Some(span), length - lead);
        } else {
            lead -= length;
        }
    }
    leader
}
