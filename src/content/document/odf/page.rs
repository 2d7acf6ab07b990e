//! The pages of a presentation or drawing.

use std::collections::HashMap;

use super::frame::is_shape;
use super::reader::OdfReader;
use super::styles::Styles;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::{Block, build_aside};
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::reading_order::{Bounds, Shape, order_shapes};
use crate::content::document::markup::slide::{ShapeRole, Slide};
use crate::content::document::model::OmissionKind;
use crate::content::document::xml_tree::Element;

impl<'a> OdfReader<'a> {
    pub fn write_pages(
        &mut self,
        body: Element<'a>,
        master_pages: impl Iterator<Item = Element<'a>>,
        master_styles: Styles<'a>,
    ) -> Result<()> {
        self.is_on_slide = true;
        let page_styles = std::mem::replace(&mut self.styles, master_styles);
        let mut shared_asides = HashMap::new();
        for master in master_pages {
            shared_asides.insert(("master-page-name", master.get_attribute("name")), self.read_fixed_text(master)?);
        }
        self.styles = page_styles;
        for declaration in body.children() {
            let (attribute, label) = match declaration.name() {
                "header-decl" => ("use-header-name", "Header"),
                "footer-decl" => ("use-footer-name", "Footer"),
                "date-time-decl" => ("use-date-time-name", "Footer"),
                _ => continue,
            };
            let asides = build_aside(label, vec![Block::Paragraph(declaration.collect_text())]);
            shared_asides.insert((attribute, declaration.get_attribute("name")), asides);
        }
        for page in body.find_children("page") {
            self.write_page(page)?;
            for attribute in ["use-header-name", "use-footer-name", "use-date-time-name", "master-page-name"] {
                let asides = shared_asides.remove(&(attribute, page.get_attribute(attribute)));
                self.context.write_distinct_asides(asides.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    /// The text of the shapes on a master page that are not placeholders.
    fn read_fixed_text(&mut self, master: Element<'a>) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for shape in master.children().filter(|shape| is_shape(shape.name()) && shape.get_attribute("class").is_none())
        {
            if shape.find_descendant("page-number").is_none() {
                blocks.extend(self.read_shape_content(shape, TextStyle::default(), &mut Paragraph::default())?);
            }
        }
        Ok(build_aside("Slide master", blocks))
    }

    fn write_page(&mut self, page: Element<'a>) -> Result<()> {
        self.context.start_slide();
        let style = self.styles.resolve_style("drawing-page", page);
        let mut slide = Slide { is_hidden: style.is_hidden == Some(true), ..Slide::default() };
        slide.body = self.read_group(page, TextStyle::default(), &mut slide)?.blocks;
        self.context.has_pictures |= style.has_background_picture == Some(true);
        self.context.check_pictures_only(OmissionKind::ScannedPage);

        for comment in page.find_children("annotation") {
            slide.annotations.extend(self.read_comment(comment)?);
        }
        for notes in page.find_children("notes") {
            let blocks = self.read_group(notes, TextStyle::default(), &mut slide)?.blocks;
            slide.annotations.extend(build_aside("Speaker notes", blocks));
        }
        slide.write(&mut self.context.writer, &mut self.context.written_asides)
    }

    fn read_group(&mut self, group: Element<'a>, style: TextStyle, slide: &mut Slide) -> Result<Shape> {
        let mut shapes = Vec::new();
        for element in group.children() {
            let is_hidden = style.is_hidden || element.get_attribute("display") == Some("none");
            let style = TextStyle { is_hidden, ..style };
            match element.name() {
                "g" | "a" => shapes.push(self.read_group(element, style, slide)?),
                name if is_shape(name) => {
                    let blocks = self.read_page_shape(element, style, slide)?;
                    shapes.push(Shape { bounds: read_bounds(element), blocks });
                }
                _ => {}
            }
        }
        let bounds = shapes.iter().filter_map(|shape| shape.bounds).reduce(Bounds::merge);
        Ok(Shape { bounds, blocks: order_shapes(shapes) })
    }

    fn read_page_shape(&mut self, shape: Element<'a>, style: TextStyle, slide: &mut Slide) -> Result<Vec<Block>> {
        let had_text = self.context.has_text;
        let mut paragraph = Paragraph::default();
        let mut blocks = self.read_shape_content(shape, style, &mut paragraph)?;
        blocks.extend(self.context.finish_paragraph(paragraph, None, None)?);
        let role = match shape.get_attribute("class") {
            Some("title") => ShapeRole::Title,
            Some("header") => ShapeRole::Header,
            Some("footer" | "date-time") => ShapeRole::Footer,
            Some("page-number") => ShapeRole::SlideNumber,
            _ => ShapeRole::Body,
        };
        self.context.has_text &= had_text || role.is_content();
        Ok(slide.assign_role(role, blocks))
    }
}

fn read_bounds(shape: Element) -> Option<Bounds> {
    let get_length = |name| parse_millimetres(shape.get_attribute(name)?);
    let size = [get_length("width")?, get_length("height")?];
    if let (Some(x), Some(y)) = (get_length("x"), get_length("y")) {
        return Some(Bounds::new([x, y], size));
    }
    // A rotated shape has its position in `rotate (0.5) translate (2cm 3cm)`.
    let (_, translation) = shape.get_attribute("transform")?.split_once("translate")?;
    let mut offsets = translation.split(['(', ')', ' ', ',']).filter_map(parse_millimetres);
    Some(Bounds::new([offsets.next()?, offsets.next()?], size))
}

fn parse_millimetres(length: &str) -> Option<f64> {
    let units = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0), ("pc", 25.4 / 6.0), ("px", 25.4 / 96.0)];
    units.into_iter().find_map(|(unit, factor)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * factor))
}
