//! The virtual table interface.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_int};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::vtab::{self, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Error, Result};

use super::plan::{Planner, ScanPlan};
use super::scan::Scan;
use crate::table::columns::ColumnType;
use crate::table::sql::catalog::LoadedTable;
use crate::table::sql::monitor::Monitor;
use crate::table::sql::rollup::{Rollup, format_count_name};
use crate::table::sql::syntax::quote_name;
use crate::table::sql::values::with_sql_value;

/// SQLite's mask of used columns has one bit for each of this many, and one for all later ones.
const MASKED_COLUMN_COUNT: usize = 63;

/// A table in one connection. Without `loaded`, statements can be prepared but not run.
pub struct TableBinding {
    /// Pairs of an index into the schema and a name.
    pub declared_columns: Vec<(usize, String)>,
    pub loaded: Option<Arc<LoadedTable>>,
    /// If set, a scan returns one row for each of its groups.
    pub rollup: Option<Arc<Rollup>>,
    pub prefers_top_rows: bool,
    pub monitor: Arc<Monitor>,
    /// The schema indexes of the columns that prepared statements read. `None` if they do not read the table.
    pub used_columns: Mutex<Option<BTreeSet<usize>>>,
    /// The lower-case names that the authorizer saw in any table.
    pub read_names: Arc<Mutex<foldhash::HashSet<String>>>,
}

impl TableBinding {
    fn record_used_columns(&self, info: &IndexInfo) {
        let read_names = self.read_names.lock();
        let is_used = |index: usize, name: &str| {
            let is_in_mask = info.col_used() >> index.min(MASKED_COLUMN_COUNT) & 1 == 1;
            // The authorizer does not see the columns of USING and NATURAL.
            let is_constrained = || info.constraints().any(|constraint| constraint.column() == index as c_int);
            let is_read = || read_names.contains(&name.to_ascii_lowercase());
            is_in_mask && (index < MASKED_COLUMN_COUNT || is_read() || is_constrained())
        };
        let columns = self.declared_columns.iter().enumerate().filter(|(index, (_, name))| is_used(*index, name));
        self.used_columns.lock().get_or_insert_default().extend(columns.map(|(_, (schema_index, _))| schema_index));
    }

    fn find_selection_index(&self, schema_index: usize) -> Option<usize> {
        self.loaded.as_ref()?.column_indexes.binary_search(&schema_index).ok()
    }

    /// A column's type gives it its affinity, so that `year = '2024'` matches the integer.
    fn format_declaration(&self) -> String {
        let format_column = |(schema_index, name): &(usize, String)| {
            let column = self.loaded.as_ref().zip(self.find_selection_index(*schema_index));
            let affinity = match column.map(|(table, index)| table.selection.info(index).column_type) {
                Some(ColumnType::Integer | ColumnType::Boolean) => "INTEGER",
                Some(ColumnType::Real) => "REAL",
                _ => "TEXT",
            };
            format!("{} {affinity}", quote_name(&name.replace('\0', " ")))
        };
        let mut columns: Vec<_> = self.declared_columns.iter().map(format_column).collect();
        if let Some(rollup) = &self.rollup {
            let positions = [None].into_iter().chain((0..rollup.measures.len()).map(Some));
            columns.extend(positions.map(|position| format!("{} HIDDEN", quote_name(&format_count_name(position)))));
        }
        format!("CREATE TABLE x({})", columns.join(", "))
    }
}

pub fn register_table(connection: &Connection, name: &str, binding: Arc<TableBinding>) -> Result<()> {
    const MODULE: Module<VirtualTable> = Module::eponymous_only_module();
    connection.create_module(name, &MODULE, Some(AssertUnwindSafe(binding)))
}

#[repr(C)]
struct VirtualTable {
    base: vtab::sqlite3_vtab,
    binding: Arc<TableBinding>,
    /// For each declared column, its index in the selection if it is loaded.
    selection_indexes: Vec<Option<usize>>,
    /// Indexed by the number that `best_index` gives to `filter`.
    plans: Mutex<Vec<ScanPlan>>,
}

// SAFETY: Only SQLite uses the pointers in `base`, and a connection is on one thread at a time.
unsafe impl Send for VirtualTable {}

// SAFETY: The struct is `repr(C)`, and starts with the base that SQLite expects.
unsafe impl VTab for VirtualTable {
    type Aux = AssertUnwindSafe<Arc<TableBinding>>;
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        _connection: &mut VTabConnection,
        binding: Option<&Self::Aux>,
        _module_name: &str,
        _database_name: &str,
        _table_name: &str,
        _arguments: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let binding = binding.expect("register_table passes a binding").0.clone();
        let declaration = CString::new(binding.format_declaration())?;
        let columns = binding.declared_columns.iter();
        let selection_indexes = columns.map(|(schema_index, _)| binding.find_selection_index(*schema_index)).collect();
        Ok((declaration.into(), Self { base: Default::default(), binding, selection_indexes, plans: Mutex::default() }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        let Some(table) = &self.binding.loaded else {
            self.binding.record_used_columns(info);
            return Ok(true);
        };
        let planner = Planner {
            selection_indexes: &self.selection_indexes,
            row_count: table.selection.summary().row_count,
            is_in_memory: table.selection.batch().is_some(),
            prefers_top_rows: self.binding.prefers_top_rows,
        };
        let mut plans = self.plans.lock();
        info.set_idx_num(plans.len() as c_int);
        plans.push(planner.plan_scan(info)?);
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        let loaded = self.binding.loaded.as_ref().ok_or_else(|| Error::ModuleError("a table is not loaded".into()))?;
        Ok(Cursor {
            base: Default::default(),
            table: self,
            scan: Scan::new(loaded, self.binding.rollup.as_deref(), &self.binding.monitor),
        })
    }
}

#[repr(C)]
struct Cursor<'a> {
    base: vtab::sqlite3_vtab_cursor,
    table: &'a VirtualTable,
    scan: Scan<'a>,
}

impl Cursor<'_> {
    /// `None` for a column that is neither a measure nor one of the hidden counts, which follow the declared columns.
    fn get_partial_result(&self, rollup: &Rollup, column_index: usize) -> Option<rusqlite::types::Value> {
        let (row, selection_indexes) = (self.scan.get_batch_row(), &self.table.selection_indexes);
        match column_index.checked_sub(selection_indexes.len()) {
            Some(hidden_index) => Some(rollup.get_count(hidden_index.checked_sub(1), row).into()),
            None => rollup.get_sum(selection_indexes[column_index]?, row),
        }
    }
}

// SAFETY: The struct is `repr(C)`, and starts with the base that SQLite expects.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, plan_index: c_int, _plan_text: Option<&CStr>, operands: &Filters<'_>) -> Result<()> {
        self.scan.start(&self.table.plans.lock()[plan_index as usize], |index| operands[index].get_raw())
    }

    fn next(&mut self) -> Result<()> {
        self.scan.advance()
    }

    fn eof(&self) -> bool {
        self.scan.is_finished()
    }

    fn column(&self, context: &mut vtab::Context, declared_index: c_int) -> Result<()> {
        if let Some(rollup) = &self.table.binding.rollup
            && let Some(value) = self.get_partial_result(rollup, declared_index as usize)
        {
            return context.set_result(value);
        }
        let Some(selection_index) = self.table.selection_indexes[declared_index as usize] else {
            let (_, name) = &self.table.binding.declared_columns[declared_index as usize];
            return Err(Error::ModuleError(format!("column {name} is not loaded; name it in the statement")));
        };
        with_sql_value(self.scan.get_value(selection_index), |value| context.set_result(value))
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.scan.get_row_number() as i64)
    }
}
