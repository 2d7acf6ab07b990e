//! Parses style sheets into the flat list of rules that can hide or show text on a desktop screen.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, match_ignore_ascii_case,
};
use foldhash::HashMap;
use selectors::parser::ParseRelative;

use super::super::error::{HtmlError, Result};
use super::super::limits::Limits;
use super::conditions::{evaluate_supports, matches_media_list};
use super::declarations::{Declarations, ParseResult};
use super::selector::{PageSelectors, Selector, SelectorList};

/// A longer selector, with `&` expanded, is ignored. This bounds the recursion and the work of one match.
const MAX_SELECTOR_BYTES: usize = 4096;

pub struct Rule {
    pub selector: Selector,
    pub declarations: Declarations,
    /// The index of its cascade layer while parsing, and then the rank of that layer. A higher rank wins.
    pub layer: usize,
}

/// Returns the rules in source order. Each sheet is the text of a `<style>` and its `media` attribute.
pub fn parse_rules(sheets: &[(&str, &str)], limits: &Limits) -> Result<Vec<Rule>> {
    let mut parser = SheetParser { layer_parents: vec![0], max_bytes: limits.max_selector_bytes, ..Default::default() };
    for &(text, media) in sheets {
        limits.check_deadline()?;
        if matches_media_list(&mut Parser::new(media)) {
            let text = text.trim_start().trim_start_matches("<![CDATA[");
            // CSS ignores an invalid rule and continues with the next.
            StyleSheetParser::new(&mut Parser::new(text), &mut parser).for_each(drop);
        }
    }
    if parser.is_over_limit() {
        return Err(HtmlError::SelectorsTooLarge { max_bytes: limits.max_selector_bytes });
    }
    let ranks = rank_layers(&parser.layer_parents);
    for rule in &mut parser.rules {
        rule.layer = ranks[rule.layer];
    }
    Ok(parser.rules)
}

/// Numbers the layers in post-order: a layer outranks its sublayers and its earlier siblings.
fn rank_layers(parents: &[usize]) -> Vec<usize> {
    let mut subtree_sizes = vec![1; parents.len()];
    for layer in (1..parents.len()).rev() {
        subtree_sizes[parents[layer]] += subtree_sizes[layer];
    }
    let mut next_ranks = vec![0; parents.len()];
    for layer in 1..parents.len() {
        next_ranks[layer] = next_ranks[parents[layer]];
        next_ranks[parents[layer]] += subtree_sizes[layer];
    }
    next_ranks
}

#[derive(Default)]
struct SheetParser<'i> {
    rules: Vec<Rule>,
    /// The style rules around the current position, outermost first.
    open_rules: Vec<OpenRule<'i>>,
    /// The declarations since the start of the innermost block, or since its last nested rule.
    pending_declarations: Declarations,
    current_layer: usize,
    /// The parent of each layer, in order of first mention. Layer 0 holds the rules outside any `@layer`.
    layer_parents: Vec<usize>,
    layers_by_name: HashMap<(usize, CowRcStr<'i>), usize>,
    /// The size of the selectors and layer names that were kept, and its limit.
    used_bytes: usize,
    max_bytes: usize,
}

/// Most rules declare nothing of interest, so a selector list is parsed only on first use.
struct OpenRule<'i> {
    source: &'i str,
    selectors: Option<Vec<Selector>>,
    expanded_bytes: usize,
}

enum AtRulePrelude<'i> {
    /// An `@media` or `@supports` whose condition holds.
    Conditional,
    Layers(Vec<usize>),
    /// The selector list of the scoping root.
    Scope(&'i str),
}

fn consume_source<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}

impl<'i> SheetParser<'i> {
    /// The least that one selector or layer counts against `max_bytes`.
    const MIN_ITEM_BYTES: usize = 16;

    fn is_over_limit(&self) -> bool {
        self.used_bytes > self.max_bytes
    }

    fn parse_body(&mut self, input: &mut Parser<'i>) {
        RuleBodyParser::new(input, self).for_each(drop);
        self.flush_declarations();
    }

    fn parse_style_rule(&mut self, source: &'i str, input: &mut Parser<'i>) {
        self.open_rules.push(OpenRule { source, selectors: None, expanded_bytes: 0 });
        self.parse_body(input);
        self.open_rules.pop();
    }

    fn flush_declarations(&mut self) {
        let declarations = std::mem::take(&mut self.pending_declarations);
        if declarations.is_empty() || self.is_over_limit() {
            return;
        }
        for depth in 0..self.open_rules.len() {
            if self.open_rules[depth].selectors.is_none() {
                self.parse_selectors(depth);
            }
        }
        let Some(OpenRule { selectors: Some(selectors), .. }) = self.open_rules.last() else { return };
        self.used_bytes += selectors.len() * Self::MIN_ITEM_BYTES;
        let layer = self.current_layer;
        self.rules.extend(selectors.iter().map(|selector| Rule { selector: selector.clone(), declarations, layer }));
    }

    /// Parses the selector list of `open_rules[depth]`, whose parent's list must be parsed already.
    fn parse_selectors(&mut self, depth: usize) {
        let parent = self.open_rules[..depth].last();
        let parent_bytes = parent.map_or(0, |parent| parent.expanded_bytes);
        let (parent_selectors, relative) = match parent.and_then(|parent| parent.selectors.as_ref()) {
            None => (SelectorList::scope(), ParseRelative::No),
            Some(selectors) if selectors.is_empty() || parent_bytes > MAX_SELECTOR_BYTES => {
                self.open_rules[depth].selectors = Some(Vec::new());
                return;
            }
            Some(selectors) => (SelectorList::from_iter(selectors.iter().cloned()), ParseRelative::ForNesting),
        };
        let mut input = Parser::new(self.open_rules[depth].source);
        let (mut selectors, mut total_bytes) = (Vec::new(), 0);
        while !input.is_exhausted() && !self.is_over_limit() {
            let source: ParseResult<_> = input.parse_until_after(Delimiter::Comma, |input| Ok(consume_source(input)));
            let source = source.unwrap_or_default();
            let expanded_bytes = source.len() + parent_bytes * source.matches('&').count().max(1);
            if expanded_bytes <= MAX_SELECTOR_BYTES
                && let Ok(list) = SelectorList::parse(&PageSelectors, &mut Parser::new(source), relative)
                && let [selector] = list.slice()
                && !selector.has_pseudo_element()
            {
                selectors.push(selector.replace_parent_selector(&parent_selectors));
                total_bytes += expanded_bytes;
                self.used_bytes += source.len();
            }
        }
        self.open_rules[depth].selectors = Some(selectors);
        self.open_rules[depth].expanded_bytes = total_bytes;
    }

    fn add_layer(&mut self, parent: usize) -> ParseResult<usize> {
        self.used_bytes += Self::MIN_ITEM_BYTES;
        if self.is_over_limit() {
            return Err(ParseError::unexpected_token());
        }
        self.layer_parents.push(parent);
        Ok(self.layer_parents.len() - 1)
    }

    /// Parses a dotted layer name, and returns the index of that layer.
    fn parse_layer_name(&mut self, input: &mut Parser<'i>) -> ParseResult<usize> {
        let mut layer = self.current_layer;
        loop {
            let key = (layer, input.expect_ident_cloned()?);
            layer = match self.layers_by_name.get(&key) {
                Some(&known) => known,
                None => self.add_layer(layer)?,
            };
            self.layers_by_name.insert(key, layer);
            if input.try_parse(|input| input.expect_delim('.')).is_err() {
                return Ok(layer);
            }
        }
    }
}

impl<'i> QualifiedRuleParser<'i> for SheetParser<'i> {
    type Prelude = &'i str;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> ParseResult<&'i str> {
        Ok(consume_source(input))
    }

    fn parse_block(&mut self, source: &'i str, _start: &ParserState, input: &mut Parser<'i>) -> ParseResult<()> {
        self.flush_declarations();
        self.parse_style_rule(source, input);
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for SheetParser<'i> {
    type Prelude = AtRulePrelude<'i>;
    type AtRule = ();
    type Error = ();

    /// Fails for an at-rule that does not apply, which makes the parser skip its block.
    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> ParseResult<Self::Prelude> {
        let is_applied = match_ignore_ascii_case! { &name,
            "media" => matches_media_list(input),
            "supports" => evaluate_supports(input)?,
            "layer" => {
                if input.is_exhausted() {
                    return Ok(AtRulePrelude::Layers(vec![self.add_layer(self.current_layer)?]));
                }
                return input.parse_comma_separated(|input| self.parse_layer_name(input)).map(AtRulePrelude::Layers);
            },
            "scope" => {
                input.expect_parenthesis_block()?;
                return input.parse_nested_block(|input| Ok(AtRulePrelude::Scope(consume_source(input))));
            },
            _ => false,
        };
        if is_applied { Ok(AtRulePrelude::Conditional) } else { Err(ParseError::unexpected_token()) }
    }

    fn parse_block(&mut self, prelude: Self::Prelude, _start: &ParserState, input: &mut Parser<'i>) -> ParseResult<()> {
        self.flush_declarations();
        match prelude {
            AtRulePrelude::Conditional => self.parse_body(input),
            AtRulePrelude::Scope(source) => self.parse_style_rule(source, input),
            AtRulePrelude::Layers(layers) => {
                let [layer] = layers[..] else { return Err(ParseError::unexpected_token()) };
                let outer_layer = std::mem::replace(&mut self.current_layer, layer);
                self.parse_body(input);
                self.current_layer = outer_layer;
            }
        }
        Ok(())
    }
}

impl<'i> DeclarationParser<'i> for SheetParser<'i> {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _start: &ParserState) -> ParseResult<()> {
        self.pending_declarations.parse_value(&name, input)
    }
}

impl<'i> RuleBodyItemParser<'i, (), ()> for SheetParser<'i> {
    fn parse_declarations(&self) -> bool {
        !self.open_rules.is_empty()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
