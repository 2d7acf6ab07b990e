//! Which rows of a sheet or CSV file are its header, its data, and neither.

mod field;
mod header;
mod label;
mod names;
mod screening;
mod totals;

pub use field::{Field, FieldKind, Fields};
pub use header::{SAMPLE_ROW_COUNT, TableLayout};
pub use names::make_unique_names;
pub use screening::{ExcludedRow, ExclusionReason, RowScreening, screen_row};
pub use totals::{RowClassifier, TableSummary};
