//! Characters, spaces, marks and directions.

use super::{OmissionKind, TestPdf, convert, draw_text, format_stream, list_omissions, load_fixture, parse};

/// A composite font that is not embedded, with `encoding` as its CMap and `ordering` as its character collection.
macro_rules! format_composite_font {
    ($encoding:literal, $ordering:literal) => {
        concat!(
            "/C << /Subtype /Type0 /BaseFont /Mincho /Encoding /",
            $encoding,
            " /DescendantFonts [<< /Subtype /CIDFontType2 ",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (",
            $ordering,
            ") /Supplement 2 >> >>] >>"
        )
    };
}

#[test]
fn measures_standard_font_without_widths() {
    assert_eq!(parse(load_fixture!("documents/bill.pdf"), None).unwrap().text, "Amount due 1250 euros by Monday\n");
}

#[test]
fn distinguishes_kerning_from_spaces() {
    assert_eq!(convert("BT /R 10 Tf 50 600 Td [(W) 80 (at) -40 (er) -250 (rates)] TJ ET"), "Water rates\n");
    assert_eq!(convert("BT /R 10 Tf 2.5 Tc 50 600 Td (Water rates) Tj ET"), "Water rates\n");
}

#[test]
fn expands_ligatures_and_composes_accents() {
    assert_eq!(convert(r"BT /R 10 Tf 50 600 Td [(\256ne caf) -110 (\302) 443 (e)] TJ ET"), "fine café\n");
}

#[test]
fn reads_text_that_is_drawn_twice_once() {
    let content =
        draw_text("R 10", 50, 600, "Final notice") + "1 0 0 1 0.3 0 cm " + &draw_text("R 10", 50, 600, "Final notice");
    assert_eq!(convert(&content), "Final notice\n");
}

#[test]
fn uses_actual_text() {
    assert_eq!(
        convert("BT /R 10 Tf 50 600 Td (o) Tj /Span << /ActualText (ffi) >> BDC (X) Tj EMC (ce) Tj ET"),
        "office\n"
    );
}

#[test]
fn reads_line_on_baseline_as_underscore() {
    let content = draw_text("R 10", 50, 600, "MAX") + "72.3 600 3.6 0.4 re f " + &draw_text("R 10", 76, 600, "SIZE");
    assert_eq!(convert(&content), "MAX_SIZE\n");
}

#[test]
fn marks_struck_out_text_but_not_underlined_text() {
    let text = draw_text("R 10", 50, 600, "4530");
    assert_eq!(convert(&format!("{text} 50 603 m 61 603 l S")), "~~45~~30\n");
    assert_eq!(convert(&format!("{text} 50 598.5 m 61 598.5 l S")), "4530\n");
}

#[test]
fn reads_rotated_page_and_rotated_text() {
    let content = draw_text("R 10", 50, 600, "Ada Lovelace\nOslo");
    for page_entries in ["/Rotate 90", "/Rotate 180", "/Rotate 270"] {
        assert_eq!(TestPdf { page_entries, ..TestPdf::new(&content) }.parse().text, "Ada Lovelace\nOslo\n");
    }
    assert_eq!(
        convert(&(content + "BT /R 30 Tf 0.7 0.7 -0.7 0.7 60 560 Tm (Draft) Tj ET")),
        "Ada Lovelace\nOslo\n\nDraft\n"
    );
}

#[test]
fn reads_right_to_left_text_in_logical_order() {
    let expected = [
        "המחיר הוא 250 שקלים (כולל מס) עבור Linux בלבד.",
        "السلام عليكم، السعر 300 دولار.",
        "\u{5e9}\u{5b8}\u{5c1}לוֹם עוֹלָם",
        "| שם | עיר |",
        "|---|---|",
        "| דנה | חיפה |",
    ];
    let text = parse(load_fixture!("documents/right_to_left.pdf"), None).unwrap().text;
    assert_eq!(text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected);
}

#[test]
fn reads_vertical_lines_from_right_to_left() {
    let content = "BT /C 10 Tf 488 700 Td <30673059> Tj 12 0 Td <65e5672c> Tj ET";
    let pdf = TestPdf { fonts: format_composite_font!("UniJIS-UCS2-V", "Japan1"), ..TestPdf::new(content) };
    assert_eq!(pdf.parse().text, "日本です\n");
}

#[test]
fn reports_unmapped_glyphs() {
    let content = draw_text("R 10", 50, 700, "Cover") + "BT /C 10 Tf 50 600 Td <002100220023002400250026> Tj ET";
    let document =
        TestPdf { fonts: format_composite_font!("Identity-H", "Identity"), ..TestPdf::new(&content) }.parse();
    assert_eq!(document.text, "Cover\n");
    assert_eq!(list_omissions(&document), [(Some(1), OmissionKind::UndecodableText)]);
}

#[test]
fn reads_bitmap_font_whose_glyph_names_are_codes() {
    let fonts = "/T << /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FirstChar 72 /LastChar 73 /Widths [60 30] \
        /Encoding << /Differences [72 /a72 /a73] >> /CharProcs << /a72 3 0 R /a73 3 0 R >> >>";
    let objects = vec![format_stream("", "60 0 d0")];
    let document =
        TestPdf { fonts, objects, ..TestPdf::new("BT /T 0.12 Tf 50 600 Td [(H) -2000 (I) -30000 (HI)] TJ ET") }.parse();
    assert_eq!((document.text.as_str(), list_omissions(&document)), ("HI HI\n", vec![]));
}
