//! Finds the statements that can run on a rollup, and makes their counts and means add up its partial results.

use super::edits::Edits;
use crate::table::sql::catalog::Catalog;
use crate::table::sql::functions::{COMBINE_COUNTS, COMBINE_MEANS};
use crate::table::sql::rollup::format_count_name;
use crate::table::sql::select::{Select, is_star, list_nested_selects, measure_aggregate_call, split_alias};
use crate::table::sql::syntax::{Token, get_span, is_at, measure_reference, quote_name, split_list};
use crate::table::sql::values::is_numeric;

/// These make a row's identity or position matter.
const ROW_DEPENDENT_WORDS: &str = "over random randomblob";
const ROW_NUMBER_NAMES: [&str; 3] = ["rowid", "oid", "_rowid_"];

/// The calls that add up rows, each with the selection index of its column unless it is `count(*)`.
#[derive(Default)]
pub struct AdditiveCalls<'a> {
    calls: Vec<(&'a [Token], Option<usize>)>,
    /// The names that are used outside of those calls.
    other_names: Vec<&'a Token>,
}

impl<'a> AdditiveCalls<'a> {
    /// `None` unless the statement aggregates one table, and repeated rows matter only to sums and counts of columns.
    pub fn find(tokens: &'a [Token], catalog: &Catalog) -> Option<Self> {
        let [select] = <[Select; 1]>::try_from(list_nested_selects(tokens)).ok()?;
        let has_one_source = select.from.iter().all(|token| !token.is_group() && !token.is_any(", join"));
        if !is_at(tokens, 0, "select") || !has_one_source || catalog.tables.len() != 1 {
            return None;
        }
        let mut found = Self::default();
        let (expressions, aliases): (Vec<_>, Vec<_>) = split_list(select.items).map(split_alias).unzip();
        let is_alias = |name: &Token| aliases.iter().flatten().any(|alias| name.has_name(&alias.text));
        let is_expression = |term: &&[Token]| !(is_alias(&term[0]) && (term.len() == 1 || is_at(term, 1, "asc desc")));
        let terms = split_list(select.order_by).filter(is_expression);
        for expression in expressions.into_iter().chain([select.filter, select.group_by, select.having]).chain(terms) {
            if is_star(expression) {
                return None;
            }
            found.collect(expression, catalog)?;
        }
        let measures = found.list_measures();
        let other_columns = found.other_names.iter().filter_map(|name| catalog.find_unique_column(&name.text));
        let has_conflict = other_columns.map(|column| column.selection_index).any(|index| measures.contains(&index));
        let is_aggregate = !found.calls.is_empty() || !select.group_by.is_empty();
        (is_aggregate && !has_conflict).then_some(found)
    }

    fn collect(&mut self, mut tokens: &'a [Token], catalog: &Catalog) -> Option<()> {
        while let Some(token) = tokens.first() {
            if token.is_any(ROW_DEPENDENT_WORDS) || ROW_NUMBER_NAMES.iter().any(|name| token.has_name(name)) {
                return None;
            }
            let is_aggregate = measure_aggregate_call(tokens).is_some();
            if is_aggregate && !token.is_any("min max") && !is_at(&tokens[1].children, 0, "distinct") {
                self.calls.push((&tokens[..2], find_measure(token, &tokens[1].children, catalog)?));
                tokens = &tokens[2..];
                continue;
            }
            self.other_names.push(token);
            self.collect(&token.children, catalog)?;
            tokens = &tokens[1..];
        }
        Some(())
    }

    /// Ascending selection indexes.
    pub fn list_measures(&self) -> Vec<usize> {
        let measures: std::collections::BTreeSet<_> = self.calls.iter().filter_map(|(_, measure)| *measure).collect();
        measures.into_iter().collect()
    }

    /// A sum needs no change, because a measure's column returns the partial sums.
    pub(super) fn rewrite_calls(&self, edits: &mut Edits) {
        let measures = self.list_measures();
        for (call, measure) in &self.calls {
            let position = measure.and_then(|measure| measures.binary_search(&measure).ok());
            let count_column = quote_name(&format_count_name(position));
            if call[0].is_any("count") {
                edits.replace(get_span(call), format!("{COMBINE_COUNTS}({count_column})"));
            } else if call[0].is_any("avg") {
                edits.replace(call[0].span.clone(), COMBINE_MEANS);
                edits.insert_before(call[1].span.end - 1, format!(", {count_column}"));
            }
        }
    }
}

/// `Some(None)` for `count(*)`, and `None` for a call that partial results cannot answer.
fn find_measure(function: &Token, argument: &[Token], catalog: &Catalog) -> Option<Option<usize>> {
    if function.is_any("count") && (argument.is_empty() || is_at(argument, 0, "*")) {
        return Some(None);
    }
    if !function.is_any("count sum total avg") || measure_reference(argument)? != argument.len() {
        return None;
    }
    let column = catalog.find_unique_column(&argument[argument.len() - 1].text)?;
    is_numeric(column.info().column_type).then_some(Some(column.selection_index))
}
