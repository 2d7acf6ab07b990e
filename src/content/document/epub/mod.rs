//! EPUB 2 and 3: the title and authors, and then the chapters in reading order.

mod manifest;
#[cfg(test)]
mod tests;

use std::io::Read;

use super::embedded_text::{convert_html, decode_undeclared};
use super::error::{DocumentError, Result};
use super::markdown::MarkdownWriter;
use super::model::{Document, OmissionKind};
use super::package::Package;
use crate::html::Syntax;
use manifest::{Book, list_encrypted_parts};

/// A larger chapter is an omission.
const MAX_CHAPTER_BYTES: u64 = 50_000_000;

pub fn parse(package: &mut Package) -> Result<Document> {
    let book = Book::read(package)?;
    let encrypted_parts = list_encrypted_parts(package)?;
    if book.spine.iter().any(|chapter| encrypted_parts.contains(&chapter.part_name)) {
        return Err(DocumentError::Encrypted);
    }
    let mut writer = MarkdownWriter::default();
    writer.write_heading(1, &book.title)?;
    if !book.authors.is_empty() {
        writer.write_paragraph(&format!("Author: {}", book.authors.join("; ")))?;
    }
    let (mut has_text, mut has_image) = (false, false);
    for chapter in book.spine {
        if chapter.is_image {
            writer.add_omission(OmissionKind::EmbeddedPart { name: chapter.part_name });
            continue;
        }
        let Some((html, markdown)) = read_chapter(package, &chapter.part_name) else {
            writer.add_omission(OmissionKind::Damaged { name: Some(chapter.part_name) });
            continue;
        };
        has_text = has_text || markdown.lines().any(|line| !line.is_empty() && !line.starts_with("[Image: "));
        has_image = has_image || html.contains("<img") || html.contains("<svg");
        writer.write_paragraph(&markdown)?;
    }
    if has_image && !has_text {
        writer.add_omission(OmissionKind::ImagesOnly);
    }
    Ok(writer.finish())
}

/// The source and the Markdown. `None` if the part is missing, corrupt, not markup, or exceeds a limit.
fn read_chapter(package: &mut Package, part_name: &str) -> Option<(String, String)> {
    let mut bytes = Vec::new();
    let part = package.open_part(part_name).ok()?;
    let byte_count = part.take(MAX_CHAPTER_BYTES + 1).read_to_end(&mut bytes).ok()?;
    if byte_count as u64 > MAX_CHAPTER_BYTES {
        return None;
    }
    let html = decode_undeclared(&bytes);
    if !html.trim_start().starts_with('<') {
        return None;
    }
    let markdown = convert_html(&html, Syntax::Xhtml, 0).ok()?;
    Some((html, markdown))
}
