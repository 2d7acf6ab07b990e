//! `lookout init`

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use super::error::CliError;
use super::terminal::print_line;
use crate::config::{DEFAULT_CONFIG, Options, create_private_directory, get_default_config_file, resolve_option_path};

pub fn run(options: &Options) -> Result<ExitCode, CliError> {
    let requested_path = options.config.as_deref().and_then(resolve_option_path);
    let path = requested_path.or_else(get_default_config_file).ok_or(CliError::PathRequired { option: "--config" })?;
    match write_defaults(&path) {
        Ok(()) => print_line(format!("Wrote {}. Set roots in it to serve the file tools.", path.display())),
        Err(_) if path.is_file() => return Err(CliError::FileExists { path }),
        Err(source) => return Err(CliError::Create { path, source }),
    }
    Ok(ExitCode::SUCCESS)
}

#[expect(clippy::disallowed_methods, reason = "the user requested this file")]
fn write_defaults(path: &Path) -> io::Result<()> {
    if let Some(directory) = path.parent() {
        create_private_directory(directory)?;
    }
    std::fs::File::create_new(path)?.write_all(DEFAULT_CONFIG.as_bytes())
}
