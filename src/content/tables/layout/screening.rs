//! Recognizes the rows below the header that are not data, as far as one row alone shows it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{Field, Fields};
use super::header::TableLayout;
use super::label::TotalLabel;

/// A total's label is one of this many first cells that are not blank.
pub(super) const MAX_LABEL_POSITION: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExcludedRow {
    pub line: u64,
    pub reason: ExclusionReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExclusionReason {
    Total,
    Subtotal,
    RepeatedHeader,
    /// A comment line, or a note below the table.
    Comment,
}

/// What can be told from one row alone.
#[derive(PartialEq)]
pub enum RowScreening {
    Blank,
    Data,
    Excluded(ExclusionReason),
    /// Only a `RowClassifier` that has seen the whole table can decide.
    Undecided,
}

#[inline]
pub fn screen_row<'a>(layout: &TableLayout, fields: impl Fields<'a>) -> RowScreening {
    let mut leading_fields = fields.clone().take(MAX_LABEL_POSITION);
    let Some((first_index, first_field)) = leading_fields.next() else { return RowScreening::Blank };
    let mut may_be_total = false;
    if let Field::Text(text) = first_field {
        if layout.header_rows.iter().any(|names| names[0] == text && is_same_row(names, fields.clone())) {
            return RowScreening::Excluded(ExclusionReason::RepeatedHeader);
        }
        if is_comment(text, layout, fields.clone()) {
            return RowScreening::Excluded(ExclusionReason::Comment);
        }
        may_be_total = TotalLabel::parse(text).is_some();
    }
    let mut is_lone_cell = layout.column_kinds.len() > layout.first_column_index + 1;
    for (_, field) in leading_fields {
        is_lone_cell = false;
        may_be_total |= matches!(field, Field::Text(text) if TotalLabel::parse(text).is_some());
    }
    let lacks_label = layout.label_column_indexes.first().is_some_and(|&index| index < first_index)
        || (first_index > layout.first_column_index && layout.label_column_indexes.is_empty());
    let may_be_unlabelled_total = lacks_label && !fields.clone().any(|(_, field)| field.is_text());
    if may_be_total || is_lone_cell || may_be_unlabelled_total { RowScreening::Undecided } else { RowScreening::Data }
}

fn is_same_row<'a>(names: &[String], fields: impl Fields<'a>) -> bool {
    let is_same_name = |((_, field), name): ((usize, Field), &String)| match field {
        Field::Text(text) => text == name,
        Field::Number(number) => name.parse() == Ok(number),
        _ => false,
    };
    // In a single column, a value can equal the column's name.
    names.len() > 1 && fields.clone().count() == names.len() && fields.zip(names).all(is_same_name)
}

#[inline]
fn is_comment<'a>(first_text: &str, layout: &TableLayout, fields: impl Fields<'a>) -> bool {
    if !first_text.starts_with(['#', '`']) {
        return false;
    }
    let width = layout.column_kinds.len().saturating_sub(layout.first_column_index);
    let is_prose = first_text.starts_with("# ") && fields.clone().all(|(_, field)| field.is_text());
    let field_count = fields.count();
    first_text == "```" || (field_count < width && (is_prose || field_count == 1))
}
