//! Decides which hints a result of each tool gets.

use std::path::Path;

use super::budget::{MAX_SEARCHED_ENTRIES, run_within_budget};
use super::entries::{EntryMatches, find_entries};
use super::hint::Hint;
use super::preview::{FilePreview, preview_listed_file, preview_searched_file};
use super::text::{find_closest_text, find_in_text};
use crate::fs::listing::ListCounts;
use crate::fs::usage::{DirectoryUsage, measure_directory};
use crate::fs::{Entry, EntryKind, IgnoreMode, Walk};
use crate::search::find::{FindQuery, FindResults};
use crate::search::pattern::Pattern;
use crate::search::scope::SearchScope;
use crate::tool_api::Context;

/// How many paths a hint names.
const MAX_NAMED_PATHS: usize = 3;
/// The same for the entries that a glob filtered out.
const MAX_UNFILTERED_PATHS: usize = 12;

#[derive(Default)]
pub struct GrepHints {
    pub hints: Vec<Hint>,
    /// Of the file that was searched, or whose name was searched for.
    pub preview: Option<FilePreview>,
    /// The pattern is the name of a file that exists.
    pub is_file_name: bool,
}

pub fn suggest_for_empty_grep(
    scope: &SearchScope,
    pattern: &Pattern,
    searched_files: usize,
    cx: &Context,
) -> GrepHints {
    if scope.glob.is_some() || searched_files > MAX_SEARCHED_ENTRIES {
        return GrepHints::default();
    }
    let Ok(any_case) = pattern.with_any_case() else { return GrepHints::default() };
    let (input, was_exact) = (&pattern.input, !pattern.ignores_case);
    run_within_budget(cx, |deadline| {
        // Small models send `grep` an extension or a file name when they mean `find`.
        let may_list =
            scope.get_single_file().is_none() && (cx.is_tool_enabled("find") || cx.is_tool_enabled("list_dir"));
        let walk = Walk::new(&scope.starts, IgnoreMode::Disabled, deadline);
        let names = if may_list {
            find_entries(walk, MAX_NAMED_PATHS, |entry| any_case.find(&entry.name()).is_some())
        } else {
            None
        };
        let has_extension = input.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(char::is_alphanumeric));
        let named_file = match &names {
            Some(EntryMatches { counts, paths }) if has_extension && (counts.total, counts.files) == (1, 1) => {
                scope.resolve_result(&paths[0], deadline)
            }
            _ => None,
        };
        let file = scope.get_single_file().or(named_file.as_ref());
        let preview = file.and_then(|file| preview_searched_file(file, deadline, cx));
        let is_file_name = has_extension && names.is_some();
        let closest = find_closest_text(scope, input, was_exact, &any_case, deadline);
        GrepHints { hints: closest.into_iter().chain(names.map(Hint::MatchingNames)).collect(), preview, is_file_name }
    })
}

/// `page` is the part of `results` that is shown.
pub fn suggest_for_find(
    scope: &SearchScope,
    query: &FindQuery,
    results: &FindResults,
    page: &[Entry],
    cx: &Context,
) -> Option<Hint> {
    let may_search_text = cx.is_tool_enabled("grep");
    if let (1, [file], Some(text)) = (results.counts.files, page, cx.get_ignored_text("pattern")) {
        let file = scope.resolve_result(&file.path, &cx.deadline).filter(|_| may_search_text)?;
        return run_within_budget(cx, |deadline| find_in_text(&SearchScope::new(vec![file], None), text, deadline));
    }
    if results.counts.total > 0 {
        return None;
    }
    if let Some(entry) = &results.newest_too_old {
        return Some(Hint::NewestTooOld(entry.clone()));
    }
    let keyword = query.name.as_ref().filter(|name| name.is_substring() && !name.input.contains('.'))?;
    let is_only_filter = scope.glob.is_none() && query.bounds.is_empty();
    if !may_search_text || !is_only_filter || results.visited_count > MAX_SEARCHED_ENTRIES {
        return None;
    }
    run_within_budget(cx, |deadline| find_in_text(scope, &keyword.input, deadline))
}

#[derive(Default)]
pub struct ListHints {
    /// What the glob matches at all depths, if that is more than was listed.
    pub all_depths: Option<EntryMatches>,
    /// What is there without the glob, if it matches nothing. Small models invent filters that nobody asked for.
    pub unfiltered: Option<EntryMatches>,
    pub preview: Option<FilePreview>,
}

pub fn suggest_for_listing(scope: &SearchScope, counts: &ListCounts, is_recursive: bool, cx: &Context) -> ListHints {
    if let Some(file) = scope.get_single_file() {
        return ListHints {
            preview: run_within_budget(cx, |deadline| preview_listed_file(file, deadline, cx)),
            ..ListHints::default()
        };
    }
    let Some(glob) = &scope.glob else { return ListHints::default() };
    let is_empty = counts.selected.total == 0;
    // A call that has an answer already must not become noticeably slower.
    let max_entries = if is_empty { usize::MAX } else { MAX_SEARCHED_ENTRIES };
    let mut hints = ListHints::default();
    if is_empty {
        hints.unfiltered = run_within_budget(cx, |deadline| {
            let walk = Walk { max_depth: 1, ..Walk::new(&scope.starts, IgnoreMode::Disabled, deadline) };
            find_entries(walk, MAX_UNFILTERED_PATHS, |_| true)
        });
    }
    if !is_recursive && counts.unfiltered.directories > 0 && counts.unfiltered.total <= max_entries {
        let matches = run_within_budget(cx, |deadline| {
            let walk = Walk { max_entries, ..Walk::new(&scope.starts, IgnoreMode::Disabled, deadline) };
            find_entries(walk, MAX_NAMED_PATHS, |entry| entry.matches(glob))
        });
        hints.all_depths = matches.filter(|matches| matches.counts.total > counts.selected.total);
    }
    hints
}

/// The name and usage of the directory that holds all of `paths`. Asked for a directory's largest or newest file,
/// small models invent names in it to compare.
pub fn measure_common_directory(paths: &[String], cx: &Context) -> Option<(String, DirectoryUsage)> {
    let mut ancestors = Path::new(&paths[0]).ancestors();
    let common = ancestors.find(|ancestor| paths.iter().all(|path| Path::new(path).starts_with(ancestor)))?;
    let common = common.to_str().filter(|common| !common.is_empty())?;
    let directory =
        cx.sandbox().resolve(common, &cx.deadline).ok().filter(|path| path.kind() == EntryKind::Directory)?;
    let (usage, errors) = run_within_budget(cx, |deadline| measure_directory(&directory, deadline));
    errors.is_empty().then(|| (directory.label(), usage))
}
