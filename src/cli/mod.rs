//! The command line: one module for each command, and the modules that they share.

mod call;
mod command_line;
mod completions;
mod crawls;
mod doctor;
mod error;
mod geoip;
mod init;
mod install;
mod logging;
mod serve;
mod startup;
mod terminal;
mod tools;

use std::process::ExitCode;

use clap::Parser;
use tracing::info;

use crate::base::os_sandbox::raise_descriptor_limit;
use crate::config::Options;
use crate::content::{WORKER_COMMAND, run_worker};
use command_line::{Command, CommandLine};
use error::CliError;
use terminal::print_warning;

pub fn run() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == WORKER_COMMAND) {
        return run_worker().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let (command, options) = CommandLine::parse().into_parts();
    if let Err(error) = logging::init_logging() {
        print_warning(error);
    }
    info!(version = env!("CARGO_PKG_VERSION"), process_id = std::process::id(), "starting");
    raise_descriptor_limit();
    run_command(command, options).unwrap_or_else(|error| {
        print_warning(&error);
        error.get_exit_code()
    })
}

fn run_command(command: Option<Command>, options: Options) -> Result<ExitCode, CliError> {
    match command {
        None => serve::run(&options),
        Some(Command::Call(args)) => call::run(&args, &options),
        Some(Command::Tools(args)) => tools::run(&args, &options),
        Some(Command::Doctor) => doctor::run(&options),
        Some(Command::Install(args)) => install::install(args, options),
        Some(Command::Uninstall(args)) => install::uninstall(&args),
        Some(Command::Init) => init::run(&options),
        Some(Command::Crawls(command)) => crawls::run(command, &options),
        Some(Command::Geoip(geoip::Command::Update)) => geoip::update_databases(&options),
        Some(Command::Completions { shell }) => Ok(completions::run(shell)),
    }
}
