//! Groups the fragments of a column or table into rows of text.

use hayro::kurbo::Rect;

use super::fragment::Fragment;

pub struct Row {
    /// From left to right, and never empty.
    pub fragments: Vec<Fragment>,
    pub rect: Rect,
    /// The baseline and size of the widest fragment.
    pub baseline: f64,
    pub size: f64,
}

impl Row {
    fn new(fragment: Fragment) -> Self {
        Self { rect: fragment.rect, baseline: fragment.baseline, size: fragment.size, fragments: vec![fragment] }
    }

    /// The vertical distance to `next` in ems, which is 0 for lines that are set solid.
    pub fn measure_gap(&self, next: &Self) -> f64 {
        (next.rect.y0 - self.rect.y1) / self.size.min(next.size)
    }

    /// The left and right edge of each gap between fragments.
    pub fn iter_gaps(&self) -> impl Iterator<Item = (f64, f64)> {
        self.fragments.array_windows().map(|[left, right]| (left.rect.x1, right.rect.x0))
    }

    fn is_level_with(&self, fragment: &Fragment) -> bool {
        let size = self.size.min(fragment.size);
        let overlap = (self.baseline + 0.2 * self.size).min(fragment.rect.y1)
            - (self.baseline - 0.8 * self.size).max(fragment.rect.y0);
        overlap > 0.55 * size
    }

    fn push(&mut self, fragment: Fragment) {
        if fragment.rect.width() > self.rect.width() && !fragment.is_rotated {
            (self.baseline, self.size) = (fragment.baseline, fragment.size);
        }
        self.rect = self.rect.union(fragment.rect);
        self.fragments.push(fragment);
    }
}

pub fn group_into_rows(mut fragments: Vec<Fragment>) -> Vec<Row> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row> = Vec::new();
    for fragment in fragments {
        match rows.last_mut() {
            Some(row) if row.is_level_with(&fragment) => row.push(fragment),
            _ => rows.push(Row::new(fragment)),
        }
    }
    for row in &mut rows {
        row.fragments.sort_by(|a, b| a.rect.x0.total_cmp(&b.rect.x0));
    }
    rows
}
