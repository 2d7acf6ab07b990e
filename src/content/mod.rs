//! Bytes to text. Files and downloads share all of it.
//!
//! [`TextSource`] detects the [format](format::Format) of some [`RawContent`], and [`ChunkReader`] yields its text as
//! UTF-8 with secrets redacted, whatever the encoding, compression or document format. Everything else consumes chunks,
//! so every tool sees the same lines.

mod buffer;
mod charset;
mod chunks;
pub mod compare;
pub mod document;
pub mod document_format;
mod error;
pub mod excerpt;
pub mod extraction;
pub mod fold;
pub mod format;
pub mod gzip;
pub mod image;
pub mod lines;
pub mod measure;
mod newlines;
pub mod omissions;
pub mod page_images;
mod raw;
pub mod secrets;
mod source;
pub mod tables;
pub mod trigram;
pub mod unified_diff;
mod worker;
mod worker_main;

pub use buffer::Buffer;
pub use charset::detect_encoding;
pub use chunks::{Chunk, ChunkReader, MAX_LINE_BYTES};
pub use error::ContentError;
pub use newlines::{count_newlines, find_start_of_last_lines};
pub use raw::RawContent;
pub use source::TextSource;
pub use worker::{WORKER_COMMAND, check_worker_confinement};
pub use worker_main::run_worker;
