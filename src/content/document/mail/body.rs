//! The body of a message: the choice between its versions, flowed text, and inline encryption.

use std::collections::HashSet;

use super::super::embedded_text::convert_html;
use super::super::error::Result;
use crate::html::{Syntax, without_link_targets};

/// A plain version with more words is never a stub, so its HTML version is not converted.
const MAX_STUB_WORD_COUNT: usize = 150;
const PGP_START: &str = "-----BEGIN PGP MESSAGE-----";
const PGP_END: &str = "-----END PGP MESSAGE-----";

pub enum Body {
    /// Plain text or Markdown.
    Text(String),
    Html(String),
}

impl Body {
    pub fn is_html(&self) -> bool {
        matches!(self, Self::Html(_))
    }

    /// The headings of HTML rank below the subject.
    pub fn into_text(self) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Html(html) => convert_html(&html, Syntax::Html, 1),
        }
    }
}

/// Returns `plain_text`, unless it is empty or a stub that stands for the content of `rich_bodies`.
pub fn select_alternative(plain_text: String, rich_bodies: Vec<Body>) -> Vec<Body> {
    if plain_text.trim().is_empty() {
        return rich_bodies;
    }
    if plain_text.split_whitespace().nth(MAX_STUB_WORD_COUNT).is_some() {
        return vec![Body::Text(plain_text)];
    }
    let rich_texts: Vec<_> = rich_bodies.into_iter().filter_map(|body| body.into_text().ok()).collect();
    let rich_text = rich_texts.join("\n\n");
    vec![Body::Text(if is_stub(&plain_text, &rich_text) { rich_text } else { plain_text })]
}

/// A stub lacks most words of the rich version, and is either shorter than that or asks for an HTML viewer.
fn is_stub(plain_text: &str, rich_text: &str) -> bool {
    let plain_words = collect_words(plain_text);
    let rich_words = collect_words(&without_link_targets(rich_text));
    let missing_count = rich_words.difference(&plain_words).count();
    missing_count * 2 > rich_words.len() && (plain_words.len() < rich_words.len() || plain_words.contains("html"))
}

fn collect_words(text: &str) -> HashSet<String> {
    let tokens = text.split_whitespace().filter(|token| !token.contains("://"));
    let words = tokens.flat_map(|token| token.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Joins the soft line breaks of `format=flowed` (RFC 3676). `deletes_space` is the `delsp` parameter.
pub fn join_flowed_lines(text: &str, deletes_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote depth of the previous line, if that ended in a soft break.
    let mut open_depth = None;
    for line in text.lines() {
        let unquoted = line.trim_start_matches('>');
        let depth = line.len() - unquoted.len();
        let content = unquoted.strip_prefix(' ').unwrap_or(unquoted);
        let is_signature_separator = content == "-- ";
        if open_depth != Some(depth) || is_signature_separator {
            joined.extend(["\n", &line[..depth], if depth > 0 { " " } else { "" }]);
        }
        let is_flowed = content.ends_with(' ') && !is_signature_separator;
        joined.push_str(if is_flowed && deletes_space { &content[..content.len() - 1] } else { content });
        open_depth = is_flowed.then_some(depth);
    }
    joined
}

/// Replaces each ASCII-armored PGP message with a label. `None` if `text` has none.
pub fn remove_pgp_blocks(text: &str) -> Option<String> {
    let (mut clear_text, mut copied_length) = (String::new(), 0);
    for (start, _) in text.match_indices(PGP_START) {
        if start < copied_length || (start > 0 && !text[..start].ends_with('\n')) {
            continue;
        }
        let Some(length) = text[start..].find(PGP_END) else { break };
        clear_text.extend([&text[copied_length..start], "[Encrypted PGP message]"]);
        copied_length = start + length + PGP_END.len();
    }
    (copied_length > 0).then(|| clear_text + &text[copied_length..])
}
