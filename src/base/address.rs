//! Classifies addresses by IANA's special-purpose and IPv6 address space registries.
//! GeoIP lookups and the address policy of web requests share this table.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use ipnet::IpNet;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Public,
    Private,
    Loopback,
    LinkLocal,
    Shared,
    Multicast,
    Documentation,
    Reserved,
}

impl Scope {
    /// The serialized name.
    pub fn as_str(self) -> &'static str {
        match self {
            LinkLocal => "link_local",
            scope => scope.as_adjective(),
        }
    }

    pub fn as_adjective(self) -> &'static str {
        match self {
            Public => "public",
            Private => "private",
            Loopback => "loopback",
            LinkLocal => "link-local",
            Shared => "shared",
            Multicast => "multicast",
            Documentation => "documentation",
            Reserved => "reserved",
        }
    }
}

use Scope::*;

/// An entry of a registry.
pub struct Block {
    pub network: IpNet,
    pub scope: Scope,
    pub purpose: &'static str,
}

const REGISTRY: &[(&str, Scope, &str)] = &[
    ("0.0.0.0/0", Public, "global unicast"),
    ("0.0.0.0/8", Reserved, "\"this network\", RFC 791"),
    ("10.0.0.0/8", Private, "private networks, RFC 1918"),
    ("100.64.0.0/10", Shared, "carrier-grade NAT, RFC 6598"),
    ("127.0.0.0/8", Loopback, "the machine itself, RFC 1122"),
    ("169.254.0.0/16", LinkLocal, "one network link, RFC 3927"),
    ("172.16.0.0/12", Private, "private networks, RFC 1918"),
    ("192.0.0.0/24", Reserved, "IETF protocol assignments, RFC 6890"),
    ("192.0.0.9/32", Public, "Port Control Protocol anycast, RFC 7723"),
    ("192.0.0.10/32", Public, "TURN anycast, RFC 8155"),
    ("192.0.2.0/24", Documentation, "examples, RFC 5737"),
    ("192.88.99.0/24", Reserved, "retired 6to4 relays, RFC 7526"),
    ("192.168.0.0/16", Private, "private networks, RFC 1918"),
    ("198.18.0.0/15", Reserved, "benchmarking, RFC 2544"),
    ("198.51.100.0/24", Documentation, "examples, RFC 5737"),
    ("203.0.113.0/24", Documentation, "examples, RFC 5737"),
    ("224.0.0.0/4", Multicast, "multicast, RFC 5771"),
    ("240.0.0.0/4", Reserved, "future use, RFC 1112"),
    ("255.255.255.255/32", Reserved, "broadcast, RFC 919"),
    ("::/0", Reserved, "unallocated space"),
    ("::/128", Reserved, "the unspecified address, RFC 4291"),
    ("::1/128", Loopback, "the machine itself, RFC 4291"),
    ("::ffff:0:0/96", Reserved, "IPv4-mapped addresses, RFC 4291"),
    ("64:ff9b::/96", Public, "IPv4 translation, RFC 6052"),
    ("64:ff9b:1::/48", Private, "local IPv4 translation, RFC 8215"),
    ("100::/64", Reserved, "discarding traffic, RFC 6666"),
    ("100:0:0:1::/64", Reserved, "dummy addresses, RFC 9780"),
    ("2000::/3", Reserved, "global unicast, of which only parts are allocated"),
    ("2001::/16", Public, "global unicast"),
    ("2001::/23", Reserved, "IETF protocol assignments, RFC 2928"),
    ("2001::/32", Reserved, "Teredo tunnels, RFC 4380"),
    ("2001:1::1/128", Public, "Port Control Protocol anycast, RFC 7723"),
    ("2001:1::2/128", Public, "TURN anycast, RFC 8155"),
    ("2001:1::3/128", Public, "DNS-SD registration anycast, RFC 9665"),
    ("2001:2::/48", Reserved, "benchmarking, RFC 5180"),
    ("2001:3::/32", Public, "multicast tunnels, RFC 7450"),
    ("2001:4:112::/48", Public, "AS112, RFC 7535"),
    ("2001:20::/28", Public, "ORCHIDv2, RFC 7343"),
    ("2001:30::/28", Public, "drone identifiers, RFC 9374"),
    ("2001:db8::/32", Documentation, "examples, RFC 3849"),
    ("2001:1000::/23", Reserved, "later allocation"),
    ("2001:6000::/19", Reserved, "later allocation"),
    ("2001:c000::/18", Reserved, "later allocation"),
    ("2002::/16", Public, "6to4, RFC 3056"),
    ("2003::/18", Public, "global unicast"),
    ("2400::/11", Public, "global unicast"),
    ("2600::/12", Public, "global unicast"),
    ("2610::/23", Public, "global unicast"),
    ("2620::/23", Public, "global unicast"),
    ("2630::/12", Public, "global unicast"),
    ("2800::/12", Public, "global unicast"),
    ("2a00::/11", Public, "global unicast"),
    ("2c00::/12", Public, "global unicast"),
    ("3fff::/20", Documentation, "examples, RFC 9637"),
    ("5f00::/16", Reserved, "segment routing, RFC 9602"),
    ("fc00::/7", Private, "unique local addresses, RFC 4193"),
    ("fe80::/10", LinkLocal, "one network link, RFC 4291"),
    ("fec0::/10", Reserved, "retired site-local addresses, RFC 3879"),
    ("ff00::/8", Multicast, "multicast, RFC 4291"),
];

/// IPv4 before IPv6, which shortens the common lookup, and then the most specific first.
static BLOCKS: LazyLock<Vec<Block>> = LazyLock::new(|| {
    let parse_block = |&(network, scope, purpose): &(&str, _, _)| Block {
        network: network.parse().expect("a network"),
        scope,
        purpose,
    };
    let mut blocks: Vec<Block> = REGISTRY.iter().map(parse_block).collect();
    blocks.sort_by_key(|block| (block.network.addr().is_ipv6(), std::cmp::Reverse(block.network.prefix_len())));
    blocks
});

/// The IPv4 address that an IPv4-mapped, NAT64 or 6to4 address stands for; any other address unchanged.
pub fn unwrap_embedded_ipv4(address: IpAddr) -> IpAddr {
    let IpAddr::V6(v6) = address.to_canonical() else { return address.to_canonical() };
    match v6.segments() {
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => extract_ipv4(v6, 0),
        [0x2002, ..] => extract_ipv4(v6, 80),
        _ => address,
    }
}

/// The 32 bits of `address` above its lowest `shift` bits.
fn extract_ipv4(address: Ipv6Addr, shift: u32) -> IpAddr {
    Ipv4Addr::from_bits((address.to_bits() >> shift) as u32).into()
}

pub fn find_block(address: IpAddr) -> &'static Block {
    find_enclosing_block(address.into())
}

pub fn get_scope(address: IpAddr) -> Scope {
    find_block(address).scope
}

/// The smallest block that holds all of `network`, or the one IPv4 address that all of it stands for.
pub fn find_enclosing_block(network: IpNet) -> &'static Block {
    let [first, last] = [network.network(), network.broadcast()].map(unwrap_embedded_ipv4);
    let network = if first == last { first.into() } else { network };
    BLOCKS.iter().find(|block| block.network.contains(&network)).expect("each family has a /0")
}

/// Whether a block inside `network` has another scope than its enclosing block.
pub fn has_mixed_scopes(network: IpNet) -> bool {
    let scope = find_enclosing_block(network).scope;
    BLOCKS.iter().any(|block| network.contains(&block.network) && block.scope != scope)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classifies_the_edges_of_blocks_and_embedded_addresses() {
        let cases = [
            (
                Public,
                "8.8.8.8 172.15.255.255 172.32.0.0 100.128.0.0 192.0.0.9 2606:4700::1111 64:ff9b::808:808 2002:808:808::",
            ),
            (Private, "10.0.0.0 172.31.255.255 192.168.1.1 fd00::1 ::ffff:10.0.0.1 2002:c0a8:101::1 64:ff9b:1::1"),
            (Loopback, "127.255.0.1 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"),
            (LinkLocal, "169.254.0.1 fe80::1"),
            (Shared, "100.64.0.0 100.127.255.255"),
            (Multicast, "224.0.0.1 239.255.255.255 ff02::1"),
            (Documentation, "192.0.2.1 198.51.100.7 203.0.113.9 2001:db8::1 3fff::1"),
            (
                Reserved,
                "0.0.0.0 198.19.0.1 240.0.0.1 255.255.255.255 :: ::7f00:1 2001::1 2001:c000::1 3000::1 4000::1 2d00::1",
            ),
        ];
        for (scope, addresses) in cases {
            for address in addresses.split(' ') {
                assert_eq!(get_scope(address.parse().unwrap()), scope, "{address}");
            }
        }
    }
}
