//! A parsed element as the `selectors` crate sees it, with a count of the work that matching does.

use std::cell::Cell;

use ego_tree::NodeRef;
use html5ever::{Namespace, ns};
use scraper::selector::{CssLocalName, CssString};
use scraper::{ElementRef, Node};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::{Element, OpaqueElement};

use super::super::tags::get_attribute;
use super::selector::{PageSelectors, PseudoClass, PseudoElement};

/// Scanning this many bytes of an attribute value counts as one step.
const BYTES_PER_STEP: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct MatchedElement<'a> {
    pub element: ElementRef<'a>,
    /// At zero the element has no relatives, which ends any match in progress.
    pub remaining_steps: &'a Cell<usize>,
}

impl<'a> MatchedElement<'a> {
    /// Returns whether any steps remain.
    pub fn consume_steps(&self, step_count: usize) -> bool {
        self.remaining_steps.update(|remaining| remaining.saturating_sub(step_count));
        self.remaining_steps.get() > 0
    }

    fn find_element(&self, nodes: impl Iterator<Item = NodeRef<'a, Node>>) -> Option<Self> {
        let element = nodes.take_while(|_| self.consume_steps(1)).find_map(ElementRef::wrap)?;
        Some(Self { element, ..*self })
    }

    fn read_attribute(&self, name: &str) -> Option<&'a str> {
        let element = self.element.value();
        let value = get_attribute(element, name);
        let step_count = 1 + element.attrs.len() / 8 + value.map_or(0, str::len) / BYTES_PER_STEP;
        if self.consume_steps(step_count) { value } else { None }
    }
}

impl Element for MatchedElement<'_> {
    type Impl = PageSelectors;

    fn opaque(&self) -> OpaqueElement {
        self.element.opaque()
    }

    fn parent_element(&self) -> Option<Self> {
        self.find_element(self.element.parent().into_iter())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.find_element(self.element.prev_siblings())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.find_element(self.element.next_siblings())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.find_element(self.element.children())
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.element.value().name.ns == ns!(html)
    }

    fn has_local_name(&self, name: &CssLocalName) -> bool {
        self.consume_steps(1) && self.element.has_local_name(name)
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.element.has_namespace(namespace)
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.is_same_type(&other.element)
    }

    fn attr_matches(
        &self,
        _namespace: &NamespaceConstraint<&Namespace>,
        name: &CssLocalName,
        operation: &AttrSelectorOperation<&CssString>,
    ) -> bool {
        self.read_attribute(&name.0).is_some_and(|value| operation.eval_str(value))
    }

    fn has_id(&self, id: &CssLocalName, case: CaseSensitivity) -> bool {
        self.read_attribute("id").is_some_and(|value| case.eq(value.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, name: &CssLocalName, case: CaseSensitivity) -> bool {
        let classes = self.read_attribute("class").unwrap_or_default();
        classes.split_ascii_whitespace().any(|class| case.eq(class.as_bytes(), name.0.as_bytes()))
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, _context: &mut MatchingContext<PageSelectors>) -> bool {
        self.consume_steps(1);
        match class {
            PseudoClass::Always => true,
            PseudoClass::Never => false,
            PseudoClass::HasAttribute(name) => self.read_attribute(name).is_some(),
            PseudoClass::Language(requested) => {
                let mut lineage = std::iter::successors(Some(*self), Self::parent_element);
                let language = lineage.find_map(|element| element.read_attribute("lang")).unwrap_or_default();
                let primary_subtag = language.split('-').next().unwrap_or_default();
                language.eq_ignore_ascii_case(requested) || primary_subtag.eq_ignore_ascii_case(requested)
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.element.children().all(|child| self.consume_steps(1) && child.value().is_comment())
    }

    fn is_root(&self) -> bool {
        self.element.is_root()
    }

    fn is_link(&self) -> bool {
        self.element.value().name() == "a" && self.read_attribute("href").is_some()
    }

    // A parsed page has no shadow trees, pseudo-elements or custom states.

    fn match_pseudo_element(&self, _element: &PseudoElement, _context: &mut MatchingContext<PageSelectors>) -> bool {
        false
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _name: &CssLocalName) -> bool {
        false
    }

    fn imported_part(&self, _name: &CssLocalName) -> Option<CssLocalName> {
        None
    }

    fn is_part(&self, _name: &CssLocalName) -> bool {
        false
    }

    fn apply_selector_flags(&self, _flags: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _filter: &mut BloomFilter) -> bool {
        false
    }
}
