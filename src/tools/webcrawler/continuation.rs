//! The arguments of `crawl_website` that continue a crawl.

use crate::tool_api::Continuation;
use crate::web::crawl::{Crawl, Limit, State};

pub const DEFAULT_MAX_PAGES: u64 = 25;
/// What is added to `max_depth` when no other limit holds the crawl back.
const DEPTH_INCREMENT: u32 = 1000;

/// `None` if continuing would fetch nothing.
pub fn build_continuation(crawl: &Crawl) -> Option<Continuation> {
    let mut arguments: Continuation = vec![("crawl_id", crawl.crawl_id.as_str().into())];
    match crawl.limits.first() {
        None if crawl.state == State::Complete => return None,
        None => {}
        Some(Limit::DiscardedLinks) => return None,
        Some(limit) => {
            arguments.push(("max_pages", DEFAULT_MAX_PAGES.into()));
            if let Limit::MaxDepth { max_depth, .. } = limit {
                arguments.push(("max_depth", max_depth.saturating_add(DEPTH_INCREMENT).into()));
            }
        }
    }
    Some(arguments)
}
