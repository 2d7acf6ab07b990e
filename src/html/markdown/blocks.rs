//! Writes lists, quotations and tables.

use super::super::table;
use super::Writer;

impl Writer<'_> {
    pub(super) fn write_list(&mut self, index: usize) {
        let (node, newline_count) = (&self.dom.nodes[index], if self.list_depth > 0 { 1 } else { 2 });
        let dom = self.dom;
        let parse_number = |other: usize, name| Some(i64::from(dom.nodes[other].attribute(name)?.parse::<i32>().ok()?));
        let item_count = self.dom.children(index).filter(|&child| self.dom.nodes[child].tag == "li").count() as i64;
        let (first, step) = if node.attribute("reversed").is_some() { (item_count, -1) } else { (1, 1) };
        let mut number = parse_number(index, "start").unwrap_or(first);
        self.break_line(newline_count);
        for child in self.dom.children(index) {
            if self.dom.nodes[child].tag == "li" && node.tag == "ol" {
                number = parse_number(child, "value").unwrap_or(number);
                self.write_item(child, &format!("{number}. "));
                number += step;
            } else {
                self.write_node(child);
            }
        }
        self.break_line(newline_count);
    }

    pub(super) fn write_item(&mut self, index: usize, marker: &str) {
        self.list_depth += 1;
        self.write_indented(index, marker, &" ".repeat(marker.len()), 1);
        self.list_depth -= 1;
    }

    /// Starts the first line with `first_prefix` and the others with `next_prefix`.
    pub(super) fn write_indented(&mut self, index: usize, first_prefix: &str, next_prefix: &str, newline_count: usize) {
        if self.dom.nodes[index].bytes == 0 {
            return self.write_children(index);
        }
        self.break_line(newline_count);
        self.emit(first_prefix);
        let outer = self.indent.len();
        self.indent.push_str(next_prefix);
        self.line_start = self.output.len();
        self.write_children(index);
        self.indent.truncate(outer);
        (self.pending_newline_count, self.line_start) = (newline_count, 0);
    }

    /// A cell with no text often says yes or no with a picture.
    fn write_cell(&mut self, index: usize) {
        if self.dom.nodes[index].bytes > 0 || self.dom.has_descendant(index, |tag| tag == "iframe") {
            return self.write_children(index);
        }
        for image in self.dom.descendants(index).filter(|&other| self.dom.nodes[other].tag == "img") {
            if !self.is_pixel(image)
                && let Some(alt) = self.read_label(image, "alt")
            {
                self.has_pending_space = true;
                self.write_text(&alt);
            }
        }
    }

    pub(super) fn write_table(&mut self, index: usize, rows: &[table::Row]) {
        self.dom
            .children(index)
            .filter(|&child| self.dom.nodes[child].tag == "caption")
            .for_each(|caption| self.write_node(caption));
        self.break_line(2);
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut is_first_row = true;
        for row in rows {
            if let Some(cell) = table::find_heading_cell(self.dom, row) {
                self.write_node(cell);
                self.break_line(2);
                is_first_row = true;
                continue;
            }
            self.emit("|");
            for column in 0..width {
                let mut writer = Writer::new(self.dom, self.base_url, self.mode, self.limits, self.progress, true);
                if let Some(&Some(cell)) = row.get(column) {
                    writer.write_cell(cell);
                }
                self.emit(&format!(" {} |", writer.output.replace('|', "\\|")));
            }
            self.break_line(1);
            if std::mem::take(&mut is_first_row) {
                self.emit(&format!("|{}", " --- |".repeat(width)));
                self.break_line(1);
            }
        }
        self.break_line(2);
    }
}
