//! From a path as a caller writes it to the one entry that it means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::EntryKind;
use super::error::PathError;
use super::names;
use super::placeholder_prefix::strip_placeholder_prefix;
use super::resolved_path::ResolvedPath;
use super::resolver::{PathResolver, ResolveError};
use super::roots::Sandbox;
use crate::base::{Deadline, Error};
use crate::config::{expand_home, get_home_directory};
use crate::content::fold;

const MAX_PATH_BYTES: usize = 32_768;

/// One thing that a caller's text can mean.
struct Interpretation {
    path: PathBuf,
    /// False if the text had to be corrected, as by removing quotes.
    is_exact: bool,
}

impl Sandbox {
    pub fn resolve(self: &Arc<Self>, input: &str, deadline: &Deadline) -> Result<ResolvedPath, PathError> {
        if self.roots.is_empty() {
            return Err(PathError::NoRoots);
        }
        if input.len() > MAX_PATH_BYTES || input.contains('\0') {
            return Err(PathError::Invalid { input: input.into() });
        }
        let result = match self.resolve_first_interpretation(input, deadline) {
            Err(ResolveError::Outside) => self.resolve_without_placeholder(input, deadline),
            result => result,
        };
        result.map_err(|error| convert_error(input, error))
    }

    fn resolve_first_interpretation(
        self: &Arc<Self>,
        input: &str,
        deadline: &Deadline,
    ) -> Result<ResolvedPath, ResolveError> {
        let mut first_error = None;
        for Interpretation { path, is_exact } in self.list_interpretations(input) {
            match self.resolve_exact_path(&path, deadline) {
                Ok(resolved) => {
                    return Ok(ResolvedPath { is_corrected: resolved.is_corrected || !is_exact, ..resolved });
                }
                Err(error @ ResolveError::NotFound(_)) => first_error = first_error.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        Err(first_error.expect("there is always one interpretation"))
    }

    /// For a path outside the roots that may start with something like `/path/to`.
    fn resolve_without_placeholder(
        self: &Arc<Self>,
        input: &str,
        deadline: &Deadline,
    ) -> Result<ResolvedPath, ResolveError> {
        let relative = strip_placeholder_prefix(input, get_home_directory().as_deref()).ok_or(ResolveError::Outside)?;
        for Interpretation { path, .. } in self.list_interpretations(relative) {
            match self.resolve_exact_path(&path, deadline) {
                Ok(resolved) => return Ok(ResolvedPath { is_corrected: true, ..resolved }),
                Err(error @ ResolveError::Ambiguous(_)) => return Err(error),
                Err(_) => {}
            }
        }
        Err(ResolveError::Outside)
    }

    /// The kind of what `input` names, if it names anything.
    pub fn get_kind(self: &Arc<Self>, input: &str, deadline: &Deadline) -> Option<EntryKind> {
        let mut paths = self.list_interpretations(input).into_iter().map(|interpretation| interpretation.path);
        paths.find_map(|path| Some(self.resolve_exact_path(&path, deadline).ok()?.kind()))
    }

    /// Whether nothing has that name. False if it is ambiguous or refused.
    pub fn is_absent(self: &Arc<Self>, input: &str, deadline: &Deadline) -> bool {
        let mut paths = self.list_interpretations(input).into_iter().map(|interpretation| interpretation.path);
        paths.all(|path| matches!(self.resolve_exact_path(&path, deadline), Err(ResolveError::NotFound(_))))
    }

    /// Every root that can be opened, and an error for each of the others.
    pub fn resolve_roots(self: &Arc<Self>, deadline: &Deadline) -> (Vec<ResolvedPath>, Vec<Error>) {
        let (mut roots, mut errors) = (Vec::new(), Vec::new());
        for root in &self.roots {
            match self.resolve_exact_path(&root.path, deadline) {
                Ok(resolved) => roots.push(resolved),
                Err(error) => errors.push(convert_error(&root.path.to_string_lossy(), error).into()),
            }
        }
        (roots, errors)
    }

    /// Best first.
    fn list_interpretations(&self, input: &str) -> Vec<Interpretation> {
        let literal = parse_path(input);
        let exact_paths = names::unescape_path(input).into_iter().chain([literal.clone()]);
        let mut interpretations: Vec<_> = exact_paths.map(|path| Interpretation { path, is_exact: true }).collect();

        let unquoted = input.trim().trim_matches(['"', '\'', '`']);
        let decoded = percent_encoding::percent_decode_str(input).decode_utf8_lossy();
        for text in [unquoted, &input.replace("\\ ", " "), &input.replace('\\', "/"), &decoded] {
            if text != input && !text.is_empty() {
                interpretations.push(Interpretation { path: parse_path(text), is_exact: false });
            }
        }
        // "project/notes.txt", where the root is called "project".
        let mut components = literal.strip_prefix(".").unwrap_or(&literal).components();
        let Some(first) = components.next().filter(|_| literal.is_relative()) else { return interpretations };
        let normalize = |name: &std::ffi::OsStr| fold::normalize_name(&name.to_string_lossy()).into_owned();
        for (_, root) in &self.aliases {
            if root.file_name().is_some_and(|name| normalize(name) == normalize(first.as_os_str())) {
                let rest = components.as_path();
                interpretations.push(Interpretation { path: root.join(rest), is_exact: rest.as_os_str().is_empty() });
            }
        }
        interpretations
    }

    /// A relative path is tried in every root, and an exact match wins over a corrected one.
    pub(super) fn resolve_exact_path(
        self: &Arc<Self>,
        path: &Path,
        deadline: &Deadline,
    ) -> Result<ResolvedPath, ResolveError> {
        let bases = if path.is_absolute() { &self.aliases[..1] } else { &self.aliases[..] };
        let mut matches = Vec::<ResolvedPath>::new();
        let (mut similar_paths, mut ambiguous_paths, mut refusal) = (Vec::new(), Vec::new(), None);
        for (_, base) in bases {
            match PathResolver::resolve(self, base, path, deadline) {
                Ok(resolved) if matches.iter().any(|other| other.real == resolved.real) => {}
                Ok(resolved) => matches.push(resolved),
                Err(ResolveError::NotFound(paths)) => similar_paths.extend(paths),
                Err(ResolveError::Ambiguous(paths)) => ambiguous_paths.extend(paths),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        if matches.iter().any(|resolved| !resolved.is_corrected) {
            matches.retain(|resolved| !resolved.is_corrected);
            ambiguous_paths.clear();
        }
        match (matches.len(), ambiguous_paths.len()) {
            (1, 0) => Ok(matches.remove(0)),
            (0, 0) => Err(refusal.unwrap_or(ResolveError::NotFound(similar_paths))),
            _ => {
                let matched_paths = matches.iter().map(|resolved| resolved.display_path().into());
                Err(ResolveError::Ambiguous(matched_paths.chain(ambiguous_paths).collect()))
            }
        }
    }
}

/// Accepts a `file:` URL and a leading `~`.
fn parse_path(text: &str) -> PathBuf {
    if text.starts_with("file:/")
        && let Ok(url) = url::Url::parse(text)
        && let Ok(path) = url.to_file_path()
    {
        return path;
    }
    expand_home(Path::new(text))
}

fn convert_error(input: &str, error: ResolveError) -> PathError {
    let is_url = input.starts_with("http://") || input.starts_with("https://");
    let input = input.to_owned();
    match error {
        ResolveError::Outside => PathError::OutsideRoots { input },
        ResolveError::Ambiguous(candidates) => PathError::Ambiguous { input, candidates },
        ResolveError::NotFound(_) if is_url => PathError::IsUrl,
        ResolveError::NotFound(similar_paths) => PathError::NotFound { input, similar_paths },
        ResolveError::Failed(source) => PathError::Inaccessible { input, source },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::testing::TestRoot;

    #[test]
    fn errors_carry_their_values() {
        let root = TestRoot::new(&[("Notes.txt", "")]);
        let resolve = |input| root.starts[0].sandbox().resolve(input, &root.deadline);
        assert!(resolve("'notes.txt'").is_ok_and(|resolved| resolved.is_corrected && resolved.path == "Notes.txt"));
        assert!(matches!(resolve("../a.txt"), Err(PathError::OutsideRoots { .. })));
        assert!(
            matches!(resolve("Noted.txt"), Err(PathError::NotFound { similar_paths, .. }) if similar_paths == ["Notes.txt"])
        );
    }
}
