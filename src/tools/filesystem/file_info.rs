use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omission_text::{ALL_PAGES, report_omissions};
use crate::base::extrema::Extrema;
use crate::base::phrase::{format_count, join_truncated};
use crate::base::size::format_exact_size;
use crate::base::{Deadline, Result};
use crate::content::TextSource;
use crate::content::document::{Document, Sheet};
use crate::content::format::{Format, is_table_name};
use crate::content::measure::{self, LineEndings};
use crate::hints;
use crate::table::readers::csv::CsvStructure;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, FileText, NetworkAccess, NoAggregate, Page, TextWriter, ToolMetadata,
    ToolOutput, Truncatable, join_summaries,
};

/// How many columns the summary names.
const MAX_NAMED_COLUMNS: usize = 12;

pub struct FileInfo;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The files to describe, relative to the root or absolute. A glob such as src/*.py stands for its files.
    paths: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct FileInfoOutput {
    /// The path of the file.
    path: String,
    /// Size in bytes.
    size: u64,
    /// The MIME type.
    mime: &'static str,
    /// The character encoding of a text file.
    encoding: Option<&'static str>,
    /// The line endings of a text file.
    line_endings: Option<LineEndings>,
    /// The number of lines of text.
    lines: Option<u64>,
    /// The number of words, as `wc -w` counts them. Markdown marks in the text of a document do not count.
    words: Option<u64>,
    /// The SHA-256 hash of the file, in hexadecimal.
    sha256: String,
    /// The width of an image, in pixels.
    width: Option<usize>,
    /// The height of an image, in pixels.
    height: Option<usize>,
    /// The number of pages or slides.
    pages: Option<usize>,
    /// The names of a workbook's sheets.
    sheets: Option<FileText<Vec<String>>>,
    /// The rows and columns of each sheet.
    tables: Option<FileText<Page<Sheet>>>,
    /// The data rows below the header, of a CSV or TSV file or a workbook with one sheet.
    rows: Option<u64>,
    /// The names of its columns.
    columns: Option<FileText<Page<String>>>,
    /// True if the last of the rows is labelled as a total.
    ends_in_total: Option<bool>,
    /// Why a file has no text to count.
    unreadable: Option<String>,
    #[serde(skip)]
    lacks_header: bool,
}

impl BatchTool for FileInfo {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "file_info",
        title: "Kind and counts",
        description: "Counts what is in files: lines and words, the data rows and columns of a CSV file or of each sheet \
            of a workbook, the pages of a PDF, and the pixels of an image. It also gives the MIME type, encoding, line \
            endings and SHA-256, and for several files their total lines.",
        related_tools: &[("stat", "For sizes and dates alone, or for a directory, use stat.")],
        compact: CompactDefinition {
            description: "How many CSV rows or records, lines, words or PDF pages does a file have? Also encoding, pixels and SHA-256.",
            related_tools: &[],
            arguments: &[("paths", "Relative names, as the user wrote them")],
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "paths";
    type Args = Args;
    type Item = FileInfoOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, cx: &Context) -> Vec<String> {
        hints::expand_paths(&args.paths, cx)
    }

    fn run_item(path: &str, _: &Args, cx: &Context) -> Result<FileInfoOutput> {
        let file = cx.resolve_path(path)?;
        let source = file.open(&cx.deadline)?;
        if source.require_text().is_ok() {
            report_omissions(&file, &source, ALL_PAGES, cx);
        }
        let describe = || FileInfoOutput::measure(file.display_path(), &source, cx);
        let (sha256, output) = measure::hash_alongside(&source.bytes, &cx.deadline, describe)
            .map_err(|error| file.add_read_context(error))?;
        Ok(FileInfoOutput { sha256, ..output })
    }

    fn format_summary(items: &[&FileInfoOutput]) -> String {
        let mut summary =
            join_summaries(items).unwrap_or_else(|| format!("Described {}.", format_count(items.len(), "file")));
        // Two spellings of one path are one file.
        let line_counts: BTreeMap<_, _> = items.iter().filter_map(|item| Some((&item.path, item.lines?))).collect();
        if line_counts.len() > 1
            && let Some(max) = Extrema::from_items(&line_counts, |(_, lines)| Some(**lines)).max
        {
            let total = format_count(line_counts.values().sum::<u64>(), "line");
            let longest = join_truncated(max.items.iter().map(|(path, _)| path), 3, max.tie_count);
            summary += &format!(
                " The {} with text have {total} together; the most, {}, are in {longest}.",
                line_counts.len(),
                max.key
            );
        }
        summary
    }
}

impl FileInfoOutput {
    fn measure(path: &str, source: &TextSource, cx: &Context) -> Result<Self> {
        let mut output =
            Self { path: path.into(), size: source.bytes.size(), mime: source.get_mime_type(path), ..Self::default() };
        if let Some(document) = &source.document {
            output.add_document(document, source);
        } else if source.format == Format::Text {
            output.encoding = Some(source.detect_encoding(&cx.deadline)?.name());
            if is_table_name(path) {
                output.add_csv_table(source, cx)?;
            }
        } else if output.mime.starts_with("image/")
            && let Some(size) = measure::read_image_size(&source.bytes)
        {
            (output.width, output.height) = (Some(size.width), Some(size.height));
        }
        match source.require_text() {
            Ok(()) => output.add_text_counts(source, &cx.deadline)?,
            Err(_) if source.is_opaque() => {}
            Err(error) => output.unreadable = Some(error.message),
        }
        Ok(output)
    }

    fn add_document(&mut self, document: &Document, source: &TextSource) {
        self.pages = Some(document.page_starts.len()).filter(|&page_count| page_count > 0);
        let redact = |text: &String| source.redaction.redact(text).into_owned();
        let redact_sheet = |sheet: &Sheet| Sheet {
            name: redact(&sheet.name),
            columns: sheet.columns.iter().map(redact).collect(),
            ..*sheet
        };
        let sheets: Vec<Sheet> = document.sheets.iter().map(redact_sheet).collect();
        if let [sheet] = &sheets[..] {
            self.set_table(sheet.rows, sheet.columns.clone(), sheet.ends_in_total);
        }
        if !sheets.is_empty() {
            self.sheets = Some(FileText(sheets.iter().map(|sheet| sheet.name.clone()).collect()));
            self.tables = Some(FileText(Page::from_start(sheets, document.sheets.len())));
        }
    }

    fn add_csv_table(&mut self, source: &TextSource, cx: &Context) -> Result<()> {
        let structure = CsvStructure::detect(source, &cx.deadline)?;
        let summary = structure.summarize(source, &cx.deadline)?;
        let schema = structure.schema;
        if schema.preamble_row_count > 0 {
            let lines = format_count(schema.preamble_row_count, "line");
            cx.add_note(format!("Took the first {lines} of {} as a title above the header.", self.path));
        }
        let (rows, ends_in_total) = summary.count_rows_with_total();
        let uncounted_rows = summary.excluded_rows.len() - usize::from(ends_in_total.is_some());
        if uncounted_rows > 0 {
            let rows = format_count(uncounted_rows, "row");
            cx.add_note(format!("Did not count {rows} of subtotals, repeated headers or comments in {}.", self.path));
        }
        self.lacks_header = schema.has_generated_names;
        self.set_table(rows, schema.column_names, ends_in_total);
        Ok(())
    }

    fn add_text_counts(&mut self, source: &TextSource, deadline: &Deadline) -> Result<()> {
        let counts = measure::count_text(source, deadline)?;
        (self.lines, self.words, self.line_endings) = (Some(counts.lines), Some(counts.words), counts.line_endings);
        Ok(())
    }

    fn set_table(&mut self, rows: u64, columns: Vec<String>, ends_in_total: Option<bool>) {
        let column_count = columns.len();
        self.rows = Some(rows);
        self.columns = Some(FileText(Page::from_start(columns, column_count)));
        self.ends_in_total = ends_in_total;
    }

    fn format_text_counts(&self) -> String {
        format!(
            "{} and {}",
            format_count(self.lines.unwrap_or(0), "line"),
            format_count(self.words.unwrap_or(0), "word")
        )
    }

    fn summarize_table(&self, rows: u64, columns: &Page<String>) -> String {
        let (data_rows, total_row) = (format_count(rows, "data row"), describe_total_row(rows, self.ends_in_total));
        let names = join_truncated(columns.iter(), MAX_NAMED_COLUMNS, columns.total());
        let column_count = format_count(columns.total(), "column");
        let header = if self.lacks_header { "and no header" } else { "below its header" };
        format!("{} is a table with {data_rows} {header}{total_row}, and {column_count} ({names}).", self.path)
    }

    fn summarize_workbook(&self, sheets: &Page<Sheet>) -> String {
        let describe_sheet = |sheet: &Sheet| {
            format!(
                "{} ({}{})",
                sheet.name,
                format_count(sheet.rows, "data row"),
                describe_total_row(sheet.rows, sheet.ends_in_total)
            )
        };
        let names = join_truncated(sheets.iter().map(describe_sheet), 8, sheets.total());
        format!("{} is a workbook with {}: {names}.", self.path, format_count(sheets.total(), "sheet"))
    }
}

/// A clause to follow the number of rows, or empty.
fn describe_total_row(rows: u64, ends_in_total: Option<bool>) -> String {
    ends_in_total.map(|_| format!(", or {} without the row of totals", rows - 1)).unwrap_or_default()
}

impl ToolOutput for FileInfoOutput {
    fn format_summary(&self) -> String {
        let Self { path, mime, .. } = self;
        let pages =
            self.pages.map(|count| format_count(count, if *mime == "application/pdf" { "page" } else { "slide" }));
        if self.size == 0 {
            format!("{path} is empty: 0 lines and 0 words.")
        } else if let Some(cause) = &self.unreadable {
            let pages = pages.map(|pages| pages + " but ").unwrap_or_default();
            format!("{path} ({mime}) has {pages}no text that can be counted, because {cause}.")
        } else if let Some((rows, columns)) = self.rows.zip(self.columns.as_ref()) {
            self.summarize_table(rows, columns)
        } else if let Some(sheets) = &self.tables {
            self.summarize_workbook(sheets)
        } else if let Some((width, height)) = self.width.zip(self.height) {
            format!("{path} is an image ({mime}) of {width} by {height} pixels.")
        } else if let Some(pages) = pages {
            format!("{path} is a document with {pages} and {}.", format_count(self.words.unwrap_or(0), "word"))
        } else if self.lines.is_none() {
            format!("{path} is a binary file ({mime}) of {}.", format_exact_size(self.size))
        } else {
            let noun = if self.encoding.is_some() { "text file" } else { "document" };
            format!("{path} is a {noun} with {}.", self.format_text_counts())
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        let mut properties = vec![self.mime.to_owned(), format_exact_size(self.size)];
        properties.extend(self.encoding.map(Into::into));
        properties.extend(self.line_endings.map(|endings| format!("{endings:?}").to_uppercase() + " line endings"));
        text.write_line(format!("  {}, SHA-256 {}", properties.join(", "), self.sha256));
        if self.encoding.is_some()
            && let Some(columns) = &self.columns
        {
            let mut line = format!("  As plain text it has {}.", self.format_text_counts());
            if columns.total() > MAX_NAMED_COLUMNS {
                line += &format!(" Columns: {}.", join_truncated(columns.iter(), usize::MAX, columns.total()));
            }
            text.write_line(line);
        }
        for sheet in self.tables.iter().flat_map(|sheets| sheets.iter()) {
            let rows = format_count(sheet.rows, "data row");
            text.write_line(format!("  Sheet {}: {rows}; columns {}", sheet.name, sheet.columns.join(", ")));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        let columns = self.columns.as_mut().map(|columns| &mut columns.0 as &mut dyn Truncatable);
        let tables = self.tables.as_mut().map(|tables| &mut tables.0 as &mut dyn Truncatable);
        columns.into_iter().chain(tables).collect()
    }
}
