//! Why columns cannot be read. Each message is a clause that follows "because".

use crate::base::{Error, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    /// A later pass over the table did not find what the first one did.
    #[error("it changed while it was being read")]
    TableChanged,
}

impl From<ColumnError> for Error {
    fn from(error: ColumnError) -> Self {
        Self::from_source(ErrorCode::Incomplete, error)
    }
}
