//! The deadline, cancellation and progress of a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::{Error, ErrorCode, Result};

/// Expires at its instant, or when the caller cancels. Clones share the cancellation and the progress count.
#[derive(Clone)]
pub struct Deadline {
    expires_at: Instant,
    cancel: CancellationToken,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    done: AtomicU64,
    total: AtomicU64,
}

impl Deadline {
    pub fn new(timeout: Duration, cancel: CancellationToken) -> Self {
        Self { expires_at: Instant::now() + timeout, cancel, progress: Arc::default() }
    }

    /// For work that only cancellation stops.
    pub fn unbounded(cancel: CancellationToken) -> Self {
        Self::new(Duration::from_secs(365 * 24 * 3600), cancel)
    }

    /// Leaves a twentieth of the remaining time, a second at most, for reporting what was done.
    pub fn with_margin(&self) -> Self {
        let margin = (self.remaining() / 20).min(Duration::from_secs(1));
        Self { expires_at: self.expires_at - margin, ..self.clone() }
    }

    /// A deadline that expires after `timeout`, or with this one if that is earlier.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { expires_at: self.expires_at.min(Instant::now() + timeout), ..self.clone() }
    }

    pub fn expires_at(&self) -> Instant {
        self.expires_at
    }

    pub fn remaining(&self) -> Duration {
        self.expires_at.saturating_duration_since(Instant::now())
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn is_expired(&self) -> bool {
        Instant::now() >= self.expires_at || self.is_cancelled()
    }

    pub fn check(&self) -> Result<()> {
        if self.is_expired() { Err(timeout_error()) } else { Ok(()) }
    }

    pub async fn wait_for_expiry(&self) {
        let _ = tokio::time::timeout_at(self.expires_at.into(), self.cancel.cancelled()).await;
    }

    pub fn advance(&self, steps: u64) {
        self.progress.done.fetch_add(steps, Relaxed);
    }

    pub fn set_progress(&self, done: u64, total: u64) {
        self.progress.done.store(done, Relaxed);
        self.progress.total.store(total, Relaxed);
    }

    /// Steps done, and their total if known.
    pub fn progress(&self) -> (u64, Option<u64>) {
        (self.progress.done.load(Relaxed), Some(self.progress.total.load(Relaxed)).filter(|&total| total > 0))
    }
}

/// Its message is a clause that follows "because".
pub fn timeout_error() -> Error {
    ErrorCode::Timeout.error("the call timed out")
}
