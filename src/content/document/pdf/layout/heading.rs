//! Decides whether a group of lines is a heading.

use super::context::PageContext;
use super::line::Line;
use super::markers::{count_section_levels, has_dot_leader, is_caption, split_list_marker};

const MAX_LINE_COUNT: usize = 3;
const MAX_CHARACTER_COUNT: usize = 160;
/// Text that is this many times the body size is a heading without any other sign.
const MIN_LARGE_SCALE: f64 = 1.15;

/// `neighbors` are the lines above and below `group`, if it has any in its column.
pub fn find_heading_level(group: &[Line], neighbors: [Option<&Line>; 2], context: &PageContext) -> Option<usize> {
    let first = &group[0];
    let scale = first.size / context.body_size;
    let section_levels = count_section_levels(&first.text);
    let is_large = scale >= MIN_LARGE_SCALE;
    if !has_heading_text(group, is_large)
        || scale < 0.9
        || (scale < 1.35 && context.is_in_margin(first.rect) && section_levels.is_none())
    {
        return None;
    }
    if !is_large && !is_emphasized(group, neighbors, section_levels.is_some(), context) {
        return None;
    }
    if scale < 1.5 && group.len() > 2 && !group.array_windows().all(|[line, next]| is_wrapped(line, next)) {
        return None;
    }
    let level_by_size = match scale {
        1.6.. => 1,
        1.25.. => 2,
        _ => 3,
    };
    Some(section_levels.filter(|&levels| levels > 1).unwrap_or(level_by_size.min(section_levels.map_or(3, |_| 2))))
}

/// False for the lines of an address, which break although the next word would have fitted.
fn is_wrapped(line: &Line, next: &Line) -> bool {
    line.rect.width() + next.measure_first_word() > next.rect.width()
}

fn has_heading_text(group: &[Line], is_large: bool) -> bool {
    let (first, last) = (&group[0], &group[group.len() - 1]);
    let character_count: usize = group.iter().map(|line| line.text.chars().count()).sum();
    if group.len() > MAX_LINE_COUNT || character_count > MAX_CHARACTER_COUNT || is_caption(&first.text) {
        return false;
    }
    let letter_count: usize = group.iter().map(|line| line.text.matches(char::is_alphabetic).count()).sum();
    let is_words = letter_count >= 2
        && letter_count * 2 >= character_count
        && !first.text.contains(['=', '@'])
        && !first.text.starts_with('*');
    let is_entry = |line: &Line| has_dot_leader(&line.text) || (line.has_tab && !has_tab_after_number(line));
    let has_bullet = split_list_marker(&first.text).is_some_and(|(marker, _)| marker == "-");
    let is_sentence =
        last.text.ends_with([',', ';']) || (last.text.ends_with('.') && (!is_large || character_count > 80));
    let is_continuation = first.text.starts_with(char::is_lowercase) && (!is_large || last.ends_sentence());
    is_words && !has_bullet && !is_sentence && !is_continuation && !group.iter().any(is_entry)
}

/// True if the only wide gap is a short one after the section number. A page number is further from its header.
fn has_tab_after_number(line: &Line) -> bool {
    let [number, title] = &line.row.fragments[..] else { return false };
    let is_near = title.rect.x0 - number.rect.x1 < 6.0 * line.size;
    is_near && number.spans.len() == 1 && count_section_levels(&line.text).is_some()
}

/// True if text of about the body size stands out by its weight, or by its font and a section number or capitals.
fn is_emphasized(group: &[Line], [above, below]: [Option<&Line>; 2], is_numbered: bool, context: &PageContext) -> bool {
    let first = &group[0];
    let body = context.body_style;
    let is_set_apart = above.is_none_or(|above| above.row.measure_gap(first.row) > 0.45);
    if group.iter().all(Line::is_bold) && !body.is_bold {
        let is_chart_label = below.is_some_and(|below| matches!(&below.row.fragments[..], [only] if only.is_numeric()));
        return is_set_apart && group.len() <= 2 && !is_chart_label;
    }
    let has_other_font = first.style.font_id != body.font_id || first.style.color != body.color;
    let is_capitals = !first.text.contains(char::is_lowercase) && first.text.matches(char::is_uppercase).count() > 4;
    let is_slightly_larger = first.size > 1.05 * context.body_size;
    let introduces_text = below.is_some_and(|below| below.row.fragments[0].is_prose());
    let stands_out = (is_numbered && has_other_font) || is_capitals || (is_slightly_larger && has_other_font);
    let has_bold_number = is_numbered && first.row.fragments[0].spans[0].style.is_bold && !first.text.contains(". ");
    group.len() == 1 && is_set_apart && introduces_text && ((first.is_uniform && stands_out) || has_bold_number)
}
