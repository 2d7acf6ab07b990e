//! The log scanner finds only addresses that parse back, and the address parser never panics.
#![no_main]

use lookout::geoip::{IpOrNetwork, parse_ip_or_network, split_address_lists};
use lookout::table::logs::find_addresses;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    find_addresses(&text, |address, range| {
        assert_eq!(text[range].parse().map(|found: std::net::IpAddr| found.to_canonical()), Ok(address));
        assert_eq!(parse_ip_or_network(&address.to_string()), Ok(IpOrNetwork::Address(address)));
    });
    for item in split_address_lists(&[text.into()]) {
        let _ = parse_ip_or_network(&item);
    }
});
