//! `lookout call TOOL [KEY=VALUE]...`

use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::error::{CliError, EXIT_PARTIAL};
use super::startup::{confine_server, create_dispatcher, warn_if_root_missing};
use super::terminal::{print_json, print_line};
use crate::base::Deadline;
use crate::config::{Config, Options};
use crate::tool_api::{NetworkAccess, Object, ToolResult};
use crate::tools::ToolDispatcher;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// A name from `lookout tools`
    tool: String,
    /// The tool's arguments. A repeated key makes a list
    #[arg(value_name = "KEY=VALUE")]
    arguments: Vec<String>,
    /// Print the structured result instead of the text
    #[arg(long)]
    json: bool,
}

/// With no root configured, the working directory is the root.
pub fn run(args: &Args, options: &Options) -> Result<ExitCode, CliError> {
    let mut config = Config::load(options)?;
    if config.filesystem.roots.is_empty() {
        config.filesystem.roots.extend(std::env::current_dir());
    }
    confine_server(&config)?;
    let dispatcher = create_dispatcher(config)?;

    let result = call_tool(&dispatcher, args);
    match &result {
        Ok(result) if args.json => print_json(&result.structured),
        Ok(result) => print_line(&result.text),
        Err(CliError::Tool(error)) if args.json => {
            print_json(&json!({"error": {"code": error.code, "message": error.message}}));
        }
        Err(CliError::UnknownTool { .. }) => warn_if_root_missing(&dispatcher, "lookout call --root . list_dir"),
        Err(_) => {}
    }
    Ok(if result?.partial { ExitCode::from(EXIT_PARTIAL) } else { ExitCode::SUCCESS })
}

fn call_tool(dispatcher: &ToolDispatcher, args: &Args) -> Result<ToolResult, CliError> {
    let tool = dispatcher.find_tool(&args.tool).map_err(|message| CliError::UnknownTool { message })?;
    let arguments = parse_arguments(&args.arguments)?;

    // A crawl would end with this process, so the call waits for it with no timeout.
    let is_background = tool.registered.metadata.network_access == NetworkAccess::Background;
    let cancellation = CancellationToken::new();
    let deadline = if is_background {
        Deadline::unbounded(cancellation.clone())
    } else {
        Deadline::new(dispatcher.services.config.limits.call_timeout, cancellation.clone())
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(CliError::Startup)?;
    let result = runtime.block_on(async {
        tokio::select! {
            result = dispatcher.call(tool, arguments, &deadline) => result,
            never = show_progress(&deadline, &cancellation), if is_background => never,
        }
    });
    runtime.shutdown_background();
    Ok(result?)
}

fn parse_arguments(pairs: &[String]) -> Result<Object, CliError> {
    let mut arguments = Object::new();
    for pair in pairs {
        let (key, value) = match pair.split_once('=') {
            // A bare URL or path can contain `=` too.
            Some((key, value)) if !key.is_empty() && !key.contains(['/', ':']) => (key, value),
            _ => return Err(CliError::InvalidToolArgument { argument: pair.clone() }),
        };
        match arguments.get_mut(key) {
            None => drop(arguments.insert(key.into(), value.into())),
            Some(Value::Array(values)) => values.push(value.into()),
            Some(first_value) => *first_value = json!([first_value, value]),
        }
    }
    Ok(arguments)
}

/// Shows a progress bar on a terminal, and turns Ctrl-C into a cancellation, so that the partial result is printed.
async fn show_progress(deadline: &Deadline, cancellation: &CancellationToken) -> ! {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {elapsed}").expect("a valid template");
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
    loop {
        tokio::select! {
            _ = &mut interrupt, if !cancellation.is_cancelled() => cancellation.cancel(),
            () = tokio::time::sleep(PROGRESS_INTERVAL) => {}
        }
        let (completed, total) = deadline.progress();
        bar.set_length(total.unwrap_or(completed));
        bar.set_position(completed);
    }
}
