//! The error that crosses layers: a code for programs, a message, and the engine's typed error behind it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidArgument,
    NotFound,
    Ambiguous,
    OutsideRoots,
    Private,
    PermissionDenied,
    Unsupported,
    TooLarge,
    Blocked,
    Unreachable,
    HttpStatus,
    Timeout,
    Busy,
    Incomplete,
    Internal,
}

impl ErrorCode {
    /// For the tool layers. An engine returns a variant of its own error enum instead.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), source: None, hints: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    /// Pairs of a tool and a sentence that recommends it, best first.
    hints: Vec<(&'static str, String)>,
}

impl Error {
    /// Wraps an engine's error, whose `Display` is the message.
    pub fn from_source(code: ErrorCode, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { code, message: source.to_string(), source: Some(Arc::new(source)), hints: Vec::new() }
    }

    /// The engine's error, if it has this type.
    pub fn downcast_source<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.source.as_ref()?.downcast_ref()
    }

    /// Adds a recommendation that is shown only if `tool` is enabled.
    pub fn with_hint(mut self, tool: &'static str, sentence: impl Into<String>) -> Self {
        self.hints.push((tool, sentence.into()));
        self
    }

    /// Replaces the message with what `format_message` makes of it.
    pub fn with_context(mut self, format_message: impl FnOnce(&str) -> String) -> Self {
        self.message = format_message(&self.message);
        self
    }

    /// Appends the first hint whose tool is enabled, and drops the others.
    pub fn apply_hints(mut self, is_enabled: impl Fn(&str) -> bool) -> Self {
        if let Some((_, sentence)) = std::mem::take(&mut self.hints).into_iter().find(|(tool, _)| is_enabled(tool)) {
            self.message = format!("{} {sentence}", self.message);
        }
        self
    }

    /// Logs the code, the message, and the innermost cause, which the message often leaves out.
    pub fn log(&self, event: &'static str) {
        let chain = std::iter::successors(std::error::Error::source(self), |error| error.source());
        tracing::debug!(code = ?self.code, error = self.message, cause = chain.last().map(ToString::to_string), "{event}");
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Lets an [`Error`] pass through `Read` adapters unchanged.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// The message is a clause that follows "because".
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<Error>() {
            Ok(wrapped) => return wrapped,
            Err(error) => error,
        };
        let (code, message) = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => (ErrorCode::NotFound, "it no longer exists".into()),
            ErrorKind::PermissionDenied => {
                (ErrorCode::PermissionDenied, "the operating system denies read permission".into())
            }
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
                (ErrorCode::Unsupported, "it is damaged or truncated".into())
            }
            _ => (ErrorCode::Internal, format!("the system reported an error ({error})")),
        };
        Self { message, ..Self::from_source(code, error) }
    }
}
