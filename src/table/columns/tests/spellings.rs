//! Seeded columns in many spellings must read as the values that they were written from.

use jiff::civil::date;

use super::*;

fn format_amount(cents: i64, group: &str, decimal: &str, [positive, negative]: [&str; 2]) -> String {
    let digits = (cents.abs() / 100).to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
    let body = format!("{}{decimal}{:02}", groups.join(group), cents.abs() % 100);
    if cents < 0 { negative } else { positive }.replace('#', &body)
}

#[test]
fn amounts_round_trip() {
    let separators = [("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), (" ", ","), ("\u{a0}", ",")];
    let patterns = [["#", "-#"], ["$#", "($#)"], ["# €", "\u{2212}# €"], ["#", "#-"], ["CHF #", "CHF -#"]];
    let mut random = fastrand::Rng::with_seed(2);
    for (group, decimal) in separators {
        for pattern in patterns {
            let limit = 10_i64.pow(random.u32(1..15));
            let amounts: Vec<_> = (0..random.usize(1..300)).map(|_| random.i64(-limit..limit)).collect();
            let cells = amounts.iter().map(|&cents| to_untyped(format_amount(cents, group, decimal, pattern)));
            let (info, values) = read_column(MockReader::new(vec![cells.collect()]));
            let expected: Vec<_> = amounts.iter().map(|&cents| format!("{:?}", cents as f64 / 100.0)).collect();
            assert_eq!((values, info.decimal_scale), (expected, Some(2)), "{group:?} {decimal:?} {pattern:?}");
        }
    }
}

#[test]
fn dates_round_trip() {
    let formats = ["%F", "%d/%m/%Y", "%-m/%-d/%y", "%d.%m.%y", "%d-%m-%Y", "%d-%b-%y", "%B %-d, %Y", "%a, %d %b %Y"];
    let mut random = fastrand::Rng::with_seed(3);
    for date_format in formats {
        let mut create_time = || {
            let day = date(random.i16(1970..2060), random.i8(1..=12), random.i8(1..=28));
            day.at(random.i8(0..24), random.i8(0..60), random.i8(0..60), 0)
        };
        let times: Vec<_> = (0..100).map(|_| create_time()).collect();
        for (time_format, expected_format) in [("", "%F"), (" %T", "%FT%T"), (" %-I:%M:%S %p", "%FT%T")] {
            let format = format!("{date_format}{time_format}");
            let cells = times.iter().map(|time| to_untyped(time.strftime(&format).to_string()));
            let expected: Vec<_> = times.iter().map(|time| time.strftime(expected_format).to_string()).collect();
            assert_eq!(read_column(MockReader::new(vec![cells.collect()])).1, expected, "{format}");
        }
    }
}

/// Whatever the cells are, the result must not depend on how the table is partitioned.
#[test]
fn partitions_do_not_change_result() {
    #[rustfmt::skip]
    let texts = [
        "", "n/a", "word", "007", "0", "5", "1.5", "1,5", "1.200", "1,200", "$5", "5%", "1e30", "true", "2024-01-02",
        "01/02/2024", "13/02/2024 10:00", "02/13/2024",
    ];
    let mut pool = texts.map(Cell::Untyped).to_vec();
    pool.extend([
        Cell::Null,
        Cell::Integer(7),
        Cell::Real(0.25),
        Cell::Text("word"),
        Cell::Text(""),
        Cell::Boolean(true),
    ]);
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let kinds = random.choose_multiple(pool.iter().copied(), 3);
        let cells: Vec<_> = (0..random.usize(1..12)).map(|_| kinds[random.usize(..3)]).collect();
        let read_partitioned = |partition_count| {
            let (info, values) = read_column(MockReader { partition_count, ..MockReader::new(vec![cells.clone()]) });
            assert_eq!(values.iter().filter(|value| *value == "NULL").count() as u64, info.null_count, "{cells:?}");
            (info, values)
        };
        assert_eq!(read_partitioned(1), read_partitioned(4), "{cells:?}");
    }
}
