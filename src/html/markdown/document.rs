//! Writes the elements that a mail body or a book marks differently from a web page.

use super::super::tags::{get_heading_level, is_heading};
use super::Writer;
use crate::base::phrase::is_baseline_superscript;

/// A table without a header holds data only if no cell has more text than this. A row is joined on the same condition.
const MAX_VALUE_BYTES: usize = 300;

impl Writer<'_> {
    pub(super) fn write_document_element(&mut self, index: usize, heading_offset: usize) {
        let node = &self.dom.nodes[index];
        match node.tag {
            "strong" | "b" | "em" | "i" => self.write_children(index),
            "img" => self.write_image_label(index),
            "sup" | "sub" => self.write_script(index),
            "a" if self.shows_own_target(index) => self.write_children(index),
            "input" if node.attribute("type") == Some("checkbox") => {
                self.emit(if node.attribute("checked").is_some() { "[x]" } else { "[ ]" });
                self.has_pending_space = true;
            }
            "table" if !self.has_tabular_data(index) => self.write_container(index, "table"),
            "tr" if self.is_value_row(index) => self.write_joined_row(index),
            tag if let Some(level) = get_heading_level(tag).filter(|_| !self.is_single_line) => {
                self.write_heading(index, (level + heading_offset).min(6))
            }
            _ => self.write_element(index),
        }
    }

    fn write_image_label(&mut self, index: usize) {
        self.has_pending_space = true;
        if !self.is_pixel(index)
            && let Some(alt) = self.read_label(index, "alt")
        {
            self.emit(&format!("[Image: {alt}]"));
            self.has_pending_space = true;
        }
    }

    /// A footnote reference keeps its mark although it is a link, since its target is not written.
    fn write_script(&mut self, index: usize) {
        let (node, text) = (&self.dom.nodes[index], self.dom.collect_text(index));
        match node.tag {
            "sup" if is_baseline_superscript(text.trim(), &self.output) => self.write_children(index),
            "sup" if node.link_bytes > 0 => self.write_wrapped(index, "^", ""),
            _ => self.write_element(index),
        }
    }

    /// Whether the text of a link is its URL or mail address.
    fn shows_own_target(&self, link: usize) -> bool {
        let Some(href) = self.dom.nodes[link].attribute("href") else { return false };
        let target = href.strip_prefix("mailto:").unwrap_or(href);
        target.trim_end_matches('/') == self.dom.collect_text(link).trim().trim_end_matches('/')
    }

    fn list_filled_cells(&self, row: usize) -> Vec<usize> {
        // A spacer cell holds a no-break space.
        let has_text = |index: usize| !self.dom.nodes[index].text.trim().is_empty();
        self.dom.children(row).filter(|&cell| self.dom.descendants(cell).any(has_text)).collect()
    }

    /// Mail is laid out with tables, so a table without a header needs two rows of short values.
    fn has_tabular_data(&self, table: usize) -> bool {
        if self.dom.has_descendant(table, |tag| tag == "table") {
            return false;
        }
        let list_tagged = |tag| self.dom.descendants(table).filter(move |&index| self.dom.nodes[index].tag == tag);
        let rows: Vec<_> = list_tagged("tr").map(|row| self.list_filled_cells(row)).collect();
        let multi_cell_row_count = rows.iter().filter(|cells| cells.len() > 1).count();
        if list_tagged("th").next().is_some() {
            return multi_cell_row_count > 0 && rows.len() > 1;
        }
        multi_cell_row_count > 1 && rows.iter().flatten().all(|&cell| self.is_value_cell(cell))
    }

    fn is_value_cell(&self, cell: usize) -> bool {
        let is_structure = |tag: &str| is_heading(tag) || matches!(tag, "table" | "ul" | "ol" | "pre" | "blockquote");
        self.dom.nodes[cell].bytes <= MAX_VALUE_BYTES && !self.dom.has_descendant(cell, is_structure)
    }

    fn is_value_row(&self, row: usize) -> bool {
        let cells = self.list_filled_cells(row);
        cells.len() > 1 && cells.iter().all(|&cell| self.is_value_cell(cell))
    }

    /// Keeps a label on the line of its value in a layout table, as in a receipt.
    fn write_joined_row(&mut self, row: usize) {
        self.break_line(2);
        for (position, cell) in self.list_filled_cells(row).into_iter().enumerate() {
            if position > 0 {
                self.has_pending_space = true;
                self.emit("|");
            }
            self.with_single_line(|writer| writer.write_node(cell));
        }
        self.break_line(2);
    }
}
