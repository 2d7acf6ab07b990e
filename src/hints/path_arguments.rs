//! Interprets `path`, `paths` and `glob` arguments as models send them: joined, split, or in each other's place.

use crate::base::Result;
use crate::base::phrase::quote;
use crate::base::top_k::TopK;
use crate::fs::EntryKind;
use crate::fs::glob::{NameFilter, WILDCARDS};
use crate::search::scope::SearchScope;
use crate::tool_api::{Context, describe_walk_errors};

/// A longer `paths` item is not tried as a comma-separated list.
const MAX_LIST_BYTES: usize = 10_000;

/// "a.txt, b.txt" is two paths if nothing has that name and one of the two exists. Likewise a glob is its files.
pub fn expand_paths(paths: &[String], cx: &Context) -> Vec<String> {
    // Small models split "logs/app.log" in two.
    if let [directory, name] = paths
        && cx.sandbox().is_absent(name, &cx.deadline)
        && let joined = format!("{}/{name}", directory.trim_end_matches('/'))
        && exists(&joined, cx)
    {
        cx.add_note(format!("Took the two paths as one, {}.", quote(&joined)));
        return vec![joined];
    }
    paths.iter().flat_map(|path| expand_path(path, cx).unwrap_or_else(|| vec![path.clone()])).collect()
}

pub(super) fn exists(path: &str, cx: &Context) -> bool {
    !path.is_empty() && cx.sandbox().get_kind(path, &cx.deadline).is_some()
}

/// `None` if `path` stands for itself.
fn expand_path(path: &str, cx: &Context) -> Option<Vec<String>> {
    if !path.contains([',', '*']) || exists(path, cx) {
        return None;
    }
    let parts = path.split(',').map(str::trim);
    if path.len() < MAX_LIST_BYTES && path.contains(',') && parts.clone().any(|part| exists(part, cx)) {
        cx.add_note(format!("Took {} as a list of paths.", quote(path)));
        return Some(parts.filter(|part| !part.is_empty()).map(Into::into).collect());
    }
    if path.contains('*') { expand_glob(path, cx) } else { None }
}

/// Returns at most one file more than a batch may hold, which is enough to have the batch refused.
fn expand_glob(path: &str, cx: &Context) -> Option<Vec<String>> {
    let scope = resolve_scope(Some(path), None, cx).ok()?;
    let ((files, has_match), outcome) = scope.build_walk(&cx.deadline).run_with_ignored_fallback(
        || (TopK::new(cx.limits().batch_items + 1), false),
        |(files, has_match), entry| {
            if entry.kind() == EntryKind::File && scope.glob.as_ref().is_none_or(|glob| entry.matches(glob)) {
                files.push(entry.path());
                *has_match = true;
            }
            Ok(())
        },
        |(_, has_match)| *has_match,
    );
    cx.add_omissions(describe_walk_errors(&outcome.errors));
    has_match.then(|| files.into_sorted_vec())
}

/// A path such as `logs/*.txt` is a directory and a glob, and a glob that names a directory is a path.
pub fn resolve_scope(path: Option<&str>, glob: Option<&str>, cx: &Context) -> Result<SearchScope> {
    if let (Some(path), None) = (path, glob)
        && let Some(wildcard) = path.find('*')
        && cx.sandbox().is_absent(path, &cx.deadline)
    {
        let (directory, glob) =
            path.split_at(path[..wildcard].rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        cx.add_note(format!("Took {} in path as a glob.", quote(glob)));
        return Ok(SearchScope::new(cx.resolve_path_or_roots(Some(directory))?, parse_glob(Some(glob))?));
    }
    if let (None | Some("."), Some(glob)) = (path, glob)
        && !glob.contains(WILDCARDS)
        && cx.sandbox().get_kind(glob, &cx.deadline) == Some(EntryKind::Directory)
    {
        cx.add_note(format!("Took the glob {} as the folder to look in.", quote(glob)));
        return Ok(SearchScope::new(vec![cx.resolve_path(glob)?], None));
    }
    Ok(SearchScope::new(cx.resolve_path_or_roots(path)?, parse_glob(glob)?))
}

/// `None` for a glob that filters nothing.
fn parse_glob(glob: Option<&str>) -> Result<Option<NameFilter>> {
    match glob {
        None | Some("*" | "**" | "**/*" | ".") => Ok(None),
        Some(glob) => Ok(Some(NameFilter::glob(glob)?)),
    }
}

/// The scope of a search of text. A named file that cannot be searched is an error, never "no match".
pub fn resolve_text_scope(path: Option<&str>, glob: Option<&str>, cx: &Context) -> Result<SearchScope> {
    let scope = resolve_scope(path, glob, cx)?;
    let Some(file) = scope.get_single_file() else { return Ok(scope) };
    let source = file.open(&cx.deadline)?;
    if source.is_opaque() {
        cx.add_note(format!("{} is a binary file; its bytes were searched as text.", file.label()));
    } else {
        source.require_text().map_err(|error| file.add_read_context(error))?;
    }
    match &scope.glob {
        Some(glob) if glob.accepts([&*file.entry().name, file.display_path()]) => {
            cx.add_note("Ignored glob, because path names one file.");
        }
        Some(glob) => {
            let (glob, file) = (quote(&glob.input), file.label());
            cx.add_omission(format!(
                "glob was not applied: {glob} excludes {file}, which path names and which was searched."
            ));
        }
        None => {}
    }
    Ok(SearchScope { glob: None, ..scope })
}

/// `glob`, unless it only repeats `path`.
pub fn drop_echoed_glob<'a>(path: Option<&str>, glob: Option<&'a str>, cx: &Context) -> Option<&'a str> {
    let glob = glob?;
    if path == Some(glob) && !glob.contains('*') && cx.sandbox().is_absent(&format!("{glob}/{glob}"), &cx.deadline) {
        cx.add_note("Ignored glob, which repeats path.");
        return None;
    }
    Some(glob)
}

/// Whether the glob, or the path in its place, is `**` or `**/*`. That filters nothing, but selects all depths.
pub fn implies_recursion(path: Option<&str>, glob: Option<&str>) -> bool {
    let text = glob.or(path).unwrap_or_default();
    let text = text.strip_suffix("/*").unwrap_or(text);
    text == "**" || (glob.is_none() && text.ends_with("/**"))
}
