//! The references from one Office Open XML part to other parts and to URLs.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use url::Url;

use super::error::Result;
use super::xml_reader::XmlReader;
use super::xml_tree::Element;

pub struct Relationship {
    id: String,
    /// The last segment of the type URI, which the Strict and Transitional variants share.
    pub kind: String,
    /// A part name, or a URL if `is_external`.
    pub target: String,
    pub is_external: bool,
}

#[derive(Default)]
pub struct Relationships {
    entries: Vec<Relationship>,
    indices_by_id: HashMap<String, usize>,
}

impl Relationships {
    /// The name of the `.rels` part of `source_name`.
    pub fn format_part_name(source_name: &str) -> String {
        let file_name_start = source_name.rfind('/').map_or(0, |index| index + 1);
        let (directory, file_name) = source_name.split_at(file_name_start);
        format!("{directory}_rels/{file_name}.rels")
    }

    /// `xml` is the `.rels` part of `source_name`.
    pub fn parse(xml: &str, source_name: &str) -> Result<Self> {
        let mut relationships = Self::default();
        let mut reader = XmlReader::new(xml);
        while let Some(element) = reader.next_element()? {
            let Some(target) = element.get_attribute("Target") else { continue };
            let is_external = element.get_string("TargetMode") == "External";
            let target = if is_external { Some(target.into()) } else { resolve_part_name(source_name, &target) };
            let Some(target) = target else { continue };
            let kind = element.get_string("Type").rsplit('/').next().unwrap_or_default().into();
            relationships.entries.push(Relationship { id: element.get_string("Id"), kind, target, is_external });
        }
        relationships.index_entries();
        Ok(relationships)
    }

    pub fn retain(&mut self, is_retained: impl Fn(&Relationship) -> bool) {
        self.entries.retain(is_retained);
        self.index_entries();
    }

    fn index_entries(&mut self) {
        self.indices_by_id = self.entries.iter().enumerate().map(|(index, entry)| (entry.id.clone(), index)).collect();
    }

    pub fn get(&self, id: Option<&str>) -> Option<&Relationship> {
        self.entries.get(*self.indices_by_id.get(id?)?)
    }

    /// The names of the parts of this `kind`, which the package may lack.
    pub fn list_part_names<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a str> {
        let entries = self.entries.iter().filter(move |entry| entry.kind == kind && !entry.is_external);
        entries.map(|entry| entry.target.as_str())
    }

    /// The name of the first part of this `kind`.
    pub fn find_part_name(&self, kind: &str) -> Option<&str> {
        self.list_part_names(kind).next()
    }

    /// The URL that the `r:id` of `link` refers to.
    pub fn find_url(&self, link: Element) -> Option<&str> {
        let relationship = self.get(link.get_relationship_id())?;
        relationship.is_external.then_some(&relationship.target)
    }
}

/// Resolves `reference` against the part `source_name`.
pub fn resolve_part_name(source_name: &str, reference: &str) -> Option<String> {
    let mut base = Url::parse("zip:/").ok()?;
    base.set_path(&format!("/{source_name}"));
    let url = base.join(&reference.replace('\\', "/")).or_else(|_| Url::parse(&format!("zip:/{reference}"))).ok()?;
    Some(percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy().into())
}
