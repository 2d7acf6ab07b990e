//! SQLite truncates a quotient of integers, and computes with text as 0 or as its leading digits.

use super::edits::Edits;
use crate::table::sql::catalog::Catalog;
use crate::table::sql::functions::REQUIRE_NUMBER;
use crate::table::sql::select::{list_nested_selects, split_alias};
use crate::table::sql::syntax::{Token, TokenKind, get_span, is_at, measure_reference, split_list, visit_sequences};
use crate::table::sql::values::is_numeric;

const ARITHMETIC_OPERATORS: &str = "+ - * / %";
/// These bind more tightly than arithmetic.
const TEXT_OPERATORS: &str = "|| -> ->> collate";
const EQUALITY_OPERATORS: &str = "= == != <> in";
const RANGE_OPERATORS: &str = "< <= > >= between";
const NUMERIC_TYPES: &str = "int integer bigint smallint real float double numeric decimal";
/// The functions that can return text.
const TEXT_FUNCTIONS: &str = "min max coalesce ifnull nullif iif date datetime time date_trunc strftime replace trim \
    ltrim rtrim substr substring lower upper regexp_extract regexp_replace lag lead first_value last_value";
/// The functions that convert their first argument to a number.
const NUMERIC_FUNCTIONS: &str = "abs round";

pub fn guard_arithmetic(sql: &str, tokens: &[Token], catalog: &Catalog, edits: &mut Edits) {
    let selects = list_nested_selects(tokens);
    let aliases = selects.iter().flat_map(|select| split_list(select.items)).filter_map(|item| split_alias(item).1);
    let text_columns = catalog.list_columns().filter(|column| !is_numeric(column.info().column_type));
    let names = aliases.map(|alias| alias.text.as_str()).chain(text_columns.map(|column| column.name()));
    let unchecked_names = names.map(str::to_ascii_lowercase).collect();

    visit_sequences(tokens, &mut |sequence| {
        for (index, token) in sequence.iter().enumerate() {
            if token.is_any("/") {
                edits.insert_before(token.span.start, " * 1.0 ");
            } else if let Some(operand) = get_converted_argument(&sequence[index..]) {
                edits.wrap_in_guard(sql, get_span(operand), REQUIRE_NUMBER);
            } else if let Some(length) = measure_text_operand(&sequence[index..], &unchecked_names)
                && is_used_as_number(sequence, index, index + length)
            {
                edits.wrap_in_guard(sql, get_span(&sequence[index..index + length]), REQUIRE_NUMBER);
            }
        }
    });
}

/// The expression that a call or a cast at the start of `tokens` converts to a number.
fn get_converted_argument(tokens: &[Token]) -> Option<&[Token]> {
    let arguments = &tokens.get(1)?.children;
    if tokens[0].is_any(NUMERIC_FUNCTIONS) {
        return split_list(arguments).next();
    }
    if !tokens[0].is_any("cast") {
        return None;
    }
    let keyword_index = arguments.iter().rposition(|token| token.is_any("as"))?;
    is_at(arguments, keyword_index + 1, NUMERIC_TYPES).then_some(&arguments[..keyword_index])
}

/// The token count of the operand that `tokens` starts with, if its value can be text.
fn measure_text_operand(tokens: &[Token], unchecked_names: &foldhash::HashSet<String>) -> Option<usize> {
    match tokens {
        [literal, ..] if literal.kind == TokenKind::String => Some(1),
        [function, arguments, ..] if function.is_any(TEXT_FUNCTIONS) && arguments.is_group() => {
            let mut length = 2;
            while is_at(tokens, length, "filter over") && length + 1 < tokens.len() {
                length += 2;
            }
            Some(length)
        }
        [keyword, ..] if keyword.is_any("end") => None,
        _ => measure_reference(tokens)
            .filter(|length| unchecked_names.contains(&tokens[length - 1].text.to_ascii_lowercase())),
    }
}

fn is_used_as_number(sequence: &[Token], start: usize, end: usize) -> bool {
    let previous = start.wrapping_sub(1);
    if is_at(sequence, previous, ". over") || is_at(sequence, previous, TEXT_OPERATORS) {
        return false;
    }
    if is_at(sequence, end, TEXT_OPERATORS) {
        return false;
    }
    // The text that a function returns never equals a number: `strftime('%Y', day) = 2024` is false in every row.
    let is_extraction = sequence[start].is_any("strftime substr substring");
    is_at(sequence, previous, ARITHMETIC_OPERATORS)
        || is_at(sequence, end, ARITHMETIC_OPERATORS)
        || is_compared_with_number(&sequence[end..], RANGE_OPERATORS)
        || (is_extraction && is_compared_with_number(&sequence[end..], EQUALITY_OPERATORS))
}

fn is_compared_with_number(tokens: &[Token], operators: &str) -> bool {
    let tokens = &tokens[usize::from(is_at(tokens, 0, "not"))..];
    let operand = tokens.get(1).map(|operand| operand.children.first().unwrap_or(operand));
    is_at(tokens, 0, operators) && operand.is_some_and(|operand| operand.kind == TokenKind::Number)
}
