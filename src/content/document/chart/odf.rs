//! The data of an OpenDocument chart, which holds a copy of it as a table.

use super::model::{Chart, format_date, format_title};
use crate::content::document::error::{DocumentError, Result};
use crate::content::document::xml_tree::Element;

/// The size of the table in memory, with its repeated cells and padded rows. Beyond it the read fails.
const MAX_TABLE_BYTES: usize = 50_000_000;

/// `root` is that of the `content.xml` of an embedded object. Returns `None` if the object is not a chart.
pub fn read_odf_chart(root: Element) -> Result<Option<Chart>> {
    let Some(chart) = root.find_path(&["body", "chart", "chart"]) else { return Ok(None) };
    let mut rows = read_rows(chart)?;
    if has_date_axis(root) {
        for category in rows.iter_mut().filter_map(|row| row.first_mut()) {
            if let Some(date) = category.parse().ok().and_then(|serial_number| format_date(serial_number, false)) {
                *category = date;
            }
        }
    }
    let titles = ["title", "subtitle"].iter().filter_map(|name| chart.find_child(name));
    let title = titles.map(collect_paragraphs).collect::<Vec<_>>().join(", ");
    let axis_titles = chart.find_descendants("axis").filter_map(|axis| axis.find_child("title"));
    let title = format_title(&title, axis_titles.map(collect_paragraphs));
    Ok(Some(Chart { title, rows, refers_to_cells: has_only_local_references(chart) }))
}

fn read_rows(chart: Element) -> Result<Vec<Vec<String>>> {
    let mut rows = Vec::new();
    let (mut column_count, mut text_bytes) = (0, 0usize);
    for element in chart.find_descendants("table-row") {
        let mut row = Vec::new();
        for cell in element.children() {
            // A missing value is stored as NaN.
            let text =
                if cell.get_attribute("value") == Some("NaN") { String::new() } else { collect_paragraphs(cell) };
            let repeat_count: usize = cell.parse_attribute("number-columns-repeated").unwrap_or(1);
            column_count = row.len().saturating_add(repeat_count).max(column_count);
            text_bytes = text_bytes.saturating_add(text.len().saturating_mul(repeat_count));
            let grid_bytes = column_count.saturating_mul((rows.len() + 1) * size_of::<String>());
            if text_bytes.saturating_add(grid_bytes) > MAX_TABLE_BYTES {
                return Err(DocumentError::TextTooLarge { max_bytes: MAX_TABLE_BYTES as u64 });
            }
            row.extend(std::iter::repeat_n(text, repeat_count));
        }
        if row.iter().any(|text| !text.is_empty()) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The chart's own table is named `local-table`, and the address of a range in another file contains `#`.
fn has_only_local_references(chart: Element) -> bool {
    let mut series = chart.find_descendants("series").peekable();
    let is_local =
        |address: &str| !address.is_empty() && !address.starts_with("local-table") && !address.contains("'#");
    series.peek().is_some()
        && series.all(|series| series.get_attribute("values-cell-range-address").is_some_and(is_local))
}

/// True if the category axis has a date format. The table then holds serial numbers.
fn has_date_axis(root: Element) -> bool {
    let find_style =
        |name| root.find_child("automatic-styles")?.children().find(|style| style.get_attribute("name") == Some(name));
    let axis = root.find_descendants("axis").find(|axis| axis.find_child("categories").is_some());
    let axis_style = axis.and_then(|axis| find_style(axis.get_attribute("style-name")?));
    let data_style = axis_style.and_then(|style| find_style(style.get_attribute("data-style-name")?));
    data_style.is_some_and(|style| style.name() == "date-style")
}

fn collect_paragraphs(parent: Element) -> String {
    parent.find_children("p").map(Element::collect_text).collect::<Vec<_>>().join(" ")
}
