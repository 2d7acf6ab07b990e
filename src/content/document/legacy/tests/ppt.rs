use std::assert_matches;

use super::{build_compound_file, encode_u32_array, encode_utf16};
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::legacy::parse_ppt;
use crate::content::document::model::{Document, Omission, OmissionKind};

const FEATURES: &[u8] = include_bytes!("../../../../../tests/fixtures/documents/features.ppt");
const UNENCRYPTED_TOKEN: usize = 0xE391_C05F;

fn build_record(kind: u16, instance: u16, body: &[u8]) -> Vec<u8> {
    [&(instance << 4).to_le_bytes()[..], &kind.to_le_bytes(), &encode_u32_array(&[body.len()]), body].concat()
}

/// Each of `kinds` contains the next, and the last contains `body`.
fn nest_records(kinds: &[u16], body: &[u8]) -> Vec<u8> {
    kinds.iter().rfold(body.to_vec(), |body, &kind| build_record(kind, 0, &body))
}

fn build_slide(shapes: &[Vec<u8>]) -> Vec<u8> {
    let shapes: Vec<_> = shapes.iter().flat_map(|shape| build_record(0xF004, 0, shape)).collect();
    nest_records(&[0x03EE, 0x040C, 0xF002, 0xF003], &shapes)
}

fn build_text_shape(text: &str, top_edge: usize) -> Vec<u8> {
    let atoms = [build_record(0x0F9F, 0, &encode_u32_array(&[4])), build_record(0x0FA0, 0, &encode_utf16(text))];
    let anchor = build_record(0xF010, 0, &encode_u32_array(&[top_edge, 0, 100, top_edge + 10]));
    [anchor, build_record(0xF00D, 0, &atoms.concat())].concat()
}

fn build_document_container(slide_persist_ids: &[usize]) -> Vec<u8> {
    let build_entry = |&id: &usize| build_record(0x03F3, 0, &encode_u32_array(&[id, 0, 0, 256 + id, 0]));
    nest_records(&[0x03E8, 0x0FF0], &slide_persist_ids.iter().flat_map(build_entry).collect::<Vec<_>>())
}

/// Each of `saves` appends objects with their persist identifiers. The document container has identifier 1.
fn parse_saves(saves: &[&[(usize, Vec<u8>)]], header_token: usize) -> Result<Document> {
    let mut stream = Vec::new();
    let mut edit_offset = 0;
    for objects in saves {
        let mut directory = Vec::new();
        for (persist_id, object) in *objects {
            directory.extend([(1 << 20) | persist_id, stream.len()]);
            stream.extend(object);
        }
        let edit = encode_u32_array(&[0, 0, edit_offset, stream.len(), 1, 0, 0]);
        stream.extend(build_record(0x1772, 0, &encode_u32_array(&directory)));
        edit_offset = stream.len();
        stream.extend(build_record(0x0FF5, 0, &edit));
    }
    let current_user = build_record(0x0FF6, 0, &encode_u32_array(&[20, header_token, edit_offset]));
    parse_ppt(&build_compound_file(&[("PowerPoint Document", &stream), ("Current User", &current_user)]))
}

fn parse_slide(shapes: &[Vec<u8>]) -> Document {
    parse_saves(&[&[(1, build_document_container(&[2])), (2, build_slide(shapes))]], UNENCRYPTED_TOKEN).unwrap()
}

#[test]
fn keeps_structure() {
    let document = parse_ppt(FEATURES).unwrap();
    let expected = "\
# Plan

- Grow to 10^6
  - Tromsø, 東京

> [Speaker notes] Mention the budget.

# Second

> [Hidden slide]

a) Hire
b) Train

# Sales

| Region | City | Amount |
|---|---|---|
| North | Oslo | 200 |
| North | Bergen | 300 |
| Total |  | 500 |
";
    assert_eq!(document.text, expected);
    assert_eq!((document.page_starts, document.omissions), (vec![1, 8, 15], vec![]));
}

#[test]
fn reads_only_current_slides() {
    let create_slide = |persist_id, text| (persist_id, build_slide(&[build_text_shape(text, 0)]));
    let first_save = [
        (1, build_document_container(&[2, 3, 4])),
        create_slide(2, "old"),
        create_slide(3, "deleted"),
        create_slide(4, "kept"),
    ];
    let second_save = [(1, build_document_container(&[4, 2])), create_slide(2, "new")];
    assert_eq!(parse_saves(&[&first_save], UNENCRYPTED_TOKEN).unwrap().text, "old\n\ndeleted\n\nkept\n");
    assert_eq!(parse_saves(&[&first_save, &second_save], UNENCRYPTED_TOKEN).unwrap().text, "kept\n\nnew\n");
}

#[test]
fn orders_shapes_by_position() {
    assert_eq!(parse_slide(&[build_text_shape("lower", 50), build_text_shape("upper", 0)]).text, "upper\n\nlower\n");
}

#[test]
fn missing_or_repeated_slide_is_omission() {
    let objects = [(1, build_document_container(&[9, 2, 2])), (2, build_slide(&[build_text_shape("once", 0)]))];
    let document = parse_saves(&[&objects], UNENCRYPTED_TOKEN).unwrap();
    assert_eq!(document.text.trim(), "once");
    let expected = [1, 3].map(|page| Omission { kind: OmissionKind::Damaged { name: None }, page: Some(page) });
    assert_eq!(document.omissions, expected);
}

#[test]
fn picture_is_omission_only_without_text() {
    let picture = build_record(0xF00B, 1, &[0x04, 0x41, 1, 0, 0, 0]);
    assert_eq!(parse_slide(&[picture.clone(), build_text_shape("caption", 0)]).omissions, []);
    assert_eq!(parse_slide(&[picture]).omissions, [Omission { kind: OmissionKind::ImagesOnly, page: None }]);
}

#[test]
fn slide_with_only_picture_is_omission() {
    let picture_slide = build_slide(&[build_record(0xF00B, 1, &[0x04, 0x41, 1, 0, 0, 0])]);
    let objects =
        [(1, build_document_container(&[2, 3])), (2, build_slide(&[build_text_shape("text", 0)])), (3, picture_slide)];
    let document = parse_saves(&[&objects], UNENCRYPTED_TOKEN).unwrap();
    assert_eq!(document.omissions, [Omission { kind: OmissionKind::ScannedPage, page: Some(2) }]);
}

#[test]
fn embedded_object_is_omission_on_its_slide() {
    let document = parse_slide(&[nest_records(&[0xF011, 0x0BC1], &encode_u32_array(&[1]))]);
    assert_matches!(document.omissions[..], [Omission { kind: OmissionKind::EmbeddedPart { .. }, page: Some(1) }]);
}

#[test]
fn unreadable_files_have_specific_errors() {
    let objects = [(1, build_document_container(&[]))];
    assert_matches!(parse_saves(&[&objects], 0xF3D1_C4DF).err(), Some(DocumentError::Encrypted));
    assert_matches!(parse_saves(&[], UNENCRYPTED_TOKEN).err(), Some(DocumentError::Damaged { .. }));
    assert_matches!(parse_ppt(&build_compound_file(&[("PP40", b"")])).err(), Some(DocumentError::PowerPoint95));
}

/// `link_kind` is a `LinkToEnum` value.
fn build_link_action(link_kind: usize) -> Vec<u8> {
    nest_records(&[0x0FF2, 0x0FF3], &encode_u32_array(&[0, 7, 4, link_kind]))
}

#[test]
fn external_link_has_its_target() {
    let link = [
        build_record(0x0FD3, 0, &encode_u32_array(&[7])),
        build_record(0x0FBA, 1, &encode_utf16("https://example.com/a")),
    ];
    let links = nest_records(&[0x0409, 0x0FD7], &link.concat());
    let container = build_record(0x03E8, 0, &[&build_document_container(&[2])[8..], &links].concat());
    let parse_link = |link_kind| {
        let atoms = [
            build_record(0x0F9F, 0, &encode_u32_array(&[4])),
            build_record(0x0FA0, 0, &encode_utf16("See rules now")),
            build_link_action(link_kind),
            build_record(0x0FDF, 0, &encode_u32_array(&[4, 9])),
        ];
        let shapes = [build_record(0xF00D, 0, &atoms.concat()), build_record(0xF011, 0, &build_link_action(link_kind))];
        parse_saves(&[&[(1, container.clone()), (2, build_slide(&shapes))]], UNENCRYPTED_TOKEN).unwrap().text
    };
    assert_eq!(parse_link(8), "See rules <https://example.com/a> now\n\n<https://example.com/a>\n");
    assert_eq!(parse_link(7), "See rules now\n");
}

#[test]
fn fixed_master_text_is_on_first_slide_that_shows_it() {
    let master_list = build_record(0x0FF0, 1, &build_record(0x03F3, 0, &encode_u32_array(&[5, 0, 0, 99, 0])));
    let container = build_record(0x03E8, 0, &[&build_document_container(&[2, 3, 4])[8..], &master_list].concat());
    let placeholder =
        [build_text_shape("Click to edit", 0), nest_records(&[0xF011, 0x0BC3], &encode_u32_array(&[0, 1]))];
    let master =
        build_record(0x03F8, 0, &build_slide(&[placeholder.concat(), build_text_shape("Confidential", 9)])[8..]);
    let create_slide = |persist_id, text, flags| {
        let atom = build_record(0x03EF, 0, &encode_u32_array(&[0, 0, 0, 99, 0, flags]));
        (persist_id, build_record(0x03EE, 0, &[&atom, &build_slide(&[build_text_shape(text, 0)])[8..]].concat()))
    };
    let objects =
        [(1, container), create_slide(2, "a", 0), create_slide(3, "b", 1), create_slide(4, "c", 1), (5, master)];
    let document = parse_saves(&[&objects], UNENCRYPTED_TOKEN).unwrap();
    assert_eq!(document.text, "a\n\nb\n\n> [Slide master] Confidential\n\nc\n");
}
