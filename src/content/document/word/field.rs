//! Complex fields, which span runs: a begin mark, the instruction, a separator, the result and an end mark.

use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::xml_tree::Element;

/// Word nests fields 20 deep. Beyond this limit the outermost field, which has probably no end mark, is dropped.
const MAX_FIELD_DEPTH: usize = 64;

struct Field {
    instruction: String,
    is_in_instruction: bool,
    /// Where the result starts in the paragraph.
    start_offset: usize,
    form_value: Option<FormValue>,
}

/// The state of a legacy form field, which has no result text.
enum FormValue {
    Checkbox(bool),
    Selection(String),
}

#[derive(Default)]
pub struct FieldStack(Vec<Field>);

impl FieldStack {
    /// Handles a `w:fldChar`.
    pub fn read_mark(&mut self, mark: Element, paragraph: &mut Paragraph, style: TextStyle) {
        match mark.get_attribute("fldCharType") {
            Some("begin") => {
                if self.0.len() == MAX_FIELD_DEPTH {
                    self.0.remove(0);
                }
                let form_value = mark.find_child("ffData").and_then(read_form_value);
                let start_offset = paragraph.text_offset();
                self.0.push(Field { instruction: String::new(), is_in_instruction: true, start_offset, form_value });
            }
            Some("separate") => self.0.last_mut().into_iter().for_each(|field| field.is_in_instruction = false),
            Some("end") => {
                let is_nested = self.is_in_nested_result();
                if let Some(field) = self.0.pop().filter(|_| !is_nested) {
                    finish_field(field, paragraph, style);
                }
            }
            _ => {}
        }
    }

    pub fn push_instruction(&mut self, text: &str) {
        if let Some(field) = self.0.last_mut().filter(|field| field.is_in_instruction) {
            field.instruction.push_str(text);
        }
    }

    /// True in a field that is an argument of another field, whose result is not shown.
    pub fn is_in_nested_result(&self) -> bool {
        self.0.iter().rev().skip(1).any(|field| field.is_in_instruction)
    }

    /// Keeps a field with no end mark from hiding the results in later paragraphs.
    pub fn end_paragraph(&mut self) {
        for field in &mut self.0 {
            (field.is_in_instruction, field.start_offset) = (false, 0);
        }
    }
}

fn read_form_value(form_data: Element) -> Option<FormValue> {
    if let Some(checkbox) = form_data.find_child("checkBox") {
        let is_checked = checkbox.get_toggle("checked").or(checkbox.get_toggle("default"));
        return Some(FormValue::Checkbox(is_checked == Some(true)));
    }
    let list = form_data.find_child("ddList")?;
    let index = list.parse_property("result").or(list.parse_property("default")).unwrap_or(0);
    Some(FormValue::Selection(list.find_children("listEntry").nth(index)?.get_attribute("val")?.into()))
}

fn finish_field(field: Field, paragraph: &mut Paragraph, style: TextStyle) {
    match field.form_value {
        _ if paragraph.text_offset() > field.start_offset && field.form_value.is_some() => {}
        Some(FormValue::Checkbox(is_checked)) => paragraph.push_checkbox(is_checked, style),
        Some(FormValue::Selection(text)) => paragraph.push_value(&text, style),
        None => apply_instruction(&field.instruction, field.start_offset, paragraph, style),
    }
}

/// Appends what only the instruction holds: a link target, or the text of a field that stores no result.
pub fn apply_instruction(instruction: &str, start_offset: usize, paragraph: &mut Paragraph, style: TextStyle) {
    let arguments = split_arguments(instruction);
    let Some((name, arguments)) = arguments.split_first() else { return };
    let has_result = paragraph.text_offset() > start_offset;
    let find_switch = |switch| arguments.array_windows().find(|[name, _]| *name == switch).map(|[_, value]| *value);
    match (name.to_ascii_uppercase().as_str(), arguments) {
        ("HYPERLINK", [target, ..]) if !target.starts_with('\\') || target.starts_with("\\\\") => {
            let url = format_url(&target.replace("\\\\", "\\"), find_switch("\\l"));
            paragraph.end_link(start_offset, &url, style);
        }
        ("MACROBUTTON", [_, words @ ..]) if !has_result => paragraph.push_text(&words.join(" "), style),
        ("SYMBOL", [code, ..]) if !has_result => {
            let font = Font::from_name(find_switch("\\f").unwrap_or_default());
            let character = code.parse().ok().and_then(char::from_u32).map(|character| font.decode_char(character));
            paragraph.push_text(&String::from_iter(character), style);
        }
        // The old equation field has its operands only in its code.
        ("EQ", _) if !has_result => paragraph.push_value(instruction.trim(), style),
        _ => {}
    }
}

pub fn format_url(target: &str, anchor: Option<&str>) -> String {
    anchor.map_or_else(|| target.into(), |anchor| format!("{target}#{anchor}"))
}

/// Splits at white space outside double quotes.
fn split_arguments(instruction: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    for (index, fragment) in instruction.split('"').enumerate() {
        if index % 2 == 1 {
            arguments.push(fragment);
        } else {
            arguments.extend(fragment.split_whitespace());
        }
    }
    arguments
}
