//! The Word fields that have content besides their stored result. `instruction` is always the field code.

use super::builder::create_object_omission;
use crate::content::document::markup::symbol_font::Font;
use crate::content::document::model::OmissionKind;

/// The result index of a form field that still has its default value.
const UNSET_RESULT_INDEX: usize = 25;

pub struct FormField {
    pub result_index: Option<usize>,
    pub default_index: usize,
    /// The entries of a drop-down list.
    pub entries: Vec<String>,
}

impl FormField {
    fn get_selected_index(&self) -> usize {
        self.result_index.filter(|&index| index != UNSET_RESULT_INDEX).unwrap_or(self.default_index)
    }
}

/// The text that a field shows if it stores no result. A checkbox with no `form` has an unknown state and no text.
pub fn compute_field_text(instruction: &str, form: Option<&FormField>) -> Option<String> {
    let (keyword, arguments) = split_first_argument(instruction);
    match keyword.to_ascii_uppercase().as_str() {
        "FORMCHECKBOX" => Some(if form?.get_selected_index() == 0 { "☐" } else { "☑" }.into()),
        "FORMDROPDOWN" => form?.entries.get(form?.get_selected_index()).cloned(),
        "MACROBUTTON" | "GOTOBUTTON" => Some(split_first_argument(arguments).1.into()),
        "SYMBOL" => decode_symbol_field(arguments),
        // An equation field has its operands only in its code.
        "EQ" => Some(instruction.trim().into()),
        _ => None,
    }
}

pub fn find_field_omission(instruction: &str) -> Option<OmissionKind> {
    let (keyword, arguments) = split_first_argument(instruction);
    let is_object = matches!(keyword.to_ascii_uppercase().as_str(), "EMBED" | "CONTROL");
    is_object.then(|| create_object_omission(split_first_argument(arguments).0))
}

/// `None` for a link inside the document, which has only switches.
pub fn find_link_target(instruction: &str) -> Option<&str> {
    let (keyword, arguments) = split_first_argument(instruction);
    let is_external_link = keyword.eq_ignore_ascii_case("HYPERLINK") && !arguments.starts_with('\\');
    is_external_link.then(|| split_first_argument(arguments).0)
}

/// `arguments` has the form `183 \f "Symbol" \s 10`.
fn decode_symbol_field(arguments: &str) -> Option<String> {
    let (code, switches) = split_first_argument(arguments);
    let code = match code.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => code.parse(),
    };
    let character = char::from_u32(code.ok()?)?;
    let font_name = switches.split_once("\\f").map_or("", |(_, rest)| split_first_argument(rest).0);
    Some(Font::from_name(font_name).decode_char(character).into())
}

/// An argument is a word, or text in double quotes.
fn split_first_argument(text: &str) -> (&str, &str) {
    let text = text.trim();
    let parts = match text.strip_prefix('"') {
        Some(quoted_text) => quoted_text.split_once('"'),
        None => text.split_once(char::is_whitespace),
    };
    parts.map_or((text, ""), |(argument, rest)| (argument, rest.trim_start()))
}
