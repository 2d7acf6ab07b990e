//! A sum that is exact for integers and decimal amounts.

use rusqlite::types::{Value, ValueRef};

use crate::table::columns::round_to_f64;

const MILLIONTHS_PER_UNIT: i128 = 1_000_000;
/// Below this, rounding a scaled real finds its decimal digits.
const MAX_SCALED_VALUE: f64 = 1e15;

#[derive(Default)]
pub struct Sum {
    pub count: i64,
    real_count: i64,
    /// The integers, and the reals that have at most six decimal places.
    millionths: i128,
    /// The other reals, as a Neumaier sum.
    remainder: f64,
    compensation: f64,
}

impl Sum {
    /// `sign` is 1 or -1.
    #[inline]
    pub fn accumulate(&mut self, value: ValueRef, sign: i64) {
        match value {
            ValueRef::Integer(integer) => {
                self.millionths += i128::from(integer) * i128::from(sign) * MILLIONTHS_PER_UNIT
            }
            ValueRef::Real(real) => {
                self.real_count += sign;
                self.accumulate_real(real * sign as f64);
            }
            _ => return,
        }
        self.count += sign;
    }

    #[inline]
    fn accumulate_real(&mut self, real: f64) {
        for (scale, millionths_per_step) in [(1e6, 1), (1e2, 10_000)] {
            let scaled = real * scale;
            let steps = (scaled + 0.5_f64.copysign(scaled)) as i64;
            // The tolerance covers the rounding of a product such as price * quantity.
            if scaled.abs() < MAX_SCALED_VALUE && (scaled - steps as f64).abs() <= scaled.abs() * 2.0 * f64::EPSILON {
                self.millionths += i128::from(steps) * millionths_per_step;
                return;
            }
        }
        let sum = self.remainder + real;
        let (larger, smaller) =
            if self.remainder.abs() >= real.abs() { (self.remainder, real) } else { (real, self.remainder) };
        if sum.is_finite() {
            self.compensation += (larger - sum) + smaller;
        }
        self.remainder = sum;
    }

    pub fn get_total(&self) -> f64 {
        let exact_part = round_to_f64(self.millionths, 6);
        exact_part + self.remainder + self.compensation
    }

    pub fn get_sum(&self) -> Value {
        match i64::try_from(self.millionths / MILLIONTHS_PER_UNIT) {
            _ if self.count == 0 => Value::Null,
            Ok(integer) if self.real_count == 0 => integer.into(),
            _ => self.get_total().into(),
        }
    }
}
