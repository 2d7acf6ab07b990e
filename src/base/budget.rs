//! Divides a byte budget fairly.

/// The largest limit for each item under which items of these sizes take at most `total_bytes` together.
/// An item below the limit leaves the rest of its share to the others.
pub fn compute_item_limit(mut sizes: Vec<usize>, total_bytes: usize) -> usize {
    sizes.sort_unstable();
    let mut remaining_bytes = total_bytes;
    for (remaining_count, size) in (1..=sizes.len()).rev().zip(sizes) {
        let share = remaining_bytes / remaining_count;
        if size > share || remaining_count == 1 {
            return share;
        }
        remaining_bytes -= size;
    }
    total_bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_items_leave_their_share_to_large_ones() {
        assert_eq!(compute_item_limit(vec![3000, 100, 5000], 700), 300);
        assert_eq!(compute_item_limit(vec![3000], 700), 700);
        assert_eq!(compute_item_limit(vec![100, 200], 700), 600);
    }
}
