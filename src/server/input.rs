//! Splits stdin into lines of bounded length.

use std::io::{BufRead, Read};

use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::Value;
use tracing::{debug, warn};

use super::error::ProtocolError;
use super::session::Session;

/// A longer line gets an error reply and is skipped.
const MAX_LINE_BYTES: usize = 4_000_000;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Passes each line to `session`, and ends the session when stdin has ended.
pub fn read_stdin(mut session: Session) {
    let mut stdin = std::io::stdin().lock();
    let mut line = Vec::new();
    loop {
        line.clear();
        match (&mut stdin).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => break debug!("stdin ended"),
            Err(error) => break warn!(%error, "reading stdin failed"),
            Ok(_) => {}
        }
        if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            session.reject(find_id_in_prefix(&line), &ProtocolError::LineTooLong { max_bytes: MAX_LINE_BYTES }, None);
            let _ = stdin.skip_until(b'\n');
        } else {
            session.handle_line(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line).trim_ascii());
        }
    }
    session.finish();
}

/// The id of a truncated request, if it precedes `params`. Without it, the client would wait for a reply forever.
fn find_id_in_prefix(prefix: &[u8]) -> Option<RequestId> {
    let params_offset = memchr::memmem::find(prefix, b"\"params\"")?;
    let envelope: Value = serde_json::from_slice(&[&prefix[..params_offset], b"\"params\":0}"].concat()).ok()?;
    RequestId::deserialize(envelope.get("id")?).ok()
}
