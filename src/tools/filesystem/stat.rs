use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::comparison::Measure;
use super::entry_text::{describe_entry, describe_properties, format_counts_with_zeros};
use crate::base::Result;
use crate::base::phrase::format_count;
use crate::base::time::format_iso;
use crate::fs::usage::{DirectoryUsage, measure_directory};
use crate::fs::{Entry, EntryCounts, EntryKind, ResolvedPath};
use crate::hints;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, NetworkAccess, TextWriter, ToolMetadata, ToolOutput, describe_walk_errors,
    join_summaries,
};

pub struct Stat;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The files or directories to describe. Send several in one call to compare them.
    paths: Vec<String>,
    /// size compares only which is larger, and modified only which is newer. Default: both.
    compare: Option<Measure>,
}

#[derive(Serialize, JsonSchema)]
pub struct StatOutput {
    #[serde(flatten)]
    entry: Entry,
    /// Creation time in epoch seconds, where the file system records it.
    created: Option<i64>,
    /// Creation time, in RFC 3339.
    created_iso: Option<String>,
    /// Last access time, in epoch seconds.
    accessed: Option<i64>,
    /// Last access time, in RFC 3339.
    accessed_iso: Option<String>,
    /// The mode in octal. On Windows, `read-only` or `read-write`.
    permissions: String,
    /// Where a link leads. The size and times are then those of the target.
    target: Option<String>,
    #[serde(flatten)]
    contents: Option<DirectoryContents>,
    #[serde(skip)]
    label: String,
    /// Of what a link leads to, or else of the entry.
    #[serde(skip)]
    resolved_kind: EntryKind,
    #[serde(skip)]
    measure: Option<Measure>,
}

#[derive(Serialize, JsonSchema)]
struct DirectoryContents {
    /// The counts of a directory's entries, at all depths.
    counts: EntryCounts,
    /// The counts of its top level.
    direct_counts: EntryCounts,
    /// The largest file at any depth, unless several tie.
    largest_file: Option<Entry>,
    /// The smallest file, unless several tie.
    smallest_file: Option<Entry>,
    /// The most recently modified file, unless several tie.
    newest_file: Option<Entry>,
    /// The least recently modified file, unless several tie.
    oldest_file: Option<Entry>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct StatComparison {
    /// The path of the largest of several items, unless they tie.
    largest: Option<String>,
    /// The path of the most recently modified of several items, unless they tie.
    newest: Option<String>,
}

impl BatchTool for Stat {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "stat",
        title: "Size and dates",
        description: "Gives the size, times and permissions of files or directories, and says which of several is larger \
            and which is newer. For a directory it also gives the total size, the counts at all depths, and the largest, \
            smallest, newest and oldest file. It reads no content.",
        related_tools: &[("file_info", "For line, word, row or page counts, use file_info.")],
        compact: CompactDefinition {
            description: "Size in bytes and modified date of named files or a folder. Compares which is larger or newer.",
            related_tools: &[],
            arguments: &[
                ("paths", "Relative names, as the user wrote them"),
                ("compare", "size: larger, modified: newer"),
            ],
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "paths";
    type Args = Args;
    type Item = StatOutput;
    type Aggregate = StatComparison;

    fn list_inputs(args: &Args, cx: &Context) -> Vec<String> {
        hints::expand_paths(&args.paths, cx)
    }

    fn run_item(path: &str, args: &Args, cx: &Context) -> Result<StatOutput> {
        let resolved = cx.resolve_path(path)?;
        let mut usage = None;
        if resolved.kind() == EntryKind::Directory {
            let (measured, errors) = measure_directory(&resolved, &cx.deadline);
            cx.add_omissions(describe_walk_errors(&errors));
            usage = errors.get_error(&resolved.path).is_none().then_some(measured);
        }
        Ok(StatOutput::new(&resolved, usage, args.compare))
    }

    fn format_summary(items: &[&StatOutput]) -> String {
        // Two spellings of one path are one entry.
        let mut seen = foldhash::HashSet::default();
        let distinct = items.iter().filter(|item| seen.insert(&item.entry.path));
        let entries: Vec<_> = distinct.map(|item| (item.label.as_str(), &item.entry)).collect();
        let sentences: Vec<_> =
            Measure::select(items[0].measure).filter_map(|measure| measure.compare(&entries)).collect();
        if sentences.is_empty() {
            return join_summaries(items)
                .unwrap_or_else(|| format!("Described {}.", format_count(items.len(), "path")));
        }
        sentences.join(" ")
    }

    fn suggest_for_missing(paths: &[String], cx: &Context) -> Option<String> {
        let (label, usage) = hints::measure_common_directory(paths, cx)?;
        let sentences = DirectoryContents::from(usage).describe_extremes(&format!("file in the folder {label}"), None);
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn build_aggregate(items: &[&StatOutput]) -> StatComparison {
        if items.len() < 2 {
            return StatComparison::default();
        }
        let [largest, newest] = [Measure::Size, Measure::Modified].map(|measure| {
            let extrema = measure.find_extrema(items.iter().map(|item| &item.entry));
            extrema.get_unique_max().map(|entry| entry.path.clone())
        });
        StatComparison { largest, newest }
    }
}

impl StatOutput {
    fn new(resolved: &ResolvedPath, usage: Option<DirectoryUsage>, measure: Option<Measure>) -> Self {
        let mut entry = resolved.entry();
        if let Some(usage) = &usage {
            entry.size = Some(usage.size);
        }
        if resolved.is_link() {
            entry.kind = EntryKind::Symlink;
        }
        Self {
            entry,
            created: resolved.created(),
            created_iso: resolved.created().map(format_iso),
            accessed: resolved.accessed(),
            accessed_iso: resolved.accessed().map(format_iso),
            permissions: resolved.permissions(),
            target: resolved.is_link().then(|| resolved.path.clone()),
            contents: usage.map(DirectoryContents::from),
            label: resolved.label(),
            resolved_kind: resolved.kind(),
            measure,
        }
    }
}

impl From<DirectoryUsage> for DirectoryContents {
    fn from(usage: DirectoryUsage) -> Self {
        Self {
            counts: usage.counts,
            direct_counts: usage.direct_counts,
            largest_file: usage.files_by_size.get_unique_max().cloned(),
            smallest_file: usage.files_by_size.get_unique_min().cloned(),
            newest_file: usage.files_by_time.get_unique_max().cloned(),
            oldest_file: usage.files_by_time.get_unique_min().cloned(),
        }
    }
}

impl DirectoryContents {
    /// A clause with a leading space.
    fn describe_counts(&self) -> String {
        let all = format_counts_with_zeros(self.counts);
        if self.counts.total == self.direct_counts.total {
            return format!(" with {all} in it");
        }
        format!(" with {} directly in it ({all} at all depths)", format_counts_with_zeros(self.direct_counts))
    }

    fn describe_extremes(&self, scope: &str, requested: Option<Measure>) -> Vec<String> {
        let describe = |measure: Measure| match measure {
            Measure::Size => measure.describe_extremes(self.largest_file.as_ref(), self.smallest_file.as_ref(), scope),
            Measure::Modified => measure.describe_extremes(self.newest_file.as_ref(), self.oldest_file.as_ref(), scope),
        };
        Measure::select(requested).filter_map(describe).collect()
    }
}

impl ToolOutput for StatOutput {
    fn format_summary(&self) -> String {
        let label = &self.label;
        let counts = self.contents.as_ref().map(DirectoryContents::describe_counts).unwrap_or_default();
        let properties = describe_properties(self.resolved_kind, &self.entry, &counts);
        match &self.target {
            Some(target) if self.resolved_kind == EntryKind::Symlink => {
                format!("{label} is a broken link: it leads to {target}, where there is no file.")
            }
            Some(target) => format!("{label} is a link to {target}, {properties}."),
            None if self.contents.is_some() => format!("{label} is {properties}."),
            None => describe_entry(label, &self.entry),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        let mut properties = vec![format!("permissions {}", self.permissions)];
        if let Some((epoch, iso)) = self.entry.modified.zip(self.entry.modified_iso.as_ref()) {
            properties.push(format!("modified {iso} (epoch {epoch})"));
        }
        properties.extend(self.created_iso.as_ref().map(|iso| format!("created {iso}")));
        properties.extend(self.accessed_iso.as_ref().map(|iso| format!("accessed {iso}")));
        text.write_line(format!("  {}", properties.join(", ")));
        for sentence in
            self.contents.iter().flat_map(|contents| contents.describe_extremes("file at any depth", self.measure))
        {
            text.write_line(format!("  {sentence}"));
        }
    }
}
