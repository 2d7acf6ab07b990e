//! The grammar of the command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{call, crawls, geoip, install, tools};
use crate::config::Options;

/// Serves read-only file, GeoIP and web tools to an MCP client on stdio.
#[derive(Parser)]
#[command(name = "lookout", version, after_help = EXAMPLES)]
pub struct CommandLine {
    /// Directories that may be read
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "Examples:
  lookout install claude-desktop ~/Documents
  lookout call list_dir path=src
  lookout --tools small ~/Documents";

#[derive(Subcommand)]
pub enum Command {
    /// Call one tool. Exit status: 0 answered, 1 tool error, 2 usage or configuration, 3 partial
    Call(call::Args),
    /// List the tools that this configuration serves, and what each costs in bytes
    Tools(tools::Args),
    /// Check the configuration, roots, databases, crawl store, client entries and confinement
    Doctor,
    /// Add the server to a client's configuration
    Install(install::InstallArgs),
    /// Remove the server from a client's configuration
    Uninstall(install::UninstallArgs),
    /// Write a commented tools.toml to your configuration directory
    Init,
    /// Manage stored crawls
    #[command(subcommand)]
    Crawls(crawls::Command),
    /// Manage GeoIP databases
    #[command(subcommand)]
    Geoip(geoip::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl CommandLine {
    /// The command, which is `None` for the server, and the options with the positional roots added.
    pub fn into_parts(mut self) -> (Option<Command>, Options) {
        self.options.root.splice(0..0, self.roots);
        (self.command, self.options)
    }
}
