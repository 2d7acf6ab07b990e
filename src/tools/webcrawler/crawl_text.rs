//! The wording of a crawl's state, limits, omissions and pages.

use super::field_limits::shorten_url;
use crate::base::phrase::{format_count, join_with_and, select_plural};
use crate::base::{Error, Result};
use crate::tool_api::{Context, TextWriter};
use crate::web::crawl::{
    Crawl, CrawlCounts, Limit, MAX_LINK_SOURCES, PageRow, State, Store, StoreError, UrlSample, UrlTag,
};

/// Adds the hint that the engine cannot give, since it names a tool.
pub fn convert_store_error(error: StoreError) -> Error {
    match error {
        StoreError::NoCrawls => Error::from(error).with_hint("crawl_website", "Use crawl_website first."),
        error => error.into(),
    }
}

/// The predicate that follows "The crawl".
pub fn format_state(crawl: &Crawl) -> String {
    match crawl.state {
        State::Running => "is still running".into(),
        State::Complete => "is complete".into(),
        State::LimitReached => format!("stopped at its {}", join_with_and(crawl.limits.iter().map(format_limit_name))),
        State::Interrupted => "was interrupted".into(),
        State::Cancelled => "was cancelled".into(),
    }
}

fn format_limit_name(limit: &Limit) -> &'static str {
    match limit {
        Limit::MaxPages { .. } => "page limit",
        Limit::UrlCount { .. } | Limit::DiscardedLinks => "URL limit",
        Limit::SitemapCount => "sitemap limit",
        Limit::MaxDepth { .. } => "depth limit",
        Limit::QueryCount { .. } => "query limit",
    }
}

/// "stopped at its page limit with 4 known pages not fetched".
pub fn format_limits(crawl: &Crawl) -> String {
    let format_remainder = |limit: &Limit| match *limit {
        Limit::MaxPages { pending_count } | Limit::UrlCount { pending_count } => {
            format!("{} not fetched", format_count(pending_count, "known page"))
        }
        Limit::SitemapCount => "sitemaps not read to their end".into(),
        Limit::MaxDepth { max_depth, skipped_count } => {
            format!("{} beyond max_depth {max_depth} not fetched", format_count(skipped_count, "URL"))
        }
        Limit::QueryCount { skipped_count } => {
            format!("{} with a query not fetched", format_count(skipped_count, "URL"))
        }
        Limit::DiscardedLinks => "links discarded that only a new crawl would follow".into(),
    };
    format!("{} with {}", format_state(crawl), join_with_and(crawl.limits.iter().map(format_remainder)))
}

/// "3 pages fetched, 1 failed and 2 skipped".
pub fn format_counts(counts: &CrawlCounts) -> String {
    let mut parts = vec![format!("{} fetched", format_count(counts.fetched, "page"))];
    for (number, label) in [(counts.failed, "failed"), (counts.skipped, "skipped"), (counts.pending, "not fetched yet")]
    {
        if number > 0 {
            parts.push(format!("{number} {label}"));
        }
    }
    join_with_and(parts)
}

/// Makes the result partial if the crawl is running or ended before any of its limits.
pub fn report_unfinished(crawl: &Crawl, cx: &Context) {
    if matches!(crawl.state, State::Complete | State::LimitReached) {
        return;
    }
    let problem = crawl.problem.as_ref().map(|problem| format!(" {problem}")).unwrap_or_default();
    let pending = format_count(crawl.counts.pending, "known page");
    cx.add_omission(format!(
        "The crawl {} {}, with {pending} not fetched.{problem}",
        crawl.crawl_id,
        format_state(crawl)
    ));
}

/// Makes the result partial if the crawl could not read a page or sitemap in its scope.
pub fn report_unread_content(store: &Store, crawl: &Crawl, cx: &Context) -> Result<()> {
    let coverage = store.get_coverage(crawl)?;
    let omissions = [
        (coverage.needs_javascript, "The content and links of", "page", "are missing because JavaScript is not run"),
        (coverage.unreadable, "The text of", "page", "could not be read"),
        (coverage.partly_read, "The text of", "document", "was read only in part"),
        (coverage.unverified, "The status of", "URL", "is unknown"),
        (coverage.unread_sitemaps, "The entries of", "sitemap", "were not all read, so unlinked pages may be missing"),
    ];
    for (sample, subject, noun, predicate) in omissions {
        if let Some(UrlSample { count: url_count, first_url }) = sample {
            let example = select_plural(url_count, "", "such as ");
            cx.add_omission(format!(
                "{subject} {} ({example}{}) {predicate}.",
                format_count(url_count, noun),
                shorten_url(&first_url)
            ));
        }
    }
    Ok(())
}

/// "3 links were not checked: 2 on another site and 1 outside the start directory."
pub fn format_unchecked_links(counts: &[(UrlTag, u64)]) -> String {
    let format_group = |&(tag, link_count): &(UrlTag, u64)| {
        let reason = match tag {
            UrlTag::OtherSite => "on another site",
            UrlTag::OutsideDirectory => "outside the start directory",
            UrlTag::Asset => "to an image, script, media file or archive",
            UrlTag::Disallowed => "disallowed by robots.txt",
            UrlTag::GlobMismatch => "not matching the glob",
            UrlTag::TooDeep => "beyond max_depth",
            UrlTag::QueryLimit => "past the query limit",
            _ => "with an unknown status",
        };
        format!("{link_count} {reason}")
    };
    let total: u64 = counts.iter().map(|(_, link_count)| link_count).sum();
    let verb = select_plural(total, "was", "were");
    format!("{} {verb} not checked: {}.", format_count(total, "link"), join_with_and(counts.iter().map(format_group)))
}

pub fn write_pages(pages: &[PageRow], text: &mut TextWriter) {
    for PageRow { url, title, snippet, linked_from, reason, .. } in pages {
        let mut line = url.clone();
        if let Some(label) = reason.as_ref().or(title.as_ref()).filter(|label| !label.is_empty()) {
            line += &format!(": {label}");
        }
        if let Some(sources) = linked_from.as_ref().filter(|sources| !sources.is_empty()) {
            let qualifier = if sources.len() < MAX_LINK_SOURCES.into() { "" } else { "at least " };
            line += &format!("; linked from {qualifier}{}", join_with_and(sources));
        }
        text.write_item(line);
        if let Some(snippet) = snippet {
            text.write_line(format!("  > {snippet}"));
        }
    }
}
