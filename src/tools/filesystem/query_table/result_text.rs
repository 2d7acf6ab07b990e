//! Words the rows of a query and the profile of a table.

use std::ops::Range;

use serde_json::Value;

use super::report::{ColumnReport, TableReport};
use crate::base::phrase::{escape_to_one_line, format_count, join_truncated, join_with_and, truncate_chars};
use crate::table::sql::{UnmatchedFilter, format_name};
use crate::tool_api::{FileText, Page};

/// A result of at most this size is given whole in the summary.
const MAX_SUMMARY_ROWS: usize = 10;
const MAX_SUMMARY_BYTES: usize = 600;
const MAX_CONDITION_CHARS: usize = 300;
const MAX_NAMED_ITEMS: usize = 12;
const MAX_NEAREST_VALUE_CHARS: usize = 100;
/// The columns of a log whose commonest values go in the summary of its profile.
const SUMMARIZED_LOG_COLUMNS: [&str; 4] = ["level", "status", "url", "template"];

/// Text is quoted only where it could be taken for several values or for NULL.
fn format_value(value: &Value) -> String {
    match value {
        Value::Null => "NULL".into(),
        Value::String(text) if !text.is_empty() && text != "NULL" && !text.contains([',', ';', '|', '"', '\n']) => {
            escape_to_one_line(text).into()
        }
        Value::Number(number) => {
            number.as_f64().filter(|_| number.is_f64()).map_or(number.to_string(), |real| real.to_string())
        }
        value => escape_to_one_line(&value.to_string()).into(),
    }
}

pub fn format_row(values: &[Value]) -> String {
    values.iter().map(format_value).collect::<Vec<_>>().join(" | ")
}

pub fn describe_conditions(conditions: &[&str]) -> String {
    if conditions.is_empty() {
        return String::new();
    }
    let text = conditions.join(", and where ").split_whitespace().collect::<Vec<_>>().join(" ");
    format!(" where {}", truncate_chars(&text, MAX_CONDITION_CHARS))
}

/// A sentence, and whether it holds the whole result.
pub fn describe_rows(names: &[&str], rows: &Page<FileText<Vec<Value>>>, conditions: &str) -> (String, bool) {
    let format_pairs = |row: &[Value]| {
        let pairs = names.iter().zip(row).map(|(name, value)| format!("{name} = {}", format_value(value)));
        pairs.collect::<Vec<_>>().join(", ")
    };
    let count = format!("The result has {}{conditions}", format_count(rows.total(), "row"));
    let first_row = rows.first().filter(|_| rows.is_first()).map(|row| format_pairs(row));
    let Some(first_row) = first_row.filter(|text| text.len() <= MAX_SUMMARY_BYTES) else {
        return (format!("{count}{}.", rows.describe_range()), false);
    };
    if rows.total() == 1 {
        return (format!("{first_row}{}{conditions}.", if conditions.is_empty() { "" } else { "," }), true);
    }
    if rows.is_complete() && rows.len() <= MAX_SUMMARY_ROWS {
        let lines = rows.iter().map(|row| row.iter().map(format_value).collect::<Vec<_>>().join(", "));
        let all_rows = format!("({}): {}", names.join(", "), lines.collect::<Vec<_>>().join("; "));
        if all_rows.len() <= MAX_SUMMARY_BYTES {
            return (format!("{count} {all_rows}."), true);
        }
    }
    (format!("{count}{}. The first is {first_row}.", rows.describe_range()), false)
}

pub fn describe_unmatched_filter(filter: &UnmatchedFilter) -> String {
    let format_nearest = |value: &Value| match value {
        Value::String(text) => format!("'{}'", truncate_chars(text, MAX_NEAREST_VALUE_CHARS).replace('\'', "''")),
        value => format_value(value),
    };
    let nearest = match filter.nearest_values.as_slice() {
        [] => "the column is empty".into(),
        [value] => format!("its only value is {}", format_nearest(value)),
        values => format!("its nearest values are {}", join_with_and(values.iter().map(format_nearest))),
    };
    let literal = truncate_chars(&filter.literal, MAX_NEAREST_VALUE_CHARS);
    format!(" No row has {} {} {literal}; {nearest}.", format_name(&filter.column), filter.operator.symbol())
}

pub fn describe_rows_read(tables: &[TableReport]) -> String {
    let describe = |table: &TableReport| {
        format!(" Read {} of {}.{}", format_count(table.row_count, "row"), table.label, table.remarks)
    };
    tables.iter().map(describe).collect()
}

/// `listed_columns` and `column_count` run over all `table_count` tables at the path.
pub fn summarize_profile(
    tables: &[TableReport],
    table_count: usize,
    listed_columns: Range<usize>,
    column_count: usize,
) -> String {
    let mut summary = match tables {
        [table] => summarize_table(table),
        _ => {
            let describe = |table: &TableReport| {
                format!("{} ({})", format_name(&table.name), format_count(table.row_count, "row"))
            };
            let names = join_truncated(tables.iter().map(describe), MAX_NAMED_ITEMS, table_count);
            let remarks = tables.iter().filter(|table| !table.remarks.is_empty()).take(MAX_NAMED_ITEMS);
            let remarks = remarks.map(|table| format!(" Table {}:{}", format_name(&table.name), table.remarks));
            format!("There are {table_count} tables: {names}.{}", remarks.collect::<String>())
        }
    };
    if listed_columns.len() < column_count {
        let Range { start, end } = listed_columns;
        summary += &format!(" Columns {} to {end} of {column_count} are profiled.", start + 1);
    }
    summary
}

fn summarize_table(table: &TableReport) -> String {
    let (rows, columns) = (format_count(table.row_count, "row"), format_count(table.column_count, "column"));
    let names = table.columns.iter().map(|column| format_name(&column.name));
    let names = join_truncated(names, MAX_NAMED_ITEMS, table.column_count);
    let highlights = if table.is_log { summarize_log(&table.columns) } else { summarize_sums(&table.columns) };
    format!("{} has {rows} and {columns}: {names}.{highlights}{}", table.label, table.remarks)
}

fn summarize_sums(columns: &[ColumnReport]) -> String {
    let format_sum =
        |column: &ColumnReport| Some(format!("{} {}", format_name(&column.name), format_value(column.sum.as_ref()?)));
    let sums: Vec<_> = columns.iter().filter_map(format_sum).collect();
    if sums.is_empty() {
        String::new()
    } else {
        format!(" Sums: {}.", join_truncated(&sums, MAX_NAMED_ITEMS, sums.len()))
    }
}

fn summarize_log(columns: &[ColumnReport]) -> String {
    let describe = |column: &ColumnReport| match column.name.as_str() {
        "time" => Some(format!(" It runs {}.", describe_range(column)?)),
        name if SUMMARIZED_LOG_COLUMNS.contains(&name) => {
            Some(format!(" Top {name}: {}.", list_top_values(column, 3)?))
        }
        _ => None,
    };
    columns.iter().filter_map(describe).collect()
}

fn describe_range(column: &ColumnReport) -> Option<String> {
    Some(format!("from {} to {}", format_value(column.min.as_ref()?), format_value(column.max.as_ref()?)))
}

fn list_top_values(column: &ColumnReport, max_count: usize) -> Option<String> {
    let top_values = column.top_values.as_ref().filter(|values| !values.is_empty())?;
    let items = top_values.iter().take(max_count).map(|top| format!("{} ({})", format_value(&top.value), top.count));
    Some(items.collect::<Vec<_>>().join(", "))
}

pub fn describe_column(column: &ColumnReport) -> String {
    let invalid_cells = column.invalid_count.zip(column.invalid_values.as_ref());
    let facts = [
        Some(column.unit.map_or(column.type_name.into(), |unit| format!("{} in {unit}", column.type_name))),
        column.null_count.filter(|&count| count > 0).map(|count| format!("{count} NULL")),
        invalid_cells.map(|(count, texts)| format!("{count} of those from {}", Value::from(texts.0.clone()))),
        column.distinct_count.map(|count| format!("{count} distinct")),
        describe_range(column),
        column.sum.as_ref().map(|sum| format!("sum {}", format_value(sum))),
        column.mean.as_ref().map(|mean| format!("mean {}", format_value(mean))),
        list_top_values(column, usize::MAX).map(|values| format!("commonest {values}")),
    ];
    format!("{}: {}", format_name(&column.name), facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
