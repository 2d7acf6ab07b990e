//! The entry that makes a client start this server.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::cli::error::CliError;
use crate::config::{Options, resolve_option_path};

/// The key of the entry among the client's servers.
pub const ENTRY_NAME: &str = "lookout";

#[derive(Deserialize, PartialEq)]
pub struct Entry {
    pub command: String,
    #[serde(default)]
    pub args: Vec<String>,
}

impl Entry {
    /// Every path is absolute, because clients start servers in an arbitrary directory with few environment variables.
    pub fn from_options(options: &Options, config_file: Option<&Path>) -> Result<Self, CliError> {
        let mut args = Vec::new();
        for root in &options.root {
            args.extend(format_option_path(root)?);
        }
        // The default file is named only if a variable locates it, so that deleting it does not break the entry.
        if let Some(path) = config_file
            && (options.config.is_some() || std::env::var_os("XDG_CONFIG_HOME").is_some())
        {
            push_path_option(&mut args, "--config", path)?;
        }
        for path in &options.geoip_db {
            push_path_option(&mut args, "--geoip-db", path)?;
        }
        if let Some(path) = &options.data_dir {
            push_path_option(&mut args, "--data-dir", path)?;
        }
        if let Some(list) = &options.tools {
            args.extend(["--tools".into(), list.clone()]);
        }
        for target in &options.allow_private {
            args.extend(["--allow-private".into(), target.clone()]);
        }
        let executable = std::env::current_exe().map_err(CliError::ExecutablePath)?;
        Ok(Self { command: format_path(&executable)?, args })
    }
}

fn push_path_option(args: &mut Vec<String>, option: &str, path: &Path) -> Result<(), CliError> {
    if let Some(value) = format_option_path(path)? {
        args.extend([option.into(), value]);
    }
    Ok(())
}

/// The absolute form of a path from the command line, or `None` if it is empty or a placeholder.
fn format_option_path(path: &Path) -> Result<Option<String>, CliError> {
    let Some(mut path) = resolve_option_path(path) else { return Ok(None) };
    if path.components().any(|component| component == Component::ParentDir) {
        path = dunce::canonicalize(&path).unwrap_or(path);
    }
    format_path(&path).map(Some)
}

/// Drops `.` components and a trailing separator.
fn format_path(path: &Path) -> Result<String, CliError> {
    let path: PathBuf = path.components().collect();
    path.into_os_string().into_string().map_err(|path| CliError::NonUnicodePath { path: path.into() })
}
