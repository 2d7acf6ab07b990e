use schemars::JsonSchema;
use serde::Serialize;

use super::crawl_text::{format_counts, format_state};
use super::field_limits::{shorten_url, truncate_crawl};
use crate::base::Result;
use crate::base::phrase::{format_count, select_plural};
use crate::tool_api::{
    CompactDefinition, Context, Continuation, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata, ToolOutput,
    Truncatable,
};
use crate::web::crawl::Crawl;

pub struct ListCrawls;

#[derive(Serialize, JsonSchema)]
pub struct ListCrawlsOutput {
    /// The number of stored crawls.
    total: usize,
    /// One page of the crawls, newest first.
    crawls: Page<Crawl>,
}

impl Tool for ListCrawls {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "list_crawls",
        title: "List crawls",
        description: "Lists the stored crawls, newest first, each with its crawl_id, start URL, start time, state and \
            page counts. It makes no request.",
        related_tools: &[("get_crawl_results", "For the pages of one crawl, use get_crawl_results.")],
        compact: CompactDefinition {
            description: "List the sites crawled so far, newest first.",
            related_tools: &[],
            arguments: &[("limit", "Default 50")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Paging;
    type Output = ListCrawlsOutput;

    fn run(paging: Paging, cx: &Context) -> Result<ListCrawlsOutput> {
        let store = cx.services.web.crawls.open_existing_store()?;
        let (mut crawls, total) = match store {
            Some(store) => store.list_crawls(paging.get_window(cx))?,
            None => (Vec::new(), 0),
        };
        crawls.iter_mut().for_each(|crawl| truncate_crawl(crawl, cx));
        Ok(ListCrawlsOutput { total, crawls: paging.build_page(crawls, total, cx) })
    }
}

fn format_crawl(crawl: &Crawl) -> String {
    let Crawl { crawl_id, url, started_iso, counts, .. } = crawl;
    let (url, state, counts) = (shorten_url(url), format_state(crawl), format_counts(counts));
    format!("{crawl_id}, of {url}, started {started_iso}, which {state} with {counts}")
}

impl ToolOutput for ListCrawlsOutput {
    fn format_summary(&self) -> String {
        let newest = self
            .crawls
            .first()
            .filter(|_| self.crawls.is_first())
            .map(|crawl| format!(" The newest is {}.", format_crawl(crawl)));
        match self.total {
            0 => "Nothing has been crawled yet.".into(),
            total => format!(
                "There {} {}{}.{}",
                select_plural(total, "is", "are"),
                format_count(total, "stored crawl"),
                self.crawls.describe_range(),
                newest.unwrap_or_default()
            ),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        self.crawls.iter().filter(|_| self.total > 1).for_each(|crawl| text.write_item(format_crawl(crawl)));
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.crawls]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.crawls.get_continuation()
    }
}
