//! Every tool. The listing, dispatch, `lookout call`, `lookout tools` and the reference in docs/ come from here.

use super::filesystem::*;
use super::geoip::*;
use super::webcrawler::*;
use crate::base::Result;
use crate::tool_api::{self, Batched, Context, Object, Tool, ToolMetadata, ToolResult};
use Group::*;

/// Small models favour the first tool, and `read_file` is the one that they pass over most.
pub static REGISTRY: &[RegisteredTool] = &[
    RegisteredTool::new::<Batched<read_file::ReadFile>>(Filesystem),
    RegisteredTool::new::<list_dir::ListDir>(Filesystem),
    RegisteredTool::new::<tree::Tree>(Filesystem),
    RegisteredTool::new::<find::Find>(Filesystem),
    RegisteredTool::new::<grep::Grep>(Filesystem),
    RegisteredTool::new::<search_files::SearchFiles>(Filesystem),
    RegisteredTool::new::<Batched<head::Head>>(Filesystem),
    RegisteredTool::new::<Batched<tail::Tail>>(Filesystem),
    RegisteredTool::new::<Batched<stat::Stat>>(Filesystem),
    RegisteredTool::new::<Batched<file_info::FileInfo>>(Filesystem),
    RegisteredTool::new::<diff::Diff>(Filesystem),
    RegisteredTool::new::<query_table::QueryTable>(Filesystem),
    RegisteredTool::new::<Batched<validate_ip::ValidateIp>>(Geoip),
    RegisteredTool::new::<Batched<lookup_ip::LookupIp>>(Geoip),
    RegisteredTool::new::<query_hosts::QueryHosts>(Geoip),
    RegisteredTool::new::<get_stats::GetStats>(Geoip),
    RegisteredTool::new::<Batched<check_url::CheckUrl>>(Webcrawler),
    RegisteredTool::new::<Batched<get_page_content::GetPageContent>>(Webcrawler),
    RegisteredTool::new::<crawl_website::CrawlWebsite>(Webcrawler),
    RegisteredTool::new::<list_crawls::ListCrawls>(Webcrawler),
    RegisteredTool::new::<get_crawl_results::GetCrawlResults>(Webcrawler),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Filesystem,
    Geoip,
    Webcrawler,
}

impl Group {
    pub const ALL: [Self; 3] = [Filesystem, Geoip, Webcrawler];

    pub fn name(self) -> &'static str {
        match self {
            Filesystem => "filesystem",
            Geoip => "geoip",
            Webcrawler => "webcrawler",
        }
    }
}

/// A tool with its types erased.
pub struct RegisteredTool {
    pub metadata: ToolMetadata,
    pub group: Group,
    pub(super) input_schema: fn() -> Object,
    pub(super) output_schema: fn() -> Object,
    pub(super) invoke: fn(Object, &Object, Context) -> Result<ToolResult>,
}

impl RegisteredTool {
    pub(super) const fn new<T: Tool>(group: Group) -> Self {
        Self {
            metadata: T::METADATA,
            group,
            input_schema: tool_api::build_input_schema::<T::Args>,
            output_schema: tool_api::build_output_schema::<T::Output>,
            invoke: tool_api::invoke_tool::<T>,
        }
    }
}
