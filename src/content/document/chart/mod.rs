//! The title and data of a chart, from the copy of its values that the file stores with it.

mod drawingml;
mod model;
mod odf;

pub use drawingml::read_drawingml_chart;
pub use model::Chart;
pub use odf::read_odf_chart;
