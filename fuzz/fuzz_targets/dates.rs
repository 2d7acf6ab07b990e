//! Dates and timestamps in table cells.
#![no_main]

use lookout::table::columns::{DateOrder, parse_date};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(parsed) = parse_date(text) else { return };
    let values: Vec<_> = DateOrder::ALL.into_iter().filter_map(|order| parsed.get(order)).collect();
    assert!(!values.is_empty());
    // A zone offset can move a time before the year 0, which has no four-digit spelling.
    for value in values.into_iter().filter(|value| value.year() >= 0) {
        let reparsed = parse_date(&value.to_string()).and_then(|parsed| parsed.get(DateOrder::YearFirst));
        assert_eq!(reparsed, Some(value));
    }
});
