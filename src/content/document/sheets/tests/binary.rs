use std::io::{Cursor, Write};

use super::*;

const BIFF5_BOF: (u16, &[u8]) = (0x0809, &[0, 5, 0, 0]);
const BIFF8_BOF: (u16, &[u8]) = (0x0809, &[0, 6, 0, 0]);
const EOF: (u16, &[u8]) = (0x000A, &[]);

fn encode_records(records: &[(u16, &[u8])]) -> Vec<u8> {
    let encode =
        |&(kind, data): &(u16, &[u8])| [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat();
    records.iter().flat_map(encode).collect()
}

/// `globals` and `sheet` have no `EOF` record. `sheet_entry` is the sheet's entry without its offset.
fn build_xls(globals: &[(u16, &[u8])], sheet_entry: &[u8], sheet: &[(u16, &[u8])], storage_name: &str) -> Vec<u8> {
    let encode_globals = |offset: usize| {
        let entry = [&(offset as u32).to_le_bytes(), sheet_entry].concat();
        encode_records(&[globals, &[(0x0085, &entry), EOF]].concat())
    };
    let stream = [encode_globals(encode_globals(0).len()), encode_records(sheet), encode_records(&[EOF])].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.create_storage(storage_name).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn biff5_code_page_and_note() {
    let globals = [BIFF5_BOF, (0x0042, &1251u16.to_le_bytes())];
    let sheet = [BIFF5_BOF, (0x0204, b"\0\0\x01\0\0\0\x02\0\xC4\xE0"), (0x001C, b"\0\0\x01\0\x02\0ok")];
    let document = parse(&build_xls(&globals, b"\0\0\x01S", &sheet, "MBD01"), Format::Xls).unwrap();
    assert_eq!(document.text, "# Sheet: S\n\tДа\n> [Comment on B1] ok\n");
    assert_eq!(list_omissions(&document), [OmissionKind::EmbeddedPart { name: "MBD01".into() }]);
}

#[test]
fn shared_string_changes_width_in_its_continuation() {
    let globals = [BIFF8_BOF, (0x00FC, b"\x01\0\0\0\x01\0\0\0\x03\0\0ab"), (0x003C, b"\x01\x14\x04")];
    let sheet = [BIFF8_BOF, (0x00FD, &[0; 10])];
    let document = parse(&build_xls(&globals, b"\0\0\x01\0S", &sheet, "Other"), Format::Xls).unwrap();
    assert_eq!(document.text, "# Sheet: S\nabД\n");
}

#[test]
fn cached_values_of_an_embedded_chart_are_not_cells() {
    let (seven, nine) = (b"\0\0\0\0\0\0\x1E\0\0\0", b"\x01\0\0\0\0\0\x26\0\0\0");
    let sheet = [BIFF8_BOF, BIFF8_BOF, (0x027E, nine), EOF, (0x027E, seven)];
    let document = parse(&build_xls(&[BIFF8_BOF], b"\0\0\x01\0S", &sheet, "Other"), Format::Xls).unwrap();
    assert_eq!(document.text, "# Sheet: S\n7\n");
}

#[test]
fn encrypted_and_truncated_xls() {
    let encrypted = build_xls(&[BIFF8_BOF, (0x002F, &[1, 0])], b"\0\0\x01\0S", &[BIFF8_BOF], "Other");
    assert!(matches!(parse(&encrypted, Format::Xls), Err(DocumentError::Encrypted)));
    let truncated = build_xls(&[BIFF8_BOF], b"\0\0\x01\0S", &[BIFF8_BOF, (0x0203, &[0; 9])], "Other");
    assert!(matches!(parse(&truncated, Format::Xls), Err(DocumentError::Damaged { .. })));
}

#[test]
fn xlsb_comment_author() {
    let document = parse(include_fixture!("sales.xlsb"), Format::Xlsb).unwrap();
    assert!(document.text.contains("\n> [Comment by Dana on B2] Check this\n"));
}

#[test]
fn string_result_follows_its_formula() {
    let formula = b"\0\0\x01\0\0\0\0\0\0\0\0\0\xFF\xFF";
    let sheet = [BIFF8_BOF, (0x0006, formula), (0x04BC, &[]), (0x0207, b"\x04\0\0late")];
    let document = parse(&build_xls(&[BIFF8_BOF], b"\0\0\x01\0S", &sheet, "Other"), Format::Xls).unwrap();
    assert_eq!(document.text, "# Sheet: S\n\tlate\n");
}
