//! Merges the ruling lines of a page, and groups those that touch.

use hayro::kurbo::Rect;

use crate::content::document::pdf::content::Graphics;

/// Lines that are closer than this, in points, touch or coincide.
pub const TOLERANCE: f64 = 3.0;
/// A page with more lines in one direction is a drawing, and is not searched for ruled tables.
const MAX_RULE_COUNT: usize = 1500;

/// A line at `position` on one axis, from `start` to `end` on the other.
#[derive(Clone, Copy)]
pub struct Rule {
    pub position: f64,
    pub start: f64,
    pub end: f64,
}

impl Rule {
    pub fn covers(&self, coordinate: f64) -> bool {
        (self.start - TOLERANCE..=self.end + TOLERANCE).contains(&coordinate)
    }

    pub fn has_same_extent(&self, other: &Self) -> bool {
        (self.start - other.start).abs().max((self.end - other.end).abs()) < 2.0 * TOLERANCE
    }
}

/// Both lists are sorted by position.
#[derive(Default)]
pub struct RuleSet {
    pub horizontal: Vec<Rule>,
    pub vertical: Vec<Rule>,
}

impl RuleSet {
    /// The edges of shaded boxes divide cells as lines do. A box that fills most of `page` is its background.
    pub fn new(graphics: &Graphics, page: Rect) -> Self {
        let boxes = graphics.boxes.iter().map(|&(rect, _)| rect).filter(|rect| rect.area() < 0.6 * page.area());
        let edges = boxes.flat_map(|rect| {
            [
                Rect { y1: rect.y0, ..rect },
                Rect { y0: rect.y1, ..rect },
                Rect { x1: rect.x0, ..rect },
                Rect { x0: rect.x1, ..rect },
            ]
        });
        let mut rules = Self::default();
        for Rect { x0, y0, x1, y1 } in graphics.rules.iter().copied().chain(edges) {
            if x1 - x0 >= y1 - y0 {
                rules.horizontal.push(Rule { position: y0, start: x0, end: x1 });
            } else {
                rules.vertical.push(Rule { position: x0, start: y0, end: y1 });
            }
        }
        let rules = Self { horizontal: merge_rules(rules.horizontal), vertical: merge_rules(rules.vertical) };
        if rules.horizontal.len().max(rules.vertical.len()) > MAX_RULE_COUNT { Self::default() } else { rules }
    }

    pub fn compute_bounds(&self) -> Rect {
        let horizontal =
            self.horizontal.iter().map(|rule| Rect::new(rule.start, rule.position, rule.end, rule.position));
        let vertical = self.vertical.iter().map(|rule| Rect::new(rule.position, rule.start, rule.position, rule.end));
        horizontal.chain(vertical).reduce(|a, b| a.union(b)).unwrap_or_default()
    }

    /// Returns each connected set that has lines in both directions.
    pub fn find_grids(&self) -> Vec<Self> {
        let horizontal_count = self.horizontal.len();
        let mut parents: Vec<usize> = (0..horizontal_count + self.vertical.len()).collect();
        for (vertical_index, vertical) in (horizontal_count..).zip(&self.vertical) {
            for (index, horizontal) in self.horizontal.iter().enumerate() {
                if vertical.covers(horizontal.position) && horizontal.covers(vertical.position) {
                    let root = find_root(&mut parents, index);
                    parents[root] = find_root(&mut parents, vertical_index);
                }
            }
        }
        let mut grids: Vec<Self> = parents.iter().map(|_| Self::default()).collect();
        for (index, &rule) in self.horizontal.iter().chain(&self.vertical).enumerate() {
            let grid = &mut grids[find_root(&mut parents, index)];
            if index < horizontal_count { grid.horizontal.push(rule) } else { grid.vertical.push(rule) }
        }
        grids.retain(|grid| !grid.horizontal.is_empty() && !grid.vertical.is_empty());
        grids
    }
}

fn find_root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

/// Gives lines that nearly coincide one position, and joins those that then overlap or meet.
fn merge_rules(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.position.total_cmp(&b.position));
    let mut position = f64::MIN;
    for rule in &mut rules {
        if rule.position - position > TOLERANCE {
            position = rule.position;
        }
        rule.position = position;
    }
    rules.sort_by(|a, b| a.position.total_cmp(&b.position).then(a.start.total_cmp(&b.start)));
    rules.dedup_by(|next, rule| {
        let is_joined = next.position == rule.position && next.start <= rule.end + TOLERANCE;
        if is_joined {
            rule.end = rule.end.max(next.end);
        }
        is_joined
    });
    rules
}

/// The distinct positions of `rules` that are between `min` and `max`.
pub fn list_inner_positions(rules: &[Rule], min: f64, max: f64) -> Vec<f64> {
    let mut positions: Vec<f64> =
        rules.iter().map(|rule| rule.position).filter(|&position| position > min && position < max).collect();
    positions.dedup();
    positions
}

/// True if one of the sorted `rules` at `position` passes `coordinate`.
pub fn has_rule_at(rules: &[Rule], position: f64, coordinate: f64) -> bool {
    let start_index = rules.partition_point(|rule| rule.position < position);
    rules[start_index..].iter().take_while(|rule| rule.position == position).any(|rule| rule.covers(coordinate))
}
