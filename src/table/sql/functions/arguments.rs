//! Registers functions that return typed errors, and reads their arguments.

use std::borrow::Cow;
use std::sync::Arc;

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags, SqlFnOutput};
use rusqlite::types::ValueRef;

use crate::base::phrase::truncate_chars;
use crate::base::{Error, Result};
use crate::table::sql::error::SqlError;
use crate::table::sql::monitor::Monitor;
use crate::table::sql::values::parse_plain_number;

pub const FUNCTION_FLAGS: FunctionFlags = FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);
const MAX_QUOTED_CHARS: usize = 80;

pub struct Registrar<'a> {
    pub connection: &'a Connection,
    pub monitor: &'a Arc<Monitor>,
}

impl Registrar<'_> {
    pub fn add_scalar<T: SqlFnOutput>(
        &self,
        function: &'static str,
        argument_count: i32,
        evaluate: impl Fn(&Arguments) -> Result<T> + Send + 'static,
    ) -> rusqlite::Result<()> {
        let monitor = self.monitor.clone();
        self.connection.create_scalar_function(function, argument_count, FUNCTION_FLAGS, move |context| {
            evaluate(&Arguments { function, context }).map_err(|error| monitor.record_failure(error))
        })
    }
}

pub struct Arguments<'a> {
    pub function: &'static str,
    pub context: &'a Context<'a>,
}

impl Arguments<'_> {
    /// `None` for NULL. A number is formatted.
    pub fn get_text(&self, index: usize) -> Option<Cow<'_, str>> {
        match self.context.get_raw(index) {
            ValueRef::Null => None,
            ValueRef::Integer(integer) => Some(integer.to_string().into()),
            ValueRef::Real(real) => Some(real.to_string().into()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
        }
    }

    /// The first argument as a number, or NULL if it is blank. For other text the error names `get_expression()`.
    #[inline]
    pub fn get_number(&self, get_expression: impl FnOnce() -> String) -> Result<ValueRef<'static>> {
        match self.context.get_raw(0) {
            ValueRef::Null => Ok(ValueRef::Null),
            ValueRef::Integer(integer) => Ok(ValueRef::Integer(integer)),
            ValueRef::Real(real) => Ok(ValueRef::Real(real)),
            ValueRef::Text(bytes) if bytes.trim_ascii().is_empty() => Ok(ValueRef::Null),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => parse_plain_number(bytes)
                .ok_or_else(|| SqlError::NotNumeric { expression: get_expression(), text: self.quote(0) }.into()),
        }
    }

    #[inline]
    pub fn get_aggregated_number(&self) -> Result<ValueRef<'static>> {
        self.get_number(|| format!("The argument of {}", self.function))
    }

    pub fn reject(&self, index: usize, expected: impl Into<String>) -> Error {
        SqlError::InvalidArgument { function: self.function, value: self.quote(index), expected: expected.into() }
            .into()
    }

    pub fn quote(&self, index: usize) -> String {
        truncate_chars(&self.get_text(index).unwrap_or("NULL".into()), MAX_QUOTED_CHARS).into()
    }
}
