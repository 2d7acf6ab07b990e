//! Dates compare as text, so a literal must be spelt like the column that it is compared with.

use super::edits::Edits;
use crate::table::columns::ColumnType;
use crate::table::sql::catalog::Catalog;
use crate::table::sql::comparisons::{Operator, list_comparisons};
use crate::table::sql::error::SqlError;
use crate::table::sql::syntax::{Token, TokenKind};
use crate::table::sql::values::is_timestamp_prefix;

pub fn normalize_date_literals(tokens: &[Token], catalog: &Catalog, edits: &mut Edits) -> Result<(), SqlError> {
    for comparison in list_comparisons(tokens) {
        let literal = comparison.literal;
        let Some(column) = catalog.find_unique_column(&comparison.column.text) else { continue };
        let column_type = column.info().column_type;
        let is_temporal = matches!(column_type, ColumnType::Date | ColumnType::Timestamp);
        let is_pattern = comparison.operator == Operator::Like;
        if !is_temporal || is_pattern || literal.kind != TokenKind::String || literal.text.is_empty() {
            continue;
        }
        let mut normalized = literal.text.replacen('T', " ", 1);
        if !is_timestamp_prefix(&normalized) {
            return Err(SqlError::InvalidDateLiteral { literal: literal.text.clone(), column: column.name().into() });
        }
        if normalized.len() == "2024-01-31 12:00".len() {
            normalized += ":00";
        }
        let normalized = match column_type {
            ColumnType::Date => normalized.trim_end_matches(" 00:00:00"),
            _ => &normalized,
        };
        if normalized != literal.text {
            edits.insert_before(literal.span.start, format!(" coalesce('{normalized}', "));
            edits.insert_after(literal.span.end, ")");
        }
    }
    Ok(())
}
