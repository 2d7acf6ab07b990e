//! The comparisons of a column with a literal in a statement.

use std::cmp::Ordering;

use super::syntax::{Token, TokenKind, is_at, split_list, visit_sequences};

/// Beside one of these, a column or a literal is only part of an operand.
const TIGHTER_OPERATORS: &str = "+ - * / % || -> ->> & | << >> collate escape";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Like,
}

impl Operator {
    /// Whether a left operand with this `ordering` to the right one satisfies the operator.
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal | Self::Like => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::LessOrEqual => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::GreaterOrEqual => ordering.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Like => "LIKE",
        }
    }
}

pub struct Comparison<'a> {
    pub column: &'a Token,
    pub operator: Operator,
    pub literal: &'a Token,
}

/// IN and BETWEEN give one comparison for each literal.
pub fn list_comparisons(tokens: &[Token]) -> Vec<Comparison<'_>> {
    let mut comparisons = Vec::new();
    visit_sequences(tokens, &mut |sequence| {
        for (index, column) in sequence.iter().enumerate().filter(|(_, token)| token.is_name()) {
            let qualifier_length = if is_at(sequence, index.wrapping_sub(1), ".") { 2 } else { 0 };
            if !is_at(sequence, index.wrapping_sub(qualifier_length + 1), TIGHTER_OPERATORS) {
                let operands = list_operands(&sequence[index + 1..]).into_iter();
                comparisons.extend(operands.filter_map(|(operator, operand)| {
                    Some(Comparison { column, operator, literal: get_literal(operand)? })
                }));
            }
        }
    });
    comparisons
}

/// For the operator that `tokens` starts with, the sequences that start with its right operands.
fn list_operands(tokens: &[Token]) -> Vec<(Operator, &[Token])> {
    let Some((first, rest)) = tokens.split_first().filter(|(_, rest)| !rest.is_empty()) else { return Vec::new() };
    let operator = match first.text.to_ascii_lowercase().as_str() {
        "=" | "==" => Operator::Equal,
        "<>" | "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "like" => Operator::Like,
        "in" if !rest[0].is_subquery() => {
            return split_list(&rest[0].children).map(|item| (Operator::Equal, item)).collect();
        }
        "between" if is_at(rest, 1, "and") => {
            return vec![(Operator::GreaterOrEqual, rest), (Operator::LessOrEqual, &rest[2..])];
        }
        _ => return Vec::new(),
    };
    vec![(operator, rest)]
}

fn get_literal(operand: &[Token]) -> Option<&Token> {
    let literal = operand.first().filter(|token| matches!(token.kind, TokenKind::String | TokenKind::Number))?;
    (!is_at(operand, 1, TIGHTER_OPERATORS)).then_some(literal)
}
