//! An entry of a host list: a name, an address or a range, with an optional port.

use std::net::IpAddr;

use ipnet::IpNet;
use url::Host;

use super::error::ConfigError;
use super::string::ConfigString;
use crate::base::address::unwrap_embedded_ipv4;

#[derive(Clone, Debug)]
pub struct HostPattern {
    target: Target,
    port: Option<u16>,
}

#[derive(Clone, Debug)]
enum Target {
    Name(String),
    Range(IpNet),
}

impl HostPattern {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let to_range = |address: IpAddr| Target::Range(unwrap_embedded_ipv4(address).into());
        if let Ok(range) = text.parse() {
            return Some(Self { target: Target::Range(range), port: None });
        }
        if let Ok(address) = text.parse() {
            return Some(Self { target: to_range(address), port: None });
        }
        let text = text.trim_start_matches("https://").trim_start_matches("http://").trim_end_matches('/');
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (text, None),
        };
        let target = match Host::parse(host.trim_start_matches("*.").trim_matches('.')).ok()? {
            Host::Domain(name) if name.contains(['*', ',']) => return None,
            Host::Domain(name) => Target::Name(name),
            Host::Ipv4(address) => to_range(address.into()),
            Host::Ipv6(address) => to_range(address.into()),
        };
        Some(Self { target, port })
    }

    /// Subdomains do not match.
    pub fn matches_exact_name(&self, name: &str, port: u16) -> bool {
        self.matches_port(port)
            && matches!(&self.target, Target::Name(expected) if expected == name.trim_end_matches('.'))
    }

    /// This name or a subdomain of it.
    pub fn matches_domain(&self, name: &str, port: u16) -> bool {
        let Target::Name(expected) = &self.target else { return false };
        let subdomain = name.trim_end_matches('.').strip_suffix(expected.as_str());
        self.matches_port(port) && subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
    }

    pub fn matches_address(&self, address: IpAddr, port: u16) -> bool {
        let Target::Range(range) = &self.target else { return false };
        self.matches_port(port) && (range.contains(&address) || range.contains(&unwrap_embedded_ipv4(address)))
    }

    pub fn matches_host(&self, host: &Host<&str>, port: u16) -> bool {
        match *host {
            Host::Domain(name) => self.matches_domain(name, port),
            Host::Ipv4(address) => self.matches_address(address.into(), port),
            Host::Ipv6(address) => self.matches_address(address.into(), port),
        }
    }

    fn matches_port(&self, port: u16) -> bool {
        self.port.is_none_or(|expected| expected == port)
    }
}

impl TryFrom<ConfigString> for HostPattern {
    type Error = ConfigError;

    fn try_from(ConfigString { text, location }: ConfigString) -> Result<Self, ConfigError> {
        Self::parse(&text).ok_or(ConfigError::InvalidHost { location, value: text })
    }
}
