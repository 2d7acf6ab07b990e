//! The web tools, one in each file, and the wording and field limits that they share.

pub mod check_url;
mod continuation;
mod crawl_text;
pub mod crawl_website;
mod field_limits;
pub mod get_crawl_results;
pub mod get_page_content;
pub mod list_crawls;
