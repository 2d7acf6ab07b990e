//! What a search pattern means: text, a regular expression, or either; within one line or across lines.

use std::ops::Range;

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::RegexMatcher;
use memchr::{memchr, memrchr};
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};
use unicode_normalization::UnicodeNormalization;

use super::compile::{
    CompileError, MAX_COMPILED_BYTES, build_line_matcher, build_multiline_regex, build_regex, parse_regex,
};
use super::error::SearchError;
use super::multiline::MultilineMatcher;
use super::regex_signs::{analyze_line_breaks, escape_stray_braces, has_regex_sign, has_unsupported_feature};
use crate::base::Result;
use crate::content::Chunk;
use crate::content::TextSource;
use crate::content::secrets::{Replacement, SecretProbe, get_placeholder_name, widen_regex};
use crate::content::trigram::TrigramQuery;

const MAX_PATTERN_BYTES: usize = 10_000;
/// Up to this length, the start of a match is estimated from its end instead of being searched for.
const MAX_SHORT_MATCH_BYTES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpretation {
    Text,
    Regex,
    Either,
}

/// Another meaning of a pattern, which the search did not use.
#[derive(Clone, Debug, PartialEq)]
pub enum UnusedInterpretation {
    /// It was read as text, and is also a valid regex with another meaning.
    Regex,
    /// It has signs of a regex but is not valid, with the parser's reason.
    InvalidRegex(String),
    /// It is a regex with look-around or a backreference.
    UnsupportedRegex,
    /// It has `\|`, which is alternation to grep and sed but a literal bar here.
    EscapedAlternation,
}

/// A clone has scratch space of its own, so each thread should have one.
#[derive(Clone)]
pub struct Pattern {
    /// As the caller sent it.
    pub input: String,
    regex_option: Option<bool>,
    engine: Engine,
    pub interpretation: Interpretation,
    pub unused_interpretation: Option<UnusedInterpretation>,
    pub ignores_case: bool,
    pub trigram_query: TrigramQuery,
    /// How long a match can be, if the pattern is one ASCII text.
    max_ascii_bytes: Option<usize>,
    /// How long any match can be, if that is short.
    max_match_bytes: Option<usize>,
    secret_handling: SecretHandling,
}

#[derive(Clone)]
enum Engine {
    Line(RegexMatcher),
    Multiline(MultilineMatcher),
}

/// A search must give the result of the redacted text, but redacting every chunk would slow all searches down.
#[derive(Clone)]
enum SecretHandling {
    /// A line that matches after redaction also matches before, so only hits are checked for secrets.
    CheckHits,
    /// The same is true of this wider regex, so only chunks that it matches are redacted.
    CheckBlocksMatching(Regex),
    /// The pattern looks for the markers themselves.
    RedactAll,
}

impl SecretHandling {
    fn new(input: &str, hir: &Hir) -> Result<Self, CompileError> {
        let has_placeholder = input.chars().any(|character| get_placeholder_name(character).is_some());
        if has_placeholder || input.to_ascii_lowercase().contains("redacted") {
            return Ok(Self::RedactAll);
        }
        match widen_regex(hir) {
            Some(wider) => Ok(Self::CheckBlocksMatching(build_regex(&mut RegexBuilder::new(&wider.to_string()))?)),
            None => Ok(Self::CheckHits),
        }
    }

    /// What the searched text has in place of a secret.
    fn replacement(&self) -> Replacement {
        match self {
            Self::RedactAll => Replacement::Marker,
            _ => Replacement::Placeholder,
        }
    }
}

impl Pattern {
    /// With `regex` unset, a pattern with a plain sign of being a regex matches as a regex or as text.
    pub fn new(pattern: &str, regex: Option<bool>, case_sensitive: Option<bool>) -> Result<Self> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(SearchError::PatternTooLong { max_bytes: MAX_PATTERN_BYTES }.into());
        }
        let text = pattern.replace("\r\n", "\n");
        let regex_source = escape_stray_braces(&text);
        let syntax_error = parse_regex(&regex_source, false).err();
        let is_meant_as_regex = regex.unwrap_or_else(|| has_regex_sign(&regex_source));
        let (interpretation, unused_interpretation) = match syntax_error {
            Some(reason) if regex == Some(true) => {
                return Err(SearchError::InvalidRegex { pattern: pattern.into(), reason }.into());
            }
            Some(_) if regex.is_none() && has_unsupported_feature(&regex_source) => {
                (Interpretation::Text, Some(UnusedInterpretation::UnsupportedRegex))
            }
            Some(reason) => {
                (Interpretation::Text, is_meant_as_regex.then_some(UnusedInterpretation::InvalidRegex(reason)))
            }
            None if is_meant_as_regex => {
                let interpretation = if regex.is_some() { Interpretation::Regex } else { Interpretation::Either };
                (interpretation, text.contains(r"\|").then_some(UnusedInterpretation::EscapedAlternation))
            }
            None => (Interpretation::Text, has_operator(&regex_source, &text).then_some(UnusedInterpretation::Regex)),
        };
        let mut alternatives = if interpretation == Interpretation::Regex { Vec::new() } else { list_spellings(&text) };
        if interpretation != Interpretation::Text {
            alternatives.push(regex_source);
        }
        let ignores_case = !case_sensitive.unwrap_or_else(|| has_capitals(pattern, interpretation));
        Ok(Self {
            regex_option: regex,
            unused_interpretation,
            ..Self::compile(pattern, &alternatives, interpretation, ignores_case)?
        })
    }

    /// The same pattern with letter case ignored.
    pub fn with_any_case(&self) -> Result<Self> {
        if self.ignores_case { Ok(self.clone()) } else { Self::new(&self.input, self.regex_option, Some(false)) }
    }

    /// `alternatives` are the regexes for the `interpretation` of `input`.
    fn compile(
        input: &str,
        alternatives: &[String],
        interpretation: Interpretation,
        ignores_case: bool,
    ) -> Result<Self> {
        let convert_error = |error: CompileError| match error {
            CompileError::TooLarge => SearchError::RegexTooLarge { max_bytes: MAX_COMPILED_BYTES },
            CompileError::Invalid(reason) => SearchError::InvalidRegex { pattern: input.into(), reason },
        };
        let line_breaks: Vec<_> = alternatives.iter().map(|regex| analyze_line_breaks(regex)).collect();
        let parsed = line_breaks
            .iter()
            .map(|analysis| parse_regex(&analysis.regex, ignores_case).map_err(CompileError::Invalid));
        let parsed: Vec<Hir> = parsed.collect::<Result<_, _>>().map_err(convert_error)?;
        let trigram_query = TrigramQuery::Any(parsed.iter().map(TrigramQuery::from_regex).collect());
        let hir = Hir::alternation(parsed);
        let secret_handling = SecretHandling::new(input, &hir).map_err(convert_error)?;
        let engine = if line_breaks.iter().any(|analysis| analysis.spans_lines) {
            let regex = build_multiline_regex(&line_breaks, ignores_case).map_err(convert_error)?;
            Engine::Multiline(MultilineMatcher::new(regex, &hir, secret_handling.replacement()))
        } else {
            Engine::Line(build_line_matcher(alternatives, ignores_case).map_err(convert_error)?)
        };
        let is_ascii_text = interpretation == Interpretation::Text
            && secret_handling.replacement() == Replacement::Placeholder
            && alternatives.iter().all(|text| text.is_ascii());
        Ok(Self {
            input: input.into(),
            regex_option: None,
            engine,
            interpretation,
            unused_interpretation: None,
            ignores_case,
            trigram_query,
            // In any case, `k` also matches the Kelvin sign, which takes three bytes.
            max_ascii_bytes: is_ascii_text.then_some(input.len() * 3),
            max_match_bytes: hir.properties().maximum_len().filter(|&length| length <= MAX_SHORT_MATCH_BYTES),
            secret_handling,
        })
    }

    /// The matcher of a pattern that can match across lines.
    pub fn as_multiline(&self) -> Option<&MultilineMatcher> {
        match &self.engine {
            Engine::Multiline(matcher) => Some(matcher),
            Engine::Line(_) => None,
        }
    }

    /// True only if no line of the source matches.
    pub(super) fn rules_out(&self, source: &TextSource) -> bool {
        let (Engine::Line(matcher), Some(max_bytes)) = (&self.engine, self.max_ascii_bytes) else { return false };
        source.lacks_ascii(max_bytes, |bytes| matcher.is_match(bytes).unwrap_or(true))
    }

    /// Calls `collect` with the text of `chunk` and its matching lines, which are those of the redacted text.
    /// `collect` may run twice, so it must have no side effects. A line that it will show goes to the probe first.
    pub fn scan_chunk<'a, T>(
        &self,
        chunk: Chunk<'a>,
        mut collect: impl FnMut(&mut MatchingLines) -> T,
    ) -> (T, &'a str) {
        chunk.scan(self.secret_handling.replacement(), |text, probe| {
            let mut position = 0;
            match &self.secret_handling {
                SecretHandling::CheckHits => {}
                SecretHandling::CheckBlocksMatching(wider) if !wider.is_match(text.as_bytes()) => position = text.len(),
                _ => probe.check_all(),
            }
            collect(&mut MatchingLines { pattern: self, text, position, probe })
        })
    }

    /// Where the first match in a line starts.
    pub fn find(&self, line: &str) -> Option<usize> {
        match &self.engine {
            Engine::Line(matcher) => Some(matcher.find(line.as_bytes()).ok()??.start()),
            Engine::Multiline(matcher) => matcher.find(line),
        }
    }
}

/// The ranges of the matching lines of one chunk, without their `\n`. It is empty for a multiline pattern.
pub struct MatchingLines<'a, 'text> {
    pattern: &'a Pattern,
    pub text: &'a str,
    position: usize,
    pub probe: &'a mut SecretProbe<'text>,
}

impl Iterator for MatchingLines<'_, '_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let Engine::Line(matcher) = &self.pattern.engine else { return None };
        let bytes = self.text.as_bytes();
        while self.position < bytes.len() {
            let from = self.position;
            let (match_end, is_confirmed) = match matcher.line_terminator() {
                // `\A` and `\z` mean the ends of a line, so such a pattern sees one line at a time.
                None => (from, false),
                Some(_) => match matcher.find_candidate_line(&bytes[from..]).ok()?? {
                    LineMatchKind::Confirmed(offset) => (from + offset, true),
                    LineMatchKind::Candidate(offset) => (from + offset, false),
                },
            };
            let start = memrchr(b'\n', &bytes[from..match_end]).map_or(from, |newline| from + newline + 1);
            let end = memchr(b'\n', &bytes[match_end..]).map_or(bytes.len(), |newline| match_end + newline);
            self.position = end + 1;
            let span = match self.pattern.max_match_bytes {
                _ if start == bytes.len() => continue,
                Some(max_bytes) if is_confirmed => match_end.saturating_sub(max_bytes).max(start)..match_end,
                _ => match matcher.find(self.text[start..end].trim_end_matches('\r').as_bytes()).ok()? {
                    Some(found) => start + found.start()..start + found.end(),
                    None if is_confirmed => start..end,
                    None => continue,
                },
            };
            self.probe.check_match(span);
            return Some(start..end);
        }
        None
    }
}

/// Whether a valid `regex` matches something other than `text`.
fn has_operator(regex: &str, text: &str) -> bool {
    let is_text = |hir: Hir| matches!(hir.kind(), HirKind::Literal(literal) if *literal.0 == *text.as_bytes());
    !parse_regex(regex, false).is_ok_and(is_text)
}

/// Regexes for `text`. macOS and PDFs often decompose accents, and Word curls apostrophes.
fn list_spellings(text: &str) -> Vec<String> {
    let spellings = [text.to_owned(), text.nfc().collect(), text.nfd().collect(), text.replace('\'', "’")];
    let mut regexes: Vec<_> = spellings.iter().map(|spelling| regex_syntax::escape(spelling)).collect();
    regexes.sort();
    regexes.dedup();
    regexes
}

/// The letter of an escape such as `\S` is not a capital.
fn has_capitals(pattern: &str, interpretation: Interpretation) -> bool {
    let is_escape = |index: usize| interpretation != Interpretation::Text && pattern[..index].ends_with('\\');
    pattern.char_indices().any(|(index, character)| character.is_uppercase() && !is_escape(index))
}
