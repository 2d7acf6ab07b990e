//! A download as text: HTML becomes Markdown, and anything else goes through the file reader.

use std::borrow::Cow;

use encoding_rs::Encoding;
use url::Url;

use super::response::Download;
use crate::base::{Deadline, Result};
use crate::content::extraction::extract_document;
use crate::content::format::{get_declared_extension, is_html};
use crate::content::{ContentError, RawContent, TextSource, detect_encoding, lines};
use crate::html::{self, Syntax, strip_tag_characters};

/// A body that is not HTML is refused if its text is longer.
const MAX_TEXT_BYTES: usize = 50_000_000;
/// How much of a page is searched for `<meta charset>`.
const MAX_META_OFFSET_BYTES: usize = 8192;

#[derive(Default)]
pub struct WebPage {
    pub final_url: String,
    pub status: u16,
    pub title: String,
    pub content: String,
    pub needs_javascript: bool,
    /// What a document's text leaves out, as a clause that follows "because".
    pub omission: Option<String>,
}

impl WebPage {
    /// Also returns every link on the page.
    pub(super) fn from_download(download: Download, deadline: &Deadline) -> Result<(Self, Vec<Url>)> {
        let Download { url, status, content_type, body, reservation: _reservation } = download;
        let page = Self { final_url: url.to_string(), status, ..Self::default() };
        let declared_encoding = parse_charset(&content_type);
        if is_html(&content_type, &body) {
            // A byte order mark overrides all of these when decoding.
            let encoding = declared_encoding
                .or_else(|| find_meta_charset(&body))
                .map_or_else(|| detect_encoding(&body[..]), Ok)?;
            let syntax = if content_type.starts_with("application/xhtml") { Syntax::Xhtml } else { Syntax::Html };
            let html::Extracted { title, markdown, needs_javascript, links } =
                html::extract_with_syntax(&encoding.decode(&body).0, syntax, &url, deadline)?;
            return Ok((Self { title, content: markdown, needs_javascript, ..page }, links));
        }
        let name = url.path_segments().and_then(|mut segments| segments.next_back()).unwrap_or_default();
        let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
        let file_name = format!("{name}{}", get_declared_extension(&content_type));
        let mut source = TextSource::sniff(RawContent::from_vec(body), &file_name)?;
        if let Some(encoding) = declared_encoding {
            source.declare_encoding(encoding);
        }
        extract_document(&mut source, deadline)?;
        source.require_text()?;
        let text = lines::read_lines(source.read_chunks(deadline), 0, 0, u64::MAX, MAX_TEXT_BYTES)?;
        if text.is_truncated {
            return Err(ContentError::TextTooLarge { max_bytes: MAX_TEXT_BYTES as u64 }.into());
        }
        let omission = source.get_omissions().map(|omissions| format!("its text leaves out {omissions}"));
        let content = match strip_tag_characters(&text.text) {
            Cow::Owned(stripped) => stripped,
            Cow::Borrowed(_) => text.text,
        };
        Ok((Self { title: strip_tag_characters(&name).into(), content, omission, ..page }, Vec::new()))
    }
}

/// The encoding after `charset=` in lower-case text.
fn parse_charset(text: &str) -> Option<&'static Encoding> {
    let value = text.split_once("charset")?.1.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(value.split([' ', '"', '\'', ';', '/', '>', ',']).next()?.as_bytes())
}

/// Browsers honour a `<meta>` that comes well after the first kilobyte that the standard allows.
fn find_meta_charset(body: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&body[..body.len().min(MAX_META_OFFSET_BYTES)]).to_ascii_lowercase();
    for (index, part) in start.split("<!--").enumerate() {
        let markup = if index == 0 { part } else { part.split_once("-->").unwrap_or_default().1 };
        for tag in markup.split("<meta").skip(1) {
            if let Some(encoding) = parse_charset(tag.split('>').next().unwrap_or_default()) {
                // A page that could be read this far is not UTF-16, whatever it declares.
                return Some(encoding.output_encoding());
            }
        }
    }
    None
}
