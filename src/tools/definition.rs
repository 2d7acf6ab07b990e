//! A tool as clients list it.

use serde_json::Value;

use super::registry::{Group, RegisteredTool};
use crate::tool_api::{NetworkAccess, Object, Services};

pub struct ToolDefinition {
    pub name: &'static str,
    pub title: &'static str,
    pub group: Group,
    pub description: String,
    pub input_schema: Object,
    pub output_schema: Object,
    pub is_open_world: bool,
}

impl ToolDefinition {
    /// `input_schema` is the tool's complete schema.
    pub(super) fn new(tool: &RegisteredTool, mut input_schema: Object, services: &Services) -> Self {
        let metadata = &tool.metadata;
        let properties = input_schema["properties"].as_object_mut().expect("every tool has arguments");
        remove_unlisted_parts(properties, services);
        let (mut description, mut related_tools) = (metadata.description, metadata.related_tools);
        if services.config.tools.lists_main_arguments {
            (description, related_tools) = (metadata.compact.description, metadata.compact.related_tools);
            properties.retain(|key, property| {
                let compact = metadata.compact.arguments.iter().find(|(name, _)| name == key);
                compact.inspect(|(_, description)| property["description"] = (*description).into()).is_some()
            });
        }
        let mut sentences = vec![description];
        sentences.extend(
            related_tools
                .iter()
                .filter(|(tool, _)| services.enabled_tools.contains(tool))
                .map(|(_, sentence)| sentence),
        );
        Self {
            name: metadata.name,
            title: metadata.title,
            group: tool.group,
            description: sentences.join(" "),
            input_schema,
            output_schema: (tool.output_schema)(),
            is_open_world: metadata.network_access != NetworkAccess::Local && services.online,
        }
    }

    /// The size of what a model is shown of it, as compact JSON.
    pub fn prompt_bytes(&self) -> usize {
        let shown =
            serde_json::json!({"name": self.name, "description": self.description, "inputSchema": self.input_schema});
        shown.to_string().len()
    }
}

fn remove_unlisted_parts(properties: &mut Object, services: &Services) {
    properties.retain(|_, property| property["unlisted"] != true);
    // Without a tool that returns ids, a model can only invent one.
    if !services.enabled_tools.iter().any(|tool| tool.contains("crawl")) {
        properties.shift_remove("crawl_id");
    }
    // A client that validates arguments must accept the 0 that means "unset".
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        property.shift_remove("minimum");
        // The compact listing can offer fewer values than the tool accepts.
        if let Some(values) = property.shift_remove("compact_enum")
            && services.config.tools.lists_main_arguments
        {
            property["enum"] = values;
        }
    }
}
