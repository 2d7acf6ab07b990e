//! Runs a statement. It is prepared twice: without types, to find the columns to load, and then with them.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;
use tracing::debug;

use super::catalog::{Catalog, LoadedTable, NamedTable};
use super::connection::{open_connection, prepare_select};
use super::error::SqlError;
use super::functions::CountryLookup;
use super::monitor::Monitor;
use super::result_set::{ResultSet, read_result_set};
use super::rewrite::{AdditiveCalls, rewrite_statement};
use super::rollup::Rollup;
use super::select::selects_all_columns;
use super::statement::Statement;
use super::vtab::{TableBinding, register_table};
use crate::base::{Deadline, Result};
use crate::table::columns::{ColumnCache, load_columns};

/// For the typed columns of one query. A table whose columns are larger is read again for each scan.
const MAX_COLUMN_BYTES: usize = 1_000_000_000;
/// The same for a query that one pass answers, so that its memory does not grow with the table.
pub const MAX_SINGLE_PASS_BYTES: usize = 100_000_000;
/// Of a wider table, only the columns that the statement names are declared. Hidden columns can double the number, and
/// SQLite's limit is 2,000.
const MAX_DECLARED_COLUMNS: usize = 999;

pub struct QueryOptions<'a> {
    /// The indexes of the result rows to return.
    pub window: Range<usize>,
    /// No further row is kept once the kept ones have this much text.
    pub max_result_bytes: usize,
    /// Defines `ip_country`.
    pub country_lookup: Option<CountryLookup>,
    pub cache: &'a ColumnCache,
    pub deadline: &'a Deadline,
}

pub struct QueryResult {
    pub result_set: ResultSet,
    /// The tables and columns that were read.
    pub catalog: Catalog,
}

pub fn run_query(statement: &Statement, tables: &[NamedTable], options: QueryOptions) -> Result<QueryResult> {
    let monitor = Arc::new(Monitor::new(options.deadline.clone()));
    let country_lookup = options.country_lookup.map(|lookup| Arc::new(Mutex::new(lookup)));
    let query = Query { statement, tables, monitor, country_lookup };

    let (connection, bindings) = query.connect(&Catalog::default(), None)?;
    let prepared = prepare_select(&connection, statement.sql, &statement.tokens)?;
    let column_names = prepared.column_names().map(String::from).collect();
    let catalog = query.load_tables(&bindings, options.cache)?;
    reject_ambiguous_columns(statement, &catalog)?;

    let additive_calls = AdditiveCalls::find(&statement.tokens, &catalog);
    let rollup = match &additive_calls {
        Some(calls) => Rollup::build(&catalog.tables[0], calls.list_measures(), &query.monitor)
            .map_err(|error| query.monitor.convert_error(error))?,
        None => None,
    };
    let rollup_calls = additive_calls.filter(|_| rollup.is_some());
    let sql = rewrite_statement(statement.sql, &statement.tokens, &catalog, rollup_calls.as_ref())?;
    debug!(sql, "columns loaded and statement rewritten");
    let (connection, _) = query.connect(&catalog, rollup.map(Arc::new))?;
    let result_set = connection
        .prepare(&sql)
        .and_then(|prepared| {
            read_result_set(prepared, column_names, &catalog, options.window, options.max_result_bytes)
        })
        .map_err(|error| query.monitor.convert_error(error))?;
    debug!(row_count = result_set.row_count, "query finished");
    Ok(QueryResult { result_set, catalog })
}

struct Query<'a> {
    statement: &'a Statement<'a>,
    tables: &'a [NamedTable],
    monitor: Arc<Monitor>,
    country_lookup: Option<Arc<Mutex<CountryLookup>>>,
}

impl Query<'_> {
    /// Returns one binding for each table. With `rollup`, only its table is loaded.
    fn connect(&self, catalog: &Catalog, rollup: Option<Arc<Rollup>>) -> Result<(Connection, Vec<Arc<TableBinding>>)> {
        let convert_error = |error| self.monitor.convert_error(error);
        let read_names = Arc::<Mutex<_>>::default();
        let connection =
            open_connection(&self.monitor, self.country_lookup.clone(), read_names.clone()).map_err(convert_error)?;
        let mut bindings = Vec::new();
        for (table_index, table) in self.tables.iter().enumerate() {
            let binding = Arc::new(TableBinding {
                declared_columns: self.list_declared_columns(table)?,
                loaded: catalog.tables.iter().find(|loaded| loaded.table_index == table_index).cloned(),
                rollup: rollup.clone(),
                prefers_top_rows: self.statement.has_keyword("limit") && !self.statement.has_keyword("group over"),
                monitor: self.monitor.clone(),
                used_columns: Mutex::default(),
                read_names: read_names.clone(),
            });
            for name in &table.names {
                register_table(&connection, name, binding.clone()).map_err(convert_error)?;
            }
            bindings.push(binding);
        }
        Ok((connection, bindings))
    }

    fn list_declared_columns(&self, table: &NamedTable) -> Result<Vec<(usize, String)>, SqlError> {
        let mut columns: Vec<_> = table.reader.schema().column_names.iter().cloned().enumerate().collect();
        if columns.len() > MAX_DECLARED_COLUMNS && !table.names.is_empty() {
            if selects_all_columns(&self.statement.tokens) || self.statement.has_keyword("natural") {
                return Err(SqlError::TooManyColumns { column_count: columns.len(), max_count: MAX_DECLARED_COLUMNS });
            }
            let names = self.statement.collect_names();
            columns.retain(|(index, name)| *index == 0 || names.contains(&name.to_ascii_lowercase()));
        }
        Ok(columns)
    }

    fn load_tables(&self, bindings: &[Arc<TableBinding>], cache: &ColumnCache) -> Result<Catalog> {
        let used_columns = bindings.iter().map(|binding| binding.used_columns.lock().take());
        let used_tables: Vec<_> = used_columns.enumerate().filter_map(|(index, used)| Some((index, used?))).collect();
        let total_bytes = if self.statement.is_single_pass() { MAX_SINGLE_PASS_BYTES } else { MAX_COLUMN_BYTES };
        let max_bytes = total_bytes / used_tables.len().max(1);
        let mut catalog = Catalog::default();
        for (table_index, used_columns) in used_tables {
            let reader = self.tables[table_index].reader.clone();
            let column_indexes = Vec::from_iter(used_columns);
            let selection = load_columns(&reader, &column_indexes, max_bytes, cache, &self.monitor.deadline)
                .map_err(|source| SqlError::Read { table_index, source })?;
            catalog.tables.push(Arc::new(LoadedTable { table_index, reader, column_indexes, selection }));
        }
        Ok(catalog)
    }
}

fn reject_ambiguous_columns(statement: &Statement, catalog: &Catalog) -> Result<(), SqlError> {
    for column in catalog.list_columns() {
        if let Some(ambiguity) = &column.info().ambiguity
            && statement.interprets_column(column.name())
        {
            return Err(SqlError::AmbiguousColumn { column: column.name().into(), ambiguity: ambiguity.clone() });
        }
    }
    Ok(())
}
