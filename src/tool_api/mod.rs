//! What all tools share. A tool implements [`Tool`] or [`BatchTool`]; the rest of this module gives it lenient
//! argument parsing, flat schemas, paging, byte caps, error text and the common shape of a result.

mod arguments;
mod batch;
mod batch_runner;
mod batch_tool;
mod context;
mod error_text;
mod file_text;
mod invoke;
mod paged_text;
mod paging;
mod result;
mod schema;
mod text_writer;
mod tool;
mod truncation;

pub use arguments::normalize_key;
pub use batch::Batched;
pub use batch_tool::{BatchTool, NoAggregate, join_summaries};
pub use context::{Context, Image, Object, PathSuggestions, Recovery, Services};
pub use error_text::{describe_walk_errors, require_listed};
pub use file_text::FileText;
pub use invoke::invoke_tool;
pub use paged_text::PagedText;
pub use paging::{Page, Paging, measure_json};
pub use result::ToolResult;
pub use schema::{build_input_schema, build_output_schema};
pub use text_writer::TextWriter;
pub use tool::{CompactDefinition, Continuation, NetworkAccess, Tool, ToolMetadata, ToolOutput, continue_with};
pub use truncation::{Boundary, Truncatable, find_prefix_end, find_suffix_start, measure_escaped};
