use super::*;

#[track_caller]
fn assert_formats(cases: &[(&str, f64, &str)]) {
    for &(code, number, expected) in cases {
        let mut text = String::new();
        NumberFormat::parse(code).unwrap().write_number(number, &mut text);
        assert_eq!(text, expected, "{number} with the code {code}");
    }
}

#[test]
fn digit_placeholders() {
    assert_formats(&[
        ("00000", 731.0, "00731"),
        ("#,##0.00", -1_234_567.891, "-1,234,567.89"),
        ("000-00-0000", 12_345_678.0, "012-34-5678"),
        ("0.0#", 2.0, "2.0"),
        ("#.00", 0.5, ".50"),
        (".00", 12.5, "12.50"),
        ("0.0%", 0.042, "4.2%"),
        (r#"0.0,,"M""#, 2_550_000.0, "2.6M"),
        ("0", 1e20, "100000000000000000000"),
    ]);
}

#[test]
fn rounding_is_decimal() {
    assert_formats(&[("0.00", 1.005, "1.01"), ("0", 2.5, "3"), ("0.00", -0.004, "0.00"), ("#,##0", 999.5, "1,000")]);
}

#[test]
fn literals_and_currencies() {
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    assert_formats(&[
        (accounting, 1234.5, "$1,234.50"),
        (accounting, -1234.5, "$(1,234.50)"),
        (accounting, 0.0, "$-"),
        (r"#,##0.00\ [$€-407]", -5.0, "-5.00 €"),
        (r#""No. "General"#, 7.5, "No. 7.5"),
        (r#"0"a;b"\;"#, 1.0, "1a;b;"),
        ("@", -1.5, "-1.5"),
        (";;;", 3.0, ""),
    ]);
}

#[test]
fn conditions_keep_the_sign() {
    let phone = "[<=9999999]###-####;(###) ###-####";
    assert_formats(&[
        (phone, 5_551_234.0, "555-1234"),
        (phone, 2_125_551_234.0, "(212) 555-1234"),
        ("[>100]0.0;0", -5.0, "-5"),
        ("[Red][<0](0);0", -5.0, "(5)"),
        ("[>=0]0;(0)", -5.0, "(5)"),
    ]);
}

#[test]
fn exponents_and_fractions() {
    assert_formats(&[
        ("0.00E+00", 12345.0, "1.23E+04"),
        ("0.00E+00", 0.000_999_96, "1.00E-03"),
        ("##0.0E+0", 12345.0, "12.3E+3"),
        ("# ?/?", -1.75, "-1 3/4"),
        ("# ?/?", 1.99, "2"),
        ("# ?/?", 0.0, "0"),
        ("# ?/8", 0.5, "4/8"),
        ("?/?", 1.5, "3/2"),
    ]);
}

#[test]
fn general_format_has_15_digits() {
    for (number, expected) in [(0.1 + 0.2, "0.3"), (-1.0 / 3.0, "-0.333333333333333"), (1e300, "1E300"), (-0.0, "0")] {
        let mut text = String::new();
        write_general(number, &mut text);
        assert_eq!(text, expected);
    }
}

#[test]
fn text_section() {
    let mut text = String::new();
    NumberFormat::parse(r#"0;0;0;"Dr. "@"#).unwrap().write_text("Lee", &mut text);
    assert_eq!(text, "Dr. Lee");
}

#[test]
fn temporal_codes() {
    let cases = [
        ("[$-409]d-mmm-yy;@", Some(TemporalKind::Date)),
        ("mmm", Some(TemporalKind::Date)),
        (r#"[$-411]ggge"年""#, Some(TemporalKind::Date)),
        ("h:mm AM/PM", Some(TemporalKind::Time)),
        ("mm:ss.00", Some(TemporalKind::Time)),
        ("[h]:mm", Some(TemporalKind::Elapsed)),
        ("0.0 m", None),
        (r#"[Red]"days"\d"#, None),
    ];
    for (code, expected) in cases {
        let format = NumberFormat::parse(code).unwrap().get_temporal_format(1.0);
        assert_eq!(format.map(|format| format.kind), expected, "{code}");
    }
}
