//! Starts the server as a client would, lists its tools, and calls one that needs no network.

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::report::Report;
use crate::base::phrase::format_count;
use crate::cli::install::Entry;

#[derive(Debug, thiserror::Error)]
enum ProbeError {
    #[error("the server did not start: {0}")]
    Io(#[from] io::Error),
    #[error("the server ended ({status}) without answering {method}")]
    NoResponse { method: &'static str, status: ExitStatus },
    #[error("{tool} failed: {}", message.as_deref().unwrap_or("the response has no message"))]
    ToolFailed { tool: &'static str, message: Option<String> },
}

pub fn check_server(entry: &Entry, report: &mut Report) {
    match probe_server(entry) {
        Ok(detail) => report.add_success("server", detail),
        Err(error) => report.add_fault_with_remedy("server", error, "Correct the faults above, and run this again."),
    }
}

fn probe_server(entry: &Entry) -> Result<String, ProbeError> {
    let start_time = Instant::now();
    let listing = send_request(entry, "tools/list", json!({}))?;
    let elapsed = start_time.elapsed().max(Duration::from_millis(1));
    let tools = listing["tools"].as_array().map(Vec::as_slice).unwrap_or_default();
    let detail = format!("listed {} in {elapsed:.0?}", format_count(tools.len(), "tool"));

    let offline_calls = [
        ("list_dir", json!({"limit": 1})),
        ("lookup_ip", json!({"ips": "8.8.8.8"})),
        ("validate_ip", json!({"ips": "::1"})),
        ("list_crawls", json!({})),
    ];
    let is_enabled = |name: &str| tools.iter().any(|tool| tool["name"] == name);
    let Some((tool, arguments)) = offline_calls.into_iter().find(|(name, _)| is_enabled(name)) else {
        return Ok(detail);
    };
    let result = send_request(entry, "tools/call", json!({"name": tool, "arguments": arguments}))?;
    match result["structuredContent"]["summary"].as_str() {
        Some(summary) => Ok(format!("{detail}; {tool} answered: {summary}")),
        None => Err(ProbeError::ToolFailed { tool, message: result["content"][0]["text"].as_str().map(String::from) }),
    }
}

/// Runs one session with a handshake and this request, and returns the request's result.
fn send_request(entry: &Entry, method: &'static str, params: Value) -> Result<Value, ProbeError> {
    let client_info = json!({"name": "doctor", "version": "1"});
    let initialize_params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client_info});
    let initialize = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": initialize_params});
    let request = json!({"jsonrpc": "2.0", "id": 2, "method": method, "params": params});

    #[expect(clippy::disallowed_methods, reason = "the command is this executable")]
    let mut command = Command::new(&entry.command);
    command.args(&entry.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = command.spawn()?;
    server.stdin.take().expect("stdin is piped").write_all(format!("{initialize}\n{request}\n").as_bytes())?;
    let output = server.wait_with_output()?;

    let mut responses = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    match responses.find(|response| response["id"] == request["id"]) {
        Some(mut response) => Ok(response["result"].take()),
        None => Err(ProbeError::NoResponse { method, status: output.status }),
    }
}
