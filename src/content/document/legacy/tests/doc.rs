use std::assert_matches;

use super::{FEATURES_END, FEATURES_START, build_compound_file, encode_u32_array, encode_utf16};
use crate::content::document::error::DocumentError;
use crate::content::document::legacy::parse_doc;
use crate::content::document::model::{Document, OmissionKind};

const FEATURES: &[u8] = include_bytes!("../../../../../tests/fixtures/documents/features.doc");
const TEXT_OFFSET: usize = 1024;

struct Piece {
    /// From the start of the stored text, in bytes.
    offset: usize,
    character_count: usize,
    is_utf16: bool,
    modifier_reference: u16,
}

fn build_main_stream(version: u16, flags: u16) -> Vec<u8> {
    let mut stream = vec![0; TEXT_OFFSET];
    stream[..4].copy_from_slice(&[[0xEC, 0xA5], version.to_le_bytes()].concat());
    stream[10..12].copy_from_slice(&flags.to_le_bytes());
    stream
}

/// The file has one list of modifiers for pieces, which makes text hidden.
fn build_document(stored_text: &[u8], pieces: &[Piece]) -> Vec<u8> {
    let mut positions = vec![0];
    let mut descriptors = Vec::new();
    for piece in pieces {
        positions.push(positions.last().unwrap() + piece.character_count);
        let offset = TEXT_OFFSET + piece.offset;
        let location = if piece.is_utf16 { offset } else { (offset * 2) | 0x4000_0000 };
        descriptors.extend([0, 0]);
        descriptors.extend(encode_u32_array(&[location]));
        descriptors.extend(piece.modifier_reference.to_le_bytes());
    }
    let piece_list = [encode_u32_array(&positions), descriptors].concat();
    let table = [&[1, 3, 0, 0x3C, 0x08, 1, 2][..], &encode_u32_array(&[piece_list.len()]), &piece_list].concat();

    let mut main_stream = build_main_stream(193, 0);
    main_stream[76..80].copy_from_slice(&encode_u32_array(&positions[pieces.len()..]));
    main_stream[418..426].copy_from_slice(&encode_u32_array(&[0, table.len()]));
    main_stream.extend(stored_text);
    build_compound_file(&[("WordDocument", &main_stream), ("0Table", &table)])
}

fn parse_stored_text(text: &str) -> Document {
    let piece = Piece { offset: 0, character_count: text.len(), is_utf16: false, modifier_reference: 0 };
    parse_doc(&build_document(text.as_bytes(), &[piece])).unwrap()
}

#[test]
fn keeps_structure() {
    let document = parse_doc(FEATURES).unwrap();
    assert_eq!(document.text, format!("{FEATURES_START}\n[x] Smoker [ ] Pets\n\n{FEATURES_END}"));
    assert_eq!(document.omissions, []);
}

#[test]
fn fast_saved_text_follows_piece_table() {
    let stored_text = [&b"stale \x8045 Pay secret\r"[..], &encode_utf16("Ω ")].concat();
    let strike_modifier = u16::from_le_bytes([0x57 << 1, 1]);
    let pieces = [(10, 4, false, 0), (6, 4, false, strike_modifier), (21, 2, true, 0), (14, 7, false, 1)];
    let pieces = pieces.map(|(offset, character_count, is_utf16, modifier_reference)| Piece {
        offset,
        character_count,
        is_utf16,
        modifier_reference,
    });
    assert_eq!(parse_doc(&build_document(&stored_text, &pieces)).unwrap().text, "Pay ~~€45~~ Ω [Hidden: secret]\n");
}

#[test]
fn fields_give_only_results() {
    let document = parse_stored_text(concat!(
        "\x13IF \x13PAGE\x141\x15 = 1\x14Page \x13PAGE\x141\x15\x15",
        "\x13XE \"entry\"\x15, \x13SYMBOL 109 \\f Symbol\x15g\r",
    ));
    assert_eq!((document.text.as_str(), document.omissions), ("Page 1, μg\n", vec![]));
}

#[test]
fn embedded_object_is_omission() {
    let document = parse_stored_text("Costs \x13 EMBED Excel.Sheet.8 \x14\x01\x15\r");
    assert_eq!(document.omissions[0].kind, OmissionKind::EmbeddedPart { name: "Excel.Sheet.8 object".into() });
}

#[test]
fn unclosed_field_code_is_omission() {
    let document = parse_stored_text("Read\r\x13PAGE unread\r");
    assert_eq!(document.text, "Read\n");
    assert_matches!(document.omissions[0].kind, OmissionKind::Damaged { .. });
}

#[test]
fn repeated_pieces_cannot_expand_text() {
    let parse_repeated = |piece_count| {
        let create_piece = |_| Piece { offset: 0, character_count: 1000, is_utf16: false, modifier_reference: 0 };
        let pieces: Vec<_> = (0..piece_count).map(create_piece).collect();
        parse_doc(&build_document(&[b'a'; 1000], &pieces)).map(|document| document.text.len())
    };
    assert_matches!(parse_repeated(2), Ok(2001));
    assert_matches!(parse_repeated(100), Err(DocumentError::Damaged { .. }));
}

#[test]
fn unreadable_files_have_specific_errors() {
    let get_error =
        |version, flags| parse_doc(&build_compound_file(&[("WordDocument", &build_main_stream(version, flags))])).err();
    assert_matches!(get_error(193, 0x0100), Some(DocumentError::Encrypted));
    assert_matches!(get_error(104, 0), Some(DocumentError::Word95));
    assert_matches!(parse_doc(b"\xDB\xA5\x2D\x00").err(), Some(DocumentError::Word95));
    assert_matches!(parse_doc(&FEATURES[..4000]).err(), Some(DocumentError::Damaged { .. }));
}
