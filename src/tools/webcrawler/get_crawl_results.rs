use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::continuation::build_continuation;
use super::crawl_text::{self, convert_store_error, format_counts, format_limits, format_unchecked_links};
use super::field_limits::{shorten_url, truncate_crawl, truncate_page_rows};
use crate::base::Result;
use crate::base::phrase::{format_count, join_truncated, quote};
use crate::search::rank::Query;
use crate::tool_api::{
    CompactDefinition, Context, Continuation, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata, ToolOutput,
    Truncatable,
};
use crate::web::crawl::{Crawl, PageFilter, PageRow, State, Store};

pub struct GetCrawlResults;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The crawl to read. Default: the newest.
    crawl_id: Option<String>,
    /// Keywords, any of which may match in a title or text. If only is broken or skipped: text in the URL. Default: no search.
    query: Option<String>,
    /// ok: stored pages. broken: URLs that failed. skipped: URLs that were left out, with the reason. Default: ok and broken.
    only: Option<PageFilter>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct CrawlResultsOutput {
    #[serde(flatten)]
    crawl: Crawl,
    /// The number of pages that match query and only.
    total: usize,
    /// If only is broken: how many discovered URLs were skipped, so that their status is unknown.
    unchecked_links: Option<u64>,
    /// One page of them: best first in a text search, and otherwise in the order of discovery.
    pages: Page<PageRow>,
    #[serde(skip)]
    args: Args,
    /// The sentence on unchecked links, unless it is reported as an omission.
    #[serde(skip)]
    unchecked_sentence: Option<String>,
}

impl Args {
    /// A URL that was not stored has no text, so with the other filters `query` is matched against the URL.
    fn is_text_search(&self) -> bool {
        self.query.is_some() && matches!(self.only, None | Some(PageFilter::Ok))
    }

    /// Whether the answer is about the site, which needs all its pages, rather than a listing of the crawl.
    fn is_search(&self) -> bool {
        self.query.is_some() || self.only == Some(PageFilter::Broken)
    }
}

impl Tool for GetCrawlResults {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "get_crawl_results",
        title: "Search a crawl",
        description: "Lists or searches the pages of a stored crawl, or lists its broken links with the pages that \
            link to them. A search returns the best matches first, with titles and snippets. It makes no \
            request.",
        related_tools: &[
            ("get_page_content", "For the full text of a stored page, use get_page_content with crawl_id."),
            ("crawl_website", "To start or continue a crawl, use crawl_website."),
        ],
        compact: CompactDefinition {
            description: "List or search the pages of a stored crawl, or its broken links.",
            related_tools: &[],
            arguments: &[("query", "Words to look for"), ("only", "Kind of page")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = CrawlResultsOutput;

    fn run(args: Args, cx: &Context) -> Result<CrawlResultsOutput> {
        let crawls = &cx.services.web.crawls;
        let (store, mut crawl) = crawls.find_crawl(args.crawl_id.as_deref()).map_err(convert_store_error)?;
        truncate_crawl(&mut crawl, cx);
        let window = args.paging.get_window(cx);
        let (mut pages, total) = match &args.query {
            Some(query) if args.is_text_search() => {
                store.search_pages(&crawl, &mut Query::parse(query)?, window, &cx.deadline)?
            }
            query => store.list_pages(&crawl, args.only, query.as_deref(), window)?,
        };
        truncate_page_rows(&mut pages, cx);
        report_omissions(&store, &crawl, &args, cx)?;

        let (mut unchecked_links, mut unchecked_sentence) = (None, None);
        if args.only == Some(PageFilter::Broken) {
            let counts = store.count_unchecked_links(&crawl)?;
            unchecked_links = Some(counts.iter().map(|(_, link_count)| link_count).sum());
            unchecked_sentence = (!counts.is_empty()).then(|| format_unchecked_links(&counts));
        }
        // "No broken link" is a negative answer over links that were not read.
        if total == 0 {
            cx.add_omissions(unchecked_sentence.take());
        }
        let pages = args.paging.build_page(pages, total, cx);
        Ok(CrawlResultsOutput { crawl, total, unchecked_links, pages, args, unchecked_sentence })
    }
}

fn report_omissions(store: &Store, crawl: &Crawl, args: &Args, cx: &Context) -> Result<()> {
    crawl_text::report_unfinished(crawl, cx);
    if !args.is_search() {
        return Ok(());
    }
    if crawl.state == State::LimitReached {
        let hint = match build_continuation(crawl) {
            Some(arguments) if cx.is_tool_enabled("crawl_website") => {
                format!(" To continue it, call crawl_website with {}.", Value::from_iter(arguments))
            }
            _ => String::new(),
        };
        cx.add_omission(format!("The crawl {} {}.{hint}", crawl.crawl_id, format_limits(crawl)));
    }
    if crawl.state == State::Complete && crawl.counts.fetched == 0 && args.is_text_search() {
        cx.add_omission(format!("The crawl {} stored no page to search.", crawl.crawl_id));
    }
    crawl_text::report_unread_content(store, crawl, cx)
}

impl CrawlResultsOutput {
    /// "2 pages with the word "lease"".
    fn format_matches(&self) -> String {
        let filter = match &self.args.query {
            Some(query) if !self.args.is_text_search() => format!(" with {} in the URL", quote(query)),
            Some(query) if query.trim().contains(' ') => format!(" with any of the words {}", quote(query)),
            Some(query) => format!(" with the word {}", quote(query)),
            None => String::new(),
        };
        let noun = match self.args.only {
            Some(PageFilter::Broken) => "broken link",
            Some(PageFilter::Skipped) => "skipped URL",
            _ => "page",
        };
        match self.total {
            0 => format!("no {noun}{filter}"),
            _ if self.args.only.is_none() && self.args.query.is_none() => format_counts(&self.crawl.counts),
            total => format!("{}{filter}", format_count(total, noun)),
        }
    }
}

impl ToolOutput for CrawlResultsOutput {
    fn format_summary(&self) -> String {
        let Crawl { crawl_id, url, counts, state, .. } = &self.crawl;
        let is_broken_filter = self.args.only == Some(PageFilter::Broken);
        let examples = match self.pages.first().filter(|_| self.pages.is_first()) {
            Some(PageRow { url, title, .. }) if self.args.is_text_search() => {
                format!(
                    ". The best match is {}, titled {}",
                    shorten_url(url),
                    quote(title.as_deref().unwrap_or_default())
                )
            }
            Some(_) if is_broken_filter => {
                format!(": {}", join_truncated(self.pages.iter().map(|page| shorten_url(&page.url)), 5, self.total))
            }
            _ => self.pages.describe_range(),
        };
        // A search reports the limits as an omission.
        let limits = match state {
            State::LimitReached if !self.args.is_search() => format!(", which {},", format_limits(&self.crawl)),
            _ => String::new(),
        };
        let (url, matches) = (shorten_url(url), self.format_matches());
        let mut summary = format!("The crawl {crawl_id} of {url}{limits} has {matches}{examples}.");
        if counts.skipped > 0 && (is_broken_filter || counts.fetched == 0) {
            let (fetched, skipped) = (format_count(counts.fetched, "page"), format_count(counts.skipped, "URL"));
            summary += &format!(" It fetched {fetched} and skipped {skipped}.");
        }
        if let Some(sentence) = &self.unchecked_sentence {
            summary += &format!(" {sentence}");
        }
        summary
    }

    fn write_details(&self, text: &mut TextWriter) {
        crawl_text::write_pages(&self.pages, text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.pages]
    }

    /// Names the crawl, since by the next call another may be the newest.
    fn get_continuation(&self) -> Option<Continuation> {
        Some([self.pages.get_continuation()?, vec![("crawl_id", self.crawl.crawl_id.as_str().into())]].concat())
    }
}
