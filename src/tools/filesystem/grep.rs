use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tracing::debug;

use super::excerpt::Excerpt;
use super::hint_text::{format_file_length, format_hints, get_snippet};
use crate::base::Result;
use crate::base::phrase::{format_count, join_truncated, quote, select_plural};
use crate::hints::{self, GrepHints};
use crate::search::grep::{FileHit, GrepQuery, GrepResults, grep_files};
use crate::search::lines::Hit;
use crate::search::pattern::Pattern;
use crate::search::scope::SearchScope;
use crate::tool_api::{
    CompactDefinition, Context, Continuation, FileText, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata,
    ToolOutput, Truncatable, describe_walk_errors, require_listed,
};
use crate::tools::pattern_text::{describe_pattern, explain_no_match};
use crate::tools::scan_text::{describe_starts, format_glob_clause, format_ignored_clause, format_skipped};

const MAX_CONTEXT_LINES: usize = 20;
/// `files` has this many entries, or `limit` if that is more.
const MIN_LISTED_FILES: usize = 50;
/// How many files the summary names.
const MAX_NAMED_FILES: usize = 5;

pub struct Grep;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The text or regular expression (Rust syntax, no look-around) to find. With \n it matches across lines.
    pattern: String,
    /// The file or directory to search. Default: every root.
    path: Option<String>,
    /// Searches only the files that match, such as *.py, src/**/*.{js,ts}, or !*.lock to exclude. Default: all files.
    glob: Option<String>,
    /// true reads pattern as a regex, and false as literal text. By default it is literal unless it plainly is a regex, so [ERROR] and 1.2.3.4 match themselves.
    regex: Option<bool>,
    /// Whether letter case must match. By default it must only if pattern has a capital letter.
    case_sensitive: Option<bool>,
    /// Lines to show before and after each match, at most 20. Default 0.
    context: Option<usize>,
    /// true also searches git-ignored files. By default they are searched only if nothing else matches.
    include_ignored: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct GrepOutput {
    /// The number of matching lines in all files.
    total: usize,
    /// The number of files with a match.
    file_count: usize,
    /// The files with the most matching lines.
    files: Page<FileCount>,
    /// One page of the matching lines, by path and line.
    matches: Page<Match>,
    /// If nothing matches: the closest line, which the summary quotes.
    snippet: Option<FileText>,
    /// If nothing matches: the text of a short file that was searched, or whose name was searched for.
    start: Option<Excerpt>,
    #[serde(skip)]
    context: SummaryContext,
}

struct SummaryContext {
    /// `"x" (literal text, any case)`.
    pattern: String,
    scope: Scope,
    /// Sentences with a leading space, or empty.
    skipped: String,
    other_interpretations: String,
    hints: GrepHints,
    is_read_file_enabled: bool,
}

enum Scope {
    File(String),
    /// "the 3 files searched in src".
    Files(String),
    /// The glob selected no text file.
    Empty {
        glob: String,
        starts: String,
    },
}

#[derive(Serialize, JsonSchema)]
struct FileCount {
    /// The path of the file.
    path: String,
    /// The number of its matching lines.
    count: usize,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    /// The path of the file.
    path: String,
    /// The line number, from 1.
    line: u64,
    /// The last line of a match across lines.
    end_line: Option<u64>,
    /// The page or slide, in a document.
    page: Option<usize>,
    /// The line, or of a long one the part around the match.
    text: FileText,
    /// The context lines before it.
    before: Option<FileText<Vec<String>>>,
    /// The context lines after it.
    after: Option<FileText<Vec<String>>>,
}

impl Tool for Grep {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "grep",
        title: "Search lines",
        description: "Finds the lines that contain a text or match a regular expression, in one file or below a directory, \
            including gzip, PDF and Office files. It returns each line with its path and line number, and exact totals of \
            matching lines and files, however few are shown. It skips .git, binary files and credential files, and says so.",
        related_tools: &[
            ("search_files", "For a topic whose exact wording you do not know, use search_files."),
            ("find", "For file names, use find."),
        ],
        compact: CompactDefinition {
            description: "Which lines or files contain a word? Are there any? Call it for how many times a word is in a file, by lines.",
            related_tools: &[("search_files", "For a topic, use search_files.")],
            arguments: &[("pattern", "A keyword, or a regex"), ("path", "Relative name. Default ./")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = GrepOutput;

    fn run(args: Args, cx: &Context) -> Result<GrepOutput> {
        let query = args.build_query(cx)?;
        let scope = hints::resolve_text_scope(args.path.as_deref(), args.glob.as_deref(), cx)?;
        let scope = SearchScope { includes_ignored: args.include_ignored == Some(true), ..scope };
        let results = grep_files(&scope, &query, &cx.deadline);
        let searched_files = results.stats.counts.searched_files;
        debug!(searched_files, match_count = results.match_count, "grep finished");

        let mut hints = GrepHints::default();
        if results.match_count == 0 {
            require_listed(&scope.starts, &results.stats.walk.errors)?;
            if args.case_sensitive.is_none() {
                hints = hints::suggest_for_empty_grep(&scope, &query.pattern, searched_files, cx);
            }
        }
        cx.add_omissions(describe_walk_errors(&results.stats.walk.errors));
        if let Some(path) = &results.unfinished_path {
            cx.add_omission(format!("Cannot show all the lines of {path}, because it changed or the call timed out."));
        }
        Ok(GrepOutput::new(&scope, &query, results, hints, args.paging, cx))
    }
}

impl Args {
    fn build_query(&self, cx: &Context) -> Result<GrepQuery> {
        let pattern = Pattern::new(&self.pattern, self.regex, self.case_sensitive)?;
        if self.context > Some(MAX_CONTEXT_LINES) {
            cx.add_note(format!("Context is limited to {MAX_CONTEXT_LINES} lines."));
        }
        let context_lines = self.context.unwrap_or(0).min(MAX_CONTEXT_LINES);
        Ok(GrepQuery { pattern, window: self.paging.get_window(cx), context_lines })
    }
}

impl GrepOutput {
    fn new(
        scope: &SearchScope,
        query: &GrepQuery,
        results: GrepResults,
        mut hints: GrepHints,
        paging: Paging,
        cx: &Context,
    ) -> Self {
        let (total, file_count) = (results.match_count, results.files.len());
        let snippet = get_snippet(&hints.hints);
        let start = hints.preview.as_mut().and_then(Excerpt::from_preview);
        let context = SummaryContext {
            pattern: describe_pattern(&query.pattern),
            scope: Scope::new(scope, &results),
            skipped: format_skipped(&results.stats.walk, &results.stats.counts),
            other_interpretations: match total {
                0 => explain_no_match(&query.pattern, "regex=true selects that reading", cx),
                _ => String::new(),
            },
            hints,
            is_read_file_enabled: cx.is_tool_enabled("read_file"),
        };
        let files = results.files.into_iter().take(query.window.len().max(MIN_LISTED_FILES));
        let files = files.map(|file| FileCount { path: file.path, count: file.match_count });
        let matches = paging.build_page(results.hits.into_iter().map(Match::from).collect(), total, cx);
        Self {
            total,
            file_count,
            files: Page::from_start(files.collect(), file_count),
            matches,
            snippet,
            start,
            context,
        }
    }

    fn join_file_counts(&self, max_count: usize) -> String {
        join_truncated(
            self.files.iter().map(|file| format!("{} ({})", file.path, file.count)),
            max_count,
            self.file_count,
        )
    }

    /// Small models guess at the wording, or search for the name of the file to read, and then give up.
    fn write_file_hints(&self, text: &mut TextWriter) {
        let SummaryContext { scope, hints, is_read_file_enabled, .. } = &self.context;
        let is_about_one_file = matches!(scope, Scope::File(_)) || hints.is_file_name;
        if is_about_one_file && *is_read_file_enabled && self.snippet.is_none() && self.start.is_none() {
            text.write_line("For what it does say, use read_file.");
        }
        let Some(preview) = &hints.preview else { return };
        if let Some(start) = &self.start {
            text.write_line(start.format_summary(&preview.path));
            start.write_details(text);
        } else if let Some(length) = preview.length {
            text.write_line(format!("The file {} has {} in all.", preview.path, format_file_length(length)));
        }
    }
}

impl Scope {
    fn new(scope: &SearchScope, results: &GrepResults) -> Self {
        let (starts, searched_files) = (describe_starts(&scope.starts), results.stats.counts.searched_files);
        match (&scope.glob, &results.files[..]) {
            _ if scope.get_single_file().is_some() && searched_files > 1 => {
                Self::File(format!("{starts} and its attachments"))
            }
            _ if scope.get_single_file().is_some() => Self::File(starts),
            (Some(glob), _) if searched_files == 0 => Self::Empty { glob: quote(&glob.input), starts },
            // A glob that is the path of the only file searched says no more than that path.
            (Some(glob), [file]) if searched_files == 1 && glob.input == file.path => Self::File(file.path.clone()),
            (glob, _) => {
                let (files, glob) = (format_count(searched_files, "file"), format_glob_clause(glob.as_ref()));
                let ignored = format_ignored_clause(&results.stats.walk, results.match_count);
                Self::Files(format!("the {files}{glob} searched in {starts}{ignored}"))
            }
        }
    }
}

impl From<FileHit> for Match {
    fn from(FileHit { path, page, hit: Hit { line, end_line, text, before, after } }: FileHit) -> Self {
        let [before, after] = [before, after].map(|lines| (!lines.is_empty()).then_some(FileText(lines)));
        Self { path, line, end_line, page, text: FileText(text), before, after }
    }
}

impl Match {
    fn write(&self, text: &mut TextWriter) {
        let [before, after] = [&self.before, &self.after].map(|lines| lines.as_ref().map_or(&[][..], |lines| lines));
        let mut matched_lines = self.text.split('\n');
        let end = self.end_line.map(|end_line| format!("-{end_line}")).unwrap_or_default();
        let page = self.page.map(|page| format!(" (page {page})")).unwrap_or_default();
        write_numbered_lines(self.line - before.len() as u64, before, text);
        text.write_item(format!(
            "{}:{}{end}{page}: {}",
            self.path,
            self.line,
            matched_lines.next().unwrap_or_default()
        ));
        write_numbered_lines(self.line + 1, matched_lines, text);
        write_numbered_lines(self.end_line.unwrap_or(self.line) + 1, after, text);
    }
}

fn write_numbered_lines(
    first_number: u64,
    lines: impl IntoIterator<Item = impl std::fmt::Display>,
    text: &mut TextWriter,
) {
    (first_number..).zip(lines).for_each(|(number, line)| text.write_line(format!("  {number}: {line}")));
}

impl ToolOutput for GrepOutput {
    fn format_summary(&self) -> String {
        let SummaryContext { pattern, scope, skipped, other_interpretations, hints, .. } = &self.context;
        let (lines, contain) = (format_count(self.total, "line"), select_plural(self.total, "contains", "contain"));
        let range = self.matches.describe_range();
        match scope {
            Scope::Empty { glob, starts } => {
                format!(
                    "No text file matches the glob {glob} in {starts}, so none was searched for {pattern}.{skipped}"
                )
            }
            Scope::File(scope) | Scope::Files(scope) if self.total == 0 => {
                format!(
                    "No line contains {pattern} in {scope}.{skipped}{}{other_interpretations}",
                    format_hints(&hints.hints)
                )
            }
            Scope::File(path) => format!("{lines} in {path} {contain} {pattern}{range}."),
            Scope::Files(scope) if self.file_count == 1 => {
                let path = &self.files[0].path;
                format!("The one file that contains {pattern} is {path}, on {lines}, out of {scope}{range}.{skipped}")
            }
            Scope::Files(scope) => {
                let (files, counts) = (format_count(self.file_count, "file"), self.join_file_counts(MAX_NAMED_FILES));
                format!("{lines} in {files} {contain} {pattern}: {counts}, out of {scope}{range}.{skipped}")
            }
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        if self.total == 0 {
            self.write_file_hints(text);
        }
        self.matches.iter().for_each(|matched| matched.write(text));
        if self.file_count > MAX_NAMED_FILES && !self.matches.is_complete() {
            text.write_line(format!("Matching lines by file: {}.", self.join_file_counts(usize::MAX)));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        let start = self.start.iter_mut().map(|start| start as &mut dyn Truncatable);
        start.chain([&mut self.files as &mut dyn Truncatable, &mut self.matches]).collect()
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.matches.get_continuation()
    }
}
