//! Why an address cannot be parsed, a database cannot be used, or a log cannot be counted.

use std::io;
use std::net::Ipv4Addr;
use std::num::ParseIntError;
use std::path::PathBuf;

use maxminddb::MaxMindDbError;

use crate::base::phrase::quote;
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

/// Each message is a sentence, except as marked.
#[derive(Debug, thiserror::Error)]
pub enum GeoIpError {
    #[error("Cannot use the GeoIP database {} because {source}. Replace or remove it, and try again.", .path.display())]
    Database { path: PathBuf, source: DatabaseError },
    #[error("The GeoIP directory {} holds no .mmdb file. Add one, or remove it from databases or --geoip-db.", .path.display())]
    EmptyDirectory { path: PathBuf },
    #[error("No installed GeoIP database has cities. Run `lookout geoip update` in a terminal to add one.")]
    CitiesNotInstalled,
    #[error(
        "No installed GeoIP database has network owners (ASNs). Run `lookout geoip update` in a terminal to add one."
    )]
    OwnersNotInstalled,
    #[error("{} is not a valid IP address, because {source}. Send one like \"8.8.8.8\".", quote(.input))]
    InvalidAddress { input: String, source: AddressError },
    #[error("The network {} is not valid, because {source}. Send one like \"10.0.0.0/8\".", quote(.input))]
    InvalidNetwork { input: String, source: AddressError },
    #[error(
        "The country {} is not known. Send a code or a name, like {{\"country\": \"{nearest_name}\"}}.",
        quote(.input)
    )]
    UnknownCountry { input: String, nearest_name: &'static str },
    #[error(
        "{path} has no line in access-log format, so status cannot apply. Leave status out, and use contains to pick \
         lines by their text."
    )]
    NotAccessLog { path: String },
    #[error("{path} has no line in access-log format, so group_by {key} cannot apply. Use ip, country, hour or day.")]
    NoRequestsToGroup { path: String, key: &'static str },
    #[error("group_by {key} needs a log. Send one as path.")]
    GroupingNeedsLog { key: &'static str },
    #[error(
        "start_time {start} is not before end_time {end}, which is exclusive. For one day, send the next as end_time."
    )]
    EmptyTimeRange { start: String, end: String },
    #[error("Cannot look up all the addresses because {0}.")]
    LookupInterrupted(#[source] Error),
    /// A clause about the argument, which the argument parser completes.
    #[error("give a status such as \"404\", or a class such as \"5xx\"")]
    InvalidStatus,
    /// A clause about one log, which follows "because".
    #[error("it has more than {max_count} different addresses; narrow it with status or contains")]
    TooManyAddresses { max_count: usize },
    /// A clause about one log, which follows "because".
    #[error("it has more than {max_count} different pairs of group and address; narrow it with status or start_time")]
    TooManyGroups { max_count: usize },
}

/// Each message is a clause that follows "because".
#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("it does not exist")]
    NotFound(#[source] io::Error),
    #[error("{0}")]
    Read(#[source] Error),
    /// It is not a regular file, or its size before or after decompression exceeds `max_bytes`.
    #[error("it is not a file of at most {}", format_size(*.max_bytes))]
    UnsupportedFile { max_bytes: u64 },
    #[error("it changed while it was being read")]
    ChangedDuringRead,
    #[error("it is damaged, or not in the MaxMind DB format")]
    Damaged(#[from] MaxMindDbError),
    #[error("it holds no countries or networks")]
    NoUsableRecords,
}

/// Each message is a clause that follows "because".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AddressError {
    #[error("it is a URL")]
    IsUrl,
    #[error("an IPv6 address may have \"::\" only once")]
    RepeatedDoubleColon,
    #[error("an IPv6 address has 8 groups of up to 4 hex digits, or fewer with \"::\"")]
    InvalidIpv6Groups,
    #[error("it is neither 4 numbers with dots nor hex groups with colons")]
    UnknownNotation,
    #[error("an IPv4 address has 4 numbers and this has {octet_count}")]
    WrongOctetCount { octet_count: usize },
    #[error(
        "leading zeros are ambiguous: read as decimal it is {}, and as octal {}",
        format_interpretation(.decimal),
        format_interpretation(.octal)
    )]
    LeadingZeros { decimal: Option<Ipv4Addr>, octal: Option<Ipv4Addr> },
    #[error("{octet} is more than 255")]
    OctetTooLarge { octet: String },
    #[error("its port is not a number from 0 to 65535")]
    InvalidPort(#[source] ParseIntError),
    #[error("the prefix length after the slash must be from 0 to {max_length}")]
    InvalidPrefixLength { max_length: u8 },
}

fn format_interpretation(address: &Option<Ipv4Addr>) -> String {
    address.map_or("no address".into(), |address| address.to_string())
}

impl DatabaseError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotFound(_) => ErrorCode::NotFound,
            Self::Read(source) => source.code,
            Self::ChangedDuringRead => ErrorCode::Busy,
            Self::UnsupportedFile { .. } | Self::Damaged(_) | Self::NoUsableRecords => ErrorCode::Unsupported,
        }
    }
}

impl From<io::Error> for DatabaseError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound(error),
            _ => Self::Read(error.into()),
        }
    }
}

impl From<DatabaseError> for Error {
    fn from(error: DatabaseError) -> Self {
        Self::from_source(error.code(), error)
    }
}

impl From<GeoIpError> for Error {
    fn from(error: GeoIpError) -> Self {
        use GeoIpError::*;
        let code = match &error {
            Database { source, .. } => source.code(),
            LookupInterrupted(source) => source.code,
            EmptyDirectory { .. } => ErrorCode::NotFound,
            CitiesNotInstalled | OwnersNotInstalled => ErrorCode::Unsupported,
            TooManyAddresses { .. } | TooManyGroups { .. } => ErrorCode::TooLarge,
            InvalidAddress { .. }
            | InvalidNetwork { .. }
            | UnknownCountry { .. }
            | NotAccessLog { .. }
            | NoRequestsToGroup { .. }
            | GroupingNeedsLog { .. }
            | EmptyTimeRange { .. }
            | InvalidStatus => ErrorCode::InvalidArgument,
        };
        Self::from_source(code, error)
    }
}
