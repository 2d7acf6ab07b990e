use super::super::date::parse_plain_timestamp;
use super::super::decimal::Decimal;
use super::super::number::Number;
use super::*;

fn parse_both(text: &str) -> [Option<f64>; 2] {
    let separators = [DecimalSeparator::Point, DecimalSeparator::Comma];
    separators.map(|separator| Some(parse_number(text)?.get(separator)?.to_f64()))
}

#[test]
fn numbers_with_decimal_point() {
    #[rustfmt::skip]
    let cases = [
        ("1,234.50", 1234.5), ("12,34,567.5", 1_234_567.5), ("1'234.5", 1234.5), ("1,234,567", 1_234_567.0),
        ("($1,200)", -1200.0), ("$(1,200.00)", -1200.0), ("-$5.25", -5.25), ("$-5.25", -5.25), ("5.25-", -5.25),
        ("\u{2212}0.5", -0.5), (".5", 0.5), ("12.5%", 0.125), ("1.5E+3", 1500.0), ("2.5e-3", 0.0025),
        ("1.5e300", 1.5e300), ("CHF 1’000.05", 1000.05), ("9.99 USD", 9.99), ("0.123", 0.123),
        ("0.1234567890123456789012", 0.123_456_789_012_345_68),
    ];
    for (text, expected) in cases {
        assert_eq!(parse_both(text), [Some(expected), None], "{text}");
    }
}

#[test]
fn numbers_with_decimal_comma() {
    #[rustfmt::skip]
    let cases = [
        ("1.234,50 €", 1234.5), ("1 234,5", 1234.5), ("1\u{a0}234,5", 1234.5), ("1\u{202f}234,567", 1234.567),
        ("0,125", 0.125), ("1234,567", 1234.567), ("R$ 1.234.567", 1_234_567.0), ("7,5 %", 0.075), ("1,5E3", 1500.0),
    ];
    for (text, expected) in cases {
        assert_eq!(parse_both(text), [None, Some(expected)], "{text}");
    }
}

#[test]
fn one_separator_before_three_digits_has_two_readings() {
    assert_eq!(parse_both("(1,200)"), [Some(-1200.0), Some(-1.2)]);
    assert_eq!(parse_both("1.200"), [Some(1.2), Some(1200.0)]);
}

#[test]
fn codes_are_not_numbers() {
    #[rustfmt::skip]
    let texts = [
        "007", "-01", "9223372036854775808", "+4915112345678", "192.168.100.200", "1.2.3", "1,23,4", "12 34", "INV 100",
        "--5", "(-5)", "$5%", "1e999", "e5", "1e", "$", "-", ".", "", "1,234 567", "NaN", "inf", "1-2",
    ];
    for text in texts {
        assert_eq!(parse_number(text), None, "{text}");
    }
    assert!(parse_number("-9223372036854775808").is_some());
}

#[test]
fn fast_path_agrees_with_full_parser() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut plain_count = 0;
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..22)).map(|_| char::from(b"-.00123456789"[random.usize(..13)])).collect();
        if let Some(decimal) = Decimal::parse_plain(&text) {
            plain_count += 1;
            assert_eq!(parse_number(&text).unwrap().with_point, Some(Number::Decimal(decimal)), "{text}");
            assert_eq!(decimal.to_f64(), text.parse::<f64>().unwrap(), "{text}");
        }
    }
    assert!(plain_count > 1000);
}

#[test]
fn timestamp_fast_path_agrees_with_full_parser() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut plain_count = 0;
    for _ in 0..5000 {
        let mut bytes = b"2024-02-29T10:20:30.123Z"[..random.usize(18..=24)].to_vec();
        bytes[random.usize(..18)] = b"0123456789 :-TZ"[random.usize(..15)];
        let text = String::from_utf8(bytes).unwrap();
        if let Some(value) = parse_plain_timestamp(&text) {
            plain_count += 1;
            assert_eq!(parse_date(&text).unwrap().get(DateOrder::DayFirst), Some(value), "{text}");
        }
    }
    assert!(plain_count > 500);
}

#[test]
fn dates_with_one_reading() {
    #[rustfmt::skip]
    let cases = [
        ("2024-03-05", "2024-03-05T00:00:00"), ("2024/3/5", "2024-03-05T00:00:00"),
        ("5 March 2024", "2024-03-05T00:00:00"), ("05-Mar-24", "2024-03-05T00:00:00"),
        ("05MAR1999", "1999-03-05T00:00:00"), ("Sept. 1st, 69", "1969-09-01T00:00:00"),
        ("Tuesday, March 5, 2024 12:05 AM", "2024-03-05T00:05:00"), ("2024-Mar-05 1:02:03pm", "2024-03-05T13:02:03"),
        ("2024-03-05T10:00:00.25Z", "2024-03-05T10:00:00.25"), ("2024-03-05 01:00:00+05:30", "2024-03-04T19:30:00"),
        ("Tue, 05 Mar 2024 22:00:00 EST", "2024-03-06T03:00:00"), ("05/Mar/2024:10:00:00 -0100", "2024-03-05T11:00:00"),
        ("2024-03-05 10:00:00 +0000 UTC", "2024-03-05T10:00:00"), ("2024-03-05 10:00 GMT+2", "2024-03-05T08:00:00"),
    ];
    for (text, expected) in cases {
        let readings = DateOrder::ALL.map(|order| parse_date(text)?.get(order));
        assert_eq!(readings, [expected.parse().ok(); 3], "{text}");
    }
}

#[test]
fn invalid_and_partial_dates_are_rejected() {
    #[rustfmt::skip]
    let texts = [
        "2023-02-29", "13/13/2024", "1.2.10", "2024-03", "March 2024", "10:30", "2024-03-05 25:00", "2024-03-05x",
        "2024-03-05 13:00 PM", "2024-03-05 10:00 CST", "1/2-2024", "555-12-1234", "9999-12-31 23:00-05:00", "May",
    ];
    for text in texts {
        assert_eq!(parse_date(text), None, "{text}");
    }
}
