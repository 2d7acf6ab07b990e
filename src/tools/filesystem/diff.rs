use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry_text::get_noun;
use super::omission_text::{ALL_PAGES, report_omissions};
use crate::base::phrase::{escape_to_one_line, format_count, join_truncated, join_with_and, quote};
use crate::base::size::format_exact_size;
use crate::base::{ErrorCode, Result};
use crate::content::TextSource;
use crate::content::compare::{BOM, ChangeScope, DiffInput, TextDiff, diff_texts, has_same_bytes};
use crate::content::unified_diff::UnifiedDiff;
use crate::fs::compare::{DirectoryDiff, compare_directories};
use crate::fs::{EntryKind, ResolvedPath};
use crate::tool_api::{
    CompactDefinition, Context, Continuation, FileText, NetworkAccess, PagedText, TextWriter, Tool, ToolMetadata,
    ToolOutput, Truncatable, continue_with, describe_walk_errors, measure_escaped, require_listed,
};

pub struct Diff;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The old file or directory.
    path_a: String,
    /// The new file or directory, of the same kind as path_a.
    path_b: String,
    /// Unchanged lines to show around each change. Default 3.
    context: Option<usize>,
    /// Where to continue a long result: characters of a diff, or paths of a directory comparison. Default 0.
    offset: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct DiffOutput {
    /// Whether the content is the same. Absent if something could not be compared and the rest is the same.
    identical: Option<bool>,
    /// The number of added lines.
    added: Option<usize>,
    /// The number of removed lines.
    removed: Option<usize>,
    /// The unified diff of two text files.
    diff: Option<FileText<PagedText>>,
    #[serde(flatten)]
    paths: PathLists,
    #[serde(skip)]
    verdict: String,
}

/// One page of three lists that follow each other.
#[derive(Default, Serialize, JsonSchema)]
struct PathLists {
    /// The entries that only the first directory has.
    only_in_a: Option<Vec<String>>,
    /// The entries that only the second directory has.
    only_in_b: Option<Vec<String>>,
    /// The entries that differ, by their paths in the first directory.
    changed: Option<Vec<String>>,
    #[serde(skip)]
    offset: usize,
    #[serde(skip)]
    total: usize,
}

impl Tool for Diff {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "diff",
        title: "Compare content",
        description: "Compares the content of two files or two directories. For text files and documents it returns a \
            unified diff with the counts of added and removed lines, and for binary files whether they are identical. For \
            directories it lists, at all depths, what changed and what only one of them has.",
        related_tools: &[("stat", "For which one is larger or newer, use stat.")],
        compact: CompactDefinition {
            description: "What differs between two files or two folders? Call it right away.",
            related_tools: &[],
            arguments: &[("path_a", "Old file or folder"), ("path_b", "New one")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = DiffOutput;

    fn run(args: Args, cx: &Context) -> Result<DiffOutput> {
        let (a, b) = (cx.resolve_path(&args.path_a)?, cx.resolve_path(&args.path_b)?);
        match (a.kind() == EntryKind::Directory, b.kind() == EntryKind::Directory) {
            (true, true) => diff_directories(&a, &b, args.offset.unwrap_or(0), cx),
            (false, false) => diff_files(&a, &b, &args, cx),
            _ => {
                let [a, b] = [a, b].map(|path| format!("{} is a {}", path.label(), get_noun(path.kind())));
                Err(ErrorCode::InvalidArgument
                    .error(format!("{a} and {b}. path_a and path_b must be two files or two directories.")))
            }
        }
    }
}

fn diff_files(a: &ResolvedPath, b: &ResolvedPath, args: &Args, cx: &Context) -> Result<DiffOutput> {
    let (old, new) = (a.open(&cx.deadline)?, b.open(&cx.deadline)?);
    let both = format!("{} and {}", a.label(), b.label());
    let build_output = |identical, verdict, unified: &UnifiedDiff, text: &str| DiffOutput {
        identical: Some(identical),
        added: Some(unified.added),
        removed: Some(unified.removed),
        diff: Some(FileText(PagedText::new(text, args.offset, cx))),
        verdict,
        ..DiffOutput::default()
    };
    if has_same_bytes(&old.bytes, &new.bytes, &cx.deadline).map_err(|error| a.add_read_context(error))? {
        return Ok(build_output(true, format!("{both} are identical."), &UnifiedDiff::default(), ""));
    }
    if let Some(verdict) = describe_binary_difference([(a, &old), (b, &new)]) {
        return Ok(DiffOutput { identical: Some(false), verdict, ..DiffOutput::default() });
    }
    if !list_attachments(&old).eq(list_attachments(&new)) {
        cx.add_omission(format!("The attachments of {both} differ, and this compares only the text that lists them."));
    }
    let (old, new) = (read_diff_input(a, &old, cx)?, read_diff_input(b, &new, cx)?);
    let is_decoded = old.is_decoded || new.is_decoded;
    let Some(diff) = diff_texts(old, new, args.context.unwrap_or(3), &cx.deadline) else {
        let verdict = format!("{both} have the same text, and differ only in encoding, compression or formatting.");
        return Ok(build_output(false, verdict, &UnifiedDiff::default(), ""));
    };
    add_diff_notes(&diff, is_decoded, cx);
    let text = format!("{}{}{}", format_header("---", a), format_header("+++", b), diff.unified.hunks);
    Ok(build_output(false, describe_text_difference(a, b, &diff), &diff.unified, &text))
}

fn list_attachments(source: &TextSource) -> impl Iterator<Item = &[u8]> {
    source.document.iter().flat_map(|document| &document.attachments).map(|attachment| &attachment.bytes[..])
}

fn read_diff_input(file: &ResolvedPath, source: &TextSource, cx: &Context) -> Result<DiffInput> {
    report_omissions(file, source, ALL_PAGES, cx);
    let add_context =
        |cause: &str| format!("The files differ, but {} cannot be compared by line because {cause}.", file.label());
    DiffInput::read(source, &cx.deadline).map_err(|error| error.with_context(add_context))
}

fn add_diff_notes(diff: &TextDiff, is_decoded: bool, cx: &Context) {
    if is_decoded {
        cx.add_note("The diff is of the decoded text, so patch cannot apply it to the files as they are stored.");
    }
    if diff.has_redactions {
        cx.add_note("The diff has redacted lines, so patch cannot apply it.");
    }
    if diff.is_approximate {
        cx.add_note("The files differ too much to find the shortest diff in time, so some unchanged lines may count as changed.");
    }
}

/// `patch` takes a space as part of the name only if a tab follows the name.
fn format_header(sign: &str, file: &ResolvedPath) -> String {
    let path = file.display_path();
    format!("{sign} {}{}\n", escape_to_one_line(path), if path.contains(' ') { "\t" } else { "" })
}

/// `None` if both files have text.
fn describe_binary_difference(files: [(&ResolvedPath, &TextSource); 2]) -> Option<String> {
    let (textless, cause) =
        files.into_iter().find_map(|(file, source)| Some((file.label(), source.require_text().err()?)))?;
    let [(a, size_a), (b, size_b)] = files.map(|(file, source)| (file.label(), source.bytes.size()));
    let (larger, smaller) = (format_exact_size(size_a.max(size_b)), format_exact_size(size_a.min(size_b)));
    let sizes = match size_a.cmp(&size_b) {
        Ordering::Equal => format!("each has {larger}"),
        Ordering::Greater => format!("{a} is larger, at {larger} against {smaller}"),
        Ordering::Less => format!("{b} is larger, at {larger} against {smaller}"),
    };
    Some(format!("{a} and {b} differ in content; {sizes}. No lines can be shown for {textless} because {cause}."))
}

fn describe_text_difference(a: &ResolvedPath, b: &ResolvedPath, TextDiff { unified, scope, .. }: &TextDiff) -> String {
    let (a, b) = (a.label(), b.label());
    let changes =
        format!("{} added and {} removed", format_count(unified.added, "line"), format_count(unified.removed, "line"));
    match (scope, unified.get_single_change()) {
        (ChangeScope::LineEndings, _) => format!("{a} and {b} differ only in line endings, which makes {changes}."),
        (ChangeScope::Secrets, _) => format!("{a} and {b} differ only inside redacted secrets, with {changes}."),
        (ChangeScope::Text, Some((old, new))) => {
            let [old, new] = [old, new].map(|line| quote(line.trim_start_matches(BOM)));
            format!("The only difference is one changed line: {a} says {old} where {b} says {new}.")
        }
        (ChangeScope::Text, None) => format!("{a} and {b} differ: going from the first to the second, {changes}."),
    }
}

fn diff_directories(a: &ResolvedPath, b: &ResolvedPath, offset: usize, cx: &Context) -> Result<DiffOutput> {
    let diff = compare_directories(a, b, &cx.deadline);
    require_listed(std::slice::from_ref(a), &diff.errors)?;
    require_listed(std::slice::from_ref(b), &diff.errors)?;
    cx.add_omissions(describe_walk_errors(&diff.errors));
    let (identical, verdict) = describe_directory_difference(&a.label(), &b.label(), &diff);
    Ok(DiffOutput { identical, paths: PathLists::new(diff, offset), verdict, ..DiffOutput::default() })
}

/// Whether they are identical, if that is known, and a sentence.
fn describe_directory_difference(a: &str, b: &str, diff: &DirectoryDiff) -> (Option<bool>, String) {
    let lists = [
        (&diff.only_in_a, format!("only in {a}")),
        (&diff.only_in_b, format!("only in {b}")),
        (&diff.changed, "changed".into()),
    ];
    let mut differences = Vec::new();
    for (paths, label) in lists.into_iter().filter(|(paths, _)| !paths.is_empty()) {
        differences.push(format!(
            "{} {label} ({})",
            format_count(paths.len(), "entry"),
            join_truncated(paths, 3, paths.len())
        ));
    }
    let same_files = format_count(diff.same_files, "file");
    match (differences.is_empty(), diff.errors.is_empty()) {
        (true, true) => (Some(true), format!("The folders {a} and {b} are identical, with {same_files} each.")),
        (true, false) => (None, format!("The {same_files} that could be compared in {a} and {b} match.")),
        (false, _) => (Some(false), format!("The folders {a} and {b} differ: {}.", join_with_and(differences))),
    }
}

impl PathLists {
    fn new(diff: DirectoryDiff, offset: usize) -> Self {
        let lists = [diff.only_in_a, diff.only_in_b, diff.changed];
        let total = lists.iter().map(Vec::len).sum();
        let mut skip_count = offset;
        let [only_in_a, only_in_b, changed] = lists.map(|mut paths| {
            skip_count -= paths.drain(..skip_count.min(paths.len())).count();
            Some(paths)
        });
        Self { only_in_a, only_in_b, changed, offset, total }
    }

    /// Each path with the label of its list.
    fn iter(&self) -> impl Iterator<Item = (&str, &String)> {
        let lists = [
            ("only in the first", &self.only_in_a),
            ("only in the second", &self.only_in_b),
            ("changed", &self.changed),
        ];
        lists.into_iter().flat_map(|(label, paths)| paths.iter().flatten().map(move |path| (label, path)))
    }
}

/// What a path takes in the text block, which is more than in JSON.
fn measure_path_line(path: &str) -> usize {
    measure_escaped(path) + "- only in the second: \n".len()
}

impl Truncatable for PathLists {
    fn json_size(&self) -> usize {
        self.iter().map(|(_, path)| measure_path_line(path)).sum()
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        let mut used_bytes = 0;
        for paths in [&mut self.only_in_a, &mut self.only_in_b, &mut self.changed].into_iter().flatten() {
            paths.retain(|path| {
                let is_first = used_bytes == 0;
                used_bytes += measure_path_line(path);
                is_first || used_bytes <= max_bytes
            });
        }
    }
}

impl ToolOutput for DiffOutput {
    fn format_summary(&self) -> String {
        match &self.diff {
            Some(diff) if !diff.is_complete() => format!("{} Part of the diff is shown.", self.verdict),
            _ => self.verdict.clone(),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        if let Some(diff) = &self.diff {
            text.write_block(&diff.text);
        }
        self.paths.iter().for_each(|(label, path)| text.write_item(format!("{label}: {path}")));
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        match &mut self.diff {
            Some(diff) => vec![&mut diff.0],
            None => vec![&mut self.paths],
        }
    }

    fn get_continuation(&self) -> Option<Continuation> {
        let end = self.paths.offset + self.paths.iter().count();
        if end < self.paths.total { continue_with("offset", end) } else { self.diff.as_ref()?.get_continuation() }
    }
}
