//! Word documents in Office Open XML, with their macro, template and Strict variants.

mod body;
mod drawing;
mod field;
mod inline;
mod note;
mod numbering;
mod reader;
mod styles;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::note::read_note_formats;
use self::numbering::Numbering;
use self::reader::{NoteKind, WordReader};
use self::styles::Styles;
use super::error::{DocumentError, Result};
use super::markup::block::build_aside;
use super::markup::context::{Context, Part};
use super::markup::note::NoteFormat;
use super::model::{Document, OmissionKind};
use super::package::Package;
use super::xml_tree::Element;

pub fn parse(package: Package) -> Result<Document> {
    let default_name = package.list_part_names().find(|name| is_main_part_name(name));
    let mut context = Context::new(package);
    let main_part = read_main_part(default_name, &mut context)?;
    let styles_part = context.read_formatting_part(&main_part.relationships, "styles")?;
    let styles = styles_part.map(|part| Styles::new(part.tree.root())).unwrap_or_default();
    let numbering_part = context.read_formatting_part(&main_part.relationships, "numbering")?;
    let numbering = numbering_part.map(|part| Numbering::new(part.tree.root())).unwrap_or_default();
    let settings_part = context.read_formatting_part(&main_part.relationships, "settings")?;
    let settings = settings_part.as_ref().map(|part| part.tree.root());
    let note_formats = read_note_formats(settings, [NoteFormat::FOOTNOTE_DEFAULT, NoteFormat::ENDNOTE_DEFAULT]);
    let mut read_part = |kind| context.read_related_part(&main_part.relationships, kind);
    let note_parts = [
        (NoteKind::Footnote, read_part("footnotes")?),
        (NoteKind::Endnote, read_part("endnotes")?),
        (NoteKind::Comment, read_part("comments")?),
    ];
    let margin_parts = read_margin_parts(&main_part, &mut context)?;

    let mut reader = WordReader::new(context, &styles, numbering, &main_part.relationships);
    for (kind, part) in &note_parts {
        part.iter().for_each(|part| reader.add_notes(*kind, part));
    }
    write_body(main_part.tree.root(), note_formats, &mut reader)?;
    let unreferenced_notes = reader.read_unreferenced_notes()?;
    reader.context.write_blocks(&unreferenced_notes)?;
    // A page number in a footer does not make scanned pages readable.
    reader.context.check_pictures_only(OmissionKind::ImagesOnly);
    for (label, part) in &margin_parts {
        let blocks = reader.read_story(part.tree.root(), &part.relationships)?;
        reader.context.write_distinct_asides(build_aside(label, blocks))?;
    }
    Ok(reader.context.finish())
}

/// The properties of a section are in its last element.
fn write_body(root: Element, note_formats: [NoteFormat; 2], reader: &mut WordReader) -> Result<()> {
    let elements: Vec<_> = root.find_children("body").flat_map(Element::select_children).collect();
    for section in elements.split_inclusive(|&element| find_section_properties(element).is_some()) {
        reader.start_section(note_formats, section.last().copied().and_then(find_section_properties));
        for &element in section {
            let mut blocks = Vec::new();
            reader.read_block(element, &mut blocks)?;
            reader.context.write_blocks(&blocks)?;
        }
    }
    Ok(())
}

fn find_section_properties(element: Element) -> Option<Element> {
    match element.name() {
        "sectPr" => Some(element),
        "p" => element.find_path(&["pPr", "sectPr"]),
        _ => element.find_descendant("sectPr"),
    }
}

fn is_main_part_name(name: &str) -> bool {
    name.starts_with("word/document") && name.ends_with(".xml")
}

fn read_main_part(default_name: Option<String>, context: &mut Context) -> Result<Part> {
    let package_relationships = context.read_relationships("")?;
    let declared_name =
        package_relationships.find_part_name("officeDocument").filter(|name| context.package.has_part(name));
    let name = declared_name.or(default_name.as_deref());
    let name = name.ok_or_else(|| DocumentError::from_parser("word/document.xml is missing"))?;
    let tree = context.package.read_tree(name)?;
    if tree.root().name() != "document" {
        return Err(DocumentError::OtherFormat);
    }
    Ok(Part { tree, relationships: context.read_relationships(name)? })
}

/// The headers and then the footers that the sections refer to, with their labels.
fn read_margin_parts(main_part: &Part, context: &mut Context) -> Result<Vec<(&'static str, Part)>> {
    let mut parts = Vec::new();
    let mut seen_names = HashSet::new();
    for (label, element_name) in [("Header", "headerReference"), ("Footer", "footerReference")] {
        for reference in main_part.tree.root().find_descendants(element_name) {
            if let Some(relationship) = main_part.relationships.get(reference.get_relationship_id())
                && seen_names.insert(relationship.target.to_lowercase())
                && let Some(part) = context.read_secondary_part(&relationship.target)?
            {
                parts.push((label, part));
            }
        }
    }
    Ok(parts)
}
