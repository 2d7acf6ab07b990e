//! Makes an image upright and small enough for a client. Decoding runs in a worker process.

use std::io::{Cursor, Read};

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage};
use serde::{Deserialize, Serialize};

use super::RawContent;
use super::worker::{Job, MAX_INPUT_BYTES, WorkerPermit};
use crate::base::size::format_size;
use crate::base::{Deadline, Error, ErrorCode, Result};

/// The most pixels that are decoded. The largest phone cameras have 200 million.
const MAX_PIXELS: u64 = 250_000_000;
/// Model APIs refuse an image with a longer side.
const MAX_SIDE: u32 = 8000;
/// The longer side of an image that is encoded again. Models scale anything larger down themselves.
const MAX_SCALED_SIDE: u32 = 2000;
/// An image whose longer side would have to be shorter is refused.
const MIN_SCALED_SIDE: u32 = 32;
const JPEG_QUALITY: u8 = 80;

/// Width and height in pixels.
type Dimensions = (u32, u32);

#[derive(Serialize, Deserialize)]
pub struct FittedImage {
    #[serde(skip)]
    pub bytes: Vec<u8>,
    pub mime: String,
    /// Of the file, after its EXIF orientation.
    pub original_dimensions: Dimensions,
    pub dimensions: Dimensions,
    pub is_reoriented: bool,
    pub is_reencoded: bool,
}

#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
pub(super) enum ImageError {
    #[error("it is a damaged image ({0})")]
    Damaged(String),
    #[error("it is an image of {width} by {height} pixels, and the limit is {MAX_PIXELS} pixels")]
    TooManyPixels { width: u32, height: u32 },
    #[error("it is an image of more than {}", format_size(MAX_INPUT_BYTES))]
    FileTooLarge,
    #[error("it cannot be scaled to fit its share of image_bytes, {max_bytes} bytes")]
    DoesNotFit { max_bytes: usize },
}

impl From<image::ImageError> for ImageError {
    fn from(error: image::ImageError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        let code = if matches!(error, ImageError::Damaged(_)) { ErrorCode::Unsupported } else { ErrorCode::TooLarge };
        Self::from_source(code, error)
    }
}

/// The file itself if it is upright and has at most `max_bytes`, and otherwise a PNG or JPEG copy that is and has.
pub fn fit_in_worker(file: &RawContent, max_bytes: usize, deadline: &Deadline) -> Result<FittedImage> {
    if file.size() > MAX_INPUT_BYTES {
        return Err(ImageError::FileTooLarge.into());
    }
    let permit = WorkerPermit::acquire(deadline)?;
    let mut input = Vec::new();
    file.reader().read_to_end(&mut input)?;
    let reply = permit.run_job::<Result<FittedImage, ImageError>>(&Job::FitImage { max_bytes }, input, deadline)?;
    let (result, mut payloads) = reply.ok_or(ImageError::Damaged("the decoder crashed or ran out of memory".into()))?;
    Ok(FittedImage { bytes: payloads.pop().unwrap_or_default(), ..result? })
}

pub(super) fn fit(file: Vec<u8>, max_bytes: usize) -> Result<FittedImage, ImageError> {
    let format = image::guess_format(&file)?;
    let (image, orientation) = decode(&file, format)?;
    let is_reoriented = orientation != Orientation::NoTransforms;
    let longer_side = image.width().max(image.height());
    let mut original_dimensions = image.dimensions();
    if file.len() <= max_bytes && longer_side <= MAX_SIDE && !is_reoriented {
        let (mime, dimensions) = (format.to_mime_type().into(), original_dimensions);
        return Ok(FittedImage {
            bytes: file,
            mime,
            original_dimensions,
            dimensions,
            is_reoriented,
            is_reencoded: false,
        });
    }
    let mut upright = scale(image, MAX_SCALED_SIDE);
    upright.apply_orientation(orientation);
    if (upright.width() < upright.height()) != (original_dimensions.0 < original_dimensions.1) {
        original_dimensions = (original_dimensions.1, original_dimensions.0);
    }
    Ok(FittedImage { original_dimensions, is_reoriented, ..encode_within(upright, format, max_bytes)? })
}

/// Of an animation, the first frame.
fn decode(file: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), ImageError> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    // The worker's own memory limit applies instead.
    reader.limits(Limits::no_limits());
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(ImageError::TooManyPixels { width, height });
    }
    let orientation = decoder.orientation()?;
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

fn scale(image: DynamicImage, max_side: u32) -> DynamicImage {
    if image.width().max(image.height()) <= max_side { image } else { image.thumbnail(max_side, max_side) }
}

/// Screenshots and diagrams stay PNG if that fits, since JPEG blurs their text.
pub(super) fn encode_within(
    image: DynamicImage,
    source_format: ImageFormat,
    max_bytes: usize,
) -> Result<FittedImage, ImageError> {
    let original_dimensions = image.dimensions();
    let build_result = |bytes, format: ImageFormat, dimensions| {
        let mime = format.to_mime_type().into();
        Ok(FittedImage { bytes, mime, original_dimensions, dimensions, is_reoriented: false, is_reencoded: true })
    };
    let mut bytes = Vec::new();
    if source_format != ImageFormat::Jpeg {
        image.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= max_bytes {
            return build_result(bytes, ImageFormat::Png, original_dimensions);
        }
    }
    let opaque = DynamicImage::from(blend_onto_white(image));
    let mut side = opaque.width().max(opaque.height());
    loop {
        let scaled = scale(opaque.clone(), side);
        bytes.clear();
        scaled.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
        if bytes.len() <= max_bytes {
            return build_result(bytes, ImageFormat::Jpeg, scaled.dimensions());
        }
        // The size follows the area, roughly.
        side = (f64::from(side) * (max_bytes as f64 / bytes.len() as f64).sqrt() * 0.95) as u32;
        if side < MIN_SCALED_SIDE {
            return Err(ImageError::DoesNotFit { max_bytes });
        }
    }
}

/// JPEG has no alpha channel, and dropping it would turn black text on a transparent background all black.
fn blend_onto_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let mut pixels = image.into_rgba8();
    for image::Rgba([red, green, blue, alpha]) in pixels.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = 255 - (u16::from(255 - *channel) * u16::from(*alpha) / 255) as u8;
        }
    }
    DynamicImage::from(pixels).into_rgb8()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transparent_pixels_become_white() {
        let pixels = image::RgbaImage::from_raw(2, 1, vec![0, 0, 0, 0, 10, 20, 30, 255]).unwrap();
        assert_eq!(blend_onto_white(pixels.into()).into_raw(), [255, 255, 255, 10, 20, 30]);
    }
}
