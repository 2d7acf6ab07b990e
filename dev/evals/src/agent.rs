//! The loop between a chat model and an MCP server. Every server gets the same prompt, and results are unmodified.

use std::error::Error;

use harness::client::{Client, extract_text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SYSTEM_PROMPT: &str = "You are a helpful assistant. Use a tool when you need one, and otherwise answer directly.";
const MAX_TURNS: usize = 4;
const MAX_TOKENS: usize = 200;

/// A model behind an OpenAI-compatible endpoint.
pub struct Model {
    url: String,
    name: String,
    key: Option<String>,
    http: reqwest::Client,
    runtime: tokio::runtime::Runtime,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    pub question: String,
    pub calls: Vec<Call>,
    /// Empty if the model never stopped calling tools.
    pub answer: String,
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: String,
    pub result: String,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Deserialize)]
struct ToolCall {
    id: String,
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    arguments: String,
}

impl Model {
    pub fn new(endpoint: &str, name: &str, key: Option<String>) -> Result<Self> {
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        Ok(Self {
            url: format!("{}/chat/completions", endpoint.trim_end_matches('/')),
            name: name.into(),
            key,
            // A busy machine can leave keep-alive probes unanswered for minutes.
            http: reqwest::Client::builder().no_proxy().tcp_keepalive(None).build()?,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }

    fn request_completion(&self, messages: &[Value], tools: &[Value]) -> Result<Value> {
        let body = json!({"model": self.name, "messages": messages, "tools": tools, "temperature": 0, "max_tokens": MAX_TOKENS});
        let request = self.http.post(&self.url).header("content-type", "application/json").body(body.to_string());
        let request = self.key.iter().fold(request, reqwest::RequestBuilder::bearer_auth);
        let reply = self.runtime.block_on(async { request.send().await?.error_for_status()?.bytes().await })?;
        let mut reply: Value = serde_json::from_slice(&reply)?;
        Ok(reply.pointer_mut("/choices/0/message").ok_or("the endpoint's reply has no message")?.take())
    }

    pub fn ask_question(&self, server: &mut Client, question: &str) -> Result<Transcript> {
        let as_function = |tool: &Value| {
            let function =
                json!({"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]});
            json!({"type": "function", "function": function})
        };
        let tools: Vec<Value> = server.list_tools().iter().map(as_function).collect();
        let mut messages =
            vec![json!({"role": "system", "content": SYSTEM_PROMPT}), json!({"role": "user", "content": question})];
        let mut transcript = Transcript { question: question.into(), ..Transcript::default() };
        for _ in 0..MAX_TURNS {
            let reply = messages.push_mut(self.request_completion(&messages, &tools)?);
            let Message { content, tool_calls } = Message::deserialize(&*reply)?;
            clear_invalid_arguments(reply);
            let Some(calls) = tool_calls.filter(|calls| !calls.is_empty()) else {
                return Ok(Transcript { answer: content.unwrap_or_default(), ..transcript });
            };
            for ToolCall { id, function: Function { name, arguments } } in calls {
                let parsed = serde_json::from_str(&arguments).unwrap_or_else(|_| Value::from(arguments.as_str()));
                let result = extract_text(&server.call(&name, parsed));
                messages.push(json!({"role": "tool", "tool_call_id": id, "content": result}));
                transcript.calls.push(Call { tool: name, arguments, result });
            }
        }
        Ok(transcript)
    }
}

/// `MAX_TOKENS` can truncate a call, and llama.cpp rejects a conversation that contains invalid arguments.
fn clear_invalid_arguments(reply: &mut Value) {
    for call in reply.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten() {
        let arguments = &mut call["function"]["arguments"];
        if arguments.as_str().is_none_or(|text| serde_json::from_str::<Value>(text).is_err()) {
            *arguments = "{}".into();
        }
    }
}
