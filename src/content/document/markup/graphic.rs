//! The DrawingML objects that are stored in parts of their own: charts and SmartArt.

use std::collections::HashMap;

use super::block::{BULLET, Block, build_aside};
use super::context::Context;
use super::embedded::omit_part;
use super::list::LEVEL_COUNT;
use crate::content::document::chart::{Chart, read_drawingml_chart};
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::error::Result;
use crate::content::document::markdown::format_table;
use crate::content::document::model::OmissionKind;
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

/// `reference` is a `c:chart` or `dgm:relIds` element.
pub fn read_graphic(reference: Element, relationships: &Relationships, context: &mut Context) -> Result<Vec<Block>> {
    let is_chart = reference.name() == "chart";
    let id = if is_chart { reference.get_relationship_id() } else { reference.get_attribute("dm") };
    let Some(relationship) = relationships.get(id) else {
        context.writer.add_omission(OmissionKind::Damaged { name: None });
        return Ok(Vec::new());
    };
    let Some(tree) = context.read_secondary_tree(&relationship.target)? else { return Ok(Vec::new()) };
    if is_chart {
        return build_chart_aside(read_drawingml_chart(tree.root()), &relationship.target, context);
    }
    let asides = build_aside("SmartArt", read_diagram(tree.root()));
    context.has_text |= !asides.is_empty();
    Ok(asides)
}

/// A chart with no data is an omission.
pub fn build_chart_aside(chart: Chart, part_name: &str, context: &mut Context) -> Result<Vec<Block>> {
    if chart.rows.is_empty() {
        omit_part(part_name, context);
    }
    context.has_text = true;
    let label = chart.format_label();
    let text = format_table(&chart.rows);
    context.count_expansion(text.len())?;
    Ok(vec![Block::Aside { label, text }])
}

/// The nodes of a diagram as a nested list, in depth-first order.
fn read_diagram(data_model: Element) -> Vec<Block> {
    let points: Vec<_> = data_model.find_descendants("pt").collect();
    let mut children_by_id: HashMap<_, Vec<_>> = HashMap::new();
    for connection in data_model.find_descendants("cxn") {
        if matches!(connection.get_attribute("type"), None | Some("parOf")) {
            let child = (connection.parse_attribute::<u32>("srcOrd"), connection.get_attribute("destId"));
            children_by_id.entry(connection.get_attribute("srcId")).or_default().push(child);
        }
    }
    let mut unvisited: HashMap<_, _> = points.iter().map(|point| (point.get_attribute("modelId"), *point)).collect();
    // The root is listed first. The other points are on the stack in case they have no connection.
    let mut stack: Vec<_> = points.iter().rev().map(|point| (point.get_attribute("modelId"), 0)).collect();
    let mut blocks = Vec::new();
    while let Some((id, depth)) = stack.pop() {
        let Some(point) = unvisited.remove(&id) else { continue };
        let text = point.find_child("t").map(collect_drawing_text).unwrap_or_default();
        let child_depth = (depth + usize::from(!text.is_empty())).min(LEVEL_COUNT);
        if !text.is_empty() {
            blocks.push(Block::ListItem { depth, marker: BULLET.into(), text });
        }
        let mut children = children_by_id.remove(&id).unwrap_or_default();
        children.sort();
        stack.extend(children.into_iter().rev().map(|(_, id)| (id, child_depth)));
    }
    blocks
}
