//! tools.toml and the command-line options, validated and combined into one [`Config`].
//!
//! `source` reads the text, `overlay` merges it into the defaults, `settings` deserializes the result, and `load`
//! validates the values. Tool names and globs are validated by their consumers, so they stay [`ConfigString`]s.
//!
//! A new setting needs its default in tools.toml, a field in `settings` and in `model`, and a line in `load`.

mod directories;
mod error;
mod hosts;
mod load;
mod model;
mod options;
mod overlay;
mod settings;
mod source;
mod string;

pub use directories::{create_private_directory, expand_home, get_default_config_file, get_home_directory};
pub use error::ConfigError;
pub use hosts::HostPattern;
pub use model::{Config, FilesystemConfig, GeoipConfig, Limits, ToolsConfig, WebConfig};
pub use options::{Options, resolve_option_path};
pub use source::DEFAULT_CONFIG;
pub use string::ConfigString;
