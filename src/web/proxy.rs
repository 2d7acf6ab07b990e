//! Selects the proxy for a request, from the `proxy` setting or the environment.

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use url::Url;

use super::error::LocalError;

/// One matcher for each scheme, so that an invalid variable fails only the requests that it applies to.
pub struct ProxySelector {
    http: Result<Matcher, LocalError>,
    https: Result<Matcher, LocalError>,
}

impl ProxySelector {
    pub fn new(configured_proxy: Option<&Url>, get_variable: impl Fn(&str) -> Option<String>) -> Self {
        let find_variable = |names: &[&'static str]| {
            names.iter().find_map(|&name| Some((name, get_variable(name).filter(|value| !value.is_empty())?)))
        };
        let (_, no_proxy) = find_variable(&["NO_PROXY", "no_proxy"]).unwrap_or_default();
        let build_matcher = |upper_name, lower_name| {
            let (setting, proxy) = match configured_proxy {
                Some(proxy) => ("proxy", proxy.to_string()),
                None => find_variable(&[upper_name, lower_name, "ALL_PROXY", "all_proxy"]).unwrap_or_default(),
            };
            // GNOME exports its SOCKS proxy with no version.
            let proxy = proxy.replacen("socks://", "socks5://", 1);
            Matcher::builder().no(&no_proxy).all(proxy).build_strict().map_err(|_| LocalError::InvalidProxy { setting })
        };
        Self { http: build_matcher("HTTP_PROXY", "http_proxy"), https: build_matcher("HTTPS_PROXY", "https_proxy") }
    }

    /// An invalid proxy setting is an error, so that the request is not sent directly.
    pub fn select(&self, url: &Url) -> Result<Option<Intercept>, LocalError> {
        let matcher = if url.scheme() == "https" { &self.https } else { &self.http };
        let matcher = matcher.as_ref().map_err(Clone::clone)?;
        Ok(url.origin().ascii_serialization().parse().ok().and_then(|origin| matcher.intercept(&origin)))
    }
}

/// The proxy resolves host names in every case, so that this machine never picks an unchecked address.
pub fn build_proxy(intercept: &Intercept) -> reqwest::Result<reqwest::Proxy> {
    let url = intercept.uri().to_string().replace("socks5://", "socks5h://").replace("socks4://", "socks4a://");
    let proxy = reqwest::Proxy::all(url)?;
    Ok(match (intercept.raw_auth(), intercept.basic_auth()) {
        // These are percent-decoded already, and reqwest decodes them again.
        (Some((user, password)), _) => proxy.basic_auth(&user.replace('%', "%25"), &password.replace('%', "%25")),
        (_, Some(header)) => proxy.custom_http_auth(header.clone()),
        _ => proxy,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_proxy(variables: &[(&str, &str)], url: &str) -> Result<Option<String>, LocalError> {
        let get_variable =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).into());
        let proxy = ProxySelector::new(None, get_variable).select(&url.parse().unwrap())?;
        Ok(proxy.map(|proxy| proxy.uri().to_string()))
    }

    #[test]
    fn scheme_variable_wins_and_unversioned_socks_is_socks5() {
        let variables = [("all_proxy", "socks://a.test:1080/"), ("http_proxy", "http://b.test:3128/")];
        assert_eq!(select_proxy(&variables, "http://example.com").unwrap().unwrap(), "http://b.test:3128/");
        assert_eq!(select_proxy(&variables, "https://example.com").unwrap().unwrap(), "socks5://a.test:1080/");
        assert_eq!(select_proxy(&[], "https://example.com").unwrap(), None);
    }

    #[test]
    fn invalid_variable_fails_only_the_requests_that_it_applies_to() {
        let variables = [("all_proxy", "gopher://a.test"), ("http_proxy", "http://b.test:3128/")];
        assert_eq!(select_proxy(&variables, "http://example.com").unwrap().unwrap(), "http://b.test:3128/");
        let error = select_proxy(&variables, "https://example.com").unwrap_err();
        assert!(matches!(error, LocalError::InvalidProxy { setting: "all_proxy" }));
    }
}
