//! Divides work among threads.

use parking_lot::Mutex;

use crate::base::{Result, get_thread_count};

/// Runs `work` on each item, in order within a thread, and returns the state of each thread.
/// After a failure no further item starts, and the error is that of the earliest item.
pub fn fold_in_parallel<T, S: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    build_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let thread_count = get_thread_count().min(items.len());
    let queue = Mutex::new(Some(items.enumerate()));
    let take_item = || queue.lock().as_mut()?.next();
    let run_thread = || {
        let mut state = build_state();
        while let Some((index, item)) = take_item() {
            if let Err(error) = work(&mut state, item) {
                *queue.lock() = None;
                return Err((index, error));
            }
        }
        Ok(state)
    };
    let mut results = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..thread_count).map(|_| scope.spawn(run_thread)).collect();
        let mut results = vec![run_thread()];
        results.extend(threads.into_iter().map(|thread| thread.join().expect("a table thread panicked")));
        results
    });
    results.sort_by_key(|result| result.as_ref().err().map(|&(index, _)| index));
    results.into_iter().map(|result| result.map_err(|(_, error)| error)).collect()
}

/// The results of `work`, in the order of `items`.
pub fn map_in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let add_result = |results: &mut Vec<_>, (index, item)| {
        results.push((index, work(item)?));
        Ok(())
    };
    let thread_results = fold_in_parallel(items.into_iter().enumerate(), Vec::new, add_result)?;
    let mut results: Vec<_> = thread_results.into_iter().flatten().collect();
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
