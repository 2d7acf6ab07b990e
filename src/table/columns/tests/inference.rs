use super::*;

#[track_caller]
fn assert_values(texts: &[&'static str], expected: &str) -> ColumnInfo {
    let (info, values) = read_column(MockReader::from_texts(texts));
    assert_eq!(values.join(" "), expected);
    assert_eq!(info.ambiguity, None);
    info
}

#[track_caller]
fn assert_ambiguous(texts: &[&'static str], kind: AmbiguityKind, line: usize, conflicting_line: Option<usize>) {
    let (info, values) = read_column(MockReader::from_texts(texts));
    let get_example = |line: usize| CellExample { text: texts[line - 1].into(), line: line as u64 };
    let conflicting_example = conflicting_line.map(get_example);
    assert_eq!(info.ambiguity, Some(Ambiguity { kind, example: get_example(line), conflicting_example }));
    assert_eq!(values, texts.iter().map(|text| format!("'{text}'")).collect::<Vec<_>>());
}

#[test]
fn last_cell_settles_convention() {
    assert_values(&["1,200", "5", "0.5"], "1200.0 5.0 0.5");
    assert_values(&["1,200", "5", "0,5"], "1.2 5.0 0.5");
    assert_values(&["1.200", "5", "1.000.000"], "1200 5 1000000");
    assert_values(&["01/02/2024", "13/02/2024"], "2024-02-01 2024-02-13");
    assert_values(&["01/02/24 9:00", "2/13/24"], "2024-01-02T09:00:00 2024-02-13T00:00:00");
}

#[test]
fn dotted_dates_are_day_first_unless_a_cell_excludes_that() {
    assert_values(&["01.02.2024", "01.03.2024"], "2024-02-01 2024-03-01");
    assert_values(&["01.02.2024", "03.22.2024"], "2024-01-02 2024-03-22");
}

#[test]
fn unsettled_convention_is_ambiguous() {
    assert_ambiguous(&["5", "7", "1,200", "3,400"], AmbiguityKind::DecimalSeparator, 3, None);
    assert_ambiguous(&["950", "1.200"], AmbiguityKind::DecimalSeparator, 2, None);
    assert_ambiguous(&["01/01/2024", "01/02/2024"], AmbiguityKind::DateOrder, 2, None);
    assert_ambiguous(&["24-01-15", "24-02-16"], AmbiguityKind::DateOrder, 1, None);
}

#[test]
fn contradicting_cells_are_named() {
    assert_ambiguous(&["1", "1.5", "2", "1,5"], AmbiguityKind::MixedDecimalSeparators, 2, Some(4));
    assert_ambiguous(&["13/01/2024", "01/13/2024"], AmbiguityKind::MixedDateOrders, 1, Some(2));
    assert_ambiguous(&["$5", "$6", "7 €"], AmbiguityKind::MixedUnits, 1, Some(3));
    assert_ambiguous(&["5%", "0", "5"], AmbiguityKind::MixedUnits, 1, Some(3));
}

#[test]
fn three_decimals_are_ambiguous_with_semicolon_delimiter() {
    assert_values(&["1.234", "2.500"], "1.234 2.5");
    let mut reader = MockReader::from_texts(&["1.234", "2.500"]);
    reader.schema.delimiter = Some(';');
    assert_eq!(read_column(reader).0.ambiguity.unwrap().kind, AmbiguityKind::DecimalSeparator);
}

#[test]
fn one_currency_has_unit_and_scale() {
    let info = assert_values(&["€5.10", "2 EUR", "0.5"], "5.1 2.0 0.5");
    assert_eq!((info.unit, info.decimal_scale), (Some("EUR"), Some(2)));
    assert_eq!(assert_values(&["0.1", "123456789012345678"], "0.1 1.2345678901234568e17").decimal_scale, None);
}

#[test]
fn invalid_cells_are_counted_and_named() {
    let info = assert_values(&["1", "n/a", " ", "2", "pending", "n/a"], "1 NULL NULL 2 NULL NULL");
    assert_eq!((info.null_count, info.invalid_count), (4, 3));
    let examples: Vec<_> = info.invalid_examples.iter().map(|example| (&*example.text, example.line)).collect();
    assert_eq!(examples, [("n/a", 2), ("pending", 5)]);
}

#[test]
fn text_column_keeps_each_spelling() {
    let info =
        assert_values(&["1.50", "$2", "NA", "2024-01-01 10:00", "007"], "'1.50' '$2' 'NA' '2024-01-01 10:00' '007'");
    assert_eq!(info.text_example, Some(CellExample { text: "007".into(), line: 5 }));
    assert_values(&["38", "small", " large "], "'38' 'small' 'large'");
    assert_values(&["1", "2", "3", "X"], "'1' '2' '3' 'X'");
    assert_values(&["1", "TRUE"], "'1' 'TRUE'");
    assert_values(&["1", "12345678901234567890"], "'1' '12345678901234567890'");
}

#[test]
fn booleans_and_zones() {
    assert_values(&["TRUE", "false", "-"], "true false NULL");
    assert!(assert_values(&["2024-01-01T00:30+01:00"], "2023-12-31T23:30:00").is_converted_to_utc);
}

#[test]
fn typed_and_untyped_cells_mix() {
    let read_cells = |cells: &[Cell<'static>]| read_column(MockReader::new(vec![cells.to_vec()]));
    let (info, values) =
        read_cells(&[Cell::Real(19.99), Cell::Untyped("1.234,5"), Cell::Integer(3), Cell::Text("#N/A")]);
    assert_eq!((values.join(" "), info.decimal_scale), ("19.99 1234.5 3.0 NULL".into(), Some(2)));

    let (info, values) = read_cells(&[Cell::Real(0.1 + 0.2), Cell::Real(-1.0), Cell::Real(f64::NAN)]);
    assert_eq!((values.join(" "), info.decimal_scale), ("0.30000000000000004 -1.0 NULL".into(), None));

    let date = Cell::Date(jiff::civil::date(2024, 1, 2));
    assert_eq!(read_cells(&[date, Cell::Untyped("3 Jan 2024")]).1.join(" "), "2024-01-02 2024-01-03");
    assert_eq!(read_cells(&[Cell::Real(2.5), date, Cell::Text("5")]).1.join(" "), "'2.5' '2024-01-02' '5'");
    assert_eq!(read_cells(&[Cell::Boolean(true), Cell::Text("true")]).1.join(" "), "'true' 'true'");

    let extremes = [Cell::Integer(i64::MIN), Cell::Null, Cell::Integer(i64::MAX)];
    assert_eq!(read_cells(&extremes).1.join(" "), "-9223372036854775808 NULL 9223372036854775807");
}
