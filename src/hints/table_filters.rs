//! The nearest values for a filter in SQL that matches no row.

use super::budget::run_within_budget;
use crate::table::sql::{QueryResult, Statement, UnmatchedFilter, find_unmatched_filters};
use crate::tool_api::Context;

pub fn suggest_for_table_filters(statement: &Statement, result: &QueryResult, cx: &Context) -> Vec<UnmatchedFilter> {
    run_within_budget(cx, |deadline| find_unmatched_filters(statement, result, deadline))
}
