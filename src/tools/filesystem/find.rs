use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::{conclude_listing, write_entries, write_extremes};
use super::entry_text::{format_counts, get_noun};
use super::hint_text::{format_hints, get_snippet};
use crate::base::phrase::{join_with_and, quote};
use crate::base::size::{Size, format_exact_size, format_size};
use crate::base::time::{Time, format_iso};
use crate::base::{ErrorCode, Result};
use crate::fs::glob::NameFilter;
use crate::fs::{Entry, EntryCounts, EntryKind, ScanCounts, SortOrder, SortedEntry};
use crate::hints::{self, Hint};
use crate::search::find::{Bounds, FindQuery, FindResults, find_entries};
use crate::search::scope::SearchScope;
use crate::tool_api::{
    CompactDefinition, Context, Continuation, FileText, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata,
    ToolOutput, Truncatable, describe_walk_errors, require_listed,
};
use crate::tools::scan_text::{describe_glob, describe_starts, format_ignored_clause, format_skipped};

pub struct Find;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Part of the name, or a glob such as *.pdf or src/**/test_*.py. Letter case is ignored. Default: any name.
    name: Option<String>,
    /// The directory to search, at all depths. Default: every root.
    path: Option<String>,
    /// The kind of entry. Default: any kind, or file if a size, a time or a sort by either is given.
    #[serde(rename = "type")]
    kind: Option<EntryKind>,
    /// The least file size, in bytes or with a unit: 1500, 10MB, 1.5GiB.
    min_size: Option<Size>,
    /// The greatest file size, in the same forms.
    max_size: Option<Size>,
    /// Modified at or after this time: 2026-02-19, 2026-02-19T14:30, today, yesterday, or an age such as 7d or 36h.
    modified_after: Option<Time>,
    /// Modified before this time, in the same forms. A date means its first second.
    modified_before: Option<Time>,
    /// name sorts by path, size puts the largest first, and modified the newest. Default name.
    sort: Option<SortOrder>,
    /// true also searches git-ignored paths. By default they are searched only if nothing else matches.
    include_ignored: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct FindOutput {
    /// The number of matching entries.
    total: usize,
    /// The size of the files among them, in bytes.
    total_size: u64,
    /// One page of the matching entries.
    entries: Page<Entry>,
    /// The line of a file that the summary quotes.
    snippet: Option<FileText>,
    #[serde(skip)]
    context: SummaryContext,
}

struct SummaryContext {
    counts: EntryCounts,
    kind: Option<EntryKind>,
    order: SortOrder,
    /// Every filter and the scope, with a leading space.
    conditions: String,
    /// A sentence with a leading space, or empty.
    skipped: String,
    hint: Option<Hint>,
}

impl Tool for Find {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "find",
        title: "Find files",
        description: "Finds files and directories at any depth by name, kind, size or modification time. It returns their \
            paths, sizes and times, with the exact count and total size of all matches. Use sort for the largest or newest. \
            Hidden files are included.",
        related_tools: &[
            ("grep", "For text inside files, use grep."),
            ("list_dir", "For one directory's entries, use list_dir."),
        ],
        compact: CompactDefinition {
            description: "Which folder is a file in? How many have an extension? Call it right away with a guess.",
            related_tools: &[],
            arguments: &[("name", "A keyword, or a glob")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = FindOutput;

    fn run(args: Args, cx: &Context) -> Result<FindOutput> {
        let query = args.build_query(cx)?;
        let scope = hints::resolve_scope(args.path.as_deref(), None, cx)?;
        let scope = SearchScope { includes_ignored: args.include_ignored == Some(true), ..scope };
        let mut results = find_entries(&scope, &query, &cx.deadline);
        require_listed(&scope.starts, &results.walk.errors)?;
        cx.add_omissions(describe_walk_errors(&results.walk.errors));

        let sorted = std::mem::take(&mut results.entries);
        let entries = args.paging.slice_page(sorted, results.counts.total, cx, SortedEntry::into_entry);
        let hint = hints::suggest_for_find(&scope, &query, &results, &entries, cx);
        Ok(FindOutput::new(&scope, &query, &results, entries, hint))
    }
}

impl Args {
    fn build_query(&self, cx: &Context) -> Result<FindQuery> {
        let bounds = Bounds {
            min_size: self.min_size.map(|size| size.0),
            max_size: self.max_size.map(|size| size.0),
            modified_after: self.modified_after.map(|time| time.0),
            modified_before: self.modified_before.map(|time| time.0),
        };
        let order = self.sort.unwrap_or_default();
        check_bounds(bounds)?;
        let uses_size = order == SortOrder::Size || bounds.min_size > Some(0) || bounds.max_size.is_some();
        if uses_size && self.kind == Some(EntryKind::Directory) {
            let error = ErrorCode::InvalidArgument
                .error("min_size, max_size and sort \"size\" apply to files, not to type \"directory\".");
            return Err(error
                .with_hint("tree", "Use tree for directory sizes.")
                .with_hint("list_dir", "Use list_dir with sort \"size\"."));
        }
        // A directory's own size and time say nothing about what is in it.
        let is_measured = order != SortOrder::Name || !bounds.is_empty();
        let kind = self.kind.or(is_measured.then_some(EntryKind::File));
        let name = self.name.as_deref().filter(|name| *name != "*").map(NameFilter::glob_or_substring).transpose()?;
        Ok(FindQuery { name, kind, bounds, order, max_entries: self.paging.get_window(cx).end })
    }
}

fn check_bounds(bounds: Bounds) -> Result<()> {
    if let Some((min, max)) = bounds.min_size.zip(bounds.max_size)
        && min > max
    {
        let message =
            format!("min_size {min} is more than max_size {max}, so nothing can match. Leave one of them out.");
        return Err(ErrorCode::InvalidArgument.error(message));
    }
    if let Some((after, before)) = bounds.modified_after.zip(bounds.modified_before)
        && after >= before
    {
        let (after, before) = (format_iso(after), format_iso(before));
        return Err(ErrorCode::InvalidArgument.error(format!(
            "modified_after {after} is not earlier than modified_before {before}, so nothing can match. For one day, set \
             modified_before to the day after."
        )));
    }
    Ok(())
}

impl FindOutput {
    fn new(
        scope: &SearchScope,
        query: &FindQuery,
        results: &FindResults,
        entries: Page<Entry>,
        hint: Option<Hint>,
    ) -> Self {
        let FindResults { counts, total_size, walk, .. } = results;
        let filters = describe_filters(query.name.iter().chain(&scope.glob), query.bounds);
        let conditions =
            format!("{filters} in {}{}", describe_starts(&scope.starts), format_ignored_clause(walk, counts.total));
        let (snippet, skipped) = (get_snippet(hint.as_slice()), format_skipped(walk, &ScanCounts::default()));
        let context =
            SummaryContext { counts: *counts, kind: query.kind, order: query.order, conditions, skipped, hint };
        Self { total: counts.total, total_size: *total_size, entries, snippet, context }
    }
}

/// With a leading space, or empty.
fn describe_filters<'a>(names: impl Iterator<Item = &'a NameFilter>, bounds: Bounds) -> String {
    let describe_name = |filter: &NameFilter| match (filter.is_substring(), filter.is_for_paths()) {
        (true, true) => format!("with {} in the path", quote(&filter.input)),
        (true, false) => format!("with {} in the name", quote(&filter.input)),
        (false, _) => describe_glob(filter),
    };
    let mut clauses: Vec<_> = names.map(describe_name).collect();
    clauses.extend(bounds.min_size.filter(|&size| size > 0).map(|size| format!("of at least {}", format_size(size))));
    clauses.extend(bounds.max_size.map(|size| format!("of at most {}", format_size(size))));
    clauses.extend(bounds.modified_after.map(|time| format!("modified since {}", format_iso(time))));
    clauses.extend(bounds.modified_before.map(|time| format!("modified before {}", format_iso(time))));
    if clauses.is_empty() { String::new() } else { format!(" {}", join_with_and(clauses)) }
}

impl ToolOutput for FindOutput {
    fn format_summary(&self) -> String {
        let SummaryContext { counts, kind, order, conditions, skipped, hint } = &self.context;
        let hint = format_hints(hint.as_slice());
        if self.total == 0 {
            return format!("There is no {}{conditions}.{hint}{skipped}", kind.map_or("file or folder", get_noun));
        }
        let conclusion = conclude_listing(&self.entries, *order, |entry| &entry.path);
        format!("Found {}{conditions}{conclusion}{hint}{skipped}", format_counts(*counts))
    }

    fn write_details(&self, text: &mut TextWriter) {
        write_entries(&self.entries, text);
        if self.context.counts.files > 1 {
            text.write_line(format!("Total size: {}.", format_exact_size(self.total_size)));
        }
        write_extremes(&self.entries, text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.entries]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.entries.get_continuation()
    }
}
