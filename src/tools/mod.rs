//! The tools. `registry` lists them, `allowlist` selects those that a configuration enables, and [`ToolDispatcher`]
//! calls them.

pub mod allowlist;
mod definition;
mod dispatcher;
mod filesystem;
mod geoip;
mod log_text;
mod pattern_text;
mod registry;
mod scan_text;
mod webcrawler;

pub use definition::ToolDefinition;
pub use dispatcher::ToolDispatcher;
pub use registry::{Group, REGISTRY, RegisteredTool};
