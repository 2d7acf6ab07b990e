//! Why some bytes have no usable text. Each message is a clause that follows "because".

use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error("it is a binary file{} of {}, not text", .mime.map(|mime| format!(" ({mime})")).unwrap_or_default(), format_size(*.size))]
    Binary { mime: Option<&'static str>, size: u64 },
    #[error("it is UTF-32 text, which is not supported unless it is saved as UTF-8")]
    Utf32,
    #[error("it has a line longer than {}", format_size(*.max_bytes))]
    LineTooLong { max_bytes: u64 },
    #[error("it has more than {} of text", format_size(*.max_bytes))]
    TextTooLarge { max_bytes: u64 },
    #[error("it inflates to more than {}", format_size(*.max_bytes))]
    InflationLimit { max_bytes: u64 },
    #[error("Lookout's parser process did not start ({0})")]
    WorkerSpawn(#[source] std::io::Error),
}

impl From<ContentError> for Error {
    fn from(error: ContentError) -> Self {
        let code = match error {
            ContentError::Binary { .. } | ContentError::Utf32 => ErrorCode::Unsupported,
            ContentError::LineTooLong { .. }
            | ContentError::TextTooLarge { .. }
            | ContentError::InflationLimit { .. } => ErrorCode::TooLarge,
            ContentError::WorkerSpawn(_) => ErrorCode::Internal,
        };
        Self::from_source(code, error)
    }
}
