//! A file lock that marks a crawl as running. The system releases it however the process ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

pub struct Lock(#[expect(dead_code, reason = "closing it releases the lock")] File);

/// `None` if another crawler holds it.
#[expect(clippy::disallowed_methods, reason = "the data directory is Lookout's own")]
pub fn acquire(path: &Path) -> io::Result<Option<Lock>> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    // `is_held` holds it briefly, and so does a crawler that is just ending.
    for _ in 0..50 {
        match file.try_lock() {
            Ok(()) => return Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(4)),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Ok(None)
}

#[expect(clippy::disallowed_methods, reason = "the data directory is Lookout's own")]
pub fn is_held(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
