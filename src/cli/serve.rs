//! `lookout [ROOT]...`

use std::io::IsTerminal;
use std::process::ExitCode;

use super::error::CliError;
use super::startup::{confine_server, create_dispatcher, warn_if_root_missing};
use super::terminal::print_warning;
use crate::base::phrase::format_count;
use crate::config::{Config, Options};

pub fn run(options: &Options) -> Result<ExitCode, CliError> {
    let config = Config::load(options)?;
    confine_server(&config)?;
    let dispatcher = create_dispatcher(config)?;
    warn_if_root_missing(&dispatcher, "lookout ~/Documents");
    if std::io::stdin().is_terminal() {
        let tool_count = format_count(dispatcher.services.enabled_tools.len(), "tool");
        print_warning(format!(
            "serving {tool_count}, and waiting for an MCP client's messages on stdin. \
             To try a tool, press Ctrl-C and run `lookout call list_dir`."
        ));
    }
    crate::server::serve(dispatcher).map_err(CliError::Startup)?;
    Ok(ExitCode::SUCCESS)
}
