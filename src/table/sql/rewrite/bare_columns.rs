//! In an aggregate query, SQLite takes a column that is neither grouped nor aggregated from an arbitrary row. Such a
//! column is wrapped in an aggregate that fails if the rows of a group disagree.

use super::edits::Edits;
use crate::table::sql::catalog::Catalog;
use crate::table::sql::error::SqlError;
use crate::table::sql::functions::REQUIRE_SINGLE_VALUE;
use crate::table::sql::select::{Select, is_star, list_selects, measure_aggregate_call, split_alias};
use crate::table::sql::syntax::{Token, TokenKind, get_span, measure_reference, quote_name, split_list};

/// The words of a window definition or an ordering, which are also valid column names.
const CONTEXTUAL_KEYWORDS: &str = "end rows range groups unbounded preceding following current row exclude no others \
    group ties first last filter match current_date current_time current_timestamp";

pub fn guard_bare_columns(sql: &str, tokens: &[Token], catalog: &Catalog, edits: &mut Edits) -> Result<(), SqlError> {
    guard_sequence(sql, tokens, catalog, &[], edits)
}

/// `outer_sources` is the FROM clause of the enclosing SELECTs, whose columns are constants in a subquery.
fn guard_sequence(
    sql: &str,
    tokens: &[Token],
    catalog: &Catalog,
    outer_sources: &[&Token],
    edits: &mut Edits,
) -> Result<(), SqlError> {
    let mut sources = outer_sources.to_vec();
    for select in list_selects(tokens) {
        sources.extend(select.from.iter().filter(|token| token.is_name()));
        if has_arbitrary_rows(&select) {
            Guard { sql, catalog, keys: list_group_keys(&select), select, outer_sources, edits }.guard_select()?;
        }
    }
    let mut groups = tokens.iter().filter(|token| token.is_group());
    groups.try_for_each(|group| guard_sequence(sql, &group.children, catalog, &sources, edits))
}

/// Beside a single `min` or `max`, SQLite takes bare columns from the row of that extreme.
fn has_arbitrary_rows(select: &Select) -> bool {
    let mut calls = Vec::new();
    for clause in [select.items, select.having, select.order_by] {
        collect_aggregate_calls(clause, &mut calls);
    }
    match calls.first() {
        Some(first) => !first[0].is_any("min max") || calls.iter().any(|call| !are_equal(call, first)),
        None => !select.group_by.is_empty(),
    }
}

fn collect_aggregate_calls<'a>(tokens: &'a [Token], calls: &mut Vec<&'a [Token]>) {
    for (index, token) in tokens.iter().enumerate() {
        if let Some(length) = measure_aggregate_call(&tokens[index..]) {
            calls.push(&tokens[index..index + length]);
        } else if !token.is_subquery() {
            collect_aggregate_calls(&token.children, calls);
        }
    }
}

fn are_equal(left: &[Token], right: &[Token]) -> bool {
    let is_same_token = |(left, right): (&Token, &Token)| {
        (left.kind == right.kind && left.text == right.text && are_equal(&left.children, &right.children))
            || (left.is_name() && right.has_name(&left.text))
    };
    left.len() == right.len() && left.iter().zip(right).all(is_same_token)
}

/// The GROUP BY terms, with each ordinal replaced by its expression.
fn list_group_keys<'a>(select: &Select<'a>) -> Vec<&'a [Token]> {
    let resolve_ordinal = |term: &'a [Token]| match term {
        [ordinal] if ordinal.kind == TokenKind::Number => {
            let index = ordinal.text.parse::<usize>().ok()?.checked_sub(1)?;
            Some(split_alias(split_list(select.items).nth(index)?).0)
        }
        _ => None,
    };
    split_list(select.group_by).map(|term| resolve_ordinal(term).unwrap_or(term)).collect()
}

/// Whether `tokens` can be the argument of an aggregate.
fn is_row_expression(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().all(|(index, token)| {
        !token.is_any("over")
            && !token.is_subquery()
            && measure_aggregate_call(&tokens[index..]).is_none()
            && is_row_expression(&token.children)
    })
}

struct Guard<'a> {
    sql: &'a str,
    catalog: &'a Catalog,
    select: Select<'a>,
    keys: Vec<&'a [Token]>,
    outer_sources: &'a [&'a Token],
    edits: &'a mut Edits,
}

impl<'a> Guard<'a> {
    fn guard_select(&mut self) -> Result<(), SqlError> {
        for item in split_list(self.select.items) {
            if is_star(item) {
                return Err(SqlError::StarInAggregate);
            }
            let (expression, alias) = split_alias(item);
            // A column takes precedence over an alias in GROUP BY.
            if alias.is_some_and(|alias| !self.is_column(alias) && self.is_key(std::slice::from_ref(alias))) {
                self.keys.push(expression);
            }
            // A subquery's column keeps its name.
            if alias.is_none() && measure_reference(item) == Some(item.len()) {
                let name = &item[item.len() - 1];
                self.edits.insert_after(name.span.end, format!(" AS {} ", quote_name(&name.text)));
            }
            self.guard_expression(expression, false);
        }
        self.guard_expression(self.select.having, true);
        for term in split_list(self.select.order_by) {
            let expression = term.split(|token| token.is_any("asc desc nulls collate")).next().unwrap_or(term);
            // An alias takes precedence over a column in ORDER BY, if it is the whole term.
            if !matches!(expression, [name] if self.is_alias(name)) {
                self.guard_expression(expression, true);
            }
        }
        Ok(())
    }

    /// An expression without aggregates is checked as a whole, since it can be constant where its columns are not.
    fn guard_expression(&mut self, expression: &'a [Token], allows_aliases: bool) {
        let mut references = Vec::new();
        self.collect_bare_references(expression, &mut references);
        let reference_count = references.len();
        references.retain(|reference| match reference {
            [name] => !allows_aliases || self.is_column(name) || !self.is_alias(name),
            _ => true,
        });
        if !references.is_empty() && references.len() == reference_count && is_row_expression(expression) {
            references = vec![expression];
        }
        for reference in references {
            self.edits.wrap_in_guard(self.sql, get_span(reference), REQUIRE_SINGLE_VALUE);
        }
    }

    fn collect_bare_references(&self, mut tokens: &'a [Token], references: &mut Vec<&'a [Token]>) {
        if self.is_key(tokens) {
            return;
        }
        while let Some(token) = tokens.first() {
            let length = if let Some(length) = measure_aggregate_call(tokens) {
                length
            } else if tokens.get(1).is_some_and(|next| token.is_name() && next.is_group()) && self.is_key(&tokens[..2])
            {
                2
            } else if token.is_any("as") {
                tokens.len()
            } else if token.is_any("over collate") && tokens.get(1).is_some_and(Token::is_name) {
                2
            } else if let Some(length) = measure_reference(tokens) {
                references.extend(Some(&tokens[..length]).filter(|reference| self.is_bare(reference)));
                length
            } else {
                if !token.is_subquery() {
                    self.collect_bare_references(&token.children, references);
                }
                1
            };
            tokens = &tokens[length..];
        }
    }

    fn is_bare(&self, reference: &[Token]) -> bool {
        let is_named = |source: &Token| source.has_name(&reference[0].text);
        let is_outer = reference.len() > 1
            && self.outer_sources.iter().copied().any(is_named)
            && !self.select.from.iter().any(is_named);
        let name = &reference[reference.len() - 1];
        let is_keyword = name.is_any(CONTEXTUAL_KEYWORDS) && (name.is_any("end") || !self.is_column(name));
        !is_outer && !is_keyword && !self.is_key(reference)
    }

    fn is_key(&self, expression: &[Token]) -> bool {
        self.keys.iter().any(|key| are_equal(key, expression))
    }

    fn is_column(&self, name: &Token) -> bool {
        self.catalog.find_columns(&name.text).next().is_some()
    }

    fn is_alias(&self, name: &Token) -> bool {
        split_list(self.select.items).filter_map(|item| split_alias(item).1).any(|alias| name.has_name(&alias.text))
    }
}
