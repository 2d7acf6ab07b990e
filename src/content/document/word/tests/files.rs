//! Whole files, embedded files and limits.

use std::io::{Cursor, Write};

use super::*;
use crate::content::document::error::DocumentError;
use crate::content::document::markup::test_support::{list_lines, list_omissions};
use crate::content::document::model::OmissionKind;
use crate::content::document::word::parse;

macro_rules! parse_fixture {
    ($name:literal) => {
        parse(open_package(include_bytes!(concat!("../../../../../tests/fixtures/", $name)))).unwrap()
    };
}

#[test]
fn contract() {
    let expected = [
        "1. Definitions",
        "2. Payment",
        "3. Termination",
        "Fee is ~~100~~900",
        "Visible. [Hidden: vanishtoken]",
        "[x] Smoker",
        "Before After",
        "> [Text box] Boxed",
        "1/2 tablet, 10^6 units",
        "| Item | Quantity | Amount |",
        "|---|---|---|",
        "| Total |  | 500 |",
        "Notice period is 30 days.",
        "> [Comment by Reviewer] Notice period is 90 days.",
        "> [Header] headertoken",
    ];
    assert_eq!(list_lines(&parse_fixture!("documents/contract.docx")), expected);
}

#[test]
fn automatic_numbering() {
    let expected =
        "7 Deposits\n  7.1 The deposit is two months of rent.\n  7.2 The deposit is returned within 14 days.\n";
    assert_eq!(parse_fixture!("documents/automatic_numbering.docx").text, expected);
}

#[test]
fn equations() {
    assert_eq!(list_lines(&parse_fixture!("documents/recipe.docx")), ["Use this ratio: r=3/4", "Cell count: n=10^6"]);
}

#[test]
fn strikethrough() {
    let expected = ["The entry fee is ~~45~~30 euros.", "~~Parking is free.~~"];
    assert_eq!(list_lines(&parse_fixture!("documents/fees.docx")), expected);
}

#[test]
fn imported_chunk_is_an_attachment() {
    let document = parse_fixture!("documents/alt_chunk.docx");
    assert_eq!(list_lines(&document), ["Cover", "> [Attachment] chunk.html"]);
    assert_eq!(document.attachments[0].name, "chunk.html");
    assert!(String::from_utf8_lossy(&document.attachments[0].bytes).contains("chunktoken"));
}

#[test]
fn pictures_without_text_are_an_omission() {
    assert_eq!(list_omissions(&parse_fixture!("documents/image_only.docx")), [(OmissionKind::ImagesOnly, None)]);
    let picture = r#"<w:p><w:r><w:drawing><wp:docPr descr="A map"/><a:blip/></w:drawing></w:r></w:p>"#;
    assert_eq!(list_omissions(&parse_body(picture)), [(OmissionKind::ImagesOnly, None)]);
    let captioned = parse_body(&(picture.to_owned() + &format_paragraph("", "Caption")));
    assert_eq!((list_lines(&captioned), list_omissions(&captioned)), (vec!["[Image: A map]", "Caption"], vec![]));
}

#[test]
fn missing_styles_are_no_omission_and_damaged_comments_are() {
    assert_eq!(list_omissions(&parse_fixture!("lease.docx")), []);
    let document = parse_package(&format_paragraph("", "Body"), &[("comments", "c.xml", b"<cut>")]).unwrap();
    assert_eq!(document.text, "Body\n");
    assert_eq!(list_omissions(&document), [(OmissionKind::Damaged { name: Some("word/c.xml".into()) }, None)]);
}

fn build_ole_object(stream_name: &str, content: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream_name).unwrap().write_all(content).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn ole_objects() {
    let pdf = build_ole_object("CONTENTS", b"%PDF-1.4");
    let packaged = b"\0\0\0\0\x02\0..\\OBJECT.pdf\0C:\\a\0\0\0\x03\0\x02\0\0\0t\0\x04\0\0\0body";
    let packaged = build_ole_object("\u{1}Ole10Native", packaged);
    let equation = build_ole_object("Equation Native", b"data");
    let parts = [("a", "object.bin", &pdf[..]), ("b", "packaged.bin", &packaged), ("c", "equation.bin", &equation)];
    let body =
        ["a", "b", "c"].map(|id| format!(r#"<w:p><w:r><w:object><o:OLEObject r:id="{id}"/></w:object></w:r></w:p>"#));
    let document = parse_package(&body.concat(), &parts).unwrap();
    assert_eq!(list_lines(&document), ["> [Attachment] object.pdf", "> [Attachment] OBJECT (2).pdf"]);
    assert_eq!(Vec::from_iter(document.attachments.iter().map(|file| &file.bytes[..])), [&b"%PDF-1.4"[..], b"body"]);
    assert_eq!(list_omissions(&document), [(OmissionKind::EmbeddedPart { name: "equation.bin".into() }, None)]);
}

#[test]
fn xml_depth_limit() {
    let parse_nested = |depth| {
        let paragraph = format_paragraph("", "deep");
        parse_package(&format!("{}{paragraph}{}", "<w:sdt>".repeat(depth), "</w:sdt>".repeat(depth)), &[])
    };
    assert_eq!(parse_nested(990).unwrap().text, "deep\n");
    assert!(matches!(parse_nested(1000), Err(DocumentError::XmlTooDeep { max_depth: 1000 })));
}

#[test]
fn merged_cell_expansion_limit() {
    let first_row = format!("<w:tr><w:tc>{}</w:tc></w:tr>", format_paragraph("", &"x".repeat(1_000_000)));
    let merged_rows = "<w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr></w:tc></w:tr>".repeat(1000);
    let result = parse_package(&format!("<w:tbl>{first_row}{merged_rows}</w:tbl>"), &[]);
    assert!(matches!(result, Err(DocumentError::TextTooLarge { .. })));
}
