//! The binary over piped stdio. Every reply is validated against the result contract.

use std::collections::HashMap;
use std::ops::Deref;
use std::process::Command;

use super::{Client, Value, assert_contains, extract_text};

pub struct Server {
    pub client: Client,
    pub tools: Vec<Value>,
    validators: HashMap<String, jsonschema::Validator>,
}

/// Dereferences to the structured result.
pub struct CallResult {
    /// The tool and its arguments, as a snapshot label.
    pub call: String,
    pub text: String,
    pub summary: String,
    pub notes: String,
    structured: Value,
}

#[derive(Debug)]
pub struct CallError {
    /// The tool and its arguments, as a snapshot label.
    pub call: String,
    pub code: String,
    pub text: String,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        Self::from_client(Client::connect(command))
    }

    pub fn from_client(mut client: Client) -> Self {
        Self { tools: client.list_tools(), client, validators: HashMap::new() }
    }

    #[cfg(target_os = "linux")]
    pub fn list_child_process_ids(&self) -> Vec<u32> {
        let tasks = std::fs::read_dir(format!("/proc/{}/task", self.client.child.id())).unwrap();
        let children: String = tasks.flat_map(|task| std::fs::read_to_string(task?.path().join("children"))).collect();
        children.split_whitespace().map(|id| id.parse().unwrap()).collect()
    }

    pub fn list_tool_names(&self) -> Vec<&str> {
        self.tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn find_definition(&self, tool: &str) -> &Value {
        self.tools
            .iter()
            .find(|definition| definition["name"] == tool)
            .unwrap_or_else(|| panic!("{tool} is not listed"))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<CallResult, CallError> {
        let call = format!("{tool} {arguments}");
        let reply = self.client.call(tool, arguments);
        match self.validate_reply(tool, reply) {
            Ok(result) => Ok(CallResult { call, ..result }),
            Err(error) => Err(CallError { call, ..error }),
        }
    }

    #[track_caller]
    pub fn validate_reply(&mut self, tool: &str, mut reply: Value) -> Result<CallResult, CallError> {
        let (text, structured) = (extract_text(&reply), reply["result"]["structuredContent"].take());
        if reply["result"]["isError"] == true {
            assert!(structured.is_null() && !text.is_empty() && !text.contains('\n'), "{text}");
            let code = reply["result"]["_meta"]["lookout/error"].as_str().unwrap().into();
            return Err(CallError { call: tool.into(), code, text });
        }
        let definition =
            self.tools.iter().find(|definition| definition["name"] == tool).unwrap_or_else(|| panic!("{text}"));
        let compile = || jsonschema::validator_for(&definition["outputSchema"]).unwrap();
        if let Err(error) = self.validators.entry(tool.into()).or_insert_with(compile).validate(&structured) {
            panic!("{tool} breaks its outputSchema: {error}\n{structured}");
        }
        let summary = structured["summary"].as_str().unwrap().to_owned();
        assert_eq!(structured.as_object().unwrap().keys().next().unwrap(), "summary");
        assert_eq!(text.lines().next(), Some(summary.as_str()));
        assert_eq!(structured["partial"], summary.starts_with("INCOMPLETE:"), "{summary}");
        if let Some(requested) = structured["requested"].as_u64() {
            let [results, missing] = ["results", "missing"].map(|key| structured[key].as_array().unwrap().len() as u64);
            assert!(structured["completed"] == results && requested == results + missing, "{structured}");
            assert!(missing == 0 || structured["partial"] == true, "{structured}");
        }
        let notes = structured["notes"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        Ok(CallResult { call: tool.into(), text, summary, notes, structured })
    }

    /// Calls `tool` and asserts that the result is not partial.
    #[track_caller]
    pub fn call_complete(&mut self, tool: &str, arguments: Value) -> CallResult {
        let result = self.call(tool, arguments).unwrap();
        assert_eq!(result["partial"], false, "{}", result.text);
        result
    }

    #[track_caller]
    pub fn call_partial(&mut self, tool: &str, arguments: Value) -> CallResult {
        let result = self.call(tool, arguments).unwrap();
        assert_eq!(result["partial"], true, "{}", result.text);
        result
    }

    /// Calls a batch tool and returns the first item of `results`.
    #[track_caller]
    pub fn call_single_item(&mut self, tool: &str, arguments: Value) -> Value {
        self.call_complete(tool, arguments)["results"][0].clone()
    }

    /// Calls `tool` and asserts that it fails with `expected_code`.
    #[track_caller]
    pub fn call_failing(&mut self, tool: &str, arguments: Value, expected_code: &str) -> CallError {
        match self.call(tool, arguments) {
            Ok(result) => panic!("expected {expected_code}, but got: {}", result.text),
            Err(error) => {
                assert_eq!(error.code, expected_code, "{}", error.text);
                error
            }
        }
    }

    /// Asserts that the call fails with `expected_code` and a message that names `expected_value`, and returns the
    /// message. `expected_value` is a path, name or limit; wording belongs in a [`Snapshot`](super::Snapshot).
    #[track_caller]
    pub fn assert_call_fails(
        &mut self,
        tool: &str,
        arguments: Value,
        expected_code: &str,
        expected_value: &str,
    ) -> String {
        let message = self.call_failing(tool, arguments, expected_code).text;
        assert_contains(&message, expected_value);
        message
    }

    /// Returns every page of the result, following `next`.
    #[track_caller]
    pub fn call_all_pages(&mut self, tool: &str, arguments: Value) -> Vec<CallResult> {
        let mut pages = vec![self.call_complete(tool, arguments)];
        while let Some(next) = pages.last().unwrap().get("next").cloned() {
            pages.push(self.call_complete(tool, next));
            assert!(pages.len() < 5000, "paging does not end");
        }
        pages
    }

    /// Concatenates the array `list_field` over all pages.
    #[track_caller]
    pub fn collect_all_items(&mut self, tool: &str, arguments: Value, list_field: &str) -> Value {
        self.call_all_pages(tool, arguments)
            .iter()
            .flat_map(|page| page[list_field].as_array().unwrap().clone())
            .collect()
    }

    /// Concatenates the `content` of a batch tool's first item over all pages.
    #[track_caller]
    pub fn collect_content(&mut self, tool: &str, arguments: Value) -> String {
        self.call_all_pages(tool, arguments)
            .iter()
            .map(|page| page["results"][0]["content"].as_str().unwrap())
            .collect()
    }
}

impl Deref for CallResult {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.structured
    }
}
