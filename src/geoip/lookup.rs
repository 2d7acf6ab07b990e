//! The records of one address in several databases, merged by field.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::Serialize;

use super::countries;
use super::record::{GeoLocation, Owner, Record};
use crate::base::address::{Scope, get_scope};

/// Shares the databases' records, so that filtering and grouping copy no strings.
pub struct LookupResult {
    pub scope: Scope,
    geolocation_record: Option<Arc<Record>>,
    /// Every record of the address, in order of preference.
    records: Vec<Arc<Record>>,
    /// The smallest of the records' networks.
    network: Option<IpNet>,
}

#[derive(Serialize, JsonSchema)]
pub struct Location {
    /// The kind of address. Only a public one has a location.
    pub scope: Scope,
    /// Whether a database has a country, an owner or a flag for the address.
    pub found: bool,
    #[serde(flatten)]
    pub geolocation: GeoLocation,
    /// The ISO 3166 code of the country where the network is registered, from a record that has no location.
    pub registered_country_code: Option<String>,
    /// The name of that country.
    pub registered_country: Option<&'static str>,
    #[serde(flatten)]
    pub owner: Owner,
    /// The CIDR range of the addresses that share this answer.
    pub network: Option<String>,
}

impl LookupResult {
    pub(super) fn new(address: IpAddr) -> Self {
        Self { scope: get_scope(address), geolocation_record: None, records: Vec::new(), network: None }
    }

    /// Records must be added in order of preference.
    pub(super) fn add_record(&mut self, record: Arc<Record>, network: IpNet) {
        let candidate = &record.geolocation;
        // A later database may add a city, but only in the same country.
        let adds_city = |current: &GeoLocation| {
            current.city.is_none() && candidate.city.is_some() && current.country_code == candidate.country_code
        };
        if candidate.country_code.is_some() && self.get_geolocation().is_none_or(adds_city) {
            self.geolocation_record = Some(record.clone());
        }
        if self.network.is_none_or(|current| current.prefix_len() < network.prefix_len()) {
            self.network = Some(network);
        }
        self.records.push(record);
    }

    pub fn get_geolocation(&self) -> Option<&GeoLocation> {
        self.geolocation_record.as_ref().map(|record| &record.geolocation)
    }

    /// The ASN and the organization come from the same record.
    pub fn get_owner(&self) -> Option<&Owner> {
        let owners = || self.records.iter().map(|record| &record.owner);
        owners().find(|owner| owner.asn.is_some()).or_else(|| owners().find(|owner| owner.organization.is_some()))
    }

    pub fn build_location(&self) -> Location {
        let owner = self.merge_owners();
        let mut unlocated_records = self.records.iter().filter(|record| record.geolocation.country_code.is_none());
        let registered_country_code = unlocated_records.find_map(|record| record.registered_country_code.clone());
        let found = self.geolocation_record.is_some() || registered_country_code.is_some() || owner.has_data();
        Location {
            scope: self.scope,
            found,
            geolocation: self.get_geolocation().cloned().unwrap_or_default(),
            registered_country: registered_country_code.as_deref().and_then(countries::find_name),
            registered_country_code,
            owner,
            network: if found { self.network.map(|network| network.trunc().to_string()) } else { None },
        }
    }

    /// A flag is true if it is true in any record.
    fn merge_owners(&self) -> Owner {
        let merge_flag = |get_flag: fn(&Owner) -> Option<bool>| {
            self.records.iter().filter_map(|record| get_flag(&record.owner)).max()
        };
        let owner = self.get_owner();
        Owner {
            asn: owner.and_then(|owner| owner.asn),
            organization: owner.and_then(|owner| owner.organization.clone()),
            isp: self.records.iter().find_map(|record| record.owner.isp.clone()),
            is_anonymous: merge_flag(|owner| owner.is_anonymous),
            is_vpn: merge_flag(|owner| owner.is_vpn),
            is_proxy: merge_flag(|owner| owner.is_proxy),
            is_tor: merge_flag(|owner| owner.is_tor),
            is_hosting: merge_flag(|owner| owner.is_hosting),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn merge_records(records: &[(&str, Value)]) -> Location {
        let mut result = LookupResult::new("8.8.8.8".parse().unwrap());
        for (network, record) in records {
            result.add_record(Arc::new(serde_json::from_str(&record.to_string()).unwrap()), network.parse().unwrap());
        }
        result.build_location()
    }

    #[test]
    fn later_record_adds_city_only_in_same_country() {
        let location = merge_records(&[
            ("8.8.0.0/16", json!({"country_code": "US"})),
            ("8.8.8.0/24", json!({"country_code": "FR", "city": "Paris"})),
            ("8.0.0.0/8", json!({"country_code": "US", "city": "Boston"})),
        ]);
        assert_eq!(location.geolocation.city.as_deref(), Some("Boston"));
        assert_eq!(location.network.as_deref(), Some("8.8.8.0/24"));
    }

    #[test]
    fn only_a_true_flag_counts_as_found() {
        let is_found = |is_vpn: bool| merge_records(&[("8.8.8.0/24", json!({"is_vpn": is_vpn}))]).found;
        assert_eq!((is_found(true), is_found(false)), (true, false));
    }
}
