//! Parses addresses and networks in the notations that people paste: quoted, defanged, or with a port or zone.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use super::error::AddressError;

/// Spellings of a dot in a defanged address.
const DEFANGED_DOTS: [&str; 5] = ["[.]", "(.)", "{.}", "[dot]", "(dot)"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IpOrNetwork {
    Address(IpAddr),
    /// As written, so possibly with host bits set.
    Network(IpNet),
}

/// Splits each item that is a list. An item with no address in it stays whole, so that an error quotes it as sent.
pub fn split_address_lists(items: &[String]) -> Vec<String> {
    items.iter().flat_map(|item| split_address_list(item)).map(Into::into).collect()
}

fn split_address_list(item: &str) -> Vec<&str> {
    let split_on = |is_separator: fn(char) -> bool| -> Vec<&str> {
        item.split(is_separator).map(str::trim).filter(|token| !token.is_empty()).collect()
    };
    let count_valid = |tokens: &[&str]| tokens.iter().filter(|token| parse_ip_or_network(token).is_ok()).count();
    let fields = split_on(|c| matches!(c, ',' | ';' | '\n'));
    let mut words = split_on(|c| matches!(c, ',' | ';') || c.is_whitespace());
    if count_valid(&words) > count_valid(&fields).max(1) {
        words.retain(|word| *word != "and");
        return words;
    }
    if fields.len() > 1 && fields.iter().any(|field| field.contains(['.', ':'])) {
        return fields;
    }
    vec![item]
}

pub fn parse_ip_or_network(input: &str) -> Result<IpOrNetwork, AddressError> {
    let mut refanged = input.replace("[:]", ":");
    for dot in DEFANGED_DOTS {
        refanged = refanged.replace(dot, ".");
    }
    let mut text = refanged.trim_matches(is_delimiter);
    if let Some(without_period) = text.strip_suffix('.')
        && without_period.parse::<IpAddr>().is_ok()
    {
        text = without_period;
    }
    match text.split_once('/') {
        // A slash after `http`, `https` or a single colon belongs to a URL.
        Some((address, prefix)) if !address.ends_with(['p', 's', ':']) || address.ends_with("::") => {
            Ok(IpOrNetwork::Network(build_network(parse_address(address.trim())?, prefix.trim())?))
        }
        _ => Ok(IpOrNetwork::Address(parse_address(text)?.to_canonical())),
    }
}

fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '<' | '>' | '(' | ')' | ',' | '\u{200b}' | '\u{feff}')
}

/// `prefix` is a length, or for IPv4 a netmask. An IPv4-mapped network becomes an IPv4 network.
fn build_network(address: IpAddr, prefix: &str) -> Result<IpNet, AddressError> {
    let length = match prefix.parse::<Ipv4Addr>() {
        Ok(netmask) if address.is_ipv4() => ipnet::ipv4_mask_to_prefix(netmask).ok(),
        _ if prefix.starts_with('+') => None,
        _ => prefix.parse().ok(),
    };
    let canonical = address.to_canonical();
    let network = match length {
        Some(length @ 96..) if canonical != address => IpNet::new(canonical, length - 96).ok(),
        Some(length) => IpNet::new(address, length).ok(),
        None => None,
    };
    network.ok_or(AddressError::InvalidPrefixLength { max_length: if address.is_ipv4() { 32 } else { 128 } })
}

/// Discards a port and an IPv6 zone.
fn parse_address(text: &str) -> Result<IpAddr, AddressError> {
    let (mut host, port) = split_port(text);
    if let Some((address, zone)) = host.split_once('%')
        && address.contains(':')
        && !zone.is_empty()
    {
        host = address;
    }
    let address = host.parse().map_err(|_| diagnose_address(host))?;
    if let Some(port) = port {
        port.parse::<u16>().map_err(AddressError::InvalidPort)?;
    }
    Ok(address)
}

/// Text after `]` that does not start with a colon is returned as an empty port, which is invalid.
fn split_port(text: &str) -> (&str, Option<&str>) {
    match (text.strip_prefix('[').and_then(|rest| rest.split_once(']')), text.split_once(':')) {
        (Some((host, "")), _) => (host, None),
        (Some((host, rest)), _) => (host, Some(rest.strip_prefix(':').unwrap_or_default())),
        (None, Some((host, port))) if host.contains('.') && !port.contains(':') => (host, Some(port)),
        _ => (text, None),
    }
}

/// Why `text` is not an address, which the standard library's error does not say.
fn diagnose_address(text: &str) -> AddressError {
    if text.contains("://") {
        return AddressError::IsUrl;
    }
    if text.matches("::").count() > 1 {
        return AddressError::RepeatedDoubleColon;
    }
    if text.contains(':') {
        return AddressError::InvalidIpv6Groups;
    }
    let octets: Vec<&str> = text.split('.').collect();
    if octets.iter().any(|octet| octet.is_empty() || !octet.bytes().all(|byte| byte.is_ascii_digit())) {
        return AddressError::UnknownNotation;
    }
    let Ok(octets) = <[&str; 4]>::try_from(&octets[..]) else {
        return AddressError::WrongOctetCount { octet_count: octets.len() };
    };
    if octets.into_iter().any(has_leading_zero) {
        return AddressError::LeadingZeros { decimal: parse_octets(octets, 10), octal: parse_octets(octets, 8) };
    }
    match octets.into_iter().find(|octet| octet.parse::<u8>().is_err()) {
        Some(octet) => AddressError::OctetTooLarge { octet: octet.into() },
        None => AddressError::UnknownNotation,
    }
}

fn has_leading_zero(octet: &str) -> bool {
    octet.len() > 1 && octet.starts_with('0')
}

/// An octet with a leading zero is read in `zero_radix`, and any other in decimal.
fn parse_octets(octets: [&str; 4], zero_radix: u32) -> Option<Ipv4Addr> {
    let parse_octet = |octet| u8::from_str_radix(octet, if has_leading_zero(octet) { zero_radix } else { 10 }).ok();
    let [a, b, c, d] = octets.map(parse_octet);
    Some(Ipv4Addr::new(a?, b?, c?, d?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_pasted_notations() {
        for input in ["8.8.8.8:53", "\"8[.]8(dot)8.8\",", "8.8.8.8.", "[::ffff:8.8.8.8]:80"] {
            assert_eq!(parse_ip_or_network(input), Ok(IpOrNetwork::Address([8, 8, 8, 8].into())), "{input}");
        }
        for input in ["10.0.0.1/8", "10.0.0.1 / 255.0.0.0", "::ffff:10.0.0.1/104"] {
            assert_eq!(parse_ip_or_network(input), Ok(IpOrNetwork::Network("10.0.0.1/8".parse().unwrap())), "{input}");
        }
    }

    #[test]
    fn error_holds_the_invalid_value() {
        let cases = [
            ("https://example.com/", AddressError::IsUrl),
            ("1::2::3", AddressError::RepeatedDoubleColon),
            ("example", AddressError::UnknownNotation),
            ("1.2.3", AddressError::WrongOctetCount { octet_count: 3 }),
            ("1.2.3.400", AddressError::OctetTooLarge { octet: "400".into() }),
            ("1.2.3.09", AddressError::LeadingZeros { decimal: Some([1, 2, 3, 9].into()), octal: None }),
            ("1.2.3.4/+8", AddressError::InvalidPrefixLength { max_length: 32 }),
        ];
        for (input, expected) in cases {
            assert_eq!(parse_ip_or_network(input), Err(expected), "{input}");
        }
        assert!(matches!(parse_ip_or_network("[::1]80"), Err(AddressError::InvalidPort(_))));
    }

    #[test]
    fn splits_only_lists_of_addresses() {
        assert_eq!(split_address_list("1.1.1.1, 2.2.2.2 and ::1"), ["1.1.1.1", "2.2.2.2", "::1"]);
        assert_eq!(split_address_list("one, two"), ["one, two"]);
    }
}
