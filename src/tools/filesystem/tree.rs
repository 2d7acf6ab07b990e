use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry_text::{describe_entry, format_counts_with_zeros, get_noun};
use crate::base::Result;
use crate::base::phrase::format_count;
use crate::base::size::{format_exact_size, format_size};
use crate::fs::tree::{TreeNode, build_tree};
use crate::fs::{Entry, EntryCounts, EntryKind, SizeTotal};
use crate::tool_api::{
    CompactDefinition, Context, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata, ToolOutput, Truncatable,
    describe_walk_errors, require_listed,
};
use crate::tools::scan_text::describe_starts;

/// The most rows of `by_extension`, the row for all others included.
const MAX_EXTENSION_ROWS: usize = 12;

pub struct Tree;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The directory to describe. Default: every root.
    path: Option<String>,
    /// How many levels to list. Sizes and counts always cover all levels. Default: as many as fit in limit.
    depth: Option<NonZeroUsize>,
    /// The most entries to list. Default 50.
    limit: Option<NonZeroUsize>,
}

#[derive(Serialize, JsonSchema)]
pub struct TreeOutput {
    /// The counts of all entries, at all depths.
    counts: EntryCounts,
    /// The size of all files, in bytes.
    size: u64,
    /// The first entries, level by level, and within a level the largest first.
    entries: Page<Node>,
    /// The totals of the extensions that take the most space.
    by_extension: Page<ExtensionTotal>,
    #[serde(skip)]
    starts: String,
    #[serde(skip)]
    is_file: bool,
}

#[derive(Serialize, JsonSchema)]
struct Node {
    #[serde(flatten)]
    entry: Entry,
    /// The number of files below a directory, at all depths.
    files: Option<usize>,
    /// True for `.git` or a git-ignored directory, whose entries are counted but not listed.
    collapsed: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct ExtensionTotal {
    /// The extension in lower case, `(none)`, or `(other)` for all that are not listed.
    extension: String,
    /// The number of files.
    files: usize,
    /// Their size, in bytes.
    size: u64,
}

impl Tool for Tree {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "tree",
        title: "Folder layout and space",
        description: "Gives an overview of a directory tree and of what takes up its space: the upper levels with the size \
            and file count of each directory, largest first, and totals by file extension. .git and git-ignored directories \
            are counted but not expanded.",
        related_tools: &[("list_dir", "To page through all the entries of a directory, use list_dir.")],
        compact: CompactDefinition {
            description: "Draw a folder tree, with disk usage at all depths.",
            related_tools: &[],
            arguments: &[("path", "Relative folder. Default ./")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = TreeOutput;

    fn run(args: Args, cx: &Context) -> Result<TreeOutput> {
        let starts = cx.resolve_path_or_roots(args.path.as_deref())?;
        let max_depth = args.depth.map_or(usize::MAX, NonZeroUsize::get);
        let tree = build_tree(&starts, max_depth, Paging::with_limit(args.limit).get_window(cx).end, &cx.deadline);
        require_listed(&starts, &tree.errors)?;
        cx.add_omissions(describe_walk_errors(&tree.errors));
        Ok(TreeOutput {
            counts: tree.counts,
            size: tree.size,
            entries: Page::from_start(tree.nodes.into_iter().map(Node::from).collect(), tree.counts.total),
            by_extension: build_extension_rows(tree.extension_totals),
            starts: describe_starts(&starts),
            is_file: starts.first().is_some_and(|start| start.kind() != EntryKind::Directory),
        })
    }
}

impl From<TreeNode> for Node {
    fn from(TreeNode { entry, file_count, is_ignored }: TreeNode) -> Self {
        let is_collapsed = is_ignored && entry.kind == EntryKind::Directory;
        Self { entry, files: file_count, collapsed: is_collapsed.then_some(true) }
    }
}

impl Node {
    fn format_line(&self) -> String {
        let mut line = format!("{}: {}", self.entry.path, get_noun(self.entry.kind));
        line.extend(self.entry.size.map(|size| format!(", {}", format_exact_size(size))));
        line.extend(self.files.map(|file_count| format!(" in {}", format_count(file_count, "file"))));
        line.extend(self.collapsed.map(|_| ", collapsed"));
        line
    }
}

/// The smallest extensions become one row, so that the rows add up.
fn build_extension_rows(mut totals: Vec<(String, SizeTotal)>) -> Page<ExtensionTotal> {
    if totals.len() > MAX_EXTENSION_ROWS {
        let mut others = SizeTotal::default();
        totals.drain(MAX_EXTENSION_ROWS - 1..).for_each(|(_, total)| others += total);
        totals.push(("(other)".into(), others));
    }
    let row_count = totals.len();
    let rows = totals.into_iter().map(|(extension, total)| ExtensionTotal {
        extension: if extension.is_empty() { "(none)".into() } else { extension },
        files: total.file_count,
        size: total.size,
    });
    Page::from_start(rows.collect(), row_count)
}

impl ToolOutput for TreeOutput {
    fn format_summary(&self) -> String {
        let Some(Node { entry: largest, .. }) = self.entries.first() else {
            return format!("The folder {} is empty.", self.starts);
        };
        if self.is_file {
            return describe_entry(&self.starts, largest);
        }
        let (size, counts) = (format_exact_size(self.size), format_counts_with_zeros(self.counts));
        let mut summary = format!("{} holds {size} in {counts} at all depths", self.starts);
        if let Some(size) = largest.size {
            summary += &format!(
                "; the {} {} takes the most, {}",
                get_noun(largest.kind),
                largest.path,
                format_exact_size(size)
            );
        }
        summary.push('.');
        if let omitted_count @ 1.. = self.counts.total - self.entries.len() {
            let entries = format_count(omitted_count, "entry");
            summary +=
                &format!(" The listing leaves out {entries}; tree on a subfolder shows more, as may a higher limit.");
        }
        summary
    }

    fn write_details(&self, text: &mut TextWriter) {
        if self.is_file {
            return;
        }
        self.entries.iter().for_each(|node| text.write_item(node.format_line()));
        let format_row = |row: &ExtensionTotal| {
            format!("{} {} in {}", row.extension, format_size(row.size), format_count(row.files, "file"))
        };
        let rows: Vec<_> = self.by_extension.iter().map(format_row).collect();
        if !rows.is_empty() {
            text.write_line(format!("By extension: {}.", rows.join("; ")));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.entries, &mut self.by_extension]
    }
}
