//! The `features` and `notes` fixtures were written by LibreOffice. The other inputs are built here.

mod doc;
mod ppt;
mod rtf;

use std::io::{Cursor, Write};

/// The text of `features.doc` and `features.rtf`, up to the paragraph with checkboxes.
const FEATURES_START: &str = "\
> [Header] Draft

# Lease

The fee is ~~45~~ 30, paid ~~weekly~~ monthly.

10^6 litres of H_2O [Hidden: vanishtoken]

Rent[^1] and deposit[^i] are due.

> [Footnote 1] Without heating.

> [Endnote i] Refundable.

> [Comment by Ann Lee] Ask for 90 days.

## Terms

7. Notice
  7.1 In writing
    (a) By post
  7.2 In time
8. Repairs
  8.1 Minor
- Keys

| Region | City | Amount |
|---|---|---|
| North | Oslo | 200 |
| North | Bergen | 300 |
| Total |  | 500 |
";

const FEATURES_END: &str = "\
Before after.

> [Text box] Boxed

See the rules <https://example.com/rules>: Größe, Москва, 東京, 😀.

> [Footer] Acme Ltd
";

fn build_compound_file(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

fn encode_u32_array(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| u32::try_from(value).unwrap().to_le_bytes()).collect()
}

fn encode_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn notes_have_format_and_start_of_document() {
    let doc = super::parse_doc(include_bytes!("../../../../../tests/fixtures/documents/notes.doc")).unwrap();
    assert_eq!(doc.text.lines().next(), Some("Rent[^IV], fee[^*], tax[^V], deposit[^c]"));
    let rtf = super::parse_rtf(include_bytes!("../../../../../tests/fixtures/documents/notes.rtf")).unwrap();
    assert_eq!(rtf.text.lines().next(), Some("Rent[^IV], fee^*[^*], tax[^V], deposit[^c]"));
}
