//! Matches one selector against one element.

use foldhash::HashMap;
use selectors::matching::{
    CompoundSelectorMatchingResult, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags,
    QuirksMode, SelectorCaches, matches_compound_selector_from, matches_selector,
};
use selectors::parser::{Combinator, SelectorKey};
use selectors::{Element, OpaqueElement};

use super::element::MatchedElement;
use super::selector::{PageSelectors, Selector};

/// The result of a shorter scan is cheaper to compute again than to store.
const MIN_CACHED_SCAN_LENGTH: usize = 32;

/// For a selector, a component offset and an element: whether a scan that starts at that element finds a match.
type ScanCache = HashMap<(SelectorKey, usize, OpaqueElement), bool>;

pub struct Matcher {
    quirks_mode: QuirksMode,
    caches: SelectorCaches,
    scans: ScanCache,
}

impl Matcher {
    pub fn new(is_quirks_mode: bool) -> Self {
        let quirks_mode = if is_quirks_mode { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        Self { quirks_mode, caches: SelectorCaches::default(), scans: ScanCache::default() }
    }

    /// `selector` must outlive the matcher, whose caches use its address as a key.
    pub fn is_match(&mut self, selector: &Selector, element: MatchedElement) -> bool {
        let context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            self.quirks_mode,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let mut search = Search { selector, context, scans: &mut self.scans };
        // The library scans all earlier siblings for `~` at each element, which is quadratic in a long list.
        if selector.iter_raw_match_order().any(|part| part.as_combinator() == Some(Combinator::LaterSibling)) {
            return search.matches_from(0, element);
        }
        matches_selector(selector, 0, None, &element, &mut search.context)
    }
}

/// Follows the combinators of one selector, and caches the long scans.
struct Search<'a> {
    selector: &'a Selector,
    context: MatchingContext<'a, PageSelectors>,
    scans: &'a mut ScanCache,
}

impl Search<'_> {
    /// Matches the part of the selector that starts at `offset`, counted in components from the right.
    fn matches_from(&mut self, offset: usize, element: MatchedElement) -> bool {
        let end = offset + self.selector.iter_from(offset).count();
        let parse_offset = self.selector.len() - end;
        let result = matches_compound_selector_from(self.selector, parse_offset, &mut self.context, &element);
        if matches!(result, CompoundSelectorMatchingResult::NotMatched) {
            return false;
        }
        if end == self.selector.len() {
            return true;
        }
        let combinator = self.selector.combinator_at_match_order(end);
        let advance = if combinator.is_sibling() { Element::prev_sibling_element } else { Element::parent_element };
        let Some(first) = advance(&element) else { return false };
        if matches!(combinator, Combinator::Child | Combinator::NextSibling) {
            return self.matches_from(end + 1, first);
        }
        self.scan(end + 1, first, advance)
    }

    fn scan<'e>(
        &mut self,
        offset: usize,
        first: MatchedElement<'e>,
        advance: fn(&MatchedElement<'e>) -> Option<MatchedElement<'e>>,
    ) -> bool {
        let selector_key = SelectorKey::new(self.selector);
        let (mut is_match, mut scan_length) = (false, 0);
        for candidate in std::iter::successors(Some(first), advance) {
            scan_length += 1;
            if let Some(&cached) = self.scans.get(&(selector_key, offset, candidate.opaque())) {
                is_match = cached;
                break;
            }
            if self.matches_from(offset, candidate) {
                is_match = true;
                break;
            }
        }
        if scan_length >= MIN_CACHED_SCAN_LENGTH {
            self.scans.insert((selector_key, offset, first.opaque()), is_match);
        }
        is_match
    }
}
