//! Divides a page into columns, in reading order.
//!
//! A gutter is a vertical strip without text. It separates columns only if its two sides are independent texts: a
//! strip between labels and their values, or between the columns of a table, must leave each line whole.

use hayro::kurbo::Rect;

use super::address::has_postal_code;
use super::context::PageContext;
use super::item::Item;
use super::sides::{are_address_blocks, are_columns, are_rows_with_amounts};

/// Bounds the work for one page. A region at this depth, or with more items, is read as one column.
const MAX_SPLIT_DEPTH: usize = 12;
const MAX_ITEM_COUNT: usize = 20_000;
const MAX_CANDIDATE_COUNT: usize = 12;
/// A vertical gap of this height on both sides of a gutter starts a band, which may have a layout of its own.
const MIN_BAND_GAP: f64 = 2.0;

struct Gutter {
    x: f64,
    y0: f64,
    y1: f64,
}

pub fn split_into_columns(mut items: Vec<Item>, context: &PageContext) -> Vec<Vec<Item>> {
    items.sort_by(|a, b| a.get_rect().y0.total_cmp(&b.get_rect().y0));
    let header_count = count_margin_items(items.iter(), context);
    let header: Vec<Item> = items.drain(..header_count).collect();
    let footer = items.split_off(items.len() - count_margin_items(items.iter().rev(), context));
    let mut columns = vec![header];
    split_region(items, 0, context, &mut columns);
    columns.push(footer);
    columns.retain(|column| !column.is_empty());
    columns
}

/// Counts the leading `items` that are in the margin, if a gap sets them apart from the others.
fn count_margin_items<'i>(mut items: impl Iterator<Item = &'i Item> + Clone, context: &PageContext) -> usize {
    let count = items.clone().take_while(|item| context.is_in_margin(item.get_rect())).count();
    let Some((last, next)) = count.checked_sub(1).and_then(|index| items.nth(index)).zip(items.next()) else {
        return 0;
    };
    let (last, next) = (last.get_rect(), next.get_rect());
    let gap = (next.y0 - last.y1).max(last.y0 - next.y1);
    if gap > context.body_size { count } else { 0 }
}

/// `items` are sorted by their top edge.
fn split_region(items: Vec<Item>, depth: usize, context: &PageContext, columns: &mut Vec<Vec<Item>>) {
    let is_divisible = depth < MAX_SPLIT_DEPTH && items.len() <= MAX_ITEM_COUNT;
    let Some(gutter) = is_divisible.then(|| find_gutter(&items, context)).flatten() else { return columns.push(items) };
    let mut parts: [Vec<Item>; 4] = Default::default();
    for item in items {
        let center = item.get_rect().center();
        let part_index = match () {
            _ if center.y < gutter.y0 => 0,
            _ if center.y > gutter.y1 => 3,
            _ if center.x < gutter.x => 1,
            _ => 2,
        };
        parts[part_index].push(item);
    }
    for part in parts {
        split_region(part, depth + 1, context, columns);
    }
}

/// Returns the tallest gutter that separates columns.
fn find_gutter(items: &[Item], context: &PageContext) -> Option<Gutter> {
    let mut best: Option<Gutter> = None;
    let has_amounts = items.iter().filter_map(Item::as_text).any(|fragment| fragment.is_amount());
    let has_postal_code = items.iter().filter_map(Item::as_text).any(has_postal_code);
    for x in list_candidate_positions(items, context.body_size) {
        let mut try_section = |section: &[Item], is_divided: fn(&[&Item], &[&Item]) -> bool| {
            let (left, right) = trim_section(section, x);
            let Some((left_bounds, right_bounds)) = compute_bounds(&left).zip(compute_bounds(&right)) else { return };
            let Rect { y0, y1, .. } = left_bounds.union(right_bounds);
            let is_taller = best.as_ref().is_none_or(|best| y1 - y0 > best.y1 - best.y0 + context.body_size);
            let is_side_by_side = left_bounds.y1.min(right_bounds.y1) > left_bounds.y0.max(right_bounds.y0);
            if is_taller && is_side_by_side && is_divided(&left, &right) {
                best = Some(Gutter { x, y0, y1 });
            }
        };
        let is_crossing = |item: &Item| item.get_rect().x0 < x && item.get_rect().x1 > x;
        for section in items.split_inclusive(is_crossing) {
            let section = match section {
                [above @ .., last] if is_crossing(last) => remove_shared_line(above, last, context.body_size),
                _ => section,
            };
            let (mut start_index, mut end_index) = (0, 0);
            for band in section.chunk_by(|a, b| b.get_rect().y0 - a.get_rect().y1 < MIN_BAND_GAP * context.body_size) {
                end_index += band.len();
                if has_amounts && are_rows_with_amounts(band, x) {
                    try_section(&section[start_index..end_index - band.len()], are_columns);
                    start_index = end_index;
                } else if has_postal_code {
                    try_section(band, are_address_blocks);
                }
            }
            try_section(&section[start_index..], are_columns);
        }
    }
    best
}

/// Returns `section` without its last band, if that is only the rest of the line of `crossing`, such as a header row.
fn remove_shared_line<'i>(section: &'i [Item], crossing: &Item, body_size: f64) -> &'i [Item] {
    let top = crossing.get_rect().y0;
    let above = &section[..section.partition_point(|item| item.get_rect().y0 < top - 0.1 * body_size)];
    let is_set_apart = above.last().is_some_and(|item| top - item.get_rect().y1 >= MIN_BAND_GAP * body_size);
    if is_set_apart { above } else { section }
}

/// Returns positions just left of those at which the most items start, from left to right.
fn list_candidate_positions(items: &[Item], body_size: f64) -> Vec<f64> {
    let mut edges: Vec<(f64, usize)> =
        items.iter().map(|item| (item.get_rect().x0, if item.as_text().is_some() { 1 } else { 3 })).collect();
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let clusters = edges.chunk_by(|a, b| b.0 - a.0 < 0.15 * body_size).skip(1);
    let mut candidates: Vec<(f64, usize)> =
        clusters.map(|cluster| (cluster[0].0 - 0.3 * body_size, cluster.iter().map(|edge| edge.1).sum())).collect();
    candidates.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
    let mut positions: Vec<f64> = candidates.into_iter().take(MAX_CANDIDATE_COUNT).map(|(x, _)| x).collect();
    positions.sort_by(f64::total_cmp);
    positions
}

/// Returns the items on each side of `x`, without those above or below the other side that the page draws out of
/// column order, such as a date above the columns or the next heading below them.
fn trim_section(section: &[Item], x: f64) -> (Vec<&Item>, Vec<&Item>) {
    let (mut left, mut right): (Vec<&Item>, Vec<&Item>) = section.iter().partition(|item| item.get_rect().x0 < x);
    if let Some((first_left, last_right)) = left.first().copied().zip(right.last().copied()) {
        let is_below =
            |item: &Item| item.get_rect().y0 > last_right.get_rect().y1 + item.get_rect().height().min(20.0) / 2.0;
        while left.pop_if(|item| is_below(item) && item.get_sequence() > last_right.get_sequence()).is_some() {}
        right.retain(|item| {
            item.get_rect().y1 > first_left.get_rect().y0 || item.get_sequence() > first_left.get_sequence()
        });
    }
    (left, right)
}

fn compute_bounds(items: &[&Item]) -> Option<Rect> {
    items.iter().map(|item| item.get_rect()).reduce(|a, b| a.union(b))
}
