//! Removes Unicode tag characters (U+E0000 to U+E007F), which encode ASCII text that a model reads and no font shows.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use scraper::{Html, Node};

/// The first byte of every tag character in UTF-8.
const UTF8_LEAD_BYTE: u8 = 0xF3;

/// Group 1 is the flag of a subdivision, such as Scotland: U+1F3F4, the subdivision code in tag characters, U+E007F.
static TAG_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    let flag = r"\x{1F3F4}[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,4}\x{E007F}";
    Regex::new(&format!(r"({flag})|[\x{{E0000}}-\x{{E007F}}]+")).expect("a valid pattern")
});

/// Keeps the tag characters of emoji flags.
pub fn strip_tag_characters(text: &str) -> Cow<'_, str> {
    if !may_have_tag_character(text) {
        return text.into();
    }
    TAG_SEQUENCE.replace_all(text, "$1")
}

fn may_have_tag_character(text: &str) -> bool {
    memchr::memchr(UTF8_LEAD_BYTE, text.as_bytes()).is_some()
}

/// Strips the text nodes. This precedes the writer, whose escaping a tag character inside a code fence would defeat.
pub fn strip_document(document: &mut Html) {
    let is_style = |node: &Node| node.as_element().is_some_and(|element| element.name() == "style");
    let mut node_ids = Vec::new();
    for node in document.tree.nodes() {
        // Selectors must still match the attributes, which are not stripped.
        if let Node::Text(text) = node.value()
            && may_have_tag_character(text)
            && !node.parent().is_some_and(|parent| is_style(parent.value()))
        {
            node_ids.push(node.id());
        }
    }
    for id in node_ids {
        if let Some(mut node) = document.tree.get_mut(id)
            && let Node::Text(text) = node.value()
        {
            text.text = strip_tag_characters(&text.text).as_ref().into();
        }
    }
}
