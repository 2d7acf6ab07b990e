//! Jupyter notebooks in nbformat 3 and 4: the cells, and their outputs as text.

mod output;
#[cfg(test)]
mod tests;
mod text;

use serde_json::Value;

use super::error::{DocumentError, Result};
use super::markdown::MarkdownWriter;
use super::model::Document;
use text::{get_items, read_text, restore_line_ends};

pub fn parse(bytes: &[u8]) -> Result<Document> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut notebook: Value = serde_json::from_slice(json).map_err(DocumentError::from_parser)?;
    if !notebook["cells"].is_array() && !notebook["worksheets"].is_array() {
        return Err(DocumentError::from_parser("the JSON has no list of cells"));
    }
    notebook.get_mut("worksheets").into_iter().for_each(restore_line_ends);
    let containers = std::iter::once(&notebook).chain(get_items(&notebook["worksheets"]));
    let cells = containers.flat_map(|container| get_items(&container["cells"]));
    let mut writer = MarkdownWriter::default();
    for (index, cell) in cells.enumerate() {
        let kind = cell["cell_type"].as_str().unwrap_or("raw");
        writer.write_paragraph(&format!("[Cell {}: {kind}]", index + 1))?;
        let source = read_text(cell.get("source").unwrap_or(&cell["input"]));
        match kind {
            "markdown" => writer.write_paragraph(&source)?,
            "heading" => writer.write_heading(cell["level"].as_u64().unwrap_or(1) as usize, &source)?,
            "code" => writer.write_code(get_language(cell, &notebook["metadata"]), &source)?,
            _ => writer.write_code("", &source)?,
        }
        output::write_outputs(&mut writer, get_items(&cell["outputs"]), index + 1)?;
    }
    Ok(writer.finish())
}

/// Empty if the notebook names none that fits after a code fence.
fn get_language<'a>(cell: &'a Value, metadata: &'a Value) -> &'a str {
    const MAX_LANGUAGE_BYTES: usize = 32;
    let candidates = [
        &cell["language"],
        &cell["metadata"]["vscode"]["languageId"],
        &metadata["language_info"]["name"],
        &metadata["kernelspec"]["language"],
        &metadata["language"],
    ];
    let is_valid = |name: &&str| {
        (1..=MAX_LANGUAGE_BYTES).contains(&name.len()) && !name.contains(|c: char| c.is_control() || c == '`')
    };
    candidates.into_iter().filter_map(Value::as_str).find(is_valid).unwrap_or_default()
}
