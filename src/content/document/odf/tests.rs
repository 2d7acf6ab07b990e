use super::*;
use crate::content::document::error::DocumentError;
use crate::content::document::markup::test_support::{build_zip, list_lines, list_omissions, open_package};

fn parse_package(styles: &str, body: &str, parts: &[(&str, &str)]) -> Result<Document> {
    let content = format!("<content><automatic-styles>{styles}</automatic-styles><body>{body}</body></content>");
    let entries = [&[(MAIN_PART_NAME, content.as_str())], parts].concat();
    parse(open_package(&build_zip(&entries)))
}

fn parse_text(styles: &str, text: &str, parts: &[(&str, &str)]) -> Document {
    parse_package(styles, &format!("<text>{text}</text>"), parts).unwrap()
}

#[test]
fn footnote() {
    let document = parse(open_package(include_bytes!("../../../../tests/fixtures/documents/notes.odt"))).unwrap();
    assert_eq!(list_lines(&document), ["- Definitions", "Rent is 30[^1] euros.", "> [Footnote 1] 2024 index"]);
}

#[test]
fn character_formatting_through_styles() {
    let styles = r#"<style family="text" name="Gone"><text-properties text-line-through-style="solid"/></style>
        <style family="text" name="Child" parent-style-name="Gone"/>
        <style family="text" name="Up"><text-properties text-position="33% 58%"/></style>
        <style family="paragraph" name="Secret"><text-properties display="none"/></style>"#;
    let text = r#"<p><span style-name="Child">45</span>
        10<span style-name="Up">6</span><s c="2"/><a href="https://example.com">units</a></p>
        <p style-name="Secret">key</p><section display="none"><p>draft</p></section>"#;
    let expected = ["~~45~~ 10^6  units <https://example.com>", "[Hidden: key]", "[Hidden: draft]"];
    assert_eq!(list_lines(&parse_text(styles, text, &[])), expected);
}

#[test]
fn lists_continue_and_restart() {
    let styles = r#"<list-style name="L">
        <list-level-style-number level="1" num-format="1" num-suffix="." start-value="7"/>
        <list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>"#;
    let item = "<list-item><p>x</p></list-item>";
    let text = format!(
        r#"<list style-name="L" xml:id="first">{item}<list-item><list>{item}{item}</list></list-item></list>
        <list style-name="L"><list-item start-value="20"><p>x</p><p>more</p></list-item></list>
        <list style-name="L" continue-numbering="true">{item}</list>
        <list style-name="L" continue-list="first">{item}</list>"#
    );
    let expected = ["7. x", "  7.a x", "  7.b x", "20. x", "more", "21. x", "8. x"];
    assert_eq!(list_lines(&parse_text(styles, &text, &[])), expected);
}

#[test]
fn numbered_headings_and_distinct_headers() {
    let styles = r#"<root><styles><outline-style name="Outline"><outline-level-style level="1" num-format="I"/>
        <outline-level-style level="2" num-format="1" num-list-format="%1%-%2%)"/></outline-style></styles>
        <master-styles><master-page><header><p>Draft</p></header><header-left><p>Draft</p></header-left>
        <footer display="false"><p>Off</p></footer></master-page></master-styles></root>"#;
    let text = r#"<h outline-level="1">A</h><h outline-level="2">B</h><h is-list-header="true">C</h><h>D</h>"#;
    let document = parse_text("", text, &[(STYLES_PART_NAME, styles)]);
    assert_eq!(list_lines(&document), ["# I A", "## I-1) B", "# C", "# II D", "> [Header] Draft"]);
}

#[test]
fn merged_and_repeated_cells() {
    let text = r#"<table><table-header-rows><table-row><table-cell number-columns-spanned="2"><p>Area</p></table-cell>
        <covered-table-cell/><table-cell><p>Sales</p></table-cell></table-row></table-header-rows>
        <table-row><table-cell number-rows-spanned="2"><p>North</p></table-cell>
        <table-cell number-columns-repeated="2"><p>1</p></table-cell></table-row>
        <table-row><covered-table-cell/><table-cell number-columns-spanned="2"><p>2</p></table-cell>
        <covered-table-cell/></table-row>
        <table-row number-rows-repeated="4000000000"><table-cell/></table-row></table>"#;
    let expected = ["| Area |  | Sales |", "|---|---|---|", "| North | 1 | 1 |", "| North | 2 |  |"];
    assert_eq!(list_lines(&parse_text("", text, &[])), expected);
}

#[test]
fn repeated_row_expansion_limit() {
    let row = r#"<table-row number-rows-repeated="4000000000"><table-cell><p>x</p></table-cell></table-row>"#;
    let result = parse_package("", &format!("<text><table>{row}</table></text>"), &[]);
    assert!(matches!(result, Err(DocumentError::TextTooLarge { .. })));
}

#[test]
fn tracked_deletion_comment_and_text_box() {
    let text = r#"<tracked-changes><changed-region id="a"><deletion><change-info><p>Why</p></change-info><p>100</p>
        </deletion></changed-region></tracked-changes>
        <p>Fee <change change-id="a"/>900<annotation><creator>Ann</creator><date>2024</date><p>High</p></annotation></p>
        <p>Before<frame><text-box><p>Boxed</p></text-box></frame>After</p>"#;
    let expected = ["Fee ~~100~~900", "> [Comment by Ann] High", "Before After", "> [Text box] Boxed"];
    assert_eq!(list_lines(&parse_text("", text, &[])), expected);
}

#[test]
fn form_values() {
    let text = r#"<forms><form><checkbox id="a" current-state="checked" label="Smoker"/>
        <text id="b" value="Default" current-value="Ann"/></form></forms>
        <p><control control="a"/></p><p>Name:<control control="b"/></p>
        <p><fieldmark type="vnd.oasis.opendocument.field.FORMCHECKBOX"/>Driver</p>"#;
    assert_eq!(list_lines(&parse_text("", text, &[])), ["[x] Smoker", "Name: Ann", "[ ] Driver"]);
}

#[test]
fn embedded_objects() {
    let chart = "<content><body><chart><chart><title><p>Sales</p></title><table><table-row>
        <table-cell><p>Norway</p></table-cell><table-cell><p>4711</p></table-cell>
        </table-row></table></chart></chart></body></content>";
    let parts = [
        ("Object 1/content.xml", "<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>"),
        ("Object 2/content.xml", chart),
        ("Object 3", "unknown format"),
    ];
    let frames = [1, 2, 3].map(|number| format!(r#"<frame><object href="./Object {number}"/><image/></frame>"#));
    let document = parse_text("", &format!("<p>Use {}</p>", frames.concat()), &parts);
    assert_eq!(list_lines(&document), ["Use 3/4", "> [Chart: Sales]", "> | Norway | 4711 |", "> |---|---|"]);
    assert_eq!(list_omissions(&document), [(OmissionKind::EmbeddedPart { name: "Object 3".into() }, None)]);
}

#[test]
fn chart_with_date_axis() {
    let chart = r#"<content><automatic-styles><date-style name="N"/><style name="A" data-style-name="N"/>
        </automatic-styles>
        <body><chart><chart><axis style-name="A"><categories/></axis><table-row>
        <table-cell><p>45292</p></table-cell><table-cell><p>45292</p></table-cell></table-row></chart></chart>
        </body></content>"#;
    let document = parse_text("", r#"<frame><object href="C"/></frame>"#, &[("C/content.xml", chart)]);
    assert_eq!(list_lines(&document), ["> [Chart]", "> | 2024-01-01 | 45292 |", "> |---|---|"]);
}

#[test]
fn picture_without_text_is_an_omission() {
    let document = parse_text("", "<p><frame><image/><desc>A map</desc></frame></p>", &[]);
    assert_eq!(
        (list_lines(&document), list_omissions(&document)),
        (vec!["[Image: A map]"], vec![(OmissionKind::ImagesOnly, None)])
    );
}

#[test]
fn presentation() {
    let styles = r#"<style family="drawing-page" name="Off"><drawing-page-properties visibility="hidden"/></style>"#;
    let body = r#"<presentation><footer-decl name="f">Acme</footer-decl><page style-name="Off" use-footer-name="f">
        <rect x="0cm" y="1in" width="1cm" height="1cm"><p>Lower</p></rect>
        <rect x="0cm" y="2mm" width="1cm" height="1cm"><p>Upper</p></rect>
        <frame class="title"><text-box><p>Title</p></text-box></frame>
        <notes><frame class="notes"><text-box><p>Smile</p></text-box></frame></notes></page>
        <page use-footer-name="f"><frame><image/></frame></page></presentation>"#;
    let document = parse_package(styles, body, &[]).unwrap();
    let expected = ["# Title", "> [Hidden slide]", "Upper", "Lower", "> [Speaker notes] Smile", "> [Footer] Acme"];
    assert_eq!(list_lines(&document), expected);
    assert_eq!(list_omissions(&document), [(OmissionKind::ScannedPage, Some(2))]);
}
