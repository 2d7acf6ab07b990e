//! logfmt: `key=value key="quoted value"`.

use crate::table::logs::fields::{FieldKind, FieldList};
use crate::table::logs::record::find_closing_quote;

/// The line must begin with a pair. A later key without a value is a flag.
pub fn split_fields(line: &str, _header: &[String], fields: &mut FieldList) -> Option<()> {
    let mut rest = line;
    while !rest.is_empty() {
        let key_length = rest.bytes().position(|byte| matches!(byte, b'=' | b' ')).unwrap_or(rest.len());
        let (key, after_key) = rest.split_at(key_length);
        if key.is_empty() || key.contains(['"', ',', '{']) {
            return None;
        }
        rest = match after_key.strip_prefix('=') {
            Some(value) => read_value(key, value, fields)?,
            None if fields.len() == 0 => return None,
            None => {
                fields.push_with_kind(key, "true", FieldKind::Boolean);
                after_key
            }
        };
        rest = rest.trim_ascii_start();
    }
    Some(())
}

/// Returns the text after the value.
fn read_value<'a>(key: &str, text: &'a str, fields: &mut FieldList) -> Option<&'a str> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (value, rest) = text.split_once(' ').unwrap_or((text, ""));
        fields.push(key, value);
        return Some(rest);
    };
    let end = find_closing_quote(quoted, |rest| rest.is_empty() || rest.starts_with(' '))?;
    let (literal, rest) = text.split_at(end + 2);
    if literal.contains('\\')
        && let Ok(decoded) = serde_json::from_str::<String>(literal)
    {
        fields.push_decoded(key, &decoded);
    } else {
        fields.push(key, &quoted[..end]);
    }
    Some(rest)
}
