//! Profiles the tables at a path. `limit` and `offset` page through the columns of all of them.

use std::ops::Range;

use serde_json::Value as JsonValue;

use super::output::{QueryTableOutput, Wording};
use super::report::{ColumnReport, TableReport, TableReports, ValueCount};
use super::sources::Source;
use crate::base::phrase::{join_truncated, quote, truncate_chars};
use crate::base::{ErrorCode, Result};
use crate::table::columns::{ColumnProfile, OwnedValue, Value, profile_table};
use crate::table::sql::{MAX_SINGLE_PASS_BYTES, convert_cell_to_json};
use crate::tool_api::{Context, FileText, Paging};

/// Later tables are listed on later pages.
const MAX_LISTED_TABLES: usize = 50;
const MAX_VALUE_CHARS: usize = 160;

pub fn profile_sources(sources: &[Source], paging: Paging, cx: &Context) -> Result<QueryTableOutput> {
    let window = paging.get_window(cx);
    let (mut tables, mut column_count) = (Vec::new(), 0);
    for source in sources {
        let first_column = column_count;
        column_count += list_readable_columns(source).count();
        let is_on_earlier_page = column_count <= window.start && window.start > 0;
        if is_on_earlier_page || tables.len() == MAX_LISTED_TABLES {
            continue;
        }
        let own_window = window.start.saturating_sub(first_column)..window.end.saturating_sub(first_column);
        match profile_source(source, own_window, cx).map_err(|error| source.add_read_context(error)) {
            Ok(table) => tables.push(table),
            Err(error) if sources.len() == 1 || error.code == ErrorCode::Timeout => return Err(error),
            Err(error) => {
                cx.add_omission(error.message);
                column_count = first_column;
            }
        }
    }
    if window.start >= column_count && window.start > 0 {
        let message = format!("offset {} exceeds the column count ({column_count}).", window.start);
        return Err(ErrorCode::InvalidArgument.error(message));
    }
    let wording = Wording::Profile { column_offset: window.start, column_count, table_count: sources.len() };
    Ok(QueryTableOutput { columns: None, rows: None, total: None, tables: TableReports(tables), wording })
}

fn list_readable_columns(source: &Source) -> impl Iterator<Item = usize> {
    let schema = source.reader.schema();
    (0..schema.column_names.len()).filter(|index| !schema.unreadable_column_indexes.contains(index))
}

fn profile_source(source: &Source, window: Range<usize>, cx: &Context) -> Result<TableReport> {
    let schema = source.reader.schema();
    let unreadable_indexes = &schema.unreadable_column_indexes;
    if !unreadable_indexes.is_empty() {
        let names = unreadable_indexes.iter().map(|&index| quote(&schema.column_names[index]));
        let (label, names) = (source.format_label(), join_truncated(names, 5, unreadable_indexes.len()));
        cx.add_omission(format!("{label} stores no values for the formulas in {names}."));
    }
    let indexes: Vec<usize> = list_readable_columns(source).skip(window.start).take(window.len()).collect();
    let cache = &cx.services.column_cache;
    let profile = profile_table(&source.reader, &indexes, MAX_SINGLE_PASS_BYTES, cache, &cx.deadline)?;

    let names = indexes.iter().map(|&index| schema.column_names[index].as_str());
    let columns: Vec<_> = names.zip(profile.columns.iter().map(|column| &column.info)).collect();
    let mut report = TableReport::new(source, &profile.summary, &columns);
    report.columns.iter_mut().zip(&profile.columns).for_each(|(column, profile)| add_statistics(column, profile));
    Ok(report)
}

fn add_statistics(column: &mut ColumnReport, profile: &ColumnProfile) {
    column.distinct_count = profile.distinct_count;
    column.min = profile.min.as_ref().map(convert_value).map(FileText);
    column.max = profile.max.as_ref().map(convert_value).map(FileText);
    column.sum = profile.sum.as_ref().map(convert_value);
    column.mean = profile.mean.map(|mean| convert_cell_to_json(Value::Real(mean)));
    // Some of many values that each occur once are not the commonest.
    let has_repeats = profile.top_values.first().is_some_and(|(_, count)| *count > 1);
    if has_repeats || profile.distinct_count == Some(profile.top_values.len() as u64) {
        let counts = profile.top_values.iter();
        let counts = counts.map(|(value, count)| ValueCount { value: FileText(convert_value(value)), count: *count });
        column.top_values = Some(counts.collect());
    }
}

fn convert_value(value: &OwnedValue) -> JsonValue {
    match value.as_value() {
        Value::Text(text) => truncate_chars(text, MAX_VALUE_CHARS).into(),
        value => convert_cell_to_json(value),
    }
}
