//! The hits of each address, and what was left out in counting them.

use std::net::IpAddr;

use foldhash::HashMap;

use super::error::GeoIpError;
use super::keyed_hits::KeyedHits;
use crate::base::Result;
use crate::base::merge::Merge;
use crate::table::logs::LogReport;

/// Maximum number of distinct addresses, and of pairs of a record's value and an address. Beyond it the scan fails.
const MAX_ENTRY_COUNT: usize = 5_000_000;

pub type HitsByAddress = HashMap<IpAddr, u64>;

#[derive(Default)]
pub struct HitCounts {
    pub by_address: HitsByAddress,
    /// Empty unless the filter has a key. It includes requests whose client is not an address.
    pub by_key: KeyedHits,
    pub has_access_line: bool,
    /// How many selected records were left out because their client is a host name.
    pub named_client_count: u64,
    /// How many selected records were left out because they have no client.
    pub clientless_count: u64,
    /// How many records with a client were left out of a time range because they have no time.
    pub untimed_count: u64,
    /// How many files are in no known log format.
    pub unrecognized_file_count: usize,
    pub report: LogReport,
}

impl HitCounts {
    pub(super) fn is_too_large(&self) -> bool {
        self.by_address.len().max(self.by_key.pair_count()) > MAX_ENTRY_COUNT
    }

    pub(super) fn check_size(&self) -> Result<()> {
        if self.by_address.len() > MAX_ENTRY_COUNT {
            return Err(GeoIpError::TooManyAddresses { max_count: MAX_ENTRY_COUNT }.into());
        }
        if self.is_too_large() {
            return Err(GeoIpError::TooManyGroups { max_count: MAX_ENTRY_COUNT }.into());
        }
        Ok(())
    }
}

/// Each occurrence of an address is one hit.
impl FromIterator<IpAddr> for HitCounts {
    fn from_iter<I: IntoIterator<Item = IpAddr>>(addresses: I) -> Self {
        let mut counts = Self::default();
        for address in addresses {
            *counts.by_address.entry(address).or_default() += 1;
        }
        counts
    }
}

impl Merge for HitCounts {
    fn merge(&mut self, mut other: Self) {
        if other.by_address.len() > self.by_address.len() {
            std::mem::swap(self, &mut other);
        }
        for (address, hit_count) in other.by_address {
            *self.by_address.entry(address).or_default() += hit_count;
        }
        self.by_key.merge(other.by_key);
        self.has_access_line |= other.has_access_line;
        self.named_client_count += other.named_client_count;
        self.clientless_count += other.clientless_count;
        self.untimed_count += other.untimed_count;
        self.unrecognized_file_count += other.unrecognized_file_count;
        self.report.merge(other.report);
    }
}
