//! Block-level content: paragraphs, tables and imported chunks.

use super::reader::WordReader;
use super::styles::get_paragraph_style_id;
use crate::content::document::error::Result;
use crate::content::document::markup::block::Block;
use crate::content::document::markup::embedded::read_related_file;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::table::{Cell, Row, build_table};
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

impl<'a> WordReader<'a> {
    /// Reads a header, note or text box, in which the open fields of the surrounding text do not apply.
    pub fn read_story(&mut self, parent: Element, relationships: &'a Relationships) -> Result<Vec<Block>> {
        let outer_relationships = std::mem::replace(&mut self.relationships, relationships);
        let outer_fields = std::mem::take(&mut self.fields);
        let mut blocks = Vec::new();
        self.read_blocks(parent, &mut blocks)?;
        (self.relationships, self.fields) = (outer_relationships, outer_fields);
        Ok(blocks)
    }

    fn read_blocks(&mut self, parent: Element, blocks: &mut Vec<Block>) -> Result<()> {
        for child in parent.select_children() {
            self.read_block(child, blocks)?;
        }
        Ok(())
    }

    pub fn read_block(&mut self, element: Element, blocks: &mut Vec<Block>) -> Result<()> {
        match element.name() {
            "p" | "r" | "oMath" | "oMathPara" => blocks.extend(self.read_paragraph(element)?),
            "tbl" => blocks.extend(self.read_table(element)?),
            "altChunk" => {
                let relationship = self.relationships.get(element.get_relationship_id());
                blocks.extend(read_related_file(relationship, &mut self.context)?);
            }
            "del" | "moveFrom" => self.run_as_deleted(true, |reader| reader.read_blocks(element, blocks))?,
            name if name.ends_with("Pr") => {}
            _ => self.read_blocks(element, blocks)?,
        }
        Ok(())
    }

    pub fn run_as_deleted<T>(&mut self, is_deleted: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let was_deleted = self.is_deleted;
        self.is_deleted |= is_deleted;
        let result = read(self);
        self.is_deleted = was_deleted;
        result
    }

    /// `element` is a paragraph, or inline content that stands outside one.
    fn read_paragraph(&mut self, element: Element) -> Result<Vec<Block>> {
        let properties = self.styles.resolve_paragraph(element);
        let mut paragraph = Paragraph::default();
        self.read_inline(element, properties.run, &mut paragraph)?;
        self.fields.end_paragraph();

        // A paragraph that is deleted or hidden with its mark takes no number, and neither does a bare section break.
        let is_mark_removed = element.find_child("pPr").is_some_and(|mark| {
            let is_deleted = ["del", "moveFrom"].iter().any(|name| mark.find_path(&["rPr", name]).is_some());
            let (style, _) = self.styles.resolve_run(mark, properties.run);
            is_deleted || style.is_hidden || (mark.find_child("sectPr").is_some() && !paragraph.has_text())
        });
        let is_counted = paragraph.has_current_text() || !is_mark_removed;
        let list_id = properties.list_id.filter(|_| is_counted);
        let style_id = get_paragraph_style_id(element);
        let marker = list_id.and_then(|id| self.numbering.count_item(id, properties.list_depth, style_id));
        self.context.finish_paragraph(paragraph, properties.heading_level(), marker)
    }

    fn read_table(&mut self, table: Element) -> Result<Vec<Block>> {
        let mut rows = Vec::new();
        for row in find_wrapped(table, "tr") {
            let is_deleted = row.find_path(&["trPr", "del"]).is_some();
            rows.push(self.run_as_deleted(is_deleted, |reader| reader.read_row(row))?);
        }
        build_table(rows, &mut self.context)
    }

    fn read_row(&mut self, row: Element) -> Result<Row> {
        let mut cells = Vec::new();
        let skipped_count = row.find_child("trPr").and_then(|properties| properties.parse_property("gridBefore"));
        if let Some(column_span @ 1..) = skipped_count {
            cells.push(Cell { column_span, ..Cell::new(Vec::new()) });
        }
        for element in find_wrapped(row, "tc") {
            let mut cell = Cell::new(Vec::new());
            self.read_blocks(element, &mut cell.blocks)?;
            if let Some(properties) = element.find_child("tcPr") {
                cell.column_span = properties.parse_property("gridSpan").unwrap_or(1);
                let merge = properties.find_child("vMerge");
                cell.is_merged_upward = merge.is_some_and(|merge| merge.get_attribute("val") != Some("restart"));
            }
            cells.push(cell);
        }
        Ok(Row::new(cells))
    }
}

/// The children with this `name`, including those inside content controls and other wrappers.
fn find_wrapped<'a>(parent: Element<'a>, name: &str) -> Vec<Element<'a>> {
    let mut elements = Vec::new();
    for child in parent.select_children() {
        if child.name() == name {
            elements.push(child);
        } else if !child.name().ends_with("Pr") {
            elements.extend(find_wrapped(child, name));
        }
    }
    elements
}
