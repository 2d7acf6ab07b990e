//! What is anchored in a run, in DrawingML or VML: pictures, text boxes, charts, SmartArt and embedded objects.

use super::reader::WordReader;
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::{Block, build_aside};
use crate::content::document::markup::embedded::{omit_part, read_related_file};
use crate::content::document::markup::graphic::read_graphic;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::xml_tree::Element;

impl WordReader<'_> {
    pub fn read_drawing(&mut self, element: Element, paragraph: &mut Paragraph, style: TextStyle) -> Result<()> {
        let mut drawing = Drawing { is_hidden: style.is_hidden, ..Drawing::default() };
        self.read_drawing_element(element, &mut drawing)?;
        if drawing.has_picture {
            self.context.has_pictures = true;
            paragraph.push_image(drawing.alt_text.unwrap_or_default(), style);
        }
        if !drawing.asides.is_empty() {
            paragraph.separate_words();
            paragraph.asides.append(&mut drawing.asides);
        }
        Ok(())
    }

    fn read_drawing_element<'e>(&mut self, element: Element<'e>, drawing: &mut Drawing<'e>) -> Result<()> {
        let label = if drawing.is_hidden { "Hidden text box" } else { "Text box" };
        let relationship = self.relationships.get(element.get_relationship_id());
        match element.name() {
            "txbxContent" => {
                let blocks = self.read_story(element, self.relationships)?;
                drawing.asides.extend(build_aside(label, blocks));
                return Ok(());
            }
            "txBody" | "textpath" => {
                let text = element.get_attribute("string").map_or_else(|| collect_drawing_text(element), String::from);
                self.context.has_text |= !text.is_empty();
                drawing.asides.extend(build_aside(label, vec![Block::Paragraph(text)]));
                return Ok(());
            }
            "chart" | "relIds" => drawing.asides.extend(read_graphic(element, self.relationships, &mut self.context)?),
            "OLEObject" | "objectEmbed" | "objectLink" | "subDoc" => {
                drawing.asides.extend(read_related_file(relationship, &mut self.context)?);
            }
            "control" => omit_part(relationship.map_or("control", |control| &control.target), &mut self.context),
            "blip" | "imagedata" | "contentPart" => drawing.has_picture = true,
            "docPr" | "cNvPr" | "shape" => {
                let mut texts = ["descr", "alt", "title"].into_iter().filter_map(|name| element.get_attribute(name));
                drawing.alt_text = drawing.alt_text.or(texts.find(|text| !text.is_empty()));
                drawing.is_hidden |= element.name() == "docPr" && element.get_flag("hidden") == Some(true);
            }
            _ => {}
        }
        for child in element.select_children() {
            self.read_drawing_element(child, drawing)?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Drawing<'a> {
    has_picture: bool,
    is_hidden: bool,
    alt_text: Option<&'a str>,
    asides: Vec<Block>,
}
