//! The text of DrawingML, which the shapes and charts of all Office Open XML formats use.

use super::xml_tree::Element;

/// The rich text or the cached cell values inside `parent`, on one line and without formatting.
pub fn collect_drawing_text(parent: Element) -> String {
    let mut text = String::new();
    for element in parent.descendants() {
        match element.name() {
            "p" | "br" | "pt" => text.push(' '),
            "t" | "v" => text.push_str(&element.collect_text()),
            _ => {}
        }
    }
    text.trim().into()
}
