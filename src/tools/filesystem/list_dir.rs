use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::{conclude_listing, write_entries, write_extremes};
use super::entry_text::{describe_entry, format_counts, format_counts_of_kinds_in, format_counts_with_zeros};
use super::excerpt::Excerpt;
use super::hint_text::{format_entry_matches, format_file_length};
use crate::base::Result;
use crate::base::phrase::{format_count, select_plural};
use crate::fs::glob::NameFilter;
use crate::fs::listing::{DirectoryListing, ListQuery, list_directory};
use crate::fs::{Entry, EntryCounts, SortOrder, SortedEntry};
use crate::hints::{self, ListHints};
use crate::search::scope::SearchScope;
use crate::tool_api::{
    CompactDefinition, Context, Continuation, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata, ToolOutput,
    Truncatable, describe_walk_errors, require_listed,
};
use crate::tools::scan_text::{describe_starts, format_glob_clause};

pub struct ListDir;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The directory to list. Default: every root.
    path: Option<String>,
    /// Lists only the entries that match, such as *.pdf, or !*.tmp to exclude. A glob with a slash also looks in subdirectories. Default: all entries.
    glob: Option<String>,
    /// name sorts by path, size puts the largest first, and modified the newest. size also computes the sizes of directories. Default name.
    sort: Option<SortOrder>,
    /// true lists and counts entries at all depths. Default false.
    recursive: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct ListDirOutput {
    /// The counts of all selected entries.
    counts: EntryCounts,
    /// If subdirectories are listed too: the counts of the top level.
    direct_counts: Option<EntryCounts>,
    /// If there are hidden entries: the counts without them and without what is in hidden directories.
    visible_counts: Option<EntryCounts>,
    /// With a glob: the number of top-level entries without it.
    total_unfiltered: Option<usize>,
    /// One page of the entries.
    entries: Page<Entry>,
    /// If `path` is a text file: its first lines.
    start: Option<Excerpt>,
    #[serde(skip)]
    context: SummaryContext,
}

struct SummaryContext {
    starts: String,
    start_count: usize,
    is_file: bool,
    glob: Option<NameFilter>,
    order: SortOrder,
    /// Only the top level is listed, and it has subdirectories.
    has_unlisted_levels: bool,
    hints: ListHints,
}

impl Tool for ListDir {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "list_dir",
        title: "List a folder",
        description: "Lists a directory's entries with their kinds, sizes and modification times, and gives exact counts of \
            its files, subdirectories and hidden entries. Use sort for the largest or newest. Git-ignored entries are included.",
        related_tools: &[
            ("find", "To search subdirectories by name, size or time, use find."),
            ("tree", "For an overview with disk usage, use tree."),
        ],
        compact: CompactDefinition {
            description: "For any question about a folder: what is in it, how many files or subfolders, which file in it is the largest or newest.",
            related_tools: &[],
            arguments: &[
                ("path", "Relative folder. Default ./"),
                ("glob", "Name filter. Default null"),
                ("sort", "size: largest, modified: newest"),
                ("recursive", "Only to count files at all depths"),
            ],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = ListDirOutput;

    fn run(args: Args, cx: &Context) -> Result<ListDirOutput> {
        let path = args.path.as_deref();
        let glob = hints::drop_echoed_glob(path, args.glob.as_deref(), cx);
        let mut scope = hints::resolve_scope(path, glob, cx)?;
        if scope.get_single_file().is_some() {
            scope.glob = None;
        }
        let has_path_glob = scope.glob.as_ref().is_some_and(NameFilter::is_for_paths);
        let query = ListQuery {
            glob: scope.glob.as_ref(),
            order: args.sort.unwrap_or_default(),
            is_recursive: args.recursive == Some(true) || has_path_glob || hints::implies_recursion(path, glob),
            max_entries: args.paging.get_window(cx).end,
        };
        let listing = list_directory(&scope.starts, &query, &cx.deadline);
        require_listed(&scope.starts, &listing.errors)?;
        cx.add_omissions(describe_walk_errors(&listing.errors));

        let hints = hints::suggest_for_listing(&scope, &listing.counts, query.is_recursive, cx);
        Ok(ListDirOutput::new(&scope, &query, listing, hints, args.paging, cx))
    }
}

impl ListDirOutput {
    fn new(
        scope: &SearchScope,
        query: &ListQuery,
        listing: DirectoryListing,
        mut hints: ListHints,
        paging: Paging,
        cx: &Context,
    ) -> Self {
        let DirectoryListing { counts, entries, .. } = listing;
        let is_file = scope.get_single_file().is_some();
        let has_hidden = counts.visible.total < counts.selected.total && !is_file;
        Self {
            counts: counts.selected,
            direct_counts: query.is_recursive.then_some(counts.direct),
            visible_counts: has_hidden.then_some(counts.visible),
            total_unfiltered: query.glob.map(|_| counts.unfiltered.total),
            entries: paging.slice_page(entries, counts.selected.total, cx, SortedEntry::into_entry),
            start: hints.preview.as_mut().and_then(Excerpt::from_preview),
            context: SummaryContext {
                starts: describe_starts(&scope.starts),
                start_count: scope.starts.len(),
                is_file,
                glob: scope.glob.clone(),
                order: query.order,
                has_unlisted_levels: !query.is_recursive && counts.unfiltered.directories > 0,
                hints,
            },
        }
    }

    /// "folder x contains" or "folders x and y contain", with these forms of the verb.
    fn format_subject(&self, singular_verb: &str, plural_verb: &str) -> String {
        let SummaryContext { starts, start_count, .. } = &self.context;
        let noun = select_plural(*start_count, "folder", "folders");
        format!("{noun} {starts} {}", select_plural(*start_count, singular_verb, plural_verb))
    }

    fn summarize_file(&self, file: &Entry) -> String {
        let sentence = describe_entry(&self.context.starts, file);
        match self.context.hints.preview.as_ref().and_then(|preview| preview.length) {
            Some(length) => format!("{sentence} It has {}.", format_file_length(length)),
            None => sentence,
        }
    }

    fn summarize_no_match(&self) -> String {
        let SummaryContext { starts, glob, hints, .. } = &self.context;
        let (Some(glob), Some(unfiltered_count @ 1..)) = (glob, self.total_unfiltered) else {
            return format!("The {} empty.", self.format_subject("is", "are"));
        };
        let matching = format_glob_clause(Some(glob));
        let nothing = format!("The {} nothing{matching}", self.format_subject("contains", "contain"));
        if let Some(matches) = &hints.all_depths {
            format!(
                "Found {}{matching} in subfolders of {starts}, and none at its top level.",
                format_entry_matches(matches)
            )
        } else if glob.looks_like_regex() {
            format!("{nothing}, which is read as a glob and not as a regex. Send one like \"*.txt\".")
        } else if let Some(unfiltered) = &hints.unfiltered {
            format!("{nothing}. Without that filter: {}.", format_entry_matches(unfiltered))
        } else {
            format!("{nothing}, out of {} at its top level.", format_count(unfiltered_count, "entry"))
        }
    }

    fn summarize_all_depths(&self, direct_counts: EntryCounts) -> String {
        let SummaryContext { starts, glob, order, .. } = &self.context;
        let (counts, matching) = (format_counts(self.counts), format_glob_clause(glob.as_ref()));
        let conclusion = conclude_listing(&self.entries, *order, |entry| &entry.path);
        let mut summary = format!("Found {counts}{matching} at all depths in {starts}{conclusion}");
        // Small models also request all depths when they count the directories at the top.
        if glob.is_none() && direct_counts.directories < self.counts.directories {
            summary += &format!(" At the top level: {}.", format_counts_with_zeros(direct_counts));
        }
        summary
    }

    fn summarize_top_level(&self) -> String {
        let SummaryContext { glob, order, has_unlisted_levels, hints, .. } = &self.context;
        let subject = self.format_subject("contains", "contain");
        let conclusion = conclude_listing(&self.entries, *order, |entry| &entry.name);
        let Some(unfiltered_count) = self.total_unfiltered else {
            return format!("The {subject} {}{conclusion}", format_counts_with_zeros(self.counts));
        };
        let selection = format!("{subject} {}{}", format_counts(self.counts), format_glob_clause(glob.as_ref()));
        match &hints.all_depths {
            Some(matches) => {
                let total = format_counts(matches.counts);
                format!("The {selection} at the top level{conclusion} With all subfolders, the total is {total}.")
            }
            None if *has_unlisted_levels => format!("The {selection} at the top level{conclusion}"),
            None => format!("Out of {} in all, the {selection}{conclusion}", format_count(unfiltered_count, "entry")),
        }
    }

    /// In one sentence, or with the same kinds in each line, small models mix these numbers up.
    fn write_hidden_counts(&self, visible: EntryCounts, text: &mut TextWriter) {
        let hidden = self.counts - visible;
        let scope = if self.context.has_unlisted_levels { "At the top level" } else { "In total" };
        text.write_item(format!("{scope}: {}", format_counts_of_kinds_in(self.counts, hidden)));
        text.write_item(format!("Only hidden ones (dotfiles): {}", format_counts(hidden)));
        text.write_item(format!(
            "Only visible ones, excluding hidden ones: {}",
            format_counts_of_kinds_in(visible, hidden)
        ));
    }
}

impl ToolOutput for ListDirOutput {
    fn format_summary(&self) -> String {
        match (self.entries.first(), self.direct_counts) {
            (Some(file), _) if self.context.is_file => self.summarize_file(file),
            _ if self.counts.total == 0 => self.summarize_no_match(),
            (_, Some(direct_counts)) => self.summarize_all_depths(direct_counts),
            (_, None) => self.summarize_top_level(),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        if !self.context.is_file {
            write_entries(&self.entries, text);
            write_extremes(&self.entries, text);
        }
        if let Some(start) = self.start.as_ref().filter(|start| !start.content.is_empty()) {
            text.write_line(start.format_summary(&self.context.starts));
            text.write_block(&start.content);
        }
        if let Some(visible) = self.visible_counts {
            self.write_hidden_counts(visible, text);
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        let start = self.start.iter_mut().map(|start| start as &mut dyn Truncatable);
        start.chain([&mut self.entries as &mut dyn Truncatable]).collect()
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.entries.get_continuation()
    }
}
