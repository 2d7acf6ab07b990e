//! Marks the parts of a result that came out of a file.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// The key of the wrapper object that [`to_json`] removes again.
const WRAPPER_KEY: &str = "$file_text";

/// File content in a result. Every string in it, at any depth, is given to the exfiltration guard, and its redaction
/// markers are counted for the note. In the result and its schema it appears as `T`.
#[derive(Clone, Default)]
pub struct FileText<T = String>(pub T);

impl<T> Deref for FileText<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for FileText<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Serialize> Serialize for FileText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut wrapper = serializer.serialize_map(Some(1))?;
        wrapper.serialize_entry(WRAPPER_KEY, &self.0)?;
        wrapper.end()
    }
}

impl<T: JsonSchema> JsonSchema for FileText<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("FileText<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

/// Serializes with absent values left out, and calls `visit` with each string of file content.
pub(super) fn to_json(value: &impl Serialize, visit: &mut impl FnMut(&str)) -> Value {
    let mut json = serde_json::to_value(value).expect("results have string keys");
    normalize(&mut json, false, visit);
    json
}

fn normalize(value: &mut Value, is_file_text: bool, visit: &mut impl FnMut(&str)) {
    match value {
        Value::Object(fields) if fields.contains_key(WRAPPER_KEY) => {
            *value = fields[WRAPPER_KEY].take();
            normalize(value, true, visit);
        }
        Value::Object(fields) => fields.retain(|_, field| {
            normalize(field, is_file_text, visit);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| normalize(item, is_file_text, visit)),
        Value::String(text) if is_file_text => visit(text),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn visits_nested_file_text_and_nothing_else() {
        let output = ("path", FileText(json!({"sheets": [{"name": "Costs", "total": null}]})), FileText("line"));
        let mut visited = Vec::new();
        let serialized = to_json(&output, &mut |text| visited.push(text.to_owned()));
        assert_eq!(serialized, json!(["path", {"sheets": [{"name": "Costs"}]}, "line"]));
        assert_eq!(visited, ["Costs", "line"]);
    }
}
