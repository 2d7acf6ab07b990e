//! Recovers from mistakes in URL arguments: several URLs in one string, and a file name in place of a URL.

use crate::base::phrase::quote;
use crate::base::{ErrorCode, Result};
use crate::fs::EntryKind;
use crate::tool_api::Context;

/// None of these is a top-level domain.
const FILE_EXTENSIONS: &[&str] = &[
    "txt", "log", "csv", "tsv", "json", "yaml", "yml", "toml", "xml", "ini", "pdf", "docx", "xlsx", "pptx", "js", "ts",
];
/// These are also country-code domains.
const AMBIGUOUS_EXTENSIONS: &[&str] = &["md", "py", "rs", "sh"];

/// "https://a.example, https://b.example" is two URLs. A comma alone can be part of one.
pub fn split_url_lists(items: &[String]) -> Vec<String> {
    items.iter().flat_map(|item| split_url_list(item)).collect()
}

fn split_url_list(item: &str) -> Vec<String> {
    let spaced = item.replace(",http://", " http://").replace(",https://", " https://");
    let mut tokens: Vec<&str> = spaced.split_whitespace().map(|token| token.trim_end_matches([',', ';'])).collect();
    tokens.retain(|token| *token != "and");
    let is_url = |token: &&str| token.contains("://") || token.split('/').next().is_some_and(|host| host.contains('.'));
    let is_list = tokens.len() > 1
        && tokens.iter().all(is_url)
        && (item.contains(", ") || tokens[1..].iter().all(|token| token.contains("://")));
    let may_be_one_query = item.contains('?') && !item.contains(' ');
    if is_list && !may_be_one_query { tokens.into_iter().map(Into::into).collect() } else { vec![item.into()] }
}

/// A bare host means https, so a file name would otherwise be resolved as one, and reported as a site that is down.
pub fn reject_file_name(input: &str, cx: &Context) -> Result<()> {
    if !is_file_name(input, cx) {
        return Ok(());
    }
    let name = quote(input);
    if cx.is_tool_enabled("read_file") && cx.sandbox().is_absent(input, &cx.deadline) {
        let message = format!("{name} in urls is not a URL, and no such file exists.");
        return Err(ErrorCode::InvalidArgument.error(message));
    }
    let error = ErrorCode::InvalidArgument.error(format!("{name} is the name of a file. A URL starts with https://."));
    Err(error.with_hint("read_file", "Use read_file for it."))
}

fn is_file_name(input: &str, cx: &Context) -> bool {
    let host = input.split('/').next().unwrap_or_default().to_lowercase();
    if host.contains([':', '@', '?', '#']) {
        return false;
    }
    // A host with no dot, such as `reports`, is a directory if what follows is named like a file.
    let name = if host.contains('.') || host == "localhost" { host.clone() } else { input.to_lowercase() };
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some(extension) if FILE_EXTENSIONS.contains(&extension) => true,
        Some(extension) if host.trim_matches('.').contains('.') && !AMBIGUOUS_EXTENSIONS.contains(&extension) => false,
        _ => cx.is_tool_enabled("read_file") && cx.sandbox().get_kind(input, &cx.deadline) == Some(EntryKind::File),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_lists_but_not_queries() {
        assert_eq!(split_url_list("a.example, and b.example"), ["a.example", "b.example"]);
        assert_eq!(split_url_list("https://a.example,https://b.example"), ["https://a.example", "https://b.example"]);
        let url = "https://a.example/?from=x,https://b.example";
        assert_eq!(split_url_list(url), [url]);
    }
}
