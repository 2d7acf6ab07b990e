//! `lookout doctor`: one module for each group of checks.

mod clients;
mod configuration;
mod confinement;
mod data;
mod probe;
mod report;

use std::process::ExitCode;

use super::error::{CliError, EXIT_USAGE};
use super::install::Entry;
use super::startup::confine_server;
use crate::config::{Config, Options};
use crate::tools::{Group, ToolDispatcher};
use report::Report;

pub fn run(options: &Options) -> Result<ExitCode, CliError> {
    let mut report = Report::default();
    let dispatcher = match Config::load(options).and_then(ToolDispatcher::new) {
        Ok(dispatcher) => dispatcher,
        Err(error) => {
            report.add_fault_with_remedy("configuration", error, "Correct that, and run this again.");
            return Ok(ExitCode::from(EXIT_USAGE));
        }
    };
    let config = &dispatcher.services.config;
    configuration::check_configuration(&dispatcher, &mut report);
    if dispatcher.is_group_enabled(Group::Geoip) {
        data::check_databases(&dispatcher.services.geoip, &mut report);
    }
    if dispatcher.is_group_enabled(Group::Webcrawler) {
        data::check_crawl_store(config, &mut report);
    }
    clients::check_clients(&mut report);
    probe::check_server(&Entry::from_options(options, config.file.as_deref())?, &mut report);
    // This confines the doctor itself, so the checks that write come before it. The worker inherits the restriction,
    // as it does from the server.
    confinement::report_write_restriction(confine_server(config)?, &mut report);
    confinement::check_worker(config, &mut report);
    Ok(report.finish())
}
