//! Looks addresses up in the user's databases in order of preference, and then in the built-in one.

use std::net::IpAddr;
use std::sync::Arc;

use super::database::{Database, Detail, RecordCache, SourceInfo};
use super::error::GeoIpError;
use super::hit_counts::HitsByAddress;
use super::lookup::{Location, LookupResult};
use crate::base::address::{Scope, unwrap_embedded_ipv4};
use crate::base::{Deadline, Result};

/// The deadline is checked once in this many lookups.
const DEADLINE_CHECK_INTERVAL: usize = 1024;

pub struct DatabaseSet {
    databases: Vec<Arc<Database>>,
    /// One for each of `databases`, and a last one for the built-in database.
    states: Vec<DatabaseState>,
}

#[derive(Clone, Default)]
struct DatabaseState {
    cache: RecordCache,
    /// Whether the database has returned a record.
    is_used: bool,
}

impl DatabaseSet {
    pub(super) fn new(databases: Vec<Arc<Database>>) -> Self {
        Self { states: vec![DatabaseState::default(); databases.len() + 1], databases }
    }

    /// The built-in database is used only if no other has a country for `address`.
    pub fn lookup_address(&mut self, address: IpAddr) -> Result<LookupResult> {
        let address = unwrap_embedded_ipv4(address);
        let mut result = LookupResult::new(address);
        if result.scope != Scope::Public {
            return Ok(result);
        }
        for (index, state) in self.states.iter_mut().enumerate() {
            let database = match self.databases.get(index) {
                Some(database) => database,
                None if result.get_geolocation().is_none() => Database::built_in(),
                None => break,
            };
            if let Some((record, network)) = database.lookup_record(address, &mut state.cache)? {
                state.is_used = true;
                result.add_record(record, network);
            }
        }
        Ok(result)
    }

    /// Calls `visit` with each address in ascending order, its hit count and its lookup result.
    pub(super) fn lookup_each(
        &mut self,
        hits: HitsByAddress,
        deadline: &Deadline,
        mut visit: impl FnMut(IpAddr, u64, LookupResult),
    ) -> Result<()> {
        let mut hits: Vec<_> = hits.into_iter().collect();
        // Adjacent addresses share most of their path in the search tree, so sorted lookups are much faster.
        hits.sort_unstable();
        for chunk in hits.chunks(DEADLINE_CHECK_INTERVAL) {
            deadline.check().map_err(GeoIpError::LookupInterrupted)?;
            for &(address, hit_count) in chunk {
                visit(address, hit_count, self.lookup_address(address)?);
            }
        }
        Ok(())
    }

    fn has_detail(&self, detail: Detail) -> bool {
        self.databases.iter().any(|database| database.has_detail(detail))
    }

    /// Fails if no database has `detail`, so that missing data is never reported as an empty result.
    pub fn require_detail(&self, detail: Detail) -> Result<(), GeoIpError> {
        match detail {
            _ if self.has_detail(detail) => Ok(()),
            Detail::City => Err(GeoIpError::CitiesNotInstalled),
            Detail::Asn => Err(GeoIpError::OwnersNotInstalled),
        }
    }

    /// The details that a public `location` lacks because no database has them.
    pub fn list_uninstalled_details(&self, location: &Location) -> Vec<Detail> {
        let mut details = Vec::new();
        if location.scope != Scope::Public {
            return details;
        }
        if location.geolocation.city.is_none() && !self.has_detail(Detail::City) {
            details.push(Detail::City);
        }
        if location.owner.asn.is_none() && !self.has_detail(Detail::Asn) {
            details.push(Detail::Asn);
        }
        details
    }

    pub fn list_sources(&self) -> Vec<SourceInfo> {
        (0..self.states.len()).map(|index| self.get_source(index)).collect()
    }

    /// The databases that have returned a record so far.
    pub fn list_used_sources(&self) -> Vec<SourceInfo> {
        let used_indexes = (0..self.states.len()).filter(|&index| self.states[index].is_used);
        used_indexes.map(|index| self.get_source(index)).collect()
    }

    fn get_source(&self, index: usize) -> SourceInfo {
        match self.databases.get(index) {
            Some(database) => database.info.clone(),
            None => Database::built_in().info.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_address_uses_a_database() {
        let mut databases = DatabaseSet::new(Vec::new());
        let private = databases.lookup_address("10.0.0.1".parse().unwrap()).unwrap().build_location();
        assert_eq!((private.found, databases.list_used_sources().len()), (false, 0));
        assert_eq!(databases.list_uninstalled_details(&private), []);

        let public = databases.lookup_address("64:ff9b::808:808".parse().unwrap()).unwrap().build_location();
        assert_eq!((public.geolocation.country_code.as_deref(), databases.list_used_sources().len()), (Some("US"), 1));
        assert_eq!(databases.list_uninstalled_details(&public), [Detail::City, Detail::Asn]);
    }
}
