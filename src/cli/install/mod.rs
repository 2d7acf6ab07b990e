//! `lookout install CLIENT [ROOT]...` and `lookout uninstall CLIENT`

mod clients;
mod entry;
mod file;
mod format;
mod json_file;
mod toml_file;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use clients::{CLIENTS, Client};
pub use entry::Entry;

use super::error::{CliError, ClientFileError};
use super::terminal::{print_line, print_warning};
use crate::base::phrase::{format_count, join_with_and};
use crate::config::{Config, Options, resolve_option_path};
use crate::tools::ToolDispatcher;
use file::ClientFile;

#[derive(clap::Args)]
pub struct InstallArgs {
    #[arg(value_parser = build_client_parser(), ignore_case = true)]
    client: &'static Client,
    /// Directories that may be read. With none, cursor, vscode and claude-code use the current one and its project file
    #[arg(value_name = "ROOT")]
    directories: Vec<PathBuf>,
    /// Show the entry and change nothing
    #[arg(long)]
    print: bool,
}

#[derive(clap::Args)]
pub struct UninstallArgs {
    #[arg(value_parser = build_client_parser(), ignore_case = true)]
    client: &'static Client,
}

fn build_client_parser() -> impl TypedValueParser<Value = &'static Client> {
    let find_client = |name: String| {
        CLIENTS.iter().find(|client| client.name.eq_ignore_ascii_case(&name)).expect("clap has checked the name")
    };
    PossibleValuesParser::new(CLIENTS.iter().map(|client| client.name)).map(find_client)
}

pub fn install(
    InstallArgs { client, directories, print }: InstallArgs,
    mut options: Options,
) -> Result<ExitCode, CliError> {
    options.root.extend(directories);
    // The client will not pass this variable to the server, so the entry needs it as an option.
    if options.config.is_none() {
        options.config = std::env::var_os("LOOKOUT_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from);
    }
    let mut path = client.get_user_file().or_else(|| client.get_project_file());
    if options.root.is_empty()
        && let Some(project_file) = client.get_project_file()
    {
        path = Some(project_file);
        options.root.push(".".into());
    }
    let dispatcher = validate_options(client, &options)?;
    let entry = Entry::from_options(&options, dispatcher.services.config.file.as_deref())?;
    if print {
        print_line(client.format.set_entry("", &entry).expect("an empty file accepts an entry").trim_end());
        return Ok(ExitCode::SUCCESS);
    }

    let path = path.ok_or(CliError::ClientFileUnknown { client_title: client.title })?;
    let is_changed = edit_file(&path, |text| match client.format.find_entry(text)? {
        Some(existing_entry) if existing_entry == entry => Ok(None),
        _ => client.format.set_entry(text, &entry).map(Some),
    })?;
    if is_changed {
        let scope = describe_scope(&dispatcher);
        print_line(format!(
            "Added lookout to {}, serving {scope}. Restart {} to use it.",
            path.display(),
            client.title
        ));
    } else {
        print_line(format!("{} has this entry already.", path.display()));
    }
    Ok(ExitCode::SUCCESS)
}

/// Removes one entry, the project's before the user's, as `install` adds one.
pub fn uninstall(UninstallArgs { client }: &UninstallArgs) -> Result<ExitCode, CliError> {
    let paths = client.list_files();
    for (index, path) in paths.iter().enumerate() {
        if !edit_file(path, |text| client.format.remove_entry(text))? {
            continue;
        }
        print_line(format!("Removed lookout from {}.", path.display()));
        for other_path in &paths[index + 1..] {
            if let Ok(Some(_)) = read_entry(client, other_path) {
                print_warning(format!("{} has an entry too; run this again to remove it", other_path.display()));
            }
        }
        return Ok(ExitCode::SUCCESS);
    }
    print_line(format!("There is no lookout entry in {}.", join_with_and(paths.iter().map(|path| path.display()))));
    Ok(ExitCode::SUCCESS)
}

pub fn read_entry(client: &Client, path: &Path) -> Result<Option<Entry>, ClientFileError> {
    client.format.find_entry(ClientFile::read(path)?.text())
}

/// Checks that a server started with `options` would work, and returns its dispatcher.
fn validate_options(client: &Client, options: &Options) -> Result<ToolDispatcher, CliError> {
    let dispatcher = ToolDispatcher::new(Config::load(options)?)?;
    for path in options.root.iter().filter_map(|path| resolve_option_path(path)) {
        if !path.is_dir() {
            return Err(CliError::RootNotDirectory { path });
        }
    }
    for path in options.geoip_db.iter().filter_map(|path| resolve_option_path(path)) {
        if !path.exists() {
            return Err(CliError::DatabaseNotFound { path });
        }
    }
    if dispatcher.lacks_root {
        return Err(CliError::RootRequired { client_name: client.name, client_title: client.title });
    }
    Ok(dispatcher)
}

/// For example, "8 tools for /home/me/Documents".
fn describe_scope(dispatcher: &ToolDispatcher) -> String {
    let tool_count = format_count(dispatcher.services.enabled_tools.len(), "tool");
    let roots = dispatcher.services.sandbox.roots();
    if roots.is_empty() {
        return tool_count;
    }
    format!("{tool_count} for {}", join_with_and(roots.iter().map(|root| root.display())))
}

/// Replaces the file with the text that `edit` returns, if any. Returns whether it did.
fn edit_file(
    path: &Path,
    edit: impl FnOnce(&str) -> Result<Option<String>, ClientFileError>,
) -> Result<bool, CliError> {
    let add_path = |source| CliError::ClientFile { path: path.into(), source };
    let file = ClientFile::read(path).map_err(add_path)?;
    let Some(edited_text) = edit(file.text()).map_err(add_path)? else { return Ok(false) };
    let backup_path = file.replace_text(&edited_text).map_err(|error| add_path(ClientFileError::Write(error)))?;
    if let Some(backup_path) = backup_path {
        print_line(format!("The old file is kept as {}.", backup_path.display()));
    }
    Ok(true)
}
