//! Decides which elements a page's own CSS hides on a desktop screen.
//!
//! `sheet` parses style sheets into rules, `matcher` matches their selectors, and `cascade` picks the winning
//! declarations. Only the properties in `declarations` are read.

mod cascade;
mod conditions;
mod declarations;
mod element;
mod matcher;
mod selector;
mod sheet;
#[cfg(test)]
mod tests;

pub use cascade::{Cascade, ComputedStyle};
