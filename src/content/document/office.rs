//! Selects the parser for a zip package in Office Open XML, OpenDocument or EPUB.

use super::error::{DocumentError, Result};
use super::model::Document;
use super::package::Package;
use super::{epub, odf, sheets, slides, word};

pub fn parse(bytes: &[u8]) -> Result<Document> {
    let mut package = Package::open(bytes)?;
    let mimetype = package.read_part_start("mimetype");
    if package.has_encrypted_content() {
        return Err(DocumentError::Encrypted);
    }
    match () {
        _ if package.has_part("META-INF/container.xml") => epub::parse(&mut package),
        _ if mimetype.contains("spreadsheet") => sheets::parse(bytes, sheets::Format::Ods),
        _ if package.has_part("xl/workbook.bin") => sheets::parse(bytes, sheets::Format::Xlsb),
        _ if package.has_directory("xl/") => sheets::parse(bytes, sheets::Format::Xlsx),
        _ if package.has_part(slides::MAIN_PART_NAME) => slides::parse(package),
        _ if package.has_part(odf::MAIN_PART_NAME) => odf::parse(package),
        _ => word::parse(package),
    }
}
