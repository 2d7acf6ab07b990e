//! Why a page could not be converted.

use crate::base::deadline::timeout_error;
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

pub type Result<T, E = HtmlError> = std::result::Result<T, E>;

/// Each message is a clause that follows "because".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HtmlError {
    #[error("its HTML has more than {max_count} nodes")]
    TooManyNodes { max_count: usize },
    #[error("its HTML nests more than {max_depth} deep")]
    TooDeep { max_depth: usize },
    #[error("one of its HTML tags has more than {max_count} attributes")]
    TooManyTagAttributes { max_count: usize },
    #[error("its HTML has more than {max_count} attributes")]
    TooManyAttributes { max_count: usize },
    #[error("its HTML attributes exceed {}", format_bytes(.max_bytes))]
    AttributesTooLarge { max_bytes: usize },
    #[error("its CSS selectors exceed {}", format_bytes(.max_bytes))]
    SelectorsTooLarge { max_bytes: usize },
    #[error("matching its CSS selectors takes more than {max_count} steps")]
    TooManyMatchSteps { max_count: usize },
    #[error("its Markdown would exceed {}", format_bytes(.max_bytes))]
    MarkdownTooLarge { max_bytes: usize },
    #[error("its links would exceed {}", format_bytes(.max_bytes))]
    LinksTooLarge { max_bytes: usize },
    #[error("the deadline expired or the call was cancelled")]
    Timeout,
}

fn format_bytes(byte_count: &usize) -> String {
    format_size(*byte_count as u64)
}

impl HtmlError {
    /// Whether the limit that was exceeded grows with the share of the conversion budget.
    pub(super) fn depends_on_budget(&self) -> bool {
        !matches!(
            self,
            Self::TooDeep { .. } | Self::TooManyTagAttributes { .. } | Self::TooManyMatchSteps { .. } | Self::Timeout
        )
    }
}

impl From<HtmlError> for Error {
    fn from(error: HtmlError) -> Self {
        match error {
            HtmlError::Timeout => timeout_error(),
            _ => Self::from_source(ErrorCode::TooLarge, error),
        }
    }
}
