//! The traits that a tool and its output implement.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::context::Context;
use super::text_writer::TextWriter;
use super::truncation::Truncatable;
use crate::base::Result;

#[derive(Clone, Copy)]
pub struct ToolMetadata {
    pub name: &'static str,
    pub title: &'static str,
    /// What the tool does and returns.
    pub description: &'static str,
    /// Pairs of another tool and a sentence on when it is better, added to the description if that tool is enabled.
    pub related_tools: &'static [(&'static str, &'static str)],
    pub compact: CompactDefinition,
    pub network_access: NetworkAccess,
}

/// What is listed under `arguments = "main"`. The wording is tuned for small models, so measure any change with one.
#[derive(Clone, Copy)]
pub struct CompactDefinition {
    pub description: &'static str,
    pub related_tools: &'static [(&'static str, &'static str)],
    /// Pairs of a name and a description. Other arguments are not listed.
    pub arguments: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum NetworkAccess {
    Local,
    /// Queries DNS, but only if a tool that reaches the network is enabled too.
    Names,
    Network,
    /// Keeps using the network after the call ends. `lookout call` waits for it.
    Background,
}

pub trait Tool: 'static {
    const METADATA: ToolMetadata;
    /// Field comments become the argument descriptions. A non-zero type marks a limit, for which 0 means unset.
    type Args: DeserializeOwned + JsonSchema;
    type Output: ToolOutput;

    fn run(args: Self::Args, cx: &Context) -> Result<Self::Output>;
}

/// Its serialized fields follow `summary` and `partial` in the structured result, and their comments describe them.
pub trait ToolOutput: Serialize + JsonSchema + Send + 'static {
    /// One or two sentences that answer the question by themselves.
    fn format_summary(&self) -> String;

    /// Writes the rest of the text block.
    fn write_details(&self, _text: &mut TextWriter) {}

    /// The parts that may be shortened to fit `result_bytes`.
    fn get_truncatable_parts(&mut self) -> Vec<&mut dyn Truncatable> {
        Vec::new()
    }

    /// How to continue, if there is more to show.
    fn get_continuation(&self) -> Option<Continuation> {
        None
    }
}

/// Arguments to set, or with `Null` to remove, for the call that continues.
pub type Continuation = Vec<(&'static str, Value)>;

pub fn continue_with(key: &'static str, value: impl Into<Value>) -> Option<Continuation> {
    Some(vec![(key, value.into())])
}
