//! The limits of one conversion, and the process-wide budget that bounds the memory of all conversions at once.
//!
//! A conversion reserves a share of the budget, and gets the same share of each limit. All running conversions
//! together therefore use no more memory than one page at the full limits.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::error::{HtmlError, Result};
use crate::base::Deadline;

/// The bytes of HTML that are converted at once.
const BUDGET_BYTES: usize = 50_000_000;
/// The budget is reserved in this many equal shares, which is also the limit on concurrent conversions.
const SHARE_COUNT: usize = 16;
const MAX_NODE_COUNT: usize = 2_000_000;
const MAX_ATTRIBUTE_COUNT: usize = 2_000_000;
/// Exceeds the largest page, because the parser copies the attributes of a formatting element that is left open.
const MAX_ATTRIBUTE_BYTES: usize = 100_000_000;
const MAX_SELECTOR_BYTES: usize = 4_000_000;
const MAX_MARKDOWN_BYTES: usize = 50_000_000;
const MAX_LINK_BYTES: usize = 32_000_000;
/// How often a waiting conversion checks for cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static BUDGET: Budget = Budget::new();

pub struct Limits<'a> {
    pub max_node_count: usize,
    pub max_attribute_count: usize,
    pub max_attribute_bytes: usize,
    pub max_selector_bytes: usize,
    pub max_markdown_bytes: usize,
    pub max_link_bytes: usize,
    deadline: &'a Deadline,
}

impl<'a> Limits<'a> {
    fn new(share_count: usize, deadline: &'a Deadline) -> Self {
        let scale = |full_limit: usize| full_limit / SHARE_COUNT * share_count;
        Self {
            max_node_count: scale(MAX_NODE_COUNT),
            max_attribute_count: scale(MAX_ATTRIBUTE_COUNT),
            max_attribute_bytes: scale(MAX_ATTRIBUTE_BYTES),
            max_selector_bytes: scale(MAX_SELECTOR_BYTES),
            max_markdown_bytes: scale(MAX_MARKDOWN_BYTES),
            max_link_bytes: scale(MAX_LINK_BYTES),
            deadline,
        }
    }

    pub fn check_deadline(&self) -> Result<()> {
        if self.deadline.is_expired() { Err(HtmlError::Timeout) } else { Ok(()) }
    }
}

/// Waits for the share of the budget that `html` is estimated to need, and calls `convert` with its limits. If those
/// are too low, waits for the whole budget and calls it again.
pub fn run_within_budget<T>(html: &str, deadline: &Deadline, convert: impl Fn(&Limits) -> Result<T>) -> Result<T> {
    let run = |share_count| {
        let _reservation = BUDGET.reserve(share_count, deadline)?;
        convert(&Limits::new(share_count, deadline))
    };
    let share_count = estimate_share_count(html);
    match run(share_count) {
        Err(error) if error.depends_on_budget() && share_count < SHARE_COUNT => run(SHARE_COUNT),
        result => result,
    }
}

fn estimate_share_count(html: &str) -> usize {
    // A tag adds at most an element and a text node, unless the parser has to repair the markup.
    let node_count = 2 * memchr::memchr_iter(b'<', html.as_bytes()).count();
    let by_nodes = node_count / (MAX_NODE_COUNT / SHARE_COUNT);
    let by_bytes = html.len() / (BUDGET_BYTES / SHARE_COUNT);
    (by_nodes.max(by_bytes) + 1).min(SHARE_COUNT)
}

/// A counting semaphore that serves threads in order of arrival, so that small pages cannot starve a large one.
struct Budget {
    state: Mutex<BudgetState>,
    changed: Condvar,
}

struct BudgetState {
    free_share_count: usize,
    waiting_threads: VecDeque<std::thread::ThreadId>,
}

struct Reservation<'a> {
    budget: &'a Budget,
    share_count: usize,
}

impl Budget {
    const fn new() -> Self {
        let state = BudgetState { free_share_count: SHARE_COUNT, waiting_threads: VecDeque::new() };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn reserve(&self, share_count: usize, deadline: &Deadline) -> Result<Reservation<'_>> {
        let thread = std::thread::current().id();
        let mut state = self.state.lock();
        state.waiting_threads.push_back(thread);
        let result = loop {
            if state.waiting_threads.front() == Some(&thread) && state.free_share_count >= share_count {
                state.free_share_count -= share_count;
                break Ok(Reservation { budget: self, share_count });
            }
            if deadline.is_expired() {
                break Err(HtmlError::Timeout);
            }
            self.changed.wait_for(&mut state, POLL_INTERVAL);
        };
        state.waiting_threads.retain(|&waiting| waiting != thread);
        self.changed.notify_all();
        result
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.state.lock().free_share_count += self.share_count;
        self.budget.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservation_times_out_until_shares_are_released() {
        let budget = Budget::new();
        let expired = Deadline::new(Duration::ZERO, Default::default());
        let reservation = budget.reserve(SHARE_COUNT - 1, &expired).unwrap();
        assert!(budget.reserve(1, &expired).is_ok());
        assert_eq!(budget.reserve(2, &expired).err(), Some(HtmlError::Timeout));
        drop(reservation);
        assert!(budget.reserve(SHARE_COUNT, &expired).is_ok());
    }

    #[test]
    fn small_reservation_does_not_overtake_waiting_one() {
        let budget = Budget::new();
        let reservation = budget.reserve(1, &Deadline::unbounded(Default::default())).unwrap();
        std::thread::scope(|scope| {
            let large = scope.spawn(|| budget.reserve(SHARE_COUNT, &Deadline::unbounded(Default::default())).is_ok());
            while budget.state.lock().waiting_threads.is_empty() {
                std::thread::yield_now();
            }
            let is_overtaken = budget.reserve(1, &Deadline::new(Duration::ZERO, Default::default())).is_ok();
            drop(reservation);
            assert!(large.join().unwrap() && !is_overtaken);
        });
    }

    #[test]
    fn underestimated_page_is_retried_with_full_limits() {
        let result = run_within_budget("<p>", &Deadline::unbounded(Default::default()), |limits| {
            Err::<(), _>(HtmlError::TooManyNodes { max_count: limits.max_node_count })
        });
        assert_eq!(result, Err(HtmlError::TooManyNodes { max_count: MAX_NODE_COUNT }));
    }
}
