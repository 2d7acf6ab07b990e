//! Stdout, and the requests that still need a reply.
//!
//! Writes block. A client that stops reading therefore stops the server from accepting requests, which bounds memory.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use tracing::{info, warn};

use super::error::ProtocolError;

#[derive(Default)]
pub struct Output {
    pending_requests: Mutex<HashMap<RequestId, PendingRequest>>,
    request_answered: Condvar,
}

pub struct PendingRequest {
    pub batch: Option<Arc<Batch>>,
    pub is_cancellable: bool,
}

/// The replies to one JSON-RPC batch. They are written together when the last reference is dropped.
#[derive(Default)]
pub struct Batch(Mutex<Vec<String>>);

impl Drop for Batch {
    fn drop(&mut self) {
        let replies = self.0.get_mut();
        if !replies.is_empty() {
            write_line(format!("[{}]", replies.join(",")));
        }
    }
}

impl Output {
    pub fn register_request(&self, id: RequestId, request: PendingRequest) -> Result<(), ProtocolError> {
        match self.pending_requests.lock().entry(id) {
            Entry::Occupied(_) => Err(ProtocolError::DuplicateId),
            Entry::Vacant(entry) => {
                entry.insert(request);
                Ok(())
            }
        }
    }

    /// Suppresses the reply to a request. Returns false if `id` is not a pending, cancellable request.
    pub fn cancel_request(&self, id: &RequestId) -> bool {
        let mut pending_requests = self.pending_requests.lock();
        if !pending_requests.get(id).is_some_and(|request| request.is_cancellable) {
            return false;
        }
        let request = pending_requests.remove(id);
        // Dropping the request can write its batch, which must not block while the lock is held.
        drop(pending_requests);
        drop(request);
        true
    }

    pub fn wait_until_pending_at_most(&self, max_count: usize) {
        self.request_answered.wait_while(&mut self.pending_requests.lock(), |requests| requests.len() > max_count);
    }

    pub fn send(&self, message: &ServerJsonRpcMessage) {
        let line = serde_json::to_string(message).expect("messages have string keys");
        let id = match message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(reply) => {
                warn!(id = ?reply.id, code = reply.error.code.0, "a request failed");
                reply.id.as_ref()
            }
            _ => None,
        };
        let Some(id) = id else { return write_line(line) };
        // Removed first, since a client may reuse the id as soon as it has the reply.
        let request = self.pending_requests.lock().remove(id);
        if let Some(PendingRequest { batch, .. }) = request {
            write_reply(line, batch.as_ref());
        }
        self.request_answered.notify_one();
    }
}

/// Writes `reply`, or adds it to its batch.
pub fn write_reply(reply: String, batch: Option<&Arc<Batch>>) {
    match batch {
        Some(batch) => batch.0.lock().push(reply),
        None => write_line(reply),
    }
}

fn write_line(mut line: String) {
    line.push('\n');
    let mut stdout = std::io::stdout().lock();
    if let Err(error) = stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush()) {
        info!(%error, "exiting, because the client has closed stdout");
        std::process::exit(0);
    }
}
