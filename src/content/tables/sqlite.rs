//! Reads the ordinary tables of a SQLite database from a copy in memory. No view, trigger or virtual table runs.

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};

use super::encoding::{Cell, CellBlock};
use crate::content::document::DocumentError;

pub const MAGIC: &[u8] = b"SQLite format 3\0";
/// A virtual table has no root page. `PRAGMA table_list` is not used, since it compiles every view.
const LIST_TABLES: &str = r"SELECT name FROM sqlite_schema
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY rowid";

#[derive(Serialize, Deserialize)]
pub struct DatabaseTable {
    pub name: String,
    pub column_names: Vec<String>,
}

impl From<rusqlite::Error> for DocumentError {
    fn from(error: rusqlite::Error) -> Self {
        Self::from_parser(
            error
                .sqlite_error()
                .map_or("invalid schema", |error| rusqlite::ffi::code_to_str(error.extended_code.get())),
        )
    }
}

pub fn list_tables(image: Vec<u8>) -> Result<Vec<DatabaseTable>, DocumentError> {
    Ok(query_tables(&open_image(image)?)?)
}

/// The row count, and the requested cells row by row.
pub fn encode_rows(
    image: Vec<u8>,
    table_index: usize,
    column_indexes: &[usize],
) -> Result<(u64, Vec<CellBlock>), DocumentError> {
    let connection = open_image(image)?;
    let table = query_tables(&connection)?.swap_remove(table_index);
    let columns = column_indexes.iter().map(|&index| quote_identifier(&table.column_names[index]));
    let select_list = if column_indexes.is_empty() { "1".into() } else { columns.collect::<Vec<_>>().join(",") };
    let sql = format!("SELECT {select_list} FROM {} NOT INDEXED", quote_identifier(&table.name));
    let mut statement = connection.prepare(&sql)?;
    let text_flags: Vec<bool> =
        statement.columns().map(|column| column.decl_type().is_some_and(is_text_type)).collect();
    let (mut rows, mut row_count, mut block) = (statement.query([])?, 0, CellBlock::default());
    while let Some(row) = rows.next()? {
        for (index, &is_text) in text_flags[..column_indexes.len()].iter().enumerate() {
            write_value(row.get_ref(index)?, is_text, &mut block);
        }
        block.end_row(0)?;
        row_count += 1;
    }
    Ok((row_count, vec![block]))
}

fn open_image(mut image: Vec<u8>) -> rusqlite::Result<Connection> {
    // These bytes say that there is a write-ahead log, which a database in memory cannot have.
    if let Some(format_versions) = image.get_mut(18..20) {
        format_versions.fill(1);
    }
    let mut connection = Connection::open_in_memory()?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.deserialize_read_exact(rusqlite::MAIN_DB, &image[..], image.len(), true)?;
    connection.execute_batch("PRAGMA cell_size_check = ON; PRAGMA temp_store = MEMORY")?;
    Ok(connection)
}

fn query_tables(connection: &Connection) -> rusqlite::Result<Vec<DatabaseTable>> {
    let describe_table = |row: &rusqlite::Row| {
        let name: String = row.get(0)?;
        let statement = connection.prepare(&format!("SELECT * FROM {}", quote_identifier(&name)))?;
        let column_names = statement.column_names().map(Into::into).collect();
        Ok(DatabaseTable { name, column_names })
    };
    connection.prepare(LIST_TABLES)?.query_map([], describe_table)?.collect()
}

fn quote_identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite's rule for text affinity.
fn is_text_type(declared_type: &str) -> bool {
    let declared_type = declared_type.to_ascii_uppercase();
    ["CHAR", "CLOB", "TEXT"].iter().any(|word| declared_type.contains(word))
}

fn write_value(value: ValueRef, is_declared_text: bool, block: &mut CellBlock) {
    match value {
        ValueRef::Null => block.write_cell(Cell::Null),
        ValueRef::Integer(integer) => block.write_cell(Cell::Integer(integer)),
        ValueRef::Real(real) => block.write_cell(Cell::Real(real)),
        ValueRef::Text(bytes) if is_declared_text => block.write_cell(Cell::Text(&String::from_utf8_lossy(bytes))),
        ValueRef::Text(bytes) => block.write_cell(Cell::Untyped(&String::from_utf8_lossy(bytes))),
        ValueRef::Blob(bytes) => block.write_bytes(bytes),
    }
}
