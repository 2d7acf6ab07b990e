//! Median, percentiles, variance and standard deviation, and the mathematical functions that go with them.

use rusqlite::types::Value;

use super::aggregate::Accumulator;
use super::arguments::{Arguments, Registrar};
use crate::base::Result;
use crate::table::sql::error::SqlError;
use crate::table::sql::monitor::{MAX_WORKING_BYTES, Monitor, Reservation};
use crate::table::sql::values::convert_to_real;

/// Memory is reserved for this many values at a time.
const RESERVATION_STEP: usize = 1024;

pub fn register(registrar: &Registrar) -> rusqlite::Result<()> {
    registrar.add_aggregate("median", 1, |sample: &mut Sample| sample.interpolate(0.5).into())?;
    for name in ["percentile", "percentile_cont"] {
        registrar.add_aggregate(name, 2, |sample: &mut Sample| sample.interpolate(sample.fraction).into())?;
    }
    registrar.add_aggregate("percentile_disc", 2, Sample::select_discrete)?;
    for name in ["variance", "var_samp"] {
        registrar.add_aggregate(name, 1, |moments: &mut Moments| moments.get_variance(1.0).into())?;
    }
    for name in ["stddev", "stddev_samp"] {
        registrar.add_aggregate(name, 1, |moments: &mut Moments| moments.get_variance(1.0).map(f64::sqrt).into())?;
    }
    registrar.add_aggregate("var_pop", 1, |moments: &mut Moments| moments.get_variance(0.0).into())?;
    registrar
        .add_aggregate("stddev_pop", 1, |moments: &mut Moments| moments.get_variance(0.0).map(f64::sqrt).into())?;
    register_math(registrar)
}

fn register_math(registrar: &Registrar) -> rusqlite::Result<()> {
    let functions = [
        ("floor", f64::floor as fn(f64) -> f64),
        ("ceil", f64::ceil),
        ("sqrt", f64::sqrt),
        ("ln", f64::ln),
        ("log10", f64::log10),
        ("exp", f64::exp),
    ];
    for (name, evaluate) in functions {
        registrar.add_scalar(name, 1, move |arguments| Ok(get_real(arguments)?.map(evaluate)))?;
    }
    registrar.add_scalar("power", 2, |arguments| {
        let exponent = convert_to_real(arguments.context.get_raw(1));
        Ok(get_real(arguments)?.zip(exponent).map(|(base, exponent)| base.powf(exponent)))
    })
}

fn get_real(arguments: &Arguments) -> Result<Option<f64>> {
    Ok(convert_to_real(arguments.get_aggregated_number()?))
}

#[derive(Default)]
struct Sample {
    values: Vec<f64>,
    /// The requested percentile, from 0 to 1.
    fraction: f64,
    reserved_count: usize,
    reservation: Reservation,
}

impl Sample {
    fn interpolate(&mut self, fraction: f64) -> Option<f64> {
        let rank = self.values.len().checked_sub(1)? as f64 * fraction;
        let (_, lower, greater_values) = self.values.select_nth_unstable_by(rank as usize, f64::total_cmp);
        let upper = greater_values.iter().copied().min_by(f64::total_cmp).unwrap_or(*lower);
        Some(*lower + (upper - *lower) * rank.fract())
    }

    /// The first value whose cumulative share reaches the fraction, as in standard SQL.
    fn select_discrete(&mut self) -> Value {
        if self.values.is_empty() {
            return Value::Null;
        }
        let rank = (self.values.len() as f64 * self.fraction * (1.0 - f64::EPSILON)).ceil() as usize;
        (*self.values.select_nth_unstable_by(rank.saturating_sub(1), f64::total_cmp).1).into()
    }
}

/// `percentile` takes a percentage, so a value below 1 is more likely a mistaken fraction than meant.
fn read_fraction(arguments: &Arguments) -> Result<f64> {
    match (arguments.function, convert_to_real(arguments.context.get_raw(1))) {
        ("percentile", Some(percentage @ (0.0 | 1.0..=100.0))) => Ok(percentage / 100.0),
        ("percentile", _) => {
            Err(arguments.reject(1, "0 or a percentage from 1 to 100; percentile_cont takes a fraction"))
        }
        (_, Some(fraction @ 0.0..=1.0)) => Ok(fraction),
        _ => Err(arguments.reject(1, "a fraction from 0 to 1")),
    }
}

impl Accumulator for Sample {
    fn add(&mut self, arguments: &Arguments, monitor: &Monitor) -> Result<()> {
        if self.values.is_empty() && arguments.context.len() > 1 {
            self.fraction = read_fraction(arguments)?;
        }
        if self.values.len() == self.reserved_count + RESERVATION_STEP {
            self.reserved_count += RESERVATION_STEP;
            let outcome = self.reservation.grow(RESERVATION_STEP * size_of::<f64>(), monitor);
            outcome.map_err(|_| SqlError::MemoryLimit { max_bytes: MAX_WORKING_BYTES })?;
        }
        self.values.extend(get_real(arguments)?);
        Ok(())
    }

    fn remove(&mut self, arguments: &Arguments) -> Result<()> {
        let removed = get_real(arguments)?;
        if let Some(index) = self.values.iter().position(|value| Some(*value) == removed) {
            self.values.swap_remove(index);
        }
        Ok(())
    }
}

/// Welford's method.
#[derive(Default)]
struct Moments {
    count: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Moments {
    /// `weight` is 1 or -1.
    fn accumulate(&mut self, value: f64, weight: f64) {
        self.count += weight;
        if self.count == 0.0 {
            *self = Self::default();
            return;
        }
        let deviation = value - self.mean;
        self.mean += weight * deviation / self.count;
        self.squared_deviations += weight * deviation * (value - self.mean);
    }

    fn get_variance(&self, correction: f64) -> Option<f64> {
        (self.count > correction).then(|| self.squared_deviations.max(0.0) / (self.count - correction))
    }
}

impl Accumulator for Moments {
    fn add(&mut self, arguments: &Arguments, _monitor: &Monitor) -> Result<()> {
        get_real(arguments)?.into_iter().for_each(|value| self.accumulate(value, 1.0));
        Ok(())
    }

    fn remove(&mut self, arguments: &Arguments) -> Result<()> {
        get_real(arguments)?.into_iter().for_each(|value| self.accumulate(value, -1.0));
        Ok(())
    }
}
