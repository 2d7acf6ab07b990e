//! PowerPoint presentations in Office Open XML, with their macro, template, slide show and Strict variants.

mod annotation;
mod shape;
mod template;
#[cfg(test)]
mod tests;
mod text;

use self::annotation::{Authors, add_speaker_notes, read_authors, read_comments};
use self::shape::ShapeReader;
use self::template::TemplateCache;
use super::error::{DocumentError, Result};
use super::markup::context::{Context, Part};
use super::markup::slide::Slide;
use super::model::{Document, OmissionKind};
use super::package::Package;

pub const MAIN_PART_NAME: &str = "ppt/presentation.xml";

pub fn parse(package: Package) -> Result<Document> {
    let mut context = Context::new(package);
    let presentation = context.package.read_tree(MAIN_PART_NAME)?;
    let relationships = context.read_relationships(MAIN_PART_NAME)?;
    let authors = read_authors(&relationships, &mut context)?;
    let mut templates = TemplateCache::default();
    for entry in presentation.root().find_children("sldIdLst").flat_map(|list| list.children()) {
        let relationship = relationships.get(entry.get_relationship_id());
        let relationship = relationship.ok_or_else(|| DocumentError::from_parser("a listed slide is missing"))?;
        context.start_slide();
        if let Some(slide) = context.read_secondary_part(&relationship.target)? {
            write_slide(&slide, &authors, &mut templates, &mut context)?;
        }
    }
    Ok(context.finish())
}

fn write_slide(part: &Part, authors: &Authors, templates: &mut TemplateCache, context: &mut Context) -> Result<()> {
    let root = part.tree.root();
    let (layout, template_asides) = templates.load_layout(&part.relationships, context)?;
    let mut slide = Slide { is_hidden: root.get_flag("show") == Some(false), ..Slide::default() };
    slide.body = ShapeReader::new(&part.relationships, &layout, &mut slide, context).read_slide(root)?;
    context.has_pictures |= root.find_path(&["cSld", "bg", "bgPr", "blipFill"]).is_some();
    context.check_pictures_only(OmissionKind::ScannedPage);

    slide.annotations = read_comments(&part.relationships, authors, context)?;
    add_speaker_notes(&part.relationships, &mut slide, context)?;
    slide.margin_asides.extend(template_asides);
    slide.write(&mut context.writer, &mut context.written_asides)
}
