//! DNS resolution. The client connects only to addresses returned here, so the policy checks the address in use.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use dns_lookup::LookupErrorKind;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::error::{LocalError, RemoteError, RequestError};
use super::policy::Policy;
use super::stage::{Stage, enter_stage};

const DNS_TIMEOUT: Duration = Duration::from_secs(8);
/// A name that resolves wherever DNS works.
const CONTROL_NAME: &str = "a.root-servers.net";

/// reqwest does not pass the port to a resolver, so each port has its own resolver.
pub struct GuardedResolver {
    pub policy: Arc<Policy>,
    pub port: u16,
}

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (policy, port) = (self.policy.clone(), self.port);
        Box::pin(async move {
            enter_stage(Stage::Dns);
            let addresses = resolve_permitted(&policy, name.as_str(), port).await?;
            enter_stage(Stage::Connect);
            Ok(Box::new(addresses.into_iter().map(move |address| SocketAddr::new(address, port))) as Addrs)
        })
    }
}

/// The addresses of `name` that `policy` permits. Never empty.
pub async fn resolve_permitted(policy: &Policy, name: &str, port: u16) -> Result<Vec<IpAddr>, RequestError> {
    let addresses = resolve_with_timeout(name, query_system_resolver).await?;
    Ok(policy.filter_addresses(name, &addresses, port)?)
}

async fn resolve_with_timeout(name: &str, query: fn(&str) -> QueryResult) -> Result<Vec<IpAddr>, RequestError> {
    let owned_name = name.to_owned();
    let task = tokio::task::spawn_blocking(move || resolve_name(&owned_name, query));
    match tokio::time::timeout(DNS_TIMEOUT, task).await {
        Ok(Ok(result)) => result,
        _ => Err(LocalError::Resolver { host: name.into() }.into()),
    }
}

enum QueryResult {
    Found(Vec<IpAddr>),
    NoSuchName,
    Failed,
}

#[expect(clippy::disallowed_methods, reason = "this is the one resolver")]
fn query_system_resolver(name: &str) -> QueryResult {
    let hints = dns_lookup::AddrInfoHints { socktype: dns_lookup::SockType::Stream.into(), ..Default::default() };
    match dns_lookup::getaddrinfo(Some(name), None, Some(hints)) {
        Ok(records) => QueryResult::Found(records.flatten().map(|record| record.sockaddr.ip()).collect()),
        Err(error) if matches!(error.kind(), LookupErrorKind::NoName | LookupErrorKind::NoData) => {
            QueryResult::NoSuchName
        }
        Err(_) => QueryResult::Failed,
    }
}

/// An offline machine can report every name as unknown, so that is trusted only if `CONTROL_NAME` resolves.
fn resolve_name(name: &str, query: impl Fn(&str) -> QueryResult) -> Result<Vec<IpAddr>, RequestError> {
    // RFC 6761 defines the result for these two without a query.
    match name.trim_end_matches('.').rsplit('.').next() {
        Some("localhost") => return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]),
        Some("invalid") => return Err(RemoteError::UnknownHost.into()),
        _ => {}
    }
    match query(name) {
        QueryResult::Found(addresses) if !addresses.is_empty() => Ok(addresses),
        QueryResult::NoSuchName if matches!(query(CONTROL_NAME), QueryResult::Found(_)) => {
            Err(RemoteError::UnknownHost.into())
        }
        _ => Err(LocalError::Resolver { host: name.into() }.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::runtime::get_runtime;

    #[test]
    fn unknown_name_is_remote_only_while_other_names_resolve() {
        let query_working_resolver = |name: &str| match name {
            CONTROL_NAME => QueryResult::Found(vec![Ipv4Addr::UNSPECIFIED.into()]),
            _ => QueryResult::NoSuchName,
        };
        assert!(matches!(
            resolve_name("gone.example", query_working_resolver),
            Err(RequestError::Remote { source: RemoteError::UnknownHost, .. })
        ));
        assert!(matches!(resolve_name("fine.example", |_| QueryResult::NoSuchName), Err(RequestError::Local(_))));
        assert!(matches!(resolve_name("fine.example", |_| QueryResult::Failed), Err(RequestError::Local(_))));
    }

    #[test]
    fn slow_resolver_succeeds_and_timeout_is_local() {
        fn respond_after(seconds: u64) -> QueryResult {
            std::thread::sleep(Duration::from_secs(seconds));
            QueryResult::Found(vec![Ipv4Addr::UNSPECIFIED.into()])
        }
        let slow = resolve_with_timeout("a.example", |_| respond_after(5));
        let silent = resolve_with_timeout("a.example", |_| respond_after(60));
        let results = get_runtime().block_on(async { tokio::join!(slow, silent) });
        assert!(matches!(results, (Ok(_), Err(RequestError::Local(_)))));
    }
}
