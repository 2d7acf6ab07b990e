//! What `doctor` reports about the confinement of the parser worker.
#![cfg(all(target_os = "linux", target_pointer_width = "64"))]

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use crate::support::*;

/// Runs `doctor` where a system call fails with `errno`, as in a container. With no rules, it always fails.
fn run_doctor_with_failing_call(system_call: i64, rules: Vec<SeccompRule>, errno: i32) -> CommandOutput {
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let denial = SeccompAction::Errno(errno as u32);
    let filter = SeccompFilter::new([(system_call, rules)].into(), SeccompAction::Allow, denial, architecture).unwrap();
    // The filter cannot be removed, so it is applied to a thread of its own.
    let thread = std::thread::spawn(move || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        TestContext::new().run(&["doctor"])
    });
    thread.join().unwrap()
}

#[test]
fn reports_enforced_limits() {
    assert_contains(
        &TestContext::new().run(&["doctor"]).assert_exit_code(0),
        "RLIMIT_AS, RLIMIT_CPU, RLIMIT_CORE and RLIMIT_NOFILE",
    );
}

#[test]
fn lower_hard_limit_counts_as_enforced() {
    let script = "ulimit -t 60 && ulimit -v 2000000 && exec \"$0\" doctor";
    let context = TestContext::new();
    let mut command = context.build_program_command("/bin/sh", &["-c", script, env!("CARGO_BIN_EXE_lookout")]);
    assert_contains(
        &CommandOutput::capture(&mut command).assert_exit_code(0),
        "RLIMIT_AS, RLIMIT_CPU, RLIMIT_CORE and RLIMIT_NOFILE",
    );
}

#[test]
fn denied_limit_is_a_fault() {
    let resource = SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, libc::RLIMIT_CPU as u64);
    let has_new_limit = SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, 0);
    let rule = SeccompRule::new(vec![resource.unwrap(), has_new_limit.unwrap()]).unwrap();
    let report = run_doctor_with_failing_call(libc::SYS_prlimit64, vec![rule], libc::EPERM).assert_exit_code(1);
    assert_contains(&report, "FAULT parser worker  RLIMIT_CPU is not enforced: Operation not permitted");
    assert_contains(&report, "RLIMIT_AS, RLIMIT_CORE and RLIMIT_NOFILE");
}

#[test]
fn denied_landlock_is_a_fault_where_supported() {
    let is_supported = TestContext::new().run(&["doctor"]).stdout.contains("confined by Landlock");
    let output = run_doctor_with_failing_call(libc::SYS_landlock_restrict_self, Vec::new(), libc::EPERM);
    let report = output.assert_exit_code(is_supported.into());
    assert_eq!(report.contains("FAULT parser worker  Landlock is not enforced"), is_supported, "{report}");
    assert_not_contains(&report, "confined by Landlock");
}

#[test]
fn missing_landlock_is_reported_without_fault() {
    let output = run_doctor_with_failing_call(libc::SYS_landlock_create_ruleset, Vec::new(), libc::ENOSYS);
    assert_contains(&output.assert_exit_code(0), "not available on this system: Landlock");
}
