//! Globs over normalized names and paths.

use globset::GlobBuilder;
use regex::{Regex, RegexBuilder};

use super::error::{GlobError, GlobSyntaxError};
use crate::base::Result;
use crate::content::fold;

const MAX_GLOB_BYTES: usize = 2000;
pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone)]
pub struct Glob(Regex);

impl Glob {
    pub fn from_alternatives(globs: &[String]) -> Result<Self, GlobSyntaxError> {
        let translate = |glob: &String| {
            let parsed = GlobBuilder::new(&fold::normalize_name(glob))
                .literal_separator(true)
                .empty_alternates(true)
                .allow_unclosed_class(true)
                .build()?;
            Ok(convert_to_unicode_regex(parsed.regex()))
        };
        let regex = globs.iter().map(translate).collect::<Result<Vec<_>, GlobSyntaxError>>()?.join("|");
        let compiled = RegexBuilder::new(&regex).dot_matches_new_line(true).build();
        Ok(Self(compiled?))
    }

    /// `normalized` must come from [`fold::normalize_name`].
    pub fn matches(&self, normalized: &str) -> bool {
        self.0.is_match(normalized)
    }
}

/// globset's regex is over bytes, so that `caf?` misses `café`. This joins its escaped bytes into characters again.
fn convert_to_unicode_regex(regex: &str) -> String {
    let (mut rest, mut bytes) = (regex.trim_start_matches("(?-u)"), Vec::new());
    while !rest.is_empty() {
        if let Some(byte) = rest.strip_prefix("\\x").and_then(|hex| u8::from_str_radix(hex.get(..2)?, 16).ok()) {
            bytes.push(byte);
            rest = &rest[4..];
            continue;
        }
        let width = if rest.starts_with("\\\\") { 2 } else { rest.ceil_char_boundary(1) };
        bytes.extend_from_slice(&rest.as_bytes()[..width]);
        rest = &rest[width..];
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Brackets and braces can also be part of a directory's name, as in `app/[id]/*.tsx`, and `*.js,*.ts` is two globs.
fn list_interpretations(glob: &str) -> Vec<String> {
    let mut interpretations = vec![glob.to_owned()];
    if glob.contains(['[', '{']) {
        interpretations
            .push(glob.chars().map(|c| if "[]{}".contains(c) { format!("[{c}]") } else { c.into() }).collect());
    } else if glob.contains(',') {
        interpretations.extend(glob.split(',').map(|part| part.trim().to_owned()));
    }
    interpretations
}

/// `!*.log` as in ripgrep, or `!(*.log|*.tmp)` as in a shell.
fn parse_exclusion(glob: &str) -> Option<String> {
    let rest = glob.strip_prefix('!').filter(|rest| !rest.is_empty())?;
    Some(match rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(choices) => format!("{{{}}}", choices.replace('|', ",")),
        None => rest.into(),
    })
}

fn has_regex_signs(text: &str) -> bool {
    text.starts_with('^') || text.ends_with('$') || [".+", "\\."].iter().any(|sign| text.contains(sign))
}

/// A caller's filter on names or, if it has a slash, on paths. A clone has scratch space of its own.
#[derive(Clone)]
pub struct NameFilter {
    pub input: String,
    normalized: String,
    glob: Option<Glob>,
    plain_is_substring: bool,
    /// What follows a leading `!`. The filter then accepts everything that this does not match.
    pub excluded: Option<String>,
}

impl NameFilter {
    pub fn glob(input: &str) -> Result<Self> {
        Self::new(input, false)
    }

    pub fn glob_or_substring(input: &str) -> Result<Self> {
        Self::new(input, true)
    }

    fn new(input: &str, plain_is_substring: bool) -> Result<Self> {
        if input.len() > MAX_GLOB_BYTES {
            return Err(GlobError::TooLong { max_bytes: MAX_GLOB_BYTES }.into());
        }
        if input.split(',').skip(1).any(|part| part.trim_start().starts_with('!')) && input.contains('*') {
            return Err(GlobError::ExclusionInList { glob: input.into() }.into());
        }
        let excluded = parse_exclusion(input).filter(|rest| !plain_is_substring || rest.contains(WILDCARDS));
        let slashed = excluded.as_deref().unwrap_or(input).replace(std::path::MAIN_SEPARATOR, "/");
        // As a glob it would exclude nothing, and the full count would pass for the filtered one.
        if excluded.is_some() && has_regex_signs(&slashed) {
            return Err(GlobError::ExcludedRegex { glob: input.into() }.into());
        }
        let text = slashed.trim_start_matches("./");
        let text = if text.ends_with('/') && !plain_is_substring {
            format!("{text}**")
        } else {
            text.trim_end_matches('/').into()
        };
        let mut glob = None;
        if text.contains(WILDCARDS) {
            match Glob::from_alternatives(&list_interpretations(&text)) {
                Ok(compiled) => glob = Some(compiled),
                // An unbalanced brace or bracket is part of a name.
                Err(_) if !text.contains(['*', '?']) => {}
                Err(source) => return Err(GlobError::Invalid { glob: input.into(), source }.into()),
            }
        }
        Ok(Self {
            input: input.into(),
            normalized: fold::normalize_name(&text).into(),
            glob,
            plain_is_substring,
            excluded,
        })
    }

    pub fn is_for_paths(&self) -> bool {
        self.normalized.contains('/')
    }

    pub fn looks_like_regex(&self) -> bool {
        has_regex_signs(&self.input)
    }

    pub fn is_substring(&self) -> bool {
        self.plain_is_substring && self.glob.is_none()
    }

    /// Whether the filter accepts an entry that has these names or paths.
    pub fn accepts(&self, forms: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
        forms.into_iter().any(|form| self.matches_text(form.as_ref())) != self.excluded.is_some()
    }

    /// The filter is also matched literally, so that `[id].tsx` finds that file.
    fn matches_text(&self, name_or_path: &str) -> bool {
        let normalized = fold::normalize_name(name_or_path);
        let as_text = match () {
            _ if self.plain_is_substring => normalized.contains(&self.normalized),
            // ".txt" can only be a suffix.
            _ if self.normalized.starts_with('.') => normalized.ends_with(&self.normalized),
            _ => *normalized == self.normalized,
        };
        as_text || self.glob.as_ref().is_some_and(|glob| glob.matches(&normalized))
    }
}
