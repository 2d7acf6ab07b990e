//! Converts HTML to Markdown.
//!
//! `parse` builds a tree, `visible` keeps what a reader would see, `content` or `documentation` selects the main part
//! of that, and `markdown` writes it. `limits` bounds each step, and all conversions at once.

mod attribute_scan;
mod boilerplate;
mod content;
mod css;
mod documentation;
mod dom;
mod error;
mod hidden;
mod limits;
mod links;
mod markdown;
mod metadata;
mod mode;
mod normalize;
mod parse;
mod prune;
mod score;
mod table;
mod tabs;
mod tag_characters;
mod tags;
#[cfg(test)]
mod tests;
mod visible;

use url::Url;

pub use error::HtmlError;
pub use links::without_link_targets;
pub use parse::Syntax;
pub use tag_characters::strip_tag_characters;

use crate::base::Deadline;
use crate::base::phrase::truncate_chars;
use dom::{Dom, Node, SPARSE_PAGE_BYTES};
use error::Result;
use limits::Limits;
use metadata::Metadata;
use mode::Mode;

const MAX_TITLE_CHARS: usize = 300;
/// A shorter `<noscript>` is a notice, not a copy of the page.
const MIN_NOSCRIPT_BYTES: usize = 2000;
/// The ids of the element that common frameworks render into.
const MOUNT_POINT_IDS: [&str; 4] = ["root", "app", "__next", "__nuxt"];

pub struct Extracted {
    pub title: String,
    pub markdown: String,
    pub needs_javascript: bool,
    /// From the whole page, menus included, without fragments.
    pub links: Vec<Url>,
}

/// Converts a page that was served from `url`. Blocks while other conversions hold the process-wide budget.
pub fn extract(html: &str, url: &Url, deadline: &Deadline) -> crate::base::Result<Extracted> {
    Ok(extract_with_syntax(html, Syntax::Html, url, deadline)?)
}

/// As [`extract`], for a caller that knows the syntax from a media type.
pub fn extract_with_syntax(html: &str, syntax: Syntax, url: &Url, deadline: &Deadline) -> Result<Extracted> {
    extract_main_content(html, syntax, url, Mode::WebPage, deadline)
}

/// As [`extract`], for a file that has no URL. Its relative links stay relative.
pub fn extract_saved_page(html: &str, deadline: &Deadline) -> Result<Extracted> {
    let syntax = if html.starts_with("<?xml") { Syntax::Xhtml } else { Syntax::Html };
    extract_main_content(html, syntax, &get_local_url(), Mode::SavedPage, deadline)
}

/// Converts all visible content, as of a mail body or a chapter. `heading_offset` is added to each heading's level.
pub fn convert_document(html: &str, syntax: Syntax, heading_offset: usize, deadline: &Deadline) -> Result<String> {
    limits::run_within_budget(html, deadline, |limits| {
        let mut document = parse::parse_document(html, syntax, limits)?;
        tag_characters::strip_document(&mut document);
        let metadata = Metadata::from_document(&document);
        let mut dom = visible::build_dom(&document, &metadata, limits)?;
        normalize::normalize_markup(&mut dom);
        let base_url = resolve_base_url(&metadata, &get_local_url());
        markdown::write_markdown(&dom, 0, &base_url, Mode::Document { heading_offset }, limits)
    })
}

/// The base of HTML that has no URL. No link with its scheme is ever written.
fn get_local_url() -> Url {
    Url::parse("file:///").expect("a valid URL")
}

fn resolve_base_url(metadata: &Metadata, url: &Url) -> Url {
    metadata.base_href.and_then(|href| url.join(href).ok()).unwrap_or_else(|| url.clone())
}

fn extract_main_content(html: &str, syntax: Syntax, url: &Url, mode: Mode, deadline: &Deadline) -> Result<Extracted> {
    limits::run_within_budget(html, deadline, |limits| {
        let mut page = convert(html, syntax, url, mode, limits)?;
        // XHTML is often served as text/html, in which `<script/>` or `<title/>` swallows the rest of the page.
        if page.extracted.markdown.is_empty() && syntax == Syntax::Html && declares_xhtml(html) {
            page = convert(html, Syntax::Xhtml, url, mode, limits)?;
        }
        // Some applications put the whole page in <noscript>, for clients that run no script.
        if let Some(noscript_html) = &page.noscript_html {
            let inner = convert(noscript_html, syntax, &page.base_url, mode, limits)?.extracted;
            if inner.markdown.len() > SPARSE_PAGE_BYTES {
                return Ok(Extracted { title: page.extracted.title, ..inner });
            }
        }
        Ok(page.extracted)
    })
}

struct Conversion {
    extracted: Extracted,
    base_url: Url,
    /// Set if the page has almost no text, and a `<noscript>` that is long enough to be its content.
    noscript_html: Option<String>,
}

fn convert(html: &str, syntax: Syntax, url: &Url, mode: Mode, limits: &Limits) -> Result<Conversion> {
    let mut document = parse::parse_document(html, syntax, limits)?;
    tag_characters::strip_document(&mut document);
    let metadata = Metadata::from_document(&document);
    let base_url = resolve_base_url(&metadata, url);
    let links = links::resolve_links(&metadata.hrefs, &base_url, limits)?;

    let mut dom = visible::build_dom(&document, &metadata, limits)?;
    normalize::normalize_markup(&mut dom);
    tabs::label_tab_panels(&mut dom);
    let root = documentation::select_documentation(&mut dom).unwrap_or_else(|| content::select_content(&mut dom));
    let mut markdown = markdown::write_markdown(&dom, root, &base_url, mode, limits)?;

    let (mut needs_javascript, mut noscript_html) = (false, None);
    if dom.nodes[0].bytes < SPARSE_PAGE_BYTES {
        noscript_html = metadata.noscript_html.filter(|html| html.len() > MIN_NOSCRIPT_BYTES).map(String::from);
        match resolve_refresh_url(&metadata, &base_url).filter(|target| target != url) {
            Some(target) => markdown = format!("{markdown}\n\nThis page redirects to <{target}>.").trim_start().into(),
            None => needs_javascript = is_script_shell(&dom, &markdown),
        }
    }
    let extracted = Extracted { title: get_title(&dom), markdown, needs_javascript, links };
    Ok(Conversion { extracted, base_url, noscript_html })
}

fn declares_xhtml(html: &str) -> bool {
    let start = &html[..html.floor_char_boundary(1024)];
    start.trim_start().starts_with("<?xml") || start.contains("http://www.w3.org/1999/xhtml")
}

fn resolve_refresh_url(metadata: &Metadata, base_url: &Url) -> Option<Url> {
    let mut target = base_url.join(metadata.refresh_href?).ok().filter(links::is_http)?;
    links::remove_credentials(&mut target);
    target.set_fragment(None);
    Some(target)
}

/// The `<title>`, or else the first `<h1>`.
fn get_title(dom: &Dom) -> String {
    let title = match dom.metadata.title.filter(|title| !title.trim().is_empty()) {
        Some(title) => title.to_owned(),
        None => dom.nodes.iter().position(|node| node.tag == "h1").map(|h1| dom.collect_text(h1)).unwrap_or_default(),
    };
    let words: Vec<&str> = title.split_whitespace().take(MAX_TITLE_CHARS).collect();
    truncate_chars(&words.join(" "), MAX_TITLE_CHARS).into()
}

/// Whether a page with almost no text is waiting for a script to fill it.
fn is_script_shell(dom: &Dom, markdown: &str) -> bool {
    let is_empty_mount_point =
        |node: &Node| node.bytes == 0 && node.attribute("id").is_some_and(|id| MOUNT_POINT_IDS.contains(&id));
    let is_blank = dom.nodes[0].bytes < SPARSE_PAGE_BYTES / 4;
    dom.metadata.has_script
        && (dom.nodes[0].bytes == 0 && !dom.has_descendant(0, |tag| matches!(tag, "iframe" | "frame"))
            || markdown.is_empty()
            || is_script_notice(markdown)
            || dom.nodes.iter().any(is_empty_mount_point)
            || (is_blank && dom.metadata.noscript_html.is_some_and(is_script_notice)))
}

/// Whether `text` is a loading indicator or asks for JavaScript.
fn is_script_notice(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_loading = text.lines().any(|line| line.trim_matches(|c: char| !c.is_alphabetic()) == "loading");
    let has_request = ["enable", "disabled", "require", "need", "turn on"].iter().any(|word| text.contains(word));
    is_loading || (text.contains("javascript") && has_request)
}
