//! The clauses of each SELECT in a statement, and the tables that they name.

use super::functions::AGGREGATE_NAMES;
use super::syntax::{Token, TokenKind, is_at, split_list, visit_sequences};

/// One SELECT without its subqueries. An absent clause is empty.
#[derive(Default)]
pub struct Select<'a> {
    pub items: &'a [Token],
    pub from: &'a [Token],
    pub filter: &'a [Token],
    pub group_by: &'a [Token],
    pub having: &'a [Token],
    /// Empty in a compound SELECT, whose ORDER BY names result columns.
    pub order_by: &'a [Token],
}

/// The SELECTs at the top level of `tokens`: several for a compound one.
pub fn list_selects(tokens: &[Token]) -> Vec<Select<'_>> {
    let starts: Vec<usize> = (0..tokens.len()).filter(|&index| starts_clause(tokens, index)).collect();
    let mut selects: Vec<Select> = Vec::new();
    for (position, &start) in starts.iter().enumerate() {
        let end = starts.get(position + 1).copied().unwrap_or(tokens.len());
        let body_start = start + 1 + usize::from(is_at(tokens, start + 1, "by distinct all"));
        let body = &tokens[body_start.min(end)..end];
        let is_compound = selects.len() > 1;
        match (tokens[start].text.to_ascii_lowercase().as_str(), selects.last_mut()) {
            ("select", _) => selects.push(Select { items: body, ..Select::default() }),
            ("from", Some(select)) => select.from = body,
            ("where", Some(select)) => select.filter = body,
            ("group", Some(select)) => select.group_by = body,
            ("having", Some(select)) => select.having = body,
            ("order", Some(select)) if !is_compound => select.order_by = body,
            _ => {}
        }
    }
    selects
}

fn starts_clause(tokens: &[Token], index: usize) -> bool {
    let token = &tokens[index];
    token.is_any("select where group having order limit union intersect except ;")
        || (token.is_any("from") && !is_at(tokens, index.wrapping_sub(1), "distinct"))
        || (token.is_any("window") && is_at(tokens, index + 2, "as"))
}

/// The SELECTs at every depth, outermost first.
pub fn list_nested_selects(tokens: &[Token]) -> Vec<Select<'_>> {
    let mut selects = Vec::new();
    visit_sequences(tokens, &mut |sequence| selects.extend(list_selects(sequence)));
    selects
}

/// A result column as its expression and its alias.
pub fn split_alias(item: &[Token]) -> (&[Token], Option<&Token>) {
    match item {
        [expression @ .., keyword, alias] if keyword.is_any("as") => (expression, Some(alias)),
        [.., previous, alias] if alias.is_name() && ends_operand(previous) && !is_case_end(item) => {
            (&item[..item.len() - 1], Some(alias))
        }
        _ => (item, None),
    }
}

fn is_case_end(item: &[Token]) -> bool {
    is_at(item, item.len() - 1, "end") && item.iter().any(|token| token.is_any("case"))
}

/// Whether an operator that follows `token` is binary.
pub fn ends_operand(token: &Token) -> bool {
    token.is_name() || token.is_any("null") || !matches!(token.kind, TokenKind::Word | TokenKind::Symbol)
}

/// The token count of the aggregate call that `tokens` starts with. A window function is not one.
pub fn measure_aggregate_call(tokens: &[Token]) -> Option<usize> {
    let arguments = tokens.get(1).filter(|token| token.is_group() && tokens[0].is_any(AGGREGATE_NAMES))?;
    let is_scalar = tokens[0].is_any("min max") && split_list(&arguments.children).count() > 1;
    let length = if is_at(tokens, 2, "filter") && tokens.len() > 3 { 4 } else { 2 };
    (!is_scalar && !is_at(tokens, length, "over")).then_some(length)
}

pub fn is_star(item: &[Token]) -> bool {
    item.last().is_some_and(|last| last.is_any("*"))
}

pub fn selects_all_columns(tokens: &[Token]) -> bool {
    list_nested_selects(tokens).iter().any(|select| split_list(select.items).any(is_star))
}

/// The tokens that name a table in a FROM clause, except common table expressions and table-valued functions.
pub fn list_table_names(tokens: &[Token]) -> Vec<&Token> {
    let mut names = Vec::new();
    for select in list_nested_selects(tokens) {
        collect_table_names(select.from, &mut names);
    }
    visit_sequences(tokens, &mut |sequence| {
        for defined_name in list_common_table_names(sequence) {
            names.retain(|name| !defined_name.has_name(&name.text));
        }
    });
    names
}

fn collect_table_names<'a>(from: &'a [Token], names: &mut Vec<&'a Token>) {
    for source in from.split(|token| token.is_any(", join")) {
        match source {
            [group, ..] if group.is_group() && !group.is_subquery() => collect_table_names(&group.children, names),
            [_, arguments, ..] if arguments.is_group() => {}
            [name, ..] if !name.is_group() => names.push(name),
            _ => {}
        }
    }
}

fn list_common_table_names(sequence: &[Token]) -> impl Iterator<Item = &Token> {
    let definitions = sequence.iter().take_while(|token| is_at(sequence, 0, "with") && !token.is_any("select"));
    let separators = definitions.enumerate().filter(|(_, token)| token.is_any("with recursive ,"));
    separators.filter_map(|(index, _)| sequence.get(index + 1))
}
