//! Renders pages as images.

use std::ops::RangeInclusive;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{Rgb, RgbImage};

use super::objects::open_pdf;
use crate::content::document::error::Result;

/// A larger `max_side` is reduced to this, at which a square page takes 256 MiB while it is rendered.
const MAX_SIDE_PIXELS: u32 = 8192;

pub struct RenderedPages {
    /// The number of pages in the file.
    pub page_count: usize,
    /// Each page's number, counted from 1, and its image.
    pub images: Vec<(usize, RgbImage)>,
}

/// Renders those of `pages` that exist, on white, with `max_side` pixels on the longer side.
pub fn render_pages(bytes: Vec<u8>, pages: RangeInclusive<usize>, max_side: u32) -> Result<RenderedPages> {
    let pdf = open_pdf(bytes)?;
    let cache = RenderCache::new();
    let requested_pages = (1..).zip(pdf.pages().iter()).filter(|(number, _)| pages.contains(number));
    let images = requested_pages.map(|(number, page)| (number, render_page(page, &cache, max_side))).collect();
    Ok(RenderedPages { page_count: pdf.pages().len(), images })
}

fn render_page<'a>(page: &'a Page<'a>, cache: &RenderCache<'a>, max_side: u32) -> RgbImage {
    let (width, height) = page.render_dimensions();
    let scale = max_side.min(MAX_SIDE_PIXELS) as f32 / width.max(height);
    // hayro truncates the scaled size, so the fraction keeps a rounding error from removing a pixel.
    let fit_scale = |side: f32| ((side * scale).round().max(1.0) + 0.01) / side;
    let settings = PixmapSettings { x_scale: fit_scale(width), y_scale: fit_scale(height), bg_color: WHITE };
    let pixmap = hayro::render(page, cache, &InterpreterSettings::default(), &RenderSettings::default(), &settings);
    let mut image = RgbImage::new(pixmap.width().into(), pixmap.height().into());
    for (target, source) in image.pixels_mut().zip(pixmap.data()) {
        *target = Rgb([source.r, source.g, source.b]);
    }
    image
}
