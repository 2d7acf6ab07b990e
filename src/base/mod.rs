//! The vocabulary of every layer: errors, deadlines, units, addresses and English phrases.

pub mod address;
pub mod budget;
pub mod deadline;
pub mod error;
pub mod extrema;
pub mod merge;
pub mod nearest;
pub mod os_sandbox;
pub mod phrase;
pub mod size;
pub mod time;
pub mod top_k;

pub use deadline::Deadline;
pub use error::{Error, ErrorCode, Result};

/// How many threads one call may keep busy. More than eight gain little and cost file descriptors.
pub fn get_thread_count() -> usize {
    static THREADS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *THREADS.get_or_init(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)))
}

/// Runs `work` for each index below `count`, on one thread each if there are several. The results are in index order.
pub fn map_in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if count == 1 {
        return vec![work(0)];
    }
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || work(index))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a worker thread panicked")).collect()
    })
}
