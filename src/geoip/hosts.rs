//! Filters counted addresses by country, owner and network, and ranks them by hits.

use std::cmp::Reverse;
use std::net::IpAddr;
use std::ops::Range;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::Serialize;

use super::database_set::DatabaseSet;
use super::hit_counts::HitsByAddress;
use super::lookup::{Location, LookupResult};
use super::record::Owner;
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};

#[derive(Default)]
pub struct HostQuery {
    pub country_code: Option<&'static str>,
    pub owner: Option<OwnerFilter>,
    pub network: Option<IpNet>,
    /// The ranks to return. Counts cover all matching hosts.
    pub window: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub enum OwnerFilter {
    Asn(u32),
    /// In lower case.
    NameSubstring(String),
}

pub struct HostResults {
    pub host_count: usize,
    pub hit_count: u64,
    /// By descending hits, and then by ascending address.
    pub hosts: Vec<Host>,
}

#[derive(Serialize, JsonSchema)]
pub struct Host {
    /// The IP address.
    pub ip: IpAddr,
    /// The number of log lines, or of list items, counted for it.
    pub hits: u64,
    #[serde(flatten)]
    pub location: Location,
}

pub fn filter_hosts(
    hits: HitsByAddress,
    query: &HostQuery,
    databases: &mut DatabaseSet,
    deadline: &Deadline,
) -> Result<HostResults> {
    let mut results = HostResults { host_count: 0, hit_count: 0, hosts: Vec::new() };
    let mut busiest = TopK::new(query.window.end);
    databases.lookup_each(hits, deadline, |address, hit_count, lookup| {
        if query.matches(address, &lookup) {
            results.host_count += 1;
            results.hit_count += hit_count;
            busiest.push((Reverse(hit_count), address));
        }
    })?;
    for (Reverse(hits), ip) in busiest.into_sorted_vec().into_iter().skip(query.window.start) {
        results.hosts.push(Host { ip, hits, location: databases.lookup_address(ip)?.build_location() });
    }
    Ok(results)
}

impl HostQuery {
    fn matches(&self, address: IpAddr, lookup: &LookupResult) -> bool {
        let country_code = lookup.get_geolocation().and_then(|geolocation| geolocation.country_code.as_deref());
        self.network.is_none_or(|network| network.contains(&address))
            && self.country_code.is_none_or(|expected| country_code == Some(expected))
            && self.owner.as_ref().is_none_or(|filter| lookup.get_owner().is_some_and(|owner| filter.matches(owner)))
    }
}

impl OwnerFilter {
    /// `15169`, `AS15169` and `ASN 15169` are numbers. Any other text is a part of a name.
    pub fn parse(input: &str) -> Self {
        let lowercase = input.trim().to_lowercase();
        match lowercase.trim_start_matches("asn").trim_start_matches("as").trim().parse() {
            Ok(asn) => Self::Asn(asn),
            Err(_) => Self::NameSubstring(lowercase),
        }
    }

    fn matches(&self, owner: &Owner) -> bool {
        match self {
            Self::Asn(asn) => owner.asn == Some(*asn),
            Self::NameSubstring(substring) => {
                owner.organization.as_ref().is_some_and(|name| name.to_lowercase().contains(substring))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_query(query: HostQuery) -> (usize, u64, Vec<String>) {
        let hits = [("8.8.8.8", 2), ("8.8.4.4", 2), ("10.0.0.1", 7), ("10.1.0.1", 1)];
        let hits = hits.into_iter().map(|(address, hit_count)| (address.parse().unwrap(), hit_count)).collect();
        let deadline = Deadline::unbounded(Default::default());
        let results = filter_hosts(hits, &query, &mut DatabaseSet::new(Vec::new()), &deadline).unwrap();
        (results.host_count, results.hit_count, results.hosts.iter().map(|host| host.ip.to_string()).collect())
    }

    #[test]
    fn counts_cover_hosts_outside_the_window() {
        assert_eq!(run_query(HostQuery { window: 1..2, ..HostQuery::default() }), (4, 12, vec!["8.8.4.4".into()]));
    }

    #[test]
    fn filters_by_country_and_network() {
        let by_country = HostQuery { country_code: Some("US"), window: 0..1, ..HostQuery::default() };
        assert_eq!(run_query(by_country), (2, 4, vec!["8.8.4.4".into()]));
        let by_network = HostQuery { network: "10.1.0.0/16".parse().ok(), window: 0..5, ..HostQuery::default() };
        assert_eq!(run_query(by_network), (1, 1, vec!["10.1.0.1".into()]));
    }

    #[test]
    fn owner_filter_is_a_number_or_a_name() {
        assert_eq!(OwnerFilter::parse("ASN 15169"), OwnerFilter::Asn(15169));
        assert_eq!(OwnerFilter::parse("Asahi"), OwnerFilter::NameSubstring("asahi".into()));
    }
}
