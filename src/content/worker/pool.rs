//! Starts workers, limits their number, and reuses them from job to job.

use std::io::{self, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use serde::de::DeserializeOwned;

use super::protocol::{Job, Message, write_message};
use crate::base::os_sandbox::ConfinementReport;
use crate::base::{Deadline, ErrorCode, Result};
use crate::content::error::ContentError;

/// The hidden argument that makes this binary a worker.
pub const WORKER_COMMAND: &str = "--worker";
const MAX_WORKERS: usize = 8;
/// A worker that has been busy for longer is not reused. Its CPU limit is cumulative, and its heap may have grown.
const MAX_REUSED_BUSY_TIME: Duration = Duration::from_secs(1);
/// Idle workers are stopped at this interval.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// How often a waiting caller checks its deadline.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

static PERMIT_COUNT: Mutex<usize> = Mutex::new(0);
static PERMIT_RELEASED: Condvar = Condvar::new();
/// `Some` while a thread is waiting to stop them.
static IDLE_WORKERS: Mutex<Option<Vec<Worker>>> = Mutex::new(None);

/// The right to one of [`MAX_WORKERS`]. Acquire it before reading a job's input, so that it also bounds memory.
pub struct WorkerPermit(());

impl WorkerPermit {
    pub fn acquire(deadline: &Deadline) -> Result<Self> {
        let mut permit_count = PERMIT_COUNT.lock();
        while *permit_count >= MAX_WORKERS {
            deadline.check()?;
            PERMIT_RELEASED.wait_for(&mut permit_count, POLL_INTERVAL);
        }
        *permit_count += 1;
        Ok(Self(()))
    }

    /// The header and payloads of the reply, or `None` if the worker panicked or reached a resource limit.
    /// An error is a failure of this process, such as the deadline, and says nothing about the input.
    pub(in crate::content) fn run_job<Header: DeserializeOwned>(
        self,
        job: &Job,
        input: Vec<u8>,
        deadline: &Deadline,
    ) -> Result<Option<(Header, Vec<Vec<u8>>)>> {
        let mut worker = match take_idle_worker() {
            Some(worker) => worker,
            None => Worker::spawn().map_err(ContentError::WorkerSpawn)?,
        };
        let start_time = Instant::now();
        let reply = worker.exchange(job, input, deadline)?;
        let Some((header, payloads)) = reply.and_then(|reply| Some((reply.parse_header().ok()?, reply.payloads)))
        else {
            tracing::warn!(?job, "the worker ended without a complete result");
            return Ok(None);
        };
        tracing::debug!(?job, process_id = worker.child.id(), elapsed = ?start_time.elapsed(), "worker job finished");
        worker.busy_time += start_time.elapsed();
        if worker.busy_time <= MAX_REUSED_BUSY_TIME {
            add_idle_worker(worker);
        }
        Ok(Some((header, payloads)))
    }
}

impl Drop for WorkerPermit {
    fn drop(&mut self) {
        *PERMIT_COUNT.lock() -= 1;
        PERMIT_RELEASED.notify_one();
    }
}

/// Returns the restrictions that a worker could and could not apply to itself.
pub fn check_worker_confinement(deadline: &Deadline) -> Result<ConfinementReport> {
    match WorkerPermit::acquire(deadline)?.run_job(&Job::ReportConfinement, Vec::new(), deadline)? {
        Some((report, _)) => Ok(report),
        None => Err(ErrorCode::Internal.error("the worker ended without a result")),
    }
}

fn take_idle_worker() -> Option<Worker> {
    let mut idle_workers = IDLE_WORKERS.lock();
    let workers = idle_workers.as_mut()?;
    workers.retain_mut(|worker| matches!(worker.child.try_wait(), Ok(None)));
    workers.pop()
}

fn add_idle_worker(worker: Worker) {
    let mut idle_workers = IDLE_WORKERS.lock();
    if let Some(workers) = idle_workers.as_mut() {
        return workers.push(worker);
    }
    let stop_idle_workers = || {
        std::thread::sleep(IDLE_TIMEOUT);
        let workers = IDLE_WORKERS.lock().take();
        drop(workers);
    };
    if std::thread::Builder::new().spawn(stop_idle_workers).is_ok() {
        *idle_workers = Some(vec![worker]);
    }
}

/// A running child, which is killed when this is dropped.
struct Worker {
    child: Child,
    replies: mpsc::Receiver<Message>,
    busy_time: Duration,
}

impl Worker {
    fn spawn() -> io::Result<Self> {
        // This path keeps working when an upgrade replaces the binary.
        let executable = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        #[expect(clippy::disallowed_methods, reason = "this binary itself, with a fixed argument")]
        let mut command = Command::new(executable);
        command.arg(WORKER_COMMAND).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (sender, replies) = mpsc::sync_channel(0);
        let mut worker = Self { child: command.spawn()?, replies, busy_time: Duration::ZERO };
        let mut stdout = BufReader::new(worker.child.stdout.take().expect("piped"));
        std::thread::Builder::new().spawn(move || {
            while let Ok(reply) = Message::read(&mut stdout)
                && sender.send(reply).is_ok()
            {}
        })?;
        Ok(worker)
    }

    /// `None` if the worker has ended.
    fn exchange(&mut self, job: &Job, input: Vec<u8>, deadline: &Deadline) -> Result<Option<Message>> {
        // A thread of the worker does nothing but read, so this cannot deadlock.
        if write_message(self.child.stdin.as_mut().expect("piped"), job, &[&input]).is_err() {
            return Ok(None);
        }
        drop(input);
        loop {
            deadline.check()?;
            match self.replies.recv_timeout(POLL_INTERVAL) {
                Ok(reply) => return Ok(Some(reply)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
