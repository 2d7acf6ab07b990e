use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::continuation::{DEFAULT_MAX_PAGES, build_continuation};
use super::crawl_text::{self, convert_store_error, format_counts, format_state};
use super::field_limits::{shorten_url, truncate_crawl, truncate_page_rows};
use crate::base::phrase::quote;
use crate::base::{Error, ErrorCode, Result};
use crate::fs::glob::NameFilter;
use crate::hints;
use crate::tool_api::{
    CompactDefinition, Context, Continuation, NetworkAccess, Page, TextWriter, Tool, ToolMetadata, ToolOutput,
    Truncatable,
};
use crate::web::crawl::{Crawl, CrawlOptions, LimitIncrease, PageFilter, PageRow, Store};
use crate::web::{Target, without_credentials};

const MAX_PAGES_PER_CALL: u64 = 100_000;
const MAX_LISTED_PAGES: usize = 50;

pub struct CrawlWebsite;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The http or https URL to start a new crawl from. A bare host means https.
    url: Option<String>,
    /// The most pages to request, up to 100000. Default 25. With crawl_id: how many more; by default the limit stays.
    max_pages: Option<NonZeroU64>,
    /// The most links to follow from the start page; a sitemap entry counts as 1. With crawl_id it can only be raised. Default: no limit.
    max_depth: Option<u64>,
    /// After the start page, fetches only URLs that contain this text or whose path matches this glob, such as api/** or !*.pdf to exclude. Default: all.
    glob: Option<String>,
    /// An earlier crawl to wait for, resume or extend. It keeps its url and glob.
    crawl_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CrawlWebsiteOutput {
    #[serde(flatten)]
    crawl: Crawl,
    /// Up to 50 fetched or broken pages, or the skipped URLs if there are none.
    pages: Page<PageRow>,
    #[serde(skip)]
    is_results_tool_enabled: bool,
}

impl Tool for CrawlWebsite {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "crawl_website",
        title: "Crawl a website",
        description: "Fetches the pages of a site by following links and sitemaps, and stores their text locally. It \
            stays on the start URL's host and below its directory, and obeys robots.txt. It returns a \
            crawl_id, the state, counts and the first pages. A crawl that outlasts the call continues in the \
            background. Needs url or crawl_id.",
        related_tools: &[
            ("get_crawl_results", "Then use get_crawl_results to search the pages or list broken links."),
            ("get_page_content", "For a single page, use get_page_content."),
        ],
        compact: CompactDefinition {
            description: "Fetch and store a site's pages, following its links.",
            related_tools: &[("get_crawl_results", "Then search it with get_crawl_results.")],
            arguments: &[("url", "Start page"), ("max_pages", "Default 25")],
        },
        network_access: NetworkAccess::Background,
    };
    type Args = Args;
    type Output = CrawlWebsiteOutput;

    fn run(args: Args, cx: &Context) -> Result<CrawlWebsiteOutput> {
        let (store, crawl) = start_or_continue(args, cx)?;
        let mut crawl = cx.services.web.crawls.wait_for_crawl(&store, crawl.number, &cx.deadline.with_margin())?;
        truncate_crawl(&mut crawl, cx);
        crawl_text::report_unfinished(&crawl, cx);
        crawl_text::report_unread_content(&store, &crawl, cx)?;
        // With nothing fetched or failed, the result shows why the start URL was skipped.
        let filter = (crawl.counts.fetched + crawl.counts.failed == 0).then_some(PageFilter::Skipped);
        let (mut pages, total) = store.list_pages(&crawl, filter, None, 0..MAX_LISTED_PAGES)?;
        truncate_page_rows(&mut pages, cx);
        let is_results_tool_enabled = cx.is_tool_enabled("get_crawl_results");
        Ok(CrawlWebsiteOutput { crawl, pages: Page::from_start(pages, total), is_results_tool_enabled })
    }
}

fn start_or_continue(args: Args, cx: &Context) -> Result<(Store, Crawl)> {
    let web = &cx.services.web;
    let max_pages = args.max_pages.map(|pages| pages.get().min(MAX_PAGES_PER_CALL));
    if max_pages != args.max_pages.map(NonZeroU64::get) {
        cx.add_note(format!("max_pages is limited to {MAX_PAGES_PER_CALL} at a time."));
    }
    let max_depth = args.max_depth.map(|depth| u32::try_from(depth).unwrap_or(u32::MAX));
    if let Some(crawl_id) = &args.crawl_id
        && let Some((store, crawl)) =
            hints::find_crawl_to_continue(crawl_id, args.url.is_some(), cx).map_err(convert_store_error)?
    {
        if args.url.is_some() || args.glob.is_some() || max_depth.is_some_and(|depth| depth < crawl.max_depth) {
            cx.add_note("With crawl_id, the crawl keeps its own url and glob, and max_depth can only be raised.");
        }
        web.crawls.continue_crawl(&store, &crawl, &LimitIncrease { additional_pages: max_pages, max_depth })?;
        return Ok((store, crawl));
    }
    let Some(url) = &args.url else {
        let message = "The argument url is missing. Send it like {\"url\": \"https://example.com\"}.";
        return Err(ErrorCode::InvalidArgument.error(message));
    };
    let add_context = |cause: &str| format!("Cannot crawl {} because {cause}.", shorten_url(&without_credentials(url)));
    let target = Target::parse(url).map_err(|error| Error::from(error).with_context(add_context))?;
    args.glob.as_deref().map(NameFilter::glob_or_substring).transpose()?;
    let options = CrawlOptions { max_pages: max_pages.unwrap_or(DEFAULT_MAX_PAGES), max_depth, glob: args.glob };
    Ok(web.start_crawl(target, &options, &cx.deadline)?)
}

impl ToolOutput for CrawlWebsiteOutput {
    fn format_summary(&self) -> String {
        let Crawl { crawl_id, url, counts, glob, .. } = &self.crawl;
        let matching = glob.as_ref().map(|glob| format!(" for paths matching {}", quote(glob))).unwrap_or_default();
        let start_failure = match self.pages.first() {
            Some(PageRow { url, reason: Some(reason), .. }) if counts.fetched == 0 => {
                format!(" For {}: {reason}.", shorten_url(url))
            }
            _ => String::new(),
        };
        let (url, state, counts) = (shorten_url(url), format_state(&self.crawl), format_counts(counts));
        format!("The crawl of {url}{matching} (crawl_id {crawl_id}) {state}: {counts}.{start_failure}")
    }

    fn write_details(&self, text: &mut TextWriter) {
        crawl_text::write_pages(&self.pages, text);
        if !self.pages.is_complete() {
            let hint = if self.is_results_tool_enabled { "; get_crawl_results lists them all" } else { "" };
            text.write_line(format!("These are the first {} of {}{hint}.", self.pages.len(), self.pages.total()));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.pages]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        let cleared_arguments = ["url", "glob", "max_pages", "max_depth"].map(|key| (key, Value::Null));
        Some([cleared_arguments.into(), build_continuation(&self.crawl)?].concat())
    }
}
