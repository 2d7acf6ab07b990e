//! Makes a [`Tool`] of a [`BatchTool`]: each distinct input is run once, and every one is accounted for.

use std::borrow::Cow;
use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::batch_runner::{ItemOutcome, run_items};
use super::batch_tool::{BatchTool, MAX_JOINED_SUMMARIES};
use super::context::{Context, Diagnostics, Object};
use super::result::build_next_arguments;
use super::text_writer::TextWriter;
use super::tool::{Continuation, Tool, ToolMetadata, ToolOutput};
use super::truncation::Truncatable;
use crate::base::phrase::{format_count, join_truncated, truncate_bytes, truncate_chars};
use crate::base::{Error, ErrorCode, Result};

/// How many failures a summary explains. An error explains up to ten.
const MAX_NAMED_FAILURES: usize = 3;

pub struct Batched<B>(PhantomData<B>);

pub struct BatchOutput<B: BatchTool> {
    /// Each with its input.
    results: Vec<(String, B::Item)>,
    failures: Vec<FailedItem>,
    aggregate: B::Aggregate,
    arguments: Arc<Object>,
    result_bytes: usize,
}

#[derive(Serialize, JsonSchema)]
struct FailedItem {
    /// The item as it was sent.
    input: String,
    /// The error code.
    code: ErrorCode,
    /// What failed, and why.
    message: String,
}

impl<B: BatchTool> Tool for Batched<B> {
    const METADATA: ToolMetadata = B::METADATA;
    type Args = B::Args;
    type Output = BatchOutput<B>;

    fn run(mut args: B::Args, cx: &Context) -> Result<BatchOutput<B>> {
        let inputs = list_distinct_inputs::<B>(&args, cx)?;
        B::prepare(&inputs, &mut args);
        let outcomes = run_items::<B>(&inputs, args, cx);
        let (mut output, diagnostics) = BatchOutput::<B>::from_outcomes(&inputs, outcomes, cx);
        if output.results.is_empty() {
            return Err(output.into_error(&inputs, cx));
        }
        if !output.failures.is_empty() {
            let causes = describe_failures(&output.failures, MAX_NAMED_FAILURES);
            cx.add_omission(format!("no answer for {} of {}. {causes}", output.failures.len(), inputs.len()));
        }
        diagnostics.into_iter().for_each(|item_diagnostics| cx.merge_diagnostics(item_diagnostics));
        output.aggregate = B::build_aggregate(&output.items());
        Ok(output)
    }
}

fn list_distinct_inputs<B: BatchTool>(args: &B::Args, cx: &Context) -> Result<Vec<String>> {
    let mut inputs = B::list_inputs(args, cx);
    let (input_count, max_count) = (inputs.len(), cx.limits().batch_items);
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(input.clone()));
    let key = B::KEY;
    if inputs.is_empty() {
        return Err(
            ErrorCode::InvalidArgument.error(format!("The argument {key} has no items. Send 1 to {max_count}."))
        );
    }
    if inputs.len() > max_count {
        let message =
            format!("The argument {key} has more than {max_count} items. Send at most {max_count} in each call.");
        return Err(ErrorCode::TooLarge.error(message));
    }
    if input_count > inputs.len() {
        cx.add_note(format!("Left out {} in {}.", format_count(input_count - inputs.len(), "duplicate"), B::KEY));
    }
    Ok(inputs)
}

fn describe_failures(failures: &[FailedItem], max_explained: usize) -> String {
    let (explained, others) = failures.split_at(max_explained.min(failures.len()));
    let mut sentences: Vec<String> = explained.iter().map(|item| item.message.clone()).collect();
    if !others.is_empty() {
        sentences.push(format!("There is no answer for {} either.", join_inputs(others, 10)));
    }
    sentences.join(" ")
}

fn join_inputs(failures: &[FailedItem], max_count: usize) -> String {
    join_truncated(failures.iter().map(|item| truncate_chars(&item.input, 100)), max_count, failures.len())
}

impl<B: BatchTool> BatchOutput<B> {
    /// Also returns the diagnostics of the items that succeeded.
    fn from_outcomes(inputs: &[String], outcomes: Vec<ItemOutcome<B>>, cx: &Context) -> (Self, Vec<Diagnostics>) {
        let (results, failures, aggregate) = Default::default();
        let (arguments, result_bytes) = (cx.arguments.clone(), cx.limits().result_bytes);
        let mut output = Self { results, failures, aggregate, arguments, result_bytes };
        let (mut diagnostics, mut image_bytes) = (Vec::new(), 0);
        for (input, outcome) in inputs.iter().zip(outcomes) {
            let input = B::format_input(input);
            let images = outcome.iter().flat_map(|(_, item_diagnostics)| &item_diagnostics.images);
            let new_image_bytes = image_bytes + images.map(|image| image.bytes.len()).sum::<usize>();
            match outcome {
                Ok(_) if new_image_bytes > cx.limits().image_bytes => {
                    let message =
                        format!("The image {input} exceeds the remaining image_bytes of this call. Request it alone.");
                    output.add_failure(&input, ErrorCode::TooLarge.error(message), cx);
                }
                Ok((item, item_diagnostics)) => {
                    output.results.push((input, item));
                    diagnostics.push(item_diagnostics);
                    image_bytes = new_image_bytes;
                }
                Err(error) => output.add_failure(&input, error, cx),
            }
        }
        (output, diagnostics)
    }

    fn add_failure(&mut self, input: &str, error: Error, cx: &Context) {
        error.log("item failed");
        let Error { code, message, .. } = cx.services.apply_hints(B::describe_failure(input, error), B::METADATA.name);
        self.failures.push(FailedItem { input: self.truncate_input(input).into(), code, message });
    }

    /// The error of a call in which every item failed. It has the first item's code.
    fn into_error(self, inputs: &[String], cx: &Context) -> Error {
        let mut message = describe_failures(&self.failures, 10);
        if inputs.len() > 1
            && self.all_failed_with(ErrorCode::NotFound)
            && let Some(suggestion) = B::suggest_for_missing(inputs, cx)
        {
            message += &format!(" {suggestion}");
        }
        // A refusal ends with a setting. If small models read that last, they say that they have no tools.
        if self.all_failed_with(ErrorCode::Blocked) {
            message += &format!(" In one sentence: {}.", self.describe_unanswered());
        }
        self.failures[0].code.error(message)
    }

    fn all_failed_with(&self, code: ErrorCode) -> bool {
        self.failures.iter().all(|item| item.code == code)
    }

    fn items(&self) -> Vec<&B::Item> {
        self.results.iter().map(|(_, item)| item).collect()
    }

    /// The echo of an input takes at most an eighth of `result_bytes`.
    fn truncate_input<'a>(&self, input: &'a str) -> Cow<'a, str> {
        truncate_bytes(input, (self.result_bytes / 8).max(200))
    }

    fn describe_unanswered(&self) -> String {
        B::describe_unanswered(&join_inputs(&self.failures, 3), self.all_failed_with(ErrorCode::NotFound))
    }

    fn get_item_continuation((input, item): &(String, B::Item)) -> Option<Continuation> {
        Some([vec![(B::KEY, [input.as_str()].into())], item.get_continuation()?].concat())
    }

    fn build_item_next(&self, result: &(String, B::Item)) -> Option<Object> {
        build_next_arguments(&self.arguments, Self::get_item_continuation(result)?, self.result_bytes)
    }

    fn write_item(&self, item: &B::Item, text: &mut TextWriter) {
        let mut details = TextWriter::default();
        item.write_details(&mut details);
        let is_in_summary = B::JOINS_SUMMARIES && self.results.len() <= MAX_JOINED_SUMMARIES;
        if self.results.len() > 1 && !(is_in_summary && details.into_string().is_empty()) {
            text.write_item(item.format_summary());
        }
        item.write_details(text);
    }
}

impl<B: BatchTool> ToolOutput for BatchOutput<B> {
    fn format_summary(&self) -> String {
        match self.items().as_slice() {
            [item] => item.format_summary(),
            items => B::format_summary(items),
        }
    }

    fn write_details(&self, text: &mut TextWriter) {
        // The first continuation is the `next` of the whole result.
        let mut has_earlier_continuation = false;
        for result @ (_, item) in &self.results {
            self.write_item(item, text);
            if has_earlier_continuation && let Some(next) = self.build_item_next(result) {
                text.write_line(format!("Continues with {}", serde_json::Value::from(next)));
            }
            has_earlier_continuation |= item.get_continuation().is_some();
        }
        for item in self.failures.iter().skip(MAX_NAMED_FAILURES) {
            text.write_item(&item.message);
        }
        B::write_aggregate(&self.aggregate, text);
        // Small models drop the failure unless they read it last, in one sentence with the answer.
        if !self.failures.is_empty() {
            let (failure, summary) = (self.describe_unanswered(), self.format_summary());
            text.write_line(format!("In one sentence: {failure}, but for the rest: {summary}"));
        }
    }

    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        self.results.iter_mut().flat_map(|(_, item)| item.get_truncatable_parts()).collect()
    }

    fn get_continuation(&self) -> Option<Continuation> {
        self.results.iter().find_map(Self::get_item_continuation)
    }
}

#[derive(Serialize, JsonSchema)]
struct BatchFields<'a, Item, Aggregate> {
    /// The number of distinct items.
    requested: usize,
    /// The number of items in `results`.
    completed: usize,
    #[serde(flatten)]
    aggregate: &'a Aggregate,
    /// The items that succeeded, in request order.
    results: Vec<ItemFields<'a, Item>>,
    /// The items that failed.
    missing: &'a [FailedItem],
}

#[derive(Serialize, JsonSchema)]
struct ItemFields<'a, Item> {
    /// The item as it was sent.
    input: Cow<'a, str>,
    #[serde(flatten)]
    item: &'a Item,
    /// The arguments of the call that continues this item.
    next: Option<Object>,
}

impl<B: BatchTool> Serialize for BatchOutput<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let results = self.results.iter().map(|result @ (input, item)| ItemFields {
            input: self.truncate_input(input),
            item,
            next: self.build_item_next(result),
        });
        let fields = BatchFields {
            requested: self.results.len() + self.failures.len(),
            completed: self.results.len(),
            aggregate: &self.aggregate,
            results: results.collect(),
            missing: &self.failures,
        };
        fields.serialize(serializer)
    }
}

impl<B: BatchTool> JsonSchema for BatchOutput<B> {
    fn schema_name() -> Cow<'static, str> {
        B::METADATA.name.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BatchFields::<B::Item, B::Aggregate>::json_schema(generator)
    }
}
