//! Interprets content streams for text extraction.
//!
//! hayro parses the objects and fonts. Its own interpreter is not used here, because it does not tell a device the
//! name or weight of a Type 1 font, and it loads the colour profiles, shadings and masks that only rendering needs.

mod font;
mod graphics;
mod interpreter;
mod layers;
mod model;
mod paint;
mod stream;
mod text;
mod unicode;
mod visibility;

pub use font::FontStore;
pub use graphics::Graphics;
pub use interpreter::Interpreter;
pub use model::{Glyph, PageContent, Style};
pub use unicode::{is_cjk, is_private_use, is_right_to_left, reorder_bidirectional};
