//! The data of a DrawingML chart, from the values that the chart part caches.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Chart, format_date, format_title};
use crate::content::document::drawing_text::collect_drawing_text;
use crate::content::document::xml_tree::Element;

/// A chart with more series has a row for each point, because a column for each series could be mostly padding.
const MAX_SERIES_COLUMNS: usize = 32;
/// A series name is repeated in each of its rows, so a longer one is truncated there.
const MAX_REPEATED_NAME_CHARS: usize = 200;

/// Values by point index.
type Points = BTreeMap<u32, String>;

#[derive(Default)]
struct Series {
    name: String,
    categories: Points,
    values: Points,
    bubble_sizes: Points,
}

/// Reads a `chartN.xml` or `chartExN.xml` part.
pub fn read_drawingml_chart(root: Element) -> Chart {
    let uses_1904_dates = root.get_toggle("date1904") == Some(true);
    let plot_area = root.find_path(&["chart", "plotArea"]).unwrap_or(root);
    let mut series: Vec<_> = match root.find_child("chartData") {
        Some(data) => read_extended_series(data, plot_area, uses_1904_dates),
        None => {
            let elements = plot_area.children().flat_map(|plot| plot.find_children("ser"));
            elements.map(|element| read_series(element, uses_1904_dates)).collect()
        }
    };
    for (number, series) in (1..).zip(&mut series) {
        if series.name.is_empty() {
            series.name = format!("Series {number}");
        }
    }
    series.retain(|series| !series.values.is_empty() || !series.categories.is_empty());
    let title = root.find_path(&["chart", "title"]).map(read_label).unwrap_or_default();
    let axis_titles = plot_area.children().filter_map(|axis| axis.find_child("title")).map(read_label);
    Chart {
        title: format_title(&title, axis_titles),
        rows: build_rows(&series),
        refers_to_cells: has_only_local_references(plot_area, root),
    }
}

/// The rich text or the cached cell values of a title or series name.
fn read_label(label: Element) -> String {
    label.find_child("tx").map(collect_drawing_text).unwrap_or_default()
}

/// Whether every series takes its values from the workbook that contains the chart.
fn has_only_local_references(plot_area: Element, root: Element) -> bool {
    let has_literals = plot_area.descendants().any(|element| matches!(element.name(), "numLit" | "strLit"));
    let formulas: Vec<_> = root.find_descendants("f").map(Element::collect_text).collect();
    // Another workbook is named in brackets. An extended chart refers to cells through defined names.
    let is_local =
        |formula: &String| formula.starts_with("_xlchart") || formula.contains('!') && !formula.contains('[');
    !has_literals && !formulas.is_empty() && formulas.iter().all(is_local)
}

fn read_series(series: Element, uses_1904_dates: bool) -> Series {
    let read_dimension = |names: &[&str]| {
        let dimension = names.iter().find_map(|name| series.find_child(name));
        dimension.map(|dimension| read_points(dimension, uses_1904_dates)).unwrap_or_default()
    };
    Series {
        name: read_label(series),
        categories: read_dimension(&["cat", "xVal"]),
        values: read_dimension(&["val", "yVal"]),
        bubble_sizes: read_dimension(&["bubbleSize"]),
    }
}

/// The chart types of Office 2016, such as waterfall and treemap, keep their data apart from their series.
fn read_extended_series<'a>(chart_data: Element<'a>, plot_area: Element<'a>, uses_1904_dates: bool) -> Vec<Series> {
    let mut names = BTreeMap::new();
    for series in plot_area.find_descendants("series") {
        names.entry(series.get_property("dataId")).or_insert_with(|| read_label(series));
    }
    let read_data = |data: Element<'a>| {
        let name = names.remove(&data.get_attribute("id")).unwrap_or_default();
        let mut series = Series { name, ..Series::default() };
        for dimension in data.children().filter(|child| child.name().ends_with("Dim")) {
            let is_category = matches!(dimension.get_attribute("type"), Some("cat" | "x"));
            let points = if is_category { &mut series.categories } else { &mut series.values };
            *points = read_points(dimension, uses_1904_dates);
        }
        series
    };
    chart_data.find_children("data").map(read_data).collect()
}

/// The levels of a multi-level category are joined, the outermost first.
fn read_points(dimension: Element, uses_1904_dates: bool) -> Points {
    let is_numeric = dimension.name() == "numDim" || dimension.children().any(|child| child.name().starts_with("num"));
    let is_date = dimension.find_descendant("formatCode").is_some_and(|code| is_date_format(&code.collect_text()));
    let mut levels: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for point in dimension.find_descendants("pt") {
        let text = point.collect_text();
        let value = match text.trim().parse::<f64>() {
            Ok(number) if is_numeric && is_date => format_date(number, uses_1904_dates).unwrap_or(text),
            // This removes the binary rounding error from 4.4000000000000004.
            Ok(number) if is_numeric && (1e-9..1e15).contains(&number.abs()) => number.to_string(),
            _ => text.trim().into(),
        };
        levels.entry(point.parse_attribute("idx").unwrap_or(0)).or_default().push(value);
    }
    levels.values_mut().for_each(|values| values.reverse());
    levels.into_iter().map(|(index, values)| (index, values.join(" / "))).collect()
}

fn is_date_format(format_code: &str) -> bool {
    // Literals are in quotes, and colours and locales in brackets.
    let mut code_fragments = format_code.split(['"', '[', ']']).step_by(2);
    code_fragments.any(|fragment| ["yy", "mmm", "d/", "/d", "dd"].iter().any(|token| fragment.contains(token)))
}

fn build_rows(all_series: &[Series]) -> Vec<Vec<String>> {
    let Some(first) = all_series.first() else { return Vec::new() };
    let has_bubbles = all_series.iter().any(|series| !series.bubble_sizes.is_empty());
    let shares_categories = |series: &Series| series.categories.is_empty() || series.categories == first.categories;
    if has_bubbles || all_series.len() > MAX_SERIES_COLUMNS || !all_series.iter().all(shares_categories) {
        return build_point_rows(all_series, has_bubbles);
    }
    let mut indices: BTreeSet<_> = all_series.iter().flat_map(|series| series.values.keys()).collect();
    indices.extend(first.categories.keys());
    let mut rows = vec![vec!["Category".to_owned()]];
    rows[0].extend(all_series.iter().map(|series| series.name.clone()));
    for &index in indices {
        let mut row = vec![get_point(&first.categories, index)];
        row.extend(all_series.iter().map(|series| get_point(&series.values, index)));
        rows.push(row);
    }
    rows
}

fn build_point_rows(all_series: &[Series], has_bubbles: bool) -> Vec<Vec<String>> {
    let mut rows = vec![["Series", "X", "Y", "Size"].map(String::from).to_vec()];
    for series in all_series {
        let name: String = series.name.chars().take(MAX_REPEATED_NAME_CHARS).collect();
        for (&index, value) in &series.values {
            let (category, size) = (get_point(&series.categories, index), get_point(&series.bubble_sizes, index));
            rows.push(vec![name.clone(), category, value.clone(), size]);
        }
    }
    if !has_bubbles {
        rows.iter_mut().for_each(|row| row.truncate(3));
    }
    rows
}

fn get_point(points: &Points, index: u32) -> String {
    points.get(&index).cloned().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::document::xml_tree::XmlTree;

    fn parse_chart(xml: &str) -> Chart {
        read_drawingml_chart(XmlTree::parse(xml.as_bytes()).unwrap().root())
    }

    /// An empty value stands for a missing point.
    fn format_points(name: &str, format_code: &str, values: &[&str]) -> String {
        let points = values.iter().enumerate().filter(|(_, value)| !value.is_empty());
        let points: String = points.map(|(index, value)| format!(r#"<pt idx="{index}"><v>{value}</v></pt>"#)).collect();
        format!("<{name}><numLit><formatCode>{format_code}</formatCode>{points}</numLit></{name}>")
    }

    fn parse_series(series: &[String]) -> Chart {
        let title = "<title><tx><rich><p><r><t>Sales</t></r></p></rich></tx></title>";
        let axis = "<valAx><title><tx><v>EUR</v></tx></title></valAx>";
        let plot = format!("<barChart><ser>{}</ser></barChart>", series.join("</ser><ser>"));
        let xml = format!("<chartSpace><chart>{title}<plotArea>{plot}{axis}</plotArea></chart></chartSpace>");
        parse_chart(&xml)
    }

    #[test]
    fn series_are_columns() {
        let dates = format_points("cat", "m/d/yyyy", &["45292", "45293"]);
        let first = format!("<tx><v>North</v></tx>{dates}{}", format_points("val", "", &["4.4000000000000004", "2"]));
        let chart = parse_series(&[first, dates + &format_points("val", "[Red]0", &["", "7"])]);
        assert_eq!(chart.title, "Sales (axes: EUR)");
        assert_eq!(
            chart.rows,
            [["Category", "North", "Series 2"], ["2024-01-01", "4.4", ""], ["2024-01-02", "2", "7"]]
        );
    }

    #[test]
    fn series_with_different_categories_are_rows() {
        let series =
            [("1", "10"), ("2", "20")].map(|(x, y)| format_points("xVal", "", &[x]) + &format_points("yVal", "", &[y]));
        assert_eq!(
            parse_series(&series).rows,
            [["Series", "X", "Y"], ["Series 1", "1", "10"], ["Series 2", "2", "20"]]
        );
    }

    #[test]
    fn extended_chart() {
        let xml = r#"<chartSpace><chartData><data id="0">
            <strDim type="cat"><lvl><pt idx="0">Oslo</pt></lvl><lvl><pt idx="0">Norway</pt></lvl></strDim>
            <numDim type="size"><lvl><pt idx="0">7</pt></lvl></numDim></data></chartData>
            <chart><plotArea><series><tx><v>Shops</v></tx><dataId val="0"/></series></plotArea></chart></chartSpace>"#;
        assert_eq!(parse_chart(xml).rows, [["Category", "Shops"], ["Norway / Oslo", "7"]]);
    }
}
