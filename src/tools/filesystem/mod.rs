//! The file tools, one to a file, and the wording that they share.

mod attached_image;
mod comparison;
pub mod diff;
mod entry_text;
mod excerpt;
pub mod file_info;
pub mod find;
pub mod grep;
pub mod head;
mod hint_text;
pub mod list_dir;
mod omission_text;
mod page_range;
pub mod query_table;
pub mod read_file;
pub mod search_files;
pub mod stat;
pub mod tail;
pub mod tree;
