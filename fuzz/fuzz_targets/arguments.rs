//! The first byte picks a tool. Each line after it picks an argument by its first byte, and is JSON or else text.
#![no_main]

mod sandbox;

use std::sync::LazyLock;

use lookout::tools::ToolDefinition;

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| sandbox::DISPATCHER.list_definitions());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, lines)) = bytes.split_first() else { return };
    let tool = &TOOLS[usize::from(choice) % TOOLS.len()];
    let keys: Vec<&String> = tool.input_schema["properties"].as_object().unwrap().keys().collect();
    let arguments = lines.split(|&byte| byte == b'\n').filter_map(<[u8]>::split_first).map(|(&choice, value)| {
        let value = serde_json::from_slice(value).unwrap_or_else(|_| String::from_utf8_lossy(value).into());
        (keys[usize::from(choice) % keys.len()].clone(), value)
    });
    sandbox::call_tool(tool.name, arguments.collect());
});
