use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field_limits::{shorten_url, truncate_url, truncate_url_list};
use crate::base::phrase::{join_truncated, join_with_and, select_plural};
use crate::base::{Error, Result};
use crate::hints;
use crate::tool_api::{
    BatchTool, CompactDefinition, Context, NetworkAccess, NoAggregate, TextWriter, ToolMetadata, ToolOutput,
    join_summaries,
};
use crate::web::{Redirect, RequestError, Stage, Target, format_status, without_credentials};

pub struct CheckUrl;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// http or https URLs. A bare host such as example.com means https.
    urls: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Up,
    HttpError,
    Unreachable,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckUrlOutput {
    /// up for a final status below 400, http_error for any other, and unreachable if there was no final response.
    state: State,
    /// The HTTP status of the final response.
    status: Option<u16>,
    /// If unreachable: the stage at which the request failed.
    stage: Option<Stage>,
    /// If unreachable: why.
    cause: Option<String>,
    /// The URL of the final response, after redirects.
    final_url: Option<String>,
    /// Each URL that redirected, in order.
    redirects: Vec<Redirect>,
    /// The time until the final response or the failure, in milliseconds.
    elapsed_ms: u64,
    #[serde(skip)]
    display_url: String,
}

impl BatchTool for CheckUrl {
    const METADATA: ToolMetadata = ToolMetadata {
        name: "check_url",
        title: "Check websites",
        description: "Checks whether URLs respond, with a GET request whose body is not read. It returns the HTTP \
            status, redirects and elapsed time, or the stage and cause of a failure. If a local setting or \
            fault prevents the check, the status is reported as unknown, not as down.",
        related_tools: &[("get_page_content", "For what a page says, use get_page_content.")],
        compact: CompactDefinition {
            description: "Is a website up or down? Its HTTP status.",
            related_tools: &[("get_page_content", "For what it says, use get_page_content.")],
            arguments: &[("urls", "The URLs")],
        },
        network_access: NetworkAccess::Network,
    };
    const KEY: &str = "urls";
    const JOINS_SUMMARIES: bool = true;
    type Args = Args;
    type Item = CheckUrlOutput;
    type Aggregate = NoAggregate;

    fn list_inputs(args: &Args, _: &Context) -> Vec<String> {
        hints::split_url_lists(&args.urls)
    }

    fn format_input(input: &str) -> String {
        without_credentials(input)
    }

    /// Every error here is local, so the message holds nothing that could be quoted as a verdict on the site.
    fn describe_failure(input: &str, error: Error) -> Error {
        let url = shorten_url(input);
        error.with_context(|cause| format!("Cannot check {url}, so its status is unknown. {cause}"))
    }

    fn describe_unanswered(names: &str, _: bool) -> String {
        format!("I could not check {names}, whose status is unknown")
    }

    fn run_item(input: &str, _: &Args, cx: &Context) -> Result<CheckUrlOutput> {
        hints::reject_file_name(input, cx)?;
        let mut output = request_status(input, cx)
            .map_err(|error| error.with_context(|cause| format!("That is because {cause}.")))?;
        if let Some(url) = &mut output.final_url {
            truncate_url(url, cx);
        }
        truncate_url_list(output.redirects.iter_mut().map(|redirect| &mut redirect.url), cx);
        Ok(output)
    }

    fn format_summary(items: &[&CheckUrlOutput]) -> String {
        join_summaries(items).unwrap_or_else(|| {
            let verbs = [
                (State::Up, "is up", "are up"),
                (State::HttpError, "answered with an error", "answered with an error"),
                (State::Unreachable, "is unreachable", "are unreachable"),
            ];
            let groups = verbs.into_iter().filter_map(|(state, singular, plural)| {
                let urls: Vec<_> =
                    items.iter().filter(|item| item.state == state).map(|item| &item.display_url).collect();
                let names = if state == State::Up {
                    String::new()
                } else {
                    format!(" ({})", join_truncated(&urls, 4, urls.len()))
                };
                (!urls.is_empty())
                    .then(|| format!("{} {}{names}", urls.len(), select_plural(urls.len(), singular, plural)))
            });
            format!("Of the {} checked, {}.", items.len(), join_with_and(groups))
        })
    }
}

/// The error's message is a clause that follows "because".
fn request_status(input: &str, cx: &Context) -> Result<CheckUrlOutput> {
    let target = Target::parse(input)?;
    let start_time = Instant::now();
    let result = cx.services.web.get(&target, &cx.deadline);
    let elapsed_ms = start_time.elapsed().as_millis() as u64;
    let display_url = shorten_url(target.url.as_str()).into();
    match result {
        Ok(response) => Ok(CheckUrlOutput {
            state: if response.status < 400 { State::Up } else { State::HttpError },
            status: Some(response.status),
            stage: None,
            cause: None,
            final_url: Some(response.url.into()),
            redirects: response.redirects,
            elapsed_ms,
            display_url,
        }),
        Err(RequestError::Remote { source, redirects }) => Ok(CheckUrlOutput {
            state: State::Unreachable,
            status: None,
            stage: Some(source.stage()),
            cause: Some(source.to_string()),
            final_url: None,
            redirects,
            elapsed_ms,
            display_url,
        }),
        Err(error) => Err(error.into()),
    }
}

impl ToolOutput for CheckUrlOutput {
    fn format_summary(&self) -> String {
        let url = &self.display_url;
        let Some(status) = self.status else {
            let via = if self.redirects.is_empty() { "" } else { " after a redirect" };
            return format!("{url} is unreachable{via}: {}.", self.cause.as_deref().unwrap_or_default());
        };
        let response = match &self.final_url {
            Some(final_url) if !self.redirects.is_empty() => {
                format!("{}, after redirecting to {}", format_status(status), shorten_url(final_url))
            }
            _ => format_status(status),
        };
        match status {
            ..400 => format!("{url} is up: it answered with {response}."),
            401 | 403 | 429 => format!("The server of {url} answered and refused us, with {response}."),
            400..500 => format!("The server of {url} answered with the error {response}."),
            _ => format!("{url} is failing: its server answered with the error {response}."),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        for redirect in &self.redirects {
            text.write_line(format!("  {} redirected with {}", shorten_url(&redirect.url), redirect.status));
        }
        text.write_line(format!("  The check took {} ms.", self.elapsed_ms));
    }
}
