//! Inline content and asides.

use super::*;
use crate::content::document::markup::test_support::list_lines;

fn format_field(form_data: &str, instruction: &str, result: &str) -> String {
    format!(
        r#"<r><fldChar fldCharType="begin"><ffData>{form_data}</ffData></fldChar></r>{instruction}
        <r><fldChar fldCharType="separate"/></r>{result}<r><fldChar fldCharType="end"/></r>"#
    )
}

fn format_instruction(code: &str) -> String {
    format!("<r><instrText>{code}</instrText></r>")
}

#[test]
fn character_formatting_through_styles() {
    let styles = r#"<style styleId="Secret"><rPr><vanish/></rPr></style>
        <style styleId="Low"><rPr><vertAlign val="subscript"/></rPr></style>
        <style styleId="Gone"><rPr><strike/></rPr></style>"#;
    let runs = [
        format_run("", "old"),
        format_run(r#"<strike val="0"/>"#, " direct"),
        format_run(r#"<rStyle val="Gone"/>"#, " toggled CO"),
        format_run(r#"<rStyle val="Low"/><strike val="false"/>"#, "2"),
        format_run(r#"<rStyle val="Secret"/><strike val="off"/>"#, " key"),
    ];
    let body = format!(r#"<p><pPr><pStyle val="Gone"/></pPr>{}</p>"#, runs.concat());
    assert_eq!(parse_with_parts(&body, &[("styles", styles)]).text, "~~old~~ direct toggled CO_2 [Hidden: key]\n");
}

#[test]
fn field_gives_result_without_code() {
    let argument = format_field("", &format_instruction("MERGEFIELD sex"), &format_run("", "F"));
    let field = format_field("", &(format_instruction("IF ") + &argument), &format_run("", "Madam"));
    assert_eq!(parse_body(&format!("<p>{field}</p>")).text, "Madam\n");
}

#[test]
fn form_values() {
    let list = r#"<ddList><result val="1"/><listEntry val="Red"/><listEntry val="Blue"/></ddList>"#;
    let paragraphs = [
        format_field(r#"<checkBox><default val="1"/><checked val="0"/></checkBox>"#, "", "") + &format_run("", "No"),
        format_run("", "Colour:") + &format_field(list, "", ""),
        r#"<sdt><sdtPr><checkbox><checked val="1"/></checkbox></sdtPr><sdtContent><r><t>X</t></r></sdtContent></sdt>"#
            .into(),
        r#"<r><sym font="Wingdings" char="F0FE"/><t> Yes</t><sym font="Wingdings 2" char="F0A3"/></r>"#.into(),
    ];
    let document = parse_body(&format!("<p>{}</p>", paragraphs.join("</p><p>")));
    assert_eq!(list_lines(&document), ["[ ] No", "Colour: Blue", "[x]", "[x] Yes [ ]"]);
}

#[test]
fn symbol_font() {
    let runs = format_run(r#"<rFonts ascii="Symbol"/>"#, "\u{f0b3}5 m") + &format_run("", "g");
    assert_eq!(parse_body(&format!("<p>{runs}</p>")).text, "≥5 μg\n");
}

#[test]
fn link_target_is_shown_once_if_it_differs() {
    let format_link = |text| format!(r#"<hyperlink r:id="link">{}</hyperlink>"#, format_run("", text));
    let field =
        format_field("", &format_instruction(r#"HYPERLINK "https://example.org" \l "b""#), &format_run("", "B"));
    let split_link = format_link("ter") + &format_link("ms") + &format_run("", " apply");
    let body = format!("<p>{split_link}</p><p>{}</p><p>{field}</p>", format_link("example.com"));
    let document = parse_package(&body, &[("link", "https://example.com/", b"")]).unwrap();
    assert_eq!(
        list_lines(&document),
        ["terms <https://example.com/> apply", "example.com", "B <https://example.org#b>"]
    );
}

#[test]
fn notes_are_numbered_in_reference_order() {
    let footnotes = r#"<footnote id="0" type="separator"><p><r><t>Line</t></r></p></footnote>
        <footnote id="4"><p><r><t>Second</t></r></p></footnote><footnote id="5"><p><r><t>Star</t></r></p></footnote>
        <footnote id="9"><p><r><t>First</t><footnoteReference id="4"/></r></p></footnote>"#;
    let body = r#"<p><r><t>A</t><footnoteReference id="9"/><footnoteReference customMarkFollows="1" id="5"/><t>*</t></r>
        <r><t> B</t><footnoteReference id="4"/><endnoteReference id="1"/></r></p>"#;
    let parts = [
        ("footnotes", footnotes),
        ("endnotes", r#"<endnote id="1"><p><r><t>Last</t></r></p></endnote>"#),
        ("comments", r#"<comment id="1" author="Ann"><p><r><t>Unanchored</t></r></p></comment>"#),
    ];
    let expected = [
        "A[^1][^*] B[^2][^i]",
        "> [Footnote 1] First",
        "> [Footnote *] Star",
        "> [Footnote 2] Second",
        "> [Endnote i] Last",
        "> [Comment by Ann] Unanchored",
    ];
    assert_eq!(list_lines(&parse_with_parts(body, &parts)), expected);
}

#[test]
fn equal_headers_are_written_once() {
    let body = r#"<sectPr><footerReference r:id="c"/><headerReference r:id="a"/><headerReference r:id="b"/></sectPr>"#;
    let text = format_paragraph("", "Draft");
    let document = parse_with_parts(body, &[("a", &text), ("b", &text), ("c", &text)]);
    assert_eq!(list_lines(&document), ["> [Header] Draft", "> [Footer] Draft"]);
}

#[test]
fn text_box_fallback_is_not_repeated() {
    let text_box = format!("<txbxContent>{}</txbxContent>", format_paragraph("", "Boxed"));
    let body = format!(
        "<p><r><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback></AlternateContent></r></p>"
    );
    assert_eq!(parse_body(&body).text, "> [Text box] Boxed\n");
}

#[test]
fn smart_art_is_a_nested_list() {
    let points = [("c", "Clerk"), ("b", "Board"), ("a", "Auditor")]
        .map(|(id, text)| format!(r#"<pt modelId="{id}"><t><p><r><t>{text}</t></r></p></t></pt>"#));
    let connections = [("root", "a", 1), ("root", "b", 0), ("b", "c", 0), ("c", "b", 0)]
        .map(|(source, target, order)| format!(r#"<cxn srcId="{source}" destId="{target}" srcOrd="{order}"/>"#));
    let data = format!(r#"<pt modelId="root"/>{}{}"#, points.concat(), connections.concat());
    let document = parse_with_parts(r#"<p><r><drawing><relIds r:dm="data"/></drawing></r></p>"#, &[("data", &data)]);
    assert_eq!(list_lines(&document), ["> [SmartArt] - Board", ">   - Clerk", "> - Auditor"]);
}
