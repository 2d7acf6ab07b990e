//! How a result says what the text of a document leaves out.

use std::ops::RangeInclusive;

use serde_json::json;

use crate::base::phrase::{format_count, join_truncated, quote, select_plural};
use crate::content::TextSource;
use crate::content::document::Document;
use crate::content::document_format::DocumentFormat;
use crate::fs::ResolvedPath;
use crate::tool_api::Context;

pub const ALL_PAGES: RangeInclusive<usize> = 1..=usize::MAX;

/// Records the omissions on `pages`, and those of the whole document.
pub fn report_omissions(file: &ResolvedPath, source: &TextSource, pages: RangeInclusive<usize>, cx: &Context) {
    if let Some(omissions) = source.select_omissions(|omission| omission.page.is_none_or(|page| pages.contains(&page)))
    {
        let mut sentence = format!("{} was examined, apart from {omissions}.", file.label());
        if let Some(page) = omissions.find_unreadable_page()
            && source.get_document_format() == Some(DocumentFormat::Pdf)
            && cx.is_tool_enabled("read_file")
        {
            sentence += &format!(" {}", suggest_page_image(file.display_path(), page));
        }
        cx.add_omission(sentence);
    }
    report_attachments(file, source, cx);
}

/// "all of a.txt", unless its text leaves something out.
pub fn describe_whole_text(path: &str, is_complete: bool) -> String {
    if is_complete { format!("all of {path}") } else { format!("the text that was read from {path}") }
}

pub fn is_text_complete(source: &TextSource) -> bool {
    let has_embedded_parts = |document: &Document| !document.is_mail && !document.attachments.is_empty();
    source.get_omissions().is_none() && !source.document.as_deref().is_some_and(has_embedded_parts)
}

pub fn suggest_page_image(path: &str, page: usize) -> String {
    let arguments = json!({"paths": [path], "pages": page.to_string(), "format": "image"});
    format!("To see page {page}, call read_file with {arguments}.")
}

/// The text of a message is whole without its attachments. An embedded part of another document is part of its content.
fn report_attachments(file: &ResolvedPath, source: &TextSource, cx: &Context) {
    let Some(document) = source.document.as_ref().filter(|document| !document.attachments.is_empty()) else { return };
    let count = document.attachments.len();
    let paths = document.attachments.iter().map(|attachment| quote(&file.format_attachment_path(&attachment.name)));
    let paths = source.redaction.redact(&join_truncated(paths, 3, count)).into_owned();
    let (label, paths_noun) = (file.label(), select_plural(count, "path", "paths"));
    if document.is_mail {
        cx.add_note(format!(
            "{label} has {}, readable as the {paths_noun} {paths}.",
            format_count(count, "attachment")
        ));
    } else {
        let parts = format_count(count, "embedded part");
        cx.add_omission(format!("{label} was examined, apart from {parts}, readable as the {paths_noun} {paths}."));
    }
}
