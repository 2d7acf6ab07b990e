//! The GeoIP tools, one in each file, and the input and wording that they share.

pub mod get_stats;
mod location_text;
pub mod lookup_ip;
pub mod query_hosts;
mod traffic;
pub mod validate_ip;
