//! Finds the x positions that divide a table's columns.

use crate::content::document::pdf::layout::row::Row;

/// The resolution at which the width of a table is sampled.
const BIN_COUNT: usize = 1024;

/// Adds to `ruled_positions` the positions at which more rows have a gap than have text. Returns them in order.
pub fn find_column_boundaries(rows: &[Row], ruled_positions: &[f64]) -> Vec<f64> {
    let bounds = rows.iter().fold(rows[0].rect, |rect, row| rect.union(row.rect));
    let bin_width = bounds.width().max(1.0) / BIN_COUNT as f64;
    let to_bin = |x: f64| (((x - bounds.x0) / bin_width) as usize).min(BIN_COUNT - 1);
    let mut text_counts = vec![0_usize; BIN_COUNT];
    let mut gap_counts = vec![0_usize; BIN_COUNT];
    let mut gaps = Vec::new();
    for row in rows {
        for fragment in &row.fragments {
            text_counts[to_bin(fragment.rect.x0)..=to_bin(fragment.rect.x1)].iter_mut().for_each(|count| *count += 1);
        }
        for [left, right] in row.fragments.array_windows() {
            let bins = to_bin(left.rect.x1) + 1..to_bin(right.rect.x0);
            if !bins.is_empty() && !contains_position(ruled_positions, left.rect.x1 - 1.0, right.rect.x0 + 1.0) {
                gap_counts[bins.clone()].iter_mut().for_each(|count| *count += 1);
                gaps.push((bins, left.rect.x1, right.rect.x0));
            }
        }
    }
    // Between ruling lines a gap divides columns only if most rows have it.
    let min_gap_count = if ruled_positions.is_empty() { 1 } else { (rows.len() * 6 / 10).max(3) };
    let mut boundaries = ruled_positions.to_vec();
    // A narrow gap locates its boundary best, and a wide one may span empty cells.
    gaps.sort_by_key(|(bins, ..)| bins.len());
    for (bins, x0, x1) in gaps {
        if contains_position(&boundaries, x0, x1) {
            continue;
        }
        let Some(bin) = bins.max_by_key(|&bin| gap_counts[bin] as isize - 2 * text_counts[bin] as isize) else {
            continue;
        };
        if gap_counts[bin] >= min_gap_count && gap_counts[bin] > text_counts[bin] {
            let x = bounds.x0 + (bin as f64 + 0.5) * bin_width;
            boundaries.insert(boundaries.partition_point(|&other| other < x), x);
        }
    }
    boundaries
}

/// True if one of the sorted `positions` is from `x0` to `x1`.
pub fn contains_position(positions: &[f64], x0: f64, x1: f64) -> bool {
    positions.get(positions.partition_point(|&x| x < x0)).is_some_and(|&x| x <= x1)
}
