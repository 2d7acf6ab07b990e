//! Decodes the plain text and HTML inside mail, notebooks and books.

use encoding_rs::UTF_8;

use super::error::{DocumentError, Result};
use crate::base::Deadline;
use crate::content::detect_encoding;
use crate::html::{self, Syntax};

/// For text that declares no usable encoding. A byte order mark takes precedence over detection.
pub fn decode_undeclared(bytes: &[u8]) -> String {
    detect_encoding(bytes).unwrap_or(UTF_8).decode(bytes).0.into_owned()
}

/// All visible content as Markdown. `heading_offset` is added to the level of each heading.
pub fn convert_html(html: &str, syntax: Syntax, heading_offset: usize) -> Result<String> {
    html::convert_document(html, syntax, heading_offset, &create_deadline()).map_err(DocumentError::from)
}

/// The timeout of a parser is enforced on its process.
pub fn create_deadline() -> Deadline {
    Deadline::unbounded(Default::default())
}

impl From<html::HtmlError> for DocumentError {
    fn from(error: html::HtmlError) -> Self {
        Self::HtmlLimit { clause: error.to_string() }
    }
}
