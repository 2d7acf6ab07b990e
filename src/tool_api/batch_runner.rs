//! Runs the items of a batch so that quick ones cost one thread, and a stalled or panicking one affects no other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::batch_tool::BatchTool;
use super::context::{Context, Diagnostics};
use crate::base::phrase::quote;
use crate::base::{ErrorCode, Result};

const MAX_WORKERS: usize = 128;
/// If no item finishes within this time, the number of workers doubles.
const WORKER_SPAWN_DELAY: Duration = Duration::from_millis(3);
/// How often cancellation is checked once no more workers can start.
const POLL_INTERVAL: Duration = Duration::from_millis(60);

pub(super) type ItemOutcome<B> = Result<(<B as BatchTool>::Item, Diagnostics)>;

struct SharedWork<B: BatchTool> {
    inputs: Vec<String>,
    args: B::Args,
    cx: Context,
    next_index: AtomicUsize,
}

/// One outcome for each input, in order.
pub(super) fn run_items<B: BatchTool>(inputs: &[String], args: B::Args, cx: &Context) -> Vec<ItemOutcome<B>> {
    if let [input] = inputs {
        return vec![run_one_item::<B>(input, &args, cx)];
    }
    let item_cx = cx.for_item(cx.deadline.with_margin());
    let work = Arc::new(SharedWork::<B> { inputs: inputs.to_vec(), args, cx: item_cx, next_index: 0.into() });
    let (sender, receiver) = mpsc::channel();
    let mut outcomes: Vec<Option<ItemOutcome<B>>> = inputs.iter().map(|_| None).collect();
    let (mut finished_count, mut worker_count) = (0, 1);
    spawn_worker(&work, &sender);
    while finished_count < inputs.len() && !cx.deadline.is_expired() {
        let waiting_count = inputs.len().saturating_sub(work.next_index.load(Relaxed));
        let spawn_count = waiting_count.min(worker_count).min(MAX_WORKERS - worker_count);
        let timeout = if spawn_count > 0 { WORKER_SPAWN_DELAY } else { POLL_INTERVAL };
        if let Ok((index, outcome)) = receiver.recv_timeout(timeout.min(cx.deadline.remaining())) {
            outcomes[index] = Some(outcome);
            finished_count += 1;
            cx.deadline.advance(1);
        } else {
            (0..spawn_count).for_each(|_| spawn_worker(&work, &sender));
            worker_count += spawn_count;
        }
    }
    let time_out = |input: &str| {
        Err(ErrorCode::Timeout
            .error(format!("The call timed out before finishing {}.", quote(&B::format_input(input)))))
    };
    outcomes.into_iter().zip(inputs).map(|(outcome, input)| outcome.unwrap_or_else(|| time_out(input))).collect()
}

/// If the thread cannot start, the other workers run its items.
fn spawn_worker<B: BatchTool>(work: &Arc<SharedWork<B>>, sender: &mpsc::Sender<(usize, ItemOutcome<B>)>) {
    let (work, sender, span) = (work.clone(), sender.clone(), tracing::Span::current());
    let _ = std::thread::Builder::new().spawn(move || {
        let _entered = span.enter();
        while let index = work.next_index.fetch_add(1, Relaxed)
            && let Some(input) = work.inputs.get(index)
            && !work.cx.deadline.is_expired()
        {
            let _ = sender.send((index, run_one_item::<B>(input, &work.args, &work.cx)));
        }
    });
}

fn run_one_item<B: BatchTool>(input: &str, args: &B::Args, cx: &Context) -> ItemOutcome<B> {
    if input.is_empty() {
        return Err(ErrorCode::InvalidArgument.error(format!("One item of {} is empty.", B::KEY)));
    }
    let cx = cx.for_item(cx.deadline.clone());
    match catch_unwind(AssertUnwindSafe(|| B::run_item(input, args, &cx))) {
        Ok(result) => Ok((result?, cx.take_diagnostics())),
        Err(_) => {
            Err(ErrorCode::Internal
                .error(format!("Lookout had an internal error on {}.", quote(&B::format_input(input)))))
        }
    }
}
