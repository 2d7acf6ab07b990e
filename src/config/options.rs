//! The command-line options that override or extend tools.toml.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::directories::{expand_home, get_default_config_file};
use super::error::ConfigError;
use super::string::ConfigString;

/// The options that every command takes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Configuration file [default: $LOOKOUT_CONFIG, else lookout/tools.toml in your configuration directory]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A directory that may be read (repeatable)
    #[arg(long = "root", global = true, value_name = "DIR")]
    pub root: Vec<PathBuf>,
    /// Comma-separated tools, groups or profiles to serve; `deny` still applies
    #[arg(long, global = true, value_name = "LIST")]
    pub tools: Option<String>,
    /// A .mmdb file, or a directory of them (repeatable)
    #[arg(long, global = true, value_name = "PATH")]
    pub geoip_db: Vec<PathBuf>,
    /// A non-public target that the web tools may reach (repeatable)
    #[arg(long, global = true, value_name = "HOST[:PORT]|CIDR")]
    pub allow_private: Vec<String>,
    /// Where crawls and downloaded databases are stored
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

impl Options {
    /// The file that `--config` or `LOOKOUT_CONFIG` names, else the default file if it exists.
    pub(super) fn find_config_file(&self) -> Result<Option<PathBuf>, ConfigError> {
        let variable = std::env::var_os("LOOKOUT_CONFIG").map(PathBuf::from);
        if let Some(path) = self.config.iter().chain(&variable).find_map(|path| resolve_option_path(path)) {
            return Ok(Some(path));
        }
        let Some(path) = get_default_config_file() else { return Ok(None) };
        // A dangling symlink or an unreadable directory must not fall back to the more permissive defaults.
        match path.symlink_metadata() {
            Ok(_) => Ok(Some(path)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(source) => Err(ConfigError::Read { path, source }),
        }
    }

    /// The names in `--tools`, or `None` if it is not set.
    pub(super) fn list_tool_names(&self) -> Option<Vec<ConfigString>> {
        let list = self.tools.as_deref().filter(|list| !is_placeholder(list))?;
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        Some(names.map(|name| ConfigString::from_option("--tools", name)).collect())
    }

    pub(super) fn list_private_targets(&self) -> impl Iterator<Item = ConfigString> {
        let targets = self.allow_private.iter().filter(|target| !target.is_empty() && !is_placeholder(target));
        targets.map(|target| ConfigString::from_option("--allow-private", target))
    }
}

/// Makes a path from the command line absolute. `None` if it is empty or a placeholder.
pub fn resolve_option_path(path: &Path) -> Option<PathBuf> {
    if is_placeholder(&path.to_string_lossy()) {
        return None;
    }
    std::path::absolute(expand_home(path)).ok()
}

/// An MCP bundle passes the placeholder of an optional setting that the user left blank.
fn is_placeholder(text: &str) -> bool {
    text.starts_with("${user_config.")
}
