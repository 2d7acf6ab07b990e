//! Converts the JSON of one request to rmcp's type.

use rmcp::model::ClientRequest;
use serde_json::{Value, json};

use super::error::ProtocolError;

/// Selects the type by `method`. rmcp would try each type in turn, which is slow and loses the cause of a failure.
pub fn parse_request(method: &str, message: Value) -> Result<ClientRequest, ProtocolError> {
    let request = match method {
        "tools/call" => serde_json::from_value(message).map(ClientRequest::CallToolRequest),
        "tools/list" => serde_json::from_value(message).map(ClientRequest::ListToolsRequest),
        "initialize" => serde_json::from_value(message).map(ClientRequest::InitializeRequest),
        "server/discover" => serde_json::from_value(message).map(ClientRequest::DiscoverRequest),
        "ping" => serde_json::from_value(message).map(ClientRequest::PingRequest),
        _ => return Err(ProtocolError::UnknownMethod { method: method.into() }),
    };
    request.map_err(|source| ProtocolError::InvalidParams { method: method.into(), source })
}

/// Clients send null for absent `params` or `arguments`, and some forward a model's arguments as a JSON string.
pub fn normalize_params(message: &mut Value) {
    if let Some(arguments) = message.pointer_mut("/params/arguments") {
        match arguments {
            Value::Null => *arguments = json!({}),
            Value::String(text) if let Ok(object @ Value::Object(_)) = serde_json::from_str(text) => {
                *arguments = object
            }
            _ => {}
        }
    }
    if let Value::Object(fields) = message
        && fields.get("params") == Some(&Value::Null)
    {
        fields.shift_remove("params");
    }
}
