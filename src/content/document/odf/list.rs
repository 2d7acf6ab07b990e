//! Numbers list items and headings.

use super::reader::OdfReader;
use crate::content::document::error::Result;
use crate::content::document::markdown::TextStyle;
use crate::content::document::markup::block::{BULLET, Block};
use crate::content::document::markup::list::{LEVEL_COUNT, ListCounters, ListMarker};
use crate::content::document::xml_tree::Element;

#[derive(Clone, Copy)]
struct ListPosition<'a> {
    counters_index: usize,
    style_name: Option<&'a str>,
    depth: usize,
}

impl<'a> OdfReader<'a> {
    /// `list` is an outermost `text:list`, or a `text:numbered-paragraph`.
    pub fn read_list(&mut self, list: Element<'a>, style: TextStyle, blocks: &mut Vec<Block>) -> Result<()> {
        let style_name = list.get_attribute("style-name");
        let continued_index = match list.get_attribute("continue-list").or(list.get_attribute("list-id")) {
            Some(id) => self.list_indices_by_id.get(id),
            None if list.get_flag("continue-numbering") == Some(true) => {
                self.latest_list_indices_by_style.get(&style_name)
            }
            None => None,
        };
        let counters_index = continued_index.copied().unwrap_or(self.list_counters.len());
        if counters_index == self.list_counters.len() {
            self.list_counters.push(ListCounters::default());
        }
        self.latest_list_indices_by_style.insert(style_name, counters_index);
        let id = list.get_attribute("list-id").or(list.get_attribute("id"));
        self.list_indices_by_id.extend(id.map(|id| (id, counters_index)));
        if list.name() == "list" {
            return self.read_items(list, ListPosition { counters_index, style_name, depth: 0 }, style, blocks);
        }
        let depth = list.parse_attribute::<usize>("level").unwrap_or(1).saturating_sub(1);
        self.read_item(list, ListPosition { counters_index, style_name, depth }, style, blocks)
    }

    fn read_items(
        &mut self,
        list: Element<'a>,
        position: ListPosition<'a>,
        style: TextStyle,
        blocks: &mut Vec<Block>,
    ) -> Result<()> {
        for item in list.children() {
            self.read_item(item, position, style, blocks)?;
        }
        Ok(())
    }

    /// Only a paragraph at the start of an item has a number.
    fn read_item(
        &mut self,
        item: Element<'a>,
        position: ListPosition<'a>,
        style: TextStyle,
        blocks: &mut Vec<Block>,
    ) -> Result<()> {
        let mut is_numbered = item.name() != "list-header";
        for child in item.children() {
            match child.name() {
                "list" => {
                    let style_name = child.get_attribute("style-name").or(position.style_name);
                    let inner_position = ListPosition { style_name, depth: position.depth + 1, ..position };
                    self.read_items(child, inner_position, style, blocks)?;
                }
                "p" | "h" => {
                    // A slide shows no number for an empty paragraph.
                    is_numbered &= !self.is_on_slide || child.contents().next().is_some();
                    let marker = is_numbered.then(|| self.count_item(item, child, position));
                    blocks.extend(self.read_paragraph(child, style, marker)?);
                }
                _ => {
                    self.read_block(child, style, blocks)?;
                    continue;
                }
            }
            is_numbered = false;
        }
        Ok(())
    }

    fn count_item(&mut self, item: Element<'a>, paragraph: Element<'a>, position: ListPosition<'a>) -> ListMarker {
        let style_name = item.get_attribute("style-override").or(position.style_name);
        let style_name = style_name.or_else(|| self.styles.resolve_style("paragraph", paragraph).list_style_name);
        let Some(levels) = self.styles.find_list_levels(style_name) else {
            return ListMarker { depth: position.depth.min(LEVEL_COUNT), text: BULLET.into() };
        };
        let counters = match style_name == self.styles.outline_style_name {
            true => &mut self.heading_counters,
            false => &mut self.list_counters[position.counters_index],
        };
        counters.count_item(levels, position.depth, item.parse_attribute("start-value"))
    }

    /// Numbers a heading outside a list by the outline style.
    pub fn count_heading(&mut self, heading: Element<'a>) -> Option<ListMarker> {
        let list_style_name = self.styles.resolve_style("paragraph", heading).list_style_name;
        let has_other_list_style = list_style_name.is_some() && list_style_name != self.styles.outline_style_name;
        if has_other_list_style || heading.get_flag("is-list-header") == Some(true) {
            return None;
        }
        let levels = &self.styles.outline_levels;
        let depth = heading.parse_attribute::<usize>("outline-level").unwrap_or(1).clamp(1, LEVEL_COUNT) - 1;
        let restarts = heading.get_flag("restart-numbering") == Some(true);
        let restart_number = heading.parse_attribute("start-value").or(restarts.then_some(levels[depth].start));
        Some(self.heading_counters.count_item(levels, depth, restart_number))
    }
}
