use std::io::{Cursor, Write};

use cfb::CompoundFile;

use super::super::parse_outlook;
use super::*;
use crate::content::document::error::DocumentError;

const ATTACHMENT: &str = "/__attach_version1.0_#00000000";

struct ItemBuilder(CompoundFile<Cursor<Vec<u8>>>);

impl ItemBuilder {
    fn new(numbers: &[(u32, u64)]) -> Self {
        Self(CompoundFile::create(Cursor::new(Vec::new())).unwrap()).add_numbers("/", 32, numbers)
    }

    fn add_stream(mut self, storage: &str, name: &str, bytes: &[u8]) -> Self {
        self.0.create_storage_all(storage).unwrap();
        self.0.create_stream(Path::new(storage).join(name)).unwrap().write_all(bytes).unwrap();
        self
    }

    fn add_numbers(self, storage: &str, header_bytes: usize, numbers: &[(u32, u64)]) -> Self {
        let mut bytes = vec![0; header_bytes];
        for (tag, value) in numbers {
            bytes.extend([u64::from(*tag).to_le_bytes(), value.to_le_bytes()].concat());
        }
        self.add_stream(storage, "__properties_version1.0", &bytes)
    }

    fn add_bytes(self, storage: &str, tag: u32, bytes: &[u8]) -> Self {
        self.add_stream(storage, &format!("__substg1.0_{tag:08X}"), bytes)
    }

    fn add_string(self, storage: &str, id: u16, text: &str) -> Self {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        self.add_bytes(storage, u32::from(id) << 16 | 0x1F, &bytes)
    }

    fn parse(self) -> Document {
        parse_outlook(self.0.into_inner().get_ref()).unwrap()
    }
}

#[test]
fn reads_fields_body_and_attachment() {
    let recipient = "/__recip_version1.0_#00000000";
    let document = ItemBuilder::new(&[(0x0039_0040, 132_223_104_000_000_000)])
        .add_string("/", ids::SUBJECT, "Büro")
        .add_string("/", ids::SENDER_NAME, "Ann")
        .add_string("/", ids::SENDER_EMAIL_ADDRESS, "/O=ORG/CN=ANN")
        .add_string("/", ids::TRANSPORT_MESSAGE_HEADERS, "Reply-To: desk@example.com\r\n\r\n")
        .add_string("/", ids::BODY, "Rent is due.\r\n\0")
        .add_numbers(recipient, 8, &[(0x0C15_0003, 2)])
        .add_string(recipient, ids::DISPLAY_NAME, "Bo")
        .add_string(recipient, ids::SMTP_ADDRESS, "bo@example.com")
        .add_string(ATTACHMENT, ids::ATTACH_LONG_FILENAME, "rent.csv")
        .add_string(ATTACHMENT, ids::ATTACH_MIME_TAG, "text/csv")
        .add_bytes(ATTACHMENT, 0x3701_0102, b"a,b")
        .parse();
    let expected = "# Büro\n\nFrom: Ann\nCc: Bo <bo@example.com>\nReply-To: desk@example.com\n\
        Date: 2020-01-01T00:00:00Z\n\nRent is due.\n\n> [Attachment] rent.csv (text/csv, 3 bytes)\n";
    assert_eq!(document.text, expected);
    assert_eq!(document.attachments[0].bytes, b"a,b");
}

#[test]
fn decodes_code_pages() {
    let document = ItemBuilder::new(&[(0x3FFD_0003, 1251), (0x3FDE_0003, 28597)])
        .add_bytes("/", 0x0037_001E, b"\xc4\xe0\0")
        .add_bytes("/", 0x1013_0102, b"<p>\xe1\xe2")
        .parse();
    assert_eq!(document.text, "# Да\n\nαβ\n");
}

#[test]
fn reads_compressed_rtf_body() {
    let mut stream = compressed_rtf::compress_rtf(r"{\rtf1\ansi Rent is due.\par}").unwrap();
    stream.extend([0; 3]);
    let parse_body = |stream: &[u8]| ItemBuilder::new(&[]).add_bytes("/", 0x1009_0102, stream).parse();
    assert_eq!(parse_body(&stream).text, "# (no subject)\n\nRent is due.\n");
    for length in [3, 20] {
        assert_eq!(
            parse_body(&stream[..length]).omissions[0].kind,
            OmissionKind::Damaged { name: Some("RTF body".into()) }
        );
    }
}

#[test]
fn embedded_message_becomes_a_file() {
    let embedded = format!("{ATTACHMENT}/{EMBEDDED_OBJECT_STORAGE}");
    let document = ItemBuilder::new(&[])
        .add_numbers(ATTACHMENT, 8, &[(0x3705_0003, METHOD_EMBEDDED_MESSAGE)])
        .add_string(ATTACHMENT, ids::DISPLAY_NAME, "Re: Rent")
        .add_numbers(&embedded, 24, &[(0x0039_0040, 132_223_104_000_000_000)])
        .add_string(&embedded, ids::SUBJECT, "Re: Rent")
        .add_string(&format!("{embedded}/__recip_version1.0_#00000000"), ids::DISPLAY_NAME, "Bo")
        .parse();
    assert_eq!(document.attachments[0].name, "Re_ Rent.msg");
    let text = parse_outlook(&document.attachments[0].bytes).unwrap().text;
    assert_eq!(text, "# Re: Rent\n\nTo: Bo\nDate: 2020-01-01T00:00:00Z\n");
}

#[test]
fn reads_clear_signed_content() {
    let entity = b"Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nSigned text\r\n--b--\r\n";
    let document = ItemBuilder::new(&[])
        .add_string(ATTACHMENT, ids::ATTACH_MIME_TAG, "multipart/signed")
        .add_bytes(ATTACHMENT, 0x3701_0102, entity)
        .parse();
    assert_eq!(document.text, "# (no subject)\n\nSigned text\n");
}

#[test]
fn unread_content_is_an_omission() {
    let document = ItemBuilder::new(&[])
        .add_string("/", ids::MESSAGE_CLASS, "IPM.Contact")
        .add_string(ATTACHMENT, ids::DISPLAY_NAME, "Worksheet")
        .parse();
    let kinds: Vec<_> = document.omissions.into_iter().map(|omission| omission.kind).collect();
    assert_eq!(kinds, ["Worksheet", "IPM.Contact fields"].map(|name| OmissionKind::EmbeddedPart { name: name.into() }));
}

#[test]
fn rejects_other_compound_file() {
    let bytes = CompoundFile::create(Cursor::new(Vec::new())).unwrap().into_inner().into_inner();
    assert!(matches!(parse_outlook(&bytes), Err(DocumentError::Damaged { .. })));
}
