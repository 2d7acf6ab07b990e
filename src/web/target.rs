//! A URL as a caller writes it, with its credentials kept apart so that they are never shown or stored.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::base::{Error, ErrorCode};

pub const MAX_URL_BYTES: usize = 8192;

/// Each message is a clause that follows "because".
#[derive(Debug, thiserror::Error)]
pub enum UrlError {
    #[error("the URL has {length} bytes, and the limit is {MAX_URL_BYTES}")]
    TooLong { length: usize },
    #[error("it is not an http or https URL; send one like \"https://example.com\"")]
    Invalid(#[source] Option<url::ParseError>),
}

impl From<UrlError> for Error {
    fn from(error: UrlError) -> Self {
        let code = match error {
            UrlError::TooLong { .. } => ErrorCode::TooLarge,
            UrlError::Invalid(_) => ErrorCode::InvalidArgument,
        };
        Self::from_source(code, error)
    }
}

#[derive(Clone)]
pub struct Target {
    /// With no credentials and no fragment.
    pub url: Url,
    /// A user and password, for this URL's origin only.
    pub(super) credentials: Option<(String, String)>,
    /// The text before parsing normalized its letter case and escapes.
    pub(super) input: String,
}

impl Target {
    /// A bare host means https.
    pub fn parse(input: &str) -> Result<Self, UrlError> {
        if input.len() > MAX_URL_BYTES {
            return Err(UrlError::TooLong { length: input.len() });
        }
        let text = input.trim().trim_matches(['<', '>', '"', '\'', '`']);
        // In `localhost:8080` and `user:secret@host`, what comes before the colon is no scheme.
        let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
            let is_port = rest.split(['/', '?', '#']).next().is_some_and(|port| port.parse::<u32>().is_ok());
            let is_userinfo = !rest.starts_with('/') && rest.contains('@') && scheme != "mailto";
            !scheme.is_empty()
                && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+'))
                && !is_port
                && !is_userinfo
        });
        let parsed = match () {
            _ if let Ok(address) = text.parse::<std::net::Ipv6Addr>() => Url::parse(&format!("https://[{address}]")),
            _ if has_scheme || text.starts_with(['/', '.', '~']) && !text.starts_with("//") => Url::parse(text),
            _ => Url::parse(&format!("https://{text}")),
        };
        let url = parsed.map_err(|error| UrlError::Invalid(Some(error)))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(UrlError::Invalid(None));
        }
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials = (!url.username().is_empty() || url.password().is_some())
            .then(|| (decode(url.username()), decode(url.password().unwrap_or_default())));
        Ok(Self { url: strip_fragment_and_credentials(url), credentials, input: text.into() })
    }

    /// For a stored URL.
    pub(super) fn from_url(url: Url) -> Self {
        Self { url: strip_fragment_and_credentials(url), credentials: None, input: String::new() }
    }

    /// The target of a link or redirect. It keeps the credentials only for the same origin.
    pub(super) fn with_url(&self, url: Url) -> Self {
        let credentials = self.credentials.clone().filter(|_| may_share_credentials(&self.url, &url));
        Self { credentials, ..Self::from_url(url) }
    }
}

/// The same origin, or its upgrade to https.
fn may_share_credentials(from: &Url, to: &Url) -> bool {
    from.origin() == to.origin()
        || (from.host() == to.host() && to.scheme() == "https" && from.port().is_none() && to.port().is_none())
}

/// Removes the fragment and the credentials.
pub(super) fn strip_fragment_and_credentials(mut url: Url) -> Url {
    url.set_fragment(None);
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url
}

/// Removes `user:password@`, even from text that is not a valid URL.
pub fn without_credentials(text: &str) -> String {
    let start = text.find("//").filter(|&slashes| !text[..slashes].contains('@')).map_or(0, |slashes| slashes + 2);
    let rest = &text[start..];
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    // A password with a slash in it breaks the URL, and must not be echoed for that.
    let is_malformed =
        authority.rsplit_once(':').is_some_and(|(_, port)| !authority.ends_with(']') && port.parse::<u16>().is_err());
    match authority.rfind('@').or_else(|| rest.rfind('@').filter(|_| is_malformed)) {
        Some(at) => [&text[..start], &rest[at + 1..]].concat(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_bare_hosts_as_https_and_refuses_other_schemes() {
        let cases = [
            ("example.com", "https://example.com/"),
            ("localhost:8080/a#b", "https://localhost:8080/a"),
            ("u:p@example.com", "https://example.com/"),
            ("::1", "https://[::1]/"),
        ];
        for (input, url) in cases {
            assert_eq!(Target::parse(input).unwrap().url.as_str(), url);
        }
        for input in [
            "file:///etc/passwd",
            "ftp://example.com",
            "javascript:alert(1)",
            "mailto:a@example.com",
            "/etc/passwd",
            "two words",
        ] {
            assert!(Target::parse(input).is_err(), "{input}");
        }
    }

    #[test]
    fn hides_credentials_in_valid_and_malformed_urls() {
        for input in [
            "https://ann:secret@example.com/@x",
            "https://ann:sec/ret@example.com/x",
            "ann:secret@example.com",
            "ftp://ann:se@cret@example.com",
        ] {
            assert!(
                !without_credentials(input).contains("ret") && without_credentials(input).contains("example.com"),
                "{input}"
            );
        }
        assert_eq!(without_credentials("https://example.com/@ann"), "https://example.com/@ann");
    }
}
