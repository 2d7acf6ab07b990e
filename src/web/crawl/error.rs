//! Errors of the crawl store and of a crawl. Each message is a complete sentence.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode as SqliteErrorCode;

use crate::base::phrase::{join_with_and, quote, truncate_chars};
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};
use crate::web::error::RequestError;

/// Maximum length of a URL in a message.
const MAX_URL_CHARS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "The crawl store could not be created in {}: {source}. Use --data-dir to name another directory.",
        .directory.display()
    )]
    Create { directory: PathBuf, source: io::Error },
    #[error("A lock file could not be written in {}: {source}.", .directory.display())]
    Lock { directory: PathBuf, source: io::Error },
    #[error(
        "The crawl store {} has format {format}, from a newer Lookout than this one; upgrade to use it. It was not \
         modified.",
        .path.display()
    )]
    NewerFormat { path: PathBuf, format: i64 },
    #[error("The crawl store {} is another program's database; move it away. It was not modified.", .path.display())]
    ForeignDatabase { path: PathBuf },
    #[error("The crawl store {} is damaged. It was not modified; move it away to start a new one.", .path.display())]
    Damaged { path: PathBuf, source: Option<rusqlite::Error> },
    #[error("The crawl store {} is locked by another process.", .path.display())]
    Locked { path: PathBuf, source: rusqlite::Error },
    #[error("The crawl store {} is not writable.", .path.display())]
    NotWritable { path: PathBuf, source: rusqlite::Error },
    #[error("The crawl store {} could not be used because SQLite reported an error ({source}).", .path.display())]
    Sqlite { path: PathBuf, source: rusqlite::Error },
    #[error(
        "The crawl store has reached its limit of {}. Free space with `lookout crawls remove ID`, or raise \
         store_megabytes in tools.toml.",
        format_size(*.max_bytes)
    )]
    SizeLimit { max_bytes: u64 },
    #[error("Nothing has been crawled yet.")]
    NoCrawls,
    /// `newest` holds pairs of id and URL.
    #[error("No crawl has the id {}. The newest: {}.", quote(.id), format_crawls(.newest))]
    UnknownCrawl { id: String, newest: Vec<(String, String)> },
    #[error("The crawl {id} is running. Remove it when it has ended.")]
    CrawlRunning { id: String },
}

#[derive(Debug, thiserror::Error)]
pub enum CrawlError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("There is no data directory for crawls. Start Lookout with --data-dir.")]
    NoDataDirectory,
    #[error("This process is running {max_count} crawls already. Try again when one has ended.")]
    TooManyRunning { max_count: usize },
    #[error("The crawl's thread could not be started: {0}.")]
    Spawn(#[source] io::Error),
    #[error("Cannot crawl {} because {source}.", truncate_chars(.url, MAX_URL_CHARS))]
    Start { url: String, source: RequestError },
    #[error("Cannot fetch {} because {source}.", truncate_chars(.url, MAX_URL_CHARS))]
    Fetch { url: String, source: RequestError },
    #[error("The site may not be crawled while its robots.txt cannot be read: {0}.")]
    RobotsUnavailable(#[source] RequestError),
    #[error("The site's Retry-After header requests a delay of {seconds} seconds, and the limit is {max_seconds}.")]
    RetryAfterTooLong { seconds: u64, max_seconds: u64 },
    #[error("The crawl store holds an invalid URL: {0}.")]
    InvalidStoredUrl(#[from] url::ParseError),
    #[error("A fetch task of the crawler failed.")]
    Task(#[from] tokio::task::JoinError),
    #[error("The crawl was cancelled.")]
    Cancelled,
}

impl StoreError {
    pub(super) fn from_sqlite(path: PathBuf, source: rusqlite::Error) -> Self {
        match source.sqlite_error_code() {
            Some(SqliteErrorCode::DatabaseCorrupt | SqliteErrorCode::NotADatabase) => {
                Self::Damaged { path, source: Some(source) }
            }
            Some(SqliteErrorCode::DatabaseBusy | SqliteErrorCode::DatabaseLocked) => Self::Locked { path, source },
            Some(SqliteErrorCode::ReadOnly | SqliteErrorCode::CannotOpen | SqliteErrorCode::PermissionDenied) => {
                Self::NotWritable { path, source }
            }
            _ => Self::Sqlite { path, source },
        }
    }

    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Create { .. } | Self::Lock { .. } | Self::NotWritable { .. } => ErrorCode::PermissionDenied,
            Self::NewerFormat { .. } | Self::ForeignDatabase { .. } => ErrorCode::Unsupported,
            Self::Damaged { .. } | Self::Sqlite { .. } => ErrorCode::Internal,
            Self::Locked { .. } | Self::CrawlRunning { .. } => ErrorCode::Busy,
            Self::SizeLimit { .. } => ErrorCode::TooLarge,
            Self::NoCrawls | Self::UnknownCrawl { .. } => ErrorCode::NotFound,
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::from_source(error.code(), error)
    }
}

impl From<CrawlError> for Error {
    fn from(error: CrawlError) -> Self {
        use CrawlError::*;
        let code = match &error {
            Store(source) => source.code(),
            Start { source, .. } | Fetch { source, .. } | RobotsUnavailable(source) => source.code(),
            TooManyRunning { .. } | Spawn(_) | RetryAfterTooLong { .. } => ErrorCode::Busy,
            NoDataDirectory | InvalidStoredUrl(_) | Task(_) => ErrorCode::Internal,
            Cancelled => ErrorCode::Timeout,
        };
        Self::from_source(code, error)
    }
}

fn format_crawls(crawls: &[(String, String)]) -> String {
    join_with_and(crawls.iter().map(|(id, url)| format!("{id} ({})", truncate_chars(url, MAX_URL_CHARS))))
}
