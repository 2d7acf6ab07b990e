//! Runs `sql`.

use std::sync::Arc;

use super::error_text::explain_query_error;
use super::output::{QueryTableOutput, ResultColumn, Wording};
use super::report::{TableReport, TableReports, get_type_name};
use super::result_text::{describe_conditions, describe_unmatched_filter};
use super::sources::{Source, bind_tables};
use crate::base::Result;
use crate::hints;
use crate::table::sql::{CountryLookup, QueryOptions, QueryResult, Statement, run_query};
use crate::tool_api::{Context, FileText, Paging};

/// `ip_country` reveals what each of these tools returns.
const GEOIP_TOOLS: [&str; 3] = ["lookup_ip", "query_hosts", "get_stats"];

pub fn answer_query(sql: &str, mut sources: Vec<Source>, paging: Paging, cx: &Context) -> Result<QueryTableOutput> {
    let (statement, result) =
        run_statement(sql, &mut sources, paging, cx).map_err(|error| explain_query_error(error, &sources))?;
    let unmatched_filters = hints::suggest_for_table_filters(&statement, &result, cx);
    let wording = Wording::Answer {
        conditions: describe_conditions(&statement.list_conditions()),
        unmatched_filters: unmatched_filters.iter().map(describe_unmatched_filter).collect(),
    };
    let tables = result.catalog.tables.iter().map(|table| {
        let columns: Vec<_> = table.list_columns().map(|column| (column.name(), column.info())).collect();
        TableReport::new(&sources[table.table_index], table.selection.summary(), &columns)
    });
    let tables = TableReports(tables.collect());

    let result_set = result.result_set;
    let columns = result_set.columns.into_iter();
    let columns = columns.map(|(name, kind)| ResultColumn { name: FileText(name), type_name: get_type_name(kind) });
    let rows = paging.build_page(result_set.rows.into_iter().map(FileText).collect(), result_set.row_count, cx);
    Ok(QueryTableOutput {
        columns: Some(columns.collect()),
        total: Some(rows.total()),
        rows: Some(rows),
        tables,
        wording,
    })
}

fn run_statement<'a>(
    sql: &'a str,
    sources: &mut Vec<Source>,
    paging: Paging,
    cx: &Context,
) -> Result<(Statement<'a>, QueryResult)> {
    let statement = Statement::parse(sql)?;
    let tables = bind_tables(&statement, sources, cx)?;
    let options = QueryOptions {
        window: paging.get_window(cx),
        max_result_bytes: cx.limits().result_bytes,
        country_lookup: GEOIP_TOOLS.iter().any(|tool| cx.is_tool_enabled(tool)).then(|| build_country_lookup(cx)),
        cache: &cx.services.column_cache,
        deadline: &cx.deadline.with_margin(),
    };
    let result = run_query(&statement, &tables, options)?;
    Ok((statement, result))
}

/// The databases are loaded on the first lookup.
fn build_country_lookup(cx: &Context) -> CountryLookup {
    let services = Arc::clone(&cx.services);
    let mut loaded_databases = None;
    Box::new(move |address| {
        let databases = match &mut loaded_databases {
            Some(databases) => databases,
            slot => slot.insert(services.geoip.load_databases()?),
        };
        let result = databases.lookup_address(address)?;
        Ok(result.get_geolocation().and_then(|location| location.country_code.as_ref().map(ToString::to_string)))
    })
}
