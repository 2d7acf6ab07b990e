//! A client for any MCP server on stdio. It reads only on request, so it can also simulate a stalled client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use serde_json::{Value, json};

pub const STATELESS: &str = "2026-07-28";

/// Dropping it kills the server.
pub struct Client {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<BufReader<ChildStdout>>,
    /// The notifications received while waiting for a reply.
    pub notifications: Vec<Value>,
    is_stateless: bool,
    last_id: u64,
}

impl Client {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take().map(BufReader::new));
        Self { child, stdin, stdout, notifications: Vec::new(), is_stateless: false, last_id: 0 }
    }

    pub fn connect(command: &mut Command) -> Self {
        let mut client = Self::spawn(command);
        client.start_session("2025-06-18");
        client
    }

    /// Returns the reply to `initialize`, or in the stateless revision to `server/discover`.
    pub fn start_session(&mut self, revision: &str) -> Value {
        self.is_stateless = revision == STATELESS;
        if self.is_stateless {
            return self.request("server/discover", json!({}));
        }
        let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": build_client_info()});
        let reply = self.request("initialize", params);
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        reply
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().expect("input is open").write_all(bytes).expect("the server reads");
    }

    pub fn send(&mut self, message: &Value) {
        self.send_raw(format!("{message}\n").as_bytes());
    }

    /// Sends a request and returns its id.
    pub fn send_request(&mut self, method: &str, mut params: Value) -> u64 {
        if self.is_stateless {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = STATELESS.into();
            meta["io.modelcontextprotocol/clientInfo"] = build_client_info();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.last_id += 1;
        self.send(&build_request(self.last_id, method, params));
        self.last_id
    }

    pub fn send_tool_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send_request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// `None` once the server has closed its output.
    pub fn receive_line(&mut self) -> Option<String> {
        let mut line = String::new();
        let byte_count = self.stdout.as_mut().expect("output is open").read_line(&mut line).expect("UTF-8");
        (byte_count > 0).then_some(line)
    }

    pub fn receive(&mut self) -> Option<Value> {
        Some(serde_json::from_str(&self.receive_line()?).expect("stdout carries only JSON"))
    }

    /// The next message that is not a notification.
    pub fn receive_reply(&mut self) -> Value {
        loop {
            match self.receive().expect("the server answers") {
                message if message.get("method").is_some() => self.notifications.push(message),
                reply => return reply,
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let reply = self.receive_reply();
        assert_eq!(reply["id"], id, "{reply}");
        reply
    }

    /// Calls `tool` and returns the complete JSON-RPC reply.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn list_tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({}))["result"]["tools"].take()).expect("a list")
    }

    /// Closes stdin, and returns the remaining messages and the exit status.
    pub fn close(&mut self) -> (Vec<Value>, ExitStatus) {
        self.stdin = None;
        (std::iter::from_fn(|| self.receive()).collect(), self.child.wait().expect("a child"))
    }

    /// A number from one of Linux's `/proc/PID` tables, such as `VmHWM` in `status`.
    pub fn read_proc_value(&self, table: &str, key: &str) -> u64 {
        let text = std::fs::read_to_string(format!("/proc/{}/{table}", self.child.id())).expect("Linux's /proc");
        let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')?.split_whitespace().next());
        value.and_then(|value| value.parse().ok()).expect("a known key")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn build_request(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

pub fn build_cancellation(id: u64) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

/// The text blocks of a reply, or its JSON-RPC error message.
pub fn extract_text(reply: &Value) -> String {
    let blocks = reply["result"]["content"].as_array().into_iter().flatten().map(|block| &block["text"]);
    blocks.chain([&reply["error"]["message"]]).filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}

fn build_client_info() -> Value {
    json!({"name": "harness", "version": "1"})
}
