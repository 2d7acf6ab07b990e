//! The state of one redirect chain: its hops and its cookies.

use std::collections::HashMap;

use cookie_store::CookieStore;
use http::header::{HeaderMap, HeaderValue, SET_COOKIE};
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

pub const MAX_REDIRECTS: usize = 10;

/// A URL that responded with a redirect.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Redirect {
    /// The URL that was requested.
    pub url: String,
    /// The HTTP status of its redirect.
    pub status: u16,
}

/// A redirect that is about to be followed.
pub struct NextHop {
    pub url: Url,
    /// Whether a response of this chain has set a cookie.
    pub has_cookies: bool,
}

/// Cookies of one chain. Each host has its own store, so a `Domain` attribute cannot send a cookie to another host.
#[derive(Default)]
pub struct CookieJar(HashMap<String, CookieStore>);

impl CookieJar {
    pub fn is_empty(&self) -> bool {
        self.0.values().all(|store| store.iter_unexpired().next().is_none())
    }

    pub fn store_response_cookies(&mut self, url: &Url, headers: &HeaderMap) {
        let store = self.0.entry(url.host_str().unwrap_or_default().into()).or_default();
        for header in headers.get_all(SET_COOKIE) {
            // RFC 6265 requires an invalid cookie to be ignored.
            let _ = store.parse(&String::from_utf8_lossy(header.as_bytes()), url);
        }
    }

    /// The value of the `Cookie` header for a request to `url`.
    pub fn build_header(&self, url: &Url) -> Option<HeaderValue> {
        let store = self.0.get(url.host_str()?)?;
        let pairs: Vec<String> = store.get_request_values(url).map(|(name, value)| format!("{name}={value}")).collect();
        if pairs.is_empty() {
            return None;
        }
        HeaderValue::from_bytes(pairs.join("; ").as_bytes()).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cookie_is_sent_only_to_its_host_path_and_scheme() {
        let set_cookie = HeaderValue::from_static("id=7; Domain=example.com; Path=/docs; Secure");
        let mut jar = CookieJar::default();
        let headers = HeaderMap::from_iter([(SET_COOKIE, set_cookie)]);
        jar.store_response_cookies(&"https://example.com/docs/a".parse().unwrap(), &headers);
        let build_header = |url: &str| jar.build_header(&url.parse().unwrap());

        assert_eq!(build_header("https://example.com/docs/b").unwrap(), "id=7");
        for url in ["https://www.example.com/docs/b", "https://example.com/blog", "http://example.com/docs/b"] {
            assert_eq!(build_header(url), None, "{url}");
        }
    }
}
