//! The wording of a location, its owner, and the databases that it came from.

use crate::base::address::Scope;
use crate::base::phrase::join_with_and;
use crate::base::time;
use crate::geoip::{GeoLocation, Location, Owner, SourceInfo};
use crate::tool_api::TextWriter;

/// The predicate that follows "ADDRESS is".
pub fn describe_location(location: &Location) -> String {
    format_location(location, "estimated to be in ")
}

/// The same for a line of a list, which starts with the name of the city or country.
pub fn describe_location_briefly(location: &Location) -> String {
    format_location(location, "")
}

fn format_location(location: &Location, geolocation_prefix: &str) -> String {
    if location.scope != Scope::Public {
        return format!("a {} address, which has no location", location.scope.as_adjective());
    }
    if !location.found {
        return "a public address that is in none of the loaded databases".into();
    }
    let mut phrases = Vec::new();
    if let Some(geolocation) = format_geolocation(&location.geolocation) {
        phrases.push(format!("{geolocation_prefix}{geolocation}"));
    }
    if let Some(code) = &location.registered_country_code {
        phrases.push(format!("registered in {} ({code})", location.registered_country.unwrap_or(code)));
    }
    phrases.extend(describe_owner(&location.owner));
    join_with_and(phrases)
}

/// "London, England, United Kingdom (GB)".
fn format_geolocation(geolocation: &GeoLocation) -> Option<String> {
    let GeoLocation { country_code, city, region, country, .. } = geolocation;
    let code = country_code.as_ref()?;
    let mut names: Vec<&str> = [city, region, country].into_iter().filter_map(Option::as_deref).collect();
    names.dedup();
    Some(if names.is_empty() { code.clone() } else { format!("{} ({code})", names.join(", ")) })
}

/// Phrases that follow "is".
fn describe_owner(owner: &Owner) -> Vec<String> {
    let mut phrases = Vec::new();
    match (&owner.organization, owner.asn) {
        (Some(name), Some(asn)) => phrases.push(format!("in the network of {name} (AS{asn})")),
        (Some(name), None) => phrases.push(format!("in the network of {name}")),
        (None, Some(asn)) => phrases.push(format!("in the network of AS{asn}")),
        (None, None) => {}
    }
    if let Some(isp) = &owner.isp
        && owner.isp != owner.organization
    {
        phrases.push(format!("served by the ISP {isp}"));
    }
    let flags = [
        (owner.is_anonymous, "an anonymiser"),
        (owner.is_vpn, "a VPN"),
        (owner.is_proxy, "a proxy"),
        (owner.is_tor, "a Tor exit"),
        (owner.is_hosting, "a hosting provider"),
    ];
    let labels: Vec<_> = flags.into_iter().filter(|(flag, _)| *flag == Some(true)).map(|(_, label)| label).collect();
    if !labels.is_empty() {
        phrases.push(format!("listed as {}", join_with_and(labels)));
    }
    phrases
}

/// The names and build dates of the databases. The names hold the attribution that DB-IP's licence requires.
pub fn format_sources(sources: &[SourceInfo]) -> String {
    let format_source = |source: &SourceInfo| format!("{}, of {}", source.name, time::get_date_part(&source.built_iso));
    join_with_and(sources.iter().map(format_source))
}

pub fn write_sources(sources: &[SourceInfo], text: &mut TextWriter) {
    if !sources.is_empty() {
        text.write_line(format!("Data: {}.", format_sources(sources)));
    }
}
