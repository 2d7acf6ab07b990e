//! Why a command fails, and its exit status.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::config::ConfigError;

/// The exit status for invalid arguments or configuration. clap uses the same.
pub const EXIT_USAGE: u8 = 2;
/// The exit status of `call` for a partial result.
pub const EXIT_PARTIAL: u8 = 3;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// `message` is the dispatcher's, which MCP clients also receive.
    #[error("{message}")]
    UnknownTool { message: String },
    #[error("the argument {argument:?} is not KEY=VALUE, such as path=notes.txt or url=https://example.com")]
    InvalidToolArgument { argument: String },
    #[error("there is no home directory; name a path with {option}")]
    PathRequired { option: &'static str },
    #[error("name a directory that {client_title} may read, as in `lookout install {client_name} ~/Documents`")]
    RootRequired { client_name: &'static str, client_title: &'static str },
    #[error("the root {} is not a directory", path.display())]
    RootNotDirectory { path: PathBuf },
    #[error("--geoip-db {} does not exist", path.display())]
    DatabaseNotFound { path: PathBuf },
    #[error("the path {} is not valid Unicode, which a client's configuration requires", path.display())]
    NonUnicodePath { path: PathBuf },

    #[error(transparent)]
    Tool(#[from] crate::base::Error),
    #[error("could not start: {0}")]
    Startup(#[source] io::Error),
    #[error("the path of this executable is unknown: {0}")]
    ExecutablePath(#[source] io::Error),
    #[error("there is no home directory, so the configuration file of {client_title} cannot be located")]
    ClientFileUnknown { client_title: &'static str },
    #[error("{} was left as it is: {source}", path.display())]
    ClientFile { path: PathBuf, source: ClientFileError },
    #[error("{} already exists, and was left as it is", path.display())]
    FileExists { path: PathBuf },
    #[error("could not create {}: {source}", path.display())]
    Create { path: PathBuf, source: io::Error },
}

impl CliError {
    pub fn get_exit_code(&self) -> ExitCode {
        match self {
            Self::Config(_)
            | Self::UnknownTool { .. }
            | Self::InvalidToolArgument { .. }
            | Self::PathRequired { .. }
            | Self::RootRequired { .. }
            | Self::RootNotDirectory { .. }
            | Self::DatabaseNotFound { .. }
            | Self::NonUnicodePath { .. } => ExitCode::from(EXIT_USAGE),
            Self::Tool(_)
            | Self::Startup(_)
            | Self::ExecutablePath(_)
            | Self::ClientFileUnknown { .. }
            | Self::ClientFile { .. }
            | Self::FileExists { .. }
            | Self::Create { .. } => ExitCode::FAILURE,
        }
    }
}

/// Why a client's configuration file cannot be read or edited.
#[derive(Debug, thiserror::Error)]
pub enum ClientFileError {
    #[error("reading failed: {0}")]
    Read(#[source] io::Error),
    #[error("writing failed: {0}")]
    Write(#[source] io::Error),
    #[error("the encoding is not UTF-8")]
    Encoding(#[source] std::string::FromUtf8Error),
    #[error("invalid JSON: {0}")]
    InvalidJson(#[source] jsonc_parser::errors::ParseError),
    /// The full text of the source quotes the line, which may hold another server's token.
    #[error("invalid TOML: {}", .0.message())]
    InvalidToml(#[source] Box<toml_edit::TomlError>),
    #[error("the top-level value is not a JSON object")]
    RootNotObject,
    #[error("the value of {key:?} is not an object")]
    NotObject { key: &'static str },
    #[error("the value of {key:?} is not a table")]
    NotTable { key: &'static str },
}
