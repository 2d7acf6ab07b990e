//! Reads the strings of a notebook, without encoded data and terminal control sequences.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// Group 1 is the scheme and the media type. The payload may be wrapped into lines.
static BASE64_URL: LazyLock<Regex> = LazyLock::new(|| {
    let payload = r"(?:[A-Za-z0-9+/]{60,}(?:\r?\n|\\n|%0A))*[A-Za-z0-9+/=%]+";
    Regex::new(&format!(r"(data:[A-Za-z0-9/+.;=-]*);base64, ?{payload}")).expect("a valid pattern")
});
/// CSI sequences, such as colours, and OSC sequences, such as hyperlinks.
static ANSI_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)").expect("a valid pattern")
});

/// Empty if `value` is not an array.
pub fn get_items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// nbformat stores text as a string or as an array of lines. The payload of a base64 `data:` URL becomes an ellipsis.
pub fn read_text(value: &Value) -> String {
    let text: String = match value {
        Value::String(text) => text.clone(),
        _ => get_items(value).iter().filter_map(Value::as_str).collect(),
    };
    if text.contains(";base64,") { BASE64_URL.replace_all(&text, "$1,…").into_owned() } else { text }
}

/// Early writers of nbformat 3 stored the lines of a text without their line ends.
pub fn restore_line_ends(value: &mut Value) {
    match value {
        Value::Array(lines) if lines.first().and_then(Value::as_str).is_some_and(|line| !line.ends_with('\n')) => {
            *value = lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into();
        }
        Value::Array(items) => items.iter_mut().for_each(restore_line_ends),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| *key != "traceback").for_each(|(_, field)| restore_line_ends(field));
        }
        _ => {}
    }
}

/// What a terminal shows: no colours, and only the last state of a line that a progress bar rewrites.
pub fn render_terminal_text(text: &str) -> String {
    let text = if text.contains('\x1b') { ANSI_SEQUENCE.replace_all(text, "") } else { text.into() };
    let mut rendered = String::with_capacity(text.len());
    for line in text.lines() {
        let line_start = rendered.len();
        for character in line.rsplit('\r').find(|state| !state.is_empty()).unwrap_or_default().chars() {
            match character {
                '\x08' if rendered.len() > line_start => _ = rendered.pop(),
                _ if character.is_control() && character != '\t' => {}
                _ => rendered.push(character),
            }
        }
        rendered.push('\n');
    }
    rendered
}
