//! Groups hits by their address, or by a key of their record. Every hit is in exactly one group.

use std::cmp::Reverse;
use std::net::IpAddr;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::database::Detail;
use super::database_set::DatabaseSet;
use super::hit_counts::{HitCounts, HitsByAddress};
use super::keyed_hits::{KeyedHits, RecordKey};
use super::lookup::LookupResult;
use crate::base::address::Scope;
use crate::base::extrema::Extrema;
use crate::base::top_k::TopK;
use crate::base::{Deadline, Result};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupBy {
    #[default]
    Country,
    City,
    Asn,
    Ip,
    Url,
    Status,
    Hour,
    Day,
    UserAgent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GroupKind {
    Country {
        name: Option<String>,
    },
    City {
        name: String,
    },
    Owner {
        name: Option<String>,
    },
    Address,
    /// The hits whose records have one value of a [`RecordKey`].
    RecordValue,
    /// Public addresses for which no database has the field, or records without the key.
    Unknown,
    NonPublic(Scope),
}

#[derive(Clone)]
pub struct Group {
    /// `US`, `Boston, Massachusetts, US`, `AS15169`, an address, `unknown` or a scope.
    pub key: String,
    pub kind: GroupKind,
    pub host_count: usize,
    pub hit_count: u64,
    /// The address with the most hits. Of tied addresses, the lowest. `None` if no client is an address.
    pub busiest_address: Option<IpAddr>,
    busiest_hit_count: u64,
}

#[derive(Default)]
pub struct GroupResults {
    pub host_count: usize,
    pub hit_count: u64,
    pub group_count: usize,
    /// The first groups, by descending hits, then by descending hosts, then by key or address.
    pub groups: Vec<Group>,
    /// By hits, of all the groups that are a country, a city or an owner.
    pub identified_extrema: Extrema<Group>,
}

impl GroupBy {
    /// What a database must have for this grouping.
    pub fn get_required_detail(self) -> Option<Detail> {
        match self {
            Self::City => Some(Detail::City),
            Self::Asn => Some(Detail::Asn),
            _ => None,
        }
    }

    /// `None` if the address decides the group.
    pub fn get_record_key(self) -> Option<RecordKey> {
        match self {
            Self::Url => Some(RecordKey::Url),
            Self::Status => Some(RecordKey::Status),
            Self::Hour => Some(RecordKey::Hour),
            Self::Day => Some(RecordKey::Day),
            Self::UserAgent => Some(RecordKey::UserAgent),
            Self::Country | Self::City | Self::Asn | Self::Ip => None,
        }
    }
}

/// Returns at most `max_groups` groups. Counts cover all of them.
pub fn group_hits(
    HitCounts { by_address: hits, by_key, .. }: HitCounts,
    group_by: GroupBy,
    max_groups: usize,
    databases: &mut DatabaseSet,
    deadline: &Deadline,
) -> Result<GroupResults> {
    let (host_count, hit_count) = (hits.len(), hits.values().sum());
    let results = GroupResults { host_count, hit_count, ..GroupResults::default() };
    let identify = match group_by {
        GroupBy::Country => identify_country,
        GroupBy::City => identify_city,
        GroupBy::Asn => identify_owner,
        GroupBy::Ip => {
            let groups = rank_addresses(hits, max_groups, databases, deadline)?;
            return Ok(GroupResults { group_count: host_count, groups, ..results });
        }
        GroupBy::Url | GroupBy::Status | GroupBy::Hour | GroupBy::Day | GroupBy::UserAgent => {
            return Ok(GroupResults { host_count, ..rank_record_values(by_key, max_groups) });
        }
    };
    let mut groups = rank_groups(hits, identify, databases, deadline)?;
    let mut identified_extrema = Extrema::default();
    for group in groups.iter().filter(|group| !matches!(group.kind, GroupKind::Unknown | GroupKind::NonPublic(_))) {
        identified_extrema.add(Some(group.hit_count), || group.clone());
    }
    let group_count = groups.len();
    groups.truncate(max_groups);
    Ok(GroupResults { group_count, groups, identified_extrema, ..results })
}

/// Keeps only `max_count` addresses, since a log can have millions.
fn rank_addresses(
    hits: HitsByAddress,
    max_count: usize,
    databases: &mut DatabaseSet,
    deadline: &Deadline,
) -> Result<Vec<Group>> {
    let mut busiest = TopK::new(max_count);
    databases.lookup_each(hits, deadline, |address, hit_count, _| busiest.push((Reverse(hit_count), address)))?;
    let build_group = |(Reverse(hit_count), address): (Reverse<u64>, IpAddr)| {
        let mut group = Group::new(address.to_string(), GroupKind::Address);
        group.add_hits(Some(address), hit_count);
        group
    };
    Ok(busiest.into_sorted_vec().into_iter().map(build_group).collect())
}

/// `identify` returns the key and kind of a public address's group.
fn rank_groups(
    hits: HitsByAddress,
    identify: fn(&LookupResult) -> Option<(String, GroupKind)>,
    databases: &mut DatabaseSet,
    deadline: &Deadline,
) -> Result<Vec<Group>> {
    let mut groups_by_key = HashMap::<String, Group>::default();
    databases.lookup_each(hits, deadline, |address, hit_count, lookup| {
        let (key, kind) = match lookup.scope {
            Scope::Public => identify(&lookup).unwrap_or_else(|| ("unknown".into(), GroupKind::Unknown)),
            scope => (scope.as_str().into(), GroupKind::NonPublic(scope)),
        };
        let group = groups_by_key.entry(key).or_insert_with_key(|key| Group::new(key.clone(), kind));
        group.add_hits(Some(address), hit_count);
    })?;
    let mut groups: Vec<Group> = groups_by_key.into_values().collect();
    sort_groups(&mut groups);
    Ok(groups)
}

fn rank_record_values(hits: KeyedHits, max_count: usize) -> GroupResults {
    let (values, entries) = hits.into_parts();
    let build_group = |value: String| match value.is_empty() {
        true => Group::new("unknown".into(), GroupKind::Unknown),
        false => Group::new(value, GroupKind::RecordValue),
    };
    let mut groups: Vec<Group> = values.into_iter().map(build_group).collect();
    for ((value_index, address), hit_count) in entries {
        groups[value_index as usize].add_hits(address, hit_count);
    }
    sort_groups(&mut groups);
    let (group_count, hit_count) = (groups.len(), groups.iter().map(|group| group.hit_count).sum());
    groups.truncate(max_count);
    GroupResults { hit_count, group_count, groups, ..GroupResults::default() }
}

fn sort_groups(groups: &mut [Group]) {
    groups.sort_unstable_by(|a, b| (b.hit_count, b.host_count, &a.key).cmp(&(a.hit_count, a.host_count, &b.key)));
}

fn identify_country(lookup: &LookupResult) -> Option<(String, GroupKind)> {
    let geolocation = lookup.get_geolocation()?;
    Some((geolocation.country_code.clone()?, GroupKind::Country { name: geolocation.country.clone() }))
}

fn identify_city(lookup: &LookupResult) -> Option<(String, GroupKind)> {
    let geolocation = lookup.get_geolocation()?;
    let (name, country_code) = (geolocation.city.clone()?, geolocation.country_code.as_ref()?);
    let key = match &geolocation.region {
        Some(region) => format!("{name}, {region}, {country_code}"),
        None => format!("{name}, {country_code}"),
    };
    Some((key, GroupKind::City { name }))
}

fn identify_owner(lookup: &LookupResult) -> Option<(String, GroupKind)> {
    let owner = lookup.get_owner()?;
    Some((format!("AS{}", owner.asn?), GroupKind::Owner { name: owner.organization.clone() }))
}

impl Group {
    fn new(key: String, kind: GroupKind) -> Self {
        Self { key, kind, host_count: 0, hit_count: 0, busiest_address: None, busiest_hit_count: 0 }
    }

    /// Adds all the hits of one address.
    fn add_hits(&mut self, address: Option<IpAddr>, hit_count: u64) {
        self.hit_count += hit_count;
        if address.is_none() {
            return;
        }
        self.host_count += 1;
        if (hit_count, Reverse(address)) > (self.busiest_hit_count, Reverse(self.busiest_address)) {
            (self.busiest_address, self.busiest_hit_count) = (address, hit_count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group_sample(group_by: GroupBy, max_groups: usize) -> GroupResults {
        let hits = [("8.8.8.8", 2), ("8.8.4.4", 2), ("10.0.0.1", 4), ("169.254.0.1", 1)];
        let hits = hits.into_iter().map(|(address, hit_count)| (address.parse().unwrap(), hit_count)).collect();
        let deadline = Deadline::unbounded(Default::default());
        group_hits(
            HitCounts { by_address: hits, ..HitCounts::default() },
            group_by,
            max_groups,
            &mut DatabaseSet::new(Vec::new()),
            &deadline,
        )
        .unwrap()
    }

    fn list_keys_and_hits(results: &GroupResults) -> Vec<(&str, u64)> {
        results.groups.iter().map(|group| (group.key.as_str(), group.hit_count)).collect()
    }

    #[test]
    fn non_public_addresses_are_grouped_but_not_identified() {
        let results = group_sample(GroupBy::Country, 10);
        assert_eq!(list_keys_and_hits(&results), [("US", 4), ("private", 4), ("link_local", 1)]);
        assert_eq!(results.groups[0].busiest_address.unwrap().to_string(), "8.8.4.4");
        assert_eq!((results.host_count, results.hit_count, results.identified_extrema.item_count), (4, 9, 1));
    }

    #[test]
    fn public_address_without_the_field_is_unknown() {
        let results = group_sample(GroupBy::City, 1);
        assert_eq!((list_keys_and_hits(&results), results.group_count), (vec![("unknown", 4)], 3));
    }

    #[test]
    fn group_count_covers_addresses_past_the_limit() {
        let results = group_sample(GroupBy::Ip, 2);
        assert_eq!((list_keys_and_hits(&results), results.group_count), (vec![("10.0.0.1", 4), ("8.8.4.4", 2)], 4));
    }
}
