//! Adapts an accumulator to SQLite's aggregate and window interfaces.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::types::Value;

use super::arguments::{Arguments, FUNCTION_FLAGS, Registrar};
use crate::base::Result;
use crate::table::sql::monitor::Monitor;

pub trait Accumulator: Default + Send + RefUnwindSafe + UnwindSafe + 'static {
    fn add(&mut self, arguments: &Arguments, monitor: &Monitor) -> Result<()>;

    /// Takes back the oldest row, which has left a window's frame.
    fn remove(&mut self, arguments: &Arguments) -> Result<()>;
}

struct Adapter<A> {
    function: &'static str,
    monitor: Arc<Monitor>,
    get_result: fn(&mut A) -> Value,
}

impl Registrar<'_> {
    pub fn add_aggregate<A: Accumulator>(
        &self,
        function: &'static str,
        argument_count: i32,
        get_result: fn(&mut A) -> Value,
    ) -> rusqlite::Result<()> {
        let adapter = Adapter { function, monitor: self.monitor.clone(), get_result };
        self.connection.create_window_function(function, argument_count, FUNCTION_FLAGS, adapter)
    }
}

impl<A: Accumulator> Aggregate<A, Value> for Adapter<A> {
    fn init(&self, _context: &mut Context) -> rusqlite::Result<A> {
        Ok(A::default())
    }

    fn step(&self, context: &mut Context, accumulator: &mut A) -> rusqlite::Result<()> {
        let arguments = Arguments { function: self.function, context };
        accumulator.add(&arguments, &self.monitor).map_err(|error| self.monitor.record_failure(error))
    }

    fn finalize(&self, _context: &mut Context, accumulator: Option<A>) -> rusqlite::Result<Value> {
        Ok((self.get_result)(&mut accumulator.unwrap_or_default()))
    }
}

impl<A: Accumulator> WindowAggregate<A, Value> for Adapter<A> {
    fn value(&self, accumulator: Option<&mut A>) -> rusqlite::Result<Value> {
        Ok((self.get_result)(accumulator.unwrap_or(&mut A::default())))
    }

    fn inverse(&self, context: &mut Context, accumulator: &mut A) -> rusqlite::Result<()> {
        let arguments = Arguments { function: self.function, context };
        accumulator.remove(&arguments).map_err(|error| self.monitor.record_failure(error))
    }
}
