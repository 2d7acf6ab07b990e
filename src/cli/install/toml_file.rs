//! Lookout's entry in a TOML configuration, as Codex has.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::entry::{ENTRY_NAME, Entry};
use crate::cli::error::ClientFileError;

const SERVERS_KEY: &str = "mcp_servers";

pub fn find_entry(text: &str) -> Result<Option<Entry>, ClientFileError> {
    Ok(read_entry(&parse_document(text)?))
}

pub fn set_entry(text: &str, entry: &Entry) -> Result<String, ClientFileError> {
    let mut document = parse_document(text)?;
    let servers = get_or_create_table(document.as_table_mut(), SERVERS_KEY)?;
    let server = get_or_create_table(servers, ENTRY_NAME)?;
    server.insert("command", toml_edit::value(&entry.command));
    server.insert("args", toml_edit::value(entry.args.iter().collect::<Array>()));
    Ok(format_document(&document, text))
}

pub fn remove_entry(text: &str) -> Result<Option<String>, ClientFileError> {
    let mut document = parse_document(text)?;
    let Some(servers) = document.get_mut(SERVERS_KEY).and_then(Item::as_table_like_mut) else { return Ok(None) };
    if servers.remove(ENTRY_NAME).is_none() {
        return Ok(None);
    }
    Ok(Some(format_document(&document, text)))
}

fn read_entry(document: &DocumentMut) -> Option<Entry> {
    let server = document.get(SERVERS_KEY)?.get(ENTRY_NAME)?;
    let command = server.get("command")?.as_str()?.into();
    let args = match server.get("args").and_then(Item::as_array) {
        Some(args) => args.iter().filter_map(|arg| arg.as_str()).map(String::from).collect(),
        None => Vec::new(),
    };
    Some(Entry { command, args })
}

/// A new table is implicit, so it gets a header only if it has values of its own.
fn get_or_create_table<'a>(
    parent: &'a mut dyn TableLike,
    key: &'static str,
) -> Result<&'a mut dyn TableLike, ClientFileError> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, table.into());
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).ok_or(ClientFileError::NotTable { key })
}

fn parse_document(text: &str) -> Result<DocumentMut, ClientFileError> {
    text.parse().map_err(|error| ClientFileError::InvalidToml(Box::new(error)))
}

/// Restores the line endings of `original_text`, since toml_edit writes `\n`.
fn format_document(document: &DocumentMut, original_text: &str) -> String {
    let text = document.to_string();
    if original_text.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
