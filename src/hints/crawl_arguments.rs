//! Recovers from an invented `crawl_id`. Small models fill in every argument that they see.

use crate::base::ErrorCode;
use crate::tool_api::Context;
use crate::web::crawl::{Crawl, Store, StoreError, has_crawl_id_format};

/// `None` if `crawl_id` names no crawl and the call has a URL to start a new one from.
pub fn find_crawl_to_continue(
    crawl_id: &str,
    has_url: bool,
    cx: &Context,
) -> Result<Option<(Store, Crawl)>, StoreError> {
    find_crawl(crawl_id, has_url, "Ignored crawl_id, which names no crawl, and started a new one.", cx)
}

/// `None` if `crawl_id` names no crawl and does not have the format of an id.
pub fn find_crawl_to_read(crawl_id: &str, cx: &Context) -> Result<Option<(Store, Crawl)>, StoreError> {
    let is_invented = !has_crawl_id_format(crawl_id);
    find_crawl(crawl_id, is_invented, "Ignored crawl_id, which names no crawl, and fetched the page now.", cx)
}

/// If `may_ignore`, an unknown `crawl_id` adds `note` instead of failing.
fn find_crawl(
    crawl_id: &str,
    may_ignore: bool,
    note: &str,
    cx: &Context,
) -> Result<Option<(Store, Crawl)>, StoreError> {
    match cx.services.web.crawls.find_crawl(Some(crawl_id)) {
        Err(error) if may_ignore && error.code() == ErrorCode::NotFound => {
            cx.add_note(note);
            Ok(None)
        }
        result => result.map(Some),
    }
}
