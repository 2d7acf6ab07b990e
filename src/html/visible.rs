//! Builds the [`Dom`] from the parts of a parsed document that a reader can see.

use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeRef};
use foldhash::{HashMap, HashSet};
use scraper::node::Element;
use scraper::{ElementRef, Html};

use super::css::{Cascade, ComputedStyle};
use super::dom::{Dom, Node, SPARSE_PAGE_BYTES};
use super::error::Result;
use super::hidden::{can_be_shown, get_controlled_id, is_code_variant, is_hidden, is_marked_hidden, is_named_panel};
use super::limits::Limits;
use super::metadata::Metadata;
use super::tags::{get_attribute, is_block, is_embed};

/// A deeper element is replaced by its content, which bounds the recursion of the code that reads the `Dom`.
const MAX_KEPT_DEPTH: usize = 150;
/// The deadline is checked once in this many traversal steps.
const DEADLINE_CHECK_INTERVAL: usize = 1024;

/// Some sites hide the whole page until a script has run. If a page has no visible `<h1>` and almost no text, the hidden
/// block that holds its first `<h1>` is therefore shown. If that `<h1>` is still hidden, the style sheets are ignored.
pub fn build_dom<'a>(document: &'a Html, metadata: &'a Metadata<'a>, limits: &Limits) -> Result<Dom<'a>> {
    let build = |style_sheets, forced_visible| {
        let cascade = Cascade::new(document, style_sheets, limits)?;
        DomBuilder::new(cascade, forced_visible).build(document, metadata, limits)
    };
    let (mut dom, hidden_root) = build(&metadata.style_sheets, None)?;
    if hidden_root.is_none() {
        return Ok(dom);
    }
    for style_sheets in [&metadata.style_sheets[..], &[]] {
        if is_blank(&dom) {
            drop(dom);
            (dom, _) = build(style_sheets, hidden_root)?;
        }
    }
    Ok(dom)
}

fn is_blank(dom: &Dom) -> bool {
    dom.nodes[0].bytes < SPARSE_PAGE_BYTES && !dom.nodes.iter().any(|node| node.tag == "h1" && !node.is_empty())
}

#[derive(Clone, Copy)]
struct OpenElement<'a> {
    id: NodeId,
    /// The index of its node, or that of its nearest kept ancestor if it is too deep.
    index: usize,
    style: ComputedStyle,
    /// The outermost block whose inherited style hides this element's text.
    invisible_root: Option<NodeId>,
    /// The id that the enclosing button or tab opens.
    controlled_id: Option<&'a str>,
    /// The enclosing `<button>`, unless that names what it opens.
    button: Option<NodeId>,
    is_marked_hidden: bool,
}

struct DomBuilder<'a> {
    cascade: Cascade,
    nodes: Vec<Node<'a>>,
    open_elements: Vec<OpenElement<'a>>,
    /// The element whose subtree is being skipped.
    skipped_root: Option<ElementRef<'a>>,
    /// The ids that are opened by a control with visible text.
    controlled_ids: HashSet<&'a str>,
    /// The `<button>` that holds the last visible text, if any does.
    last_button: Option<NodeId>,
    /// An element that counts as visible whatever its markup and style say.
    forced_visible: Option<NodeId>,
    /// The first hidden block that holds an `<h1>`.
    hidden_root: Option<NodeId>,
}

impl<'a> DomBuilder<'a> {
    fn new(cascade: Cascade, forced_visible: Option<NodeId>) -> Self {
        Self {
            cascade,
            nodes: vec![Node { tag: "div", ..Node::default() }],
            open_elements: Vec::new(),
            skipped_root: None,
            controlled_ids: HashSet::default(),
            last_button: None,
            forced_visible,
            hidden_root: None,
        }
    }

    /// Also returns `hidden_root`.
    fn build(
        mut self,
        document: &'a Html,
        metadata: &'a Metadata<'a>,
        limits: &Limits,
    ) -> Result<(Dom<'a>, Option<NodeId>)> {
        self.nodes.reserve_exact(document.tree.nodes().len());
        let root = OpenElement {
            id: document.tree.root().id(),
            index: 0,
            style: ComputedStyle::default(),
            invisible_root: None,
            controlled_id: None,
            button: None,
            is_marked_hidden: false,
        };
        for (step, edge) in document.tree.root().traverse().enumerate() {
            if step % DEADLINE_CHECK_INTERVAL == 0 {
                limits.check_deadline()?;
            }
            match edge {
                Edge::Open(node) => self.open_node(node, self.open_elements.last().copied().unwrap_or(root))?,
                Edge::Close(node) => self.close_node(node.id()),
            }
        }
        self.nodes[0].end = self.nodes.len();
        let mut dom = Dom { nodes: self.nodes, metadata, tab_labels: HashMap::default() };
        dom.update_totals();
        Ok((dom, self.hidden_root))
    }

    fn open_node(&mut self, node: NodeRef<'a, scraper::Node>, parent: OpenElement<'a>) -> Result<()> {
        let element = ElementRef::wrap(node);
        if let Some(skipped_root) = self.skipped_root {
            if element.is_some_and(|element| element.value().name() == "h1") && can_be_shown(skipped_root.value()) {
                self.hidden_root.get_or_insert(skipped_root.id());
            }
        } else if let Some(element) = element {
            self.open_element(element, parent)?;
        } else if let Some(text) = node.value().as_text() {
            self.add_text(text, parent);
        }
        Ok(())
    }

    fn add_text(&mut self, text: &'a str, parent: OpenElement<'a>) {
        // A space still separates the visible words on either side.
        let text = if parent.style.hides_text() { " " } else { text };
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
        if bytes > 0 && !parent.is_marked_hidden {
            self.controlled_ids.extend(parent.controlled_id);
            self.last_button = parent.button;
        }
        self.nodes.push(Node { text, bytes, parent: parent.index, end: self.nodes.len() + 1, ..Node::default() });
    }

    fn is_panel(&self, element: ElementRef) -> bool {
        let markup = element.value();
        can_be_shown(markup)
            && (is_named_panel(markup)
                || get_attribute(markup, "id").is_some_and(|id| self.controlled_ids.contains(id))
                || is_code_variant(element))
    }

    /// Whether it is a block that directly follows a visible button, and that only a style sheet can be hiding.
    fn is_opened_by_button(&self, element: ElementRef) -> bool {
        let Some(button) = self.last_button else { return false };
        let previous = element.prev_siblings().find(|sibling| sibling.value().is_element());
        previous.is_some_and(|previous| previous.id() == button)
            && can_be_shown(element.value())
            && get_attribute(element.value(), "style").is_none()
    }

    fn open_element(&mut self, element: ElementRef<'a>, parent: OpenElement<'a>) -> Result<()> {
        let (markup, tag) = (element.value(), element.value().name());
        let is_panel = self.is_panel(element);
        // Pages hide `<html>` and `<body>` only until a script has run.
        let is_forced = is_panel || matches!(tag, "html" | "body") || self.forced_visible == Some(element.id());
        if !is_forced && is_hidden(markup) {
            self.skipped_root = Some(element);
            return Ok(());
        }
        let mut style = self.cascade.enter(element, parent.style)?;
        if is_forced {
            style.is_removed = false;
            style.is_invisible &= parent.style.is_invisible;
            style.has_zero_font_size &= parent.style.has_zero_font_size;
        }
        style.is_removed &= !self.is_opened_by_button(element);
        if style.is_removed || (style.is_invisible && is_embed(tag)) {
            self.cascade.leave();
            self.skipped_root = Some(element);
            return Ok(());
        }
        let own_root = can_be_shown(markup).then(|| element.id());
        let invisible_root = if style.hides_text() { parent.invisible_root.or(own_root) } else { None };
        if tag == "h1" {
            self.hidden_root = self.hidden_root.or(invisible_root.filter(|&root| root != element.id()));
        }
        let index = self.push_element_node(markup, parent.index, is_panel);
        // The content of a frame is fallback markup, which browsers do not render.
        style.is_invisible |= tag == "iframe";
        let controlled_id = get_controlled_id(markup).or(parent.controlled_id);
        self.open_elements.push(OpenElement {
            id: element.id(),
            index,
            style,
            invisible_root,
            controlled_id,
            button: if tag == "button" && controlled_id.is_none() { Some(element.id()) } else { parent.button },
            is_marked_hidden: parent.is_marked_hidden || (!is_panel && is_marked_hidden(markup)),
        });
        Ok(())
    }

    /// Returns the index that the element's children get as their parent. Past `MAX_KEPT_DEPTH` that is `parent_index`,
    /// and a block leaves only a line break.
    fn push_element_node(&mut self, markup: &'a Element, parent_index: usize, is_panel: bool) -> usize {
        let (tag, index) = (markup.name(), self.nodes.len());
        let leaf = Node { parent: parent_index, end: index + 1, ..Node::default() };
        if self.open_elements.len() < MAX_KEPT_DEPTH {
            self.nodes.push(Node { element: Some(markup), tag, is_panel, ..leaf });
            return index;
        }
        if is_block(tag) {
            self.nodes.push(Node { tag: "br", ..leaf });
        }
        parent_index
    }

    fn close_node(&mut self, id: NodeId) {
        self.skipped_root.take_if(|skipped_root| skipped_root.id() == id);
        if let Some(closed) = self.open_elements.pop_if(|open| open.id == id) {
            self.nodes[closed.index].end = self.nodes.len();
            self.cascade.leave();
        }
    }
}
