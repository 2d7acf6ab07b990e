//! What `grep` and the log tools say about how they read a pattern.

use crate::base::phrase::quote;
use crate::content::secrets::has_token_prefix;
use crate::search::pattern::{Interpretation, Pattern, UnusedInterpretation};
use crate::tool_api::Context;

/// `"x" (literal text, any case)`.
pub fn describe_pattern(pattern: &Pattern) -> String {
    let interpretation = match pattern.interpretation {
        Interpretation::Text => "literal text",
        Interpretation::Regex => "regex",
        Interpretation::Either => "regex or literal text",
    };
    let case = if pattern.ignores_case { "any case" } else { "exact case" };
    let span = if pattern.as_multiline().is_some() { ", across lines, counted by the first" } else { "" };
    format!("{} ({interpretation}, {case}{span})", quote(&pattern.input))
}

/// Sentences, each with a leading space, on why a pattern may have matched nothing. They depend on the pattern alone,
/// so they reveal no secret.
/// `regex_remedy` is a clause that says how to select the regex reading in this tool.
pub fn explain_no_match(pattern: &Pattern, regex_remedy: &str, cx: &Context) -> String {
    let mut sentences: Vec<String> = Vec::new();
    match &pattern.unused_interpretation {
        Some(UnusedInterpretation::Regex) => {
            sentences.push(format!("The pattern is also a valid regex; {regex_remedy}."))
        }
        Some(UnusedInterpretation::InvalidRegex(reason)) => {
            sentences.push(format!("The pattern is not a valid regex ({reason}), so it was searched only as text."));
        }
        Some(UnusedInterpretation::UnsupportedRegex) => {
            cx.add_omission(
                "The pattern was not searched as a regex, because look-around and backreferences are not supported.",
            );
        }
        Some(UnusedInterpretation::EscapedAlternation) => {
            sentences.push(r"Here \| is a literal bar; for alternatives, write | alone.".into());
        }
        None => {}
    }
    if has_token_prefix(&pattern.input) && cx.services.config.filesystem.redact_secrets {
        sentences.push("No search matches inside a token; the pattern REDACTED finds the lines that have one.".into());
    }
    sentences.iter().map(|sentence| format!(" {sentence}")).collect()
}
