//! Parses HTML or XHTML into a tree, within the limits on its size.

use std::cell::{Cell, RefCell};

use ego_tree::NodeId;
use html5ever::TokenizerResult;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::{TreeBuilder, TreeSink};
use scraper::{Html, HtmlTreeSink, Node};

use super::attribute_scan::AttributeScanner;
use super::error::{HtmlError, Result};
use super::limits::Limits;
use super::tags::is_void;

/// The tree builder's work for each tag grows with the depth.
const MAX_DEPTH: usize = 3000;
/// The tokenizer's work for one tag is quadratic in its attribute count.
const MAX_TAG_ATTRIBUTE_COUNT: usize = 1000;
/// The deadline and the depth are checked after each chunk.
const CHUNK_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Html,
    /// As `Html`, except that `<script/>` is an empty element and CDATA sections are text.
    Xhtml,
}

pub fn parse_document(html: &str, syntax: Syntax, limits: &Limits) -> Result<Html> {
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), Default::default());
    let sink = LimitedSink { builder, syntax, limits, counts: Counts::default(), error: RefCell::new(None) };
    let tokenizer = Tokenizer::new(sink, Default::default());
    let (sink, input) = (&tokenizer.sink, BufferQueue::default());
    let mut scanner = AttributeScanner::default();
    // The chunk in which the unfinished token may have started, if the scanner has not read it yet.
    let mut unscanned_chunk = "";
    let mut rest = html;
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.ceil_char_boundary(CHUNK_BYTES));
        let token_count = sink.counts.tokens.get();
        input.push_back(chunk.into());
        while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
        sink.check_limits()?;
        if sink.counts.tokens.get() > token_count {
            (scanner, unscanned_chunk) = (AttributeScanner::default(), chunk);
            continue;
        }
        // The sink sees a tag only at its end, when the quadratic work is done. The scanner's count is an upper
        // bound, hence the margin.
        scanner.scan(std::mem::take(&mut unscanned_chunk));
        scanner.scan(chunk);
        if scanner.max_attribute_count() > 10 * MAX_TAG_ATTRIBUTE_COUNT {
            return Err(HtmlError::TooManyTagAttributes { max_count: MAX_TAG_ATTRIBUTE_COUNT });
        }
    }
    tokenizer.end();
    sink.check_limits()?;
    Ok(tokenizer.sink.builder.sink.finish())
}

/// Passes tokens to the tree builder until a limit is exceeded, and discards them from then on.
struct LimitedSink<'a> {
    builder: TreeBuilder<NodeId, HtmlTreeSink>,
    syntax: Syntax,
    limits: &'a Limits<'a>,
    counts: Counts,
    error: RefCell<Option<HtmlError>>,
}

#[derive(Default)]
struct Counts {
    /// Parse errors excluded.
    tokens: Cell<usize>,
    /// Since the last other token. The tokenizer reports each duplicate attribute as one.
    parse_errors: Cell<usize>,
    nodes: Cell<usize>,
    attributes: Cell<usize>,
    attribute_bytes: Cell<usize>,
    /// The tree builder merges the attributes of all `<html>` and `<body>` tags.
    root_attributes: Cell<usize>,
}

impl LimitedSink<'_> {
    fn check_limits(&self) -> Result<()> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let document = self.builder.sink.0.borrow();
        if document.tree.nodes().next_back().is_some_and(|last| last.ancestors().count() > MAX_DEPTH) {
            return Err(HtmlError::TooDeep { max_depth: MAX_DEPTH });
        }
        self.limits.check_deadline()
    }

    fn check_tag(&self, tag: &Tag, parse_error_count: usize) -> Result<()> {
        let mut attribute_count = tag.attrs.len() + if tag.had_duplicate_attributes { parse_error_count } else { 0 };
        if matches!(&*tag.name, "html" | "body") {
            attribute_count += self.counts.root_attributes.get();
            self.counts.root_attributes.set(attribute_count);
        }
        if attribute_count > MAX_TAG_ATTRIBUTE_COUNT {
            return Err(HtmlError::TooManyTagAttributes { max_count: MAX_TAG_ATTRIBUTE_COUNT });
        }
        Ok(())
    }

    /// One token can add thousands of nodes, since the tree builder copies each formatting element that is left open.
    fn count_new_nodes(&self) -> Result<()> {
        let (counts, limits) = (&self.counts, self.limits);
        let document = self.builder.sink.0.borrow();
        let mut nodes = document.tree.values();
        let node_count = nodes.len();
        for _ in counts.nodes.replace(node_count)..node_count {
            let Some(Node::Element(element)) = nodes.next_back() else { continue };
            for (_, value) in &element.attrs {
                counts.attributes.set(counts.attributes.get() + 1);
                counts.attribute_bytes.set(counts.attribute_bytes.get() + value.len());
            }
        }
        if node_count > limits.max_node_count {
            return Err(HtmlError::TooManyNodes { max_count: limits.max_node_count });
        }
        if counts.attributes.get() > limits.max_attribute_count {
            return Err(HtmlError::TooManyAttributes { max_count: limits.max_attribute_count });
        }
        if counts.attribute_bytes.get() > limits.max_attribute_bytes {
            return Err(HtmlError::AttributesTooLarge { max_bytes: limits.max_attribute_bytes });
        }
        Ok(())
    }

    fn build(&self, mut token: Token, line_number: u64) -> Result<TokenSinkResult<NodeId>> {
        self.counts.tokens.set(self.counts.tokens.get() + 1);
        let parse_error_count = self.counts.parse_errors.replace(0);
        let mut end_tag = None;
        if let Token::TagToken(tag) = &mut token {
            self.check_tag(tag, parse_error_count)?;
            // The element keeps this allocation, which has room for at least four attributes.
            tag.attrs.shrink_to_fit();
            if self.syntax == Syntax::Xhtml && tag.self_closing && tag.kind == TagKind::StartTag && !is_void(&tag.name)
            {
                tag.self_closing = false;
                end_tag = Some(Tag { kind: TagKind::EndTag, name: tag.name.clone(), attrs: Vec::new(), ..*tag });
            }
        }
        let mut result = self.builder.process_token(token, line_number);
        if let Some(end_tag) = end_tag {
            result = self.builder.process_token(Token::TagToken(end_tag), line_number);
        }
        self.count_new_nodes()?;
        Ok(result)
    }
}

impl TokenSink for LimitedSink<'_> {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line_number: u64) -> TokenSinkResult<NodeId> {
        if matches!(token, Token::ParseError(_)) || self.error.borrow().is_some() {
            self.counts.parse_errors.set(self.counts.parse_errors.get() + 1);
            return TokenSinkResult::Continue;
        }
        self.build(token, line_number).unwrap_or_else(|error| {
            self.error.replace(Some(error));
            TokenSinkResult::Continue
        })
    }

    fn end(&self) {
        self.builder.end();
    }

    /// The tokenizer recognizes a CDATA section only if this is true.
    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.syntax == Syntax::Xhtml || self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
