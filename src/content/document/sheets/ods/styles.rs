//! The styles of an OpenDocument spreadsheet: marked text, hidden sheets, and the headers and footers of its pages.

use std::collections::HashMap;
use std::rc::Rc;

use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::odf::styles::Styles;
use crate::content::document::sheets::page_margins::MarginText;
use crate::content::document::sheets::visitor::MarginKind;
use crate::content::document::xml_reader::XmlReader;
use crate::content::document::xml_tree::{Content, Element, XmlTree};

pub type Margins = Vec<(MarginKind, Rc<str>)>;

pub struct WorkbookStyles<'a> {
    styles: Styles<'a>,
    /// Only the cell styles that need a mark, so that most workbooks look up nothing.
    marked_cell_styles: HashMap<&'a str, TextStyle>,
    table_styles: HashMap<&'a str, Element<'a>>,
    margins_by_master_page: HashMap<&'a str, Margins>,
}

/// A tree whose root has only the automatic styles of `content_xml`, because the cells are too many for a tree.
pub fn parse_automatic_styles(content_xml: &str) -> Result<XmlTree> {
    let mut reader = XmlReader::new(content_xml);
    let mut source = String::new();
    while let Some(element) = reader.next_element()? {
        match element.name() {
            "automatic-styles" => {
                let content = reader.read_source(&element)?;
                if !content.is_empty() {
                    source = format!("<{}>{content}", element.qualified_name());
                }
                break;
            }
            "body" | "table" => break,
            _ => {}
        }
    }
    XmlTree::parse(format!("<root>{source}</root>").as_bytes())
}

impl<'a> WorkbookStyles<'a> {
    pub fn new(styles_root: Element<'a>, content_root: Element<'a>) -> Self {
        let styles = Styles::new(styles_root, content_root);
        let resolve_cell_style =
            |name| styles.resolve_named_style("table-cell", Some(name)).apply_to(TextStyle::default());
        let cell_styles = styles.list_style_names("table-cell").map(|name| (name, resolve_cell_style(name)));
        let marked_cell_styles = cell_styles.filter(|&(_, style)| style != TextStyle::default()).collect();
        let get_name = |element: Element<'a>| element.get_attribute("name").unwrap_or_default();
        let table_styles =
            content_root.find_descendants("style").filter(|style| style.get_attribute("family") == Some("table"));
        let master_pages = styles_root.find_descendants("master-page");
        Self {
            styles,
            marked_cell_styles,
            table_styles: table_styles.map(|style| (get_name(style), style)).collect(),
            margins_by_master_page: master_pages.map(|page| (get_name(page), read_margins(page))).collect(),
        }
    }

    pub fn has_marked_cell_styles(&self) -> bool {
        !self.marked_cell_styles.is_empty()
    }

    pub fn get_cell_style(&self, name: &str) -> TextStyle {
        self.marked_cell_styles.get(name).copied().unwrap_or_default()
    }

    pub fn apply_span_style(&self, name: &str, outer_style: TextStyle) -> TextStyle {
        self.styles.resolve_named_style("text", Some(name)).apply_to(outer_style)
    }

    pub fn is_table_hidden(&self, style_name: &str) -> bool {
        let properties = self.table_styles.get(style_name).and_then(|style| style.find_child("table-properties"));
        properties.and_then(|properties| properties.get_flag("display")) == Some(false)
    }

    pub fn find_margins(&self, table_style_name: &str) -> Option<&Margins> {
        self.margins_by_master_page.get(self.table_styles.get(table_style_name)?.get_attribute("master-page-name")?)
    }
}

fn read_margins(master_page: Element) -> Margins {
    /// A header and a footer for each of odd, even and first pages.
    const MAX_MARGIN_COUNT: usize = 6;
    let read_margin = |element: Element| {
        let kind = match element.name() {
            _ if element.get_flag("display") == Some(false) => return None,
            name if name.starts_with("header") => MarginKind::Header,
            name if name.starts_with("footer") => MarginKind::Footer,
            _ => return None,
        };
        let mut margin = MarginText::default();
        append_margin_content(element, &mut margin);
        Some((kind, margin.finish()?))
    };
    master_page.children().filter_map(read_margin).take(MAX_MARGIN_COUNT).collect()
}

/// The stored text of a field is a placeholder, such as `???`.
fn append_margin_content(parent: Element, margin: &mut MarginText) {
    for content in parent.contents() {
        match content {
            Content::Text(text) => margin.push_text(text),
            Content::Element(element) => match element.name() {
                "page-number" => margin.push_field("Page"),
                "page-count" => margin.push_field("Pages"),
                "date" => margin.push_field("Date"),
                "time" => margin.push_field("Time"),
                "file-name" | "title" => margin.push_field("File"),
                "sheet-name" => margin.push_field("Tab"),
                "span" | "a" => append_margin_content(element, margin),
                _ => {
                    margin.push_text(" ");
                    append_margin_content(element, margin);
                }
            },
        }
    }
}
