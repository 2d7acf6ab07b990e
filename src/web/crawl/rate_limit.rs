//! Limits the requests to one host: how many are open at once, and the delay between them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

/// The limiter of each host, shared by all crawls of this process.
pub struct RateLimiters {
    by_host: Mutex<HashMap<String, Weak<HostRateLimiter>>>,
    pub connections_per_host: usize,
}

pub struct HostRateLimiter {
    connections: Semaphore,
    not_before: Mutex<Instant>,
}

impl RateLimiters {
    pub fn new(connections_per_host: usize) -> Self {
        Self { by_host: Mutex::default(), connections_per_host }
    }

    pub fn get_limiter(&self, host: &str) -> Arc<HostRateLimiter> {
        let mut by_host = self.by_host.lock();
        by_host.retain(|_, limiter| limiter.strong_count() > 0);
        if let Some(limiter) = by_host.get(host).and_then(Weak::upgrade) {
            return limiter;
        }
        let connections = Semaphore::new(self.connections_per_host);
        let limiter = Arc::new(HostRateLimiter { connections, not_before: Instant::now().into() });
        by_host.insert(host.into(), Arc::downgrade(&limiter));
        limiter
    }
}

impl HostRateLimiter {
    pub async fn acquire_connection(&self) -> SemaphorePermit<'_> {
        self.connections.acquire().await.expect("never closed")
    }

    /// Waits until a request may be sent, and delays the next one by `interval`.
    pub async fn wait_for_slot(&self, interval: Duration) {
        loop {
            let wake_time = {
                let (mut not_before, now) = (self.not_before.lock(), Instant::now());
                if *not_before <= now {
                    *not_before = now + interval;
                    return;
                }
                *not_before
            };
            tokio::time::sleep_until(wake_time.into()).await;
        }
    }

    pub fn delay_requests(&self, delay: Duration) {
        let mut not_before = self.not_before.lock();
        *not_before = (*not_before).max(Instant::now() + delay);
    }
}
