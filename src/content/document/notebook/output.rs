//! Writes the outputs of a code cell.

use serde_json::Value;

use super::super::embedded_text::convert_html;
use super::super::error::Result;
use super::super::markdown::MarkdownWriter;
use super::super::model::OmissionKind;
use super::text::{get_items, read_text, render_terminal_text};
use crate::html::Syntax;

/// The keys that nbformat 3 uses instead of MIME types.
const VERSION_3_KEYS: [(&str, &str); 10] = [
    ("text", "text/plain"),
    ("markdown", "text/markdown"),
    ("latex", "text/latex"),
    ("html", "text/html"),
    ("json", "application/json"),
    ("javascript", "application/javascript"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
];

pub fn write_outputs(writer: &mut MarkdownWriter, outputs: &[Value], cell_number: usize) -> Result<()> {
    // A kernel splits a stream at arbitrary positions.
    let is_same_stream =
        |a: &Value, b: &Value| get_stream_name(a).is_some() && get_stream_name(a) == get_stream_name(b);
    for group in outputs.chunk_by(is_same_stream) {
        let output = &group[0];
        if let Some(name) = get_stream_name(output) {
            let text: String = group.iter().map(|output| read_text(&output["text"])).collect();
            write_output(writer, if name == "stderr" { "Output: stderr" } else { "Output" }, &text)?;
        } else if matches!(output["output_type"].as_str(), Some("error" | "pyerr")) {
            write_output(writer, "Error", &format_error(output))?;
        } else {
            write_display_data(writer, &MimeBundle::new(output), cell_number)?;
        }
    }
    Ok(())
}

fn get_stream_name(output: &Value) -> Option<&str> {
    let name = output.get("name").unwrap_or(&output["stream"]);
    (output["output_type"] == "stream").then(|| name.as_str().unwrap_or("stdout"))
}

/// The traceback, followed by the exception if the traceback lacks it.
fn format_error(output: &Value) -> String {
    let frames: Vec<_> = get_items(&output["traceback"]).iter().map(read_text).collect();
    let traceback = render_terminal_text(&frames.join("\n"));
    let (name, message) = (read_text(&output["ename"]), render_terminal_text(&read_text(&output["evalue"])));
    if !traceback.is_empty() && traceback.contains(message.trim()) {
        return traceback;
    }
    format!("{traceback}{name}: {message}")
}

/// Several lines start below the label, so that the columns of a table stay aligned.
fn write_output(writer: &mut MarkdownWriter, label: &str, text: &str) -> Result<()> {
    let text = render_terminal_text(text);
    let text = text.trim_end().trim_start_matches('\n');
    if !text.contains('\n') {
        return writer.write_aside(label, text);
    }
    writer.write_paragraph(&format!("> [{label}]\n> {}", text.replace('\n', "\n> ")))
}

fn write_display_data(writer: &mut MarkdownWriter, bundle: &MimeBundle, cell_number: usize) -> Result<()> {
    let plain_text = bundle.read("text/plain").filter(|text| !is_placeholder(text));
    let image_type = bundle.list_types().find(|mime_type| mime_type.starts_with("image/"));
    let text = bundle.read("text/markdown").or(plain_text).or_else(|| bundle.read_rich_text());
    if let Some(text) = &text {
        write_output(writer, "Output", text)?;
    }
    if let Some(image_type) = image_type {
        return writer.write_aside("Image output", image_type);
    }
    if text.is_some() {
        return Ok(());
    }
    // A script or a style sheet has no content, but a chart or a widget in a vendor's format does.
    if let Some(mime_type) = bundle.list_types().find(|mime_type| is_unread_content(mime_type)) {
        writer.add_omission(OmissionKind::EmbeddedPart { name: format!("{mime_type} output of cell {cell_number}") });
        return writer.write_aside("Output not shown", mime_type);
    }
    if bundle.find("text/html").is_some_and(|html| convert_html(&read_text(html), Syntax::Html, 0).is_err()) {
        writer.add_omission(OmissionKind::Damaged { name: Some(format!("text/html output of cell {cell_number}")) });
    }
    write_output(writer, "Output", &bundle.read("text/plain").unwrap_or_default())
}

fn is_unread_content(mime_type: &str) -> bool {
    !matches!(mime_type, "text/plain" | "text/html" | "text/markdown" | "text/latex" | "application/javascript")
}

/// Whether `text` only names an object, as `<IPython.core.display.HTML object>` and `<Figure size 640x480>` do.
fn is_placeholder(text: &str) -> bool {
    let text = text.trim();
    let is_one_tag = text.starts_with('<') && text.ends_with('>') && !text.contains('\n');
    is_one_tag && [" object>", " at 0x", "<Figure", "<PIL."].iter().any(|marker| text.contains(marker))
}

/// The representations of one value, by MIME type.
struct MimeBundle<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> MimeBundle<'a> {
    fn new(output: &'a Value) -> Self {
        let entries = output.get("data").unwrap_or(output).as_object().into_iter().flatten();
        let entries = entries.map(|(key, value)| {
            let alias = VERSION_3_KEYS.iter().find(|(alias, _)| alias == key);
            (alias.map_or(key.as_str(), |(_, mime_type)| mime_type), value)
        });
        Self(entries.filter(|(key, _)| key.contains('/')).collect())
    }

    fn list_types(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|(mime_type, _)| *mime_type)
    }

    fn find(&self, mime_type: &str) -> Option<&'a Value> {
        self.0.iter().find(|(key, _)| *key == mime_type).map(|(_, value)| *value)
    }

    /// `None` if it is absent or blank.
    fn read(&self, mime_type: &str) -> Option<String> {
        self.find(mime_type).map(read_text).filter(|text| !text.trim().is_empty())
    }

    fn read_rich_text(&self) -> Option<String> {
        let read_json = || match self.find("application/json")? {
            json @ Value::String(_) => Some(read_text(json)),
            json => Some(read_text(&json.to_string().into())),
        };
        let read_html = || convert_html(&self.read("text/html")?, Syntax::Html, 0).ok().filter(|text| !text.is_empty());
        self.read("text/latex").or_else(read_json).or_else(read_html)
    }
}
