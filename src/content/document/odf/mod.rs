//! OpenDocument text documents, presentations and drawings, and their templates.

mod body;
mod form;
mod frame;
mod inline;
mod list;
mod object;
mod page;
mod reader;
pub mod styles;
#[cfg(test)]
mod tests;

use self::reader::OdfReader;
use self::styles::Styles;
use super::error::Result;
use super::markdown::TextStyle;
use super::markup::block::build_aside;
use super::markup::context::Context;
use super::markup::math::format_mathml;
use super::model::{Document, OmissionKind};
use super::package::Package;
use super::xml_tree::{Element, XmlTree};

pub const MAIN_PART_NAME: &str = "content.xml";
const STYLES_PART_NAME: &str = "styles.xml";

pub fn parse(package: Package) -> Result<Document> {
    let mut context = Context::new(package);
    let content_tree = context.package.read_tree(MAIN_PART_NAME)?;
    let content = content_tree.root();
    if content.name() == "math" {
        context.writer.write_paragraph(&format_mathml(content))?;
        return Ok(context.finish());
    }
    let has_styles = context.package.has_part(STYLES_PART_NAME);
    let styles_tree = if has_styles { context.read_secondary_tree(STYLES_PART_NAME)? } else { None };
    let styles_root = styles_tree.as_ref().map(XmlTree::root).unwrap_or(content);
    let master_pages = styles_root.find_child("master-styles").into_iter().flat_map(Element::children);

    let mut reader = OdfReader::new(context, content, Styles::new(styles_root, content));
    let master_styles = Styles::new(styles_root, styles_root);
    match content.find_child("body").and_then(|body| body.children().next()) {
        Some(body) if matches!(body.name(), "presentation" | "drawing") => {
            reader.write_pages(body, master_pages, master_styles)?;
        }
        Some(body) => {
            write_body(body, &mut reader)?;
            reader.styles = master_styles;
            write_margins(master_pages, &mut reader)?;
        }
        None => {}
    }
    Ok(reader.context.finish())
}

fn write_body<'a>(body: Element<'a>, reader: &mut OdfReader<'a>) -> Result<()> {
    for element in body.children() {
        let mut blocks = Vec::new();
        reader.read_block(element, TextStyle::default(), &mut blocks)?;
        reader.context.write_blocks(&blocks)?;
    }
    reader.context.check_pictures_only(OmissionKind::ImagesOnly);
    Ok(())
}

fn write_margins<'a>(master_pages: impl Iterator<Item = Element<'a>>, reader: &mut OdfReader<'a>) -> Result<()> {
    for margin in master_pages.flat_map(Element::children) {
        let label = match margin.name() {
            _ if margin.get_flag("display") == Some(false) => continue,
            name if name.starts_with("header") => "Header",
            name if name.starts_with("footer") => "Footer",
            _ => continue,
        };
        let blocks = reader.read_blocks(margin, TextStyle::default())?;
        reader.context.write_distinct_asides(build_aside(label, blocks))?;
    }
    Ok(())
}
