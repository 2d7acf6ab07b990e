use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location_text::{describe_location, write_sources};
use crate::base::phrase::{format_count, join_truncated, join_with_and, quote};
use crate::base::{Error, ErrorCode, Result};
use crate::geoip::{
    AddressError, Detail, GeoIpError, IpOrNetwork, Location, SourceInfo, parse_ip_or_network, split_address_lists,
};
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, NetworkAccess, TextWriter, ToolMetadata, ToolOutput, join_summaries,
};
use crate::web::{Target, without_credentials};

/// How many countries the summary of a large batch names.
const MAX_NAMED_COUNTRIES: usize = 8;

pub struct LookupIp;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// IPv4 or IPv6 addresses. For a CIDR network, the address before the slash is used. A host name or URL is resolved only if a web tool is enabled.
    ips: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct LookupIpOutput {
    /// The address that was looked up.
    ip: IpAddr,
    /// The host name that was resolved to that address.
    host: Option<String>,
    #[serde(flatten)]
    location: Location,
    #[serde(skip)]
    provenance: Provenance,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Provenance {
    /// The databases that had a record for an address.
    sources: Vec<SourceInfo>,
    /// What no installed database has, and how to add it.
    not_installed: Option<String>,
}

impl BatchTool for LookupIp {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "lookup_ip",
        title: "Locate IP addresses",
        description: "Estimates the location of IP addresses from local GeoIP databases. Countries are built in; cities, \
            coordinates and network owners (ASNs) are returned if a database with them is installed. Private and \
            reserved addresses have no location.",
        related_tools: &[("query_hosts", "For the addresses in a log file, use query_hosts.")],
        compact: CompactDefinition {
            description: "Where is an IP address, like 1.2.3.4? Its country and owner.",
            related_tools: &[],
            arguments: &[("ips", "IP addresses")],
        },
        network_access: NetworkAccess::Names,
    };
    const KEY: &str = "ips";
    const JOINS_SUMMARIES: bool = true;
    type Args = Args;
    type Item = LookupIpOutput;
    type Aggregate = Provenance;

    fn list_inputs(args: &Args, _: &Context) -> Vec<String> {
        split_address_lists(&args.ips)
    }

    fn format_input(input: &str) -> String {
        without_credentials(input)
    }

    fn run_item(input: &str, _: &Args, cx: &Context) -> Result<LookupIpOutput> {
        let (ip, host) = resolve_input(input, cx)?;
        if input.contains("://") && cx.is_tool_enabled("get_page_content") {
            cx.add_note("This is where its server is. For what the page says, use get_page_content.");
        }
        let mut databases = cx.services.geoip.load_databases()?;
        let location = databases.lookup_address(ip)?.build_location();
        let not_installed = describe_uninstalled(&databases.list_uninstalled_details(&location));
        let provenance = Provenance { sources: databases.list_used_sources(), not_installed };
        Ok(LookupIpOutput { ip, host, location, provenance })
    }

    fn format_summary(items: &[&LookupIpOutput]) -> String {
        join_summaries(items).unwrap_or_else(|| summarize_countries(items))
    }

    fn build_aggregate(items: &[&LookupIpOutput]) -> Provenance {
        let mut sources = Vec::new();
        for source in items.iter().flat_map(|item| &item.provenance.sources) {
            if !sources.contains(source) {
                sources.push(source.clone());
            }
        }
        Provenance { sources, not_installed: items.iter().find_map(|item| item.provenance.not_installed.clone()) }
    }

    fn write_aggregate(provenance: &Provenance, text: &mut TextWriter) {
        write_sources(&provenance.sources, text);
        if let Some(sentence) = &provenance.not_installed {
            text.write_line(sentence);
        }
    }
}

/// The address to look up, and the host name if one was resolved.
fn resolve_input(input: &str, cx: &Context) -> Result<(IpAddr, Option<String>)> {
    match parse_ip_or_network(input) {
        Ok(IpOrNetwork::Address(address)) => Ok((address, None)),
        Ok(IpOrNetwork::Network(network)) => {
            let address = network.addr();
            cx.add_note(format!("Looked up {address} for {network}; other parts of it may be elsewhere."));
            Ok((address, None))
        }
        Err(error) => resolve_host(input, error, cx),
    }
}

/// Reads `input` as a host name or URL, or else fails with `parse_error`. DNS is queried only if a web tool is enabled.
fn resolve_host(input: &str, parse_error: AddressError, cx: &Context) -> Result<(IpAddr, Option<String>)> {
    let display_input = without_credentials(input);
    let invalid_error = Error::from(GeoIpError::InvalidAddress { input: display_input.clone(), source: parse_error });
    let Ok(target) = Target::parse(input) else { return Err(invalid_error) };
    let host = target.url.host_str().unwrap_or_default();
    match parse_ip_or_network(host) {
        // The URL parser normalizes spellings such as 010.1.1.1, which must stay invalid.
        Ok(IpOrNetwork::Address(address)) if input.contains("://") && input.contains(host) => {
            return Ok((address, None));
        }
        Err(_) if host.contains('.') || host == "localhost" => {}
        _ => return Err(invalid_error),
    }
    if !cx.services.online {
        return Err(ErrorCode::InvalidArgument.error(format!(
            "{} is a host name, and host names are resolved only when a web tool is enabled. Send an IP address, like \
             \"8.8.8.8\".",
            quote(&display_input)
        )));
    }
    match cx.services.web.resolve_address(&target, &cx.deadline) {
        Ok(address) => Ok((address, Some(host.into()))),
        Err(error) => Err(error.with_context(|cause| format!("Cannot look up {host} because {cause}."))),
    }
}

fn describe_uninstalled(details: &[Detail]) -> Option<String> {
    if details.is_empty() {
        return None;
    }
    let nouns = details.iter().map(|detail| match detail {
        Detail::City => "cities",
        Detail::Asn => "owners",
    });
    Some(format!("Data on {} is not installed; `lookout geoip update` adds it.", join_with_and(nouns)))
}

fn summarize_countries(items: &[&LookupIpOutput]) -> String {
    let mut counts_by_country = BTreeMap::<Option<&str>, usize>::new();
    for item in items {
        *counts_by_country.entry(item.location.geolocation.country.as_deref()).or_default() += 1;
    }
    let mut counts: Vec<_> = counts_by_country.into_iter().collect();
    counts.sort_by_key(|&(_, address_count)| Reverse(address_count));
    let phrases = counts.iter().map(|(country, address_count)| match country {
        Some(country) => format!("{address_count} in {country}"),
        None => format!("{address_count} with no location"),
    });
    let countries = join_truncated(phrases, MAX_NAMED_COUNTRIES, counts.len());
    format!("The {} by estimated country: {countries}.", format_count(items.len(), "address"))
}

impl ToolOutput for LookupIpOutput {
    fn format_summary(&self) -> String {
        let (ip, location) = (self.ip, describe_location(&self.location));
        match &self.host {
            Some(host) => format!("{host} ({ip}) is {location}."),
            None => format!("{ip} is {location}."),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        let geolocation = &self.location.geolocation;
        let mut details = Vec::new();
        if let (Some(latitude), Some(longitude)) = (geolocation.latitude, geolocation.longitude) {
            details.push(format!("latitude {latitude}, longitude {longitude}"));
        }
        details.extend(geolocation.accuracy_km.map(|radius| format!("within about {radius} km")));
        details.extend(geolocation.time_zone.as_ref().map(|zone| format!("time zone {zone}")));
        details.extend(self.location.network.as_ref().map(|network| format!("network {network}")));
        if !details.is_empty() {
            text.write_line(format!("  {}", details.join(", ")));
        }
    }
}
