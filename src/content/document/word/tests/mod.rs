mod files;
mod structure;
mod text;

use crate::content::document::error::Result;
use crate::content::document::markup::test_support::{build_zip, format_relationships, open_package};
use crate::content::document::model::Document;

/// Each of `parts` has a relationship type, which is also its id, a target and the content.
fn parse_package(body: &str, parts: &[(&str, &str, &[u8])]) -> Result<Document> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    let relationships = format_relationships(&Vec::from_iter(parts.iter().map(|&(kind, name, _)| (kind, name))));
    let names: Vec<_> = parts.iter().map(|(_, name, _)| format!("word/{name}")).collect();
    let mut entries =
        vec![("word/document.xml", document.as_bytes()), ("word/_rels/document.xml.rels", relationships.as_bytes())];
    entries.extend(names.iter().zip(parts).map(|(name, &(_, _, content))| (name.as_str(), content)));
    super::parse(open_package(&build_zip(&entries)))
}

/// Each of `parts` has a relationship type and the content of its root element.
fn parse_with_parts(body: &str, parts: &[(&str, &str)]) -> Document {
    let contents: Vec<_> = parts.iter().map(|(_, content)| format!("<root>{content}</root>")).collect();
    let parts: Vec<_> = parts.iter().zip(&contents).map(|(&(kind, _), xml)| (kind, kind, xml.as_bytes())).collect();
    parse_package(body, &parts).unwrap()
}

fn parse_body(body: &str) -> Document {
    parse_with_parts(body, &[])
}

fn format_run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn format_paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", format_run("", text))
}
