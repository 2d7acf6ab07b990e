//! Groups the lines of a column into paragraphs, list items, code listings and headings.

use super::context::PageContext;
use super::heading::find_heading_level;
use super::inline::append_wrapped_line;
use super::line::Line;
use super::markers::{count_section_levels, has_dot_leader, is_caption, split_list_marker};
use super::row::Row;
use crate::content::document::pdf::block::Block;

/// The largest distance between the baselines of a paragraph, as in double spacing.
const MAX_LINE_PITCH: f64 = 2.5;
/// A narrower block, such as an address, keeps its lines unless they read on.
const MIN_WRAPPED_WIDTH: f64 = 16.0;

/// How a line relates to the one above it.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    Wrap,
    Line,
    Paragraph,
}

/// `right_margin` is the right edge of the column's text.
pub fn build_blocks(rows: &[Row], right_margin: f64, context: &PageContext) -> Vec<Block> {
    let lines: Vec<Line> = rows.iter().map(Line::new).collect();
    let mut blocks = Vec::new();
    let mut list_indents = Vec::new();
    let mut start_index = 0;
    while start_index < lines.len() {
        let remaining = &lines[start_index..];
        let code_length = count_code_lines(remaining, context);
        if code_length > 0 {
            blocks.push(Block::Code(format_code(&remaining[..code_length])));
            start_index += code_length;
            continue;
        }
        let group_length = (start_index + 1..lines.len()).take_while(|&index| !starts_group(&lines, index)).count() + 1;
        let group = &remaining[..group_length];
        let neighbors = [start_index.checked_sub(1).map(|index| &lines[index]), remaining.get(group_length)];
        match find_heading_level(group, neighbors, context) {
            Some(level) => {
                blocks
                    .push(Block::Heading { level, text: join_lines(group, &vec![Break::Wrap; group_length], context) });
                list_indents.clear();
            }
            None => add_paragraphs(group, right_margin, context, &mut list_indents, &mut blocks),
        }
        start_index += group_length;
    }
    blocks
}

/// True if the spacing or the style sets the line at `index` apart from the previous one.
fn starts_group(lines: &[Line], index: usize) -> bool {
    let (previous, line) = (&lines[index - 1], &lines[index]);
    let size = previous.size.max(line.size);
    let measure_pitch =
        |index: usize| Some(lines.get(index)?.row.baseline - lines.get(index.checked_sub(1)?)?.row.baseline);
    let pitch = line.row.baseline - previous.row.baseline;
    let has_same_size = |index: &usize| {
        let pair = lines.get(index.wrapping_sub(1)).zip(lines.get(*index));
        pair.is_some_and(|(a, b)| (a.size - size).abs().max((b.size - size).abs()) < 0.1 * size)
    };
    let nearby_indexes = (index.saturating_sub(2)..=index + 2).filter(has_same_size);
    let min_pitch = nearby_indexes.filter_map(measure_pitch).filter(|&pitch| pitch > 0.9 * size).fold(pitch, f64::min);
    let reads_on = line.text.starts_with(char::is_lowercase) && !previous.ends_sentence();
    let is_spaced = pitch > MAX_LINE_PITCH * size || pitch > min_pitch + if reads_on { 0.6 } else { 0.25 } * size;
    let is_resized = (previous.size - line.size).abs() > if reads_on { 0.2 } else { 0.07 } * size;
    let is_apart = line.rect.x0 > previous.rect.x1 || line.rect.x1 < previous.rect.x0;
    is_spaced || is_resized || is_apart || (!reads_on && is_restyled(previous, line)) || starts_section(previous, line)
}

fn is_restyled(previous: &Line, line: &Line) -> bool {
    let is_shorter = previous.rect.x1 < line.rect.x1 - 3.0 * line.size;
    let has_other_font = previous.style.font_id != line.style.font_id || previous.style.color != line.style.color;
    let ends_bold = previous.is_bold() && !line.is_bold() && (is_shorter || !line.style.is_bold);
    let starts_bold = line.is_bold() && !previous.style.is_bold;
    ends_bold || starts_bold || previous.is_monospace() != line.is_monospace() || (has_other_font && is_shorter)
}

/// A section's heading is often followed at once by that of its first subsection, in the same style.
fn starts_section(previous: &Line, line: &Line) -> bool {
    previous.is_bold() && line.is_bold() && (count_section_levels(&line.text).is_some() || is_caption(&line.text))
}

fn count_code_lines(lines: &[Line], context: &PageContext) -> usize {
    let is_code = |line: &&Line| !context.is_typewritten && line.is_monospace() && line.is_plain();
    let length = lines.iter().take_while(is_code).count();
    let is_url = length == 1 && lines[0].text.contains("://") && !lines[0].text.contains(' ');
    if is_url { 0 } else { length }
}

fn format_code(lines: &[Line]) -> String {
    let left_margin = lines.iter().map(|line| line.rect.x0).fold(f64::MAX, f64::min);
    let mut code = lines[0].format_as_code(left_margin);
    for [previous, line] in lines.array_windows() {
        code.push_str(if previous.row.measure_gap(line.row) > 0.9 { "\n\n" } else { "\n" });
        code.push_str(&line.format_as_code(left_margin));
    }
    code
}

/// `list_indents` holds the left edge of each open list level.
fn add_paragraphs(
    group: &[Line],
    right_margin: f64,
    context: &PageContext,
    list_indents: &mut Vec<f64>,
    blocks: &mut Vec<Block>,
) {
    let breaks = classify_breaks(group, right_margin);
    let mut start_index = 0;
    for paragraph_breaks in breaks.chunk_by(|_, next| *next != Break::Paragraph) {
        let lines = &group[start_index..start_index + paragraph_breaks.len()];
        start_index += lines.len();
        let text = join_lines(lines, paragraph_breaks, context);
        let (x, size) = (lines[0].rect.x0, lines[0].size);
        while list_indents.pop_if(|indent| *indent > x - 0.8 * size).is_some() {}
        if let Some((marker, text)) = split_list_marker(&text) {
            blocks.push(Block::ListItem { depth: list_indents.len(), marker: marker.into(), text: text.into() });
            list_indents.push(x);
        } else {
            blocks.push(Block::Paragraph(text));
        }
    }
}

fn join_lines(lines: &[Line], breaks: &[Break], context: &PageContext) -> String {
    let mut text = lines[0].text.clone();
    for (line, &line_break) in lines.iter().zip(breaks).skip(1) {
        match line_break {
            Break::Wrap => append_wrapped_line(&mut text, &line.text, context),
            _ => text.extend(["\n", &line.text]),
        }
    }
    text
}

/// Returns the break before each line of `group`.
fn classify_breaks(group: &[Line], column_margin: f64) -> Vec<Break> {
    let bounds = group.iter().map(|line| line.rect).fold(group[0].rect, |a, b| a.union(b));
    let size = group[0].size;
    let is_wide = bounds.width() > MIN_WRAPPED_WIDTH * size;
    let reads_on = |[previous, line]: &[Line; 2]| !previous.ends_sentence() && starts_with_lowercase_word(line);
    let has_wraps = group.array_windows().any(reads_on);
    let fills_column = column_margin - bounds.x1 < 0.25 * bounds.width();
    let is_running_text = (is_wide && fills_column && !is_listing(group)) || (has_wraps && !is_listing(group));

    let mut breaks = vec![Break::Paragraph];
    let mut is_in_item = split_list_marker(&group[0].text).is_some();
    for pair @ [previous, line] in group.array_windows() {
        let is_centered = (previous.rect.center().x - line.rect.center().x).abs() < 0.2 * size;
        let room = if is_centered { bounds.width() - previous.rect.width() } else { bounds.x1 - previous.rect.x1 };
        let is_full = room < line.measure_first_word() + size;
        let is_ragged = room < 0.3 * bounds.width() && line.text.starts_with(char::is_lowercase);
        let is_tabular = (previous.has_tab && !is_in_item) || line.has_tab || has_dot_leader(&previous.text);
        let is_indented = line.rect.x0 > previous.rect.x0 + 0.7 * size && !is_centered && !is_in_item;
        let is_outdented = is_in_item && line.rect.x0 < previous.rect.x0 - 0.5 * size;
        let has_marker = split_list_marker(&line.text).is_some_and(|(marker, _)| {
            !is_full || is_in_item || previous.ends_sentence() || marker == "-" && !line.text.starts_with(['-', '–'])
        });
        let line_break = match () {
            _ if has_marker => Break::Paragraph,
            _ if is_tabular => Break::Line,
            _ if (is_indented || is_outdented) && previous.ends_sentence() => Break::Paragraph,
            _ if is_running_text && (is_full || (is_ragged && reads_on(pair))) => Break::Wrap,
            _ if (is_running_text || is_in_item) && previous.ends_sentence() => Break::Paragraph,
            _ if is_in_item && line.rect.x0 > bounds.x0 + 0.5 * size && is_full => Break::Wrap,
            _ => Break::Line,
        };
        if line_break == Break::Paragraph {
            is_in_item = has_marker;
        }
        breaks.push(line_break);
    }
    breaks
}

/// False for an email address, a URL or an identifier.
fn starts_with_lowercase_word(line: &Line) -> bool {
    let word = line.text.split(' ').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_punctuation());
    word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()) && !word.contains(['@', '/', '_', '.', '='])
}

/// True if the lines are records, such as those of a log or an index: most start with the same word or end in a number.
fn is_listing(group: &[Line]) -> bool {
    let has_same_start = |[a, b]: &&[Line; 2]| a.text.split(' ').next() == b.text.split(' ').next();
    let same_start_count = group.array_windows().filter(has_same_start).count();
    let numbered_count = group.iter().filter(|line| line.text.ends_with(|c: char| c.is_ascii_digit())).count();
    group.len() >= 3 && same_start_count.max(numbered_count) * 10 >= group.len() * 6
}
