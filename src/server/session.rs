//! The state of one connection: validates each message, and forwards it to rmcp or replies with an error.

use std::sync::Arc;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ProtocolVersion, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tracing::{debug, trace, warn};

use super::error::ProtocolError;
use super::output::{Batch, Output, PendingRequest, write_reply};
use super::request::{normalize_params, parse_request};

/// While more requests than this are pending, no input is read.
const MAX_PENDING_REQUESTS: usize = 1000;
const FIRST_REVISION_WITHOUT_BATCHES: &str = "2025-06-18";
/// JSON-RPC writes an unknown id as null. From this revision on, MCP omits it.
const FIRST_REVISION_WITHOUT_NULL_ID: &str = "2025-11-25";

#[derive(Deserialize)]
struct MessageId {
    id: RequestId,
}

pub struct Session {
    sender: UnboundedSender<ClientJsonRpcMessage>,
    output: Arc<Output>,
    /// The protocol revision in use, once a request has named one.
    revision: Option<String>,
    has_handshake: bool,
}

impl Session {
    pub fn new(sender: UnboundedSender<ClientJsonRpcMessage>, output: Arc<Output>) -> Self {
        Self { sender, output, revision: None, has_handshake: false }
    }

    /// Waits until every request is answered, and then closes the channel, which stops rmcp.
    pub fn finish(self) {
        self.output.wait_until_pending_at_most(0);
    }

    pub fn handle_line(&mut self, line: &[u8]) {
        if line.is_empty() {
            return;
        }
        match serde_json::from_slice(line) {
            Err(error) if let Ok(MessageId { id }) = serde_json::from_slice(line) => {
                self.reject(Some(id), &ProtocolError::UnrepresentableValue(error), None);
            }
            Err(error) => self.reject(None, &ProtocolError::InvalidJson(error), None),
            Ok(Value::Array(_)) if self.is_revision_at_least(FIRST_REVISION_WITHOUT_BATCHES) => {
                self.reject(None, &ProtocolError::BatchUnsupported, None);
            }
            Ok(Value::Array(messages)) if !messages.is_empty() => {
                let batch = Arc::default();
                for message in messages {
                    self.handle_message(message, Some(&batch));
                }
            }
            Ok(message) => self.handle_message(message, None),
        }
    }

    pub fn reject(&self, id: Option<RequestId>, error: &ProtocolError, batch: Option<&Arc<Batch>>) {
        let code = error.get_code().0;
        warn!(?id, code, kind = error.get_kind(), "rejected a message");
        let mut reply = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": error.to_string()}});
        if id.is_none() && self.is_revision_at_least(FIRST_REVISION_WITHOUT_NULL_ID) {
            reply.as_object_mut().expect("the reply is an object").shift_remove("id");
        }
        write_reply(reply.to_string(), batch);
    }

    fn handle_message(&mut self, mut message: Value, batch: Option<&Arc<Batch>>) {
        let id = RequestId::deserialize(&message["id"]).ok();
        let is_id_valid = id.is_some() || message.get("id").is_none();
        let method = match message["method"].as_str() {
            Some(method) if is_id_valid && message["jsonrpc"] == "2.0" => method.to_owned(),
            // The server sends no requests, and answering a stray response could start an endless exchange.
            _ if message.get("result").is_some() || message.get("error").is_some() => {
                return debug!(?id, "ignored a response");
            }
            _ => return self.reject(id, &ProtocolError::InvalidEnvelope, batch),
        };
        normalize_params(&mut message);
        let Some(id) = id else { return self.handle_notification(&method, message) };
        if let Err(error) = self.handle_request(&id, &method, message, batch) {
            self.reject(Some(id), &error, batch);
        }
        self.output.wait_until_pending_at_most(MAX_PENDING_REQUESTS);
    }

    fn handle_request(
        &mut self,
        id: &RequestId,
        method: &str,
        message: Value,
        batch: Option<&Arc<Batch>>,
    ) -> Result<(), ProtocolError> {
        let revision = self.negotiate_revision(method, &message["params"]);
        let request = parse_request(method, message)?;
        trace!(?id, method, "received a request");
        if revision.is_some() {
            self.has_handshake = method == "initialize";
            if revision != self.revision {
                debug!(revision, has_handshake = self.has_handshake, "set the protocol revision");
                self.revision = revision;
            }
        } else if !self.has_handshake && method != "ping" {
            return Err(ProtocolError::NotInitialized);
        }
        let pending_request = PendingRequest { batch: batch.cloned(), is_cancellable: method == "tools/call" };
        self.output.register_request(id.clone(), pending_request)?;
        let _ = self.sender.send(ClientJsonRpcMessage::request(request, id.clone()));
        Ok(())
    }

    /// Every notification but a cancellation is ignored.
    fn handle_notification(&self, method: &str, message: Value) {
        if method == "notifications/cancelled"
            && let Ok(id) = RequestId::deserialize(&message["params"]["requestId"])
            && let Ok(cancellation) = serde_json::from_value(message)
            && self.output.cancel_request(&id)
        {
            debug!(?id, "the client cancelled a request");
            let notification = ClientNotification::CancelledNotification(cancellation);
            let _ = self.sender.send(ClientJsonRpcMessage::notification(notification));
        }
    }

    /// The revision that a request selects, if any. After a handshake, only another handshake changes it.
    fn negotiate_revision(&self, method: &str, params: &Value) -> Option<String> {
        let requested = match method {
            "initialize" => params["protocolVersion"].as_str()?,
            _ if self.has_handshake => return None,
            _ => params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str()?,
        };
        let is_known = ProtocolVersion::KNOWN_VERSIONS.iter().any(|known| known.as_str() == requested);
        Some(if is_known { requested } else { ProtocolVersion::LATEST.as_str() }.into())
    }

    fn is_revision_at_least(&self, revision: &str) -> bool {
        self.revision.as_deref() >= Some(revision)
    }
}
