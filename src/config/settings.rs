//! The schema of tools.toml. Every field is required, because the defaults supply what the user's file omits.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::error::{ConfigError, ExpectedType};
use super::overlay::overlay_user_file;
use super::source::SourceMap;

type StringList = Vec<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub tools: ToolsSettings,
    pub profiles: BTreeMap<Spanned<String>, StringList>,
    pub filesystem: FilesystemSettings,
    pub geoip: GeoipSettings,
    pub webcrawler: WebSettings,
    pub limits: LimitSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolsSettings {
    pub allow: StringList,
    pub deny: StringList,
    pub on_partial: Spanned<String>,
    pub text: Spanned<String>,
    pub arguments: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FilesystemSettings {
    pub roots: StringList,
    pub private: StringList,
    pub public: StringList,
    pub redact_secrets: bool,
    pub cache_megabytes: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GeoipSettings {
    pub databases: StringList,
    pub update_url: Spanned<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebSettings {
    pub allow_hosts: StringList,
    pub deny_hosts: StringList,
    pub trusted_hosts: StringList,
    pub allow_private: StringList,
    pub proxy: Spanned<String>,
    pub ca_file: Spanned<String>,
    pub connections_per_host: Spanned<i64>,
    pub store_megabytes: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitSettings {
    pub result_bytes: Spanned<i64>,
    pub image_bytes: Spanned<i64>,
    pub call_seconds: Spanned<i64>,
    pub batch_items: Spanned<i64>,
}

impl Settings {
    pub fn parse(sources: &SourceMap) -> Result<Self, ConfigError> {
        let document = overlay_user_file(sources)?;
        Self::deserialize(Deserializer::from(document.clone()))
            .map_err(|error| build_type_error(error, document.get_ref(), sources))
    }
}

/// The overlay has checked the names, so what fails to deserialize is a value that lacks the type of its default.
fn build_type_error(error: toml::de::Error, document: &DeTable, sources: &SourceMap) -> ConfigError {
    let offset = error.span().unwrap_or_default().start;
    let location = sources.locate_offset(offset);
    let source = Box::new(error);
    let Some((section, key)) = find_key_at(offset, document) else {
        return ConfigError::Syntax { location, hint: None, source };
    };
    let defaults = sources.parse_defaults();
    let default = defaults.get_ref()[section].get_ref().get(key);
    let expected = match default.map(Spanned::get_ref) {
        Some(DeValue::Boolean(_)) => ExpectedType::Boolean,
        Some(DeValue::Integer(example)) => ExpectedType::Integer { example: example.to_string() },
        Some(DeValue::String(example)) => ExpectedType::String { example: example.to_string() },
        _ => ExpectedType::StringList,
    };
    ConfigError::WrongType { location, key: key.into(), expected, source }
}

/// The section and key of the value whose span contains `offset`.
fn find_key_at<'a>(offset: usize, document: &'a DeTable) -> Option<(&'a str, &'a str)> {
    document.iter().find_map(|(section, content)| {
        let entries = content.get_ref().as_table()?;
        let (key, _) = entries.iter().find(|(_, value)| value.span().contains(&offset))?;
        Some((section.get_ref().as_ref(), key.get_ref().as_ref()))
    })
}
