use super::*;
use crate::content::document::markup::test_support::{
    build_zip, format_relationships, list_lines, list_omissions, open_package,
};

/// Parses one slide. Each of `parts` has a relationship type and the content of its root element.
fn parse_slide(shapes: &str, parts: &[(&str, &str)]) -> Document {
    let relationships = format_relationships(&Vec::from_iter(parts.iter().map(|&(kind, _)| (kind, kind))));
    let mut entries = vec![
        (MAIN_PART_NAME, r#"<p><sldIdLst><sldId id="256" r:id="slide"/></sldIdLst></p>"#.to_owned()),
        ("ppt/_rels/presentation.xml.rels", format_relationships(&[("slide", "/s.xml"), ("authors", "a.xml")])),
        ("ppt/a.xml", r#"<authorLst><author id="1" name="Ann"/><author id="2" name="Bo"/></authorLst>"#.into()),
        ("s.xml", format!("<sld>{}</sld>", format_tree(shapes))),
        ("_rels/s.xml.rels", relationships),
        ("_rels/slideLayout.rels", format_relationships(&[("slideMaster", "slideMaster")])),
    ];
    entries.extend(parts.iter().map(|&(kind, content)| (kind, format!("<root>{content}</root>"))));
    parse(open_package(&build_zip(&entries))).unwrap()
}

fn format_tree(shapes: &str) -> String {
    format!("<cSld><spTree>{shapes}</spTree></cSld>")
}

fn format_paragraph(properties: &str, text: &str) -> String {
    format!("<p>{properties}<r><t>{text}</t></r></p>")
}

/// A shape at a position is 10 wide and 10 high.
fn format_shape(placeholder: &str, position: Option<(u32, u32)>, paragraphs: &str) -> String {
    let transform = position.map(|(x, y)| format!(r#"<xfrm><off x="{x}" y="{y}"/><ext cx="10" cy="10"/></xfrm>"#));
    let transform = transform.unwrap_or_default();
    format!("<sp><nvSpPr><nvPr>{placeholder}</nvPr></nvSpPr><spPr>{transform}</spPr><txBody>{paragraphs}</txBody></sp>")
}

#[test]
fn deck() {
    let document = parse(open_package(include_bytes!("../../../../tests/fixtures/documents/deck.pptx"))).unwrap();
    let expected = [
        "# Third",
        "> [Chart]",
        "> | Category | Revenue |",
        "> |---|---|",
        "> | Norway | 4711 |",
        "> | Chile | 815 |",
        "# First",
        "> [Speaker notes] notestoken",
        "# Second",
        "> [Hidden slide]",
    ];
    assert_eq!(list_lines(&document), expected);
    assert_eq!((document.page_starts, document.omissions), (vec![1, 9, 13], vec![]));
}

#[test]
fn missing_layout_is_no_omission() {
    let document = parse(open_package(include_bytes!("../../../../tests/fixtures/lease.pptx"))).unwrap();
    assert_eq!(
        list_lines(&document),
        ["# Storage agreement", "The lease on the warehouse", "# Dessert", "crème brûlée"]
    );
    assert_eq!(document.omissions, []);
}

#[test]
fn shapes_are_split_at_the_widest_gap() {
    let parse_grid = |x, y| {
        let shapes = [("d", x, y), ("b", x, 0), ("c", 0, y), ("a", 0, 0)]
            .map(|(text, x, y)| format_shape("", Some((x, y)), &format_paragraph("", text)));
        let title = format_shape(r#"<ph type="title"/>"#, Some((0, 99)), &format_paragraph("", "T"));
        list_lines(&parse_slide(&(shapes.concat() + &title), &[])).join(" ")
    };
    assert_eq!(parse_grid(12, 30), "# T a b c d");
    assert_eq!(parse_grid(30, 12), "# T a c b d");
}

#[test]
fn placeholder_inherits_position_and_bullets() {
    let master_shapes = format_shape(r#"<ph type="body"/>"#, Some((0, 0)), "")
        + &format_shape("", None, &format_paragraph("", "Confidential"));
    let master =
        format_tree(&master_shapes) + "<txStyles><bodyStyle><lvl1pPr><buChar/></lvl1pPr></bodyStyle></txStyles>";
    let layout = format_tree(&format_shape(r#"<ph idx="1"/>"#, None, ""));
    let paragraphs = format_paragraph("", "Item") + &format_paragraph("<pPr><buNone/></pPr>", "Plain");
    let shapes = format_shape("", Some((0, 50)), &format_paragraph("", "Below"))
        + &format_shape(r#"<ph idx="1"/>"#, None, &paragraphs);
    let document = parse_slide(&shapes, &[("slideLayout", &layout), ("slideMaster", &master)]);
    assert_eq!(list_lines(&document), ["- Item", "Plain", "Below", "> [Slide master] Confidential"]);
}

#[test]
fn automatic_numbers() {
    let outer = format_paragraph(r#"<pPr><buAutoNum type="arabicPeriod" startAt="3"/></pPr>"#, "x");
    let inner = format_paragraph(r#"<pPr lvl="1"><buAutoNum type="alphaLcParenR"/></pPr>"#, "y");
    let document = parse_slide(&format_shape("", None, &format!("{outer}{inner}{inner}{outer}{inner}")), &[]);
    assert_eq!(list_lines(&document), ["3. x", "  a) y", "  b) y", "4. x", "  a) y"]);
}

#[test]
fn run_formatting_and_hidden_shape() {
    let runs =
        r#"<p><r><rPr strike="sngStrike"/><t>45</t></r><r><t> 10</t></r><r><rPr baseline="30%"/><t>6</t></r></p>"#;
    let hidden =
        format!(r#"<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><txBody>{}</txBody></sp>"#, format_paragraph("", "x"));
    assert_eq!(
        list_lines(&parse_slide(&(format_shape("", None, runs) + &hidden), &[])),
        ["~~45~~ 10^6", "[Hidden: x]"]
    );
}

#[test]
fn merged_cell_is_repeated_in_each_row() {
    let [north, oslo, bergen] =
        ["North", "Oslo", "Bergen"].map(|text| format!("<tc><txBody>{}</txBody></tc>", format_paragraph("", text)));
    let frame =
        format!(r#"<graphicFrame><tbl><tr>{north}{oslo}</tr><tr><tc vMerge="1"/>{bergen}</tr></tbl></graphicFrame>"#);
    assert_eq!(list_lines(&parse_slide(&frame, &[])), ["| North | Oslo |", "|---|---|", "| North | Bergen |"]);
}

#[test]
fn comments_have_authors() {
    let reply = format!(r#"<reply authorId="2"><txBody>{}</txBody></reply>"#, format_paragraph("", "Yes"));
    let comments = format!(r#"<cm authorId="1"><replyLst>{reply}</replyLst><text>Sure?</text></cm>"#);
    let expected = ["> [Comment by Ann] Sure?", "> [Comment by Bo] Yes"];
    assert_eq!(list_lines(&parse_slide("", &[("comments", &comments)])), expected);
}

#[test]
fn picture_with_only_a_footer_is_a_scan() {
    let parse_picture = |kind| {
        let shape = format_shape(&format!(r#"<ph type="{kind}"/>"#), None, &format_paragraph("", "Text"));
        parse_slide(&format!("<pic/>{shape}"), &[])
    };
    assert_eq!(list_omissions(&parse_picture("ftr")), [(OmissionKind::ScannedPage, Some(1))]);
    assert_eq!(list_lines(&parse_picture("ftr")), ["> [Footer] Text"]);
    assert_eq!(list_omissions(&parse_picture("title")), []);
}
