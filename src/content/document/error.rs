//! Why a document has no text. Each message is a clause that follows "because".

use serde::{Deserialize, Serialize};

use crate::base::phrase::truncate_chars;
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

pub(super) type Result<T> = std::result::Result<T, DocumentError>;

/// Is sent from the worker, and cached with the document.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum DocumentError {
    #[error("it is encrypted with a password")]
    Encrypted,
    #[error("it is a damaged document ({detail})")]
    Damaged { detail: String },
    #[error("it is damaged or too complex: the parser crashed or reached a resource limit")]
    ParserCrashed,
    #[error("it is a document of Word 95 or older, which is not supported unless it is saved as .docx or PDF")]
    Word95,
    #[error(
        "it is a presentation of PowerPoint 95 or older, which is not supported unless it is saved as .pptx or PDF"
    )]
    PowerPoint95,
    #[error("it is an Apple iWork document, which is not supported unless it is exported")]
    IWork,
    #[error("it is a document in an unsupported format")]
    OtherFormat,
    #[error("it is a PDF with no text in it")]
    EmptyPdf,
    #[error("it is a scanned PDF, with pictures but no text")]
    ScannedPdf,
    #[error("it is a document of more than {}", format_size(*.max_bytes))]
    FileTooLarge { max_bytes: u64 },
    #[error("it has more than {} of text", format_size(*.max_bytes))]
    TextTooLarge { max_bytes: u64 },
    #[error("it inflates to more than {}", format_size(*.max_bytes))]
    InflationLimit { max_bytes: u64 },
    #[error("its XML nests more than {max_depth} deep")]
    XmlTooDeep { max_depth: usize },
    #[error("its repeated and merged cells expand to more than {max_cells} cells")]
    TooManyCells { max_cells: u64 },
    /// `clause` is the message of an `HtmlError`.
    #[error("{clause}")]
    HtmlLimit { clause: String },
}

impl DocumentError {
    /// Keeps the parser's message up to its first quotation, which could be file content.
    pub(super) fn from_parser(cause: impl std::fmt::Display) -> Self {
        let message = cause.to_string();
        let unquoted = message.split(['"', '`', '\'', '\n']).next().unwrap_or_default();
        Self::Damaged { detail: truncate_chars(unquoted.trim_end_matches([' ', ':', ',']), 120).into() }
    }
}

/// Parsers read from memory, so an I/O error is damage in the file.
impl From<std::io::Error> for DocumentError {
    fn from(error: std::io::Error) -> Self {
        Self::from_parser(error)
    }
}

impl From<DocumentError> for Error {
    fn from(error: DocumentError) -> Self {
        let code = match error {
            DocumentError::FileTooLarge { .. }
            | DocumentError::TextTooLarge { .. }
            | DocumentError::InflationLimit { .. }
            | DocumentError::XmlTooDeep { .. }
            | DocumentError::HtmlLimit { .. }
            | DocumentError::TooManyCells { .. } => ErrorCode::TooLarge,
            _ => ErrorCode::Unsupported,
        };
        Self::from_source(code, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parser_message_is_kept_without_quoted_content() {
        let error = DocumentError::from_parser("invalid cell value: \"salary 4000\" at row 2");
        assert!(matches!(error, DocumentError::Damaged { detail } if detail == "invalid cell value"));
    }
}
