use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::base::phrase::{format_count, join_with_and, quote, select_plural};
use crate::hints;
use crate::search::rank::Query;
use crate::search::ranked_files::{RankedFile, rank_files};
use crate::tool_api::{
    CompactDefinition, Context, Continuation, FileText, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata,
    ToolOutput, Truncatable, describe_walk_errors, require_listed,
};
use crate::tools::scan_text::{describe_starts, format_glob_clause, format_ignored_clause, format_skipped};

pub struct SearchFiles;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Keywords or a whole question. Letter case, accents and English or Russian word endings are ignored.
    query: String,
    /// The directory or file to search. Default: every root.
    path: Option<String>,
    /// Searches only the files that match, such as *.pdf or notes/**. Default: all files.
    glob: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct SearchFilesOutput {
    /// The number of files that have at least one word of the query.
    total: usize,
    /// One page of those files, best first.
    results: Page<FileResult>,
    #[serde(skip)]
    words: Vec<String>,
    /// The glob and the starts, with a leading space.
    #[serde(skip)]
    scope: String,
    /// A sentence with a leading space, or empty.
    #[serde(skip)]
    skipped: String,
}

#[derive(Serialize, JsonSchema)]
struct FileResult {
    /// The path of the file.
    path: String,
    /// The BM25 score, which is comparable only within one search.
    score: f64,
    /// The words of the query that are in its text, name or directory.
    matched_words: Vec<String>,
    /// Those of them that are in its name.
    in_name: Option<Vec<String>>,
    /// How often they occur in its text, in any form.
    occurrences: u32,
    /// The line that matches best. Empty if only the path matches.
    snippet: FileText,
    /// The number of that line.
    line: Option<u64>,
    /// The page or slide of that line, in a document.
    page: Option<usize>,
}

impl Tool for SearchFiles {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "search_files",
        title: "Search documents",
        description: "Finds the files that are about a topic. It ranks files by the words of the query in their names and \
            text, including PDF and Office documents, and returns the best line of each. A file needs only one of the words \
            to be listed. It matches words, not synonyms.",
        related_tools: &[("grep", "For exact text, a regex or a count of lines, use grep.")],
        compact: CompactDefinition {
            description: "Where did I write about this? Which file mentions it? Call it right away, with no file name.",
            related_tools: &[("grep", "For exact text, use grep.")],
            arguments: &[("query", "Keywords from the question")],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = SearchFilesOutput;

    fn run(args: Args, cx: &Context) -> Result<SearchFilesOutput> {
        let mut query = Query::parse(&args.query)?;
        let scope = hints::resolve_text_scope(args.path.as_deref(), args.glob.as_deref(), cx)?;
        let results = rank_files(&scope, &mut query, args.paging.get_window(cx), &cx.deadline);
        let (total, walk) = (results.file_count, &results.stats.walk);
        require_listed(&scope.starts, &walk.errors)?;
        cx.add_omissions(describe_walk_errors(&walk.errors));

        let (glob, starts) = (format_glob_clause(scope.glob.as_ref()), describe_starts(&scope.starts));
        Ok(SearchFilesOutput {
            total,
            results: args.paging.build_page(results.files.into_iter().map(FileResult::from).collect(), total, cx),
            words: query.terms.into_iter().map(|term| term.word).collect(),
            scope: format!("{glob} in {starts}{}", format_ignored_clause(walk, total)),
            skipped: format_skipped(walk, &results.stats.counts),
        })
    }
}

impl From<RankedFile> for FileResult {
    fn from(file: RankedFile) -> Self {
        Self {
            path: file.path,
            score: (file.score * 1000.0).round() / 1000.0,
            matched_words: file.matched_words,
            in_name: Some(file.words_in_name).filter(|words| !words.is_empty()),
            occurrences: file.occurrence_count,
            line: file.best_line.as_ref().map(|line| line.number),
            page: file.best_line.as_ref().and_then(|line| line.page),
            snippet: FileText(file.best_line.map(|line| line.text).unwrap_or_default()),
        }
    }
}

impl FileResult {
    fn format_line(&self) -> String {
        let in_name =
            self.in_name.as_ref().map(|words| format!("; in its name: {}", words.join(", "))).unwrap_or_default();
        let snippet = match (self.page, self.line) {
            (Some(page), _) => format!(", page {page}: {}", *self.snippet),
            (None, Some(line)) => format!(", line {line}: {}", *self.snippet),
            (None, None) => String::new(),
        };
        format!("{} (has {}{in_name}){snippet}", self.path, self.matched_words.join(", "))
    }
}

impl ToolOutput for SearchFilesOutput {
    fn format_summary(&self) -> String {
        let Self { total, scope, skipped, .. } = self;
        let words = quote(&self.words.join(" "));
        let any_word = format!("{} {words}", select_plural(self.words.len(), "the word", "any of the words"));
        if *total == 0 {
            return format!("No file{scope} has {any_word}.{skipped}");
        }
        // Given only a count, small models take it for further files and invent their names.
        let listed = match self.results.is_complete() && (2..=5).contains(total) {
            true => format!(": {}", join_with_and(self.results.iter().map(|result| &result.path))),
            false => self.results.describe_range(),
        };
        let (files, have) = (format_count(*total, "file"), select_plural(*total, "has", "have"));
        let overview = format!("{files}{scope} {have} {any_word}{listed}.{skipped}");
        match self.results.first().filter(|_| self.results.is_first()) {
            Some(best) if self.words.len() == 1 && best.occurrences > 0 => {
                let times = format_count(best.occurrences, "time");
                format!("The best match is {}, which has {words}, in any form, {times}. {overview}", best.path)
            }
            Some(best) => {
                let matched_words = join_with_and(best.matched_words.iter().map(|word| quote(word)));
                format!("The best match is {}, with {matched_words}. {overview}", best.path)
            }
            None => overview,
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        self.results.iter().for_each(|result| text.write_item(result.format_line()));
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.results]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.results.get_continuation()
    }
}
