//! The comments and speaker notes of a slide.

use std::collections::HashMap;

use super::shape::ShapeReader;
use super::template::Template;
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::error::Result;
use crate::content::document::markup::block::{Block, build_aside, format_comment_label};
use crate::content::document::markup::context::Context;
use crate::content::document::markup::slide::Slide;
use crate::content::document::relationships::Relationships;
use crate::content::document::xml_tree::Element;

/// Names by author id.
pub type Authors = HashMap<String, String>;

/// The original comments and the threaded ones each have their own list of authors.
pub fn read_authors(presentation: &Relationships, context: &mut Context) -> Result<Authors> {
    let mut authors = Authors::new();
    for kind in ["commentAuthors", "authors"] {
        let Some(part) = context.read_related_part(presentation, kind)? else { continue };
        for author in part.tree.root().children() {
            let entry = author.get_attribute("id").zip(author.get_attribute("name"));
            authors.extend(entry.map(|(id, name)| (id.into(), name.into())));
        }
    }
    Ok(authors)
}

pub fn read_comments(slide: &Relationships, authors: &Authors, context: &mut Context) -> Result<Vec<Block>> {
    let mut asides = Vec::new();
    let Some(part) = context.read_related_part(slide, "comments")? else { return Ok(asides) };
    for comment in part.tree.root().descendants().filter(|element| matches!(element.name(), "cm" | "reply")) {
        let plain_text = comment.find_child("text").map(Element::collect_text);
        let text = plain_text.or_else(|| comment.find_child("txBody").map(collect_drawing_text)).unwrap_or_default();
        let author = comment.get_attribute("authorId").and_then(|id| authors.get(id));
        let label = format_comment_label(author.map(String::as_str));
        context.count_expansion(label.len())?;
        asides.extend(build_aside(&label, vec![Block::Paragraph(text)]));
    }
    Ok(asides)
}

pub fn add_speaker_notes(relationships: &Relationships, slide: &mut Slide, context: &mut Context) -> Result<()> {
    let Some(part) = context.read_related_part(relationships, "notesSlide")? else { return Ok(()) };
    let (layout, mut notes) = (Template::default(), Slide::default());
    let body = ShapeReader::new(&part.relationships, &layout, &mut notes, context).read_slide(part.tree.root())?;
    slide.annotations.extend(build_aside("Speaker notes", notes.title.into_iter().chain(body).collect()));
    slide.margin_asides.extend(notes.margin_asides);
    Ok(())
}
