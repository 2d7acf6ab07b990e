//! The TOML text of the user's file and of the defaults, and the location of a span in either.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::DeTable;

use super::error::{ConfigError, Location, SyntaxHint};
use super::string::ConfigString;

/// The only source of default values.
pub const DEFAULT_CONFIG: &str = include_str!("../../tools.toml");

pub struct SourceMap {
    /// `None` if the user has no file, in which case `user_text` is empty.
    path: Option<Arc<Path>>,
    user_text: String,
    /// [`DEFAULT_CONFIG`] after enough padding that its spans start beyond the end of `user_text`.
    default_text: String,
}

impl SourceMap {
    pub fn read(path: Option<&Path>) -> Result<Self, ConfigError> {
        let user_text = path.map(read_text).transpose()?.unwrap_or_default();
        let default_text = " ".repeat(user_text.len() + 1) + DEFAULT_CONFIG;
        Ok(Self { path: path.map(Arc::from), user_text, default_text })
    }

    pub fn parse_defaults(&self) -> Spanned<DeTable<'_>> {
        DeTable::parse(&self.default_text).expect("the built-in tools.toml is valid TOML")
    }

    pub fn parse_user_file(&self) -> Result<Spanned<DeTable<'_>>, ConfigError> {
        DeTable::parse(&self.user_text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let line = self.user_text.lines().nth(self.get_line_index(offset));
            let hint = line.and_then(SyntaxHint::from_line);
            ConfigError::Syntax { location: self.locate_offset(offset), hint, source: Box::new(error) }
        })
    }

    pub fn locate_offset(&self, offset: usize) -> Location {
        match &self.path {
            Some(path) if offset <= self.user_text.len() => {
                Location::File { path: path.clone(), line_number: self.get_line_index(offset) + 1 }
            }
            _ => Location::Defaults,
        }
    }

    pub fn locate_string(&self, string: &Spanned<impl AsRef<str>>) -> ConfigString {
        ConfigString { text: string.get_ref().as_ref().into(), location: self.locate_offset(string.span().start) }
    }

    fn get_line_index(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.user_text.as_bytes()[..offset]).count()
    }
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. Invalid bytes are tolerated only in comment lines, because a
/// garbled glob or host would silently match nothing.
fn read_text(path: &Path) -> Result<String, ConfigError> {
    #[expect(clippy::disallowed_methods, reason = "the configuration is not a tool's input")]
    let bytes = std::fs::read(path).map_err(|source| ConfigError::Read { path: path.into(), source })?;
    let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(&bytes);
    let is_garbled = |line: &str| !line.trim_start().starts_with('#') && line.contains(['\u{fffd}', '\0']);
    if has_invalid_bytes && let Some(index) = text.lines().position(is_garbled) {
        return Err(ConfigError::Encoding { location: Location::File { path: path.into(), line_number: index + 1 } });
    }
    Ok(text.into_owned())
}
