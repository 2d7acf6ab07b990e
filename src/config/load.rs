//! Validates the settings and combines them with the command-line options.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::Spanned;
use tracing::{debug, info};
use url::Url;

use super::directories::{expand_home, get_default_data_directory};
use super::error::ConfigError;
use super::hosts::HostPattern;
use super::model::{Config, FilesystemConfig, GeoipConfig, Limits, ToolsConfig, WebConfig};
use super::options::{Options, resolve_option_path};
use super::settings::{FilesystemSettings, GeoipSettings, LimitSettings, Settings, WebSettings};
use super::source::SourceMap;
use super::string::ConfigString;

const BYTES_PER_MEGABYTE: usize = 1_000_000;

impl Config {
    pub fn load(options: &Options) -> Result<Self, ConfigError> {
        let file = options.find_config_file()?;
        info!(?file, "loading the configuration");
        let sources = SourceMap::read(file.as_deref())?;
        let settings = Settings::parse(&sources)?;
        let directory = file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let builder = ConfigBuilder { sources: &sources, options, directory };
        let config = Self {
            data_dir: options.data_dir.as_deref().and_then(resolve_option_path).or_else(get_default_data_directory),
            tools: builder.build_tools(&settings)?,
            filesystem: builder.build_filesystem(&settings.filesystem)?,
            geoip: builder.build_geoip(&settings.geoip)?,
            web: builder.build_web(&settings.webcrawler)?,
            limits: builder.build_limits(&settings.limits)?,
            file,
        };
        // The URL settings may include a password, so they are not logged.
        debug!(
            roots = ?config.filesystem.roots,
            data_dir = ?config.data_dir,
            has_proxy = config.web.proxy.is_some(),
            result_bytes = config.limits.result_bytes,
            call_timeout = ?config.limits.call_timeout,
            "loaded the configuration"
        );
        Ok(config)
    }
}

struct ConfigBuilder<'a> {
    sources: &'a SourceMap,
    options: &'a Options,
    /// The directory of the configuration file, against which its relative paths resolve.
    directory: &'a Path,
}

impl ConfigBuilder<'_> {
    fn build_tools(&self, Settings { tools, profiles, .. }: &Settings) -> Result<ToolsConfig, ConfigError> {
        let locate_profile =
            |(name, members): (_, &Vec<_>)| (self.sources.locate_string(name), self.locate_strings(members));
        Ok(ToolsConfig {
            allow: self.locate_strings(&tools.allow),
            allow_override: self.options.list_tool_names(),
            deny: self.locate_strings(&tools.deny),
            profiles: profiles.iter().map(locate_profile).collect(),
            partial_is_error: self.parse_choice("tools.on_partial", &tools.on_partial, ["report", "error"])? == "error",
            text_is_json: self.parse_choice("tools.text", &tools.text, ["plain", "json"])? == "json",
            lists_main_arguments: self.parse_choice("tools.arguments", &tools.arguments, ["all", "main"])? == "main",
        })
    }

    fn build_filesystem(&self, settings: &FilesystemSettings) -> Result<FilesystemConfig, ConfigError> {
        let cache_megabytes = self.check_range("cache_megabytes", &settings.cache_megabytes, 0..=100_000)?;
        Ok(FilesystemConfig {
            roots: self.resolve_paths(&settings.roots, &self.options.root),
            private: self.locate_strings(&settings.private),
            public: self.locate_strings(&settings.public),
            redact_secrets: settings.redact_secrets,
            directory: self.directory.into(),
            cache_bytes: cache_megabytes.saturating_mul(BYTES_PER_MEGABYTE),
        })
    }

    fn build_geoip(&self, settings: &GeoipSettings) -> Result<GeoipConfig, ConfigError> {
        Ok(GeoipConfig {
            databases: self.resolve_paths(&settings.databases, &self.options.geoip_db),
            update_url: self.parse_url("update_url", &settings.update_url, &["https", "http"])?,
        })
    }

    fn build_web(&self, settings: &WebSettings) -> Result<WebConfig, ConfigError> {
        let mut allow_private = self.locate_strings(&settings.allow_private);
        allow_private.extend(self.options.list_private_targets());
        let proxy = match settings.proxy.get_ref().as_str() {
            "" => None,
            _ => Some(self.parse_url("proxy", &settings.proxy, &["http", "https", "socks5", "socks5h"])?),
        };
        let ca_file = match settings.ca_file.get_ref().as_str() {
            "" => None,
            path => Some(self.resolve_path(path)),
        };
        let store_megabytes = self.check_range("store_megabytes", &settings.store_megabytes, 1..=10_000_000)?;
        Ok(WebConfig {
            allow_hosts: parse_hosts(self.locate_strings(&settings.allow_hosts))?,
            deny_hosts: parse_hosts(self.locate_strings(&settings.deny_hosts))?,
            trusted_hosts: parse_hosts(self.locate_strings(&settings.trusted_hosts))?,
            allow_private: parse_hosts(allow_private)?,
            proxy,
            ca_file,
            connections_per_host: self.check_range("connections_per_host", &settings.connections_per_host, 1..=64)?,
            store_bytes: store_megabytes as u64 * BYTES_PER_MEGABYTE as u64,
        })
    }

    fn build_limits(&self, settings: &LimitSettings) -> Result<Limits, ConfigError> {
        let call_seconds = self.check_range("call_seconds", &settings.call_seconds, 1..=86_400)?;
        Ok(Limits {
            result_bytes: self.check_range("result_bytes", &settings.result_bytes, 500..=100_000_000)?,
            image_bytes: self.check_range("image_bytes", &settings.image_bytes, 10_000..=100_000_000)?,
            call_timeout: Duration::from_secs(call_seconds as u64),
            batch_items: self.check_range("batch_items", &settings.batch_items, 1..=100_000)?,
        })
    }

    fn locate_strings(&self, strings: &[Spanned<String>]) -> Vec<ConfigString> {
        strings.iter().map(|string| self.sources.locate_string(string)).collect()
    }

    fn resolve_path(&self, path: &str) -> PathBuf {
        self.directory.join(expand_home(Path::new(path)))
    }

    fn resolve_paths(&self, file_paths: &[Spanned<String>], option_paths: &[PathBuf]) -> Vec<PathBuf> {
        let file_paths = file_paths.iter().map(|path| self.resolve_path(path.get_ref()));
        let option_paths = option_paths.iter().filter_map(|path| resolve_option_path(path));
        file_paths.chain(option_paths).collect()
    }

    /// Returns the one of `choices` that equals `value`, ignoring case.
    fn parse_choice<const COUNT: usize>(
        &self,
        key: &str,
        value: &Spanned<String>,
        choices: [&'static str; COUNT],
    ) -> Result<&'static str, ConfigError> {
        let choice = choices.into_iter().find(|choice| choice.eq_ignore_ascii_case(value.get_ref()));
        choice.ok_or_else(|| self.sources.locate_string(value).build_unknown_error(&format!("value of {key}"), choices))
    }

    fn check_range(
        &self,
        key: &'static str,
        value: &Spanned<i64>,
        range: RangeInclusive<usize>,
    ) -> Result<usize, ConfigError> {
        if let Ok(number) = usize::try_from(*value.get_ref())
            && range.contains(&number)
        {
            return Ok(number);
        }
        let location = self.sources.locate_offset(value.span().start);
        Err(ConfigError::OutOfRange { location, key, value: *value.get_ref(), range })
    }

    fn parse_url(
        &self,
        key: &'static str,
        value: &Spanned<String>,
        schemes: &'static [&'static str],
    ) -> Result<Url, ConfigError> {
        let source = match Url::parse(value.get_ref()) {
            Ok(url) if schemes.contains(&url.scheme()) && url.has_host() => return Ok(url),
            result => result.err(),
        };
        Err(ConfigError::InvalidUrl { location: self.sources.locate_offset(value.span().start), key, schemes, source })
    }
}

fn parse_hosts(entries: Vec<ConfigString>) -> Result<Vec<HostPattern>, ConfigError> {
    entries.into_iter().map(HostPattern::try_from).collect()
}
