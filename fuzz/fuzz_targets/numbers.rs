//! Numbers in table cells.
#![no_main]

use lookout::table::columns::{DecimalSeparator, parse_number};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(parsed) = parse_number(text) else { return };
    let [with_point, with_comma] = [DecimalSeparator::Point, DecimalSeparator::Comma]
        .map(|separator| parsed.get(separator).map(|number| number.to_f64()));
    assert!(with_point.or(with_comma).is_some_and(f64::is_finite));
    if let Ok(expected) = text.parse::<f64>() {
        assert_eq!(with_point, Some(expected));
    }
});
