//! Classifies an error of the HTTP library as local or remote.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use rustls::AlertDescription;

use super::error::{LocalError, RemoteError, RequestError};

pub const MAX_HEADERS: usize = 1000;

pub fn classify_transport_error(error: reqwest::Error, proxy: Option<&http::Uri>, elapsed: Duration) -> RequestError {
    if let Some(resolver_error) = find_cause::<RequestError>(&error) {
        return resolver_error.clone();
    }
    // hyper exposes a predicate for this error only with its server feature.
    if iter_causes(&error).any(|cause| cause.to_string() == "message head is too large") {
        return LocalError::TooManyHeaders { max_count: MAX_HEADERS }.into();
    }
    let io_kind = iter_causes(&error).filter_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind).last();
    let tls_error = find_cause::<rustls::Error>(&error).cloned();
    let is_connect = error.is_connect();
    // With an https proxy, an invalid certificate could be the proxy's.
    let has_https_proxy = proxy.is_some_and(|proxy| proxy.scheme_str() == Some("https"));
    let source = Arc::new(error);
    let remote_error = match (tls_error, io_kind) {
        (Some(rustls::Error::InvalidCertificate(error)), _) if !has_https_proxy => RemoteError::Certificate(error),
        _ if proxy.is_some() => return LocalError::ProxyConnection(source).into(),
        (Some(rustls::Error::AlertReceived(AlertDescription::CertificateRequired)), _) => {
            RemoteError::ClientCertificateRequired
        }
        (Some(_), _) => RemoteError::Handshake(source),
        _ if !is_connect => RemoteError::ConnectionClosed(source),
        (_, Some(ErrorKind::ConnectionRefused)) => RemoteError::ConnectionRefused(source),
        (_, Some(ErrorKind::TimedOut)) => RemoteError::ConnectTimeout { seconds: elapsed.as_secs() },
        (_, Some(ErrorKind::HostUnreachable)) => RemoteError::NoRoute(source),
        (_, Some(kind)) if is_disconnect(kind) => RemoteError::ClosedInHandshake(source),
        _ => return LocalError::Network(source).into(),
    };
    remote_error.into()
}

fn is_disconnect(kind: ErrorKind) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(kind, UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe)
}

/// `io::Error::source` skips the error that it wraps, so that one is taken from `get_ref`.
fn iter_causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

fn find_cause<E: Error + 'static>(error: &reqwest::Error) -> Option<&E> {
    iter_causes(error).find_map(|cause| cause.downcast_ref())
}
