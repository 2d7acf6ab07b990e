//! The SQL functions that are added to SQLite's, or replace them.

mod aggregate;
mod arguments;
mod dates;
mod guards;
mod statistics;
mod sum;
mod text;

use std::sync::Arc;

use rusqlite::Connection;

use super::monitor::Monitor;
use crate::base::Result;
use arguments::Registrar;
pub use guards::{REQUIRE_NUMBER, REQUIRE_SINGLE_VALUE};
pub use sum::{COMBINE_COUNTS, COMBINE_MEANS};

/// Every aggregate, including SQLite's own.
pub const AGGREGATE_NAMES: &str = "count sum total avg min max group_concat string_agg json_group_array \
    json_group_object jsonb_group_array jsonb_group_object median percentile percentile_cont percentile_disc stddev \
    stddev_samp stddev_pop variance var_samp var_pop";

/// Returns the ISO code of an address's country.
pub type CountryLookup = Box<dyn FnMut(std::net::IpAddr) -> Result<Option<String>> + Send>;

pub fn register_functions(
    connection: &Connection,
    monitor: &Arc<Monitor>,
    country_lookup: Option<Arc<parking_lot::Mutex<CountryLookup>>>,
) -> rusqlite::Result<()> {
    let registrar = Registrar { connection, monitor };
    guards::register(&registrar)?;
    sum::register(&registrar)?;
    statistics::register(&registrar)?;
    dates::register(&registrar)?;
    text::register(&registrar)?;
    let Some(lookup) = country_lookup else { return Ok(()) };
    registrar.add_scalar("ip_country", 1, move |arguments| {
        let address = arguments.get_text(0).and_then(|text| text.trim().parse().ok());
        address.map_or(Ok(None), |address| lookup.lock()(address))
    })
}
