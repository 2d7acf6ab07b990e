//! Which hosts and addresses may be contacted. Pure functions: nothing here connects or resolves.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::{IpNet, Ipv4Net};
use url::{Host, Url};

use super::target::MAX_URL_BYTES;
use crate::base::address::{Scope, get_scope};
use crate::base::phrase::truncate_chars;
use crate::config::{HostPattern, WebConfig};

/// The benchmarking range, from which a VPN or proxy in fake-IP mode answers every DNS query.
const FAKE_IP_RANGE: IpNet = IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(198, 18, 0, 0), 15));
/// The longest valid DNS name. A longer host is truncated in messages.
const MAX_HOST_CHARS: usize = 253;

/// Each message is a clause that follows "because".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PolicyError {
    #[error("it leads to a URL that is not http or https")]
    UnsupportedScheme,
    #[error("it leads to a URL longer than {MAX_URL_BYTES} bytes")]
    UrlTooLong,
    #[error("the local settings list {host} in deny_hosts")]
    DeniedHost { host: String },
    #[error("the local settings list the address of {host} in deny_hosts")]
    DeniedAddress { host: String },
    #[error("the local settings do not list {host} in allow_hosts")]
    HostNotAllowed { host: String },
    #[error(
        "the local settings exclude {} addresses; the user can permit this one with \"{host}:{port}\" in \
         allow_private in tools.toml, or with --allow-private {host}:{port}",
        .scope.as_adjective()
    )]
    NonPublicAddress { host: String, port: u16, scope: Scope },
    #[error(
        "the local resolver maps {host} to {address}, as a VPN in fake-IP mode does for every host, and the local \
         settings exclude that range; the user can permit it with \"{FAKE_IP_RANGE}\" in allow_private in tools.toml, \
         or with --allow-private {FAKE_IP_RANGE}"
    )]
    FakeIpAddress { host: String, address: IpAddr },
}

pub struct Policy(WebConfig);

impl Policy {
    pub fn new(config: &WebConfig) -> Self {
        Self(config.clone())
    }

    /// The checks that need no DNS. The URL parser has already normalized every spelling of an address literal.
    pub fn check_url(&self, url: &Url) -> Result<(), PolicyError> {
        let (Some(host), Some(port), "http" | "https") = (url.host(), url.port_or_known_default(), url.scheme()) else {
            return Err(PolicyError::UnsupportedScheme);
        };
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(PolicyError::UrlTooLong);
        }
        let display_host = || truncate_chars(&host.to_string(), MAX_HOST_CHARS).into_owned();
        if matches_any(&self.0.deny_hosts, url) {
            return Err(PolicyError::DeniedHost { host: display_host() });
        }
        if !self.0.allow_hosts.is_empty() && !matches_any(&self.0.allow_hosts, url) {
            return Err(PolicyError::HostNotAllowed { host: display_host() });
        }
        match host {
            Host::Domain(_) => Ok(()),
            Host::Ipv4(address) => self.check_address(None, address.into(), port),
            Host::Ipv6(address) => self.check_address(None, address.into(), port),
        }
    }

    /// The permitted ones of the `addresses` that `name` resolved to, or why none is permitted.
    pub fn filter_addresses(&self, name: &str, addresses: &[IpAddr], port: u16) -> Result<Vec<IpAddr>, PolicyError> {
        let mut permitted = Vec::new();
        let mut refusal = None;
        for &address in addresses {
            match self.check_address(Some(name), address, port) {
                Ok(()) => permitted.push(address),
                // Such a VPN may also return a private IPv6 address, whose message would permit this host only.
                Err(error @ PolicyError::FakeIpAddress { .. }) => refusal = Some(error),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        match refusal {
            Some(error) if permitted.is_empty() => Err(error),
            _ => Ok(permitted),
        }
    }

    /// Checks an address before connecting to it. `name` is `None` for an address literal.
    fn check_address(&self, name: Option<&str>, address: IpAddr, port: u16) -> Result<(), PolicyError> {
        let host = match name {
            Some(name) => truncate_chars(name, MAX_HOST_CHARS).into_owned(),
            None if address.is_ipv6() => format!("[{address}]"),
            None => address.to_string(),
        };
        if self.0.deny_hosts.iter().any(|pattern| pattern.matches_address(address, port)) {
            return Err(PolicyError::DeniedAddress { host });
        }
        let is_match = |pattern: &HostPattern| {
            pattern.matches_address(address, port) || name.is_some_and(|name| pattern.matches_exact_name(name, port))
        };
        match get_scope(address) {
            Scope::Public => Ok(()),
            _ if self.0.allow_private.iter().any(is_match) => Ok(()),
            _ if name.is_some() && FAKE_IP_RANGE.contains(&address.to_canonical()) => {
                Err(PolicyError::FakeIpAddress { host, address })
            }
            scope => Err(PolicyError::NonPublicAddress { host, port, scope }),
        }
    }

    pub fn is_trusted(&self, url: &Url) -> bool {
        matches_any(&self.0.trusted_hosts, url)
    }
}

fn matches_any(patterns: &[HostPattern], url: &Url) -> bool {
    let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else { return false };
    patterns.iter().any(|pattern| pattern.matches_host(&host, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_patterns(list: &str) -> Vec<HostPattern> {
        list.split_whitespace().map(|text| HostPattern::parse(text).unwrap()).collect()
    }

    fn is_allowed(config: &WebConfig, url: &str) -> bool {
        Policy::new(config).check_url(&url.parse().unwrap()).is_ok()
    }

    #[test]
    fn refuses_every_spelling_of_a_non_public_literal() {
        let hosts = "127.0.0.1 2130706433 0x7f000001 0177.0.0.1 127.1 0 0.0.0.0 127.0.0.1. １２７.0.0.1 %31%32%37.0.0.1 10.0.0.1 \
            169.254.0.9 100.64.0.1 224.0.0.1 [::1] [::] [::ffff:127.0.0.1] [::7f00:1] [64:ff9b::a00:1] [2002:7f00:1::] [fd00::1] [fe80::1]";
        for host in hosts.split_whitespace() {
            assert!(!is_allowed(&WebConfig::default(), &format!("http://{host}/")), "{host}");
        }
        for host in ["8.8.8.8", "[2606:4700::1111]", "[64:ff9b::808:808]", "example.com"] {
            assert!(is_allowed(&WebConfig::default(), &format!("http://{host}/")), "{host}");
        }
    }

    #[test]
    fn allow_private_opens_only_what_it_names() {
        let config = WebConfig {
            allow_private: parse_patterns("127.0.0.1:8080 192.168.1.0/24 nas.lan"),
            ..WebConfig::default()
        };
        assert!(is_allowed(&config, "http://127.0.0.1:8080/") && is_allowed(&config, "https://192.168.1.77/"));
        assert!(!is_allowed(&config, "http://127.0.0.1:8081/") && !is_allowed(&config, "http://192.168.2.1/"));
        let is_permitted =
            |name, address: &str| Policy::new(&config).check_address(Some(name), address.parse().unwrap(), 80).is_ok();
        assert!(is_permitted("nas.lan", "10.0.0.5") && is_permitted("printer.lan", "192.168.1.9"));
        assert!(!is_permitted("evil.nas.lan", "10.0.0.5") && !is_permitted("example.com", "127.0.0.1"));
    }

    #[test]
    fn host_lists_cover_subdomains_and_deny_wins() {
        let config = WebConfig {
            allow_hosts: parse_patterns("Example.com 8.8.8.8"),
            deny_hosts: parse_patterns("*.ads.example.com 8.8.0.0/16"),
            ..WebConfig::default()
        };
        assert!(is_allowed(&config, "https://example.com./") && is_allowed(&config, "https://docs.EXAMPLE.com/"));
        for url in [
            "https://badexample.com/",
            "https://example.com.evil.test/",
            "https://x.ads.example.com./",
            "http://134744072/",
        ] {
            assert!(!is_allowed(&config, url), "{url}");
        }
        assert!(Policy::new(&config).check_address(Some("example.com"), "8.8.4.4".parse().unwrap(), 443).is_err());
    }

    #[test]
    fn fake_ip_refusal_names_the_setting_that_permits_every_host() {
        let addresses: [IpAddr; 2] = ["fdfe:dcba:9876::5".parse().unwrap(), "198.19.0.5".parse().unwrap()];
        let error = Policy::new(&WebConfig::default()).filter_addresses("example.com", &addresses, 443).unwrap_err();
        assert_eq!(error, PolicyError::FakeIpAddress { host: "example.com".into(), address: addresses[1] });
        assert!(error.to_string().ends_with("--allow-private 198.18.0.0/15"), "{error}");

        let policy = Policy::new(&WebConfig { allow_private: parse_patterns("198.18.0.0/15"), ..WebConfig::default() });
        assert_eq!(policy.filter_addresses("example.org", &addresses, 80), Ok(vec![addresses[1]]));
        let error = policy.filter_addresses("nas.lan", &["10.0.0.5".parse().unwrap()], 80).unwrap_err();
        assert!(matches!(error, PolicyError::NonPublicAddress { scope: Scope::Private, .. }));
    }
}
