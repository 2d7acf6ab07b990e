//! Builds packages for the parser tests.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::content::document::model::{Document, OmissionKind};
use crate::content::document::package::Package;

pub fn build_zip(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn open_package(bytes: &[u8]) -> Package<'_> {
    Package::open(bytes).unwrap()
}

/// Each entry is a type, which is also the id, and a target. A URL is an external target.
pub fn format_relationships(entries: &[(&str, &str)]) -> String {
    let format_entry = |(kind, target): &(&str, &str)| {
        let mode = if target.contains("://") { "External" } else { "Internal" };
        format!(r#"<Relationship Id="{kind}" Type="types/{kind}" Target="{target}" TargetMode="{mode}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", entries.iter().map(format_entry).collect::<String>())
}

/// The lines that are not blank.
pub fn list_lines(document: &Document) -> Vec<&str> {
    document.text.lines().filter(|line| !line.is_empty()).collect()
}

pub fn list_omissions(document: &Document) -> Vec<(OmissionKind, Option<usize>)> {
    document.omissions.iter().map(|omission| (omission.kind.clone(), omission.page)).collect()
}
