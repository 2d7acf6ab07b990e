//! Converts a PDF to Markdown, and renders its pages as images.
//!
//! `content` interprets a page's drawing operators, and `layout` infers blocks from the positions of what they draw.
//! Each page is analysed alone, so its text is the same whichever other pages are parsed.

mod annotations;
mod attachments;
mod block;
mod content;
mod layout;
mod objects;
mod page;
mod render;
mod scan;
#[cfg(test)]
mod tests;

use std::sync::mpsc::sync_channel;
use std::thread;

use hayro::hayro_syntax::page::Page;
pub use render::{RenderedPages, render_pages};

use super::error::{DocumentError, Result};
use super::markdown::MarkdownWriter;
use super::model::{Document, Omission, OmissionKind};
use content::FontStore;
use page::{ParsedPage, parse_page};

/// Each thread loads the fonts again, which costs more than it saves on fewer pages.
const MIN_PAGES_PER_THREAD: usize = 16;
const MAX_THREAD_COUNT: usize = 8;
/// How many parsed pages a thread may hold before the writer takes them.
const PAGE_QUEUE_LENGTH: usize = 32;

/// Parses the first `max_pages` pages, or all of them.
pub fn parse(bytes: Vec<u8>, max_pages: Option<usize>) -> Result<Document> {
    let pdf = objects::open_pdf(bytes)?;
    let page_count = pdf.pages().len();
    let pages = &pdf.pages()[..max_pages.map_or(page_count, |max_pages| max_pages.min(page_count))];

    let mut writer = MarkdownWriter::default();
    write_pages(pages, &mut writer)?;
    let mut document = writer.finish();
    attachments::add_attachments(&pdf, pages, &mut document);
    if annotations::is_dynamic_xfa_form(&pdf) {
        document.omissions.push(Omission { kind: OmissionKind::XfaForm, page: None });
    }
    if pages.len() < page_count {
        document.total_page_count = Some(page_count);
    } else if document.text.trim().is_empty() {
        document.error = explain_missing_text(&document.omissions);
    }
    Ok(document)
}

/// Returns `None` if only `omissions` can say why there is no text.
fn explain_missing_text(omissions: &[Omission]) -> Option<DocumentError> {
    if omissions.iter().any(|omission| omission.kind == OmissionKind::ScannedPage) {
        return Some(DocumentError::ScannedPdf);
    }
    omissions.is_empty().then_some(DocumentError::EmptyPdf)
}

/// Thread `n` parses every `thread_count`-th page from index `n`. This thread takes the share of thread 0, and that of
/// any thread that fails to start.
fn write_pages(pages: &[Page], writer: &mut MarkdownWriter) -> Result<()> {
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    let thread_count = (pages.len() / MIN_PAGES_PER_THREAD).clamp(1, core_count.min(MAX_THREAD_COUNT));
    thread::scope(|scope| {
        let spawn_parser = |first_index: usize| {
            let (sender, receiver) = sync_channel(PAGE_QUEUE_LENGTH);
            let parse_share = move || {
                let mut fonts = FontStore::default();
                let mut share = pages.iter().skip(first_index).step_by(thread_count);
                share.try_for_each(|page| sender.send(parse_page(page, &mut fonts)))
            };
            thread::Builder::new().spawn_scoped(scope, parse_share).ok().map(|_| receiver)
        };
        let receivers: Vec<_> = std::iter::once(None).chain((1..thread_count).map(spawn_parser)).collect();
        let mut fonts = FontStore::default();
        for (page, receiver) in pages.iter().zip(receivers.iter().cycle()) {
            let received = receiver.as_ref().and_then(|receiver| receiver.recv().ok());
            write_page(received.unwrap_or_else(|| parse_page(page, &mut fonts)), writer)?;
        }
        Ok(())
    })
}

fn write_page(page: ParsedPage, writer: &mut MarkdownWriter) -> Result<()> {
    writer.start_page();
    page.omissions.into_iter().for_each(|kind| writer.add_omission(kind));
    page.blocks.iter().try_for_each(|block| block.write(writer))
}
