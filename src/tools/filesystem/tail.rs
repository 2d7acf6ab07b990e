use schemars::JsonSchema;
use serde::Serialize;

use super::head::Args;
use super::omission_text::{ALL_PAGES, describe_whole_text, is_text_complete, report_omissions};
use crate::base::Result;
use crate::base::phrase::{format_count, join_truncated, quote};
use crate::content::lines;
use crate::hints;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, FileText, NetworkAccess, NoAggregate, TextWriter, ToolMetadata, ToolOutput,
    Truncatable, find_suffix_start, measure_escaped,
};

/// A longer last line is not quoted in a sentence.
const MAX_QUOTED_BYTES: usize = 100;

pub struct Tail;

#[derive(Serialize, JsonSchema)]
pub struct TailOutput {
    /// The path of the file.
    path: String,
    /// The text of the last lines.
    content: FileText,
    /// The number of lines in the file, if it is small.
    total_lines: Option<u64>,
    #[serde(skip)]
    requested_lines: u64,
    /// `lines` was not set, so the caller may want only the last one.
    #[serde(skip)]
    is_default_count: bool,
    #[serde(skip)]
    is_truncated: bool,
    /// The content starts inside a line.
    #[serde(skip)]
    is_fragment: bool,
    #[serde(skip)]
    is_read_file_enabled: bool,
    #[serde(skip)]
    is_text_complete: bool,
}

impl BatchTool for Tail {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "tail",
        title: "Last lines",
        description: "Returns the last lines of one or more files, for example the latest entries of a log. It is fast on \
            an uncompressed file of any size.",
        related_tools: &[("grep", "For the lines that contain some text, use grep.")],
        compact: CompactDefinition {
            description: "The last lines of a file or log.",
            related_tools: &[],
            arguments: Args::COMPACT,
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "paths";
    type Args = Args;
    type Item = TailOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, cx: &Context) -> Vec<String> {
        hints::expand_paths(&args.paths, cx)
    }

    fn run_item(path: &str, args: &Args, cx: &Context) -> Result<TailOutput> {
        let file = cx.resolve_path(path)?;
        let source = file.open_text(&cx.deadline)?;
        report_omissions(&file, &source, ALL_PAGES, cx);
        // Text that is cut here is longer than the cap, so `truncate_to` always moves the cut to a line start.
        let content = lines::read_last_lines(&source, args.get_line_count(), cx.limits().result_bytes, &cx.deadline);
        Ok(TailOutput {
            path: file.display_path().into(),
            content: FileText(content.map_err(|error| file.add_read_context(error))?),
            total_lines: hints::count_lines_if_tiny(&source, &cx.deadline),
            requested_lines: args.get_line_count(),
            is_default_count: args.lines.is_none(),
            is_truncated: false,
            is_fragment: false,
            is_text_complete: is_text_complete(&source),
            is_read_file_enabled: cx.is_tool_enabled("read_file"),
        })
    }

    fn format_summary(items: &[&TailOutput]) -> String {
        let paths = join_truncated(items.iter().map(|item| &item.path), 5, items.len());
        format!("Here are the last lines of {}: {paths}.", format_count(items.len(), "file"))
    }
}

impl TailOutput {
    fn count_shown_lines(&self) -> u64 {
        self.content.split_inclusive('\n').count() as u64
    }

    fn quote_last_line(&self) -> Option<String> {
        let line = self.content.lines().last()?;
        (line.len() <= MAX_QUOTED_BYTES && !line.trim().is_empty()).then(|| quote(line))
    }
}

impl ToolOutput for TailOutput {
    fn format_summary(&self) -> String {
        let Self { path, requested_lines, .. } = self;
        let summary = match self.count_shown_lines() {
            0 if !self.is_text_complete => return format!("{path} has no text."),
            0 => return format!("{path} is empty."),
            _ if self.is_fragment => format!("Here is the end of the last line of {path}."),
            shown if shown < *requested_lines && !self.is_truncated => {
                format!(
                    "Here is {}, {}.",
                    describe_whole_text(path, self.is_text_complete),
                    format_count(shown, "line")
                )
            }
            1 if let Some(line) = self.quote_last_line() => format!("The last line of {path} is {line}."),
            1 => format!("Here is the last line of {path}."),
            shown => format!("Here are the last {shown} lines of {path}."),
        };
        match (self.is_truncated, self.is_read_file_enabled) {
            (false, _) => summary,
            (true, false) => format!("{summary} The rest did not fit."),
            (true, true) => {
                format!("{summary} The rest did not fit; read_file with start_line -{requested_lines} shows it.")
            }
        }
    }

    /// Small models use `tail` to count lines, and cannot pick one line out of several.
    fn write_details(&self, text: &mut TextWriter) {
        text.write_block(&self.content);
        let shown_lines = self.count_shown_lines();
        if let Some(total) = self.total_lines.filter(|&total| total > shown_lines) {
            text.write_line(format!("The file has {} in all.", format_count(total, "line")));
        }
        if self.is_default_count
            && shown_lines > 1
            && let Some(line) = self.quote_last_line()
        {
            text.write_line(format!("Its very last line is {line}."));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![self]
    }
}

impl Truncatable for TailOutput {
    fn json_size(&self) -> usize {
        measure_escaped(&self.content)
    }

    fn truncate_to(&mut self, max_bytes: usize) {
        let start = find_suffix_start(&self.content, max_bytes);
        if start > 0 {
            self.is_truncated = true;
            self.is_fragment = !self.content[..start].ends_with('\n');
            self.content.drain(..start);
        }
    }
}
