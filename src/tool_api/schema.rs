//! Flat JSON Schemas, derived from the argument and result types. Clients and local grammars break on anything more.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::Object;
use super::result::Envelope;

/// Keeps `minimum`, which guides argument reading and is dropped from the listing, and `unlisted`, which marks an
/// argument that only `next` sets.
pub fn build_input_schema<T: JsonSchema>() -> Object {
    let mut schema = build_flat_schema::<T>(&[
        "type",
        "description",
        "enum",
        "default",
        "items",
        "properties",
        "required",
        "minimum",
        "unlisted",
        "compact_enum",
    ]);
    schema.shift_remove("description");
    schema
}

pub fn build_output_schema<T: JsonSchema>() -> Object {
    let mut schema =
        build_flat_schema::<Envelope<T>>(&["type", "description", "enum", "items", "properties", "required"]);
    schema.shift_remove("description");
    schema
}

fn build_flat_schema<T: JsonSchema>(keywords: &'static [&'static str]) -> Object {
    let flatten = move |schema: &mut Schema| {
        let schema = schema.ensure_object();
        // An absent value is left out, never null.
        for keyword in ["type", "enum"] {
            if let Some(Value::Array(options)) = schema.get_mut(keyword) {
                options.retain(|option| !option.is_null() && option != "null");
            }
        }
        if let Some(only) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), only);
        }
        schema.retain(|keyword, value| keywords.contains(&keyword.as_str()) && !value.is_null());
        // Only a table cell in a result has no single type. Clients warn of a schema that accepts any value.
        if !schema.contains_key("type") {
            let options = ["string", "number", "boolean", "null"].map(|name| json!({"type": name}));
            schema.insert("anyOf".into(), options.into());
        }
    };
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
        settings.transforms = vec![Box::new(RecursiveTransform(flatten))];
    });
    match settings.into_generator().into_root_schema_for::<T>().to_value() {
        Value::Object(schema) => schema,
        _ => unreachable!("a struct's schema is an object"),
    }
}
