//! Block-level content: paragraphs, headings, sections and tables.

use super::frame::is_shape;
use super::inline::Format;
use super::reader::OdfReader;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::Block;
use crate::content::document::markup::list::ListMarker;
use crate::content::document::markup::paragraph::Paragraph;
use crate::content::document::markup::table::{Cell, MAX_COLUMN_SPAN, Row, build_table};
use crate::content::document::xml_tree::Element;

impl<'a> OdfReader<'a> {
    pub fn read_blocks(&mut self, parent: Element<'a>, style: TextStyle) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for child in parent.children() {
            self.read_block(child, style, &mut blocks)?;
        }
        Ok(blocks)
    }

    pub fn read_block(&mut self, element: Element<'a>, style: TextStyle, blocks: &mut Vec<Block>) -> Result<()> {
        match element.name() {
            "p" => blocks.extend(self.read_paragraph(element, style, None)?),
            "h" => {
                let marker = self.count_heading(element);
                blocks.extend(self.read_paragraph(element, style, marker)?);
            }
            "list" | "numbered-paragraph" => self.read_list(element, style, blocks)?,
            "table" => blocks.extend(self.read_table(element, style)?),
            "tracked-changes" | "forms" => {}
            name if is_shape(name) || name.starts_with("change") || name == "annotation" => {
                let mut paragraph = Paragraph::default();
                self.read_inline(element, style.into(), &mut paragraph)?;
                blocks.extend(self.context.finish_paragraph(paragraph, None, None)?);
            }
            _ => {
                let is_hidden =
                    element.get_attribute("display") == Some("none") || element.get_flag("is-hidden") == Some(true);
                blocks
                    .extend(self.read_blocks(element, TextStyle { is_hidden: is_hidden || style.is_hidden, ..style })?);
            }
        }
        Ok(())
    }

    pub fn read_paragraph(
        &mut self,
        element: Element<'a>,
        outer_style: TextStyle,
        marker: Option<ListMarker>,
    ) -> Result<Vec<Block>> {
        let style = self.styles.resolve_style("paragraph", element);
        let mut text_style = style.apply_to(outer_style);
        let mut conditions = element.find_children("hidden-paragraph");
        text_style.is_hidden |= conditions.any(|condition| condition.get_flag("is-hidden") == Some(true));
        let mut paragraph = Paragraph::default();
        let format = Format { style: text_style, font: style.font.unwrap_or_default() };
        self.read_inlines(element, format, &mut paragraph)?;
        let heading_level = match element.name() {
            "h" => element.parse_attribute("outline-level").or(style.outline_level).or(Some(1)),
            _ => style.outline_level.filter(|&level| level > 0),
        };
        self.context.finish_paragraph(paragraph, heading_level, marker)
    }

    pub fn read_table(&mut self, table: Element<'a>, style: TextStyle) -> Result<Vec<Block>> {
        let mut rows = Vec::new();
        self.read_rows(table, style, &mut rows, &mut Vec::new())?;
        build_table(rows, &mut self.context)
    }

    /// `span_ends` has, for each column, the index of the first row that no cell from above covers.
    fn read_rows(
        &mut self,
        parent: Element<'a>,
        style: TextStyle,
        rows: &mut Vec<Row>,
        span_ends: &mut Vec<usize>,
    ) -> Result<()> {
        for child in parent.children() {
            if child.name() == "table-row" {
                let cells = self.read_cells(child, style, rows.len(), span_ends)?;
                rows.push(Row { cells, repeat_count: child.parse_attribute("number-rows-repeated").unwrap_or(1) });
            } else {
                self.read_rows(child, style, rows, span_ends)?;
            }
        }
        Ok(())
    }

    /// Every row has a cell for each column. The text of a cell that another one covers is not shown.
    fn read_cells(
        &mut self,
        row: Element<'a>,
        style: TextStyle,
        row_index: usize,
        span_ends: &mut Vec<usize>,
    ) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut column_index = 0;
        for element in row.children().filter(|child| child.name().ends_with("table-cell")) {
            let is_covered = element.name() == "covered-table-cell";
            let blocks = self.read_blocks(element, TextStyle { is_hidden: style.is_hidden || is_covered, ..style })?;
            let repeat_count =
                element.parse_attribute("number-columns-repeated").unwrap_or(1).clamp(1, MAX_COLUMN_SPAN);
            let is_merged_upward = is_covered && span_ends.get(column_index).is_some_and(|&end| row_index < end);
            if let Some(row_span @ 2..) = element.parse_attribute::<usize>("number-rows-spanned")
                && column_index < MAX_COLUMN_SPAN
            {
                span_ends.resize(span_ends.len().max(column_index + 1), 0);
                span_ends[column_index] = row_index.saturating_add(row_span);
            }
            column_index += repeat_count;
            cells.push(Cell { repeat_count, is_merged_upward, ..Cell::new(blocks) });
        }
        Ok(cells)
    }
}
