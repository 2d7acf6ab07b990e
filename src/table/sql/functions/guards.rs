//! The functions that a rewritten statement calls. Each takes a value and the text of its expression.

use rusqlite::types::{Value, ValueRef};

use super::aggregate::Accumulator;
use super::arguments::{Arguments, Registrar};
use crate::base::Result;
use crate::table::sql::error::SqlError;
use crate::table::sql::monitor::Monitor;
use crate::table::sql::values::compare_values;

pub const REQUIRE_NUMBER: &str = "require_number";
pub const REQUIRE_SINGLE_VALUE: &str = "require_single_value";

pub fn register(registrar: &Registrar) -> rusqlite::Result<()> {
    registrar.add_scalar(REQUIRE_NUMBER, 2, |arguments| arguments.get_number(|| arguments.quote(1)))?;
    registrar.add_aggregate(REQUIRE_SINGLE_VALUE, 2, |first: &mut FirstValue| first.0.clone().unwrap_or(Value::Null))
}

#[derive(Default)]
struct FirstValue(Option<Value>);

impl Accumulator for FirstValue {
    fn add(&mut self, arguments: &Arguments, _monitor: &Monitor) -> Result<()> {
        let value = arguments.context.get_raw(0);
        let first = self.0.get_or_insert_with(|| value.try_into().unwrap_or(Value::Null));
        let first = ValueRef::from(&*first);
        if first == value || compare_values(first, value).is_some_and(|ordering| ordering.is_eq()) {
            return Ok(());
        }
        Err(SqlError::ArbitraryValue { expression: arguments.quote(1) }.into())
    }

    fn remove(&mut self, _arguments: &Arguments) -> Result<()> {
        Ok(())
    }
}
