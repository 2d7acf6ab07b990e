//! Decides whether an argument that a tool does not take could have changed its answer.

use serde_json::Value;

use crate::tool_api::normalize_key;

/// Paging, ordering, type and display keys, which small models copy from other tools on most calls.
const PRESENTATION_KEYS: &str = "limit offset max maxresult pagesize perpage top count line context \
    sort sortby order orderby sortorder reverse compare groupby type format";
/// For these, `false` narrows the answer. Otherwise it is the default that a model fills in.
const INCLUSION_PREFIXES: [&str; 4] = ["include", "show", "hidden", "recursive"];

/// Whether the answer without this argument could be taken for the answer with it.
pub(super) fn could_change_answer(key: &str, value: &Value) -> bool {
    let key = normalize_key(key);
    if PRESENTATION_KEYS.split_whitespace().any(|known| known == key) {
        return false;
    }
    let text = match value {
        Value::Null => return false,
        Value::Array(items) => return items.iter().any(|item| could_change_answer(&key, item)),
        Value::Object(fields) => return !fields.is_empty(),
        Value::String(text) => text.trim().to_lowercase(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    };
    match text.as_str() {
        "" | "null" | "none" | "all" | "any" | "*" | "**" | "**/*" | "." | "./" | "0" => false,
        // No tool looks at ignored files less than by default, and searches are recursive.
        "false" => key != "includeignored" && INCLUSION_PREFIXES.iter().any(|prefix| key.starts_with(prefix)),
        "true" => key != "recursive",
        _ => true,
    }
}
