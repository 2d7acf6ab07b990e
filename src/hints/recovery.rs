//! The answers to what the generic argument and error layers ask about particular tools.

use serde_json::Value;

use super::budget::run_within_budget;
use super::path_arguments::exists;
use super::{arguments, entries};
use crate::base::Error;
use crate::fs::{FileError, PathError};
use crate::tool_api::{Context, Object, PathSuggestions, Recovery};

/// How many leading components of a path outside the roots are tried as invented.
const MAX_INVENTED_COMPONENTS: usize = 8;

pub struct ToolRecovery;

impl Recovery for ToolRecovery {
    /// Small models mix up the keys of the tools that they see.
    fn find_key_synonym(&self, key: &str, properties: &Object) -> Option<&'static str> {
        match key {
            "path_a" | "path_b" | "file" | "file_path" | "filename" | "folder" | "directory" => Some("path"),
            "glob" | "pattern" if properties.contains_key("name") => Some("name"),
            "query" | "statement" | "select" if properties.contains_key("sql") => Some("sql"),
            "query" => Some("pattern"),
            _ => None,
        }
    }

    fn find_value_synonym(&self, value: &str) -> Option<&'static str> {
        match value {
            "folder" | "folders" | "dir" | "directories" => Some("directory"),
            "countries" => Some("country"),
            "cities" => Some("city"),
            "address" | "addresses" | "host" | "hosts" | "ip_address" | "visitor" | "visitors" => Some("ip"),
            "owner" | "organization" | "isp" => Some("asn"),
            "date" | "time" | "mtime" | "newest" => Some("modified"),
            "largest" => Some("size"),
            "text" | "txt" | "plain" | "default" => Some("auto"),
            "md" => Some("markdown"),
            "png" | "jpeg" | "jpg" => Some("image"),
            _ => None,
        }
    }

    fn is_wildcard(&self, key: &str, value: &str) -> bool {
        matches!(key, "status" | "type" | "country") && matches!(value, "all" | "any" | "none")
    }

    fn could_change_answer(&self, key: &str, value: &Value) -> bool {
        arguments::could_change_answer(key, value)
    }

    fn get_example(&self, key: &str) -> &'static str {
        match key {
            _ if key.starts_with("path") => "notes.txt",
            "ips" => "8.8.8.8",
            "url" | "urls" => "https://example.com",
            _ => "some text",
        }
    }

    /// A search with a path and nothing to search for is meant to read that path.
    fn explain_missing_argument(&self, error: Error, arguments: &Object) -> Error {
        if arguments.len() == 1 && arguments.contains_key("path") {
            return error.with_hint("read_file", "To see the text of a file, use read_file.");
        }
        error
    }

    fn explain_engine_error(&self, error: Error) -> Error {
        if let Some(PathError::IsUrl) = error.downcast_source() {
            return error.with_hint("get_page_content", "Use get_page_content for it.");
        }
        if let Some(FileError::IsDirectory { .. }) = error.downcast_source() {
            return error.with_hint("list_dir", "Use list_dir to see what is in it.");
        }
        error
    }

    fn suggest_paths(&self, input: &str, is_outside_roots: bool, cx: &Context) -> PathSuggestions {
        // Models put an invented directory before a name that is right.
        let suffixes = input.match_indices('/').map(|(slash, _)| &input[slash + 1..]).take(MAX_INVENTED_COMPONENTS);
        let mut suffixes = suffixes.filter(|suffix| !suffix.trim_matches(['.', '/']).is_empty());
        if is_outside_roots && let Some(suffix) = suffixes.find(|suffix| exists(suffix, cx)) {
            return PathSuggestions::Suffix(suffix.into());
        }
        PathSuggestions::SameName(run_within_budget(cx, |deadline| entries::find_same_name(input, deadline, cx)))
    }
}
