use super::*;

const ONE: &str = r#"office:value-type="float" office:value="1""#;

fn parse_table(content: &str) -> Result<Document> {
    let table = format!(r#"<table:table table:name="S">{content}</table:table>"#);
    parse(&build_zip(&[("content.xml", &table)]), Format::Ods)
}

fn build_repeated_rows(row_count: u64, column_count: u64, cell_attributes: &str) -> String {
    format!(
        r#"<table:table-row table:number-rows-repeated="{row_count}">
        <table:table-cell {cell_attributes} table:number-columns-repeated="{column_count}"/></table:table-row>"#
    )
}

#[test]
fn percentage_and_duration() {
    assert_eq!(
        parse(include_fixture!("cells.ods"), Format::Ods).unwrap().text,
        "# Sheet: S\nRate\tHours\n15%\t36:00:00\n"
    );
}

#[test]
fn repeated_blank_cells_are_not_expanded() {
    let content = build_repeated_rows(1_000_000_000, 9_000_000_000, "") + &build_repeated_rows(2, 3, ONE);
    assert_eq!(parse_table(&content).unwrap().text, "# Sheet: S\n1\t1\t1\n1\t1\t1\n");
}

#[test]
fn repeated_values_are_limited() {
    let result = parse_table(&build_repeated_rows(1_048_576, 16_384, ONE));
    assert!(matches!(result, Err(DocumentError::TooManyCells { .. })));
    assert!(matches!(parse_table(&build_repeated_rows(1, 16_385, ONE)), Err(DocumentError::Damaged { .. })));
}

#[test]
fn formula_comment_and_object() {
    let row = r#"<table:table-row><table:table-cell table:formula="of:=SUM([.A2:.A3])&amp;&quot;[.]&quot;"/>
        <table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>
        <table:table-cell><office:annotation><dc:creator>Ann</dc:creator><dc:date>2020-01-01</dc:date>
        <text:p>Why?</text:p></office:annotation><text:p>a<text:s text:c="2"/>b</text:p><text:p>c</text:p>
        <draw:frame><draw:object-ole xlink:href="./Object 1"/><draw:image/></draw:frame>
        </table:table-cell></table:table-row>"#;
    let document = parse_table(row).unwrap();
    assert_eq!(document.text, "# Sheet: S\n=SUM(A2:A3)&\"[.]\"\t\ta  b c\n> [Comment by Ann on C1] Why?\n");
    let expected =
        [OmissionKind::EmbeddedPart { name: "Object 1".into() }, OmissionKind::MissingFormulaValues { count: 1 }];
    assert_eq!(list_omissions(&document), expected);
}

#[test]
fn workbook_with_only_an_image() {
    let shapes = "<table:shapes><draw:frame><draw:image/><svg:desc>Receipt</svg:desc></draw:frame></table:shapes>";
    let document = parse_table(shapes).unwrap();
    assert_eq!(document.text, "# Sheet: S\n> [Image: Receipt]\n");
    assert_eq!(list_omissions(&document), [OmissionKind::ImagesOnly]);
}

#[test]
fn shape_nesting_is_limited() {
    let result = parse_table(&format!("<table:shapes>{}", "<draw:rect>".repeat(10_000)));
    assert!(matches!(result, Err(DocumentError::XmlTooDeep { .. })));
}

fn parse_chart(range_address: &str, repeat_count: u64) -> Result<Document> {
    let sheet = r#"<table name="S"><shapes><frame><object href="./Object 1"/></frame></shapes></table>"#;
    let chart = format!(
        r#"<root><body><chart><chart><series values-cell-range-address="{range_address}"/>
        <table-row><table-cell number-columns-repeated="{repeat_count}"><p>7</p></table-cell></table-row>
        </chart></chart></body></root>"#
    );
    parse(&build_zip(&[("content.xml", sheet), ("Object 1/content.xml", &chart)]), Format::Ods)
}

#[test]
fn chart_data_is_written_unless_it_is_in_cells() {
    assert_eq!(parse_chart("S.A1:S.B1", 2).unwrap().text, "# Sheet: S\n> [Chart]\n");
    assert_eq!(parse_chart("local-table.A1", 2).unwrap().text, "# Sheet: S\n> [Chart]\n> | 7 | 7 |\n> |---|---|\n");
}

#[test]
fn repeated_chart_cells_are_limited() {
    assert!(matches!(parse_chart("local-table.A1", 4_000_000_000), Err(DocumentError::TextTooLarge { .. })));
}
