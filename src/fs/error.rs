//! Why a path could not be resolved, or a file could not be opened.

use crate::base::phrase::{join_truncated, quote};
use crate::base::{Error, ErrorCode};

/// A path that a caller sent names nothing that can be used. Each message is a sentence.
#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("No root directory is configured, so no path can be read. Start Lookout with a directory.")]
    NoRoots,
    #[error("The path {} is too long or contains a NUL character. Send one like \"notes.txt\".", quote(.input))]
    Invalid { input: String },
    #[error("The path {} is outside the allowed directories.", quote(.input))]
    OutsideRoots { input: String },
    #[error(
        "The path {} is ambiguous: it matches {}. Call again with one of them.",
        quote(.input),
        join_truncated(.candidates.iter().map(|path| quote(path)), 10, .candidates.len())
    )]
    Ambiguous { input: String, candidates: Vec<String> },
    #[error("The path is a URL, not a file path.")]
    IsUrl,
    /// `similar_paths` are in the last directory that exists.
    #[error("The path {} does not exist.", quote(.input))]
    NotFound { input: String, similar_paths: Vec<String> },
    #[error("Cannot open the path {} because {source}.", quote(.input))]
    Inaccessible { input: String, source: Error },
}

/// The content of a resolved path is not available. Each message is a sentence.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{path} is a directory, not a file.")]
    IsDirectory { path: String },
    #[error("{path} is a broken symbolic link.")]
    BrokenLink { path: String },
    #[error("{path} is a pipe, socket or device. Only regular files are read.")]
    SpecialFile { path: String },
    #[error("Cannot read {path} because {source}.")]
    Read { path: String, source: Error },
}

/// Why one entry is not examined. Each message is a clause that follows "because".
#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error("it is private: files that may hold passwords or keys are never read")]
    Private,
    #[error("its stored form has a private attachment or a secret, which only its decoded text can leave out")]
    PrivateInRawMail,
    #[error("it is not a regular file")]
    NotRegularFile,
    #[error("it is a cloud placeholder that is not downloaded")]
    CloudPlaceholder,
    #[error("it is more than {max_depth} directories deep")]
    TooDeep { max_depth: usize },
    #[error("it is nested in more than {max_depth} documents")]
    AttachmentTooDeep { max_depth: usize },
    #[error("its drive is not responding; try again later")]
    StalledRoot,
    #[error("it passes through a broken symbolic link")]
    BrokenLinkInPath,
    #[error("its counterpart could not be opened")]
    CounterpartUnavailable,
}

/// Why a configured root is unavailable at start-up.
#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a directory")]
    NotDirectory,
    #[error("its drive did not respond within {seconds} seconds")]
    Timeout { seconds: u64 },
}

/// Each message is a sentence.
#[derive(Debug, thiserror::Error)]
pub enum GlobError {
    #[error("The glob is longer than {max_bytes} bytes. Send a shorter one.")]
    TooLong { max_bytes: usize },
    #[error("The glob {} has a \"!\" inside a list of globs. Send one, like \"*.js\" or \"!*.{{map,lock}}\".", quote(.glob))]
    ExclusionInList { glob: String },
    #[error("The glob {} has regex syntax. Send one like \"!*.txt\".", quote(.glob))]
    ExcludedRegex { glob: String },
    #[error("The glob {} is not valid: {source}. Send one like \"*.txt\" or \"src/**/*.{{js,ts}}\".", quote(.glob))]
    Invalid { glob: String, source: GlobSyntaxError },
}

#[derive(Debug, thiserror::Error)]
pub enum GlobSyntaxError {
    #[error("{}", .0.kind())]
    Parse(#[from] globset::Error),
    #[error("it is too complex")]
    TooComplex(#[from] regex::Error),
}

impl From<PathError> for Error {
    fn from(error: PathError) -> Self {
        let code = match &error {
            PathError::NoRoots | PathError::OutsideRoots { .. } => ErrorCode::OutsideRoots,
            PathError::Invalid { .. } | PathError::IsUrl => ErrorCode::InvalidArgument,
            PathError::Ambiguous { .. } => ErrorCode::Ambiguous,
            PathError::NotFound { .. } => ErrorCode::NotFound,
            PathError::Inaccessible { source, .. } => source.code,
        };
        Self::from_source(code, error)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let code = match &error {
            FileError::IsDirectory { .. } => ErrorCode::InvalidArgument,
            FileError::BrokenLink { .. } => ErrorCode::NotFound,
            FileError::SpecialFile { .. } => ErrorCode::Unsupported,
            FileError::Read { source, .. } => source.code,
        };
        Self::from_source(code, error)
    }
}

impl From<AccessError> for Error {
    fn from(error: AccessError) -> Self {
        let code = match error {
            AccessError::Private | AccessError::PrivateInRawMail => ErrorCode::Private,
            AccessError::NotRegularFile | AccessError::CloudPlaceholder | AccessError::CounterpartUnavailable => {
                ErrorCode::Unsupported
            }
            AccessError::TooDeep { .. } | AccessError::AttachmentTooDeep { .. } => ErrorCode::TooLarge,
            AccessError::StalledRoot => ErrorCode::Busy,
            AccessError::BrokenLinkInPath => ErrorCode::NotFound,
        };
        Self::from_source(code, error)
    }
}

impl From<GlobError> for Error {
    fn from(error: GlobError) -> Self {
        let is_too_long = matches!(error, GlobError::TooLong { .. });
        Self::from_source(if is_too_long { ErrorCode::TooLarge } else { ErrorCode::InvalidArgument }, error)
    }
}
