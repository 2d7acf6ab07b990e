//! Truncates the fields whose length a site controls, so that one item fits in `result_bytes`.

use std::borrow::Cow;

use crate::base::budget::compute_item_limit;
use crate::base::phrase::truncate_chars;
use crate::tool_api::{Boundary, Context, find_prefix_end, measure_escaped};
use crate::web::crawl::{Crawl, PageRow};

/// Maximum length of a URL inside a sentence.
const MAX_SENTENCE_URL_CHARS: usize = 200;
/// Lower bounds of the field limits, so that a small `result_bytes` keeps ordinary values whole.
const MIN_FIELD_BYTES: usize = 200;
const MIN_LIST_ENTRY_BYTES: usize = 50;

pub fn shorten_url(url: &str) -> Cow<'_, str> {
    truncate_chars(url, MAX_SENTENCE_URL_CHARS)
}

/// A URL gets an eighth of `result_bytes`.
pub fn truncate_url(url: &mut String, cx: &Context) {
    truncate_field(url, (cx.limits().result_bytes / 8).max(MIN_FIELD_BYTES), cx);
}

/// A title, reason or snippet gets a sixteenth of `result_bytes`.
pub fn truncate_text(text: &mut String, cx: &Context) {
    truncate_field(text, (cx.limits().result_bytes / 16).max(MIN_FIELD_BYTES), cx);
}

/// The URLs of a list share a quarter of `result_bytes`. What a short one leaves goes to the longer ones.
pub fn truncate_url_list<'a>(urls: impl IntoIterator<Item = &'a mut String>, cx: &Context) {
    let urls: Vec<&mut String> = urls.into_iter().collect();
    let sizes = urls.iter().map(|url| measure_escaped(url)).collect();
    let max_bytes = compute_item_limit(sizes, cx.limits().result_bytes / 4).max(MIN_LIST_ENTRY_BYTES);
    for url in urls {
        truncate_field(url, max_bytes, cx);
    }
}

pub fn truncate_crawl(crawl: &mut Crawl, cx: &Context) {
    truncate_url(&mut crawl.url, cx);
    if let Some(problem) = &mut crawl.problem {
        truncate_url(problem, cx);
    }
}

pub fn truncate_page_rows(rows: &mut [PageRow], cx: &Context) {
    for row in rows {
        truncate_url(&mut row.url, cx);
        for text in [&mut row.title, &mut row.snippet, &mut row.reason].into_iter().flatten() {
            truncate_text(text, cx);
        }
        truncate_url_list(row.linked_from.iter_mut().flatten(), cx);
    }
}

/// `max_bytes` counts the value as it is written in JSON.
fn truncate_field(value: &mut String, max_bytes: usize, cx: &Context) {
    if measure_escaped(value) > max_bytes {
        value.truncate(find_prefix_end(value, max_bytes - '…'.len_utf8(), Boundary::Character));
        value.push('…');
        cx.add_note("Values that end in … were truncated to fit result_bytes.");
    }
}
