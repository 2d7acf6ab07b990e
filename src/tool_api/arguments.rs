//! Parses arguments leniently, guided by the tool's input schema.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::context::{Context, Object, Recovery};
use crate::base::phrase::{join_truncated, quote, select_plural, truncate_chars};
use crate::base::{Error, ErrorCode, Result};

/// The arguments in the form that the schema states, and those that the tool does not take. Records both in `cx`.
pub fn normalize_arguments(raw_arguments: Object, schema: &Object, cx: &Context) -> Result<(Object, Object)> {
    let recovery = cx.services.recovery;
    let properties = schema["properties"].as_object().expect("every tool has arguments");
    let required_keys = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let is_required = |key: &str| required_keys.iter().any(|required| required == key);
    let set_arguments = raw_arguments.iter().filter(|(_, value)| !is_unset(value, false));
    let set_keys: Vec<&String> = set_arguments.filter_map(|(key, _)| Some(find_property(key, properties)?.0)).collect();
    // An exact key takes precedence over another spelling of it.
    let (exact, inexact): (Vec<_>, Vec<_>) =
        raw_arguments.into_iter().partition(|(key, _)| properties.contains_key(key));

    let (mut arguments, mut ignored) = (Object::new(), Object::new());
    for (input_key, value) in exact.into_iter().chain(inexact) {
        let mut found = find_property(&input_key, properties);
        if found.is_none()
            && !is_unset(&value, false)
            && let Some(synonym) = recovery.find_key_synonym(&input_key, properties)
            && let Some((key, property)) = find_property(synonym, properties)
            && !set_keys.contains(&key)
        {
            cx.add_note(format!("Took {input_key} to mean {key}."));
            found = Some((key, property));
        }
        let Some((key, property)) = found else {
            ignored.insert(input_key, value);
            continue;
        };
        if is_unset(&value, is_required(key)) {
            continue;
        }
        match (coerce_value(key, value, property, recovery)?, arguments.get_mut(key)) {
            (None, _) => {}
            (Some(value), None) => drop(arguments.insert(key.clone(), value)),
            (Some(Value::Array(more)), Some(Value::Array(items))) => items.extend(more),
            (Some(value), Some(applied)) if value == *applied => {}
            (Some(value), Some(_)) => drop(ignored.insert(input_key, value)),
        }
    }
    if let Some((key, property)) = properties.iter().find(|(key, _)| is_required(key) && !arguments.contains_key(*key))
    {
        let error = describe_missing_argument(key, property, &ignored, recovery);
        return Err(recovery.explain_missing_argument(error, &arguments));
    }
    report_ignored_arguments(&ignored, cx);
    Ok((arguments, ignored))
}

fn report_ignored_arguments(ignored: &Object, cx: &Context) {
    let could_change_answer = |key: &&String| cx.services.recovery.could_change_answer(key, &ignored[*key]);
    let (significant, harmless): (Vec<_>, Vec<_>) = ignored.keys().partition(could_change_answer);
    if !harmless.is_empty() {
        cx.add_note(format!("Ignored {}, which this tool does not take.", join_keys(&harmless)));
    }
    if !significant.is_empty() {
        let (was, it) =
            (select_plural(significant.len(), "was", "were"), select_plural(significant.len(), "it", "them"));
        let keys = join_keys(&significant);
        cx.add_omission(format!(
            "{keys} {was} not applied, because this tool does not take {it}. This is the answer without {it}."
        ));
    }
}

fn join_keys(keys: &[&String]) -> String {
    join_truncated(keys.iter().map(|key| truncate_chars(key, 40)), 8, keys.len())
}

pub fn deserialize_arguments<A: DeserializeOwned>(arguments: &Object) -> Result<A> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        // serde loses the path of a flattened field, so that one is found by leaving each out in turn.
        let is_invalid = |key: &&String| {
            let others: Object = arguments.clone().into_iter().filter(|(other, _)| other != *key).collect();
            A::deserialize(&others).is_ok()
        };
        let invalid = arguments.get_key_value(&error.path().to_string());
        let message = match invalid.or_else(|| arguments.iter().find(|(key, _)| is_invalid(key))) {
            Some((key, value)) => {
                format!("The {key} value {} is not valid: {}.", truncate_chars(&value.to_string(), 80), error.inner())
            }
            None => format!("The arguments are not valid: {}.", error.inner()),
        };
        ErrorCode::InvalidArgument.error(message)
    })
}

/// `key` without letter case, separators or a plural ending.
pub fn normalize_key(key: &str) -> String {
    key.replace(['_', '-', ' '], "").to_lowercase().trim_end_matches('s').to_owned()
}

/// Finds a key despite letter case, `camelCase`, or the wrong one of singular and plural.
fn find_property<'a>(input_key: &str, properties: &'a Object) -> Option<(&'a String, &'a Value)> {
    properties.get_key_value(input_key).or_else(|| {
        let normalized = normalize_key(input_key);
        properties.iter().find(|(key, _)| normalize_key(key) == normalized)
    })
}

/// "null" can be the very text that a required argument searches for.
fn is_unset(value: &Value, is_required: bool) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty() || (!is_required && text == "null"),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// `None` if the value means "unset".
fn coerce_value(key: &str, value: Value, property: &Value, recovery: &dyn Recovery) -> Result<Option<Value>> {
    if property["type"] == "array" {
        let items = match value {
            Value::Array(items) => items,
            Value::String(text) if let Some(items) = parse_string_list(&text) => items,
            single => vec![single],
        };
        return Ok((!items.is_empty()).then(|| items.into_iter().map(stringify_item).collect()));
    }
    let value = match value {
        Value::Array(mut items) if items.len() == 1 => items.remove(0),
        value => value,
    };
    let text = match &value {
        Value::String(text) => text.clone(),
        Value::Number(number) if let Some(integer) = parse_integer(&number.to_string()) => integer.to_string(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null => return Ok(None),
        Value::Array(_) | Value::Object(_) => return Err(describe_invalid_value(key, &value, property, recovery)),
    };
    let lowercase = text.trim().to_lowercase();
    if recovery.is_wildcard(key, &lowercase) {
        return Ok(None);
    }
    let coerced = match (property["type"].as_str(), property["enum"].as_array()) {
        (_, Some(choices)) => {
            let name = recovery.find_value_synonym(&lowercase).unwrap_or(lowercase.trim_end_matches('s'));
            choices.iter().find(|choice| *choice == name || **choice == lowercase).cloned()
        }
        (Some("integer"), _) => match (parse_integer(&text), property["minimum"].as_i64()) {
            (Some(0), Some(1)) => return Ok(None),
            (integer, minimum) => integer.filter(|&integer| integer >= minimum.unwrap_or(i64::MIN)).map(Value::from),
        },
        (Some("boolean"), _) => match lowercase.as_str() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        },
        _ => Some(text.into()),
    };
    coerced.map(Some).ok_or_else(|| describe_invalid_value(key, &value, property, recovery))
}

/// Clamped to the range in which JSON numbers are exact, which also keeps sums of arguments from overflowing.
fn parse_integer(text: &str) -> Option<i64> {
    const MAX_EXACT_INTEGER: i64 = 1 << 53;
    let text = text.trim();
    let integer = match text.parse::<i64>() {
        Ok(integer) => integer,
        Err(_) => text.parse::<f64>().ok().filter(|number| number.fract() == 0.0)? as i64,
    };
    Some(integer.clamp(-MAX_EXACT_INTEGER, MAX_EXACT_INTEGER))
}

/// A list of strings in JSON or Python syntax. `[2024]` and `[id]` are names, not lists.
fn parse_string_list(text: &str) -> Option<Vec<Value>> {
    if !text.trim_start().starts_with('[') {
        return None;
    }
    let parse_json = |text: &str| serde_json::from_str::<Vec<String>>(text).ok();
    let strings = parse_json(text).or_else(|| parse_json(&text.replace('\'', "\"")))?;
    Some(strings.into_iter().map(Value::from).collect())
}

/// An item of the wrong type becomes a string, so that it fails alone instead of failing the batch.
fn stringify_item(item: Value) -> Value {
    match item {
        Value::String(_) => item,
        Value::Null => "".into(),
        Value::Object(fields) if fields.len() == 1 => {
            fields.into_values().next().map(stringify_item).unwrap_or_default()
        }
        other => other.to_string().into(),
    }
}

fn describe_missing_argument(key: &str, property: &Value, ignored: &Object, recovery: &dyn Recovery) -> Error {
    let mut message =
        format!("The argument {key} is missing. Send it like {}.", format_example(key, property, recovery));
    if !ignored.is_empty() {
        message += &format!(" This tool does not take {}.", join_keys(&ignored.keys().collect::<Vec<_>>()));
    }
    ErrorCode::InvalidArgument.error(message)
}

fn describe_invalid_value(key: &str, value: &Value, property: &Value, recovery: &dyn Recovery) -> Error {
    let expected = match (property["type"].as_str(), property["enum"].as_array()) {
        (_, Some(choices)) => format!("one of {}", choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        (Some("integer"), _) if property.get("minimum").is_some() => "a non-negative integer".into(),
        (Some("integer"), _) => "an integer".into(),
        (Some("boolean"), _) => "true or false".into(),
        _ => "a single string".into(),
    };
    // Lists and objects are not echoed: they could hold a URL with a password.
    let actual = match value {
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        Value::String(text) => quote(text),
        other => other.to_string(),
    };
    let example = format_example(key, property, recovery);
    ErrorCode::InvalidArgument
        .error(format!("The argument {key} must be {expected}, not {actual}. Send it like {example}."))
}

fn format_example(key: &str, property: &Value, recovery: &dyn Recovery) -> String {
    let value = match property["type"].as_str() {
        _ if let Some(choice) = property["enum"].get(0) => choice.clone(),
        Some("integer") => 10.into(),
        Some("boolean") => true.into(),
        Some("array") => [recovery.get_example(key)].into(),
        _ => recovery.get_example(key).into(),
    };
    format!("{{\"{key}\": {value}}}")
}
