//! The sandbox: the only code that opens a user's path.
//!
//! [`Sandbox::resolve`] follows a path one name at a time from a root's handle and returns a [`ResolvedPath`].
//! [`Walk`] visits everything below some of those, and [`Scan`] adds the text of each file.
//! Nothing here writes, and nothing inside a root is opened by a path of more than one name.

mod attachment;
mod cache;
pub mod compare;
mod credential_files;
mod directory;
mod document_cache;
mod entry;
mod error;
mod fingerprint;
pub mod glob;
mod ignore;
mod indexer;
pub mod listing;
mod names;
mod open;
mod order;
mod placeholder_prefix;
mod private;
mod raw_mail;
mod resolve;
mod resolved_path;
mod resolver;
mod roots;
mod scan;
mod sizes;
#[cfg(test)]
pub mod testing;
pub mod tree;
pub mod usage;
mod walk;
mod walk_entry;
mod walk_errors;

pub use entry::{Entry, EntryCounts, EntryKind, EntryMetadata};
pub use error::{FileError, PathError};
pub use open::TextOptions;
pub use order::{SortOrder, SortedEntry};
pub use resolved_path::ResolvedPath;
pub use roots::Sandbox;
pub use scan::{FileContent, Scan, ScanCounts, ScanStats};
pub use sizes::SizeTotal;
pub use walk::{IgnoreMode, Walk, WalkOutcome};
pub use walk_entry::WalkEntry;
pub use walk_errors::WalkErrors;
