//! Orders the shapes of a slide by recursive XY-cut: split at the widest gap, and read the upper or left side first.

use super::block::Block;

/// After this many nested splits the remaining shapes are sorted by position, which keeps the time linearithmic.
const MAX_SPLIT_DEPTH: usize = 32;
const HORIZONTAL: usize = 0;
const VERTICAL: usize = 1;

/// Each array is `[x, y]`, in any one unit.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub start: [f64; 2],
    pub end: [f64; 2],
}

impl Bounds {
    pub fn new(start: [f64; 2], size: [f64; 2]) -> Self {
        Self { start, end: [start[0] + size[0], start[1] + size[1]] }
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            start: [HORIZONTAL, VERTICAL].map(|axis| self.start[axis].min(other.start[axis])),
            end: [HORIZONTAL, VERTICAL].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }
}

pub struct Shape {
    pub bounds: Option<Bounds>,
    pub blocks: Vec<Block>,
}

/// Shapes without bounds come last, in file order.
pub fn order_shapes(shapes: Vec<Shape>) -> Vec<Block> {
    let (mut positioned, mut unpositioned) = (Vec::new(), Vec::new());
    for shape in shapes.into_iter().filter(|shape| !shape.blocks.is_empty()) {
        match shape.bounds {
            Some(bounds) => positioned.push((bounds, shape.blocks)),
            None => unpositioned.extend(shape.blocks),
        }
    }
    sort_region(&mut positioned, 0);
    positioned.into_iter().flat_map(|(_, blocks)| blocks).chain(unpositioned).collect()
}

fn sort_region(shapes: &mut [(Bounds, Vec<Block>)], depth: usize) {
    let column_gap = find_widest_gap(shapes, HORIZONTAL);
    let row_gap = find_widest_gap(shapes, VERTICAL);
    let is_column_split = column_gap.is_some_and(|(width, _)| row_gap.is_none_or(|(height, _)| width > height));
    if depth == MAX_SPLIT_DEPTH {
        return;
    }
    let gap = if is_column_split { find_widest_gap(shapes, HORIZONTAL) } else { row_gap };
    let Some((_, split_index)) = gap else { return };
    let (first, second) = shapes.split_at_mut(split_index);
    sort_region(first, depth + 1);
    sort_region(second, depth + 1);
}

/// Sorts `shapes` along `axis`, and returns the size of the widest gap and the index of the shape after it.
fn find_widest_gap(shapes: &mut [(Bounds, Vec<Block>)], axis: usize) -> Option<(f64, usize)> {
    shapes.sort_by(|(a, _), (b, _)| a.start[axis].total_cmp(&b.start[axis]));
    let mut covered_end = shapes.first()?.0.end[axis];
    let mut widest: Option<(f64, usize)> = None;
    for (index, (bounds, _)) in shapes.iter().enumerate().skip(1) {
        let gap = bounds.start[axis] - covered_end;
        if gap >= 0.0 && widest.is_none_or(|(widest_gap, _)| gap > widest_gap) {
            widest = Some((gap, index));
        }
        covered_end = covered_end.max(bounds.end[axis]);
    }
    widest
}
