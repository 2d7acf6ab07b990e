//! Finds tables and divides them into cells.
//!
//! `ruled` and `unruled` find the regions. `grid` divides a region by its ruling lines where it has them, and by the
//! gaps in its text where it does not.

mod boundaries;
mod grid;
mod records;
mod ruled;
mod rules;
mod unruled;

pub use ruled::extract_ruled_tables;
pub use unruled::find_unruled_tables;
