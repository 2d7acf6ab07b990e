//! The async runtime of all network work.

use std::sync::OnceLock;

use tokio::runtime::{Builder, Runtime};

use super::error::{LocalError, RequestError};
use crate::base::Deadline;

/// Separate from the server's runtime, so that a client that stops reading does not stall a crawl.
pub fn get_runtime() -> &'static Runtime {
    static RUNTIME: OnceLock<Runtime> = OnceLock::new();
    RUNTIME.get_or_init(|| Builder::new_multi_thread().worker_threads(2).enable_all().build().expect("a runtime"))
}

/// Runs `future` from a blocking thread until it completes or `deadline` expires.
pub fn block_on_with_deadline<T>(
    deadline: &Deadline,
    future: impl Future<Output = Result<T, RequestError>>,
) -> Result<T, RequestError> {
    get_runtime().block_on(async {
        tokio::select! {
            result = future => result,
            () = deadline.wait_for_expiry() => Err(LocalError::DeadlineExpired.into()),
        }
    })
}
