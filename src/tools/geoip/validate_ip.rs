use std::net::IpAddr;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::base::Result;
use crate::base::address::{Block, Scope, find_block, find_enclosing_block, has_mixed_scopes};
use crate::base::phrase::{join_truncated, quote, select_plural};
use crate::geoip::{AddressError, IpOrNetwork, parse_ip_or_network, split_address_lists};
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, NetworkAccess, NoAggregate, TextWriter, ToolMetadata, ToolOutput,
    join_summaries,
};
use crate::web::without_credentials;

/// How many invalid items the summary of a large batch names.
const MAX_NAMED_ITEMS: usize = 5;

pub struct ValidateIp;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Addresses or networks, such as 8.8.8.8, [2001:db8::1]:80, 8[.]8[.]8[.]8, 10.0.0.0/8 or 10.0.0.0/255.0.0.0.
    ips: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ValidateIpOutput {
    /// Whether the item is an IP address or a network.
    valid: bool,
    /// The address, or the network in CIDR notation, in canonical form.
    ip: Option<String>,
    /// The IP version: 4 or 6.
    version: Option<u8>,
    /// The kind of address, by IANA's special-purpose registries.
    scope: Option<Scope>,
    /// Why the item is not valid, or what its address block is for.
    reason: String,
    /// The first address of a network.
    first: Option<IpAddr>,
    /// The last address of a network.
    last: Option<IpAddr>,
    /// The number of addresses in a network. It is a power of two, so it is exact even as a floating-point number.
    #[schemars(with = "Option<f64>")]
    addresses: Option<Number>,
    #[serde(skip)]
    context: SummaryContext,
}

#[derive(Default)]
struct SummaryContext {
    /// Set for an invalid item.
    quoted_input: String,
    /// Set if the item is a network.
    network: Option<IpNet>,
    /// The registry block that makes the item non-public.
    special_block: Option<IpNet>,
}

impl BatchTool for ValidateIp {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "validate_ip",
        title: "Check IP addresses",
        description: "Checks whether each item is a valid IPv4 or IPv6 address or network, and says why not. It returns the \
            canonical form, the scope (such as public, private, loopback or reserved), and the range and size of a \
            network. It works offline.",
        related_tools: &[("lookup_ip", "For the location of an address, use lookup_ip.")],
        compact: CompactDefinition {
            description: "Tells whether IP addresses or networks are valid, and public or private.",
            related_tools: &[],
            arguments: &[("ips", "Addresses or networks")],
        },
        network_access: NetworkAccess::Local,
    };
    const KEY: &str = "ips";
    const JOINS_SUMMARIES: bool = true;
    type Args = Args;
    type Item = ValidateIpOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, _: &Context) -> Vec<String> {
        split_address_lists(&args.ips)
    }

    fn format_input(input: &str) -> String {
        without_credentials(input)
    }

    fn run_item(input: &str, _: &Args, cx: &Context) -> Result<ValidateIpOutput> {
        match parse_ip_or_network(input) {
            Ok(IpOrNetwork::Address(address)) => Ok(ValidateIpOutput::from_address(address, find_block(address))),
            Ok(IpOrNetwork::Network(input_network)) => {
                let network = input_network.trunc();
                if network != input_network {
                    cx.add_note(format!("{input_network} is an address inside the network {network}."));
                }
                Ok(ValidateIpOutput::from_network(network, find_enclosing_block(network)))
            }
            Err(error) => Ok(ValidateIpOutput::from_error(input, &error)),
        }
    }

    fn format_summary(items: &[&ValidateIpOutput]) -> String {
        join_summaries(items).unwrap_or_else(|| summarize_counts(items))
    }
}

impl ValidateIpOutput {
    fn from_address(address: IpAddr, block: &Block) -> Self {
        let mut context = SummaryContext::default();
        let mut reason = block.purpose.to_owned();
        if block.network.prefix_len() > 0 {
            reason = format!("{} is for {reason}", block.network);
            context.special_block = (block.scope != Scope::Public).then_some(block.network);
        }
        Self {
            valid: true,
            ip: Some(address.to_string()),
            version: Some(if address.is_ipv4() { 4 } else { 6 }),
            scope: Some(block.scope),
            reason,
            context,
            ..Self::default()
        }
    }

    fn from_network(network: IpNet, block: &Block) -> Self {
        let addresses = match 1u64.checked_shl(count_host_bits(network)) {
            Some(address_count) => Some(address_count.into()),
            None => Number::from_f64(count_addresses(network)),
        };
        Self {
            ip: Some(network.to_string()),
            first: Some(network.network()),
            last: Some(network.broadcast()),
            addresses,
            context: SummaryContext { network: Some(network), ..SummaryContext::default() },
            ..Self::from_address(network.network(), block)
        }
    }

    fn from_error(input: &str, error: &AddressError) -> Self {
        let context = SummaryContext { quoted_input: quote(&without_credentials(input)), ..SummaryContext::default() };
        Self { reason: error.to_string(), context, ..Self::default() }
    }
}

fn count_host_bits(network: IpNet) -> u32 {
    (network.max_prefix_len() - network.prefix_len()).into()
}

fn count_addresses(network: IpNet) -> f64 {
    2f64.powi(count_host_bits(network) as i32)
}

/// "network of 256 addresses, from 10.0.0.0 to 10.0.0.255".
fn describe_network(network: IpNet) -> String {
    let noun = if count_host_bits(network) == 0 { "address" } else { "addresses" };
    let mixed = if has_mixed_scopes(network) { ", with blocks of other kinds inside it" } else { "" };
    let (first, last) = (network.network(), network.broadcast());
    format!("network of {:.0} {noun}, from {first} to {last}{mixed}", count_addresses(network))
}

fn summarize_counts(items: &[&ValidateIpOutput]) -> String {
    let invalid_inputs: Vec<_> =
        items.iter().filter(|item| !item.valid).map(|item| &item.context.quoted_input).collect();
    let valid_count = items.len() - invalid_inputs.len();
    let public_count = items.iter().filter(|item| item.scope == Some(Scope::Public)).count();
    let verb = select_plural(valid_count, "is", "are");
    let mut summary = format!("{valid_count} of the {} {verb} valid, {public_count} of them public.", items.len());
    if !invalid_inputs.is_empty() {
        summary += &format!(" Not valid: {}.", join_truncated(&invalid_inputs, MAX_NAMED_ITEMS, invalid_inputs.len()));
    }
    summary
}

impl ToolOutput for ValidateIpOutput {
    fn format_summary(&self) -> String {
        let (Some(ip), Some(version), Some(scope)) = (&self.ip, self.version, self.scope) else {
            return format!("{} is not a valid IP address, because {}.", self.context.quoted_input, self.reason);
        };
        let subject = self.context.network.map_or("address".into(), describe_network);
        let reason = if scope == Scope::Public { String::new() } else { format!(" ({})", self.reason) };
        format!("{ip} is a valid {} IPv{version} {subject}{reason}.", scope.as_adjective())
    }

    /// Small models quote the range of the block, and would otherwise have to compute it.
    fn write_details(&self, text: &mut TextWriter) {
        if let Some(block) = self.context.special_block
            && count_host_bits(block) > 0
        {
            text.write_line(format!("  {block} runs from {} to {}.", block.network(), block.broadcast()));
        }
    }
}
