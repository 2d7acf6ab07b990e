use std::ops::Range;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location_text::{describe_location, describe_location_briefly, write_sources};
use super::traffic::{LogFields, TrafficArgs};
use crate::base::Result;
use crate::base::phrase::{format_count, join_truncated, join_with_and, quote};
use crate::geoip::{
    Detail, GeoIpError, Host, HostQuery, IpOrNetwork, OwnerFilter, SourceInfo, countries, filter_hosts,
    parse_ip_or_network,
};
use crate::tool_api::{
    CompactDefinition, Context, Continuation, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata, ToolOutput,
    Truncatable,
};

/// How many of the addresses that tie for the most hits the summary names.
const MAX_NAMED_HOSTS: usize = 4;

pub struct QueryHosts;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    traffic: TrafficArgs,
    /// Keeps only addresses in this country: an ISO code or English name, such as DE or Germany. Default: all.
    country: Option<String>,
    /// Keeps only addresses of this network owner: a number such as AS15169, or part of its name. Needs an installed ASN database. Default: all.
    asn: Option<String>,
    /// Keeps only addresses in this CIDR range, such as 10.0.0.0/8. Default: all.
    network: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct QueryHostsOutput {
    /// The number of distinct addresses that pass the filters.
    total: usize,
    /// The number of their hits.
    hits: u64,
    /// One page of those addresses, by descending hits.
    hosts: Page<Host>,
    /// The databases that had a record for an address.
    sources: Vec<SourceInfo>,
    #[serde(flatten)]
    log: LogFields,
    #[serde(skip)]
    context: SummaryContext,
}

struct SummaryContext {
    /// Every filter and the source, with a leading space.
    conditions: String,
    /// Sentences with a leading space, or empty.
    skipped: String,
}

impl Tool for QueryHosts {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "query_hosts",
        title: "Addresses in a log",
        description: "Lists the IP addresses in a log with their hit counts and estimated locations, most hits first, \
            with exact totals. A record of an access, JSON, syslog or error log is one hit for its client; \
            other text is one hit for each distinct address on a line. Needs path or ips.",
        related_tools: &[("get_stats", "For totals by country, city or owner, use get_stats.")],
        compact: CompactDefinition {
            description: "Which IP addresses made the most requests in a log file, and how many? Usually, call it with only the path.",
            related_tools: &[],
            arguments: &[
                ("path", "The log file name, as the user wrote it"),
                ("status", "Optional HTTP status, like 5xx. Default none"),
            ],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = QueryHostsOutput;

    fn run(args: Args, cx: &Context) -> Result<QueryHostsOutput> {
        let query = args.build_query(args.paging.get_window(cx))?;
        let mut databases = cx.services.geoip.load_databases()?;
        if query.owner.is_some() {
            databases.require_detail(Detail::Asn)?;
        }
        let (counts, traffic) = args.traffic.count_hits(None, cx)?;
        let results = filter_hosts(counts.by_address, &query, &mut databases, &cx.deadline)?;
        let conditions = format!("{} {}", describe_filters(&query, args.asn.as_deref()), traffic.origin);
        Ok(QueryHostsOutput {
            total: results.host_count,
            hits: results.hit_count,
            hosts: args.paging.build_page(results.hosts, results.host_count, cx),
            sources: databases.list_used_sources(),
            log: traffic.log,
            context: SummaryContext { conditions, skipped: traffic.skipped },
        })
    }
}

impl Args {
    fn build_query(&self, window: Range<usize>) -> Result<HostQuery> {
        Ok(HostQuery {
            country_code: self.country.as_deref().map(countries::find_code).transpose()?,
            network: self.network.as_deref().map(parse_network).transpose()?,
            owner: self.asn.as_deref().map(OwnerFilter::parse),
            window,
        })
    }
}

/// A single address is a network of one.
fn parse_network(input: &str) -> Result<IpNet, GeoIpError> {
    match parse_ip_or_network(input) {
        Ok(IpOrNetwork::Network(network)) => Ok(network.trunc()),
        Ok(IpOrNetwork::Address(address)) => Ok(address.into()),
        Err(source) => Err(GeoIpError::InvalidNetwork { input: input.into(), source }),
    }
}

/// With a leading space, or empty.
fn describe_filters(query: &HostQuery, owner_input: Option<&str>) -> String {
    let mut clauses = String::new();
    if let Some(code) = query.country_code {
        clauses += &format!(" from {} ({code})", countries::find_name(code).unwrap_or(code));
    }
    if let Some(owner) = owner_input {
        clauses += &format!(" of the owner {}", quote(owner));
    }
    if let Some(network) = query.network {
        clauses += &format!(" within {network}");
    }
    clauses
}

impl QueryHostsOutput {
    /// A sentence with a leading space, or empty unless this is the first page.
    fn describe_busiest(&self) -> String {
        let Some(first) = self.hosts.first().filter(|_| self.hosts.is_first()) else { return String::new() };
        let tied: Vec<_> = self.hosts.iter().take_while(|host| host.hits == first.hits).map(|host| host.ip).collect();
        let hits = format_count(first.hits, "hit");
        match tied.len() {
            1 => format!(" The busiest, with {hits}, is {}, {}.", first.ip, describe_location(&first.location)),
            tie_count if tie_count < self.hosts.len() || self.hosts.is_complete() => {
                format!(" The busiest are {}, with {hits} each.", join_truncated(&tied, MAX_NAMED_HOSTS, tie_count))
            }
            _ => format!(" {} and others tie with {hits} each.", join_with_and(&tied[..2])),
        }
    }
}

impl ToolOutput for QueryHostsOutput {
    fn format_summary(&self) -> String {
        let SummaryContext { conditions, skipped } = &self.context;
        if self.total == 0 {
            return format!("There is no IP address{conditions}.{skipped}");
        }
        let (hosts, hits) = (format_count(self.total, "different IP address"), format_count(self.hits, "hit"));
        let (range, busiest) = (self.hosts.describe_range(), self.describe_busiest());
        format!("Found {hosts}{conditions}, with {hits}{range}.{busiest}{skipped}")
    }

    fn write_details(&self, text: &mut TextWriter) {
        for Host { ip, hits, location } in self.hosts.iter() {
            text.write_item(format!("{ip}: {}, {}", format_count(*hits, "hit"), describe_location_briefly(location)));
        }
        write_sources(&self.sources, text);
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        vec![&mut self.hosts]
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.hosts.get_continuation()
    }
}
