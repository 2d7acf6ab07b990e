//! Lookout's entry in a JSON configuration, below the object `servers_key`.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::Deserialize;

use super::entry::{ENTRY_NAME, Entry};
use crate::cli::error::ClientFileError;

pub fn find_entry(text: &str, servers_key: &str) -> Result<Option<Entry>, ClientFileError> {
    let document = parse_document(text)?.to_serde_value().unwrap_or_default();
    Ok(Entry::deserialize(&document[servers_key][ENTRY_NAME]).ok())
}

pub fn set_entry(
    text: &str,
    servers_key: &'static str,
    has_type: bool,
    entry: &Entry,
) -> Result<String, ClientFileError> {
    let document = parse_document(text)?;
    let root = document.object_value_or_create().ok_or(ClientFileError::RootNotObject)?;
    let servers = get_or_create_object(&root, servers_key)?;
    let server = get_or_create_object(&servers, ENTRY_NAME)?;
    if has_type {
        set_property(&server, "type", "stdio".into());
    }
    set_property(&server, "command", entry.command.as_str().into());
    set_property(&server, "args", CstInputValue::Array(entry.args.iter().map(|arg| arg.as_str().into()).collect()));
    Ok(document.to_string())
}

pub fn remove_entry(text: &str, servers_key: &str) -> Result<Option<String>, ClientFileError> {
    let document = parse_document(text)?;
    let Some(root) = document.object_value() else { return Ok(None) };
    let Some(servers) = root.object_value(servers_key) else { return Ok(None) };
    let Some(server) = servers.get(ENTRY_NAME) else { return Ok(None) };
    server.remove();
    Ok(Some(document.to_string()))
}

fn get_or_create_object(parent: &CstObject, key: &'static str) -> Result<CstObject, ClientFileError> {
    parent.object_value_or_create(key).ok_or(ClientFileError::NotObject { key })
}

fn set_property(object: &CstObject, key: &str, value: CstInputValue) {
    match object.get(key) {
        Some(property) => property.set_value(value),
        None => drop(object.append(key, value)),
    }
}

/// Accepts comments and trailing commas, as VS Code does, and none of the parser's other extensions.
fn parse_document(text: &str) -> Result<CstRootNode, ClientFileError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(ClientFileError::InvalidJson)
}
