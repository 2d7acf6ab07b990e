use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use crate::base::Result;
use crate::base::phrase::{format_count, join_truncated};
use crate::content::excerpt::LineRange;
use crate::hints;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, NetworkAccess, NoAggregate, TextWriter, ToolMetadata, ToolOutput,
    Truncatable,
};

pub struct Head;

/// Of `head` and `tail`.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The files to read, relative to the root or absolute. A glob such as logs/*.log stands for its files.
    pub(super) paths: Vec<String>,
    /// How many lines to return from each file. Default 10.
    pub(super) lines: Option<NonZeroU64>,
}

impl Args {
    pub(super) const COMPACT: &[(&str, &str)] =
        &[("paths", "Relative names, as the user wrote them"), ("lines", "Default 10")];

    pub(super) fn get_line_count(&self) -> u64 {
        self.lines.map_or(10, NonZeroU64::get)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct HeadOutput {
    /// The path of the file.
    path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
    #[serde(skip)]
    is_read_file_enabled: bool,
}

impl BatchTool for Head {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "head",
        title: "First lines",
        description: "Returns the first lines of one or more files or documents, for example to see the header of a CSV \
            file. It is fast on a file of any size.",
        related_tools: &[("read_file", "For any other range of lines, use read_file.")],
        compact: CompactDefinition {
            description: "The first lines of a file.",
            related_tools: &[],
            arguments: Args::COMPACT,
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "paths";
    type Args = Args;
    type Item = HeadOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, cx: &Context) -> Vec<String> {
        hints::expand_paths(&args.paths, cx)
    }

    fn run_item(path: &str, args: &Args, cx: &Context) -> Result<HeadOutput> {
        let file = cx.resolve_path(path)?;
        let source = file.open_text(&cx.deadline)?;
        let excerpt = Excerpt::read(&file, &source, LineRange::from_start(Some(args.get_line_count())), cx)?;
        Ok(HeadOutput {
            path: file.display_path().into(),
            excerpt,
            is_read_file_enabled: cx.is_tool_enabled("read_file"),
        })
    }

    fn format_summary(items: &[&HeadOutput]) -> String {
        let paths = join_truncated(items.iter().map(|item| &item.path), 5, items.len());
        format!("Here are the first lines of {}: {paths}.", format_count(items.len(), "file"))
    }
}

impl ToolOutput for HeadOutput {
    fn format_summary(&self) -> String {
        let summary = self.excerpt.format_summary(&self.path);
        match self.excerpt.get_next_position() {
            _ if !self.excerpt.is_truncated => summary,
            _ if !self.is_read_file_enabled => format!("{summary} The rest did not fit."),
            (line, 0) => format!("{summary} The rest did not fit; read_file with start_line {line} shows it."),
            (line, offset) => format!(
                "{summary} The rest did not fit; read_file with start_line {line} and offset {offset} shows it."
            ),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        self.excerpt.write_details(text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.excerpt]
    }
}
