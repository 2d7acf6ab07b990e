//! The crawling rules of one origin: its robots.txt (RFC 9309) and its rate limit.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use url::{Origin, Url};

use super::error::CrawlError;
use super::rate_limit::{HostRateLimiter, RateLimiters};
use super::robots::Robots;
use crate::base::{Deadline, ErrorCode};
use crate::web::client::Client;
use crate::web::error::{LocalError, RemoteError, RequestError};
use crate::web::response::Response;
use crate::web::target::Target;

/// RFC 9309 requires at least 500 KiB. The rest is ignored.
const MAX_ROBOTS_BYTES: usize = 500 * 1024;
const ROBOTS_MAX_AGE: Duration = Duration::from_secs(24 * 3600);
/// The delay before each retry of a robots.txt whose response has no `Retry-After`.
const ROBOTS_RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(1)];
/// A longer `Retry-After` interrupts the crawl.
pub const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Site {
    pub origin: Origin,
    /// Wall-clock time, which advances while the machine is suspended.
    load_time: SystemTime,
    pub robots: Arc<Robots>,
    pub limiter: Arc<HostRateLimiter>,
}

impl Site {
    /// Fetches the robots.txt of the origin of `target`.
    pub async fn load(
        client: &Client,
        limiters: &RateLimiters,
        target: &Target,
        deadline: &Deadline,
    ) -> Result<Self, CrawlError> {
        let robots_target = target.with_url(target.url.join("/robots.txt").expect("an http URL"));
        let body = match fetch_with_retries(client, &robots_target, deadline).await {
            Ok(response) => read_robots_body(response).await.map_err(CrawlError::RobotsUnavailable)?,
            // Like any other 4xx, and like too many redirects, a 403 through a proxy means that there are no rules.
            Err(error) if error.code() == ErrorCode::HttpStatus => Vec::new(),
            Err(RequestError::Remote { source: RemoteError::TooManyRedirects, .. }) => Vec::new(),
            Err(source) => return Err(CrawlError::Start { url: target.url.to_string(), source }),
        };
        let robots = Arc::new(Robots::parse(&body));
        let limiter = limiters.get_limiter(target.url.host_str().unwrap_or_default());
        limiter.delay_requests(robots.crawl_delay);
        Ok(Self { origin: target.url.origin(), load_time: SystemTime::now(), robots, limiter })
    }

    /// False for another origin, and once robots.txt must be fetched again.
    pub fn has_rules_for(&self, url: &Url, now: SystemTime) -> bool {
        url.origin() == self.origin && now < self.load_time + ROBOTS_MAX_AGE
    }

    /// Waits for the `Crawl-delay` and for any `Retry-After`.
    pub async fn wait_for_slot(&self) {
        self.limiter.wait_for_slot(self.robots.crawl_delay).await;
    }
}

/// RFC 9309 forbids crawling while robots.txt has such a status.
fn is_unavailable(status: u16) -> bool {
    status >= 500 || status == 429
}

/// Retries while robots.txt is unavailable, as long as `deadline` allows.
async fn fetch_with_retries(client: &Client, target: &Target, deadline: &Deadline) -> Result<Response, RequestError> {
    for default_delay in ROBOTS_RETRY_DELAYS {
        let response = client.get(target, deadline).await?;
        let delay = response.retry_after().unwrap_or(default_delay);
        if !is_unavailable(response.status) || delay > MAX_RETRY_AFTER.min(deadline.remaining() / 2) {
            return Ok(response);
        }
        tokio::time::sleep(delay).await;
    }
    client.get(target, deadline).await
}

/// Empty if the site has no robots.txt.
async fn read_robots_body(response: Response) -> Result<Vec<u8>, RequestError> {
    let mut body = Vec::new();
    if is_unavailable(response.status) {
        return Err(RequestError::Status(response.status));
    }
    if response.require_success().is_ok() {
        match response.read_body(&mut body, MAX_ROBOTS_BYTES).await {
            // A truncated rule could allow too much.
            Err(RequestError::Local(LocalError::BodyTooLarge { .. })) => {
                body.truncate(memchr::memrchr2(b'\n', b'\r', &body).unwrap_or(0));
            }
            result => result?,
        }
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_apply_to_one_origin_for_one_day() {
        let (url, load_time): (Url, _) = ("https://example.com/a".parse().unwrap(), SystemTime::now());
        let (robots, limiter) = (Arc::new(Robots::parse(b"")), RateLimiters::new(1).get_limiter("example.com"));
        let site = Site { origin: url.origin(), load_time, robots, limiter };
        let add_hours = |hours: u64| load_time + Duration::from_secs(hours * 3600);
        assert!(site.has_rules_for(&url, add_hours(23)) && !site.has_rules_for(&url, add_hours(24)));
        assert!(!site.has_rules_for(&"http://example.com/a".parse().unwrap(), load_time));
    }
}
