//! What the parsers of word-processor and presentation formats share.

pub mod block;
pub mod context;
pub mod embedded;
pub mod graphic;
pub mod list;
pub mod math;
pub mod note;
pub mod paragraph;
pub mod reading_order;
pub mod slide;
pub mod symbol_font;
pub mod table;
#[cfg(test)]
pub mod test_support;
