//! The values of form controls, and of the Word form fields that LibreOffice keeps as field marks.

use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::xml_tree::Element;

pub fn push_control_value(control: Element, style: TextStyle, paragraph: &mut Paragraph) {
    let get_current = |element: Element<'_>, name: &str| -> Option<String> {
        element.get_attribute(&format!("current-{name}")).or(element.get_attribute(name)).map(String::from)
    };
    let is_selected = |element: Element| get_current(element, "selected").as_deref() == Some("true");
    match control.name() {
        "checkbox" => paragraph.push_checkbox(control.get_attribute("current-state") == Some("checked"), style),
        "radio" => paragraph.push_checkbox(control.get_flag("current-selected") == Some(true), style),
        "listbox" => {
            for option in control.find_children("option").filter(|&option| is_selected(option)) {
                paragraph.push_value(option.get_attribute("label").unwrap_or_default(), style);
            }
        }
        "password" | "button" => {}
        _ => {
            let lines = || control.find_children("p").map(Element::collect_text).collect::<Vec<_>>().join(" ");
            paragraph.push_value(&get_current(control, "value").unwrap_or_else(lines), style);
        }
    }
    paragraph.push_value(control.get_attribute("label").unwrap_or_default(), style);
}

pub fn push_field_value(field: Element, style: TextStyle, paragraph: &mut Paragraph) {
    let list_values = |name: &'static str| {
        let parameters = field.children().filter(move |parameter| parameter.get_attribute("name") == Some(name));
        parameters.filter_map(|parameter| parameter.get_attribute("value"))
    };
    match field.get_attribute("type").and_then(|kind| kind.rsplit('.').next()) {
        Some("FORMCHECKBOX") => {
            paragraph.push_checkbox(list_values("Checkbox_Checked").any(|value| value == "true"), style);
        }
        Some("FORMDROPDOWN") => {
            let index = list_values("Dropdown_Selected").find_map(|index| index.parse().ok()).unwrap_or(0);
            paragraph.push_value(list_values("Dropdown_ListEntry").nth(index).unwrap_or_default(), style);
        }
        _ => {}
    }
}
