//! Applies to text what a page draws as graphics: strike-through lines and bullets.

use super::fragment::Fragment;
use super::span::Span;
use crate::content::document::pdf::content::Graphics;

/// Marks the text that has a horizontal line through its lower-case letters. The line must end where the text does,
/// since one that runs on is a chart's grid line or a table's rule.
pub fn mark_struck_out_text(fragments: &mut [Fragment], graphics: &Graphics) {
    let mut rules: Vec<_> = graphics.rules.iter().filter(|rule| rule.height() == 0.0).collect();
    rules.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    for fragment in fragments.iter_mut().filter(|fragment| !fragment.is_rotated) {
        let (baseline, size) = (fragment.baseline, fragment.size);
        let start_index = rules.partition_point(|rule| rule.y0 < baseline - 0.45 * size);
        for rule in rules[start_index..].iter().take_while(|rule| rule.y0 < baseline - 0.15 * size) {
            if rule.x0 > fragment.rect.x0 - 0.6 * size && rule.x1 < fragment.rect.x1 + 0.6 * size {
                let spans = std::mem::take(&mut fragment.spans).into_iter();
                fragment.spans = spans.flat_map(|span| strike_out(span, baseline, rule.x0, rule.x1)).collect();
            }
        }
    }
}

/// Splits `span` where the line from `x0` to `x1` covers only a part of it, taking its characters as equally wide.
fn strike_out(span: Span, baseline: f64, x0: f64, x1: f64) -> Vec<Span> {
    let characters: Vec<char> = span.text.chars().collect();
    let width = (span.x1 - span.x0) / characters.len() as f64;
    let to_index = |x: f64| (((x - span.x0) / width).round() as usize).min(characters.len());
    let (start, end) = (to_index(x0), to_index(x1));
    // The bar of a fraction is level with the line, and its operands are not.
    if start >= end
        || span.is_struck_out
        || span.text.contains('√')
        || (span.baseline - baseline).abs() > 0.1 * span.size
    {
        return vec![span];
    }
    if span.is_mirrored {
        return vec![Span { is_struck_out: true, ..span }];
    }
    let parts = [(0..start, false), (start..end, true), (end..characters.len(), false)];
    let build_part = |(range, is_struck_out): (std::ops::Range<usize>, bool)| Span {
        x0: span.x0 + width * range.start as f64,
        x1: span.x0 + width * range.end as f64,
        has_trailing_space: span.has_trailing_space && range.end == characters.len(),
        text: characters[range].iter().collect(),
        is_struck_out,
        ..span
    };
    parts.into_iter().filter(|(range, _)| !range.is_empty()).map(build_part).collect()
}

/// Puts a bullet character before each fragment that follows a small disc, which is how browsers print a list.
pub fn add_drawn_bullets(fragments: &mut [Fragment], graphics: &Graphics) {
    let mut discs: Vec<_> =
        graphics.shapes.iter().filter(|shape| (shape.width() - shape.height()).abs() < 0.5).collect();
    discs.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    for fragment in fragments.iter_mut().filter(|fragment| !fragment.is_rotated && !fragment.is_numeric()) {
        let (rect, size) = (fragment.rect, fragment.size);
        let start_index = discs.partition_point(|disc| disc.y0 < rect.y0);
        let mut level_discs = discs[start_index..].iter().take_while(|disc| disc.y0 < fragment.baseline);
        let bullet = level_discs.find(|disc| {
            (0.2..0.45).contains(&(disc.width() / size)) && (0.2..1.2).contains(&((rect.x0 - disc.x1) / size))
        });
        if let Some(disc) = bullet {
            let span = Span { text: "•".into(), x0: disc.x0, x1: disc.x1, is_struck_out: false, ..fragment.spans[0] };
            fragment.spans.insert(0, span);
            fragment.rect.x0 = disc.x0;
        }
    }
}
