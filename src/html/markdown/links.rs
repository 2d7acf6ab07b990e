//! Writes links, images and frames.

use url::Url;

use super::super::links::{is_http, remove_credentials};
use super::super::mode::Mode;
use super::super::tag_characters::strip_tag_characters;
use super::Writer;
use crate::base::phrase::truncate_chars;

/// The alt text of an image and the title of a frame are truncated to this length.
const MAX_LABEL_CHARS: usize = 500;
/// Lazy-loading scripts keep an image's URL in one of the `data-` attributes, and a placeholder in `src`.
const SOURCE_ATTRIBUTES: [&str; 4] = ["data-src", "data-lazy-src", "data-original", "src"];

fn escape_target(url: String) -> String {
    if url.matches('(').count() != url.matches(')').count() || url.contains(' ') {
        return url.replace('(', "%28").replace(')', "%29").replace(' ', "%20");
    }
    url
}

impl Writer<'_> {
    /// Resolves `href` and escapes it for use between parentheses. `None` for a scheme that `is_allowed` rejects.
    fn resolve_url(&self, href: &str, is_allowed: fn(&Url) -> bool) -> Option<String> {
        let href = strip_tag_characters(href.trim());
        if href.is_empty() || href.starts_with('#') || href.starts_with("data:") {
            return None;
        }
        let mut url = self.base_url.join(&href).ok()?;
        // A long `<base href>` costs time even where the URL is not written.
        self.progress.url_bytes.update(|byte_count| byte_count + url.as_str().len());
        let is_relative = || url.scheme() == "file" && Url::parse(&href).is_err();
        if self.mode == Mode::SavedPage && is_relative() {
            return Some(escape_target(self.join_relative_base(&href)));
        }
        if !is_allowed(&url) {
            return None;
        }
        remove_credentials(&mut url);
        Some(escape_target(url.into()))
    }

    /// Prefixes `href` with the directory of a relative `<base href>`.
    fn join_relative_base(&self, href: &str) -> String {
        let base_href = self.dom.metadata.base_href.filter(|_| !href.starts_with('/')).unwrap_or_default();
        let directory = base_href.trim_end_matches(|c| c != '/');
        strip_tag_characters(directory).chars().chain(href.chars()).filter(|c| !c.is_control()).collect()
    }

    /// The URL of an image or frame.
    fn resolve_source(&self, index: usize) -> Option<String> {
        let node = &self.dom.nodes[index];
        let url = SOURCE_ATTRIBUTES.iter().find_map(|name| self.resolve_url(node.attribute(name)?, is_http))?;
        Some(url.replace('(', "%28").replace(')', "%29"))
    }

    /// An attribute as the text of a link. `None` if it is blank.
    pub(super) fn read_label(&self, index: usize, attribute: &str) -> Option<String> {
        let value = strip_tag_characters(self.dom.nodes[index].attribute(attribute)?);
        let words: Vec<&str> = value.split_whitespace().take(MAX_LABEL_CHARS).collect();
        let label =
            truncate_chars(&words.join(" "), MAX_LABEL_CHARS).replace('[', "(").replace(']', ")").replace('`', "'");
        (!label.is_empty()).then_some(label)
    }

    /// Whether its `width` or `height` makes it a tracking pixel or an invisible frame.
    pub(super) fn is_pixel(&self, index: usize) -> bool {
        let is_tiny = |size: &str| matches!(size.trim_end_matches("px"), "0" | "1");
        ["width", "height"].iter().any(|name| self.dom.nodes[index].attribute(name).is_some_and(is_tiny))
    }

    /// An image without alt text is decoration, and one inside a link with text is an icon or a thumbnail.
    pub(super) fn write_image(&mut self, index: usize) {
        self.has_pending_space = true;
        let is_lazy = self.dom.nodes[index].attribute("data-src").is_some();
        if self.is_in_link || (self.is_pixel(index) && !is_lazy) {
            return;
        }
        if let Some(alt) = self.read_label(index, "alt") {
            self.emit(&format!("![{alt}]({})", self.resolve_source(index).unwrap_or_default()));
            self.has_pending_space = true;
        }
    }

    /// A frame from the same origin is a part of the document, and becomes a link. One from another origin is usually
    /// a video or a widget, and is written like an image.
    pub(super) fn write_frame(&mut self, index: usize) {
        if self.is_in_link || self.is_pixel(index) {
            return;
        }
        let Some(url) = self.resolve_source(index) else { return };
        let title = self.read_label(index, "title");
        self.break_line(2);
        let is_same_origin =
            Url::parse(&url).map_or(self.mode == Mode::SavedPage, |url| url.origin() == self.base_url.origin());
        let prefix = if is_same_origin { "" } else { "!" };
        self.emit(&format!("{prefix}[{}]({url})", title.as_deref().unwrap_or("Embedded page")));
        self.break_line(2);
    }

    pub(super) fn write_link(&mut self, index: usize) {
        let node = &self.dom.nodes[index];
        let is_allowed = |url: &Url| matches!(url.scheme(), "http" | "https" | "ftp" | "mailto" | "tel");
        let href = node.attribute("href").filter(|_| node.bytes > 0 && !self.is_in_link);
        let Some(url) = href.and_then(|href| self.resolve_url(href, is_allowed)) else {
            return self.write_children(index);
        };
        // A whole card can be one link.
        let is_card = self.has_block(index);
        if is_card && self.dom.has_descendant(index, |tag| matches!(tag, "pre" | "table")) {
            return self.write_children(index);
        }
        self.is_in_link = true;
        if is_card {
            self.break_line(2);
        }
        self.with_single_line(|writer| writer.write_wrapped(index, "[", &format!("]({url})")));
        if is_card {
            self.break_line(2);
        }
        self.is_in_link = false;
    }
}
