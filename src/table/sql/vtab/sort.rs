//! Sorts row indexes by typed columns, in SQLite's order: NULL first, and text by its bytes.

use crate::table::columns::{Batch, Column, Value};
use crate::table::sql::monitor::{Monitor, Reservation};

/// A column with fewer keys than this, or than it has rows, is sorted by counting.
const MAX_COUNTED_KEYS: u64 = 1 << 16;

/// `keys` has pairs of a column and whether it is descending. The sort is stable.
pub fn sort_rows(batch: &Batch, keys: &[(usize, bool)], rows: &mut [u32], monitor: &Monitor) -> rusqlite::Result<()> {
    for &(selection_index, is_descending) in keys.iter().rev() {
        let column = &batch.columns[selection_index];
        let mut reservation = Reservation::default();
        if column.max_key() < MAX_COUNTED_KEYS.max(batch.row_count as u64) {
            reservation.grow((rows.len() + column.max_key() as usize) * 2 * size_of::<u32>(), monitor)?;
            sort_by_counting(column, is_descending, rows);
        } else {
            reservation.grow(rows.len() * size_of::<u128>(), monitor)?;
            sort_by_comparing(column, is_descending, rows);
        }
    }
    Ok(())
}

fn sort_by_counting(column: &Column, is_descending: bool, rows: &mut [u32]) {
    // Bucket 0 is NULL.
    let get_bucket = |row: u32| column.get_key(row as usize).map_or(0, |key| key as usize + 1);
    let mut offsets = vec![0_u32; column.max_key() as usize + 2];
    rows.iter().for_each(|&row| offsets[get_bucket(row)] += 1);

    let mut buckets: Vec<u32> = (0..offsets.len() as u32).filter(|&bucket| offsets[bucket as usize] > 0).collect();
    buckets.sort_by_key(|bucket| match bucket.checked_sub(1).map(|key| column.decode_key(key.into())) {
        Some(Value::Text(text)) => Some(text),
        _ => None,
    });
    if is_descending {
        buckets.reverse();
    }
    let mut next_offset = 0;
    for bucket in buckets {
        next_offset += std::mem::replace(&mut offsets[bucket as usize], next_offset);
    }
    let unsorted_rows = rows.to_vec();
    for row in unsorted_rows {
        let offset = &mut offsets[get_bucket(row)];
        rows[*offset as usize] = row;
        *offset += 1;
    }
}

/// Never called for text, which has at most one key for each row.
fn sort_by_comparing(column: &Column, is_descending: bool, rows: &mut [u32]) {
    let unsorted_rows = rows.to_vec();
    let pack_entry = |(position, &row): (usize, &u32)| {
        let rank = column.get_key(row as usize).map_or(0, |key| u128::from(key) + 1);
        (if is_descending { !rank } else { rank }) << u32::BITS | position as u128
    };
    let mut entries: Vec<u128> = rows.iter().enumerate().map(pack_entry).collect();
    entries.sort_unstable();
    for (row, entry) in rows.iter_mut().zip(entries) {
        *row = unsorted_rows[entry as u32 as usize];
    }
}
