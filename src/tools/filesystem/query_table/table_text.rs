//! Words how a table was read: what was left out, and how cells were interpreted.

use crate::base::phrase::{format_count, join_truncated, quote, select_plural};
use crate::table::columns::{Ambiguity, AmbiguityKind, CellExample, ColumnInfo, ColumnType, TableSummary};
use crate::table::row::{ExcludedRow, ExclusionReason, TableSchema};
use crate::table::sql::format_name;
use crate::tools::log_text::describe_log_report;

const MAX_NAMED_ITEMS: usize = 3;
/// The fields of the remaining columns have the same facts.
const MAX_DESCRIBED_COLUMNS: usize = 5;

pub fn get_reason_name(reason: ExclusionReason) -> &'static str {
    match reason {
        ExclusionReason::Total => "total",
        ExclusionReason::Subtotal => "subtotal",
        ExclusionReason::RepeatedHeader => "repeated header",
        ExclusionReason::Comment => "comment",
    }
}

/// Sentences, each with a leading space.
pub fn describe_reading(schema: &TableSchema, summary: &TableSummary, columns: &[(&str, &ColumnInfo)]) -> String {
    let report = &summary.report;
    let mut sentences = describe_excluded_rows(&report.excluded_rows);
    if report.hidden_row_count > 0 {
        let verb = select_plural(report.hidden_row_count, "is", "are");
        sentences += &format!(" {} {verb} included.", format_count(report.hidden_row_count, "hidden row"));
    }
    if schema.has_generated_names {
        sentences += " There is no header row, so the columns are named by position.";
    }
    let mut remarks = columns.iter().map(|(name, info)| describe_cells(name, info)).filter(|text| !text.is_empty());
    sentences.extend(remarks.by_ref().take(MAX_DESCRIBED_COLUMNS));
    if let remaining_count @ 1.. = remarks.count() {
        sentences += &format!(" The like holds for {}.", format_count(remaining_count, "more column"));
    }
    sentences.extend(report.log.as_ref().map(describe_log_report));
    sentences
}

fn describe_excluded_rows(rows: &[ExcludedRow]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let items = rows.iter().map(|row| format!("line {} ({})", row.line, get_reason_name(row.reason)));
    format!(" Left out {}: {}.", format_count(rows.len(), "row"), join_truncated(items, MAX_NAMED_ITEMS, rows.len()))
}

fn describe_cells(column: &str, info: &ColumnInfo) -> String {
    let (name, mut sentences) = (format_name(column), String::new());
    if let Some(ambiguity) = &info.ambiguity {
        sentences += &format!(" Column {name} is kept as text: {}.", describe_ambiguity(ambiguity));
    }
    if info.invalid_count > 0 {
        let expected = match info.column_type {
            ColumnType::Date | ColumnType::Timestamp => "a date",
            ColumnType::Boolean => "true or false",
            _ => "a number",
        };
        let examples: Vec<_> = info.invalid_examples.iter().take(MAX_NAMED_ITEMS).map(format_example).collect();
        let (cells, verb) = (format_count(info.invalid_count, "cell"), select_plural(info.invalid_count, "is", "are"));
        sentences += &format!(" In {name}, {cells} {verb} not {expected} and {verb} NULL: {}.", examples.join(", "));
    }
    if info.unit == Some("%") {
        sentences += &format!(" The percentages in {name} are fractions: 12% is 0.12.");
    }
    if info.is_converted_to_utc {
        sentences += &format!(" The times in {name} are converted to UTC.");
    }
    sentences
}

fn format_example(example: &CellExample) -> String {
    format!("{} at line {}", quote(&example.text), example.line)
}

/// A clause.
pub fn describe_ambiguity(ambiguity: &Ambiguity) -> String {
    let example = format_example(&ambiguity.example);
    let other = ambiguity.conflicting_example.as_ref().map_or("another cell".into(), format_example);
    match ambiguity.kind {
        AmbiguityKind::DecimalSeparator => {
            format!("no cell shows whether {example} has a decimal or a thousands separator")
        }
        AmbiguityKind::DateOrder => format!("no cell shows whether {example} has the day or the month first"),
        AmbiguityKind::MixedDecimalSeparators => format!("{example} and {other} have different decimal separators"),
        AmbiguityKind::MixedDateOrders => format!("{example} and {other} order day and month differently"),
        AmbiguityKind::MixedUnits => format!("{example} and {other} have different units"),
    }
}
