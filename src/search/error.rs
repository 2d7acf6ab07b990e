//! Why a search cannot run.

use crate::base::phrase::quote;
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

/// Each message is a sentence, except as marked.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("The pattern is longer than {max_bytes} bytes. Search for a part of it.")]
    PatternTooLong { max_bytes: usize },
    #[error(
        "The pattern {} is not a valid regex: {reason}. Correct it, or leave regex out to search for it as plain text.",
        quote(.pattern)
    )]
    InvalidRegex { pattern: String, reason: String },
    #[error("The regex compiles to more than {}. Simplify it.", format_size(*.max_bytes as u64))]
    RegexTooLarge { max_bytes: usize },
    #[error("The query has more than {max_words} words. Send the main ones.")]
    TooManyWords { max_words: usize },
    #[error("The query {} has no words in it. Send words, like {{\"query\": \"warehouse lease\"}}.", quote(.query))]
    EmptyQuery { query: String },
    /// A clause about one file, which follows "because".
    #[error("the pattern can span any number of lines, and it has more than {} of text", format_size(*.max_bytes as u64))]
    MultilineWindowTooLarge { max_bytes: usize },
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        let is_invalid = matches!(error, SearchError::InvalidRegex { .. } | SearchError::EmptyQuery { .. });
        Self::from_source(if is_invalid { ErrorCode::InvalidArgument } else { ErrorCode::TooLarge }, error)
    }
}
