//! The start-up steps that several commands share.

use tracing::{info, warn};

use super::terminal::print_warning;
use crate::base::os_sandbox::forbid_writes_outside;
use crate::config::{Config, ConfigError, create_private_directory};
use crate::tools::{Group, ToolDispatcher, allowlist};

/// Forbids writes outside the data directory, and returns whether the kernel enforces that. It applies only to
/// threads that start later, so it must be called before the dispatcher is created.
pub fn confine_server(config: &Config) -> Result<bool, ConfigError> {
    let uses_store = allowlist::select_tools(&config.tools)?.iter().any(|tool| tool.group == Group::Webcrawler);
    let mut writable_directory = None;
    if uses_store && let Some(directory) = config.data_dir.as_deref() {
        match create_private_directory(directory) {
            Ok(()) => writable_directory = Some(directory),
            // Only the crawl tools need the directory.
            Err(error) => warn!(?directory, %error, "creating the data directory failed"),
        }
    }
    let is_enforced = forbid_writes_outside(writable_directory);
    info!(is_enforced, ?writable_directory, "applied the write restriction");
    Ok(is_enforced)
}

/// Also prints a warning for each root that cannot be served.
pub fn create_dispatcher(config: Config) -> Result<ToolDispatcher, ConfigError> {
    let dispatcher = ToolDispatcher::new(config)?;
    info!(tools = ?dispatcher.services.enabled_tools, "enabled tools");
    dispatcher.services.sandbox.warnings.iter().for_each(print_warning);
    Ok(dispatcher)
}

/// Explains why the file tools are disabled, if they are. `example` is a command line that names a root.
pub fn warn_if_root_missing(dispatcher: &ToolDispatcher, example: &str) {
    if dispatcher.lacks_root {
        print_warning(format!(
            "the file tools are disabled, because there is no root; \
             name a directory, as in `{example}`, or set roots in tools.toml"
        ));
    }
}
