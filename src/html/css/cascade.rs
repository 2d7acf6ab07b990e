//! Computes the visibility of each element during a traversal in document order.

use std::cell::Cell;

use foldhash::HashMap;
use html5ever::tree_builder::QuirksMode;
use scraper::node::Element;
use scraper::{ElementRef, Html};
use selectors::parser::Component;

use super::super::error::{HtmlError, Result};
use super::super::limits::Limits;
use super::super::tags::get_attribute;
use super::declarations::{Declarations, Effect, PROPERTY_COUNT, Property};
use super::element::MatchedElement;
use super::matcher::Matcher;
use super::selector::Selector;
use super::sheet::{Rule, parse_rules};

/// The limit on the work of selector matching for one page. A step is one test of one element, or one move to another.
const MAX_MATCH_STEPS: usize = 50_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ComputedStyle {
    /// Neither the element nor its descendants are rendered.
    pub is_removed: bool,
    /// `visibility: hidden`, which a descendant can reset.
    pub is_invisible: bool,
    /// `font-size: 0`, which a descendant can reset.
    pub has_zero_font_size: bool,
}

impl ComputedStyle {
    pub fn hides_text(self) -> bool {
        self.is_removed || self.is_invisible || self.has_zero_font_size
    }
}

/// The rules whose rightmost compound selector requires one key.
#[derive(Default)]
struct Bucket {
    hiding_rules: Vec<usize>,
    /// These matter only for an element that would otherwise be hidden.
    other_rules: Vec<usize>,
    /// How many of the open elements have this key.
    ancestor_count: usize,
}

/// Rules are indexed by key, which is an id, class, attribute name or tag that the selector requires. An element is
/// matched only against the rules of its own keys, and only if its ancestors have the keys that those rules require.
pub struct Cascade {
    rules: Vec<Rule>,
    /// For each rule, the buckets of the keys that must occur on an ancestor.
    ancestor_buckets: Vec<Vec<usize>>,
    /// Bucket 0 holds the rules that require no key.
    buckets: Vec<Bucket>,
    buckets_by_key: HashMap<String, usize>,
    /// The buckets of each open element.
    open_elements: Vec<Vec<usize>>,
    matcher: Matcher,
    remaining_steps: Cell<usize>,
}

/// Importance, whether the declaration is inline, layer rank, specificity and source order. The greatest wins.
type Precedence = (bool, bool, usize, u32, usize);

#[derive(Default)]
struct Winners([Option<(Precedence, Effect)>; PROPERTY_COUNT]);

impl Winners {
    /// `rule` is the rule and its index, or `None` for a `style` attribute.
    fn add(&mut self, declarations: Declarations, rule: Option<(&Rule, usize)>) {
        for (winner, declaration) in self.0.iter_mut().zip(declarations.0) {
            let Some(declaration) = declaration else { continue };
            let precedence = match rule {
                None => (declaration.is_important, true, 0, 0, 0),
                Some((rule, index)) => {
                    // `!important` reverses the order of layers.
                    let layer = if declaration.is_important { usize::MAX - rule.layer } else { rule.layer };
                    (declaration.is_important, false, layer, rule.selector.specificity(), index)
                }
            };
            if winner.is_none_or(|(best, _)| precedence > best) {
                *winner = Some((precedence, declaration.effect));
            }
        }
    }

    fn compute_style(&self, parent: ComputedStyle) -> ComputedStyle {
        let is_hidden = |property: Property, inherited: bool| match self.0[property as usize] {
            Some((_, Effect::Hide)) => true,
            Some((_, Effect::Show)) => false,
            Some((_, Effect::Inherit)) | None => inherited,
        };
        ComputedStyle {
            is_removed: is_hidden(Property::Display, false) || is_hidden(Property::ContentVisibility, false),
            is_invisible: is_hidden(Property::Visibility, parent.is_invisible),
            has_zero_font_size: is_hidden(Property::FontSize, parent.has_zero_font_size),
        }
    }
}

impl Cascade {
    /// Each sheet is the text of a `<style>` and its `media` attribute.
    pub fn new(document: &Html, sheets: &[(&str, &str)], limits: &Limits) -> Result<Self> {
        let mut cascade = Self {
            rules: Vec::new(),
            ancestor_buckets: Vec::new(),
            buckets: vec![Bucket::default()],
            buckets_by_key: HashMap::default(),
            open_elements: Vec::new(),
            matcher: Matcher::new(document.quirks_mode == QuirksMode::Quirks),
            remaining_steps: Cell::new(MAX_MATCH_STEPS),
        };
        for rule in parse_rules(sheets, limits)? {
            cascade.add_rule(rule);
        }
        Ok(cascade)
    }

    fn add_rule(&mut self, rule: Rule) {
        let (mut subject_keys, mut ancestor_keys) = (Vec::new(), Vec::new());
        collect_keys(&rule.selector, false, &mut subject_keys, &mut ancestor_keys);
        let selectivity = |key: &&String| "<[.#".find(&key[..1]);
        let bucket_index = subject_keys.iter().max_by_key(selectivity).map_or(0, |key| self.intern_key(key));
        let bucket = &mut self.buckets[bucket_index];
        let rule_indices =
            if rule.declarations.can_hide() { &mut bucket.hiding_rules } else { &mut bucket.other_rules };
        rule_indices.push(self.rules.len());
        let ancestor_buckets = ancestor_keys.iter().take(4).map(|key| self.intern_key(key)).collect();
        self.ancestor_buckets.push(ancestor_buckets);
        self.rules.push(rule);
    }

    fn intern_key(&mut self, key: &str) -> usize {
        *self.buckets_by_key.entry(key.to_ascii_lowercase()).or_insert_with(|| {
            self.buckets.push(Bucket::default());
            self.buckets.len() - 1
        })
    }

    fn find_buckets(&self, element: &Element) -> Vec<usize> {
        let (mut buckets, mut key) = (Vec::new(), String::new());
        if self.rules.is_empty() {
            return buckets;
        }
        let mut look_up = |prefix: char, name: &str| {
            key.clear();
            key.push(prefix);
            key.push_str(name);
            key.make_ascii_lowercase();
            buckets.extend(self.buckets_by_key.get(&key));
        };
        look_up('<', element.name());
        for (name, value) in element.attrs() {
            look_up('[', name);
            match name {
                "id" => look_up('#', value),
                "class" => value.split_ascii_whitespace().for_each(|class| look_up('.', class)),
                _ => {}
            }
        }
        buckets.push(0);
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }

    /// Computes the style of `element`. Each call must be paired with [`Self::leave`] after the element's descendants.
    pub fn enter(&mut self, element: ElementRef, mut parent: ComputedStyle) -> Result<ComputedStyle> {
        // The user agent's style sheet gives these a font size of their own.
        let tag = element.value().name();
        if tag == "button" || (tag == "font" && get_attribute(element.value(), "size").is_some()) {
            parent.has_zero_font_size = false;
        }
        let buckets = self.find_buckets(element.value());
        let mut winners = Winners::default();
        if let Some(style) = get_attribute(element.value(), "style") {
            winners.add(Declarations::from_attribute(style), None);
        }
        self.apply_rules(element, &buckets, |bucket| &bucket.hiding_rules, &mut winners)?;
        if winners.compute_style(parent).hides_text() {
            self.apply_rules(element, &buckets, |bucket| &bucket.other_rules, &mut winners)?;
        }
        for &bucket in &buckets {
            self.buckets[bucket].ancestor_count += 1;
        }
        self.open_elements.push(buckets);
        Ok(winners.compute_style(parent))
    }

    pub fn leave(&mut self) {
        for bucket in self.open_elements.pop().unwrap_or_default() {
            self.buckets[bucket].ancestor_count -= 1;
        }
    }

    fn apply_rules(
        &mut self,
        element: ElementRef,
        buckets: &[usize],
        select_rules: fn(&Bucket) -> &Vec<usize>,
        winners: &mut Winners,
    ) -> Result<()> {
        let element = MatchedElement { element, remaining_steps: &self.remaining_steps };
        for &index in buckets.iter().flat_map(|&bucket| select_rules(&self.buckets[bucket])) {
            let rule = &self.rules[index];
            let can_match = self.ancestor_buckets[index].iter().all(|&key| self.buckets[key].ancestor_count > 0);
            if can_match && self.matcher.is_match(&rule.selector, element) {
                winners.add(rule.declarations, Some((rule, index)));
            }
            if !element.consume_steps(if can_match { rule.selector.len() } else { 1 }) {
                return Err(HtmlError::TooManyMatchSteps { max_count: MAX_MATCH_STEPS });
            }
        }
        Ok(())
    }
}

/// Collects the keys that `selector` requires of the matched element and of its ancestors. `is_on_ancestor` is true if
/// `selector` itself applies to an ancestor.
fn collect_keys(selector: &Selector, is_on_ancestor: bool, subject: &mut Vec<String>, ancestors: &mut Vec<String>) {
    // `None` within the compound selector of a sibling, whose keys are of no use.
    let mut is_ancestor = Some(is_on_ancestor);
    for component in selector.iter_raw_match_order() {
        if let Some(combinator) = component.as_combinator() {
            is_ancestor = combinator.is_ancestor().then_some(true);
        }
        let Some(is_ancestor) = is_ancestor else { continue };
        let key = match component {
            Component::ID(id) => format!("#{}", id.0),
            Component::Class(class) => format!(".{}", class.0),
            Component::LocalName(name) => format!("<{}", name.name.0),
            Component::AttributeInNoNamespace { local_name, .. }
            | Component::AttributeInNoNamespaceExists { local_name, .. } => format!("[{}", local_name.0),
            Component::Is(list) | Component::Where(list) if list.len() == 1 => {
                collect_keys(&list.slice()[0], is_ancestor, subject, ancestors);
                continue;
            }
            _ => continue,
        };
        if is_ancestor { ancestors.push(key) } else { subject.push(key) }
    }
}
