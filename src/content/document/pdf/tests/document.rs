//! Pages, omissions, forms, attachments, encryption and rendering.

use super::{FULL_PAGE_IMAGE, OmissionKind, TestPdf, draw_text, format_stream, list_omissions, load_fixture, parse};
use crate::content::document::error::DocumentError;
use crate::content::document::pdf::render_pages;

const DAMAGED: OmissionKind = OmissionKind::Damaged { name: None };

#[test]
fn first_pages_agree_with_whole_parse() {
    let pages = (1..=70).map(|number| draw_text("R 10", 50, 600, &format!("Page {number}\nEnd"))).collect();
    let bytes = TestPdf { pages, ..TestPdf::default() }.build();
    let whole = parse(bytes.clone(), None).unwrap();
    let expected_pages: Vec<String> = (1..=70).map(|number| format!("Page {number}\nEnd\n")).collect();
    assert_eq!((&whole.text, whole.total_page_count), (&expected_pages.join("\n"), None));

    let first = parse(bytes.clone(), Some(3)).unwrap();
    assert_eq!((first.text, first.total_page_count), (expected_pages[..3].join("\n"), Some(70)));
    assert_eq!(first.page_starts, whole.page_starts[..3]);
    assert_eq!(parse(bytes, Some(70)).unwrap().total_page_count, None);
}

#[test]
fn tries_empty_user_password() {
    let document = parse(load_fixture!("documents/owner_password.pdf"), None).unwrap();
    assert_eq!(document.text, "Amount due 1250 euros by Monday\n");
    assert!(matches!(parse(load_fixture!("locked.pdf"), None), Err(DocumentError::Encrypted)));
}

#[test]
fn rejects_file_without_pages() {
    assert!(matches!(parse(b"%PDF-1.7\nnothing".to_vec(), None), Err(DocumentError::Damaged { .. })));
    assert!(matches!(parse(TestPdf::default().build(), None), Err(DocumentError::Damaged { .. })));
}

#[test]
fn reports_scan_with_stamp() {
    let document = parse(load_fixture!("documents/scan_stamped.pdf"), None).unwrap();
    assert_eq!(document.text, "Cover letter\n\nPage 2 of 2\n");
    assert_eq!(list_omissions(&document), [(Some(2), OmissionKind::ScannedPage)]);
}

#[test]
fn reports_scan_with_long_footer() {
    let is_scanned = |text: String| !TestPdf::new(&format!("{FULL_PAGE_IMAGE}{text}")).parse().omissions.is_empty();
    let notice = "Downloaded from the university library on 9 January. Further reproduction is prohibited.\n".repeat(3);
    assert!(is_scanned(draw_text("R 8", 50, 50, &notice)));
    assert!(!is_scanned(draw_text("R 8", 50, 400, &notice)));
    assert!(is_scanned(draw_text("R 10", 100, 150, "Exhibit 4")));
    assert!(!is_scanned(draw_text("R 10", 100, 150, "Figure 4: The harbour")));
}

#[test]
fn distinguishes_scan_from_blank_page() {
    let scan = parse(load_fixture!("scan.pdf"), None).unwrap();
    assert!(matches!(scan.error, Some(DocumentError::ScannedPdf)));
    assert_eq!(scan.page_starts, [1]);

    let blank = TestPdf::new("50 50 m 500 50 l S").parse();
    assert!(matches!(blank.error, Some(DocumentError::EmptyPdf)));
    assert_eq!((list_omissions(&blank), blank.page_starts), (vec![], vec![1]));
}

#[test]
fn reports_outlined_text_as_scan() {
    let letter = "1 0 0 1 9 0 cm 50 600 m 53 610 l 56 600 l 55 600 l 53 607 l 51 600 l f\n";
    assert_eq!(list_omissions(&TestPdf::new(&letter.repeat(20)).parse()), [(Some(1), OmissionKind::ScannedPage)]);
}

#[test]
fn reads_invisible_text_over_scan() {
    let document =
        TestPdf::new(&format!("{FULL_PAGE_IMAGE}3 Tr {}", draw_text("R 10", 50, 600, "Paid in full"))).parse();
    assert_eq!((document.text.as_str(), list_omissions(&document)), ("Paid in full\n", vec![]));
}

#[test]
fn reports_damaged_page_and_reads_the_rest() {
    let (before, after) = (draw_text("R 10", 50, 600, "Before"), draw_text("R 10", 50, 500, "After"));
    let pages = vec![before.clone(), format!("{before}[ (unclosed\n{after}"), "BT /R 10 Tf 50 600 Td (Cut) Tj".into()];
    let document = TestPdf { pages, ..TestPdf::default() }.parse();
    assert_eq!(document.text, "Before\n\nBefore\n\nAfter\n\nCut\n");
    assert_eq!(list_omissions(&document), [(Some(2), DAMAGED), (Some(3), DAMAGED)]);
}

#[test]
fn bounds_recursive_form() {
    let form =
        format_stream("/Subtype /Form /BBox [0 0 600 800]", &(draw_text("R 10", 50, 600, "Loop") + "/X Do /X Do"));
    let document = TestPdf { objects: vec![form], x_objects: "/X 3 0 R", ..TestPdf::new("/X Do") }.parse();
    assert_eq!((document.text.as_str(), list_omissions(&document)), ("Loop\n", vec![(Some(1), DAMAGED)]));
}

#[test]
fn puts_field_values_beside_labels() {
    let expected =
        "Name: Ada Lovelace\n\nSmoker: [x]\n\nDiabetic: [ ]\n\n> [Comment] stickytoken\n\n> [Comment] freetexttoken\n";
    assert_eq!(parse(load_fixture!("documents/form.pdf"), None).unwrap().text, expected);
}

#[test]
fn labels_comments_options_and_hidden_fields() {
    let page_entries = "/Annots [\
        << /Subtype /Widget /FT /Ch /V (no) /Opt [[(se) (Sweden)] [(no) (Norway)]] /Rect [100 596 200 610] >> \
        << /Subtype /Widget /FT /Tx /T (rate) /V (7) /F 2 /Rect [100 500 200 510] >> \
        << /Subtype /Highlight /T (Ann) /Contents <feff00c5007000650074> /Rect [0 0 9 9] >>]";
    let text = TestPdf { page_entries, ..TestPdf::new(&draw_text("R 10", 50, 600, "Country")) }.parse().text;
    assert_eq!(text, "Country Norway\n\n> [Hidden field rate] 7\n\n> [Comment by Ann] Åpet\n");
}

#[test]
fn reports_dynamic_xfa_form() {
    let document = parse(load_fixture!("documents/dynamic_xfa.pdf"), None).unwrap();
    assert_eq!(list_omissions(&document), [(None, OmissionKind::XfaForm)]);
}

#[test]
fn lists_embedded_files_under_unique_names() {
    let catalog_entries = "/Names << /EmbeddedFiles << /Kids [<< /Names [\
        (a) << /F (../bill.xml) /EF << /F 3 0 R >> >> (b) << /F (BILL.xml) /EF << /F 4 0 R >> >> \
        (c) << /F (lost.txt) /EF << /F 99 0 R >> >>] >>] >> >>";
    let objects = vec![format_stream("", "<one/>"), format_stream("", "<two/>")];
    let document = TestPdf { catalog_entries, objects, ..TestPdf::new(&draw_text("R 10", 50, 600, "Bill")) }.parse();
    let attachments: Vec<_> = document.attachments.iter().map(|file| (file.name.as_str(), &file.bytes[..])).collect();
    assert_eq!(attachments, [("bill.xml", &b"<one/>"[..]), ("BILL (2).xml", b"<two/>")]);
    assert_eq!(list_omissions(&document), [(None, OmissionKind::EmbeddedPart { name: "lost.txt".into() })]);
}

#[test]
fn renders_existing_pages_on_white() {
    let pages = vec![String::new(), "1 0 0 rg 0 400 300 400 re f".into()];
    let rendered = render_pages(TestPdf { pages, ..TestPdf::default() }.build(), 2..=5, 80).unwrap();
    let [(number, image)] = &rendered.images[..] else { panic!("expected one image") };
    assert_eq!((rendered.page_count, *number, image.dimensions()), (2, 2, (60, 80)));
    assert_eq!((image[(10, 10)].0, image[(50, 70)].0), ([255, 0, 0], [255; 3]));
}
