//! The trait of a tool that takes several inputs and answers each by itself.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::context::Context;
use super::text_writer::TextWriter;
use super::tool::{ToolMetadata, ToolOutput};
use crate::base::{Error, Result};

/// The most items whose summaries [`join_summaries`] joins.
pub(super) const MAX_JOINED_SUMMARIES: usize = 5;

pub trait BatchTool: 'static {
    const METADATA: ToolMetadata;
    /// The name of the list argument.
    const KEY: &'static str;
    /// Whether [`Self::format_summary`] uses [`join_summaries`], so that the text block need not repeat them.
    const JOINS_SUMMARIES: bool = false;
    type Args: DeserializeOwned + JsonSchema + Send + Sync;
    type Item: ToolOutput;
    /// Fields about the items together; [`NoAggregate`] if there are none.
    type Aggregate: Serialize + JsonSchema + Default + Send;

    /// The inputs, in order.
    fn list_inputs(args: &Self::Args, cx: &Context) -> Vec<String>;

    /// Called once with the distinct inputs, before any is run.
    fn prepare(_inputs: &[String], _args: &mut Self::Args) {}

    fn run_item(input: &str, args: &Self::Args, cx: &Context) -> Result<Self::Item>;

    /// The summary of two or more items.
    fn format_summary(items: &[&Self::Item]) -> String;

    fn build_aggregate(_items: &[&Self::Item]) -> Self::Aggregate {
        Self::Aggregate::default()
    }

    fn write_aggregate(_aggregate: &Self::Aggregate, _text: &mut TextWriter) {}

    /// The input as a result may show it.
    fn format_input(input: &str) -> String {
        input.into()
    }

    /// Rewords any failure of an item, a timeout included.
    fn describe_failure(_input: &str, error: Error) -> Error {
        error
    }

    /// A sentence to add if there were two or more inputs and none of them exists.
    fn suggest_for_missing(_inputs: &[String], _cx: &Context) -> Option<String> {
        None
    }

    /// A clause that says that the items called `names` failed.
    fn describe_unanswered(names: &str, are_absent: bool) -> String {
        format!("I could not {} {names}", if are_absent { "find" } else { "answer for" })
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct NoAggregate {}

/// The distinct summaries of the items in a row, if they are few enough to make one summary.
pub fn join_summaries(items: &[&impl ToolOutput]) -> Option<String> {
    if items.len() > MAX_JOINED_SUMMARIES {
        return None;
    }
    let mut seen = HashSet::new();
    let summaries = items.iter().map(|item| item.format_summary()).filter(|summary| seen.insert(summary.clone()));
    Some(summaries.collect::<Vec<_>>().join(" "))
}
