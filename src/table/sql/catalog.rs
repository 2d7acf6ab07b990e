//! The tables of one query, with the columns that it reads.

use std::sync::Arc;

use crate::table::columns::{ColumnInfo, Selection};
use crate::table::row::RowReader;

/// A table and the names that a statement calls it by.
#[derive(Clone)]
pub struct NamedTable {
    pub names: Vec<String>,
    pub reader: Arc<dyn RowReader>,
}

pub struct LoadedTable {
    /// Its index among the tables that the query was given.
    pub table_index: usize,
    pub reader: Arc<dyn RowReader>,
    /// Ascending indexes into the schema, one for each column of `selection`.
    pub column_indexes: Vec<usize>,
    pub selection: Selection,
}

impl LoadedTable {
    pub fn list_columns(&self) -> impl Iterator<Item = LoadedColumn<'_>> {
        (0..self.column_indexes.len()).map(move |selection_index| LoadedColumn { table: self, selection_index })
    }
}

#[derive(Clone, Copy)]
pub struct LoadedColumn<'a> {
    pub table: &'a LoadedTable,
    pub selection_index: usize,
}

impl<'a> LoadedColumn<'a> {
    pub fn name(self) -> &'a str {
        &self.table.reader.schema().column_names[self.table.column_indexes[self.selection_index]]
    }

    pub fn info(self) -> &'a ColumnInfo {
        self.table.selection.info(self.selection_index)
    }
}

#[derive(Default)]
pub struct Catalog {
    pub tables: Vec<Arc<LoadedTable>>,
}

impl Catalog {
    pub fn list_columns(&self) -> impl Iterator<Item = LoadedColumn<'_>> {
        self.tables.iter().flat_map(|table| table.list_columns())
    }

    pub fn find_columns(&self, name: &str) -> impl Iterator<Item = LoadedColumn<'_>> {
        self.list_columns().filter(move |column| column.name().eq_ignore_ascii_case(name))
    }

    /// `None` if several tables have a column of that name.
    pub fn find_unique_column(&self, name: &str) -> Option<LoadedColumn<'_>> {
        let mut columns = self.find_columns(name);
        columns.next().filter(|_| columns.next().is_none())
    }
}
