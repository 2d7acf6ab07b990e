//! The validated configuration.

use std::path::PathBuf;
use std::time::Duration;

use super::hosts::HostPattern;
use super::string::ConfigString;

#[derive(Clone)]
pub struct Config {
    /// The user's file, if one was read.
    pub file: Option<PathBuf>,
    pub data_dir: Option<PathBuf>,
    pub tools: ToolsConfig,
    pub filesystem: FilesystemConfig,
    pub geoip: GeoipConfig,
    pub web: WebConfig,
    pub limits: Limits,
}

#[derive(Clone)]
pub struct ToolsConfig {
    pub allow: Vec<ConfigString>,
    /// From `--tools`; replaces `allow`.
    pub allow_override: Option<Vec<ConfigString>>,
    pub deny: Vec<ConfigString>,
    /// The name and the members of each profile.
    pub profiles: Vec<(ConfigString, Vec<ConfigString>)>,
    pub partial_is_error: bool,
    pub text_is_json: bool,
    pub lists_main_arguments: bool,
}

#[derive(Clone)]
pub struct FilesystemConfig {
    pub roots: Vec<PathBuf>,
    pub private: Vec<ConfigString>,
    pub public: Vec<ConfigString>,
    pub redact_secrets: bool,
    /// The directory of the configuration file, against which relative globs resolve.
    pub directory: PathBuf,
    pub cache_bytes: usize,
}

#[derive(Clone)]
pub struct GeoipConfig {
    pub databases: Vec<PathBuf>,
    pub update_url: url::Url,
}

#[derive(Clone, Default)]
pub struct WebConfig {
    pub allow_hosts: Vec<HostPattern>,
    pub deny_hosts: Vec<HostPattern>,
    pub trusted_hosts: Vec<HostPattern>,
    pub allow_private: Vec<HostPattern>,
    pub proxy: Option<url::Url>,
    pub ca_file: Option<PathBuf>,
    pub connections_per_host: usize,
    pub store_bytes: u64,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub result_bytes: usize,
    pub image_bytes: usize,
    pub call_timeout: Duration,
    pub batch_items: usize,
}
