use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attached_image::{AttachedImages, ImageBudget};
use super::excerpt::Excerpt;
use super::omission_text::suggest_page_image;
use super::page_range::PageRange;
use crate::base::phrase::{format_count, join_truncated};
use crate::base::{ErrorCode, Result};
use crate::content::TextSource;
use crate::content::document::DocumentError;
use crate::content::document_format::DocumentFormat;
use crate::content::excerpt::LineRange;
use crate::content::format::Format;
use crate::fs::{ResolvedPath, TextOptions};
use crate::hints;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, Continuation, NetworkAccess, NoAggregate, TextWriter, ToolMetadata,
    ToolOutput, Truncatable,
};

pub struct ReadFile;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The files to read, relative to the root or absolute. A glob such as docs/*.md stands for its files.
    paths: Vec<String>,
    /// The first line to return, counted from 1. A negative number counts from the end: -20 returns the last 20 lines. Default 1.
    start_line: Option<i64>,
    /// The last line to return, inclusive. A negative number counts from the end. Default: the last line.
    end_line: Option<i64>,
    /// Characters to skip in the first line, to continue inside a very long line. Default 0.
    offset: Option<usize>,
    /// The pages of a PDF or the slides of a presentation to return, such as "12" or "3-5". They count from the first page of the file, whatever numbers are printed on them. Default: all.
    pages: Option<PageRange>,
    /// auto (the default) returns the text that grep searches. raw returns a notebook, mail or RTF file as it is stored. markdown returns the main content of an HTML file. image returns PDF pages as pictures, to see a scan or a chart.
    format: Option<ReadFormat>,
    #[serde(skip)]
    image_budget: ImageBudget,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ReadFormat {
    Auto,
    Raw,
    Markdown,
    Image,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ReadFileOutput {
    /// The path of the file.
    path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
    /// The page or slide on which the content starts.
    page: Option<usize>,
    #[serde(flatten)]
    images: AttachedImages,
}

impl BatchTool for ReadFile {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "read_file",
        title: "Read files",
        description: "Reads one or more files, whole, by line range or by page. It returns code and plain text in any common \
            encoding, also from gzip files. PDF, Word, PowerPoint, OpenDocument, RTF and EPUB files, notebooks and mail come \
            as Markdown, and spreadsheets as a line for each row. An attachment is a path below its message, such as \
            mail.eml/invoice.pdf. PNG, JPEG, GIF and WebP files come back as images. A long file comes in parts, with the \
            arguments that continue it. Secrets are redacted, and credential files are refused.",
        related_tools: &[
            ("grep", "To find a line in a long file, use grep."),
            ("file_info", "To count lines, words or rows, use file_info."),
        ],
        compact: CompactDefinition {
            description: "What does a file say? Call it for every question about something in a file: code, notes, PDF, docx, image.",
            related_tools: &[],
            arguments: &[("paths", "Relative names, as the user wrote them")],
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "paths";
    type Args = Args;
    type Item = ReadFileOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, cx: &Context) -> Vec<String> {
        hints::expand_paths(&args.paths, cx)
    }

    fn prepare(paths: &[String], args: &mut Args) {
        args.image_budget = ImageBudget::new(paths, args.format == Some(ReadFormat::Image));
    }

    fn run_item(path: &str, args: &Args, cx: &Context) -> Result<ReadFileOutput> {
        let range = args.build_range()?;
        let file = cx.resolve_path(path)?;
        let output = match args.format {
            Some(ReadFormat::Image) => read_as_image(&file, &file.sniff()?, args, cx)?,
            _ => match file.open_with(args.build_text_options(), &cx.deadline)? {
                source @ TextSource { format: Format::Image(_), .. } => read_as_image(&file, &source, args, cx)?,
                source => read_text(&file, &source, range, args, cx)?,
            },
        };
        Ok(ReadFileOutput { path: file.display_path().into(), ..output })
    }

    fn format_summary(items: &[&ReadFileOutput]) -> String {
        let paths = join_truncated(items.iter().map(|item| &item.path), 5, items.len());
        let files = format_count(items.len(), "file");
        match items.iter().filter(|item| item.get_continuation().is_some()).count() {
            0 => format!("Here are {files}: {paths}."),
            truncated_count => format!("Here are {files}: {paths}; {truncated_count} of them did not fit whole."),
        }
    }
}

impl Args {
    fn build_text_options(&self) -> TextOptions {
        TextOptions {
            is_raw: self.format == Some(ReadFormat::Raw),
            converts_html: self.format == Some(ReadFormat::Markdown),
            last_page: self.pages.and_then(|pages| pages.last),
        }
    }

    fn build_range(&self) -> Result<LineRange> {
        let start = self.start_line.filter(|&line| line != 0).unwrap_or(1);
        let end = self.end_line.filter(|&line| line != 0);
        if let Some(end) = end
            && end < start
            && (end < 0) == (start < 0)
        {
            let example = "Send them like {\"start_line\": 10, \"end_line\": 20}.";
            return Err(
                ErrorCode::InvalidArgument.error(format!("end_line {end} is less than start_line {start}. {example}"))
            );
        }
        Ok(LineRange { start, end, offset: self.offset.unwrap_or(0) })
    }
}

fn read_as_image(file: &ResolvedPath, source: &TextSource, args: &Args, cx: &Context) -> Result<ReadFileOutput> {
    let max_bytes = args.image_budget.get_bytes_per_file(cx);
    let images = match source.format {
        Format::Image(mime) => AttachedImages::from_image_file(file, source, mime, max_bytes, cx)?,
        Format::Document(DocumentFormat::Pdf) => {
            AttachedImages::from_pdf(file, source, args.pages.unwrap_or(PageRange::ALL), max_bytes, cx)?
        }
        _ => {
            let message =
                format!("format \"image\" needs a PDF or an image, and {} is neither. Leave format out.", file.label());
            return Err(ErrorCode::InvalidArgument.error(message));
        }
    };
    Ok(ReadFileOutput { images, ..ReadFileOutput::default() })
}

/// Fails if `source` has no text, with the call that shows a scan.
fn require_text(file: &ResolvedPath, source: &TextSource, first_page: usize) -> Result<()> {
    let Err(error) = source.require_text() else { return Ok(()) };
    let is_scan = matches!(error.downcast_source(), Some(DocumentError::ScannedPdf));
    let error = file.add_read_context(error);
    if is_scan {
        return Err(
            error.with_context(|message| format!("{message} {}", suggest_page_image(file.display_path(), first_page)))
        );
    }
    Err(error)
}

/// Restricts `range` to `pages`, and reports either of `pages` and `format` that does not apply to this file.
fn apply_arguments(
    file: &ResolvedPath,
    source: &TextSource,
    range: LineRange,
    args: &Args,
    cx: &Context,
) -> Result<LineRange> {
    let path = file.label();
    match (args.format, &source.document) {
        (Some(ReadFormat::Raw), Some(_)) => {
            cx.add_note(format!("{path} is a binary format with no source text, so this is its extracted text."))
        }
        (Some(ReadFormat::Markdown), None) => {
            cx.add_note(format!("{path} is not HTML, so this is its text as it is stored."))
        }
        _ => {}
    }
    let Some(pages) = args.pages else { return Ok(range) };
    if let Some(range) = pages.restrict_lines(range, &path, source)? {
        return Ok(range);
    }
    let sentence = format!("pages was not applied, because {path} has no fixed pages.");
    // Whoever requests the first page gets the start of the file either way.
    if pages.first == 1 {
        cx.add_note(sentence)
    } else {
        cx.add_omission(sentence)
    }
    Ok(range)
}

fn read_text(
    file: &ResolvedPath,
    source: &TextSource,
    range: LineRange,
    args: &Args,
    cx: &Context,
) -> Result<ReadFileOutput> {
    require_text(file, source, args.pages.map_or(1, |pages| pages.first))?;
    let mut range = apply_arguments(file, source, range, args, cx)?;
    let mut excerpt = Excerpt::read(file, source, range, cx)?;
    if range.start < 0 && excerpt.content.is_empty() && range.end.is_some_and(|end| end > 0) {
        cx.add_note("Ignored end_line, which comes before start_line.");
        range.end = None;
        excerpt = Excerpt::read(file, source, range, cx)?;
    }
    if let Some(total @ 1..) = excerpt.total_lines
        && range.end.unwrap_or(0).max(range.start) > total as i64
    {
        cx.add_note(format!("The range was cut short, because {} ends at line {total}.", file.display_path()));
    }
    if range.offset > 0 && excerpt.content.lines().next().is_none_or(str::is_empty) {
        let offset = range.offset;
        cx.add_note(format!("Nothing of the first line is left at offset {offset}, which counts characters. To skip lines, use start_line."));
    }
    Ok(ReadFileOutput { page: source.get_page_number(excerpt.start_line as u64), excerpt, ..ReadFileOutput::default() })
}

impl ToolOutput for ReadFileOutput {
    fn format_summary(&self) -> String {
        self.images.summary.clone().unwrap_or_else(|| self.excerpt.format_summary(&self.path))
    }

    fn write_details(&self, text: &mut TextWriter) {
        self.excerpt.write_details(text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.excerpt]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.excerpt.get_continuation().or_else(|| self.images.get_continuation())
    }
}
