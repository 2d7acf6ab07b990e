//! Reads the package document of an EPUB, and its list of encrypted parts.

use std::collections::{HashMap, HashSet};

use crate::content::document::embedded_text::decode_undeclared;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::join_words;
use crate::content::document::package::Package;
use crate::content::document::relationships::resolve_part_name;
use crate::content::document::xml_reader::{Element, XmlReader};

const CONTAINER_PART: &str = "META-INF/container.xml";
const ENCRYPTION_PART: &str = "META-INF/encryption.xml";

#[derive(Default)]
pub struct Book {
    pub title: String,
    pub authors: Vec<String>,
    /// In reading order. A part occurs once, however often the spine refers to it.
    pub spine: Vec<Chapter>,
}

pub struct Chapter {
    /// The `idref`, if the manifest has no such item.
    pub part_name: String,
    pub is_image: bool,
}

impl Book {
    pub fn read(package: &mut Package) -> Result<Self> {
        let part_name = find_package_document(package)?;
        let xml = decode_undeclared(&package.read_bytes(&part_name)?);
        let mut book = Self::default();
        book.read_metadata(&xml)?;
        book.read_spine(&xml, &part_name)?;
        if book.spine.is_empty() {
            return Err(DocumentError::from_parser("the spine lists no chapter"));
        }
        Ok(book)
    }

    fn read_metadata(&mut self, xml: &str) -> Result<()> {
        let mut reader = XmlReader::new(xml);
        while let Some(element) = reader.next_element()? {
            match element.name() {
                "title" if self.title.is_empty() => self.title = read_element_text(&mut reader, &element)?,
                "creator" => {
                    let author = read_element_text(&mut reader, &element)?;
                    self.authors.extend(Some(author).filter(|author| !author.is_empty()));
                }
                "manifest" => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn read_spine(&mut self, xml: &str, package_part_name: &str) -> Result<()> {
        let (mut items, mut spine_ids) = (HashMap::new(), Vec::new());
        let mut reader = XmlReader::new(xml);
        while let Some(element) = reader.next_element()? {
            match element.name() {
                "item" if let Some(chapter) = read_item(&element, package_part_name) => {
                    items.insert(element.get_string("id"), chapter);
                }
                "itemref" => spine_ids.extend(element.get_attribute("idref").map(String::from)),
                _ => {}
            }
        }
        let (mut seen_ids, mut seen_part_names) = (HashSet::new(), HashSet::new());
        for id in spine_ids.iter().filter(|&id| seen_ids.insert(id)) {
            let chapter = items.remove(id).unwrap_or_else(|| Chapter { part_name: id.clone(), is_image: false });
            if seen_part_names.insert(chapter.part_name.clone()) {
                self.spine.push(chapter);
            }
        }
        Ok(())
    }
}

/// The parts that are encrypted or, as fonts may be, obfuscated.
pub fn list_encrypted_parts(package: &mut Package) -> Result<HashSet<String>> {
    if !package.has_part(ENCRYPTION_PART) {
        return Ok(HashSet::new());
    }
    Ok(HashSet::from_iter(list_references(&package.read_xml(ENCRYPTION_PART)?, "CipherReference", "URI")?))
}

fn find_package_document(package: &mut Package) -> Result<String> {
    let part_names = list_references(&package.read_xml(CONTAINER_PART)?, "rootfile", "full-path")?;
    part_names.into_iter().next().ok_or_else(|| DocumentError::from_parser("the container names no package document"))
}

/// The part that `attribute_name` refers to in each `element_name`, relative to the root of the package.
fn list_references(xml: &str, element_name: &str, attribute_name: &str) -> Result<Vec<String>> {
    let mut reader = XmlReader::new(xml);
    let mut part_names = Vec::new();
    while let Some(element) = reader.next_element()? {
        if element.name() == element_name
            && let Some(reference) = element.get_attribute(attribute_name)
        {
            part_names.extend(resolve_part_name("", &reference));
        }
    }
    Ok(part_names)
}

fn read_item(element: &Element, package_part_name: &str) -> Option<Chapter> {
    let part_name = resolve_part_name(package_part_name, &element.get_attribute("href")?)?;
    Some(Chapter { part_name, is_image: element.get_string("media-type").starts_with("image/") })
}

fn read_element_text(reader: &mut XmlReader, element: &Element) -> Result<String> {
    Ok(join_words(&reader.read_text(element)?))
}
