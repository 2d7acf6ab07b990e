use std::net::IpAddr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location_text::{format_sources, write_sources};
use super::traffic::{LogFields, TrafficArgs};
use crate::base::Result;
use crate::base::extrema::Extrema;
use crate::base::phrase::{escape_to_one_line, format_count, join_truncated, join_with_and, truncate_chars};
use crate::geoip::{Group, GroupBy, GroupKind, GroupResults, SourceInfo, group_hits};
use crate::tool_api::{
    CompactDefinition, Context, Continuation, FileText, NetworkAccess, Page, Paging, TextWriter, Tool, ToolMetadata,
    ToolOutput, Truncatable,
};

/// How many groups one sentence names.
const MAX_NAMED_GROUPS: usize = 3;
/// A longer URL or user agent is truncated in a result, but grouped in full.
const MAX_KEY_CHARS: usize = 300;

pub struct GetStats;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    traffic: TrafficArgs,
    /// What to group by. city and asn need an installed database that has them. Default country.
    #[schemars(extend("compact_enum" = ["country", "city", "asn", "ip"]))]
    group_by: Option<GroupBy>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct GetStatsOutput {
    /// The number of distinct addresses.
    hosts: Option<usize>,
    /// The number of hits of all addresses.
    hits: Option<u64>,
    /// One page of the groups, by descending hits.
    groups: Option<Page<GroupRow>>,
    /// The databases that had a record for an address, or all of them if the call had no input.
    sources: Vec<SourceInfo>,
    #[serde(flatten)]
    log: LogFields,
    #[serde(skip)]
    context: SummaryContext,
}

#[derive(Default)]
struct SummaryContext {
    origin: String,
    skipped: String,
    group_by: GroupBy,
    identified_extrema: Extrema<Group>,
}

#[derive(Serialize, JsonSchema)]
struct GroupRow {
    /// A country code, "city, region, country code", an ASN, an address, a non-public scope, a value from the log, or unknown.
    key: GroupText,
    /// The name of the country, city or owner, or else what the key stands for.
    name: GroupText,
    /// The number of distinct addresses in the group.
    hosts: usize,
    /// The number of their hits.
    hits: u64,
    /// The group's percentage of all hits, to one decimal place.
    percent: f64,
    /// The address with the most hits. Of tied addresses, the lowest. Absent if no client is an address.
    busiest: Option<IpAddr>,
    #[serde(skip)]
    label: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "String")]
enum GroupText {
    Generated(String),
    FromLog(FileText),
}

impl Tool for GetStats {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "get_stats",
        title: "Log traffic by origin",
        description: "Counts the hits and distinct IP addresses in a log by estimated country, city, network owner, \
            address, URL, status, hour, day or user agent, most hits first, with percentages. A log record is one \
            hit for its client; other text is one hit for each distinct address on a line. Private and unknown addresses have groups \
            of their own. With no arguments, it lists the GeoIP databases in use.",
        related_tools: &[("query_hosts", "For the addresses from one country, owner or network, use query_hosts.")],
        compact: CompactDefinition {
            description: "Which countries do the requests in a log file come from? Usually, call it with only the path.",
            related_tools: &[],
            arguments: &[
                ("path", "The log file name, as the user wrote it"),
                ("status", "Optional HTTP status, like 5xx. Default none"),
                ("group_by", "Default country"),
            ],
        },
        network_access: NetworkAccess::Local,
    };
    type Args = Args;
    type Output = GetStatsOutput;

    fn run(args: Args, cx: &Context) -> Result<GetStatsOutput> {
        let group_by = args.group_by.unwrap_or_default();
        let mut databases = cx.services.geoip.load_databases()?;
        if let Some(detail) = group_by.get_required_detail() {
            databases.require_detail(detail)?;
        }
        if args.traffic.is_empty() {
            return Ok(GetStatsOutput { sources: databases.list_sources(), ..GetStatsOutput::default() });
        }
        let (counts, traffic) = args.traffic.count_hits(group_by.get_record_key(), cx)?;
        let GroupResults { host_count, hit_count, group_count, groups, identified_extrema } =
            group_hits(counts, group_by, args.paging.get_window(cx).end, &mut databases, &cx.deadline)?;
        Ok(GetStatsOutput {
            hosts: Some(host_count),
            hits: Some(hit_count),
            groups: Some(args.paging.slice_page(groups, group_count, cx, |group| GroupRow::new(group, hit_count))),
            sources: databases.list_used_sources(),
            log: traffic.log,
            context: SummaryContext { origin: traffic.origin, skipped: traffic.skipped, group_by, identified_extrema },
        })
    }
}

impl GroupRow {
    fn new(group: Group, total_hit_count: u64) -> Self {
        let wrap = |text: &str| match group.kind {
            GroupKind::RecordValue => GroupText::FromLog(FileText(truncate_chars(text, MAX_KEY_CHARS).into())),
            _ => GroupText::Generated(text.into()),
        };
        Self {
            name: wrap(&format_name(&group)),
            label: format_label(&group),
            key: wrap(&group.key),
            hosts: group.host_count,
            hits: group.hit_count,
            percent: (group.hit_count as f64 * 1000.0 / total_hit_count as f64).round() / 10.0,
            busiest: group.busiest_address,
        }
    }
}

fn format_name(group: &Group) -> String {
    match &group.kind {
        GroupKind::Country { name } | GroupKind::Owner { name } => name.as_ref().unwrap_or(&group.key).clone(),
        GroupKind::City { name } => name.clone(),
        GroupKind::Address | GroupKind::RecordValue | GroupKind::Unknown => group.key.clone(),
        GroupKind::NonPublic(scope) => format!("{} addresses", scope.as_adjective()),
    }
}

/// "Germany (DE)", "Berlin, DE" or "private addresses".
fn format_label(group: &Group) -> String {
    match &group.kind {
        GroupKind::Country { name: Some(name) } | GroupKind::Owner { name: Some(name) } if *name != group.key => {
            format!("{name} ({})", group.key)
        }
        GroupKind::NonPublic(_) => format_name(group),
        GroupKind::RecordValue => escape_to_one_line(&truncate_chars(&group.key, MAX_KEY_CHARS)).into(),
        _ => group.key.clone(),
    }
}

impl SummaryContext {
    fn get_noun(&self) -> &'static str {
        match self.group_by {
            GroupBy::Country => "country",
            GroupBy::City => "city",
            GroupBy::Asn => "owner",
            GroupBy::Ip => "address",
            GroupBy::Url => "URL",
            GroupBy::Status => "status",
            GroupBy::Hour => "hour",
            GroupBy::Day => "day",
            GroupBy::UserAgent => "user agent",
        }
    }

    /// "estimated country" or "owner".
    fn describe_grouping(&self) -> String {
        match self.group_by {
            GroupBy::Country | GroupBy::City => format!("estimated {}", self.get_noun()),
            _ => self.get_noun().into(),
        }
    }

    /// Writes how many countries, cities or owners there are and, unless all are tied, which have the fewest hits.
    fn write_identified_groups(&self, text: &mut TextWriter) {
        let Extrema { min: Some(min), item_count, .. } = &self.identified_extrema else { return };
        let mut line = format!("Found {} {}.", format_count(*item_count, self.get_noun()), self.origin);
        if min.tie_count < *item_count {
            let labels = join_truncated(min.items.iter().map(format_label), MAX_NAMED_GROUPS, min.tie_count);
            line += &format!(" Of those, the fewest hits came from {labels}.");
        }
        text.write_line(line);
    }
}

/// "Germany (DE) with 4 hits, France (FR) with 2 hits, Italy (IT) with 1 hit and 2 others".
fn join_leading_groups(groups: &Page<GroupRow>) -> String {
    let format_group = |group: &GroupRow| format!("{} with {}", group.label, format_count(group.hits, "hit"));
    let mut phrases: Vec<_> = groups.iter().take(MAX_NAMED_GROUPS).map(format_group).collect();
    if groups.total() > phrases.len() {
        phrases.push(format_count(groups.total() - phrases.len(), "other"));
    }
    join_with_and(phrases)
}

impl ToolOutput for GetStatsOutput {
    fn format_summary(&self) -> String {
        let SummaryContext { origin, skipped, .. } = &self.context;
        let (Some(host_count), Some(hit_count), Some(groups)) = (self.hosts, self.hits, &self.groups) else {
            return format!("No log was given as path. The GeoIP data in use is {}.", format_sources(&self.sources));
        };
        if hit_count == 0 {
            return format!("There is no IP address {origin}.{skipped}");
        }
        let (hits, hosts) = (format_count(hit_count, "hit"), format_count(host_count, "IP address"));
        let totals = format!("Found {hits} from {hosts} {origin}{}.", groups.describe_range());
        if !groups.is_first() {
            return format!("{totals}{skipped}");
        }
        let grouping = self.context.describe_grouping();
        format!("{totals} By {grouping}, most first: {}.{skipped}", join_leading_groups(groups))
    }

    fn write_details(&self, text: &mut TextWriter) {
        let Some(groups) = &self.groups else { return };
        let is_by_address = self.context.group_by == GroupBy::Ip;
        for GroupRow { label, hosts, hits, percent, busiest, .. } in groups.iter() {
            // Small models invent addresses when they get only a count.
            let addresses = match busiest.filter(|_| !is_by_address) {
                None => String::new(),
                Some(busiest) if *hosts == 1 => format!(" from 1 address, {busiest}"),
                Some(busiest) => format!(" from {hosts} addresses, such as {busiest}"),
            };
            text.write_item(format!("{label}: {} ({percent}%){addresses}", format_count(*hits, "hit")));
        }
        if !is_by_address && self.context.group_by.get_record_key().is_none() {
            self.context.write_identified_groups(text);
            write_sources(&self.sources, text);
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        self.groups.iter_mut().map(|groups| groups as &mut dyn Truncatable).collect()
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.groups.as_ref()?.get_continuation()
    }
}
