//! The parts that belong to a sheet: comments, drawings and embedded objects.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::workbook::{Comment, PartParser};
use crate::content::document::chart::read_drawingml_chart;
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::error::Result;
use crate::content::document::model::OmissionKind;
use crate::content::document::package::Package;
use crate::content::document::relationships::Relationships;
use crate::content::document::sheets::row_builder::RowBuilder;
use crate::content::document::sheets::visitor::Annotation;
use crate::content::document::xml_reader::XmlReader;
use crate::content::document::xml_tree::{Element, XmlTree};

/// The names of the authors of threaded comments, by id.
pub type Persons = HashMap<String, Rc<str>>;

pub fn read_persons(package: &mut Package, workbook_relationships: &Relationships) -> Result<Persons> {
    let mut persons = Persons::new();
    if let Some(name) = workbook_relationships.find_part_name("person").filter(|name| package.has_part(name)) {
        let xml = package.read_xml(name)?;
        let mut reader = XmlReader::new(&xml);
        while let Some(element) = reader.next_element()? {
            persons.insert(element.get_string("id"), element.get_string("displayName").into());
        }
    }
    Ok(persons)
}

pub fn read_annotations<P: PartParser>(
    package: &mut Package,
    sheet_part: &str,
    persons: &Persons,
    builder: &mut RowBuilder,
) -> Result<()> {
    let mut relationships = package.read_relationships(sheet_part)?;
    // Some writers refer to a drawing that they never create.
    relationships.retain(|relationship| package.has_part(&relationship.target));
    let mut comments = Vec::new();
    for name in relationships.list_part_names("threadedComment") {
        comments.extend(builder.report_damage(read_threaded_comments(package, name, persons), name)?);
    }
    // Each thread is stored a second time as a plain comment, for older programs.
    let threaded_cells: HashSet<_> = comments.iter().map(|comment| comment.cell_reference.clone()).collect();
    for name in relationships.list_part_names("comments") {
        let plain_comments = builder.report_damage(P::read_comments(package, name), name)?;
        comments.extend(plain_comments.into_iter().filter(|comment| !threaded_cells.contains(&comment.cell_reference)));
    }
    for Comment { author, cell_reference, text } in comments {
        builder.add_annotation(Annotation::Comment { author, cell_reference, text });
    }
    for name in relationships.list_part_names("drawing") {
        let result = read_drawing(package, name, builder);
        builder.report_damage(result, name)?;
    }
    for name in relationships.list_part_names("oleObject").chain(relationships.list_part_names("package")) {
        builder.add_omission(OmissionKind::EmbeddedPart { name: name.into() });
    }
    Ok(())
}

fn read_threaded_comments(package: &mut Package, name: &str, persons: &Persons) -> Result<Vec<Comment>> {
    let xml = package.read_xml(name)?;
    let mut reader = XmlReader::new(&xml);
    let mut comments = Vec::new();
    while let Some(element) = reader.next_element()? {
        if element.name() == "threadedComment" {
            let author = persons.get(&element.get_string("personId")).cloned().unwrap_or_default();
            comments.push(Comment { author, cell_reference: element.get_string("ref"), text: String::new() });
        } else if let ("text", Some(comment)) = (element.name(), comments.last_mut()) {
            comment.text = reader.read_text(&element)?.into();
        }
    }
    Ok(comments)
}

fn read_drawing(package: &mut Package, name: &str, builder: &mut RowBuilder) -> Result<()> {
    let relationships = package.read_relationships(name)?;
    let tree = XmlTree::parse(package.read_xml(name)?.as_bytes())?;
    read_shapes(tree.root(), &relationships, package, builder)?;
    for name in relationships.list_part_names("diagramData") {
        builder.add_omission(OmissionKind::EmbeddedPart { name: name.into() });
    }
    Ok(())
}

fn read_shapes(
    parent: Element,
    relationships: &Relationships,
    package: &mut Package,
    builder: &mut RowBuilder,
) -> Result<()> {
    for element in parent.select_children() {
        match element.name() {
            "txBody" => builder.add_annotation(Annotation::TextBox { text: collect_drawing_text(element) }),
            "chart" if let Some(chart) = relationships.get(element.get_relationship_id()) => {
                let result = read_chart(package, &chart.target, builder);
                builder.report_damage(result, &chart.target)?;
            }
            _ => {
                if element.find_child("blipFill").or(element.find_path(&["spPr", "blipFill"])).is_some() {
                    let identity = element.children().next().and_then(|properties| properties.find_child("cNvPr"));
                    let alt_text = identity.and_then(|identity| identity.get_attribute("descr")).unwrap_or_default();
                    builder.add_annotation(Annotation::Image { alt_text: alt_text.into() });
                }
                read_shapes(element, relationships, package, builder)?;
            }
        }
    }
    Ok(())
}

fn read_chart(package: &mut Package, name: &str, builder: &mut RowBuilder) -> Result<()> {
    let tree = XmlTree::parse(package.read_xml(name)?.as_bytes())?;
    builder.add_chart(read_drawingml_chart(tree.root()), name)
}
