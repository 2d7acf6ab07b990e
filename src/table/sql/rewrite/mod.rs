//! Rewrites a statement where SQLite would silently compute a wrong number. Only constants and quoted text are
//! inserted, so the statement keeps its structure.

mod arithmetic;
mod bare_columns;
mod date_literals;
mod edits;
mod partial_sums;

use super::catalog::Catalog;
use super::error::SqlError;
use super::syntax::Token;
use edits::Edits;
pub use partial_sums::AdditiveCalls;

/// `sql` must be a statement that SQLite accepts. `rollup_calls` is set if it runs on a rollup.
pub fn rewrite_statement(
    sql: &str,
    tokens: &[Token],
    catalog: &Catalog,
    rollup_calls: Option<&AdditiveCalls>,
) -> Result<String, SqlError> {
    let mut edits = Edits::default();
    bare_columns::guard_bare_columns(sql, tokens, catalog, &mut edits)?;
    arithmetic::guard_arithmetic(sql, tokens, catalog, &mut edits);
    date_literals::normalize_date_literals(tokens, catalog, &mut edits)?;
    if let Some(calls) = rollup_calls {
        calls.rewrite_calls(&mut edits);
    }
    Ok(edits.apply(sql))
}
