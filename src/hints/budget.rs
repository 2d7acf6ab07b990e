//! The limits that keep hints from slowing a call down.

use std::time::{Duration, Instant};

use crate::base::Deadline;
use crate::tool_api::Context;

/// The time for all the hints of one call. On expiry a hint is omitted and the result stays complete.
const HINT_TIMEOUT: Duration = Duration::from_millis(250);
/// A second search is made only in a tree of at most this many entries.
pub const MAX_SEARCHED_ENTRIES: usize = 1000;
/// A second search reads at most this much text.
pub const MAX_SEARCHED_BYTES: u64 = 10_000_000;

/// Runs `find_hint` with a deadline at the end of the call's remaining budget, and deducts the time that it takes.
pub fn run_within_budget<T>(cx: &Context, find_hint: impl FnOnce(&Deadline) -> T) -> T {
    let remaining = HINT_TIMEOUT.saturating_sub(*cx.hint_time.lock());
    let start = Instant::now();
    let hint = find_hint(&cx.deadline.with_timeout(remaining));
    *cx.hint_time.lock() += start.elapsed();
    hint
}
