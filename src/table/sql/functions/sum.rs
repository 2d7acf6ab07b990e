//! `sum`, `total` and `avg`, which add decimal amounts exactly and refuse text.

use super::aggregate::Accumulator;
use super::arguments::{Arguments, Registrar};
use crate::base::Result;
use crate::table::sql::monitor::Monitor;
use crate::table::sql::sum::Sum;

/// `count` over the partial counts of a rollup.
pub const COMBINE_COUNTS: &str = "combine_counts";
/// `avg` over pairs of a partial sum and a partial count.
pub const COMBINE_MEANS: &str = "combine_means";

pub fn register(registrar: &Registrar) -> rusqlite::Result<()> {
    registrar.add_aggregate("sum", 1, |sum: &mut Sum| sum.get_sum())?;
    registrar.add_aggregate("total", 1, |sum: &mut Sum| sum.get_total().into())?;
    registrar.add_aggregate("avg", 1, |sum: &mut Sum| compute_mean(sum, sum.count).into())?;
    registrar.add_aggregate(COMBINE_COUNTS, 1, |sum: &mut Sum| (sum.get_total() as i64).into())?;
    registrar.add_aggregate(COMBINE_MEANS, 2, |sums: &mut PartialSums| compute_mean(&sums.sum, sums.value_count).into())
}

fn compute_mean(sum: &Sum, value_count: i64) -> Option<f64> {
    (value_count > 0).then(|| sum.get_total() / value_count as f64)
}

impl Accumulator for Sum {
    #[inline]
    fn add(&mut self, arguments: &Arguments, _monitor: &Monitor) -> Result<()> {
        self.accumulate(arguments.get_aggregated_number()?, 1);
        Ok(())
    }

    fn remove(&mut self, arguments: &Arguments) -> Result<()> {
        self.accumulate(arguments.get_aggregated_number()?, -1);
        Ok(())
    }
}

#[derive(Default)]
struct PartialSums {
    sum: Sum,
    value_count: i64,
}

impl Accumulator for PartialSums {
    fn add(&mut self, arguments: &Arguments, monitor: &Monitor) -> Result<()> {
        self.value_count += arguments.context.get_raw(1).as_i64().unwrap_or(0);
        self.sum.add(arguments, monitor)
    }

    fn remove(&mut self, arguments: &Arguments) -> Result<()> {
        self.value_count -= arguments.context.get_raw(1).as_i64().unwrap_or(0);
        self.sum.remove(arguments)
    }
}
