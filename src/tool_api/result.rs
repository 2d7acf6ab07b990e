//! Turns a tool's output into the result that the caller gets, within the byte cap.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::context::{Context, Diagnostics, Image, Object};
use super::file_text::to_json;
use super::text_writer::TextWriter;
use super::tool::{Continuation, ToolOutput};
use super::truncation::{Truncatable, distribute_budget};
use crate::base::phrase::{escape_to_one_line, format_count, join_with_and, select_plural, truncate_bytes};
use crate::base::{ErrorCode, Result};
use crate::content::secrets::count_markers;
use crate::web::without_credentials;

/// Under any `result_bytes`, a string of this length or the arguments of a `next` are left whole.
const MIN_ECHO_BYTES: usize = 2000;

pub struct ToolResult {
    pub text: String,
    pub structured: Value,
    pub images: Vec<Image>,
    pub partial: bool,
    /// The strings of `structured` that came out of files.
    pub file_text: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Envelope<T> {
    /// A complete answer in a sentence or two.
    summary: String,
    /// True if something requested was not examined. The summary then starts with `INCOMPLETE:`.
    partial: bool,
    #[serde(flatten)]
    output: T,
    /// The complete arguments of the call that shows more.
    next: Option<Object>,
    /// What the server adjusted.
    notes: Option<Vec<String>>,
}

pub fn build_result(tool: &str, mut output: impl ToolOutput, cx: &Context) -> Result<ToolResult> {
    let diagnostics = cx.take_diagnostics();
    if cx.services.config.tools.partial_is_error && !diagnostics.omissions.is_empty() {
        return Err(ErrorCode::Incomplete
            .error(format!("INCOMPLETE: {} No answer is given.", join_omissions(&diagnostics.omissions))));
    }
    let cap = cx.limits().result_bytes;
    distribute_budget(output.get_truncatable_parts(), cap);
    loop {
        let (mut result, size) = render(tool, &output, &diagnostics, None, cx);
        let measure = |parts: Vec<&mut dyn Truncatable>| parts.iter().map(|part| part.json_size()).sum::<usize>();
        if size > cap {
            let before = measure(output.get_truncatable_parts());
            // Fences can make the text outgrow its parts, so a step never takes more than half.
            distribute_budget(output.get_truncatable_parts(), before.saturating_sub(size - cap).max(before / 2));
            if measure(output.get_truncatable_parts()) < before {
                continue;
            }
            // What is left is not content but echoes, such as a very long path or filter.
            (result, _) = render(tool, &output, &diagnostics, Some((cap / 8).max(MIN_ECHO_BYTES)), cx);
        }
        return Ok(ToolResult { images: diagnostics.images, ..result });
    }
}

/// The result, and the size of the larger of its two forms. Strings and lines are truncated to `max_string_bytes`.
fn render(
    tool: &str,
    output: &impl ToolOutput,
    diagnostics: &Diagnostics,
    max_string_bytes: Option<usize>,
    cx: &Context,
) -> (ToolResult, usize) {
    let partial = !diagnostics.omissions.is_empty();
    let summary = match partial {
        true => format!("INCOMPLETE: {} {}", join_omissions(&diagnostics.omissions), output.format_summary()),
        false => output.format_summary(),
    };
    let summary: String = escape_to_one_line(&summary).into();
    let changes = output.get_continuation();
    let next =
        changes.clone().and_then(|changes| build_next_arguments(&cx.arguments, changes, cx.limits().result_bytes));
    let mut notes = diagnostics.notes.clone();
    notes.extend(changes.filter(|_| next.is_none()).map(describe_omitted_next));

    let mut file_text = Vec::new();
    let envelope = Envelope { summary, partial, output, next, notes: None };
    let mut structured = to_json(&envelope, &mut |text| file_text.push(text.to_owned()));
    notes.extend(describe_redactions(&file_text));
    if let Some(max_bytes) = max_string_bytes
        && truncate_strings(&mut structured, max_bytes)
    {
        notes.push(format!("Values of more than {max_bytes} bytes are truncated to fit result_bytes."));
    }
    if !notes.is_empty() {
        structured["notes"] = notes.clone().into();
    }
    let json = serde_json::to_string(&structured).expect("a JSON value serializes");
    let json_size = json.len();
    let text = match cx.services.config.tools.text_is_json {
        true => json,
        false => format_text_block(tool, &envelope, &notes, max_string_bytes),
    };
    let size = json_size.max(text.len());
    (ToolResult { text, structured, images: Vec::new(), partial, file_text }, size)
}

fn format_text_block(
    tool: &str,
    envelope: &Envelope<&impl ToolOutput>,
    notes: &[String],
    max_line_bytes: Option<usize>,
) -> String {
    let mut text = TextWriter::new(max_line_bytes);
    text.write_line(&envelope.summary);
    envelope.output.write_details(&mut text);
    for note in notes {
        text.write_line(format!("Note: {note}"));
    }
    let mut text = text.into_string();
    if let Some(next) = &envelope.next {
        text += &format!("\nFor more, call {tool} with {}", escape_to_one_line(&Value::from(next.clone()).to_string()));
    }
    text
}

/// True if a string was truncated. The arguments in a `next` stay usable.
fn truncate_strings(value: &mut Value, max_bytes: usize) -> bool {
    let truncate_child = |is_truncated, child| truncate_strings(child, max_bytes) | is_truncated;
    match value {
        Value::String(text) if text.len() > max_bytes => {
            *text = truncate_bytes(text, max_bytes).into();
            true
        }
        Value::Array(items) => items.iter_mut().fold(false, truncate_child),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| *key != "next").map(|(_, field)| field).fold(false, truncate_child)
        }
        _ => false,
    }
}

fn describe_redactions(file_text: &[String]) -> Option<String> {
    let counts = count_markers(&file_text.join("\n"));
    let total: usize = counts.values().sum();
    let kinds = join_with_and(counts.into_iter().map(|(kind, number)| format_count(number, kind)));
    (total > 0).then(|| {
        format!(
            "{} in this result {} redacted: {kinds}.",
            format_count(total, "secret"),
            select_plural(total, "is", "are")
        )
    })
}

fn describe_omitted_next(mut changes: Continuation) -> String {
    changes.retain(|(_, value)| !value.is_array() && !value.is_null());
    let changes = Value::Object(changes.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
    format!("There is more, but the arguments are too long to repeat in next. Send them again with {changes}.")
}

fn join_omissions(omissions: &[String]) -> String {
    const MAX_NAMED_OMISSIONS: usize = 6;
    match omissions.split_at_checked(MAX_NAMED_OMISSIONS) {
        Some((named, rest)) if !rest.is_empty() => {
            format!("{} ({} like these.)", named.join(" "), format_count(rest.len(), "more omission"))
        }
        _ => omissions.join(" "),
    }
}

/// The complete arguments of the call that continues, unless they would take over a third of `result_bytes`.
pub(super) fn build_next_arguments(arguments: &Object, changes: Continuation, result_bytes: usize) -> Option<Object> {
    let mut next = arguments.clone();
    next.extend(changes.into_iter().map(|(key, value)| (key.to_owned(), value)));
    next.retain(|_, value| !value.is_null());
    if let Some(Value::String(url)) = next.get_mut("url") {
        *url = without_credentials(url);
    }
    let size = serde_json::to_string(&next).expect("a JSON value serializes").len();
    (size <= (result_bytes / 3).max(MIN_ECHO_BYTES)).then_some(next)
}
