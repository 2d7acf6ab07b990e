//! Finds the tables that ruling lines or shading outline: full grids, and stacks of horizontal lines of equal length.

use hayro::kurbo::Rect;

use super::grid::build_table;
use super::rules::{Rule, RuleSet, TOLERANCE, list_inner_positions};
use crate::content::document::pdf::layout::columns::split_into_columns;
use crate::content::document::pdf::layout::context::PageContext;
use crate::content::document::pdf::layout::fragment::Fragment;
use crate::content::document::pdf::layout::inline::format_line;
use crate::content::document::pdf::layout::item::Item;
use crate::content::document::pdf::layout::markers::is_caption;
use crate::content::document::pdf::layout::row::{Row, group_into_rows};

/// Removes the text of each table from `fragments`.
pub fn extract_ruled_tables(fragments: &mut Vec<Fragment>, context: &PageContext) -> Vec<Item> {
    let rules = RuleSet::new(&context.graphics, context.bounds);
    let mut grids = rules.find_grids();
    grids.sort_by(|a, b| a.compute_bounds().area().total_cmp(&b.compute_bounds().area()));
    let mut tables = Vec::new();
    for grid in grids.iter().filter(|grid| has_inner_lines(grid)) {
        tables.extend(extract_table(grid, fragments, context));
    }
    for stack in group_by_extent(&rules.horizontal, context.body_size) {
        for rules in split_stack(&stack, &rules, fragments) {
            if !encloses_columns(&rules, fragments, context) {
                tables.extend(extract_table(&rules, fragments, context));
            }
        }
    }
    tables
}

/// True if `rules` are only a line above and a line below independent blocks of text.
fn encloses_columns(rules: &RuleSet, fragments: &[Fragment], context: &PageContext) -> bool {
    if rules.horizontal.len() != 2 {
        return false;
    }
    let rect = rules.compute_bounds();
    let enclosed = fragments.iter().filter(|fragment| is_inside(fragment, rect));
    split_into_columns(enclosed.cloned().map(Item::Text).collect(), context).len() > 1
}

fn has_inner_lines(grid: &RuleSet) -> bool {
    let bounds = grid.compute_bounds().inflate(-2.0 * TOLERANCE, -2.0 * TOLERANCE);
    !list_inner_positions(&grid.vertical, bounds.x0, bounds.x1).is_empty()
        && !list_inner_positions(&grid.horizontal, bounds.y0, bounds.y1).is_empty()
}

fn is_inside(fragment: &Fragment, rect: Rect) -> bool {
    rect.contains(fragment.rect.center())
}

fn collect_rows(fragments: &[Fragment], rect: Rect) -> Vec<Row> {
    group_into_rows(fragments.iter().filter(|fragment| is_inside(fragment, rect)).cloned().collect())
}

fn extract_table(rules: &RuleSet, fragments: &mut Vec<Fragment>, context: &PageContext) -> Option<Item> {
    let rect = rules.compute_bounds();
    let rows = collect_rows(fragments, rect);
    let sequence = rows.first()?.fragments[0].get_sequence();
    if context.has_drawing_in(rect) || has_bars(rect, context) {
        return None;
    }
    let cells = build_table(&rows, rules, context)?;
    fragments.retain(|fragment| !is_inside(fragment, rect));
    Some(Item::Table { rect, sequence, cells })
}

/// True if `rect` has the boxes of a bar chart, which have one edge in common and differ in length.
pub fn has_bars(rect: Rect, context: &PageContext) -> bool {
    let boxes = context.graphics.boxes.iter().map(|&(bounds, _)| bounds);
    let boxes: Vec<Rect> = boxes.filter(|bounds| bounds.overlaps(rect) && bounds.area() < 0.5 * rect.area()).collect();
    let count_lengths = |get_key: fn(&Rect) -> [f64; 3]| {
        let mut keys: Vec<[i32; 3]> =
            boxes.iter().map(|bounds| get_key(bounds).map(|value| (value / 2.0).round() as i32)).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.chunk_by(|a, b| a[..2] == b[..2]).map(<[_]>::len).max().unwrap_or(0)
    };
    let column_count = count_lengths(|bounds| [bounds.y1, bounds.width(), bounds.height()]);
    let bar_count = count_lengths(|bounds| [bounds.x0, bounds.height(), bounds.width()]);
    column_count >= 3 || bar_count >= 4
}

/// Returns the sets of long lines that start and end at the same positions, each from top to bottom.
fn group_by_extent(rules: &[Rule], body_size: f64) -> Vec<Vec<Rule>> {
    let mut stacks: Vec<Vec<Rule>> = Vec::new();
    for &rule in rules.iter().filter(|rule| rule.end - rule.start > 6.0 * body_size) {
        match stacks.iter_mut().find(|stack| stack[0].has_same_extent(&rule)) {
            Some(stack) => stack.push(rule),
            None => stacks.push(vec![rule]),
        }
    }
    stacks.sort_by(|a, b| (b[0].end - b[0].start).total_cmp(&(a[0].end - a[0].start)));
    stacks
}

/// Returns the runs of `stack` that have only table rows between their lines, with the lines that divide those rows.
fn split_stack(stack: &[Rule], page_rules: &RuleSet, fragments: &[Fragment]) -> Vec<RuleSet> {
    let read_band = |[top, bottom]: &[Rule; 2]| {
        let rect = Rect::new(top.start, top.position, top.end, bottom.position);
        let rows = collect_rows(fragments, rect);
        Band { rect, kind: classify_rows(&rows, rect), rows }
    };
    let bands: Vec<Band> = stack.array_windows().map(read_band).collect();
    let mut tables = Vec::new();
    for run in bands.chunk_by(continues_table) {
        let mut tabular_bands = run.iter().filter(|band| band.kind == BandKind::Cells).map(|band| band.rect);
        let Some(first) = tabular_bands.next() else { continue };
        let rect = first.union(tabular_bands.next_back().unwrap_or(first));
        let is_divider = |rule: &&Rule| {
            let is_within = rule.start > rect.x0 - 2.0 * TOLERANCE && rule.end < rect.x1 + 2.0 * TOLERANCE;
            let is_long = rule.end > rect.x1 - 2.0 * TOLERANCE && rule.end - rule.start > 0.5 * rect.width();
            (rect.y0..=rect.y1).contains(&rule.position) && is_within && is_long
        };
        let horizontal = page_rules.horizontal.iter().filter(is_divider).copied().collect();
        tables.push(RuleSet { horizontal, vertical: Vec::new() });
    }
    tables
}

/// False if either band is running text, or if several lines of `upper` cross a gap between the columns of `lower`.
fn continues_table(upper: &Band, lower: &Band) -> bool {
    let is_crossed = |(x0, x1): (f64, f64)| {
        let fragments = upper.rows.iter().flat_map(|row| &row.fragments);
        fragments.filter(|fragment| fragment.rect.x0 < x0 && fragment.rect.x1 > x1).count() >= 3
    };
    let has_other_columns = lower.rows.first().is_some_and(|row| row.iter_gaps().any(is_crossed));
    upper.kind != BandKind::Text && lower.kind != BandKind::Text && !has_other_columns
}

/// The area between two lines of a stack.
struct Band {
    rect: Rect,
    rows: Vec<Row>,
    kind: BandKind,
}

#[derive(Clone, Copy, PartialEq)]
enum BandKind {
    Cells,
    /// Nothing, or a subheading, which belongs to a table that continues on both sides.
    Neutral,
    Text,
}

fn classify_rows(rows: &[Row], band: Rect) -> BandKind {
    let fragments = || rows.iter().flat_map(|row| &row.fragments);
    let Some((first, last)) = rows.first().zip(rows.last()) else {
        return if band.height() < 8.0 * TOLERANCE { BandKind::Neutral } else { BandKind::Text };
    };
    let is_cut = fragments()
        .any(|fragment| fragment.rect.x0 < band.x0 - fragment.size || fragment.rect.x1 > band.x1 + fragment.size);
    let has_caption =
        rows.iter().any(|row| is_caption(&format_line(&row.fragments[..1])) && row.fragments[0].is_prose());
    let full_width_count = fragments().filter(|fragment| fragment.rect.width() > 0.8 * band.width()).count();
    let is_loose = (first.rect.y0 - band.y0).max(band.y1 - last.rect.y1) > 5.0 * first.size;
    let has_void = rows.array_windows().any(|[a, b]| a.measure_gap(b) > 4.0);
    let is_columns =
        rows.len() > 8 && fragments().filter(|fragment| fragment.is_prose()).count() * 10 > fragments().count() * 6;
    let split_row_count = rows.iter().filter(|row| row.fragments.len() > 1).count();
    match () {
        _ if is_cut || has_caption || full_width_count > 0 || is_loose || has_void || is_columns => BandKind::Text,
        _ if split_row_count * 4 >= rows.len() => BandKind::Cells,
        _ if rows.len() <= 3 => BandKind::Neutral,
        _ => BandKind::Text,
    }
}
