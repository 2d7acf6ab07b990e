//! Bounds the memory of the large response bodies that are being downloaded or are waiting for conversion.

use std::sync::Arc;

use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};

/// A body up to this size needs no reservation.
const MAX_UNRESERVED_BYTES: usize = 2_000_000;
/// Twice the largest body.
const BUDGET_BYTES: usize = 100_000_000;

static BUDGET: Semaphore = Semaphore::const_new(BUDGET_BYTES);

/// A body's share of the budget, which is released when the last clone is dropped.
#[derive(Clone)]
pub struct BodyReservation {
    /// The whole share is reserved at once, since two bodies that each held a part could wait for each other.
    expected_bytes: u32,
    permit: Arc<OnceCell<SemaphorePermit<'static>>>,
}

impl BodyReservation {
    /// `content_length` is the decoded size if that is known. Reserves nothing yet.
    pub fn new(content_length: Option<u64>, max_bytes: usize) -> Self {
        let expected_bytes = content_length.unwrap_or(u64::MAX).min(max_bytes.min(BUDGET_BYTES) as u64) as u32;
        Self { expected_bytes, permit: Arc::default() }
    }

    /// Waits for the share once `received_bytes` exceeds the size that needs none.
    pub async fn acquire(&self, received_bytes: usize) {
        if received_bytes > MAX_UNRESERVED_BYTES {
            let acquire = async || BUDGET.acquire_many(self.expected_bytes).await.expect("never closed");
            self.permit.get_or_init(acquire).await;
        }
    }
}
