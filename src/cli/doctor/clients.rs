//! Checks Lookout's entry in each client's configuration.

use std::path::{Path, PathBuf};

use clap::Parser;

use super::report::Report;
use crate::base::phrase::join_with_and;
use crate::cli::command_line::CommandLine;
use crate::cli::install::{CLIENTS, Client, Entry, read_entry};
use crate::config::{Config, ConfigError, Options};
use crate::tools::{Group, ToolDispatcher};

#[derive(Debug, thiserror::Error)]
enum EntryError {
    #[error("the command {command} is not the absolute path of a program")]
    InvalidCommand { command: String },
    #[error("the arguments do not start the server")]
    InvalidArguments { source: Option<clap::Error> },
    #[error("the root {} is relative, but clients start servers in an arbitrary directory", root.display())]
    RelativeRoot { root: PathBuf },
    #[error("{warning}")]
    UnavailableRoot { warning: String },
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Database(crate::base::Error),
}

pub fn check_clients(report: &mut Report) {
    let mut clients_without_entry = Vec::new();
    for client in CLIENTS {
        let mut is_reported = false;
        for path in client.list_files() {
            is_reported |= check_client_file(client, &path, report);
        }
        if !is_reported {
            clients_without_entry.push(client.name);
        }
    }
    if !clients_without_entry.is_empty() {
        let names = join_with_and(clients_without_entry);
        report.add_success("clients", format!("no entry in {names}; `lookout install CLIENT DIRECTORY` adds one"));
    }
}

/// Returns false, and reports nothing, if the file is absent or has no entry.
fn check_client_file(client: &Client, path: &Path, report: &mut Report) -> bool {
    let display_path = path.display();
    match read_entry(client, path) {
        Ok(None) => return false,
        Ok(Some(entry)) if let Err(error) = validate_entry(&entry) => {
            let remedy = format!("Run `lookout install {} DIRECTORY` again.", client.name);
            report.add_fault_with_remedy(client.name, format!("{display_path}: {error}"), remedy);
        }
        Ok(Some(Entry { command, args })) => {
            report.add_success(client.name, format!("{display_path}: {command} {}", args.join(" ")));
        }
        Err(error) => {
            report.add_fault_with_remedy(client.name, format!("{display_path}: {error}"), "Correct the file.")
        }
    }
    true
}

/// Never runs the entry, because a project's file could name any command.
fn validate_entry(entry: &Entry) -> Result<(), EntryError> {
    let command = Path::new(&entry.command);
    if !command.is_absolute() || !command.is_file() {
        return Err(EntryError::InvalidCommand { command: entry.command.clone() });
    }
    let mut options = parse_server_options(&entry.args)?;
    // Some clients substitute variables such as `${workspaceFolder}`.
    options.root.retain(|root| !root.to_string_lossy().starts_with("${"));
    if let Some(root) = options.root.iter().find(|root| root.is_relative() && !root.starts_with("~")) {
        return Err(EntryError::RelativeRoot { root: root.clone() });
    }
    let dispatcher = ToolDispatcher::new(Config::load(&options)?)?;
    if dispatcher.is_group_enabled(Group::Geoip) {
        dispatcher.services.geoip.load_databases().map_err(EntryError::Database)?;
    }
    match dispatcher.services.sandbox.warnings.first() {
        Some(warning) => Err(EntryError::UnavailableRoot { warning: warning.clone() }),
        None => Ok(()),
    }
}

fn parse_server_options(args: &[String]) -> Result<Options, EntryError> {
    let argv = std::iter::once("lookout").chain(args.iter().map(String::as_str));
    match CommandLine::try_parse_from(argv).map(CommandLine::into_parts) {
        Ok((None, options)) => Ok(options),
        result => Err(EntryError::InvalidArguments { source: result.err() }),
    }
}
