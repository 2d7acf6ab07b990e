//! Runs parsers in confined children of this binary, since a parser can panic, loop or exhaust memory on a bad file.

mod pool;
pub(super) mod protocol;

pub use pool::{WORKER_COMMAND, WorkerPermit, check_worker_confinement};
pub(super) use protocol::Job;
pub use protocol::MAX_INPUT_BYTES;
