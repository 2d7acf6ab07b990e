//! Why a request failed. Only a [`RemoteError`] or a status says anything about the site.
//!
//! Each message is a clause that follows "because".

use std::path::PathBuf;
use std::sync::Arc;

use rustls::CertificateError;

use super::policy::PolicyError;
use super::redirect::{MAX_REDIRECTS, Redirect};
use super::stage::Stage;
use crate::base::deadline::timeout_error;
use crate::base::phrase::{format_count, truncate_chars};
use crate::base::size::format_size;
use crate::base::{Error, ErrorCode};

/// Maximum length of a host or header value in a message.
const MAX_VALUE_CHARS: usize = 100;

/// Shared, because an error of the resolver is cloned out of the HTTP client's error chain.
pub type Source = Arc<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Local(#[from] LocalError),
    #[error("{source}")]
    Remote { source: RemoteError, redirects: Vec<Redirect> },
    #[error("its server answered with {}", format_status(*.0))]
    Status(u16),
}

/// A refusal, a limit, or a fault of this machine, its resolver or its proxy. The messages avoid words such as "down"
/// and "refused", which a model would repeat as a verdict on the site.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LocalError {
    #[error(transparent)]
    Policy(PolicyError),
    #[error(
        "the URL holds text from a file that was read, which must not leave this machine; to allow that for this \
         host, add it to trusted_hosts in tools.toml"
    )]
    FileTextInUrl,
    #[error("it redirects to {}, and {source}", truncate_chars(.origin, MAX_VALUE_CHARS))]
    AfterRedirect { origin: String, source: Box<LocalError> },
    #[error("the local DNS resolver gave no answer for {}", truncate_chars(.host, MAX_VALUE_CHARS))]
    Resolver { host: String },
    #[error("the local machine has no working network connection")]
    Network(#[source] Source),
    #[error("the local setting {setting} is not a valid http, https or socks proxy URL")]
    InvalidProxy { setting: &'static str },
    #[error("the locally configured proxy did not forward the request")]
    ProxyConnection(#[source] Source),
    #[error("the locally configured proxy returned HTTP {0}, which may be its own response")]
    ProxyStatus(u16),
    #[error("no response came through the locally configured proxy within {}", format_count(*.seconds, "second"))]
    ProxyTimeout { seconds: u64 },
    #[error("the local HTTP client could not be created; check the proxy setting")]
    ClientSetup(#[source] Source),
    #[error("the local ca_file {} is missing or holds no PEM certificate", .path.display())]
    CaFile { path: PathBuf, source: Option<Source> },
    #[error("the local machine has no usable certificate authorities")]
    TrustStore(#[source] rustls::Error),
    #[error("its response exceeds the local limit of {max_count} headers, or of their length")]
    TooManyHeaders { max_count: usize },
    #[error("its body exceeds the local limit of {}", format_size(*.max_bytes as u64))]
    BodyTooLarge { max_bytes: usize },
    #[error("its Content-Encoding is {:?}, which the request did not ask for", truncate_chars(.0, MAX_VALUE_CHARS))]
    UnsupportedEncoding(String),
    #[error("its Content-Type is {:?}, which is not text", truncate_chars(.0, MAX_VALUE_CHARS))]
    UnsupportedMediaType(String),
    #[error("{}", timeout_error())]
    DeadlineExpired,
    #[error("the local converter failed on it")]
    ConverterPanic(#[source] Source),
    /// The body could not be converted or written.
    #[error(transparent)]
    Content(Error),
}

/// A fault of the site.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RemoteError {
    #[error("there is no such host name")]
    UnknownHost,
    #[error("the connection was refused")]
    ConnectionRefused(#[source] Source),
    #[error("there is no route to its address")]
    NoRoute(#[source] Source),
    #[error("the connection timed out after {}", format_count(*.seconds, "second"))]
    ConnectTimeout { seconds: u64 },
    #[error("its certificate {}", describe_certificate_error(.0))]
    Certificate(CertificateError),
    #[error("it accepts only clients that have a certificate")]
    ClientCertificateRequired,
    #[error("the TLS handshake failed; it may support plain http only")]
    Handshake(#[source] Source),
    #[error("it closed the connection during the TLS handshake")]
    ClosedInHandshake(#[source] Source),
    #[error("it closed the connection without a valid response")]
    ConnectionClosed(#[source] Source),
    #[error("the request timed out after {} with no response", format_count(*.seconds, "second"))]
    ResponseTimeout { seconds: u64 },
    #[error("it stopped sending its body for {}", format_count(*.seconds, "second"))]
    BodyTimeout { seconds: u64 },
    #[error("it did not finish within {}", format_count(*.seconds, "second"))]
    DownloadTimeout { seconds: u64 },
    #[error("its body was cut short or damaged")]
    InvalidBody(#[source] Source),
    #[error("it redirects more than {MAX_REDIRECTS} times")]
    TooManyRedirects,
}

impl LocalError {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Policy(PolicyError::UrlTooLong) | Self::TooManyHeaders { .. } | Self::BodyTooLarge { .. } => {
                ErrorCode::TooLarge
            }
            Self::Policy(_) | Self::FileTextInUrl => ErrorCode::Blocked,
            Self::AfterRedirect { source, .. } => source.code(),
            Self::ProxyStatus(403) => ErrorCode::HttpStatus,
            Self::ProxyTimeout { .. } | Self::DeadlineExpired => ErrorCode::Timeout,
            Self::UnsupportedEncoding(_) | Self::UnsupportedMediaType(_) => ErrorCode::Unsupported,
            Self::Content(error) => error.code,
            Self::Resolver { .. }
            | Self::Network(_)
            | Self::InvalidProxy { .. }
            | Self::ProxyConnection(_)
            | Self::ProxyStatus(_)
            | Self::ClientSetup(_)
            | Self::CaFile { .. }
            | Self::ConverterPanic(_)
            | Self::TrustStore(_) => ErrorCode::Internal,
        }
    }
}

impl RemoteError {
    pub fn stage(&self) -> Stage {
        match self {
            Self::UnknownHost => Stage::Dns,
            Self::ConnectionRefused(_) | Self::NoRoute(_) | Self::ConnectTimeout { .. } => Stage::Connect,
            Self::Certificate(_)
            | Self::ClientCertificateRequired
            | Self::Handshake(_)
            | Self::ClosedInHandshake(_) => Stage::Tls,
            Self::ConnectionClosed(_)
            | Self::ResponseTimeout { .. }
            | Self::BodyTimeout { .. }
            | Self::DownloadTimeout { .. }
            | Self::InvalidBody(_)
            | Self::TooManyRedirects => Stage::Response,
        }
    }
}

impl RequestError {
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Local(error) => error.code(),
            Self::Remote { .. } => ErrorCode::Unreachable,
            Self::Status(_) => ErrorCode::HttpStatus,
        }
    }
}

impl From<RemoteError> for RequestError {
    fn from(source: RemoteError) -> Self {
        Self::Remote { source, redirects: Vec::new() }
    }
}

impl From<PolicyError> for RequestError {
    fn from(error: PolicyError) -> Self {
        LocalError::Policy(error).into()
    }
}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Local(LocalError::Content(error)) => error,
            error => Self::from_source(error.code(), error),
        }
    }
}

fn describe_certificate_error(error: &CertificateError) -> &'static str {
    match error {
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => "has expired",
        CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => "is not valid yet",
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => "is for another name",
        CertificateError::Revoked => "was revoked",
        CertificateError::Other(_) => "is not of a kind that this machine trusts for a site",
        _ => "is not from an authority that this machine trusts",
    }
}

/// "HTTP 404 Not Found".
pub fn format_status(status: u16) -> String {
    match http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason()) {
        Some(reason) => format!("HTTP {status} {reason}"),
        None => format!("HTTP {status}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_error_keeps_its_code_after_a_redirect() {
        let source = Box::new(LocalError::ProxyStatus(502));
        let error = Error::from(RequestError::from(LocalError::AfterRedirect { origin: "http://a".into(), source }));
        assert_eq!(error.code, ErrorCode::Internal);
        assert_eq!(
            error.message,
            "it redirects to http://a, and the locally configured proxy returned HTTP 502, which may be its own response"
        );
    }

    #[test]
    fn conversion_keeps_the_innermost_cause() {
        let cause = Arc::new(std::io::Error::other("os error 111"));
        let error = Error::from(RequestError::from(RemoteError::ConnectionRefused(cause)));
        let chain = std::iter::successors(std::error::Error::source(&error), |error| error.source());
        assert_eq!(chain.last().unwrap().to_string(), "os error 111");
    }

    #[test]
    fn header_value_in_a_message_is_truncated() {
        assert!(LocalError::UnsupportedMediaType("x".repeat(100_000)).to_string().len() < 200);
    }
}
