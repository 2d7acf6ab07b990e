//! The URLs that a page links to, and the removal of link targets from Markdown.

use foldhash::HashSet;
use url::Url;

use super::error::{HtmlError, Result};
use super::limits::Limits;

pub fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub fn remove_credentials(url: &mut Url) {
    // These fail only for a URL that cannot have credentials.
    let _ = (url.set_username(""), url.set_password(None));
}

/// Resolves the distinct `hrefs` against `base_url`, without fragments. Keeps only http and https.
pub fn resolve_links(hrefs: &[&str], base_url: &Url, limits: &Limits) -> Result<Vec<Url>> {
    let (mut links, mut seen_hrefs, mut total_bytes) = (Vec::new(), HashSet::default(), 0);
    for href in hrefs {
        let href = href.split('#').next().unwrap_or_default();
        if href.is_empty() || !seen_hrefs.insert(href) {
            continue;
        }
        let Ok(link) = base_url.join(href) else { continue };
        total_bytes += size_of::<Url>() + link.as_str().len();
        if total_bytes > limits.max_link_bytes {
            return Err(HtmlError::LinksTooLarge { max_bytes: limits.max_link_bytes });
        }
        if is_http(&link) {
            // `join` leaves room for the whole base URL and for growth.
            links.push(link.clone());
        }
    }
    Ok(links)
}

/// Reduces `[text](url)` and `![text](url)` to `text`, for searching and snippets.
pub fn without_link_targets(markdown: &str) -> String {
    let (mut text, mut rest) = (String::with_capacity(markdown.len()), markdown);
    let finder = memchr::memmem::Finder::new("](http");
    while let Some(label_end) = finder.find(rest.as_bytes()) {
        let (before_target, target) = rest.split_at(label_end);
        let mut depth = 0;
        let target_end = target.bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            (byte == b')' && depth == 0) || byte.is_ascii_whitespace()
        });
        let (before_label, label) = before_target.rsplit_once('[').unwrap_or((before_target, ""));
        text.extend([before_label.strip_suffix('!').unwrap_or(before_label), label]);
        rest = &target[target_end.map_or(target.len(), |end| end + usize::from(depth == 0))..];
    }
    text + rest
}
