//! Why a configuration is rejected, and where.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// No variant holds the value of a URL setting, which may include a password.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{}: cannot be read: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("{location}: not UTF-8; {}", SyntaxHint::Encoding)]
    Encoding { location: Location },
    #[error("{location}: {}{}", source.message(), hint.map(|hint| format!("; {hint}")).unwrap_or_default())]
    Syntax { location: Location, hint: Option<SyntaxHint>, source: Box<toml::de::Error> },
    #[error("{location}: {key} contains a control character; {}", SyntaxHint::Backslash)]
    ControlCharacter { location: Location, key: String },
    #[error("{location}: {key} contains an empty string; write [] for an empty list")]
    EmptyListItem { location: Location, key: String },
    #[error(
        "{location}: unknown {kind} {name:?}{}",
        nearest.as_ref().map(|nearest| format!("; the nearest is {nearest:?}")).unwrap_or_default()
    )]
    UnknownName { location: Location, kind: String, name: String, nearest: Option<String> },
    #[error("{location}: the key {key:?} belongs under [{section}]")]
    MisplacedKey { location: Location, key: String, section: String },
    #[error("{location}: {section} is a section; write it as [{section}]")]
    SectionNotTable { location: Location, section: String },
    #[error("{location}: {key} must be {expected}")]
    WrongType { location: Location, key: String, expected: ExpectedType, source: Box<toml::de::Error> },
    #[error("{location}: {key} must be from {} to {}, not {value}", range.start(), range.end())]
    OutOfRange { location: Location, key: &'static str, value: i64, range: RangeInclusive<usize> },
    #[error("{location}: {key} must be a URL that starts with {}://", schemes.join(":// or "))]
    InvalidUrl {
        location: Location,
        key: &'static str,
        schemes: &'static [&'static str],
        source: Option<url::ParseError>,
    },
    #[error(
        "{location}: {value:?} is not a host, a host and port, or a range; \
         write it like \"example.com\", \"localhost:8080\" or \"192.168.1.0/24\""
    )]
    InvalidHost { location: Location, value: String },
    /// A value that the module that consumes it has rejected, such as a glob or a profile.
    #[error("{location}: {source}")]
    InvalidValue { location: Location, source: Box<dyn std::error::Error + Send + Sync> },
}

/// Where a value was written.
#[derive(Clone, Debug)]
pub enum Location {
    File { path: Arc<Path>, line_number: usize },
    Defaults,
    CommandLine { option: &'static str },
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, line_number } => write!(formatter, "{} line {line_number}", path.display()),
            Self::Defaults => formatter.write_str("built-in tools.toml"),
            Self::CommandLine { option } => formatter.write_str(option),
        }
    }
}

/// The likely cause of a syntax error, inferred from the characters of its line.
#[derive(Clone, Copy, Debug)]
pub enum SyntaxHint {
    CurlyQuotes,
    Backslash,
    Encoding,
    NonAsciiSpace,
    CodeFence,
}

impl SyntaxHint {
    pub fn from_line(line: &str) -> Option<Self> {
        if line.contains(['“', '”', '‘', '’']) {
            Some(Self::CurlyQuotes)
        } else if line.contains('\\') && line.contains('"') {
            Some(Self::Backslash)
        } else if line.contains('\0') {
            Some(Self::Encoding)
        } else if line.contains(|character: char| character.is_whitespace() && !character.is_ascii()) {
            Some(Self::NonAsciiSpace)
        } else if line.trim_start().starts_with("```") {
            Some(Self::CodeFence)
        } else {
            None
        }
    }
}

impl fmt::Display for SyntaxHint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::CurlyQuotes => "replace the curly quotes with straight ones",
            Self::Backslash => {
                r"a backslash in double quotes starts an escape; put a Windows path in single quotes: 'C:\Users\me'"
            }
            Self::Encoding => "save the file as UTF-8",
            Self::NonAsciiSpace => "replace the no-break or other non-ASCII space with a plain one",
            Self::CodeFence => "remove the Markdown code fence",
        })
    }
}

/// The type of a setting. The example is its default.
#[derive(Debug)]
pub enum ExpectedType {
    Boolean,
    Integer { example: String },
    String { example: String },
    StringList,
}

impl fmt::Display for ExpectedType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean => formatter.write_str("true or false, without quotes"),
            Self::Integer { example } => write!(formatter, "a whole number without quotes, such as {example}"),
            Self::String { example } => write!(formatter, "a string, such as {example:?}"),
            Self::StringList => formatter.write_str(r#"a list of strings, such as ["one", "two"]"#),
        }
    }
}
