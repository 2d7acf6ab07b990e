//! The images of a `read_file` result: an image file, or the pages of a PDF.

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Serialize;

use super::page_range::PageRange;
use crate::base::Result;
use crate::base::budget::compute_item_limit;
use crate::base::phrase::join_with_and;
use crate::base::size::format_size;
use crate::content::document_format::DocumentFormat;
use crate::content::format::Format;
use crate::content::image::{self, FittedImage};
use crate::content::{TextSource, page_images};
use crate::fs::ResolvedPath;
use crate::tool_api::{Context, Continuation, Image, continue_with};

/// Divides `image_bytes` among the files of one call, when the first image is read.
#[derive(Default)]
pub struct ImageBudget {
    paths: Vec<String>,
    renders_pdfs: bool,
    bytes_per_file: OnceLock<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct AttachedImages {
    /// The MIME type of the first image that is attached as a content block.
    mime: Option<String>,
    /// The width of that image, in pixels.
    width: Option<u32>,
    /// The height of that image, in pixels.
    height: Option<u32>,
    /// The PDF pages that are attached, one image each and in this order.
    image_pages: Option<Vec<usize>>,
    #[serde(skip)]
    pub summary: Option<String>,
    /// The `pages` argument for the requested pages that did not fit.
    #[serde(skip)]
    remaining_pages: Option<String>,
}

impl ImageBudget {
    pub fn new(paths: &[String], renders_pdfs: bool) -> Self {
        Self { paths: paths.to_vec(), renders_pdfs, bytes_per_file: OnceLock::new() }
    }

    pub fn get_bytes_per_file(&self, cx: &Context) -> usize {
        let total_bytes = cx.limits().image_bytes;
        let get_needed_bytes = |path: &String| {
            let source = cx.sandbox().resolve(path, &cx.deadline).ok()?.sniff().ok()?;
            match source.format {
                Format::Image(_) => Some(source.bytes.size() as usize),
                Format::Document(DocumentFormat::Pdf) if self.renders_pdfs => Some(total_bytes),
                _ => None,
            }
        };
        let compute_limit =
            || compute_item_limit(self.paths.iter().filter_map(get_needed_bytes).collect(), total_bytes);
        *self.bytes_per_file.get_or_init(compute_limit)
    }
}

impl AttachedImages {
    pub fn from_image_file(
        file: &ResolvedPath,
        source: &TextSource,
        file_mime: &str,
        max_bytes: usize,
        cx: &Context,
    ) -> Result<Self> {
        let image = image::fit_in_worker(&source.bytes, max_bytes, &cx.deadline)
            .map_err(|error| file.add_read_context(error))?;
        let (path, size) = (file.display_path(), format_size(source.bytes.size()));
        let mut changes = String::new();
        if image.is_reencoded {
            cx.add_note(format!("{path} is attached {}.", describe_changes(&image)));
            changes = format!(", {}", describe_changes(&image));
        }
        let (width, height) = image.original_dimensions;
        let summary = format!(
            "{path} is an image ({file_mime}) of {width} by {height} pixels and {size}; it is attached{changes}."
        );
        Ok(Self::attach(vec![image], summary, cx))
    }

    pub fn from_pdf(
        file: &ResolvedPath,
        source: &TextSource,
        pages: PageRange,
        max_bytes: usize,
        cx: &Context,
    ) -> Result<Self> {
        let rendered = page_images::render_in_worker(source, pages.to_range(), max_bytes, &cx.deadline)
            .map_err(|error| file.add_read_context(error))?;
        let (path, page_count) = (file.display_path(), rendered.page_count);
        if rendered.images.is_empty() {
            return Err(pages.build_past_end_error(path, page_count, "page"));
        }
        let (first, last) = (pages.first, pages.first + rendered.images.len() - 1);
        let mut summary = match last - first {
            0 => format!("Page {first} of {page_count} of {path} is attached as an image"),
            _ => format!("Pages {first} to {last} of {page_count} of {path} are attached, one image each"),
        };
        let has_more = last < page_count && pages.to_range().contains(&(last + 1));
        summary += if has_more { "; the later pages did not fit." } else { "." };
        let remaining_pages = has_more.then(|| pages.format_from(last + 1));
        Ok(Self {
            image_pages: Some((first..=last).collect()),
            remaining_pages,
            ..Self::attach(rendered.images, summary, cx)
        })
    }

    /// `images` is not empty.
    fn attach(images: Vec<FittedImage>, summary: String, cx: &Context) -> Self {
        let (mime, (width, height)) = (images[0].mime.clone(), images[0].dimensions);
        images.into_iter().for_each(|FittedImage { mime, bytes, .. }| cx.attach_image(Image { mime, bytes }));
        Self { mime: Some(mime), width: Some(width), height: Some(height), summary: Some(summary), ..Self::default() }
    }

    pub fn get_continuation(&self) -> Option<Continuation> {
        continue_with("pages", self.remaining_pages.as_deref()?)
    }
}

/// Of an image that was encoded again.
fn describe_changes(image: &FittedImage) -> String {
    let mut changes = Vec::new();
    if image.is_reoriented {
        changes.push("turned upright by its EXIF orientation".to_owned());
    }
    if image.dimensions != image.original_dimensions {
        changes.push(format!("scaled down to {} by {} pixels", image.dimensions.0, image.dimensions.1));
    }
    changes.push(format!("encoded as {} of {}", image.mime, format_size(image.bytes.len() as u64)));
    join_with_and(changes)
}
