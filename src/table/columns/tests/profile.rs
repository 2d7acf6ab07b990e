use super::*;

fn compute_profile(columns: Vec<Vec<Cell<'static>>>, max_bytes: usize) -> Vec<ColumnProfile> {
    let column_indexes: Vec<_> = (0..columns.len()).collect();
    let reader: Arc<dyn RowReader> = Arc::new(MockReader::new(columns));
    profile_table(&reader, &column_indexes, max_bytes, &ColumnCache::new(0), &create_deadline()).unwrap().columns
}

/// The minimum, maximum and sum, then the top values. Asserts that a streamed table has the same profile.
fn describe_column(texts: &[&'static str]) -> (ColumnProfile, String) {
    let columns = MockReader::from_texts(texts).columns;
    let profile = compute_profile(columns.clone(), usize::MAX).remove(0);
    assert_eq!(profile, compute_profile(columns, 0)[0]);
    let figures = [&profile.min, &profile.max, &profile.sum];
    let figures = figures.map(|value| value.as_ref().map_or("-".into(), |value| format_value(value.as_value())));
    let top_values =
        profile.top_values.iter().map(|(value, count)| format!("{}x{count}", format_value(value.as_value())));
    let description = figures.into_iter().chain(top_values).collect::<Vec<_>>().join(" ");
    (profile, description)
}

#[test]
fn money_adds_up_exactly() {
    let (profile, description) = describe_column(&["0.10", "0.2", "n/a", "0.1", "-0.30", ""]);
    assert_eq!(description, "-0.3 0.2 0.1 0.1x2 -0.3x1 0.2x1");
    assert_eq!((profile.mean, profile.distinct_count, profile.info.null_count), (Some(0.025), Some(3), 2));
}

#[test]
fn large_sums_neither_overflow_nor_cancel() {
    let sum = describe_column(&["9223372036854775807", "9223372036854775807"]).0.sum;
    assert_eq!(sum, Some(OwnedValue::Scalar(Value::Real(2_f64.powi(64)))));
    assert_eq!(describe_column(&["1e30", "1", "-1e30"]).1, "-1e30 1e30 1.0 -1e30x1 1.0x1 1e30x1");
}

#[test]
fn text_and_dates_have_range_but_no_sum() {
    assert_eq!(describe_column(&["b", "c", "a", "c"]).1, "'a' 'c' - 'c'x2 'a'x1 'b'x1");
    assert_eq!(describe_column(&["2 Jan 2024", "31 Dec 2023"]).1, "2023-12-31 2024-01-02 - 2023-12-31x1 2024-01-02x1");
    assert_eq!(describe_column(&["", ""]).1, "- - -");
}

#[test]
fn wide_streamed_table_omits_counts_that_exceed_memory() {
    let mut columns = vec![vec![Cell::Null; 100]; 20_000];
    columns[0] = (0..100).map(Cell::Integer).collect();
    columns[19_999] = (0..100).map(|index| Cell::Integer(index % 2)).collect();
    let profiles = compute_profile(columns, 0);
    assert_eq!((profiles[0].distinct_count, profiles[0].top_values.len()), (None, 0));
    assert_eq!(profiles[0].sum, Some(OwnedValue::Scalar(Value::Integer(4950))));
    assert_eq!(profiles[19_999].distinct_count, Some(2));
}
