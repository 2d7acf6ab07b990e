//! Moves the text of each tab to the panel that it opens, since Markdown shows all panels one after another.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::dom::Dom;
use super::hidden::is_marked_hidden;
use super::tags::is_heading;

/// A longer tab is a part of the text, and stays where it is.
const MAX_LABEL_BYTES: usize = 100;

/// Fills `dom.tab_labels` and drops the tabs that it took.
pub fn label_tab_panels(dom: &mut Dom) {
    let pairs = pair_tabs_with_panels(dom);
    if pairs.is_empty() {
        return;
    }
    for (tab, panel) in pairs {
        dom.tab_labels.insert(panel, dom.collect_text(tab));
        dom.nodes[tab].is_dropped = true;
    }
    dom.update_totals();
}

/// The indexes of each tab and its panel. A panel gets the tab that `aria-controls` or `aria-labelledby` links it
/// with, or else the next unused tab of the preceding tab list.
fn pair_tabs_with_panels(dom: &Dom) -> Vec<(usize, usize)> {
    let (mut tabs_by_id, mut tabs_by_panel_id) = (HashMap::default(), HashMap::default());
    let mut tab_lists: Vec<VecDeque<usize>> = Vec::new();
    let mut pairs = Vec::new();
    let mut index = 1;
    while let Some(node) = dom.nodes.get(index) {
        if !node.is_panel && node.element.is_some_and(is_marked_hidden) {
            index = node.end;
            continue;
        }
        match node.attribute("role") {
            Some("tablist") => tab_lists.push(VecDeque::new()),
            Some("tab") if (1..=MAX_LABEL_BYTES).contains(&node.bytes) => {
                tabs_by_id.extend(node.attribute("id").map(|id| (id, index)));
                if let Some(panel_id) = node.attribute("aria-controls") {
                    tabs_by_panel_id.insert(panel_id, index);
                } else if let Some(tab_list) = tab_lists.last_mut() {
                    tab_list.push_back(index);
                }
            }
            Some("tabpanel") => {
                while tab_lists.pop_if(|tab_list| tab_list.is_empty()).is_some() {}
                let next_tab = tab_lists.last_mut().and_then(VecDeque::pop_front);
                let controlling_tab = node.attribute("id").and_then(|id| tabs_by_panel_id.remove(id));
                let labelling_tab = node.attribute("aria-labelledby").and_then(|id| tabs_by_id.remove(id));
                // The tabs of an accordion are headings that directly precede their panels already.
                if let Some(tab) = controlling_tab.or(labelling_tab).or(next_tab)
                    && dom.nodes[tab].end <= index
                    && !is_heading_tab(dom, tab)
                {
                    pairs.push((tab, index));
                }
            }
            _ => {}
        }
        index += 1;
    }
    pairs
}

fn is_heading_tab(dom: &Dom, tab: usize) -> bool {
    let (node, parent) = (&dom.nodes[tab], &dom.nodes[dom.nodes[tab].parent]);
    is_heading(node.tag) || is_heading(parent.tag) || dom.has_descendant(tab, is_heading)
}
