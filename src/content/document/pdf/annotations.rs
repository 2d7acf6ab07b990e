//! Form fields and comments, which a PDF stores apart from the content of its pages.

use hayro::hayro_interpret::RectExt;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;

use super::block::Block;
use super::content::Interpreter;
use super::objects::{decode_object, get_annotations, get_catalog, get_text, has_name};

const HIDDEN_FLAG: u32 = 1 << 1;
const PASSWORD_FLAG: i32 = 1 << 13;
const PUSH_BUTTON_FLAG: i32 = 1 << 16;
/// Bounds the walk of a field hierarchy that has a cycle.
const MAX_FIELD_DEPTH: usize = 32;

/// A dynamic form has no AcroForm fields that repeat its XFA content.
pub fn is_dynamic_xfa_form(pdf: &Pdf) -> bool {
    let catalog = get_catalog(pdf);
    let form = catalog.get::<Dict>("AcroForm").unwrap_or_default();
    let has_fields = || form.get::<Array>("Fields").is_some_and(|fields| fields.raw_iter().next().is_some());
    form.contains_key("XFA") && (catalog.get::<bool>("NeedsRendering") == Some(true) || !has_fields())
}

/// Draws the field values at their positions on the page, and returns the comments and hidden values.
pub fn read_annotations<'a>(page: &Page<'a>, interpreter: &mut Interpreter<'a, '_>) -> Vec<Block> {
    let mut asides = Vec::new();
    for annotation in get_annotations(page) {
        let Some(subtype) = annotation.get::<Name>("Subtype") else { continue };
        if matches!(&*subtype, b"Link" | b"Popup") {
            continue;
        }
        let rect = annotation.get::<object::Rect>("Rect").map_or(Rect::ZERO, |rect| rect.to_kurbo().abs());
        interpreter.add_painted_area(rect);
        if &*subtype == b"Widget" {
            asides.extend(read_widget(&annotation, rect, interpreter));
            continue;
        }
        if &*subtype == b"StrikeOut" {
            list_marked_rects(&annotation).into_iter().for_each(|rect| interpreter.draw_strike_line(rect));
        }
        if let Some(text) = get_text(&annotation, "Contents") {
            let label = get_text(&annotation, "T").map_or("Comment".into(), |author| format!("Comment by {author}"));
            asides.push(Block::Aside { label, text });
        } else if matches!(&*subtype, b"FreeText" | b"Stamp" | b"Watermark") {
            draw_appearance(&annotation, rect, interpreter);
        }
    }
    asides
}

/// Returns an aside if the field has a value that the page does not show.
fn read_widget<'a>(widget: &Dict<'a>, rect: Rect, interpreter: &mut Interpreter<'a, '_>) -> Option<Block> {
    let is_hidden = widget.get::<u32>("F").unwrap_or(0) & HIDDEN_FLAG != 0 || rect.area() == 0.0;
    match read_field_value(widget) {
        Some(text) if is_hidden => {
            let name = get_text(&find_ancestor_with_key(widget, "T"), "T").unwrap_or_default();
            return Some(Block::Aside { label: format!("Hidden field {name}"), text });
        }
        Some(text) => interpreter.draw_field_value(&text, rect),
        None if is_hidden => {}
        None => draw_appearance(widget, rect, interpreter),
    }
    None
}

fn read_field_value(widget: &Dict) -> Option<String> {
    let flags = find_ancestor_with_key(widget, "Ff").get::<i32>("Ff").unwrap_or(0);
    if flags & (PUSH_BUTTON_FLAG | PASSWORD_FLAG) != 0 {
        return None;
    }
    let value = find_ancestor_with_key(widget, "V").get::<Object>("V");
    if has_name(&find_ancestor_with_key(widget, "FT"), "FT", "Btn") {
        let state = widget.get::<Object>("AS").or(value).and_then(|state| decode_object(&state));
        let is_checked = state.is_some_and(|state| !matches!(state.as_str(), "Off" | ""));
        return Some(if is_checked { "[x]" } else { "[ ]" }.into());
    }
    let values = match value? {
        Object::Array(values) => values.iter::<Object>().collect(),
        value => vec![value],
    };
    let labels: Vec<_> =
        values.iter().filter_map(decode_object).map(|value| find_option_label(widget, value)).collect();
    Some(labels.join(", ")).filter(|text| !text.trim().is_empty())
}

/// A choice field stores the export value of an option, and shows its label.
fn find_option_label(widget: &Dict, value: String) -> String {
    let options = find_ancestor_with_key(widget, "Opt").get::<Array>("Opt");
    for option in options.iter().flat_map(Array::filter_iter::<Array>) {
        let mut texts = option.iter::<Object>().filter_map(|text| decode_object(&text));
        if texts.next().as_ref() == Some(&value) {
            return texts.next().unwrap_or(value);
        }
    }
    value
}

/// A field inherits its attributes. Returns an empty dictionary if neither `field` nor an ancestor has `key`.
fn find_ancestor_with_key<'a>(field: &Dict<'a>, key: &str) -> Dict<'a> {
    let ancestors = std::iter::successors(Some(field.clone()), |field| field.get("Parent"));
    ancestors.take(MAX_FIELD_DEPTH).find(|field| field.contains_key(key)).unwrap_or_default()
}

fn list_marked_rects(annotation: &Dict) -> Vec<Rect> {
    let coordinates = annotation.get::<Vec<f64>>("QuadPoints").unwrap_or_default();
    let bound_quad = |&[x0, y0, x1, y1, x2, y2, x3, y3]: &[f64; 8]| {
        Rect::from_points((x0, y0), (x1, y1)).union_pt((x2, y2)).union_pt((x3, y3))
    };
    coordinates.as_chunks().0.iter().map(bound_quad).collect()
}

fn draw_appearance<'a>(annotation: &Dict<'a>, rect: Rect, interpreter: &mut Interpreter<'a, '_>) {
    if let Some(stream) = annotation.get::<Dict>("AP").and_then(|appearances| appearances.get::<Stream>("N")) {
        interpreter.draw_appearance(&stream, rect);
    }
}
