//! The parameters of the graphics state that decide whether painting leaves a mark.

use hayro::hayro_syntax::object::{Dict, Name};

use super::graphics::WHITE;
use super::model::Visibility;

const UNPAINTED_RENDER_MODE: u8 = 3;

#[derive(Clone, Copy, Default)]
pub struct Paint {
    pub fill_color: [u8; 3],
    pub line_width: f64,
    pub render_mode: u8,
    pub is_in_disabled_layer: bool,
    pub is_on_facing_page: bool,
    is_transparent: bool,
    /// True for a blend mode in which white may darken the page.
    is_inverting: bool,
}

impl Paint {
    pub fn apply(&mut self, parameters: PaintParameters) {
        self.is_transparent = parameters.is_transparent.unwrap_or(self.is_transparent);
        self.is_inverting = parameters.is_inverting.unwrap_or(self.is_inverting);
        self.line_width = parameters.line_width.unwrap_or(self.line_width);
    }

    pub fn is_fill_colorless(&self) -> bool {
        self.is_transparent || (self.fill_color == WHITE && !self.is_inverting)
    }

    pub fn is_text_unpainted(&self) -> bool {
        self.render_mode == UNPAINTED_RENDER_MODE || (self.render_mode == 0 && self.is_transparent)
    }

    /// Unpainted text is judged by what is behind it even in a disabled layer, where some OCR programs put it.
    pub fn classify_text(&self) -> Visibility {
        match self.render_mode {
            UNPAINTED_RENDER_MODE => Visibility::Colorless,
            _ if self.is_in_disabled_layer => Visibility::InDisabledLayer,
            0 if self.is_fill_colorless() => Visibility::Colorless,
            _ => Visibility::Visible,
        }
    }
}

/// The entries of a graphics state parameter dictionary. `None` leaves a parameter as it is.
#[derive(Clone, Copy)]
pub struct PaintParameters {
    is_transparent: Option<bool>,
    is_inverting: Option<bool>,
    line_width: Option<f64>,
}

impl PaintParameters {
    pub fn new(dict: &Dict) -> Self {
        Self {
            is_transparent: dict.get::<f64>("ca").map(|alpha| alpha == 0.0),
            is_inverting: dict.get::<Name>("BM").map(|mode| matches!(&*mode, b"Difference" | b"Exclusion")),
            line_width: dict.get("LW"),
        }
    }
}

/// Approximates a colour from the number of its components, which is enough to tell colours apart.
pub fn convert_color(components: &[f64]) -> [u8; 3] {
    let rgb = match *components {
        [gray] => [gray; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black)),
        _ => [0.5; 3],
    };
    rgb.map(|component| (component * 255.0).round() as u8)
}
