//! An HTTP response: its head, and reading its body within limits.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http::header::{self, HeaderMap, HeaderName};
use percent_encoding::{CONTROLS, percent_encode};
use url::Url;

use super::body_budget::BodyReservation;
use super::error::{LocalError, RemoteError, RequestError};
use super::redirect::Redirect;
use crate::content::gzip;

/// Timeout for connecting and receiving the head of one response, and for each later chunk of its body.
pub const RESPONSE_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_BODY_BYTES: usize = 50_000_000;
/// The delay after a 429 that has no `Retry-After`.
const DEFAULT_RETRY_AFTER: Duration = Duration::from_secs(2);

/// A response whose body is not read yet.
pub struct Response {
    pub url: Url,
    pub status: u16,
    /// The redirects that were followed to reach `url`.
    pub redirects: Vec<Redirect>,
    inner: reqwest::Response,
    /// Set while the body is buffered for conversion.
    reservation: Option<BodyReservation>,
}

pub struct Download {
    pub url: Url,
    pub status: u16,
    pub content_type: String,
    pub body: Vec<u8>,
    pub reservation: BodyReservation,
}

impl Response {
    pub(super) fn new(url: Url, inner: reqwest::Response) -> Self {
        Self { url, status: inner.status().as_u16(), redirects: Vec::new(), inner, reservation: None }
    }

    pub(super) fn headers(&self) -> &HeaderMap {
        self.inner.headers()
    }

    fn get_header(&self, name: HeaderName) -> Option<String> {
        Some(String::from_utf8_lossy(self.headers().get(name)?.as_bytes()).into())
    }

    pub fn content_length(&self) -> Option<u64> {
        self.inner.content_length()
    }

    /// The destination, if this is a redirect.
    pub(super) fn location(&self) -> Option<Url> {
        if !matches!(self.status, 301..=303 | 307 | 308) {
            return None;
        }
        let location = self.headers().get(header::LOCATION)?;
        self.url.join(&percent_encode(location.as_bytes(), CONTROLS).to_string()).ok()
    }

    /// The delay that a 429 or 503 requests before the next request.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        let delay = self.get_header(header::RETRY_AFTER).and_then(|value| parse_retry_after(value.trim()));
        match self.status {
            429 => delay.or(Some(DEFAULT_RETRY_AFTER)),
            503 => delay,
            _ => None,
        }
    }

    pub fn require_success(&self) -> Result<(), RequestError> {
        match self.status {
            200..300 => Ok(()),
            status => Err(RequestError::Status(status)),
        }
    }

    /// `max_bytes` counts decoded bytes, so it also stops a decompression bomb.
    pub(super) async fn stream_body(
        mut self,
        max_bytes: usize,
        mut sink: impl FnMut(&[u8]) -> crate::base::Result<()>,
    ) -> Result<(), RequestError> {
        let mut byte_count = 0;
        loop {
            let chunk = match tokio::time::timeout(RESPONSE_TIMEOUT, self.inner.chunk()).await {
                Ok(Ok(Some(chunk))) => chunk,
                Ok(Ok(None)) => return Ok(()),
                Ok(Err(error)) => return Err(RemoteError::InvalidBody(Arc::new(error)).into()),
                Err(_) => return Err(RemoteError::BodyTimeout { seconds: RESPONSE_TIMEOUT.as_secs() }.into()),
            };
            sink(&chunk[..chunk.len().min(max_bytes - byte_count)]).map_err(LocalError::Content)?;
            byte_count += chunk.len();
            if byte_count > max_bytes {
                return Err(LocalError::BodyTooLarge { max_bytes }.into());
            }
            if let Some(reservation) = &self.reservation {
                reservation.acquire(byte_count).await;
            }
            // A body that is always ready would otherwise keep the deadline from being polled.
            tokio::task::consume_budget().await;
        }
    }

    /// If the body exceeds `max_bytes`, its start is left in `body`.
    pub(super) async fn read_body(self, body: &mut Vec<u8>, max_bytes: usize) -> Result<(), RequestError> {
        // reqwest removes this header when it decodes the body, but recognizes only one spelling of gzip.
        let encoding = self.get_header(header::CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
        let is_gzip = matches!(encoding.as_str(), "gzip" | "x-gzip");
        if !is_gzip && ["gzip", "deflate", "br", "zstd", "compress"].iter().any(|known| encoding.contains(known)) {
            return Err(LocalError::UnsupportedEncoding(encoding).into());
        }
        let append_chunk = |chunk: &[u8]| {
            body.extend_from_slice(chunk);
            Ok(())
        };
        let stream_result = self.stream_body(max_bytes, append_chunk).await;
        if !is_gzip {
            return stream_result;
        }
        let compressed = std::mem::take(body);
        // `take` stops before the decoder's limit, whose error would discard the bytes of the last read.
        let limit = max_bytes as u64 + 1;
        let decode_result = gzip::decompress(&compressed[..], limit).take(limit).read_to_end(body);
        if body.len() > max_bytes {
            return Err(LocalError::BodyTooLarge { max_bytes }.into());
        }
        stream_result?;
        decode_result.map_err(|error| RemoteError::InvalidBody(Arc::new(error)))?;
        Ok(())
    }

    pub(super) async fn into_download(mut self) -> Result<Download, RequestError> {
        self.require_success()?;
        let (url, status) = (self.url.clone(), self.status);
        let content_type = self.get_header(header::CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase();
        if ["video/", "audio/", "font/"].iter().any(|prefix| content_type.starts_with(prefix)) {
            return Err(LocalError::UnsupportedMediaType(content_type).into());
        }
        let mut body = Vec::with_capacity(self.content_length().map_or(0, |length| length.min(1 << 22) as usize));
        let reservation = BodyReservation::new(self.content_length(), MAX_BODY_BYTES);
        self.reservation = Some(reservation.clone());
        self.read_body(&mut body, MAX_BODY_BYTES).await?;
        Ok(Download { url, status, content_type, body, reservation })
    }
}

/// The header holds seconds or an HTTP date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    if let Ok(seconds) = value.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let time = httpdate::parse_http_date(value).ok()?;
    Some(time.duration_since(SystemTime::now()).unwrap_or_default())
}
