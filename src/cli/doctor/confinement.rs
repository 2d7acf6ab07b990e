//! Reports which restrictions the kernel enforces on the server and on the parser worker.
//!
//! A mechanism that the system does not have is not a fault, since the user cannot correct that.

use super::report::Report;
use crate::base::Deadline;
use crate::base::os_sandbox::Enforcement;
use crate::base::phrase::join_with_and;
use crate::config::Config;
use crate::content::check_worker_confinement;

const WORKER_TOPIC: &str = "parser worker";

pub fn report_write_restriction(is_enforced: bool, report: &mut Report) {
    let detail = if is_enforced {
        "active: the kernel forbids the server to write outside the data directory"
    } else {
        "not active: this system does not have it, or refused it"
    };
    report.add_success("Landlock", detail);
}

pub fn check_worker(config: &Config, report: &mut Report) {
    let deadline = Deadline::new(config.limits.call_timeout, Default::default());
    let restrictions = match check_worker_confinement(&deadline) {
        Ok(restrictions) => restrictions,
        Err(error) => {
            let remedy = "Documents and large images need the worker. Allow this executable to start itself.";
            return report.add_fault_with_remedy(WORKER_TOPIC, error, remedy);
        }
    };
    let (mut enforced, mut unsupported) = (Vec::new(), Vec::new());
    for (restriction, enforcement) in restrictions {
        match enforcement {
            Enforcement::Full => enforced.push(restriction.to_string()),
            Enforcement::Partial => enforced.push(format!("{restriction} (the rights that this kernel supports)")),
            Enforcement::Unsupported => unsupported.push(restriction),
            Enforcement::Failed { cause } => report.add_fault_with_remedy(
                WORKER_TOPIC,
                format!("{restriction} is not enforced: {cause}"),
                "Documents are parsed without it. Allow it in the container or sandbox that Lookout runs in.",
            ),
        }
    }
    if !enforced.is_empty() {
        report.add_success(WORKER_TOPIC, format!("confined by {}", join_with_and(enforced)));
    }
    if !unsupported.is_empty() {
        report.add_success(WORKER_TOPIC, format!("not available on this system: {}", join_with_and(unsupported)));
    }
}
