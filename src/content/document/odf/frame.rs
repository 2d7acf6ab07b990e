//! Frames and drawing shapes: text boxes, pictures, form controls and embedded objects.

use super::form::push_control_value;
use super::object::read_object;
use super::reader::OdfReader;
use crate::content::document::error::Result;
use crate::content::document::markdown::{TextPosition, TextStyle};
use crate::content::document::markup::block::{Block, build_aside};
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::xml_tree::Element;

pub fn is_shape(name: &str) -> bool {
    matches!(name, "frame" | "g" | "control" | "custom-shape" | "caption" | "connector" | "measure" | "line" | "path")
        || matches!(name, "rect" | "circle" | "ellipse" | "polygon" | "polyline" | "regular-polygon")
}

impl<'a> OdfReader<'a> {
    /// Reads a shape that is anchored in `paragraph`. Its text becomes an aside.
    pub fn read_shape(&mut self, shape: Element<'a>, style: TextStyle, paragraph: &mut Paragraph) -> Result<()> {
        let style = TextStyle { position: TextPosition::Baseline, ..style };
        let asides = build_aside("Text box", self.read_shape_content(shape, style, paragraph)?);
        if !asides.is_empty() {
            paragraph.separate_words();
            paragraph.asides.extend(asides);
        }
        Ok(())
    }

    /// Returns the text of `shape`. A picture, equation or form value is appended to `paragraph`.
    pub fn read_shape_content(
        &mut self,
        shape: Element<'a>,
        style: TextStyle,
        paragraph: &mut Paragraph,
    ) -> Result<Vec<Block>> {
        match shape.name() {
            "frame" => return self.read_frame(shape, style, paragraph),
            "control" if let Some(control) = shape.get_attribute("control").and_then(|id| self.controls.remove(id)) => {
                push_control_value(control, style, paragraph);
            }
            _ => {}
        }
        self.read_blocks(shape, style)
    }

    /// The children of a frame are alternatives, such as a chart and then its preview image.
    fn read_frame(&mut self, frame: Element<'a>, style: TextStyle, paragraph: &mut Paragraph) -> Result<Vec<Block>> {
        let is_content = |child: &Element| !matches!(child.name(), "title" | "desc" | "event-listeners");
        let Some(content) = frame.children().find(is_content) else { return Ok(Vec::new()) };
        match content.name() {
            "table" => return self.read_table(content, style),
            "object" | "object-ole" if frame.get_flag("placeholder") != Some(true) => {
                return read_object(content, style, paragraph, &mut self.context);
            }
            "image" | "plugin" if frame.get_flag("placeholder") != Some(true) => {
                self.context.has_pictures = true;
                let mut alt_texts = ["desc", "title"].into_iter().filter_map(|name| frame.find_child(name));
                paragraph.push_image(&alt_texts.next().map(Element::collect_text).unwrap_or_default(), style);
            }
            _ => {}
        }
        self.read_blocks(content, style)
    }
}
