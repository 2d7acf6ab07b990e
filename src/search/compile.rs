//! Parses and compiles regexes, within a size limit.

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;

use super::regex_signs::LineBreakUse;

pub const MAX_COMPILED_BYTES: usize = 20_000_000;

pub enum CompileError {
    TooLarge,
    /// With the library's reason.
    Invalid(String),
}

/// The error is the parser's reason, without the pattern.
pub fn parse_regex(regex: &str, ignores_case: bool) -> Result<Hir, String> {
    let mut parser = regex_syntax::ParserBuilder::new().utf8(false).case_insensitive(ignores_case).build();
    parser.parse(regex).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        error => error.to_string(),
    })
}

pub fn build_regex(builder: &mut RegexBuilder) -> Result<Regex, CompileError> {
    builder.size_limit(MAX_COMPILED_BYTES).build().map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => CompileError::TooLarge,
        error => CompileError::Invalid(error.to_string()),
    })
}

pub fn build_multiline_regex(alternatives: &[LineBreakUse], ignores_case: bool) -> Result<Regex, CompileError> {
    let branches: Vec<_> = alternatives.iter().map(|alternative| format!("(?:{})", alternative.regex)).collect();
    // In CRLF mode `$` never matches after `\r`.
    let is_crlf_mode = !alternatives.iter().any(|alternative| alternative.has_carriage_return);
    build_regex(
        RegexBuilder::new(&branches.join("|")).multi_line(true).crlf(is_crlf_mode).case_insensitive(ignores_case),
    )
}

/// Each of the `alternatives` must have passed [`parse_regex`].
pub fn build_line_matcher(alternatives: &[String], ignores_case: bool) -> Result<RegexMatcher, CompileError> {
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).crlf(true).case_insensitive(ignores_case);
    builder.size_limit(MAX_COMPILED_BYTES).dfa_size_limit(MAX_COMPILED_BYTES);
    builder.build_many(alternatives).map_err(|error| match error.kind() {
        // This kind covers syntax errors and the size limit, and the syntax is known to be valid.
        grep_regex::ErrorKind::Regex(_) => CompileError::TooLarge,
        _ => CompileError::Invalid(error.to_string()),
    })
}
