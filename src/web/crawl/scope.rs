//! Which discovered URLs a crawl fetches. Pure functions of a URL and the crawl's options.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

use super::robots::Robots;
use super::tags::UrlTag;
use crate::fs::glob::NameFilter;
use crate::web::target::{MAX_URL_BYTES, strip_fragment_and_credentials};

const TRACKING_PARAMETERS: &[&str] = &[
    "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "igshid", "mc_cid", "mc_eid", "_ga", "_gl",
    "_hsenc", "_hsmi", "mkt_tok",
];
const ASSET_EXTENSIONS: &str = "png jpg jpeg gif webp avif svg ico bmp tif tiff css js mjs map woff woff2 ttf otf eot \
    mp3 mp4 m4a mov avi mkv webm wav ogg zip gz tgz bz2 xz zst 7z rar tar exe dmg msi deb rpm apk iso bin jar whl wasm";

/// Removes the fragment, the credentials and tracking parameters.
pub fn canonicalize_url(url: Url) -> Url {
    let mut url = strip_fragment_and_credentials(url);
    if let Some(query) = url.query() {
        let is_tracking = |pair: &str| {
            let key = pair.split('=').next().unwrap_or_default();
            key.starts_with("utm_") || TRACKING_PARAMETERS.contains(&key)
        };
        let pairs: Vec<&str> = query.split('&').filter(|pair| !pair.is_empty() && !is_tracking(pair)).collect();
        let query = pairs.join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    }
    url
}

/// Why a URL is not requested.
#[derive(Debug, PartialEq)]
pub enum SkipReason {
    OtherSite,
    OutsideDirectory { directory: String },
    Disallowed,
    Asset,
    GlobMismatch,
    TooLong,
    TooDeep,
}

impl SkipReason {
    pub fn tag(&self) -> UrlTag {
        match self {
            Self::OtherSite => UrlTag::OtherSite,
            Self::OutsideDirectory { .. } => UrlTag::OutsideDirectory,
            Self::Disallowed => UrlTag::Disallowed,
            Self::Asset => UrlTag::Asset,
            Self::GlobMismatch => UrlTag::GlobMismatch,
            Self::TooLong => UrlTag::Unverified,
            Self::TooDeep => UrlTag::TooDeep,
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherSite => f.write_str("it is on another site"),
            Self::OutsideDirectory { directory } => write!(f, "it is outside the directory {directory}"),
            Self::Disallowed => f.write_str("robots.txt disallows it"),
            Self::Asset => f.write_str("it is an image, script, media file or archive"),
            Self::GlobMismatch => f.write_str("it does not match the glob"),
            Self::TooLong => write!(f, "its URL is longer than {MAX_URL_BYTES} bytes"),
            Self::TooDeep => f.write_str("it is deeper than max_depth"),
        }
    }
}

pub struct Scope {
    /// The final URL of the start page. Until that is fetched nothing is out of scope, since its redirects decide it.
    pub base_url: Option<Url>,
    pub glob: Option<NameFilter>,
    pub max_depth: u32,
}

impl Scope {
    /// Gives a URL on the crawl's host the crawl's scheme, since sites that moved to https keep old links to http.
    pub fn normalize_url(&self, url: Url) -> Url {
        let mut url = canonicalize_url(url);
        if let Some(base_url) = &self.base_url
            && base_url.host() == url.host()
            && base_url.port().or(url.port()).is_none()
        {
            let _ = url.set_scheme(base_url.scheme());
        }
        url
    }

    /// Whether the normalized `url` is on another origin or outside the start directory.
    pub fn check_location(&self, url: &Url) -> Result<(), SkipReason> {
        let Some(base_url) = &self.base_url else { return Ok(()) };
        let directory = get_directory(base_url);
        if url.origin() != base_url.origin() {
            return Err(SkipReason::OtherSite);
        }
        if !url.path().starts_with(directory) && url.path() != directory.trim_end_matches('/') {
            return Err(SkipReason::OutsideDirectory { directory: directory.into() });
        }
        Ok(())
    }

    /// The depth is checked last, so a URL that is `TooDeep` passes every other rule.
    pub fn check_url(&self, url: &Url, depth: u32, robots: &Robots) -> Result<(), SkipReason> {
        let Some(base_url) = &self.base_url else { return Ok(()) };
        self.check_location(url)?;
        if !robots.is_allowed(url) {
            return Err(SkipReason::Disallowed);
        }
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let name = path.rsplit('/').next().unwrap_or_default();
        if let Some((_, extension)) = name.rsplit_once('.')
            && ASSET_EXTENSIONS.split_whitespace().any(|known| known.eq_ignore_ascii_case(extension))
        {
            return Err(SkipReason::Asset);
        }
        let relative_path = path.get(get_directory(base_url).len()..).unwrap_or_default();
        if let Some(glob) = &self.glob
            && !glob.accepts([&path[..], &path[1..], relative_path, name, url.as_str()])
        {
            return Err(SkipReason::GlobMismatch);
        }
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(SkipReason::TooLong);
        }
        if depth > self.max_depth {
            return Err(SkipReason::TooDeep);
        }
        Ok(())
    }
}

/// The path through its last slash.
fn get_directory(url: &Url) -> &str {
    &url.path()[..url.path().rfind('/').map_or(0, |index| index + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_gives_its_reason() {
        let base_url: Url = "https://example.com/docs/index.html".parse().unwrap();
        let glob = NameFilter::glob_or_substring("!*.txt").ok();
        let scope = Scope { base_url: Some(base_url.clone()), glob, max_depth: 2 };
        let robots = Robots::parse(b"User-agent: *\nDisallow: /docs/private");
        let cases = [
            ("http://example.com/docs/a?utm_source=x#top", 2, Ok(())),
            ("/docs", 1, Ok(())),
            ("https://example.org/docs/a", 3, Err(SkipReason::OtherSite)),
            ("/docs2/a", 3, Err(SkipReason::OutsideDirectory { directory: "/docs/".into() })),
            ("private/a", 3, Err(SkipReason::Disallowed)),
            ("logo.PNG", 3, Err(SkipReason::Asset)),
            ("notes.txt", 3, Err(SkipReason::GlobMismatch)),
            (&"a".repeat(MAX_URL_BYTES), 3, Err(SkipReason::TooLong)),
            ("a", 3, Err(SkipReason::TooDeep)),
        ];
        for (link, depth, expected) in cases {
            let url = scope.normalize_url(base_url.join(link).unwrap());
            assert_eq!(scope.check_url(&url, depth, &robots), expected, "{link}");
        }
    }
}
