//! The root directories that may be read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::cache::Cache;
use super::error::{AccessError, RootError};
use super::names;
use super::private::PrivacyRules;
use crate::base::{Deadline, Result};
use crate::config::{ConfigError, FilesystemConfig};

/// Timeout of resolving all roots at start-up. A root that exceeds it is skipped with a warning.
const ROOT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Sandbox {
    /// The real paths of the roots, without those that are nested in another.
    pub(super) roots: Vec<Root>,
    /// The configured and the real path of each root, nested ones included.
    pub(super) aliases: Vec<(PathBuf, PathBuf)>,
    pub(super) privacy: PrivacyRules,
    pub cache: Cache,
    /// One message for each configured root that is unavailable.
    pub warnings: Vec<String>,
}

/// Opened anew for each call, so a root that is removed and made again keeps working.
pub(super) struct Root {
    pub path: PathBuf,
    /// The deadlines of the calls that are running in it.
    in_use_until: Arc<Mutex<Vec<Instant>>>,
}

impl Sandbox {
    pub fn new(config: &FilesystemConfig) -> Result<Self, ConfigError> {
        let (mut aliases, mut warnings) = (Vec::new(), Vec::new());
        for (configured, real) in config.roots.iter().zip(canonicalize_roots(&config.roots)) {
            match real {
                Ok(real) => aliases.push((configured.clone(), real)),
                Err(cause) => warnings.push(format!("the root {} is unavailable: {cause}", configured.display())),
            }
        }
        let mut roots: Vec<Root> = Vec::new();
        for (_, real) in &aliases {
            let is_nested = aliases.iter().any(|(_, other)| other != real && real.starts_with(other));
            if !is_nested && roots.iter().all(|root| root.path != *real) {
                roots.push(Root { path: real.clone(), in_use_until: Arc::default() });
            }
        }
        let privacy = PrivacyRules::new(config)?;
        Ok(Self { roots, aliases, privacy, cache: Cache::new(config.cache_bytes), warnings })
    }

    pub fn roots(&self) -> Vec<&Path> {
        self.roots.iter().map(|root| root.path.as_path()).collect()
    }

    /// Whether paths are shown relative to the only root.
    pub fn has_one_root(&self) -> bool {
        self.roots.len() == 1 && self.aliases.iter().all(|(_, real)| *real == self.roots[0].path)
    }

    /// A path as results show it.
    pub(super) fn format_display_path(&self, root: usize, parts: &[OsString]) -> String {
        let root_path = if self.has_one_root() {
            ".".into()
        } else {
            names::escape_name(self.roots[root].path.as_os_str()).into_owned()
        };
        parts.iter().fold(root_path, |directory, name| names::join_display_path(&directory, name))
    }
}

/// Resolves each path on its own thread, because an unresponsive network drive can block a thread indefinitely.
fn canonicalize_roots(paths: &[PathBuf]) -> Vec<Result<PathBuf, RootError>> {
    let mut receivers = Vec::new();
    for path in paths {
        let (sender, receiver) = mpsc::channel();
        let path = path.clone();
        std::thread::spawn(move || sender.send(canonicalize_root(&path)));
        receivers.push(receiver);
    }
    let expires_at = Instant::now() + ROOT_TIMEOUT;
    let receive = |receiver: mpsc::Receiver<_>| {
        let result = receiver.recv_timeout(expires_at.saturating_duration_since(Instant::now()));
        result.unwrap_or(Err(RootError::Timeout { seconds: ROOT_TIMEOUT.as_secs() }))
    };
    receivers.into_iter().map(receive).collect()
}

fn canonicalize_root(path: &Path) -> Result<PathBuf, RootError> {
    let real = dunce::canonicalize(path)?;
    if real.is_dir() { Ok(real) } else { Err(RootError::NotDirectory) }
}

/// Registers a running call with its root. A root with several calls past their deadlines, as on an unresponsive
/// network drive, refuses new calls, so that it cannot exhaust the thread pool.
pub(super) struct RootLease {
    deadlines: Arc<Mutex<Vec<Instant>>>,
    until: Instant,
}

impl Root {
    pub fn acquire_lease(&self, deadline: &Deadline) -> Result<RootLease> {
        const MAX_STALLED_CALLS: usize = 8;
        const GRACE_PERIOD: Duration = Duration::from_secs(1);
        let (mut deadlines, now) = (self.in_use_until.lock(), Instant::now());
        if deadlines.iter().filter(|&&until| until + GRACE_PERIOD < now).count() >= MAX_STALLED_CALLS {
            return Err(AccessError::StalledRoot.into());
        }
        deadlines.push(deadline.expires_at());
        Ok(RootLease { deadlines: self.in_use_until.clone(), until: deadline.expires_at() })
    }
}

impl Drop for RootLease {
    fn drop(&mut self) {
        let mut deadlines = self.deadlines.lock();
        if let Some(index) = deadlines.iter().position(|&until| until == self.until) {
            deadlines.swap_remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorCode;

    #[test]
    fn stalled_root_refuses_new_calls() {
        let root = Root { path: PathBuf::new(), in_use_until: Arc::default() };
        let deadline = Deadline::unbounded(Default::default());
        let leases: Vec<_> = (0..50).map(|_| root.acquire_lease(&deadline).unwrap()).collect();
        root.in_use_until.lock().extend([Instant::now() - Duration::from_secs(2); 8]);
        assert_eq!(root.acquire_lease(&deadline).err().map(|error| error.code), Some(ErrorCode::Busy));
        root.in_use_until.lock().pop();
        assert!(root.acquire_lease(&deadline).is_ok());
        drop(leases);
        assert_eq!(root.in_use_until.lock().len(), 7);
    }
}
