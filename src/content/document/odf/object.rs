//! Embedded objects: formulas, charts and files.

use crate::content::document::chart::read_odf_chart;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::Block;
use crate::content::document::markup::context::Context;
use crate::content::document::markup::embedded::{omit_part, read_embedded_file};
use crate::content::document::markup::graphic::build_chart_aside;
use crate::content::document::markup::math::format_mathml;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::relationships::resolve_part_name;
use crate::content::document::xml_tree::Element;

/// Returns the aside of a chart or an attachment. A formula is appended to `paragraph`.
pub fn read_object(
    object: Element,
    style: TextStyle,
    paragraph: &mut Paragraph,
    context: &mut Context,
) -> Result<Vec<Block>> {
    if let Some(formula) = object.find_child("math") {
        paragraph.push_value(&format_mathml(formula), style);
        return Ok(Vec::new());
    }
    let name = object.get_attribute("href").and_then(|href| resolve_part_name("", href)).unwrap_or_default();
    // An OpenDocument object is a directory, and any other is a file.
    let content_name = format!("{name}/content.xml");
    if !context.package.has_part(&content_name) {
        return Ok(Vec::from_iter(read_embedded_file(&name, context)?));
    }
    let Some(tree) = context.read_secondary_tree(&content_name)? else { return Ok(Vec::new()) };
    if let Some(chart) = read_odf_chart(tree.root())? {
        return build_chart_aside(chart, &name, context);
    }
    if tree.root().name() == "math" {
        let formula = format_mathml(tree.root());
        context.count_expansion(formula.len())?;
        paragraph.push_value(&formula, style);
    } else {
        omit_part(&name, context);
    }
    Ok(Vec::new())
}
