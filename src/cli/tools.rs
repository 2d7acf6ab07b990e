//! `lookout tools`

use std::process::ExitCode;

use serde::Serialize;

use super::error::CliError;
use super::startup::{create_dispatcher, warn_if_root_missing};
use super::terminal::{print_json, print_line};
use crate::base::phrase::format_count;
use crate::config::{Config, Options};
use crate::server::convert_definition;
use crate::tools::ToolDefinition;

#[derive(clap::Args)]
pub struct Args {
    /// Print each tool's complete definition
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct JsonRow<Definition> {
    #[serde(flatten)]
    definition: Definition,
    group: &'static str,
    bytes: usize,
}

pub fn run(args: &Args, options: &Options) -> Result<ExitCode, CliError> {
    let dispatcher = create_dispatcher(Config::load(options)?)?;
    warn_if_root_missing(&dispatcher, "lookout tools --root .");
    let definitions = dispatcher.list_definitions();
    if args.json {
        print_json(&definitions.into_iter().map(build_json_row).collect::<Vec<_>>());
    } else {
        print_table(&definitions);
    }
    Ok(ExitCode::SUCCESS)
}

fn build_json_row(tool: ToolDefinition) -> impl Serialize {
    JsonRow { group: tool.group.name(), bytes: tool.prompt_bytes(), definition: convert_definition(tool) }
}

fn print_table(definitions: &[ToolDefinition]) {
    for tool @ ToolDefinition { name, group, title, .. } in definitions {
        print_line(format!("{name:<18} {:<11} {:>4} bytes  {title}", group.name(), tool.prompt_bytes()));
    }
    let tool_count = format_count(definitions.len(), "tool");
    let total_bytes: usize = definitions.iter().map(ToolDefinition::prompt_bytes).sum();
    print_line(format!("{tool_count}, {total_bytes} bytes of names, descriptions and input schemas."));
}
