use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::crawl_text::convert_store_error;
use super::field_limits::{shorten_url, truncate_text, truncate_url};
use crate::base::phrase::{format_count, join_truncated, quote, truncate_chars};
use crate::base::{Error, ErrorCode, Result};
use crate::hints;
use crate::search::rank::Query;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, Continuation, NetworkAccess, NoAggregate, PagedText, TextWriter,
    ToolMetadata, ToolOutput, Truncatable,
};
use crate::web::crawl::StoredPage;
use crate::web::{PageVersion, RequestError, Target, WebPage, sections, without_credentials};

/// A query usually follows a first read of the page, so it may use a cached copy of this age.
const QUERY_CACHE_MAX_AGE: Duration = Duration::from_secs(60);

pub struct GetPageContent;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// http or https URLs. A bare host such as example.com means https.
    urls: Vec<String>,
    /// Keywords. Returns only the sections that match them best, at most 5. Default: the whole page.
    query: Option<String>,
    /// How many characters to skip, for a later part. Default 0.
    offset: Option<usize>,
    /// Reads the copy that this crawl stored. Default: the live page.
    crawl_id: Option<String>,
    /// The version of the page that offset refers to. Only next sets it.
    #[schemars(extend("unlisted" = true))]
    fingerprint: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct PageContentOutput {
    /// The URL of the page, after redirects.
    final_url: String,
    /// The HTTP status of the response.
    status: u16,
    /// The title of the page, or the name of a file. May be empty.
    title: String,
    /// The text from offset on, as much as fits. HTML is converted to Markdown.
    content: PagedText,
    /// The length in characters of the whole text, or with query of the best sections.
    total_chars: usize,
    /// Whether the content is missing because the page builds it with JavaScript.
    needs_javascript: bool,
    /// The query, and how many sections it found.
    #[serde(skip)]
    sections: Option<(String, usize)>,
    #[serde(skip)]
    fingerprint: Option<String>,
}

impl BatchTool for GetPageContent {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "get_page_content",
        title: "Read web pages",
        description: "Fetches web pages and returns their main content as Markdown, without menus, scripts or hidden \
            elements. It also reads text, JSON, PDF and Office files. JavaScript is not run. A long page is \
            returned in parts; next has the arguments for the following part.",
        related_tools: &[
            ("crawl_website", "For a whole site, use crawl_website."),
            ("check_url", "For the HTTP status alone, use check_url."),
        ],
        compact: CompactDefinition {
            description: "What does a web page say? Read its URL to answer any question about that page.",
            related_tools: &[("crawl_website", "For a whole site, use crawl_website.")],
            arguments: &[("urls", "The URLs")],
        },
        network_access: NetworkAccess::Network,
    };
    const KEY: &str = "urls";
    type Args = Args;
    type Item = PageContentOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, _: &Context) -> Vec<String> {
        hints::split_url_lists(&args.urls)
    }

    fn format_input(input: &str) -> String {
        without_credentials(input)
    }

    fn run_item(input: &str, args: &Args, cx: &Context) -> Result<PageContentOutput> {
        let query = args.query.as_deref().map(Query::parse).transpose()?;
        let (page, fingerprint) = load_page(input, args, cx)?;
        if let Some(cause) = &page.omission {
            cx.add_omission(format!("Part of {} is missing because {cause}.", shorten_url(&page.final_url)));
        }
        let best = query.map(|mut query| sections::select_best(&page.content, &mut query));
        let content = PagedText::new(best.as_ref().map_or(&page.content, |(text, _)| text), args.offset, cx);
        let mut output = PageContentOutput {
            final_url: page.final_url.clone(),
            status: page.status,
            title: page.title.clone(),
            total_chars: content.total_chars,
            content,
            needs_javascript: page.needs_javascript,
            sections: args.query.clone().zip(best.map(|(_, section_count)| section_count)),
            fingerprint,
        };
        truncate_url(&mut output.final_url, cx);
        truncate_text(&mut output.title, cx);
        Ok(output)
    }

    fn format_summary(items: &[&PageContentOutput]) -> String {
        let urls = join_truncated(items.iter().map(|item| shorten_url(&item.final_url)), 4, items.len());
        let warning = match items.iter().filter(|item| item.needs_javascript).count() {
            0 => String::new(),
            page_count => format!(" {page_count} of them would need JavaScript, which Lookout does not run."),
        };
        format!("Here is text from {}: {urls}.{warning}", format_count(items.len(), "web page"))
    }
}

/// The page, and its fingerprint unless it is a crawl's stored copy, which never changes.
fn load_page(input: &str, args: &Args, cx: &Context) -> Result<(Arc<WebPage>, Option<String>)> {
    let add_context = |error: Error| {
        error.with_context(|cause| format!("Cannot read {} because {cause}.", shorten_url(&without_credentials(input))))
    };
    hints::reject_file_name(input, cx)?;
    let target = Target::parse(input).map_err(|error| add_context(error.into()))?;
    if let Some(crawl_id) = &args.crawl_id
        && let Some((store, crawl)) = hints::find_crawl_to_read(crawl_id, cx).map_err(convert_store_error)?
    {
        return match store.get_stored_page(&crawl, &target.url)? {
            StoredPage::Found(page) => Ok((Arc::new(page), None)),
            StoredPage::Missing { reason } => Err(add_context(create_not_stored_error(&crawl.crawl_id, reason))),
        };
    }
    let version = load_live_page(&target, args, cx).map_err(|error| add_context(error.into()))?;
    Ok((version.page, Some(version.fingerprint)))
}

fn create_not_stored_error(crawl_id: &str, reason: Option<String>) -> Error {
    let reason = reason.map(|reason| format!(" ({})", truncate_chars(&reason, 500))).unwrap_or_default();
    ErrorCode::NotFound
        .error(format!("the crawl {crawl_id} did not store it{reason}; leave crawl_id out to fetch it now"))
}

/// A later part comes from the cached copy if there is one. Any doubt that it continues the earlier parts is reported.
fn load_live_page(target: &Target, args: &Args, cx: &Context) -> Result<PageVersion, RequestError> {
    let offset = args.offset.unwrap_or(0);
    let max_age = match (offset, &args.query) {
        (1.., _) => Duration::MAX,
        (_, Some(_)) => QUERY_CACHE_MAX_AGE,
        _ => Duration::ZERO,
    };
    let cached_version = cx.services.web.get_cached_page(target, max_age);
    let is_cached = cached_version.is_some();
    let version = cached_version.map_or_else(|| cx.services.web.fetch_page(target, &cx.deadline), Ok)?;
    let url = shorten_url(target.url.as_str());
    match &args.fingerprint {
        Some(fingerprint) if offset > 0 && *fingerprint != version.fingerprint => cx.add_omission(format!(
            "The page {url} has changed since its earlier part was read. This text is from the new version and does \
             not continue that part; read it again from offset 0."
        )),
        None if offset > 0 && !is_cached => {
            cx.add_note(format!(
                "The page {url} was fetched just now, so it may have changed since an earlier part was read."
            ));
        }
        _ => {}
    }
    Ok(version)
}

impl ToolOutput for PageContentOutput {
    fn format_summary(&self) -> String {
        let titled = if self.title.is_empty() { String::new() } else { format!(", titled {}", quote(&self.title)) };
        let page = format!("the web page {}{titled}", shorten_url(&self.final_url));
        let part = match self.content.is_complete() {
            true => String::new(),
            false => format!(
                " (characters {} to {} of {})",
                self.content.offset.min(self.total_chars),
                self.content.end().min(self.total_chars),
                self.total_chars
            ),
        };
        match &self.sections {
            _ if self.needs_javascript => format!("Cannot read the content of {page}, because it needs JavaScript."),
            Some((query, 0)) => format!("No section has the words {} in {page}.", quote(query)),
            Some((query, sections)) => format!(
                "Here is what best matches {}, {}{part} of text from {page}.",
                quote(query),
                format_count(*sections, "section")
            ),
            None if self.total_chars == 0 => format!("There is no text on {page}."),
            None if self.content.text.is_empty() => {
                format!("The text of {page} ends at character {}.", self.total_chars)
            }
            None => format!("Here is text{part} from {page}."),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        text.write_block(&self.content.text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.content]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        Some([self.content.get_continuation()?, vec![("fingerprint", self.fingerprint.clone().into())]].concat())
    }
}
