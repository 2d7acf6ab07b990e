//! Restrictions that the kernel enforces, in addition to the checks in the code.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Forbids this thread, and the threads and processes that it starts later, to write outside `writable_directory`.
/// Returns whether the restriction is enforced.
#[cfg(target_os = "linux")]
pub fn forbid_writes_outside(writable_directory: Option<&Path>) -> bool {
    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};

    // Landlock forbids truncation from ABI 3 on, but then walks the path of every file that is opened, even to be read.
    let abi = match forbid_truncation() {
        Ok(()) => ABI::V2,
        Err(error) => {
            tracing::warn!(%error, "installing the seccomp filter failed");
            ABI::V3
        }
    };
    let writes = AccessFs::from_write(abi);
    let restrict = || {
        Ruleset::default()
            .handle_access(writes)?
            .create()?
            .add_rules(path_beneath_rules(writable_directory, writes))?
            .restrict_self()
    };
    match restrict() {
        Ok(status) => status.ruleset != RulesetStatus::NotEnforced,
        Err(error) => {
            tracing::warn!(%error, "applying the Landlock ruleset failed");
            false
        }
    }
}

/// Denies every system call that could truncate a file without opening it for writing.
#[cfg(target_os = "linux")]
fn forbid_truncation() -> Result<(), seccompiler::Error> {
    use seccompiler::{SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule};

    let build_truncation_rules = |flags_argument| {
        let mask = SeccompCmpOp::MaskedEq((libc::O_TRUNC | libc::O_ACCMODE) as u64);
        // The last access mode, with both bits set, neither reads nor writes.
        let build_rule = |mode| {
            SeccompRule::new(vec![SeccompCondition::new(
                flags_argument,
                SeccompCmpArgLen::Dword,
                mask.clone(),
                (libc::O_TRUNC | mode) as u64,
            )?])
        };
        [libc::O_RDONLY, libc::O_WRONLY | libc::O_RDWR].into_iter().map(build_rule).collect::<Result<Vec<_>, _>>()
    };
    // A filter cannot see the flags of openat2 and io_uring.
    let denied_calls = [libc::SYS_truncate, libc::SYS_openat2, libc::SYS_open_by_handle_at, libc::SYS_io_uring_setup];
    let mut calls = vec![(libc::SYS_openat, build_truncation_rules(2)?)];
    calls.extend(denied_calls.map(|call| (call, Vec::new())));
    #[cfg(target_arch = "x86_64")]
    {
        const X32: i64 = 0x4000_0000;
        calls.push((libc::SYS_open, build_truncation_rules(1)?));
        calls.extend(calls.clone().into_iter().map(|(call, _)| (call | X32, Vec::new())));
    }
    // Libraries take this error to mean an old kernel, and use an older call.
    let denial = SeccompAction::Errno(libc::ENOSYS as u32);
    #[allow(clippy::useless_conversion, reason = "the numbers are narrower on 32-bit systems")]
    let calls = calls.into_iter().map(|(call, rules)| (i64::from(call), rules)).collect();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, denial, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&seccompiler::BpfProgram::try_from(filter)?)
}

#[cfg(not(target_os = "linux"))]
pub fn forbid_writes_outside(_writable_directory: Option<&Path>) -> bool {
    false
}

/// A restriction on the worker process.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Restriction {
    /// No filesystem access, TCP, abstract sockets or signals.
    Landlock,
    AddressSpace,
    CpuTime,
    CoreSize,
    OpenFiles,
}

impl fmt::Display for Restriction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Landlock => "Landlock",
            Self::AddressSpace => "RLIMIT_AS",
            Self::CpuTime => "RLIMIT_CPU",
            Self::CoreSize => "RLIMIT_CORE",
            Self::OpenFiles => "RLIMIT_NOFILE",
        })
    }
}

/// The outcome of applying one [`Restriction`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Enforcement {
    Full,
    /// The kernel has an older Landlock ABI, which covers only some of the access rights.
    Partial,
    /// The system does not have the mechanism.
    Unsupported,
    /// The system has the mechanism and refused it. `cause` is text, because it crosses the process boundary.
    Failed {
        cause: String,
    },
}

pub type ConfinementReport = Vec<(Restriction, Enforcement)>;

/// Restricts this process to its open pipes, `memory_bytes` and `cpu_seconds`, as far as the system allows.
#[cfg(unix)]
pub fn confine_worker(memory_bytes: u64, cpu_seconds: u64) -> ConfinementReport {
    use rustix::process::Resource;

    vec![
        // Landlock comes first, because its ruleset needs a descriptor.
        (Restriction::Landlock, forbid_all_access()),
        (Restriction::AddressSpace, set_resource_limit(Resource::As, memory_bytes)),
        (Restriction::CpuTime, set_resource_limit(Resource::Cpu, cpu_seconds)),
        (Restriction::CoreSize, set_resource_limit(Resource::Core, 0)),
        // With a limit of 0, the process can open no file or socket of any kind.
        (Restriction::OpenFiles, set_resource_limit(Resource::Nofile, 0)),
    ]
}

#[cfg(not(unix))]
pub fn confine_worker(_memory_bytes: u64, _cpu_seconds: u64) -> ConfinementReport {
    use Restriction::{AddressSpace, CoreSize, CpuTime, Landlock, OpenFiles};

    [Landlock, AddressSpace, CpuTime, CoreSize, OpenFiles]
        .map(|restriction| (restriction, Enforcement::Unsupported))
        .into()
}

#[cfg(target_os = "linux")]
fn forbid_all_access() -> Enforcement {
    use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetStatus, Scope};

    let restrict = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V5))?
            .handle_access(AccessNet::from_all(ABI::V5))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .restrict_self()
    };
    match restrict().map(|status| status.ruleset) {
        Ok(RulesetStatus::FullyEnforced) => Enforcement::Full,
        Ok(RulesetStatus::PartiallyEnforced) => Enforcement::Partial,
        Ok(RulesetStatus::NotEnforced) => Enforcement::Unsupported,
        Err(error) => Enforcement::Failed { cause: error.to_string() },
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn forbid_all_access() -> Enforcement {
    Enforcement::Unsupported
}

#[cfg(unix)]
fn set_resource_limit(resource: rustix::process::Resource, max_value: u64) -> Enforcement {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    // A hard limit that is already lower cannot be raised, and is at least as strict.
    let limit = Some(max_value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    match setrlimit(resource, Rlimit { current: limit, maximum: limit }) {
        Ok(()) => Enforcement::Full,
        // macOS refuses a limit below the address space that it has already reserved for the process.
        Err(rustix::io::Errno::INVAL) if cfg!(target_os = "macos") && resource == Resource::As => {
            Enforcement::Unsupported
        }
        Err(error) => Enforcement::Failed { cause: error.to_string() },
    }
}

/// Raises the soft limit on descriptors to at most 8192. macOS starts at 256, which concurrent calls could exhaust.
pub fn raise_descriptor_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        let limit = getrlimit(Resource::Nofile);
        let requested = limit.maximum.unwrap_or(u64::MAX).min(8192);
        if limit.current.is_some_and(|current| current < requested)
            && let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: Some(requested), ..limit })
        {
            tracing::warn!(%error, requested, "raising the descriptor limit failed");
        }
    }
}
