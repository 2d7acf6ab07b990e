//! Infers the blocks of a page, in reading order, from the positions of its glyphs and lines.
//!
//! Glyphs become spans and spans become fragments. Ruled tables are taken out first. What remains is divided into
//! columns, and the rows of each column become unruled tables, paragraphs, lists, code and headings.
//!
//! A distance is in ems, which are multiples of the font size, unless its name or comment says otherwise.

mod address;
mod columns;
mod context;
mod decorations;
mod fragment;
mod heading;
mod inline;
mod item;
mod line;
mod markers;
mod paragraph;
mod row;
mod sides;
mod span;
mod table;

use std::collections::BTreeMap;

use hayro::kurbo::Affine;

use super::block::Block;
use super::content::{Glyph, PageContent, is_right_to_left};
use context::PageContext;
use fragment::{Fragment, build_fragments};
use item::Item;
pub use markers::is_caption;
use row::group_into_rows;
use span::build_spans;

/// Less text than this at right angles to the page's is a label or a table header, which is read where it stands.
const MAX_LABEL_CHARACTER_COUNT: usize = 40;

/// Hidden lines follow the others, because they may overlap them or lie outside the page.
pub fn analyze_page(content: &PageContent) -> Vec<Block> {
    let mut blocks = analyze_glyphs(&content.glyphs, content);
    blocks.extend(analyze_glyphs(&content.hidden_glyphs, content).into_iter().map(Block::label_as_hidden));
    blocks
}

fn analyze_glyphs(glyphs: &[Glyph], content: &PageContent) -> Vec<Block> {
    let mut directions: Vec<(u16, Vec<Fragment>)> =
        build_spans(glyphs).into_iter().map(|(angle, spans)| (angle, build_fragments(spans))).collect();
    directions.sort_by_cached_key(|(_, fragments)| fragments.iter().map(Fragment::count_characters).sum::<usize>());
    let Some((main_angle, mut main_fragments)) = directions.pop() else { return Vec::new() };

    let mut other_directions = BTreeMap::new();
    for (angle, fragments) in directions {
        let is_label = |fragment: &Fragment| fragment.count_characters() <= MAX_LABEL_CHARACTER_COUNT;
        if angle.abs_diff(main_angle) % 180 == 90 && fragments.iter().all(is_label) {
            let rotation = compute_rotation(main_angle) * compute_rotation(angle).inverse();
            main_fragments.extend(fragments.into_iter().map(|fragment| fragment.rotate(rotation)));
        } else {
            other_directions.insert(angle, fragments);
        }
    }
    let mut blocks = analyze_direction(main_fragments, main_angle, content);
    for (angle, fragments) in other_directions {
        let secondary_blocks = analyze_direction(fragments, angle, content);
        blocks.extend(secondary_blocks.into_iter().map(|block| match block {
            Block::Heading { text, .. } => Block::Paragraph(text),
            block => block,
        }));
    }
    blocks
}

fn compute_rotation(angle: u16) -> Affine {
    let rotation = Affine::rotate(-f64::from(angle).to_radians());
    // Exact coefficients keep a ruling line at zero thickness.
    if angle.is_multiple_of(90) { Affine::new(rotation.as_coeffs().map(f64::round)) } else { rotation }
}

/// A right-to-left page is mirrored, so that its columns, cells and indents follow the rules for left-to-right text.
fn analyze_direction(mut fragments: Vec<Fragment>, angle: u16, content: &PageContent) -> Vec<Block> {
    let mut transform = compute_rotation(angle);
    if is_mostly_right_to_left(&fragments) {
        fragments.iter_mut().for_each(Fragment::mirror);
        transform = Affine::FLIP_X * transform;
    }
    let graphics = if angle.is_multiple_of(90) { content.graphics.transform(transform) } else { Default::default() };
    decorations::mark_struck_out_text(&mut fragments, &graphics);
    decorations::add_drawn_bullets(&mut fragments, &graphics);
    let context = PageContext::new(&fragments, graphics, transform.transform_rect_bbox(content.bounds));

    let mut items = table::extract_ruled_tables(&mut fragments, &context);
    items.extend(fragments.into_iter().map(Item::Text));
    let mut blocks = Vec::new();
    for column in columns::split_into_columns(items, &context) {
        analyze_column(column, &context, &mut blocks);
    }
    blocks
}

fn is_mostly_right_to_left(fragments: &[Fragment]) -> bool {
    let first_characters =
        fragments.iter().flat_map(|fragment| &fragment.spans).filter_map(|span| span.text.chars().next());
    let letters = first_characters.filter(|character| character.is_alphabetic());
    letters.map(|letter| if is_right_to_left(letter) { 1 } else { -1 }).sum::<i32>() > 0
}

fn analyze_column(mut items: Vec<Item>, context: &PageContext, blocks: &mut Vec<Block>) {
    items.sort_by(|a, b| a.get_rect().center().y.total_cmp(&b.get_rect().center().y));
    let right_margin = items.iter().map(|item| item.get_rect().x1).fold(f64::MIN, f64::max);
    let mut fragments = Vec::new();
    for item in items {
        match item {
            Item::Text(fragment) => fragments.push(fragment),
            Item::Table { cells, .. } => {
                analyze_rows(std::mem::take(&mut fragments), right_margin, context, blocks);
                blocks.push(Block::Table(cells));
            }
        }
    }
    analyze_rows(fragments, right_margin, context, blocks);
}

fn analyze_rows(fragments: Vec<Fragment>, right_margin: f64, context: &PageContext, blocks: &mut Vec<Block>) {
    let mut rows = group_into_rows(fragments);
    // A line that overflows the page does not widen its paragraph.
    let max_x = context.bounds.x1 + context.body_size;
    let right_margin = right_margin.min(max_x);
    for row in rows.iter_mut().filter(|row| row.rect.x0 < context.bounds.x1) {
        row.rect.x1 = row.rect.x1.min(max_x);
    }
    let mut start_index = 0;
    for (range, cells) in table::find_unruled_tables(&rows, context) {
        blocks.extend(paragraph::build_blocks(&rows[start_index..range.start], right_margin, context));
        blocks.push(Block::Table(cells));
        start_index = range.end;
    }
    blocks.extend(paragraph::build_blocks(&rows[start_index..], right_margin, context));
}
