//! An in-memory SQLite connection that can only select from the given tables.

use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, Statement};

use super::error::SqlError;
use super::functions::{CountryLookup, register_functions};
use super::monitor::{MAX_VALUE_BYTES, Monitor};
use super::syntax::{Token, visit_sequences};
use crate::base::{Error, Result};

/// The number of virtual machine instructions between checks of the deadline and the memory limit.
const CHECK_INTERVAL: i32 = 2000;
const DENIED_FUNCTIONS: [&str; 2] = ["load_extension", "fts3_tokenizer"];

/// The lower-case name of each column that a statement reads is added to `read_names`.
pub fn open_connection(
    monitor: &Arc<Monitor>,
    country_lookup: Option<Arc<Mutex<CountryLookup>>>,
    read_names: Arc<Mutex<foldhash::HashSet<String>>>,
) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON")?;
    // Otherwise an unknown name in double quotes is a string.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES as i32)?;
    register_functions(&connection, monitor, country_lookup)?;

    let monitor = monitor.clone();
    connection.progress_handler(CHECK_INTERVAL, Some(move || monitor.check_limits().is_err()))?;
    connection.authorizer(Some(move |context: AuthContext| match context.action {
        AuthAction::Read { column_name, .. } => {
            read_names.lock().insert(column_name.to_ascii_lowercase());
            Authorization::Allow
        }
        AuthAction::Function { function_name } if !DENIED_FUNCTIONS.contains(&function_name) => Authorization::Allow,
        AuthAction::Select | AuthAction::Recursive => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    Ok(connection)
}

/// Prepares the caller's own text, of which `tokens` is the tree.
pub fn prepare_select<'a>(connection: &'a Connection, sql: &str, tokens: &[Token]) -> Result<Statement<'a>> {
    let statement = connection.prepare(sql).map_err(|error| convert_prepare_error(error, tokens))?;
    if !statement.readonly() {
        return Err(SqlError::NotSelect.into());
    }
    Ok(statement)
}

fn convert_prepare_error(error: rusqlite::Error, tokens: &[Token]) -> Error {
    let error = match error {
        rusqlite::Error::MultipleStatement => SqlError::NotSelect,
        rusqlite::Error::SqlInputError { msg, offset, .. } => {
            SqlError::Invalid { message: msg.trim_end_matches('?').into(), name: find_name_at(tokens, offset as usize) }
        }
        error if error.sqlite_error_code() == Some(rusqlite::ErrorCode::AuthorizationForStatementDenied) => {
            SqlError::NotSelect
        }
        error => SqlError::Invalid { message: error.to_string(), name: None },
    };
    error.into()
}

/// The last part of the column reference that starts at `offset`.
fn find_name_at(tokens: &[Token], offset: usize) -> Option<String> {
    let mut name = None;
    visit_sequences(tokens, &mut |sequence| {
        if let Some(start) = sequence.iter().position(|token| token.span.start == offset)
            && let Some(length) = super::syntax::measure_reference(&sequence[start..])
        {
            name = Some(sequence[start + length - 1].text.clone());
        }
    });
    name
}
