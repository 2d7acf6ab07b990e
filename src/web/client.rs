//! The one HTTP client. Every request, redirect hops included, is checked against the address policy.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use http::header::{self, HeaderValue};
use hyper_util::client::proxy::matcher::Intercept;
use parking_lot::Mutex;
use url::{Host, Url};

use super::error::{LocalError, RemoteError, RequestError};
use super::policy::Policy;
use super::proxy::{ProxySelector, build_proxy};
use super::redirect::{CookieJar, MAX_REDIRECTS, NextHop, Redirect};
use super::resolver::{GuardedResolver, resolve_permitted};
use super::response::{RESPONSE_TIMEOUT, Response};
use super::stage::{CURRENT_STAGE, Stage, enter_stage};
use super::target::Target;
use super::tls;
use super::transport_error::{MAX_HEADERS, classify_transport_error};
use crate::base::Deadline;
use crate::config::WebConfig;

/// The name that robots.txt rules match.
pub const PRODUCT_TOKEN: &str = "lookout";
const USER_AGENT: &str = concat!("lookout/", env!("CARGO_PKG_VERSION"), " (MCP server; fetches for its user)");
/// A shorter timeout says nothing about the site, so it is reported as the call's deadline.
const MIN_CONCLUSIVE_TIMEOUT: Duration = Duration::from_millis(750);
/// How often a request is sent again because the server had closed the pooled connection.
const MAX_STALE_CONNECTION_RETRIES: usize = 4;
/// At this count all connection pools are dropped.
const MAX_POOLS: usize = 32;

pub struct Client {
    policy: Arc<Policy>,
    ca_file: Option<PathBuf>,
    configured_proxy: Option<Url>,
    proxy_selector: OnceLock<ProxySelector>,
    tls_config: OnceLock<Result<rustls::ClientConfig, LocalError>>,
    pools: Mutex<HashMap<PoolKey, reqwest::Client>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PoolKey {
    is_https: bool,
    port: u16,
    proxy: Option<http::Uri>,
}

impl Client {
    pub fn new(config: &WebConfig, policy: Arc<Policy>) -> Self {
        Self {
            policy,
            ca_file: config.ca_file.clone(),
            configured_proxy: config.proxy.clone(),
            proxy_selector: OnceLock::new(),
            tls_config: OnceLock::new(),
            pools: Mutex::default(),
        }
    }

    /// Sends a GET and follows every redirect.
    pub async fn get(&self, target: &Target, deadline: &Deadline) -> Result<Response, RequestError> {
        self.follow_redirects(target, deadline, |_| async { true }).await
    }

    /// Sends a GET and follows redirects while `should_follow` resolves to true. A redirect that it declines is
    /// returned as the response. Cookies last for this one chain.
    pub async fn follow_redirects<F: Future<Output = bool>>(
        &self,
        target: &Target,
        deadline: &Deadline,
        should_follow: impl Fn(NextHop) -> F,
    ) -> Result<Response, RequestError> {
        let mut target = target.clone();
        let mut redirects = Vec::new();
        let mut cookies = CookieJar::default();
        loop {
            let mut response = match self.send_request(&target, cookies.build_header(&target.url), deadline).await {
                Ok(response) => response,
                Err(RequestError::Remote { source, .. }) => return Err(RequestError::Remote { source, redirects }),
                Err(RequestError::Local(source)) if !redirects.is_empty() => {
                    let origin = target.url.origin().ascii_serialization();
                    return Err(LocalError::AfterRedirect { origin, source: Box::new(source) }.into());
                }
                Err(error) => return Err(error),
            };
            if let Some(location) = response.location() {
                cookies.store_response_cookies(&response.url, response.headers());
                if should_follow(NextHop { url: location.clone(), has_cookies: !cookies.is_empty() }).await {
                    redirects.push(Redirect { url: response.url.into(), status: response.status });
                    if redirects.len() > MAX_REDIRECTS {
                        return Err(RequestError::Remote { source: RemoteError::TooManyRedirects, redirects });
                    }
                    target = target.with_url(location);
                    continue;
                }
            }
            response.redirects = redirects;
            return Ok(response);
        }
    }

    /// Sends one GET and returns when the response head has arrived.
    async fn send_request(
        &self,
        target: &Target,
        cookie: Option<HeaderValue>,
        deadline: &Deadline,
    ) -> Result<Response, RequestError> {
        let url = &target.url;
        self.policy.check_url(url)?;
        let port = url.port_or_known_default().unwrap_or(0);
        let proxy = self.select_proxy(url)?;
        // The proxy resolves the name itself, so the name must be permitted here or unknown here.
        if let (Some(_), Some(Host::Domain(name))) = (&proxy, url.host())
            && let Err(error @ RequestError::Local(LocalError::Policy(_))) =
                resolve_permitted(&self.policy, name, port).await
        {
            return Err(error);
        }
        let mut request = self.get_pool(url.scheme() == "https", port, proxy.as_ref())?.get(url.clone());
        if let Some((user, password)) = &target.credentials {
            request = request.basic_auth(user, Some(password));
        }
        if let Some(cookie) = cookie {
            request = request.header(header::COOKIE, cookie);
        }
        let timeout = RESPONSE_TIMEOUT.min(deadline.remaining());
        let proxy_uri = proxy.as_ref().map(Intercept::uri);
        let response = Response::new(url.clone(), send_with_timeout(request, url, proxy_uri, timeout).await?);
        // Over plain http, a proxy's own errors cannot be told from the site's.
        let is_relayed =
            url.scheme() == "http" && proxy_uri.is_some_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        if is_relayed && matches!(response.status, 403 | 407 | 502..=504 | 511) {
            return Err(LocalError::ProxyStatus(response.status).into());
        }
        Ok(response)
    }

    fn select_proxy(&self, url: &Url) -> Result<Option<Intercept>, LocalError> {
        let create_selector = || ProxySelector::new(self.configured_proxy.as_ref(), |name| std::env::var(name).ok());
        self.proxy_selector.get_or_init(create_selector).select(url)
    }

    fn get_pool(&self, is_https: bool, port: u16, proxy: Option<&Intercept>) -> Result<reqwest::Client, LocalError> {
        let key = PoolKey { is_https, port, proxy: proxy.map(|proxy| proxy.uri().clone()) };
        if let Some(pool) = self.pools.lock().get(&key) {
            return Ok(pool.clone());
        }
        let tls_config = if is_https || proxy.is_some_and(|proxy| proxy.uri().scheme_str() == Some("https")) {
            self.tls_config.get_or_init(|| tls::build_config(self.ca_file.as_deref())).clone()?
        } else {
            tls::build_empty_config()
        };
        let builder = create_builder(tls_config);
        let pool = match proxy {
            Some(intercept) => build_proxy(intercept).and_then(|proxy| builder.proxy(proxy).build()),
            None => builder.dns_resolver(GuardedResolver { policy: self.policy.clone(), port }).build(),
        };
        let pool = pool.map_err(|error| LocalError::ClientSetup(Arc::new(error)))?;
        let mut pools = self.pools.lock();
        if pools.len() >= MAX_POOLS {
            pools.clear();
        }
        Ok(pools.entry(key).or_insert(pool).clone())
    }
}

fn create_builder(tls_config: rustls::ClientConfig) -> reqwest::ClientBuilder {
    let accept = HeaderValue::from_static("text/html,application/xhtml+xml,*/*;q=0.8");
    #[expect(clippy::disallowed_methods, reason = "this is the one client")]
    let builder = reqwest::Client::builder();
    builder
        .user_agent(USER_AGENT)
        .default_headers([(header::ACCEPT, accept)].into_iter().collect())
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .http1_max_headers(MAX_HEADERS)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_ignore_invalid_headers_in_responses(true)
        .pool_idle_timeout(Duration::from_secs(4))
        .tls_backend_preconfigured(tls_config)
        .connector_layer(tower::util::MapResponseLayer::new(|connection| (enter_stage(Stage::Response), connection).1))
        .connector_layer(tower::util::MapRequestLayer::new(|destination| (enter_stage(Stage::Connect), destination).1))
        .no_proxy()
}

async fn send_with_timeout(
    request: reqwest::RequestBuilder,
    url: &Url,
    proxy: Option<&http::Uri>,
    timeout: Duration,
) -> Result<reqwest::Response, RequestError> {
    let start_time = Instant::now();
    let send = async {
        let result = tokio::time::timeout(timeout, send_on_live_connection(request)).await;
        result.map_err(|_| CURRENT_STAGE.with(Cell::get))
    };
    let seconds = timeout.as_secs_f64().round() as u64;
    Err(match CURRENT_STAGE.scope(Cell::new(None), send).await {
        Ok(Ok(response)) => return Ok(response),
        Ok(Err(error)) => classify_transport_error(error, proxy, start_time.elapsed()),
        Err(_) if timeout < MIN_CONCLUSIVE_TIMEOUT => LocalError::DeadlineExpired.into(),
        Err(_) if proxy.is_some() => LocalError::ProxyTimeout { seconds }.into(),
        Err(Some(Stage::Dns)) => LocalError::Resolver { host: url.host_str().unwrap_or_default().into() }.into(),
        Err(Some(Stage::Connect)) => RemoteError::ConnectTimeout { seconds }.into(),
        Err(_) => RemoteError::ResponseTimeout { seconds }.into(),
    })
}

/// A server may close an idle connection just as it is reused. The request is then sent again.
async fn send_on_live_connection(request: reqwest::RequestBuilder) -> reqwest::Result<reqwest::Response> {
    for _ in 0..MAX_STALE_CONNECTION_RETRIES {
        // Only a request that could not be built has no clone. The last line returns its error.
        let Some(attempt) = request.try_clone() else { break };
        match attempt.send().await {
            Err(error) if !error.is_connect() && CURRENT_STAGE.with(Cell::take) != Some(Stage::Response) => {}
            result => return result,
        }
    }
    request.send().await
}
