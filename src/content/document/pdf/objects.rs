//! Opens a PDF, and reads the values of its dictionaries.

use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object, ObjectIdentifier};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{LoadPdfError, Pdf};

use crate::content::document::error::{DocumentError, Result};

/// The characters of PDFDocEncoding from 0x80 to 0xA0. The other codes agree with Latin-1.
const PDF_DOC_CHARACTERS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

/// Tries the empty user password on an encrypted file.
pub fn open_pdf(bytes: Vec<u8>) -> Result<Pdf> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => DocumentError::Encrypted,
        LoadPdfError::Invalid => DocumentError::from_parser(error),
    })?;
    if pdf.pages().is_empty() {
        return Err(DocumentError::from_parser("it has no pages"));
    }
    Ok(pdf)
}

pub fn get_catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

pub fn get_annotations<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    page.raw().get::<Array>("Annots").iter().flat_map(Array::filter_iter).collect()
}

pub fn get_referenced_id(dict: &Dict, key: impl AsRef<[u8]>) -> Option<ObjectIdentifier> {
    dict.get_ref(key).map(Into::into)
}

pub fn has_name(dict: &Dict, key: &str, expected: &str) -> bool {
    dict.get::<Name>(key).is_some_and(|name| &*name == expected.as_bytes())
}

/// Returns `None` if the value is missing or blank.
pub fn get_text(dict: &Dict, key: &str) -> Option<String> {
    let text = decode_text(dict.get::<object::String>(key)?.as_bytes());
    Some(text).filter(|text| !text.trim().is_empty())
}

/// The text of a string, name or stream.
pub fn decode_object(object: &Object) -> Option<String> {
    match object {
        Object::String(string) => Some(decode_text(string.as_bytes())),
        Object::Name(name) => Some(String::from_utf8_lossy(name).into()),
        Object::Stream(stream) => Some(decode_text(&stream.decoded_data().ok()?)),
        _ => None,
    }
}

/// Decodes a text string (ISO 32000-2, 7.9.2.2), with `\n` for its line breaks.
pub fn decode_text(bytes: &[u8]) -> String {
    let decode_byte = |&byte: &u8| match byte {
        0x80..=0xa0 => PDF_DOC_CHARACTERS.chars().nth(usize::from(byte - 0x80)).unwrap_or_default(),
        _ => char::from(byte),
    };
    let text = match bytes {
        [0xfe, 0xff, rest @ ..] => String::from_utf16be_lossy(rest),
        [0xff, 0xfe, rest @ ..] => String::from_utf16le_lossy(rest),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into(),
        _ => bytes.iter().map(decode_byte).collect(),
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "")
}
