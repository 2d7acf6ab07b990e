//! Checks the configuration file and the paths that it names.

use std::path::Path;

use super::report::Report;
use crate::base::Deadline;
use crate::base::phrase::format_count;
use crate::config::get_default_config_file;
use crate::tool_api::Services;
use crate::tools::ToolDispatcher;
use crate::web::load_ca_certificates;

pub fn check_configuration(dispatcher: &ToolDispatcher, report: &mut Report) {
    let services = &dispatcher.services;
    match &services.config.file {
        Some(path) => report.add_success("configuration", path.display()),
        None => {
            let path = get_default_config_file().unwrap_or_default();
            let detail = format!("the built-in defaults; `lookout init` writes them to {}", path.display());
            report.add_success("configuration", detail);
        }
    }
    report.add_success("tools", format!("{}: {}", services.enabled_tools.len(), services.enabled_tools.join(", ")));
    check_roots(services, report);
    if let Some(path) = &services.config.web.ca_file {
        check_ca_file(path, report);
    }
}

fn check_roots(Services { config, sandbox, .. }: &Services, report: &mut Report) {
    const REMEDY: &str = "Create it, make it readable, or remove it from the roots.";
    if config.filesystem.roots.is_empty() {
        report.add_success("root", "none here, so file tools are served only where a client's entry names a directory");
    }
    let (_, errors) = sandbox.resolve_roots(&Deadline::unbounded(Default::default()));
    if errors.is_empty() {
        for root in sandbox.roots() {
            report.add_success("root", root.display());
        }
    }
    for warning in &sandbox.warnings {
        report.add_fault_with_remedy("root", warning, REMEDY);
    }
    for error in errors {
        report.add_fault_with_remedy("root", error, REMEDY);
    }
}

fn check_ca_file(path: &Path, report: &mut Report) {
    let display_path = path.display();
    match load_ca_certificates(path) {
        Ok(certificates) => {
            report
                .add_success("ca_file", format!("{display_path}: {}", format_count(certificates.len(), "certificate")));
        }
        Err(_) => {
            let detail = format!("{display_path} is missing or holds no PEM certificate");
            report.add_fault_with_remedy("ca_file", detail, "Correct ca_file in tools.toml.");
        }
    }
}
