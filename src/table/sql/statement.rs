//! A statement, and what its text says before any table is opened.

use super::error::SqlError;
use super::select::{list_nested_selects, list_table_names};
use super::syntax::{Token, TokenKind, get_span, is_at, parse_tokens, split_list, visit_sequences};

/// Their first argument is read as text, so it may be an ambiguous column.
const PARSING_FUNCTIONS: &str = "parse_date parse_number";

pub struct Statement<'a> {
    pub(super) sql: &'a str,
    pub(super) tokens: Vec<Token>,
}

pub struct TableReference<'a> {
    pub name: &'a str,
    pub is_quoted: bool,
}

impl<'a> Statement<'a> {
    pub fn parse(sql: &'a str) -> Result<Self, SqlError> {
        let tokens = parse_tokens(sql)?;
        if !is_at(&tokens, 0, "select with values") || tokens.iter().any(|token| token.is_any("insert update delete")) {
            return Err(SqlError::NotSelect);
        }
        Ok(Self { sql, tokens })
    }

    pub fn list_table_references(&self) -> Vec<TableReference<'_>> {
        let names = list_table_names(&self.tokens).into_iter();
        names.map(|token| TableReference { name: &token.text, is_quoted: token.kind != TokenKind::Word }).collect()
    }

    /// The text of each WHERE and HAVING condition.
    pub fn list_conditions(&self) -> Vec<&'a str> {
        let selects = list_nested_selects(&self.tokens);
        let conditions = selects.iter().flat_map(|select| [select.filter, select.having]);
        conditions.filter(|tokens| !tokens.is_empty()).map(|tokens| &self.sql[get_span(tokens)]).collect()
    }

    pub(super) fn has_keyword(&self, keywords: &str) -> bool {
        let mut is_found = false;
        visit_sequences(&self.tokens, &mut |sequence| is_found |= sequence.iter().any(|token| token.is_any(keywords)));
        is_found
    }

    /// Whether one pass over one table, in its own order, answers the statement.
    pub(super) fn is_single_pass(&self) -> bool {
        !self.has_keyword("group over") && list_table_names(&self.tokens).len() <= 1
    }

    /// Every name in the statement, in lower case.
    pub(super) fn collect_names(&self) -> foldhash::HashSet<String> {
        let mut names = foldhash::HashSet::default();
        visit_sequences(&self.tokens, &mut |sequence| {
            names.extend(sequence.iter().filter(|token| token.is_name()).map(|token| token.text.to_ascii_lowercase()));
        });
        names
    }

    /// Whether `column` is named anywhere but where the statement says how to read its text.
    pub(super) fn interprets_column(&self, column: &str) -> bool {
        names_typed_column(&self.tokens, column)
    }
}

fn names_typed_column(tokens: &[Token], column: &str) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        let previous = index.wrapping_sub(1);
        if !token.is_group() {
            let is_call = tokens.get(index + 1).is_some_and(Token::is_group);
            return token.has_name(column) && !is_call && !is_at(tokens, previous, "as");
        }
        let is_text_cast =
            is_at(tokens, previous, "cast") && token.children.last().is_some_and(|last| last.is_any("text"));
        let is_parsed = is_at(tokens, previous, PARSING_FUNCTIONS) && split_list(&token.children).count() == 2;
        !is_text_cast && !is_parsed && names_typed_column(&token.children, column)
    })
}
