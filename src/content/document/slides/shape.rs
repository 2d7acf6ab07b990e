//! The shapes of a slide: text, groups, pictures, tables and graphic frames.

use super::template::{Template, find_placeholder, get_master_type};
use super::text::{Bullets, read_text_body};
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::Block;
use crate::content::document::markup::context::Context;
use crate::content::document::markup::embedded::{omit_part, read_related_file};
use crate::content::document::markup::graphic::read_graphic;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::reading_order::{Shape, order_shapes};
use crate::content::document::markup::slide::{ShapeRole, Slide};
use crate::content::document::markup::table::{Cell, Row, build_table};
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

pub struct ShapeReader<'r, 'a> {
    relationships: &'r Relationships,
    layout: &'r Template,
    context: &'r mut Context<'a>,
    slide: &'r mut Slide,
}

impl<'r, 'a> ShapeReader<'r, 'a> {
    pub fn new(
        relationships: &'r Relationships,
        layout: &'r Template,
        slide: &'r mut Slide,
        context: &'r mut Context<'a>,
    ) -> Self {
        Self { relationships, layout, context, slide }
    }

    /// Returns the content other than the title, headers and footers. `root` is a slide or a notes slide.
    pub fn read_slide(&mut self, root: Element) -> Result<Vec<Block>> {
        for control in root.find_path(&["cSld", "controls"]).into_iter().flat_map(Element::select_children) {
            let control = control.find_child("control").unwrap_or(control);
            omit_part(control.get_attribute("name").unwrap_or("control"), self.context);
        }
        match root.find_path(&["cSld", "spTree"]) {
            Some(tree) => self.read_group(tree, TextStyle::default()),
            None => Ok(Vec::new()),
        }
    }

    fn read_group(&mut self, group: Element, style: TextStyle) -> Result<Vec<Block>> {
        let mut shapes = Vec::new();
        for child in group.select_children() {
            // The child of `mc:Choice` is the shape.
            let elements: Vec<_> = if child.name() == "Choice" { child.children().collect() } else { vec![child] };
            for element in elements {
                let properties = self.layout.resolve_shape(element);
                let blocks = self.read_shape(element, &properties.bullets, style)?;
                shapes.push(Shape { bounds: properties.bounds, blocks });
            }
        }
        Ok(order_shapes(shapes))
    }

    fn read_shape(&mut self, shape: Element, bullets: &Bullets, mut style: TextStyle) -> Result<Vec<Block>> {
        let identity = shape.children().next().and_then(|properties| properties.find_child("cNvPr"));
        style.is_hidden |= identity.and_then(|identity| identity.get_flag("hidden")) == Some(true);
        let mut blocks = match shape.name() {
            "grpSp" => return self.read_group(shape, style),
            "graphicFrame" => self.read_graphic_frame(shape, style)?,
            "sp" => self.read_text_shape(shape, bullets, style)?,
            _ => Vec::new(),
        };
        let mut paragraph = Paragraph::default();
        if matches!(shape.name(), "pic" | "contentPart") || shape.find_path(&["spPr", "blipFill"]).is_some() {
            self.context.has_pictures = true;
            let alt_text = identity.and_then(|identity| identity.get_attribute("descr"));
            paragraph.push_image(alt_text.unwrap_or_default(), style);
        }
        if let Some(url) = identity.and_then(|identity| self.relationships.find_url(identity.find_child("hlinkClick")?))
        {
            self.context.count_expansion(url.len())?;
            paragraph.end_link(0, url, style);
        }
        blocks.extend(paragraph.into_blocks(None, None));
        Ok(blocks)
    }

    fn read_text_shape(&mut self, shape: Element, bullets: &Bullets, style: TextStyle) -> Result<Vec<Block>> {
        let role = match find_placeholder(shape).map(get_master_type) {
            Some("title") => ShapeRole::Title,
            Some("hdr") => ShapeRole::Header,
            Some("ftr" | "dt") => ShapeRole::Footer,
            Some("sldNum") => ShapeRole::SlideNumber,
            _ => ShapeRole::Body,
        };
        let had_text = self.context.has_text;
        let blocks = self.read_text(shape, bullets, style)?;
        self.context.has_text &= had_text || role.is_content();
        Ok(self.slide.assign_role(role, blocks))
    }

    /// `parent` is a shape or a table cell.
    fn read_text(&mut self, parent: Element, bullets: &Bullets, style: TextStyle) -> Result<Vec<Block>> {
        let Some(body) = parent.find_child("txBody") else { return Ok(Vec::new()) };
        read_text_body(body, bullets, style, self.relationships, self.context)
    }

    fn read_graphic_frame(&mut self, frame: Element, style: TextStyle) -> Result<Vec<Block>> {
        let data = frame.find_path(&["graphic", "graphicData"]).unwrap_or(frame);
        let is_content = |element: &Element| matches!(element.name(), "tbl" | "chart" | "relIds" | "oleObj");
        let Some(content) = data.descendants().find(is_content) else {
            self.context.has_pictures = true;
            return Ok(Vec::new());
        };
        match content.name() {
            "tbl" => self.read_table(content, style),
            "oleObj" => {
                let relationship = self.relationships.get(content.get_relationship_id());
                Ok(Vec::from_iter(read_related_file(relationship, self.context)?))
            }
            _ => read_graphic(content, self.relationships, self.context),
        }
    }

    /// Every row has a cell for each column. The text of a cell that another one covers is not shown.
    fn read_table(&mut self, table: Element, style: TextStyle) -> Result<Vec<Block>> {
        let mut rows = Vec::new();
        for row in table.find_children("tr") {
            let mut cells = Vec::new();
            for cell in row.find_children("tc") {
                let is_merged_upward = cell.get_flag("vMerge") == Some(true);
                let is_hidden = style.is_hidden || is_merged_upward || cell.get_flag("hMerge") == Some(true);
                let blocks = self.read_text(cell, &Bullets::default(), TextStyle { is_hidden, ..style })?;
                cells.push(Cell { is_merged_upward, ..Cell::new(blocks) });
            }
            rows.push(Row::new(cells));
        }
        build_table(rows, self.context)
    }
}
