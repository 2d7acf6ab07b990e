//! The deadline and memory limit of a running query, and the typed error that stopped it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rusqlite::ffi;

use super::error::SqlError;
use crate::base::{Deadline, Error};

/// For sorting, grouping, joining and percentiles, in all running queries together.
pub const MAX_WORKING_BYTES: usize = 1_000_000_000;
pub const MAX_VALUE_BYTES: usize = 40_000_000;

/// The sum of all [`Reservation`]s. SQLite counts its own memory.
static RESERVED_BYTES: AtomicUsize = AtomicUsize::new(0);

pub struct Monitor {
    pub deadline: Deadline,
    failure: Mutex<Option<Error>>,
}

impl Monitor {
    /// SQLite's heap limit applies to the whole process, so it is only a backstop for one step that allocates much.
    /// Queries are stopped at half of it, which leaves the other half to other connections.
    pub fn new(deadline: Deadline) -> Self {
        // SAFETY: The function takes no pointer and is thread-safe.
        unsafe { ffi::sqlite3_hard_heap_limit64(2 * MAX_WORKING_BYTES as i64) };
        Self { deadline, failure: Mutex::default() }
    }

    pub fn check_limits(&self) -> rusqlite::Result<()> {
        if self.deadline.is_expired() {
            return Err(self.record_failure(SqlError::Timeout));
        }
        // SAFETY: The function takes no pointer and is thread-safe.
        let sqlite_bytes = unsafe { ffi::sqlite3_memory_used() } as usize;
        if sqlite_bytes + RESERVED_BYTES.load(Relaxed) > MAX_WORKING_BYTES {
            return Err(self.record_failure(SqlError::MemoryLimit { max_bytes: MAX_WORKING_BYTES }));
        }
        Ok(())
    }

    /// Keeps `error`, of which SQLite would pass on only the message, and returns the error that stops SQLite.
    pub fn record_failure(&self, error: impl Into<Error>) -> rusqlite::Error {
        let message = self.failure.lock().get_or_insert(error.into()).message.clone();
        rusqlite::Error::ModuleError(message)
    }

    /// The recorded failure, or else the meaning of SQLite's own `error`.
    pub fn convert_error(&self, error: rusqlite::Error) -> Error {
        if let Some(failure) = self.failure.lock().take() {
            return failure;
        }
        let error = match error.sqlite_error_code() {
            Some(ffi::ErrorCode::OutOfMemory) => SqlError::MemoryLimit { max_bytes: MAX_WORKING_BYTES },
            Some(ffi::ErrorCode::TooBig) => SqlError::ValueTooLarge { max_bytes: MAX_VALUE_BYTES },
            Some(ffi::ErrorCode::AuthorizationForStatementDenied) => SqlError::NotSelect,
            _ => SqlError::Failed { message: error.to_string() },
        };
        error.into()
    }
}

/// Memory outside SQLite that counts towards [`MAX_WORKING_BYTES`] until it is dropped.
#[derive(Default)]
pub struct Reservation(usize);

impl Reservation {
    /// Call it before allocating.
    pub fn grow(&mut self, byte_count: usize, monitor: &Monitor) -> rusqlite::Result<()> {
        self.0 += byte_count;
        RESERVED_BYTES.fetch_add(byte_count, Relaxed);
        monitor.check_limits()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        RESERVED_BYTES.fetch_sub(self.0, Relaxed);
    }
}
