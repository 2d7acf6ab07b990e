//! Generates `docs/tools.md` from the tool definitions, and checks the committed copy against it.

use std::fmt::Write;

use crate::support::*;

const INTRODUCTION: &str = "# Tools\n\n\
    Generated from the tool definitions by `INSTA_UPDATE=always cargo test --test it tool_reference`. Required \
    arguments are bold. [Results](results.md) explains paging, batches and errors. [Files](files.md), \
    [GeoIP](geoip.md) and [Web](web.md) have the rules of each group.\n\n\
    `a.b` is field `b` of the object `a`, and `a[].b` is field `b` of each item of the array `a`. A field without a \
    value is omitted. Every result also has the [common fields](#common-fields). A linked type is a \
    [shared object](#shared-objects), and only the fields that a tool adds to it are listed with the tool.\n";

/// The name of each shared object, and two places where it occurs. Its fields are those that are identical in both.
const SHARED_OBJECTS: [(&str, [(&str, &str); 2]); 8] = [
    ("Entry", [("list_dir", "entries"), ("find", "entries")]),
    ("EntryCounts", [("list_dir", "counts"), ("tree", "counts")]),
    ("TextRange", [("list_dir", "start"), ("grep", "start")]),
    ("Location", [("lookup_ip", "results"), ("query_hosts", "hosts")]),
    ("Database", [("lookup_ip", "sources"), ("query_hosts", "sources")]),
    ("CrawlCounts", [("crawl_website", "counts"), ("get_crawl_results", "counts")]),
    ("CrawlPage", [("crawl_website", "pages"), ("get_crawl_results", "pages")]),
    ("Crawl", [("list_crawls", "crawls"), ("crawl_website", "")]),
];

type Properties = serde_json::Map<String, Value>;

struct SharedObject {
    name: &'static str,
    properties: Properties,
}

#[derive(Clone, PartialEq)]
struct FieldRow {
    name: String,
    type_name: String,
    description: String,
}

fn load_definitions() -> Vec<Value> {
    serde_json::from_str(&TestContext::new().run(&["tools", "--json", "--root", "."]).stdout).unwrap()
}

/// The properties of an object, or of the items of an array. Empty for any other schema.
fn get_properties(schema: &Value) -> Properties {
    schema.get("items").unwrap_or(schema)["properties"].as_object().cloned().unwrap_or_default()
}

fn find_shared_objects(tools: &[Value]) -> Vec<SharedObject> {
    let find_properties = |(tool_name, field): (&str, &str)| {
        let schema = &tools.iter().find(|tool| tool["name"] == tool_name).unwrap()["outputSchema"];
        get_properties(if field.is_empty() { schema } else { &schema["properties"][field] })
    };
    let mut objects = Vec::new();
    for (name, occurrences) in SHARED_OBJECTS {
        let [mut properties, other] = occurrences.map(find_properties);
        properties.retain(|key, schema| other.get(key) == Some(schema));
        assert!(!properties.is_empty(), "{occurrences:?} have no identical field");
        objects.push(SharedObject { name, properties });
    }
    objects
}

fn match_shared_object<'a>(schema: &Value, objects: &'a [SharedObject]) -> Option<&'a SharedObject> {
    let properties = get_properties(schema);
    objects.iter().find(|object| object.properties.iter().all(|(key, field)| properties.get(key) == Some(field)))
}

fn format_link(object: &SharedObject) -> String {
    format!("[{}](#{})", object.name, object.name.to_lowercase())
}

fn format_type(schema: &Value, objects: &[SharedObject]) -> String {
    if let Some(items) = schema.get("items") {
        return format!("array of {}", format_type(items, objects));
    }
    if let Some(values) = schema["enum"].as_array() {
        let values: Vec<String> = values.iter().map(|value| format!("`{}`", value.as_str().unwrap())).collect();
        return values.join(", ");
    }
    match match_shared_object(schema, objects) {
        Some(object) => format_link(object),
        None => schema["type"].as_str().unwrap_or("any value").to_owned(),
    }
}

/// The description as the content of a table cell.
fn format_description(schema: &Value) -> String {
    let words: Vec<&str> = schema["description"].as_str().unwrap_or_default().split_whitespace().collect();
    words.join(" ").replace('|', "\\|")
}

/// The properties of `schema`, without those of the shared object that it extends.
fn get_own_properties(schema: &Value, objects: &[SharedObject]) -> Properties {
    let mut properties = get_properties(schema);
    if let Some(object) = match_shared_object(schema, objects) {
        properties.retain(|key, _| !object.properties.contains_key(key));
    }
    properties
}

/// One row for each property at any depth, except inside `objects`.
fn collect_rows(properties: &Properties, prefix: &str, objects: &[SharedObject]) -> Vec<FieldRow> {
    let mut rows = Vec::new();
    for (key, schema) in properties {
        let name = format!("{prefix}{key}");
        let nested_prefix = if schema["type"] == "array" { format!("{name}[].") } else { format!("{name}.") };
        rows.push(FieldRow { name, type_name: format_type(schema, objects), description: format_description(schema) });
        rows.extend(collect_rows(&get_own_properties(schema, objects), &nested_prefix, objects));
    }
    rows
}

/// Removes the rows that all of `tables` have, and returns them.
fn extract_common_rows(mut tables: Vec<&mut Vec<FieldRow>>) -> Vec<FieldRow> {
    let mut common_rows = tables[0].clone();
    common_rows.retain(|row| tables.iter().all(|table| table.contains(row)));
    for table in &mut tables {
        table.retain(|row| !common_rows.contains(row));
    }
    common_rows
}

fn write_field_table(page: &mut String, rows: &[FieldRow]) {
    page.push_str("\n| Field | Type | Meaning |\n|---|---|---|\n");
    for FieldRow { name, type_name, description } in rows {
        writeln!(page, "| `{name}` | {type_name} | {description} |").unwrap();
    }
}

fn write_argument_table(page: &mut String, input_schema: &Value) {
    page.push_str("\n| Argument | Type | Meaning |\n|---|---|---|\n");
    for (name, schema) in &get_properties(input_schema) {
        let is_required = input_schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let emphasis = if is_required { "**" } else { "" };
        let (type_name, description) = (format_type(schema, &[]), format_description(schema));
        writeln!(page, "| {emphasis}`{name}`{emphasis} | {type_name} | {description} |").unwrap();
    }
}

fn is_batch_tool(tool: &Value) -> bool {
    tool["outputSchema"]["properties"]["requested"].is_object()
}

fn generate_reference(tools: &[Value]) -> String {
    let objects = find_shared_objects(tools);
    let collect_tool_rows =
        |tool: &Value| collect_rows(&get_own_properties(&tool["outputSchema"], &objects), "", &objects);
    let mut tables: Vec<Vec<FieldRow>> = tools.iter().map(collect_tool_rows).collect();
    let common_rows = extract_common_rows(tables.iter_mut().collect());
    let batch_tables = tables.iter_mut().zip(tools).filter(|(_, tool)| is_batch_tool(tool));
    let batch_rows = extract_common_rows(batch_tables.map(|(table, _)| table).collect());

    let mut page = INTRODUCTION.to_owned();
    let mut current_group = "";
    for (tool, rows) in tools.iter().zip(&tables) {
        let [group, name, description] = ["group", "name", "description"].map(|key| tool[key].as_str().unwrap());
        if group != current_group {
            writeln!(page, "\n## {group}").unwrap();
            current_group = group;
        }
        writeln!(page, "\n### {name}\n\n{description}").unwrap();
        write_argument_table(&mut page, &tool["inputSchema"]);
        if is_batch_tool(tool) {
            page.push_str("\nThe result has the [batch fields](#batch-fields), and:\n");
        } else if let Some(object) = match_shared_object(&tool["outputSchema"], &objects) {
            writeln!(page, "\nThe result has the fields of {}, and:", format_link(object)).unwrap();
        }
        write_field_table(&mut page, rows);
    }

    page.push_str("\n## Common fields\n");
    write_field_table(&mut page, &common_rows);
    page.push_str("\n## Batch fields\n");
    write_field_table(&mut page, &batch_rows);
    page.push_str("\n## Shared objects\n");
    for object in &objects {
        writeln!(page, "\n### {}", object.name).unwrap();
        write_field_table(&mut page, &collect_rows(&object.properties, "", &objects));
    }
    page
}

/// The page cannot carry the header of a snapshot file, so this test follows `INSTA_UPDATE=always` itself.
#[test]
fn committed_page_is_current() {
    let (path, generated) = (get_project_path("docs/tools.md"), generate_reference(&load_definitions()));
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    let diff = similar::TextDiff::from_lines(&committed, &generated).unified_diff().to_string();
    assert!(diff.is_empty(), "docs/tools.md is out of date; INSTA_UPDATE=always rewrites it:\n{diff}");
}

#[test]
fn every_output_field_has_a_description() {
    let mut undescribed_fields = Vec::new();
    for tool in load_definitions() {
        let rows = collect_rows(&get_properties(&tool["outputSchema"]), "", &[]);
        assert!(!rows.is_empty(), "{tool}");
        for row in rows.iter().filter(|row| row.description.is_empty()) {
            undescribed_fields.push(format!("{} {}", tool["name"].as_str().unwrap(), row.name));
        }
    }
    assert!(undescribed_fields.is_empty(), "no description:\n{}", undescribed_fields.join("\n"));
}
