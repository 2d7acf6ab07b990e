//! A configured string that keeps its location, so that a later check can name the line or option.

use super::error::{ConfigError, Location};
use crate::base::nearest::find_nearest;

#[derive(Clone, Debug)]
pub struct ConfigString {
    pub text: String,
    pub location: Location,
}

impl ConfigString {
    pub fn from_option(option: &'static str, text: &str) -> Self {
        Self { text: text.into(), location: Location::CommandLine { option } }
    }

    /// Rejects this value because of `source`, which is an error or a message.
    pub fn build_error(&self, source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> ConfigError {
        ConfigError::InvalidValue { location: self.location.clone(), source: source.into() }
    }

    /// Rejects this value as an unknown name of `kind`, and suggests the nearest of `known_names`.
    pub fn build_unknown_error<'a>(&self, kind: &str, known_names: impl IntoIterator<Item = &'a str>) -> ConfigError {
        ConfigError::UnknownName {
            location: self.location.clone(),
            kind: kind.into(),
            name: self.text.clone(),
            nearest: find_nearest(&self.text, known_names).map(String::from),
        }
    }
}
