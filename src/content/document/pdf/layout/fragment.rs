//! Joins spans into fragments: the parts of a line between wide gaps, such as a cell or the line of one column.

use hayro::kurbo::{Affine, Rect};

use super::markers::is_list_marker;
use super::span::Span;

/// A wider gap ends a fragment. Numbers in a dense table stand closer than words in a justified line.
const MAX_WORD_GAP: f64 = 0.85;
const MAX_NUMBER_GAP: f64 = 0.55;
const MAX_MARKER_GAP: f64 = 3.5;
const MAX_JUSTIFIED_GAP: f64 = 5.0;
const ASCENT: f64 = 0.8;
const DESCENT: f64 = 0.2;

#[derive(Clone)]
pub struct Fragment {
    /// From left to right, and never empty.
    pub spans: Vec<Span>,
    pub rect: Rect,
    /// The baseline and size of the largest text.
    pub baseline: f64,
    pub size: f64,
    pub is_rotated: bool,
}

impl Fragment {
    pub fn new(span: Span) -> Self {
        let (baseline, size) = (span.baseline, span.size);
        let rect = Rect::new(span.x0, baseline - ASCENT * size, span.x1, baseline + DESCENT * size);
        Self { spans: vec![span], rect, baseline, size, is_rotated: false }
    }

    pub fn count_characters(&self) -> usize {
        self.spans.iter().map(|span| span.text.chars().count()).sum()
    }

    pub fn get_sequence(&self) -> usize {
        self.spans[0].sequence
    }

    pub fn iter_characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.spans.iter().flat_map(|span| span.text.chars())
    }

    /// True for an amount, a date or a measurement: at least as many digits as letters.
    pub fn is_numeric(&self) -> bool {
        let digit_count = self.iter_characters().filter(|c| c.is_numeric()).count();
        digit_count > 0 && digit_count >= self.iter_characters().filter(|c| c.is_alphabetic()).count()
    }

    /// True for a number with two decimal places, as in `1,250.00`, `(4,20)` or `29.99 €`.
    pub fn is_amount(&self) -> bool {
        let has_decimals = |span: &Span| {
            let number = span.text.trim_end_matches([')', '-', '€', '$', '£']);
            matches!(number.as_bytes(), [.., b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9'])
        };
        self.spans.len() <= 3 && self.spans.iter().any(has_decimals) && self.is_numeric()
    }

    /// True if the fragment is long enough to be a line of running text.
    pub fn is_prose(&self) -> bool {
        self.rect.width() > 10.0 * self.size && !self.is_numeric()
    }

    /// Moves the fragment to its position on a page with another text direction. Its spans keep their coordinates.
    pub fn rotate(self, rotation: Affine) -> Self {
        let rect = rotation.transform_rect_bbox(self.rect);
        Self { rect, baseline: rect.y1, is_rotated: true, ..self }
    }

    pub fn mirror(&mut self) {
        self.rect = Affine::FLIP_X.transform_rect_bbox(self.rect);
        self.spans.reverse();
        for span in &mut self.spans {
            (span.x0, span.x1, span.is_mirrored) = (-span.x1, -span.x0, true);
        }
    }

    /// Cuts the fragment between each two spans for which `is_boundary` returns true.
    pub fn split(&self, is_boundary: impl Fn(&Span, &Span) -> bool) -> Vec<Self> {
        if self.is_rotated {
            return vec![self.clone()];
        }
        let build_part = |spans: &[Span]| {
            let mut part = Self::new(spans[0].clone());
            spans[1..].iter().for_each(|span| part.push(span.clone()));
            part
        };
        self.spans.chunk_by(|left, right| !is_boundary(left, right)).map(build_part).collect()
    }

    fn push(&mut self, span: Span) {
        let is_first_word = self.spans.len() == 1 && !self.spans[0].text.contains(char::is_alphanumeric);
        if is_first_word || (span.size > 1.05 * self.size && span.text.contains(char::is_alphanumeric)) {
            (self.baseline, self.size) = (span.baseline, span.size);
            (self.rect.y0, self.rect.y1) = (span.baseline - ASCENT * span.size, span.baseline + DESCENT * span.size);
        }
        (self.rect.x0, self.rect.x1) = (self.rect.x0.min(span.x0), self.rect.x1.max(span.x1));
        self.spans.push(span);
    }

    /// True if `span` is on this line, and no more than a word gap to the right of it.
    fn is_continued_by(&self, span: &Span, starts_line: bool) -> bool {
        let last = &self.spans[self.spans.len() - 1];
        let size = self.size.max(span.size);
        let shift = (span.baseline - self.baseline).abs().min((span.baseline - last.baseline).abs());
        let is_number_pair = last.text.ends_with(char::is_numeric) && span.text.starts_with(char::is_numeric);
        let is_marker = starts_line && self.spans.len() == 1 && is_list_marker(&last.text);
        let max_gap = match () {
            _ if is_marker || matches!(last.text.as_str(), "$" | "€" | "£") && self.spans.len() == 1 => {
                MAX_MARKER_GAP
            }
            _ if is_number_pair && !last.style.is_monospace => MAX_NUMBER_GAP,
            _ => MAX_WORD_GAP,
        };
        let gap = span.x0 - self.rect.x1;
        let is_stacked_script = span.size < 0.9 * self.size && span.x0 > last.x0 - 0.1 * size;
        shift < 0.6 * size && gap < max_gap * self.size && (gap > -0.4 * size || is_stacked_script)
    }
}

pub fn build_fragments(mut spans: Vec<Span>) -> Vec<Fragment> {
    align_drop_caps(&mut spans);
    let mut fragments: Vec<Fragment> = Vec::new();
    let mut starts_line = true;
    for span in spans {
        match fragments.last_mut() {
            Some(last) if last.is_continued_by(&span, starts_line) => last.push(span),
            last => {
                starts_line = last.is_none_or(|last| (last.baseline - span.baseline).abs() > 0.5 * span.size);
                fragments.push(Fragment::new(span));
            }
        }
    }
    let mut fragments = merge_neighbors(join_justified_words(fragments));
    fragments.iter_mut().for_each(join_spaced_letters);
    fragments
}

/// Joins the words of a justified line whose spaces are stretched beyond `MAX_WORD_GAP`. Its gaps are all equal.
fn join_justified_words(fragments: Vec<Fragment>) -> Vec<Fragment> {
    let measure_gap = |[left, right]: &[Fragment; 2]| (right.rect.x0 - left.rect.x1) / left.size;
    let is_justified = |line: &[Fragment]| {
        let Some(first_gap) = line.first_chunk().map(measure_gap).filter(|gap| (0.0..MAX_JUSTIFIED_GAP).contains(gap))
        else {
            return false;
        };
        let is_word =
            |fragment: &Fragment| !fragment.spans.array_windows().any(|[left, right]| left.is_separated_from(right));
        let lowercase_count = line.iter().filter(|word| word.spans[0].text.starts_with(char::is_lowercase)).count();
        let has_equal_gaps = line.array_windows().all(|pair| (measure_gap(pair) - first_gap).abs() < 0.08);
        has_equal_gaps
            && line.len() >= 3
            && lowercase_count * 3 >= line.len()
            && line.iter().all(is_word)
            && !line[0].spans[0].style.is_monospace
    };
    let lines = fragments.chunk_by(|a, b| (a.baseline - b.baseline).abs() < 0.1 * a.size);
    let lines: Vec<(usize, bool)> = lines.map(|line| (line.len(), is_justified(line))).collect();
    let mut joined = Vec::with_capacity(fragments.len());
    let mut remaining = fragments.into_iter();
    for (length, is_justified) in lines {
        let mut line = remaining.by_ref().take(length);
        if is_justified && let Some(mut first) = line.next() {
            line.flat_map(|word| word.spans).for_each(|span| first.push(span));
            joined.push(first);
        } else {
            joined.extend(line);
        }
    }
    joined
}

/// Moves a large initial letter to the line that is drawn after it, which is level with its top.
fn align_drop_caps(spans: &mut [Span]) {
    for index in 1..spans.len() {
        let Span { x0, baseline, size, .. } = spans[index];
        let initial = &mut spans[index - 1];
        let is_beside =
            (x0 - initial.x1).abs() < size && (size * 0.8..initial.size).contains(&(initial.baseline - baseline));
        let is_letter = initial.text.chars().count() == 1 && initial.text.starts_with(char::is_uppercase);
        if initial.size > 2.0 * size && is_beside && is_letter {
            (initial.baseline, initial.size, initial.x1) = (baseline, size, x0);
        }
    }
}

/// Joins the fragments of a line that the page draws out of order, and drops those that it draws twice.
fn merge_neighbors(mut fragments: Vec<Fragment>) -> Vec<Fragment> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut merged: Vec<Fragment> = Vec::with_capacity(fragments.len());
    let mut remaining = fragments.into_iter().peekable();
    while let Some(first) = remaining.next() {
        let max_baseline = first.baseline + 0.25 * first.size;
        let mut line = vec![first];
        line.extend(std::iter::from_fn(|| remaining.next_if(|next| next.baseline <= max_baseline)));
        line.sort_by(|a, b| a.rect.x0.total_cmp(&b.rect.x0));
        let line_start_index = merged.len();
        for fragment in line {
            let starts_line = merged.len() == line_start_index + 1;
            let rejected = match merged[line_start_index..].last_mut() {
                Some(last) => absorb_fragment(last, fragment, starts_line),
                None => Some(fragment),
            };
            merged.extend(rejected);
        }
    }
    merged
}

/// Returns `fragment` if it is too far from `target`, or is other text that is printed over it.
fn absorb_fragment(target: &mut Fragment, mut fragment: Fragment, starts_line: bool) -> Option<Fragment> {
    if fragment.size.max(target.size) > 2.0 * fragment.size.min(target.size) {
        return Some(fragment);
    }
    if fragment.rect.x0 > target.rect.x1 - 0.1 * target.size {
        if !target.is_continued_by(&fragment.spans[0], starts_line) {
            return Some(fragment);
        }
        fragment.spans.into_iter().for_each(|span| target.push(span));
        return None;
    }
    let find_collision = |span: &Span| {
        let center = f64::midpoint(span.x0, span.x1);
        let index = target.spans.partition_point(|other| other.x1 <= center);
        target.spans.get(index).filter(|other| other.x0 < center)
    };
    let is_copy = |span: &Span| find_collision(span).is_some_and(|other| other.text == span.text);
    if fragment.spans.iter().any(|span| find_collision(span).is_some() && !is_copy(span)) {
        return Some(fragment);
    }
    fragment.spans.retain(|span| !is_copy(span));
    fragment.spans.into_iter().for_each(|span| target.push(span));
    target.spans.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    None
}

/// Closes the gaps of letter-spaced text, where nearly every span is one letter and only a wider gap is a space.
fn join_spaced_letters(fragment: &mut Fragment) {
    let spans = &mut fragment.spans;
    let is_letter = |span: &&Span| span.text.chars().count() == 1 && span.text.starts_with(char::is_alphabetic);
    let is_one_font = || spans.iter().all(|span| span.style == spans[0].style && !span.style.is_italic);
    if spans.len() < 5 || spans.iter().filter(is_letter).count() * 10 < spans.len() * 7 || !is_one_font() {
        return;
    }
    let mut gaps: Vec<f64> = spans.array_windows().map(|[left, right]| right.x0 - left.x1).collect();
    gaps.sort_by(f64::total_cmp);
    let max_letter_gap = gaps[gaps.len() / 2] + 0.15 * fragment.size;
    for index in 1..spans.len() {
        if spans[index].x0 - spans[index - 1].x1 < max_letter_gap && !spans[index - 1].has_trailing_space {
            spans[index - 1].x1 = spans[index].x0;
        }
    }
}
