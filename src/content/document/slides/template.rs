//! Slide layouts and masters, from which a placeholder inherits its position and bullets.

use std::collections::HashMap;
use std::rc::Rc;

use super::text::{Bullets, read_list_style};
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::error::Result;
use crate::content::document::markup::block::Block;
use crate::content::document::markup::context::{Context, Part};
use crate::content::document::markup::reading_order::Bounds;
use crate::content::document::markup::slide::build_master_aside;
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

#[derive(Clone, Copy, Default)]
pub struct ShapeProperties {
    pub bounds: Option<Bounds>,
    pub bullets: Bullets,
}

#[derive(Default)]
pub struct Template {
    placeholders_by_index: HashMap<u32, ShapeProperties>,
    placeholders_by_type: HashMap<String, ShapeProperties>,
}

impl Template {
    /// `master` is empty when `root` is itself a master.
    fn new(root: Element, master: &Self) -> Self {
        let mut template = Self::default();
        let body_bullets =
            root.find_path(&["txStyles", "bodyStyle"]).map(|style| read_list_style(style, Bullets::default()));
        for shape in list_shapes(root) {
            let Some(placeholder) = find_placeholder(shape) else { continue };
            let kind = get_master_type(placeholder);
            let bullets = body_bullets.filter(|_| kind == "body").unwrap_or_default();
            let inherited = master.placeholders_by_type.get(kind).copied();
            let properties = read_properties(shape, inherited.unwrap_or(ShapeProperties { bounds: None, bullets }));
            template.placeholders_by_index.insert(placeholder.parse_attribute("idx").unwrap_or(0), properties);
            template.placeholders_by_type.entry(kind.into()).or_insert(properties);
        }
        template
    }

    /// The properties of a shape on a slide that has this layout.
    pub fn resolve_shape(&self, shape: Element) -> ShapeProperties {
        let inherited = find_placeholder(shape).and_then(|placeholder| {
            let by_index = placeholder.parse_attribute("idx").and_then(|index| self.placeholders_by_index.get(&index));
            by_index.or_else(|| self.placeholders_by_type.get(get_master_type(placeholder)))
        });
        read_properties(shape, inherited.copied().unwrap_or_default())
    }
}

#[derive(Default)]
pub struct TemplateCache(HashMap<String, Rc<Template>>);

impl TemplateCache {
    /// Returns the layout of a slide and, at its first use, the fixed text that it and its master show.
    pub fn load_layout(&mut self, slide: &Relationships, context: &mut Context) -> Result<(Rc<Template>, Vec<Block>)> {
        let mut asides = Vec::new();
        let layout = self.load_template(slide, "slideLayout", &mut asides, context)?;
        Ok((layout, asides))
    }

    fn load_template(
        &mut self,
        relationships: &Relationships,
        kind: &str,
        asides: &mut Vec<Block>,
        context: &mut Context,
    ) -> Result<Rc<Template>> {
        let Some(name) = relationships.find_part_name(kind) else { return Ok(Rc::default()) };
        if let Some(template) = self.0.get(name) {
            return Ok(Rc::clone(template));
        }
        let mut template = Rc::default();
        if let Some(part) = context.read_formatting_part(relationships, kind)? {
            let master = match kind {
                "slideLayout" => self.load_template(&part.relationships, "slideMaster", asides, context)?,
                _ => Rc::default(),
            };
            template = Rc::new(Template::new(part.tree.root(), &master));
            asides.extend(read_fixed_text(&part));
        }
        self.0.insert(name.into(), Rc::clone(&template));
        Ok(template)
    }
}

fn read_fixed_text(template: &Part) -> Vec<Block> {
    let shapes = list_shapes(template.tree.root()).filter(|&shape| find_placeholder(shape).is_none());
    build_master_aside(shapes.map(collect_drawing_text))
}

fn list_shapes(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.find_path(&["cSld", "spTree"]).into_iter().flat_map(Element::select_children)
}

/// The first child of every kind of shape holds its non-visual properties.
pub fn find_placeholder(shape: Element<'_>) -> Option<Element<'_>> {
    shape.children().next()?.find_path(&["nvPr", "ph"])
}

/// The type of the master's placeholder that `placeholder` inherits from.
pub fn get_master_type(placeholder: Element<'_>) -> &str {
    match placeholder.get_attribute("type") {
        Some("title" | "ctrTitle") => "title",
        Some(kind @ ("dt" | "ftr" | "hdr" | "sldNum" | "sldImg")) => kind,
        _ => "body",
    }
}

fn read_properties(shape: Element, inherited: ShapeProperties) -> ShapeProperties {
    let list_style = shape.find_path(&["txBody", "lstStyle"]);
    ShapeProperties {
        bounds: read_bounds(shape).or(inherited.bounds),
        bullets: list_style.map_or(inherited.bullets, |style| read_list_style(style, inherited.bullets)),
    }
}

fn read_bounds(shape: Element) -> Option<Bounds> {
    let paths: [&[&str]; 3] = [&["spPr", "xfrm"], &["grpSpPr", "xfrm"], &["xfrm"]];
    let transform = paths.into_iter().find_map(|path| shape.find_path(path))?;
    let (offset, extent) = (transform.find_child("off")?, transform.find_child("ext")?);
    let start = [offset.parse_attribute("x")?, offset.parse_attribute("y")?];
    Some(Bounds::new(start, [extent.parse_attribute("cx")?, extent.parse_attribute("cy")?]))
}
