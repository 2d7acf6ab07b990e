//! Evaluates the conditions of `@media` and `@supports` for a current desktop browser.

use cssparser::{ParseError, Parser, Token, match_ignore_ascii_case};

use super::declarations::{Declarations, ParseResult};

const VIEWPORT_WIDTH_PX: f32 = 1280.0;
const VIEWPORT_HEIGHT_PX: f32 = 800.0;

/// Evaluates the content of one pair of parentheses that is not itself a condition.
type EvaluateFeature = fn(&mut Parser) -> ParseResult<bool>;

/// An empty list matches. A query that is invalid, or that uses an unknown feature, does not.
pub fn matches_media_list(input: &mut Parser) -> bool {
    input.is_exhausted() || input.parse_comma_separated_ignoring_errors(evaluate_media_query).contains(&true)
}

pub fn evaluate_supports(input: &mut Parser) -> ParseResult<bool> {
    evaluate_condition(input, evaluate_supports_feature)
}

fn consume_keyword(input: &mut Parser, keyword: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(keyword)).is_ok()
}

fn evaluate_media_query(input: &mut Parser) -> ParseResult<bool> {
    if let Ok(is_match) = input.try_parse(|input| evaluate_condition(input, evaluate_media_feature)) {
        return Ok(is_match);
    }
    let is_negated = consume_keyword(input, "not");
    consume_keyword(input, "only");
    let media_type = input.expect_ident()?;
    let mut is_match = media_type.eq_ignore_ascii_case("screen") || media_type.eq_ignore_ascii_case("all");
    if consume_keyword(input, "and") {
        is_match &= evaluate_condition(input, evaluate_media_feature)?;
    }
    Ok(is_match != is_negated)
}

fn evaluate_condition(input: &mut Parser, evaluate_feature: EvaluateFeature) -> ParseResult<bool> {
    if consume_keyword(input, "not") {
        return Ok(!evaluate_operand(input, evaluate_feature)?);
    }
    let mut result = evaluate_operand(input, evaluate_feature)?;
    loop {
        if consume_keyword(input, "and") {
            result &= evaluate_operand(input, evaluate_feature)?;
        } else if consume_keyword(input, "or") {
            result |= evaluate_operand(input, evaluate_feature)?;
        } else {
            return Ok(result);
        }
    }
}

fn evaluate_operand(input: &mut Parser, evaluate_feature: EvaluateFeature) -> ParseResult<bool> {
    match input.next()? {
        Token::ParenthesisBlock => input.parse_nested_block(|input| {
            match input.try_parse(|input| evaluate_condition(input, evaluate_feature)) {
                Ok(result) => Ok(result),
                Err(_) => evaluate_feature(input),
            }
        }),
        Token::Function(name) => Ok(name.eq_ignore_ascii_case("selector")),
        _ => Err(ParseError::unexpected_token()),
    }
}

/// Every declaration counts as supported, except an invalid one and one with another engine's prefix.
fn evaluate_supports_feature(input: &mut Parser) -> ParseResult<bool> {
    let name = input.expect_ident_cloned()?;
    input.expect_colon()?;
    let is_valid = Declarations::default().parse_value(&name, input).is_ok();
    while input.next().is_ok() {}
    Ok(is_valid && !["-ms-", "-moz-", "-o-", "-webkit-touch-"].iter().any(|prefix| name.starts_with(prefix)))
}

fn evaluate_media_feature(input: &mut Parser) -> ParseResult<bool> {
    if let Ok(result) = input.try_parse(evaluate_range) {
        return Ok(result);
    }
    let name = input.expect_ident()?.to_ascii_lowercase();
    if let Some(actual) = get_keyword_feature(&name) {
        if input.is_exhausted() {
            return Ok(!matches!(actual, "none" | "no-preference"));
        }
        input.expect_colon()?;
        return Ok(input.expect_ident()?.eq_ignore_ascii_case(actual));
    }
    let name = name.trim_start_matches("-webkit-");
    let bound = name.split_at_checked(4).filter(|(prefix, _)| matches!(*prefix, "min-" | "max-"));
    let (prefix, feature) = bound.unwrap_or(("", name));
    let actual = get_numeric_feature(feature)?;
    if input.is_exhausted() {
        return Ok(actual != 0.0);
    }
    input.expect_colon()?;
    let requested = parse_range_operand(input)?;
    Ok(match prefix {
        "min-" => actual >= requested,
        "max-" => actual <= requested,
        _ => actual == requested,
    })
}

/// Evaluates `width >= 40em` or `400px < width < 700px`.
fn evaluate_range(input: &mut Parser) -> ParseResult<bool> {
    let mut left = parse_range_operand(input)?;
    let mut result = true;
    loop {
        let &Token::Delim(operator @ ('<' | '>' | '=')) = input.next()? else {
            return Err(ParseError::unexpected_token());
        };
        let allows_equal = operator == '=' || input.try_parse(|input| input.expect_delim('=')).is_ok();
        let right = parse_range_operand(input)?;
        result &=
            (allows_equal && left == right) || (operator == '<' && left < right) || (operator == '>' && left > right);
        left = right;
        if input.is_exhausted() {
            return Ok(result);
        }
    }
}

/// Parses a feature name or a value. Lengths are in pixels, and resolutions in dots per pixel.
fn parse_range_operand(input: &mut Parser) -> ParseResult<f32> {
    match input.next()?.clone() {
        Token::Ident(name) => get_numeric_feature(&name),
        Token::Number { value, .. } if input.try_parse(|input| input.expect_delim('/')).is_ok() => {
            Ok(value / input.expect_number()?)
        }
        Token::Number { value, .. } => Ok(value),
        Token::Dimension { value, unit, .. } => match_ignore_ascii_case! { &unit,
            "px" | "dppx" | "x" => Ok(value),
            "em" | "rem" => Ok(value * 16.0),
            "pt" => Ok(value * 4.0 / 3.0),
            "in" => Ok(value * 96.0),
            "cm" => Ok(value * 96.0 / 2.54),
            "dpi" => Ok(value / 96.0),
            _ => Err(ParseError::unexpected_token()),
        },
        _ => Err(ParseError::unexpected_token()),
    }
}

fn get_numeric_feature(name: &str) -> ParseResult<f32> {
    match_ignore_ascii_case! { name,
        "width" | "device-width" => Ok(VIEWPORT_WIDTH_PX),
        "height" | "device-height" => Ok(VIEWPORT_HEIGHT_PX),
        "aspect-ratio" | "device-aspect-ratio" => Ok(VIEWPORT_WIDTH_PX / VIEWPORT_HEIGHT_PX),
        "resolution" | "device-pixel-ratio" => Ok(1.0),
        "color" => Ok(8.0),
        "monochrome" | "grid" => Ok(0.0),
        _ => Err(ParseError::unexpected_token()),
    }
}

fn get_keyword_feature(name: &str) -> Option<&'static str> {
    match name {
        "orientation" => Some("landscape"),
        "hover" | "any-hover" => Some("hover"),
        "pointer" | "any-pointer" => Some("fine"),
        "prefers-color-scheme" => Some("light"),
        "prefers-reduced-motion" | "prefers-contrast" => Some("no-preference"),
        "forced-colors" => Some("none"),
        "scripting" => Some("enabled"),
        "display-mode" => Some("browser"),
        _ => None,
    }
}
