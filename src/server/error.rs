//! Why a message is rejected before it reaches rmcp.

use rmcp::model::ErrorCode;

use crate::base::phrase::truncate_chars;
use crate::base::size::format_size;

/// The message goes to the client. It may quote the request, so the log gets only [`ProtocolError::get_kind`].
#[derive(Debug, thiserror::Error)]
pub enum ProtocolError {
    #[error("The request is longer than {}.", format_size(*max_bytes as u64))]
    LineTooLong { max_bytes: usize },
    #[error("The line is not valid JSON: {0}.")]
    InvalidJson(#[source] serde_json::Error),
    /// Valid by JSON's grammar, but with a value that no string or number can hold, such as a lone surrogate.
    #[error("The request cannot be read: {0}.")]
    UnrepresentableValue(#[source] serde_json::Error),
    #[error("This protocol revision has no batches. Send one message on each line.")]
    BatchUnsupported,
    #[error("A request needs \"jsonrpc\": \"2.0\", a method, and an id that is a string or an integer.")]
    InvalidEnvelope,
    #[error("There is no method {:?}.", truncate_chars(method, 100))]
    UnknownMethod { method: String },
    #[error("The params of {method} are malformed: {}.", truncate_chars(&source.to_string(), 200))]
    InvalidParams { method: String, source: serde_json::Error },
    #[error("Send initialize first, or name the protocol revision in the request's _meta.")]
    NotInitialized,
    #[error("A request with this id is still being answered.")]
    DuplicateId,
}

impl ProtocolError {
    pub fn get_code(&self) -> ErrorCode {
        match self {
            Self::InvalidJson(_) => ErrorCode::PARSE_ERROR,
            Self::UnknownMethod { .. } => ErrorCode::METHOD_NOT_FOUND,
            Self::UnrepresentableValue(_) | Self::InvalidParams { .. } | Self::NotInitialized => {
                ErrorCode::INVALID_PARAMS
            }
            Self::LineTooLong { .. } | Self::BatchUnsupported | Self::InvalidEnvelope | Self::DuplicateId => {
                ErrorCode::INVALID_REQUEST
            }
        }
    }

    pub fn get_kind(&self) -> &'static str {
        match self {
            Self::LineTooLong { .. } => "line_too_long",
            Self::InvalidJson(_) => "invalid_json",
            Self::UnrepresentableValue(_) => "unrepresentable_value",
            Self::BatchUnsupported => "batch_unsupported",
            Self::InvalidEnvelope => "invalid_envelope",
            Self::UnknownMethod { .. } => "unknown_method",
            Self::InvalidParams { .. } => "invalid_params",
            Self::NotInitialized => "not_initialized",
            Self::DuplicateId => "duplicate_id",
        }
    }
}
