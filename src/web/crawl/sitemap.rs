//! Parses a sitemap: XML, an index of sitemaps, RSS, Atom or a plain list, gzipped or not.

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::base::{Deadline, Result};
use crate::content::{RawContent, TextSource, lines};

/// The protocol's size limit. The rest of a larger file is not read.
const MAX_TEXT_BYTES: usize = 52_428_800;
/// The protocol's entry limit. A longer sitemap is parsed in parts of this size.
const MAX_ENTRIES: usize = 50_000;

#[derive(Debug, Default, PartialEq)]
pub struct Sitemap {
    pub urls: Vec<String>,
    /// Whether `urls` are sitemaps rather than pages.
    pub is_index: bool,
    /// Whether more entries follow `urls`.
    pub has_more: bool,
    /// Whether it ends early, is malformed or exceeds the size limit.
    pub is_truncated: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    UrlSet,
    Index,
    Rss,
    Atom,
}

/// Returns the entries from `entry_offset` on, including those before a syntax error.
pub fn parse_sitemap(body: Vec<u8>, entry_offset: usize, deadline: &Deadline) -> Result<Sitemap> {
    let source = TextSource::sniff(RawContent::from_vec(body), "")?;
    source.require_text()?;
    let content = lines::read_lines(source.read_chunks(deadline), 0, 0, u64::MAX, MAX_TEXT_BYTES)?;
    let mut sitemap = Sitemap { is_truncated: content.is_truncated, ..Sitemap::default() };
    if content.text.trim_start().starts_with('<') {
        let mut entries = XmlEntries::new(&content.text);
        sitemap.urls = entries.by_ref().skip(entry_offset).take(MAX_ENTRIES + 1).collect();
        sitemap.is_index = entries.format == Some(Format::Index);
        sitemap.is_truncated |= entries.is_malformed;
    } else {
        let urls = content.text.lines().map(str::trim).filter(|line| line.starts_with("http"));
        sitemap.urls = urls.skip(entry_offset).take(MAX_ENTRIES + 1).map(Into::into).collect();
    }
    sitemap.has_more = sitemap.urls.len() > MAX_ENTRIES;
    sitemap.urls.truncate(MAX_ENTRIES);
    Ok(sitemap)
}

/// Iterates over the URLs of an XML sitemap or feed. Any other document, such as an HTML error page, has none.
struct XmlEntries<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    format: Option<Format>,
    depth: usize,
    /// The depth of the open `url`, `sitemap`, `item` or `entry` element.
    entry_depth: Option<usize>,
    is_malformed: bool,
}

impl<'a> XmlEntries<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().allow_dangling_amp = true;
        reader.config_mut().expand_empty_elements = true;
        Self { reader, format: None, depth: 0, entry_depth: None, is_malformed: false }
    }

    /// For an element that holds an entry's URL, returns the start of that URL. `None` for any other element.
    fn enter_element(&mut self, element: &BytesStart) -> Option<String> {
        self.depth += 1;
        let name = element.local_name();
        if self.depth == 1 {
            self.format = match name.as_ref() {
                "urlset" => Some(Format::UrlSet),
                "sitemapindex" => Some(Format::Index),
                "rss" | "RDF" => Some(Format::Rss),
                "feed" => Some(Format::Atom),
                _ => None,
            };
        }
        // A deeper `loc` belongs to an image or a video, and a deeper `link` to the source of a copied entry.
        let is_in_entry = self.entry_depth == Some(self.depth - 1);
        match (self.format?, name.as_ref()) {
            (Format::UrlSet | Format::Index, _) if self.depth == 2 => self.entry_depth = Some(2),
            (Format::Rss, "item") | (Format::Atom, "entry") => self.entry_depth = Some(self.depth),
            (Format::UrlSet | Format::Index, "loc") | (Format::Rss, "link") if is_in_entry => {
                return Some(String::new());
            }
            (Format::Atom, "link") if is_in_entry => {
                let is_alternate = get_attribute(element, "rel").is_none_or(|rel| rel == "alternate");
                return get_attribute(element, "href").filter(|_| is_alternate);
            }
            _ => {}
        }
        None
    }
}

impl Iterator for XmlEntries<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut current_url = None::<String>;
        loop {
            match (self.reader.read_event(), &mut current_url) {
                (Ok(Event::Start(element)), _) => current_url = self.enter_element(&element),
                (Ok(Event::Text(text)), Some(url)) => url.push_str(&text.xml10_content()),
                (Ok(Event::CData(text)), Some(url)) => url.push_str(&text.xml10_content()),
                (Ok(Event::GeneralRef(entity)), Some(url)) => {
                    let reference = format!("&{};", entity.xml10_content());
                    url.push_str(&quick_xml::escape::unescape(&reference).unwrap_or_default());
                }
                (Ok(Event::End(_)), _) => {
                    self.entry_depth = self.entry_depth.filter(|&depth| depth < self.depth);
                    self.depth = self.depth.saturating_sub(1);
                    if let Some(url) = current_url.take().filter(|url| !url.trim().is_empty()) {
                        return Some(url.trim().into());
                    }
                }
                (Ok(Event::Eof) | Err(_), _) => {
                    self.is_malformed = self.format.is_some() && self.depth > 0;
                    return None;
                }
                _ => {}
            }
        }
    }
}

fn get_attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, entry_offset: usize) -> Sitemap {
        parse_sitemap(text.into(), entry_offset, &Deadline::unbounded(Default::default())).unwrap()
    }

    #[test]
    fn each_format_yields_only_the_urls_of_its_entries() {
        let documents = [
            "<urlset><url><loc> /a?x=1&amp;y=2 </loc><image:image><image:loc>/i</image:loc></image:image></url></urlset>",
            "<rss><channel><link>/</link><image><link>/i</link></image>\
             <item><atom:link href='/self'/><link><![CDATA[/a?x=1&y=2]]></link></item></channel></rss>",
            "<rdf:RDF><channel><link>/</link></channel><item><link>/a?x=1&amp;y=2</link></item></rdf:RDF>",
            "<feed><link href='/'/><entry><link rel='edit' href='/e'/><link href='/a?x=1&amp;y=2'/>\
             <source><link href='/s'/></source></entry></feed>",
            "<feed><entry><link rel='alternate' href='/a?x=1&amp;y=2'></link></entry></feed>",
        ];
        for document in documents {
            assert_eq!(parse(document, 0), Sitemap { urls: vec!["/a?x=1&y=2".into()], ..Sitemap::default() });
        }
    }

    #[test]
    fn malformed_sitemap_is_truncated_and_html_is_empty() {
        let expected = Sitemap { urls: vec!["/a".into()], is_index: true, is_truncated: true, has_more: false };
        assert_eq!(parse("<sitemapindex><sitemap><loc>/a</loc></sitemap><sitemap><loc>/b", 0), expected);
        assert_eq!(parse("<html><body><p><loc>/a</loc>", 0), Sitemap::default());
    }

    #[test]
    fn long_sitemap_is_parsed_in_parts() {
        let text = format!("<urlset>{}<url><loc>/last</loc></url></urlset>", "<url><loc>/a</loc></url>".repeat(50_000));
        let first_part = parse(&text, 0);
        assert_eq!((first_part.urls.len(), first_part.has_more, first_part.is_truncated), (50_000, true, false));
        assert_eq!(parse(&text, 50_000), Sitemap { urls: vec!["/last".into()], ..Sitemap::default() });
    }
}
