//! The state of one parse: the package, the output, and the limits on both.

use std::collections::HashMap;

use super::block::{Block, WrittenAsides};
use super::list::ListMarker;
use super::paragraph::Paragraph;
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::markdown::MarkdownWriter;
use crate::content::document::model::{Document, OmissionKind, check_byte_count};
use crate::content::document::package::Package;
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::XmlTree;

/// An Office Open XML part.
pub struct Part {
    pub tree: XmlTree,
    pub relationships: Relationships,
}

pub struct Context<'a> {
    pub package: Package<'a>,
    expansion_bytes: usize,
    pub written_asides: WrittenAsides,
    pub writer: MarkdownWriter,
    /// The attachment name for each embedded part that was seen, or `None` if the part is not readable.
    pub embedded_names: HashMap<String, Option<String>>,
    pub nested_table_count: usize,
    /// Whether the body or the current slide has text, other than alt text.
    pub has_text: bool,
    pub has_pictures: bool,
}

impl<'a> Context<'a> {
    pub fn new(package: Package<'a>) -> Self {
        Self {
            package,
            expansion_bytes: 0,
            written_asides: WrittenAsides::default(),
            writer: MarkdownWriter::default(),
            embedded_names: HashMap::new(),
            nested_table_count: 0,
            has_text: false,
            has_pictures: false,
        }
    }

    /// Turns damage in the part `name` into an omission. An exceeded limit is still an error.
    fn report_damage<T>(&mut self, result: Result<T>, name: &str) -> Result<Option<T>> {
        if let Err(DocumentError::Damaged { .. }) = result {
            self.writer.add_omission(OmissionKind::Damaged { name: Some(name.into()) });
            return Ok(None);
        }
        result.map(Some)
    }

    /// A part that is missing or damaged is an omission.
    pub fn read_secondary_tree(&mut self, name: &str) -> Result<Option<XmlTree>> {
        let result = self.package.read_tree(name);
        self.report_damage(result, name)
    }

    /// The empty `source_name` stands for the package. A damaged list is an omission.
    pub fn read_relationships(&mut self, source_name: &str) -> Result<Relationships> {
        let result = self.package.read_relationships(source_name);
        Ok(self.report_damage(result, &Relationships::format_part_name(source_name))?.unwrap_or_default())
    }

    pub fn read_secondary_part(&mut self, name: &str) -> Result<Option<Part>> {
        let Some(tree) = self.read_secondary_tree(name)? else { return Ok(None) };
        Ok(Some(Part { tree, relationships: self.read_relationships(name)? }))
    }

    /// Reads the first part of this `kind` in `relationships`.
    pub fn read_related_part(&mut self, relationships: &Relationships, kind: &str) -> Result<Option<Part>> {
        relationships.find_part_name(kind).map_or(Ok(None), |name| self.read_secondary_part(name))
    }

    /// Like [`Self::read_related_part`], for a part that editors replace with defaults if the package lacks it.
    pub fn read_formatting_part(&mut self, relationships: &Relationships, kind: &str) -> Result<Option<Part>> {
        let name = relationships.find_part_name(kind).filter(|name| self.package.has_part(name));
        name.map_or(Ok(None), |name| self.read_secondary_part(name))
    }

    /// Counts output that the file stores only once or not at all, such as repeated cells, before it is allocated.
    pub fn count_expansion(&mut self, byte_count: usize) -> Result<()> {
        self.expansion_bytes = self.expansion_bytes.saturating_add(byte_count);
        check_byte_count(self.expansion_bytes)
    }

    pub fn finish_paragraph(
        &mut self,
        paragraph: Paragraph,
        heading_level: Option<usize>,
        marker: Option<ListMarker>,
    ) -> Result<Vec<Block>> {
        self.has_text |= paragraph.has_text();
        self.count_expansion(marker.as_ref().map_or(0, |marker| marker.text.len()))?;
        Ok(paragraph.into_blocks(heading_level, marker))
    }

    pub fn write_blocks(&mut self, blocks: &[Block]) -> Result<()> {
        blocks.iter().try_for_each(|block| block.write(&mut self.writer))
    }

    /// Writes the asides of a header or footer, except those that were written before.
    pub fn write_distinct_asides(&mut self, asides: Vec<Block>) -> Result<()> {
        self.written_asides.write_distinct(asides, &mut self.writer)
    }

    /// Records the omission `kind` if there were pictures and no text in the body or the current slide.
    pub fn check_pictures_only(&mut self, kind: OmissionKind) {
        if self.has_pictures && !self.has_text {
            self.writer.add_omission(kind);
        }
    }

    pub fn start_slide(&mut self) {
        self.writer.start_page();
        (self.has_text, self.has_pictures) = (false, false);
    }

    pub fn finish(self) -> Document {
        self.writer.finish()
    }
}
