//! Tells the formats that use a compound file apart, by the streams that it has.

use super::compound_file::CompoundFile;
use super::error::{DocumentError, Result};
use super::model::Document;
use super::{legacy, mail, sheets};

pub fn parse(bytes: &[u8]) -> Result<Document> {
    // The Word parser names the old versions that have no container, and otherwise the encryption or damage.
    let Ok(file) = CompoundFile::open(bytes) else { return legacy::parse_doc(bytes) };
    match () {
        _ if file.is_stream("WordDocument") => legacy::parse_doc(bytes),
        _ if file.is_stream("PowerPoint Document") => legacy::parse_ppt(bytes),
        _ if file.is_stream("__properties_version1.0") => mail::parse_outlook(bytes),
        _ if file.is_stream("Workbook") || file.is_stream("Book") => sheets::parse(bytes, sheets::Format::Xls),
        _ => Err(DocumentError::OtherFormat),
    }
}
