//! IP geolocation: loading `.mmdb` databases, looking addresses up, and counting the addresses in logs.
//!
//! [`DatabaseLoader`] keeps the databases in memory, and gives each call a [`DatabaseSet`] of their current versions.
//! [`scan_logs`] counts hits by address, and [`filter_hosts`] and [`group_hits`] aggregate those counts.

pub mod countries;
mod database;
mod database_set;
mod error;
mod groups;
mod hit_counter;
mod hit_counts;
mod hosts;
mod keyed_hits;
mod line_filter;
mod loader;
mod log_scan;
mod lookup;
mod notation;
mod record;
mod status_filter;

pub use database::{Database, Detail, SourceInfo};
pub use database_set::DatabaseSet;
pub use error::{AddressError, GeoIpError};
pub use groups::{Group, GroupBy, GroupKind, GroupResults, group_hits};
pub use hit_counts::{HitCounts, HitsByAddress};
pub use hosts::{Host, HostQuery, HostResults, OwnerFilter, filter_hosts};
pub use keyed_hits::{KeyedHits, RecordKey};
pub use line_filter::LineFilter;
pub use loader::{DatabaseLoader, get_download_directory};
pub use log_scan::{LogScan, scan_logs};
pub use lookup::{Location, LookupResult};
pub use notation::{IpOrNetwork, parse_ip_or_network, split_address_lists};
pub use record::{GeoLocation, Owner};
pub use status_filter::StatusFilter;
