//! Recovery from a caller's mistakes, and typed hints for results that are empty or meant for another tool.
//!
//! A hint reveals only what an enabled tool could return. All the hints of one call share one time budget.

mod arguments;
mod budget;
mod crawl_arguments;
mod entries;
mod hint;
mod log_arguments;
mod path_arguments;
mod preview;
mod recovery;
mod suggestions;
mod table_filters;
mod text;
mod url_arguments;

pub use crawl_arguments::{find_crawl_to_continue, find_crawl_to_read};
pub use entries::EntryMatches;
pub use hint::{FileLines, Hint};
pub use log_arguments::{move_address_to_ips, parse_bare_status};
pub use path_arguments::{drop_echoed_glob, expand_paths, implies_recursion, resolve_scope, resolve_text_scope};
pub use preview::{FileLength, FilePreview, count_data_rows, count_lines_if_tiny};
pub use recovery::ToolRecovery;
pub use suggestions::{
    GrepHints, ListHints, measure_common_directory, suggest_for_empty_grep, suggest_for_find, suggest_for_listing,
};
pub use table_filters::suggest_for_table_filters;
pub use url_arguments::{reject_file_name, split_url_lists};
