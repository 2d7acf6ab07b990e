//! What a page draws. Coordinates are in points from the top left corner of the page as it is displayed.

use hayro::kurbo::{Affine, Rect};

use super::graphics::{Graphics, PaintedAreas};

/// A page is read up to this many characters, and is then reported as damaged.
pub const MAX_GLYPH_COUNT: usize = 500_000;

#[derive(Default)]
pub struct PageContent {
    pub bounds: Rect,
    /// In drawing order.
    pub glyphs: Vec<Glyph>,
    /// The lines of which a viewer shows nothing.
    pub hidden_glyphs: Vec<Glyph>,
    pub graphics: Graphics,
    pub painted_areas: PaintedAreas,
    /// True if the page has text that is not painted, as an OCR layer is.
    pub has_invisible_text: bool,
    /// True if a stream could not be decoded, or the page exceeded a limit.
    pub is_damaged: bool,
}

/// One character. Its coordinates are those of the page rotated by `-angle`, in which its text runs left to right.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub x0: f64,
    pub x1: f64,
    pub baseline: f64,
    pub size: f64,
    /// The direction of the text in degrees, clockwise from the x axis and below 360.
    pub angle: u16,
    pub style: Style,
    /// False if `character` is a guess, a private-use character or U+FFFD.
    pub is_mapped: bool,
    pub visibility: Visibility,
}

impl Glyph {
    /// In the coordinates of the page as it is displayed.
    pub fn compute_bounds(&self) -> Rect {
        let rect = Rect::new(self.x0, self.baseline - 0.7 * self.size, self.x1, self.baseline);
        Affine::rotate(f64::from(self.angle).to_radians()).transform_rect_bbox(rect)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible,
    /// White, transparent or unpainted, which is ordinary text where the page is painted.
    Colorless,
    InDisabledLayer,
    OutsidePage,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// A hash of the font's name.
    pub font_id: u32,
    pub color: [u8; 3],
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_monospace: bool,
    pub is_field_value: bool,
    pub is_hidden: bool,
}
