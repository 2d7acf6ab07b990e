use std::time::Duration;

use super::*;
use crate::base::ErrorCode;

const ROW_COUNT: usize = 60_000;

/// Row numbers, and one of seven labels.
fn create_reader() -> MockReader {
    let labels = ["a", "b", "c", "d", "e", "f", "g"];
    let numbers = (0..ROW_COUNT as i64).map(Cell::Integer).collect();
    let labels = (0..ROW_COUNT).map(|index| Cell::Untyped(labels[index % 7])).collect();
    MockReader { key: Some(TableKey::new(1)), ..MockReader::new(vec![numbers, labels]) }
}

#[test]
fn rows_keep_their_order_across_chunks() {
    let expected: Vec<_> = (0..ROW_COUNT).map(|index| index.to_string()).collect();
    assert_eq!(read_column(create_reader()).1, expected);
}

#[test]
fn equal_text_has_one_compact_key() {
    let selection = load(&Arc::new(create_reader()), &[1], usize::MAX, &ColumnCache::new(0));
    let column = &selection.batch().unwrap().columns[0];
    assert!((7..ROW_COUNT).all(|index| column.get_key(index) == column.get_key(index - 7)));
    assert_eq!(column.max_key(), 6);
    assert!(column.size_bytes() < ROW_COUNT / 2);
}

#[test]
fn cached_column_is_read_once() {
    let (reader, cache) = (Arc::new(create_reader()), ColumnCache::new(1 << 20));
    load(&reader, &[1], usize::MAX, &cache);
    let selection = load(&reader, &[0, 1], usize::MAX, &cache);
    assert_eq!(scan_values(&selection, 1)[8], "'b'");
    assert_eq!(reader.read_count.load(Relaxed), 2);
}

#[test]
fn other_key_or_no_key_misses_cache() {
    let cache = ColumnCache::new(1 << 20);
    for (key, text) in [(Some(1), "1"), (Some(2), "2"), (None, "3"), (None, "4")] {
        let reader = MockReader { key: key.map(TableKey::new), ..MockReader::from_texts(&[text]) };
        assert_eq!(scan_values(&load(&Arc::new(reader), &[0], usize::MAX, &cache), 0), [text]);
    }
}

#[test]
fn least_recently_used_column_is_evicted() {
    // The columns take 120 kB and 23 kB.
    let (reader, cache) = (Arc::new(create_reader()), ColumnCache::new(130_000));
    for (column_index, expected_read_count) in [(0, 1), (0, 1), (1, 2), (1, 2), (0, 3)] {
        load(&reader, &[column_index], usize::MAX, &cache);
        assert_eq!(reader.read_count.load(Relaxed), expected_read_count);
    }
}

#[test]
fn types_of_streamed_columns_are_cached() {
    let (reader, cache) = (Arc::new(create_reader()), ColumnCache::new(1 << 20));
    for _ in 0..2 {
        assert!(load(&reader, &[0, 1], 100_000, &cache).batch().is_none());
        assert_eq!(reader.read_count.load(Relaxed), 2);
    }
    assert!(load(&reader, &[1], 100_000, &cache).batch().is_some());
}

#[test]
fn rows_are_counted_without_columns() {
    let selection = load(&Arc::new(create_reader()), &[], 0, &ColumnCache::new(0));
    assert_eq!(selection.batch().unwrap().row_count, ROW_COUNT);
}

#[test]
fn empty_table_has_no_batch() {
    let selection = load(&Arc::new(MockReader::from_texts(&[])), &[0], usize::MAX, &ColumnCache::new(0));
    assert_eq!(selection.info(0).column_type, ColumnType::Text);
    assert_eq!(selection.scan(&create_deadline()).unwrap().count(), 0);
}

#[test]
fn change_between_passes_fails_scan() {
    let reader = Arc::new(MockReader { reads_before_change: Some(1), ..create_reader() });
    let selection = load(&reader, &[0], 0, &ColumnCache::new(0));
    let last = selection.scan(&create_deadline()).unwrap().last().unwrap();
    assert_eq!(last.err().unwrap().code, ErrorCode::Incomplete);
}

#[test]
fn expired_deadline_stops_load_and_scan() {
    let (reader, cache) = (Arc::new(create_reader()), ColumnCache::new(0));
    let expired = create_deadline().with_timeout(Duration::ZERO);
    let result = load_columns(&(reader.clone() as _), &[0], usize::MAX, &cache, &expired);
    assert_eq!(result.err().unwrap().code, ErrorCode::Timeout);
    let results: Vec<_> = load(&reader, &[0], 0, &cache).scan(&expired).unwrap().collect();
    assert!(matches!(&results[..], [Err(error)] if error.code == ErrorCode::Timeout));
}
