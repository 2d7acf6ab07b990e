//! Headings, numbering and tables.

use super::*;
use crate::content::document::markup::test_support::list_lines;

fn format_level(depth: usize, format: &str, pattern: &str, other: &str) -> String {
    format!(r#"<lvl ilvl="{depth}"><start val="1"/><numFmt val="{format}"/><lvlText val="{pattern}"/>{other}</lvl>"#)
}

/// Lists 1 and 2 share a definition, and list 3 restarts it at 5.
fn format_numbering(levels: &[String]) -> String {
    format!(
        r#"<abstractNum abstractNumId="0"><styleLink val="Shared"/>{}</abstractNum>
        <abstractNum abstractNumId="1"><numStyleLink val="Shared"/></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>
        <num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="5"/></lvlOverride></num>"#,
        levels.concat()
    )
}

/// Each item is a list id and a depth.
fn list_markers(levels: &[String], items: &[(u32, usize)]) -> Vec<String> {
    let format_item = |(id, depth): &(u32, usize)| {
        format_paragraph(&format!(r#"<numPr><ilvl val="{depth}"/><numId val="{id}"/></numPr>"#), "item")
    };
    let body: String = items.iter().map(format_item).collect();
    let document = parse_with_parts(&body, &[("numbering", &format_numbering(levels))]);
    list_lines(&document).iter().map(|line| line.trim_end_matches("item").trim().into()).collect()
}

#[test]
fn level_formats_and_restarts() {
    let levels = [
        format_level(0, "upperRoman", "%1.", ""),
        format_level(1, "lowerLetter", "%1(%2)", ""),
        format_level(2, "decimal", "%1.%2.%3", r#"<isLgl/><lvlRestart val="1"/>"#),
        format_level(3, "bullet", "o", ""),
    ];
    let items = [0, 1, 2, 1, 2, 3, 0, 2, 1].map(|depth| (1, depth));
    assert_eq!(list_markers(&levels, &items), ["I.", "I(a)", "1.1.1", "I(b)", "1.2.2", "-", "II.", "2.1.1", "II(b)"]);
}

#[test]
fn lists_continue_unless_start_is_overridden() {
    let items = [1, 2, 0, 3, 3].map(|id| (id, 0));
    assert_eq!(list_markers(&[format_level(0, "decimal", "%1.", "")], &items), ["1.", "2.", "", "5.", "6."]);
}

#[test]
fn headings_inherit_level_and_numbering() {
    let styles = r#"<style styleId="Kop1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
        <style styleId="Clause"><basedOn val="Kop1"/><pPr><outlineLvl val="1"/></pPr></style>
        <style styleId="Derived"><basedOn val="Kop1"/></style>
        <style styleId="Body"><basedOn val="Kop1"/><pPr><outlineLvl val="9"/><numPr><numId val="0"/></numPr>
        </pPr></style>
        <style styleId="Cycle"><basedOn val="Cycle"/></style>"#;
    let levels =
        [format_level(0, "decimal", "%1", ""), format_level(1, "decimal", "%1.%2", r#"<pStyle val="Clause"/>"#)];
    let body = ["Kop1", "Clause", "Derived", "Body", "Cycle"]
        .map(|id| format_paragraph(&format!(r#"<pStyle val="{id}"/>"#), id));
    let document = parse_with_parts(&body.concat(), &[("styles", styles), ("numbering", &format_numbering(&levels))]);
    assert_eq!(list_lines(&document), ["# 1 Kop1", "## 1.1 Clause", "# 2 Derived", "Body", "Cycle"]);
}

#[test]
fn deleted_item_takes_no_number() {
    let list = r#"<numPr><numId val="1"/></numPr>"#;
    let deleted = format!("<p><pPr>{list}<rPr><del/></rPr></pPr><del><r><delText>Old</delText></r></del></p>");
    let numbering = format_numbering(&[format_level(0, "decimal", "%1.", "")]);
    let document = parse_with_parts(&(deleted + &format_paragraph(list, "New")), &[("numbering", &numbering)]);
    assert_eq!(list_lines(&document), ["~~Old~~", "1. New"]);
}

fn format_cell(properties: &str, text: &str) -> String {
    format!("<tc><tcPr>{properties}</tcPr>{}</tc>", format_paragraph("", text))
}

#[test]
fn merged_cells_keep_their_columns() {
    let rows = [
        format_cell(r#"<gridSpan val="2"/>"#, "Area") + &format_cell("", "Sales"),
        format_cell(r#"<vMerge val="restart"/>"#, "North") + &format_cell("", "Oslo") + &format_cell("", "1"),
        format_cell("<vMerge/>", "") + &format!("<sdt><sdtContent>{}</sdtContent></sdt>", format_cell("", "Bergen")),
        r#"<trPr><gridBefore val="2"/></trPr>"#.to_owned() + &format_cell("", "3"),
    ];
    let document = parse_body(&format!("<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>")));
    let expected =
        ["| Area |  | Sales |", "|---|---|---|", "| North | Oslo | 1 |", "| North | Bergen |  |", "|  |  | 3 |"];
    assert_eq!(list_lines(&document), expected);
}

#[test]
fn single_column_with_paragraphs_is_layout() {
    let parse_column =
        |content| parse_body(&format!("<tbl><tr>{}</tr><tr><tc>{content}</tc></tr></tbl>", format_cell("", "A")));
    assert_eq!(list_lines(&parse_column(format_paragraph("", "B"))), ["| A |", "|---|", "| B |"]);
    assert_eq!(list_lines(&parse_column(format_paragraph("", "B").repeat(2))), ["A", "B", "B"]);
}

#[test]
fn nested_table_follows_its_parent() {
    let inner = format!("<tbl><tr>{}{}</tr></tbl>", format_cell("", "Tax"), format_cell("", "9"));
    let outer = format!("<tbl><tr>{}<tc>{inner}</tc></tr></tbl>", format_cell("", "Costs"));
    let expected = ["| Costs | [Nested table 1] |", "|---|---|", "> [Nested table 1]", "> | Tax | 9 |", "> |---|---|"];
    assert_eq!(list_lines(&parse_body(&outer)), expected);
    // A table of one cell is only a border.
    assert_eq!(list_lines(&parse_body(&format!("<tbl><tr><tc>{outer}</tc></tr></tbl>"))), expected);
}

#[test]
fn numbers_on_separate_lines_of_cell_stay_apart() {
    let paragraphs = ["Net", "100", "200"].map(|text| format_paragraph("", text)).concat();
    let body = format!("<w:tbl><w:tr><w:tc>{paragraphs}</w:tc>{}</w:tr></w:tbl>", format_cell("", "EUR"));
    assert_eq!(parse_body(&body).text, "| Net 100 <br> 200 | EUR |\n|---|---|\n");
}

#[test]
fn notes_have_format_and_start_of_document() {
    let bytes = include_bytes!("../../../../../tests/fixtures/documents/notes.docx");
    let document = super::super::parse(open_package(bytes)).unwrap();
    assert_eq!(document.text.lines().next(), Some("Rent[^IV], fee[^*], tax[^V], deposit[^c]"));
}

#[test]
fn section_restarts_notes_in_its_own_format() {
    let format_reference = |id| format!(r#"<w:r><w:footnoteReference w:id="{id}"/></w:r>"#);
    let properties = r#"<w:footnotePr><w:numFmt w:val="chicago"/><w:numRestart w:val="eachSect"/></w:footnotePr>"#;
    let [first, second, third] = [1, 2, 3].map(format_reference);
    let body = format!(
        "<w:p><w:pPr><w:sectPr/></w:pPr>{first}</w:p><w:p>{second}{third}</w:p><w:sectPr>{properties}</w:sectPr>"
    );
    let notes = [1, 2, 3].map(|id| format!(r#"<w:footnote w:id="{id}"/>"#)).concat();
    assert_eq!(parse_with_parts(&body, &[("footnotes", &notes)]).text, "[^1]\n\n[^*][^†]\n");
}
