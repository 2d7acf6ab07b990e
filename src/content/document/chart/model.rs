//! What the chart readers return.

use jiff::SignedDuration;

use crate::content::document::serial_date::convert_serial_date;

pub struct Chart {
    /// The title, followed by the axis titles. Empty if there are none.
    pub title: String,
    /// The first row is the header. Empty if the chart caches no values.
    pub rows: Vec<Vec<String>>,
    /// If the chart is in a workbook, whether `rows` only repeats cells of that workbook.
    pub refers_to_cells: bool,
}

impl Chart {
    /// The label of the chart's aside.
    pub fn format_label(&self) -> String {
        if self.title.is_empty() { "Chart".into() } else { format!("Chart: {}", self.title) }
    }
}

/// Axis titles often hold the unit of the values.
pub fn format_title(title: &str, axis_titles: impl Iterator<Item = String>) -> String {
    let axis_titles: Vec<_> = axis_titles.filter(|title| !title.is_empty()).collect();
    if axis_titles.is_empty() {
        return title.into();
    }
    format!("{title} (axes: {})", axis_titles.join(", ")).trim_start().into()
}

/// `serial_number` counts days, as in a spreadsheet.
pub fn format_date(serial_number: f64, uses_1904_dates: bool) -> Option<String> {
    let offset = SignedDuration::from_secs((serial_number * 86_400.0).round() as i64);
    let time = convert_serial_date(offset, uses_1904_dates)?;
    Some(time.to_string().trim_end_matches("T00:00:00").replace('T', " "))
}
