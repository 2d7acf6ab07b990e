//! Completes the engines' errors for a caller: with suggestions, with hints that name tools, and as omissions.

use std::collections::BTreeSet;

use super::context::{Context, PathSuggestions, Services};
use crate::base::phrase::{join_truncated, join_with_and, join_with_or, quote, select_plural};
use crate::base::{Error, Result};
use crate::content::omissions::DocumentOmissions;
use crate::fs::{PathError, ResolvedPath, WalkErrors};

/// How many paths one sentence names.
const MAX_NAMED_PATHS: usize = 5;

impl Services {
    /// Appends the first hint of `error` that names an enabled tool other than `current_tool`.
    pub fn apply_hints(&self, error: Error, current_tool: &str) -> Error {
        let is_enabled = |tool: &str| tool != current_tool && self.enabled_tools.contains(&tool);
        self.recovery.explain_engine_error(error).apply_hints(is_enabled)
    }
}

impl Context {
    /// Resolves a path argument. A corrected spelling gets a note, and a failure gets suggestions.
    pub fn resolve_path(&self, input: &str) -> Result<ResolvedPath> {
        let resolved = self.sandbox().resolve(input, &self.deadline).map_err(|error| self.add_suggestions(error))?;
        if resolved.is_corrected {
            self.add_note(format!("Took {} to mean {}.", quote(input), quote(resolved.display_path())));
        }
        Ok(resolved)
    }

    /// Like [`Self::resolve_path`], but no path means every root.
    pub fn resolve_path_or_roots(&self, input: Option<&str>) -> Result<Vec<ResolvedPath>> {
        if let Some(input) = input.filter(|input| !matches!(input.trim(), "" | "." | "./")) {
            return Ok(vec![self.resolve_path(input)?]);
        }
        let (roots, mut errors) = self.sandbox().resolve_roots(&self.deadline);
        if roots.is_empty() && !errors.is_empty() {
            return Err(errors.swap_remove(0));
        }
        self.add_omissions(errors.into_iter().map(|error| error.message));
        Ok(roots)
    }

    fn add_suggestions(&self, error: PathError) -> Error {
        let suggestion = match &error {
            PathError::OutsideRoots { input } => Some(self.suggest_inside_roots(input)),
            PathError::NotFound { input, similar_paths } => self.suggest_existing(input, similar_paths),
            _ => None,
        };
        match suggestion {
            Some(suggestion) => Error::from(error).with_context(|message| format!("{message} {suggestion}")),
            None => error.into(),
        }
    }

    fn suggest_inside_roots(&self, input: &str) -> String {
        match self.services.recovery.suggest_paths(input, true, self) {
            PathSuggestions::Suffix(path) => format!("Call again with {}, if you meant that.", quote(&path)),
            PathSuggestions::SameName(paths) if !paths.is_empty() => {
                format!("With that name inside them: {}.", join_with_and(paths.iter().map(|path| quote(path))))
            }
            PathSuggestions::SameName(_) => {
                let roots = self.sandbox().roots();
                let names = join_truncated(roots.iter().map(|root| root.display()), MAX_NAMED_PATHS, roots.len());
                format!("Use a path inside {names}.")
            }
        }
    }

    /// Names no tool: small models pass such a hint on to the user instead of following it.
    fn suggest_existing(&self, input: &str, similar_paths: &[String]) -> Option<String> {
        let paths = match self.services.recovery.suggest_paths(input, false, self) {
            PathSuggestions::SameName(paths) if !paths.is_empty() => paths,
            _ => similar_paths.to_vec(),
        };
        let choices = join_with_or(paths.iter().take(4).map(|path| quote(path)));
        (!paths.is_empty()).then(|| format!("Did you mean {choices}?"))
    }
}

/// One omission for the deadline, and one for each other cause.
pub fn describe_walk_errors(errors: &WalkErrors) -> Vec<String> {
    let join_paths = |paths: &BTreeSet<String>| join_truncated(paths, MAX_NAMED_PATHS, paths.len());
    let mut sentences = Vec::new();
    if !errors.unfinished_paths.is_empty() {
        sentences.push(format!("The call timed out before finishing {}.", join_paths(&errors.unfinished_paths)));
    }
    for group in errors.groups() {
        let (paths, error, path_count) = (join_paths(&group.paths), &group.error, group.paths.len());
        sentences.push(match error.downcast_source::<DocumentOmissions>() {
            Some(_) => {
                format!("{paths} {} examined, apart from {error}.", select_plural(path_count, "was", "were each"))
            }
            None => format!("Cannot examine {paths}{} because {error}.", select_plural(path_count, "", ", each")),
        });
    }
    sentences
}

/// Fails if the only start of a walk could not be listed at all, since it would otherwise pass for empty.
pub fn require_listed(starts: &[ResolvedPath], errors: &WalkErrors) -> Result<()> {
    match starts {
        [start] if let Some(error) = errors.get_error(&start.path) => Err(start.add_read_context(error)),
        _ => Ok(()),
    }
}
