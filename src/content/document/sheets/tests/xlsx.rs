use super::*;

/// Each relationship is an id, a type and a target.
fn build_relationships(relationships: &[(&str, &str, &str)]) -> String {
    let format_entry =
        |(id, kind, target): &_| format!(r#"<Relationship Id="{id}" Type="a/{kind}" Target="{target}"/>"#);
    relationships.iter().map(format_entry).collect()
}

/// Style 1 is a date, style 2 a time with milliseconds, and style 3 shows nothing.
fn build_xlsx(workbook_properties: &str, sheet: &str, other_parts: &[(&str, &str)]) -> Vec<u8> {
    let workbook = format!(r#"<workbook>{workbook_properties}<sheet name="S" r:id="a"/></workbook>"#);
    let relationships = build_relationships(&[("a", "worksheet", "/xl/Sheet.xml"), ("b", "person", "persons.xml")]);
    let styles = r#"<numFmt numFmtId="164" formatCode=";;;"/>
        <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="47"/><xf numFmtId="164"/></cellXfs>"#;
    let sheet = format!("<worksheet>{sheet}</worksheet>");
    let parts = [
        ("xl/workbook.xml", workbook.as_str()),
        ("xl/_rels/workbook.xml.rels", &relationships),
        ("xl/styles.xml", styles),
        ("xl/sheet.xml", &sheet),
    ];
    build_zip(&[&parts, other_parts].concat())
}

fn parse_rows(workbook_properties: &str, rows: &str) -> Document {
    parse(&build_xlsx(workbook_properties, &format!("<sheetData>{rows}</sheetData>"), &[]), Format::Xlsx).unwrap()
}

#[test]
fn number_formats() {
    let loan = parse(include_fixture!("loan.xlsx"), Format::Xlsx).unwrap();
    assert_eq!(loan.text, "# Sheet: Data\nField\tValue\nInterest\t4.2%\nPrincipal\t€ 18,250.50\nBranch code\t00731\n");

    let document = parse(include_fixture!("number_formats.xlsx"), Format::Xlsx).unwrap();
    let expected = "# Sheet: Sheet1\nLabel\tValue\npercent 15%\t15%\nzip 02134\t02134\neuro\t1,234.50 €
duration 36:00\t36:00:00\ntime 09:30\t09:30:00\nbuiltin 31 date\t2025-12-09\nbuiltin 57 date\t2025-12-09
builtin 14 date\t2025-12-09\nnow 10:00:00\t2025-12-09 10:00:00\nbuiltin 46\t36:00:00\nmm:ss\t00:01:30
> [Comment on B2] commenttoken approved by Dana\n> [Text box] textboxtoken\n";
    assert_eq!(document.text, expected);
    assert_eq!(document.sheets[0].rows, 11);
}

#[test]
fn date_systems() {
    let row = r#"<row><c s="1"><v>1</v></c><c s="1"><v>61</v></c><c s="2"><v>0.00001736</v></c><c s="1"><v>1e9</v></c>
        <c t="d"><v>2024-02-29T09:59:59.9Z</v></c></row>"#;
    let rest = "00:00:01.500\t1000000000\t2024-02-29 10:00:00";
    assert_eq!(parse_rows("", row).text, format!("# Sheet: S\n1900-01-01\t1900-03-01\t{rest}\n"));
    let document = parse_rows(r#"<workbookPr date1904="1"/>"#, row);
    assert_eq!(document.text, format!("# Sheet: S\n1904-01-02\t1904-03-02\t{rest}\n"));
}

#[test]
fn hidden_sheets_and_rows() {
    let plans = parse(include_fixture!("plans.xlsx"), Format::Xlsx).unwrap();
    let expected = "# Sheet: Data\nPlan\tPrice\nCurrent\t40\n[Hidden] Withdrawn\t25
# Sheet: Rates [Hidden]\nPlan\tPrice\nCurrent\t31\n";
    assert_eq!(plans.text, expected);

    let merged = parse(include_fixture!("hidden_merged.xlsx"), Format::Xlsx).unwrap();
    let expected = "# Sheet: Current\nRegion\tCity\tSales\nNorth\tOslo\t1\nNorth\tBergen\t2\nNorth\tTromso\t3
[Hidden] South\thiddenrow\t9\n# Sheet: Old [Hidden]\nPrice\n99\n";
    assert_eq!(merged.text, expected);
}

#[test]
fn value_hidden_by_its_format() {
    assert_eq!(parse_rows("", r#"<row><c r="B1" s="3"><v>5</v></c></row>"#).text, "# Sheet: S\n\t[Hidden: 5]\n");
}

#[test]
fn merged_range_over_the_whole_sheet_fills_only_stored_rows() {
    let sheet = r#"<sheetData><row><c r="A1"><v>1</v></c></row><row><c r="B900000"><v>2</v></c></row></sheetData>
        <mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>"#;
    assert_eq!(parse(&build_xlsx("", sheet, &[]), Format::Xlsx).unwrap().text, "# Sheet: S\n1\n1\t2\n");
}

#[test]
fn unsorted_cells_and_strings() {
    let row = r#"<row><c r="C1" t="str"><v>a &amp; "b"</v></c><c r="B1" s="1"/>
        <c r="A1" t="inlineStr"><is><r><t>x_x000D_</t></r><r><t>y_x005F_x0041_</t></r><rPh><t>z</t></rPh></is></c></row>"#;
    assert_eq!(parse_rows("", row).text, "# Sheet: S\nx y_x0041_\t\ta & \"b\"\n");
}

#[test]
fn formulas_without_values() {
    let document = parse(include_fixture!("uncached_formulas.xlsx"), Format::Xlsx).unwrap();
    assert!(document.text.ends_with("Bolt\t2\t10\t=B2*C2\nNut\t3\t5\t=B3*C3\nTotal\t\t\t=SUM(D2:D3)\n"));
    assert_eq!(list_omissions(&document), [OmissionKind::MissingFormulaValues { count: 3 }]);
    assert_eq!(document.sheets[0].ends_in_total, Some(true));
}

#[test]
fn shared_formula_is_translated() {
    let rows = r#"<row><c r="A1"><f t="shared" si="0">LOG10(Z1)+$B1+B$1+SUM(C:C,2:2)+Q1!A2+'A1'!A2&amp;"A1"&amp;1.5</f><v>3</v></c></row>
        <row><c r="B2"><f t="shared" si="0"/></c><c t="str"><f>""</f><v></v></c></row>"#;
    let expected = "# Sheet: S\n3\n\t=LOG10(AA2)+$B2+C$1+SUM(D:D,3:3)+Q1!B3+'A1'!B3&\"A1\"&1.5\n";
    assert_eq!(parse_rows("", rows).text, expected);
}

#[test]
fn zero_is_a_placeholder_only_in_an_uncalculated_workbook() {
    let row = "<row><c><f>1+1</f><v>0</v></c><c><v>0</v></c></row>";
    assert_eq!(parse_rows(r#"<calcPr fullCalcOnLoad="1"/>"#, row).text, "# Sheet: S\n=1+1\t0\n");
    assert_eq!(parse_rows("", row).text, "# Sheet: S\n0\t0\n");
}

#[test]
fn threaded_comments_and_unread_parts() {
    let relationships = build_relationships(&[
        ("a", "comments", "comments.xml"),
        ("b", "threadedComment", "threads.xml"),
        ("c", "package", "../xl/offer.docx"),
        ("d", "drawing", "truncated.xml"),
        ("e", "drawing", "absent.xml"),
    ]);
    let comments = r#"<author>tc=1</author><author>Bo</author>
        <comment ref="A1" authorId="0"><t>[Threaded comment]</t></comment>
        <comment ref="C3" authorId="1"><t>Bo:&#10;Plain</t></comment>"#;
    let threads = r#"<threadedComment ref="A1" personId="p"><text>Why?</text></threadedComment>"#;
    let parts = [
        ("xl/_rels/sheet.xml.rels", relationships.as_str()),
        ("xl/comments.xml", comments),
        ("xl/threads.xml", threads),
        ("xl/persons.xml", r#"<person id="p" displayName="Ann"/>"#),
        ("xl/offer.docx", ""),
        ("xl/truncated.xml", "<wsDr>"),
    ];
    let document = parse(&build_xlsx("", "", &parts), Format::Xlsx).unwrap();
    assert_eq!(document.text, "# Sheet: S\n> [Comment by Ann on A1] Why?\n> [Comment by Bo on C3] Plain\n");
    let expected = [
        OmissionKind::Damaged { name: Some("xl/truncated.xml".into()) },
        OmissionKind::EmbeddedPart { name: "xl/offer.docx".into() },
    ];
    assert_eq!(list_omissions(&document), expected);
}

#[test]
fn chart_sheet_is_named() {
    let document = parse(include_fixture!("sales.xlsx"), Format::Xlsx).unwrap();
    assert!(document.text.ends_with("# Sheet: Plot [Chart]\n> [Chart: Costs]\n"));
    assert_eq!(document.sheets.len(), 2);
}

#[test]
fn damaged_cells_are_errors() {
    for sheet in [r#"<row><c r="A1" t="s"><v>0</v></c></row>"#, r#"<row><c r="XFE1"><v>1</v></c></row>"#, "<row>"] {
        assert!(
            matches!(parse(&build_xlsx("", sheet, &[]), Format::Xlsx), Err(DocumentError::Damaged { .. })),
            "{sheet}"
        );
    }
}

#[test]
fn chart_data_is_written_unless_it_is_in_cells() {
    let parse_chart = |formula: &str| {
        let values =
            format!(r#"<val><numRef><f>{formula}</f><numCache><pt idx="0"><v>7</v></pt></numCache></numRef></val>"#);
        let chart = format!(
            "<chartSpace><chart><plotArea><barChart><ser>{values}</ser></barChart></plotArea></chart></chartSpace>"
        );
        let sheet_relationships =
            build_relationships(&[("a", "drawing", "drawing.xml"), ("b", "drawing", "absent.xml")]);
        let drawing_relationships = build_relationships(&[("a", "chart", "chart.xml")]);
        let parts = [
            ("xl/_rels/sheet.xml.rels", sheet_relationships.as_str()),
            ("xl/drawing.xml", r#"<wsDr><c:chart r:id="a"/></wsDr>"#),
            ("xl/_rels/drawing.xml.rels", &drawing_relationships),
            ("xl/chart.xml", &chart),
        ];
        let document = parse(&build_xlsx("", "", &parts), Format::Xlsx).unwrap();
        assert_eq!(list_omissions(&document), []);
        document.text
    };
    assert_eq!(parse_chart("S!$A$1"), "# Sheet: S\n> [Chart]\n");
    assert_eq!(parse_chart("[1]S!$A$1"), "# Sheet: S\n> [Chart]\n> | Category | Series 1 |\n> |---|---|\n> |  | 7 |\n");
}

#[test]
fn repeated_or_field_only_margin_is_not_written() {
    let margins = "<oddHeader>&amp;[Tab] Draft</oddHeader><evenHeader>&amp;R&amp;[Tab] Draft</evenHeader><oddFooter>&amp;P/&amp;N</oddFooter>";
    assert_eq!(
        parse(&build_xlsx("", margins, &[]), Format::Xlsx).unwrap().text,
        "# Sheet: S\n> [Header] &[Tab] Draft\n"
    );
}
