//! Renders the pages of a PDF as images, in a worker process.

use std::ops::RangeInclusive;

use image::ImageFormat;
use serde::{Deserialize, Serialize};

use super::TextSource;
use super::document::{DocumentError, pdf};
use super::image::{FittedImage, ImageError, encode_within};
use super::worker::{Job, WorkerPermit};
use crate::base::{Deadline, Error, Result};

/// The longer side of a page. At this size a model can read 8-point text on A4.
const PAGE_SIDE_PIXELS: u32 = 1600;
/// A scanned page needs about this many bytes to stay legible, so fewer pages are rendered rather than smaller ones.
const MIN_PAGE_BYTES: usize = 170_000;

#[derive(Serialize, Deserialize)]
pub struct PageImages {
    /// The number of pages in the file.
    pub page_count: usize,
    /// Consecutive pages from the first that was requested. Empty if the file ends before that.
    pub images: Vec<FittedImage>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum RenderError {
    Document(DocumentError),
    Image(ImageError),
}

/// As many of `pages` as fit `max_bytes` together, and at least one.
pub fn render_in_worker(
    source: &TextSource,
    pages: RangeInclusive<usize>,
    max_bytes: usize,
    deadline: &Deadline,
) -> Result<PageImages> {
    let first_page = *pages.start();
    let last_page = (*pages.end()).min(first_page + (max_bytes / MIN_PAGE_BYTES).saturating_sub(1));
    let permit = WorkerPermit::acquire(deadline)?;
    let input = source.read_parser_input(deadline)??;
    let job = Job::RenderPages { first_page, last_page, max_bytes };
    let reply = permit.run_job::<Result<PageImages, RenderError>>(&job, input, deadline)?;
    let (result, payloads) = reply.ok_or(DocumentError::ParserCrashed)?;
    let mut rendered = result.map_err(|error| match error {
        RenderError::Document(error) => Error::from(error),
        RenderError::Image(error) => error.into(),
    })?;
    rendered.images.iter_mut().zip(payloads).for_each(|(image, bytes)| image.bytes = bytes);
    Ok(rendered)
}

pub(super) fn render(file: Vec<u8>, pages: RangeInclusive<usize>, max_bytes: usize) -> Result<PageImages, RenderError> {
    let rendered = pdf::render_pages(file, pages, PAGE_SIDE_PIXELS).map_err(RenderError::Document)?;
    let (mut images, mut remaining_bytes) = (Vec::new(), max_bytes);
    for (remaining_count, (_, page)) in (1..=rendered.images.len()).rev().zip(rendered.images) {
        let image = encode_within(page.into(), ImageFormat::Png, remaining_bytes / remaining_count);
        remaining_bytes -= images.push_mut(image.map_err(RenderError::Image)?).bytes.len();
    }
    Ok(PageImages { page_count: rendered.page_count, images })
}
