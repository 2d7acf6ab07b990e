//! One call of a tool, from its raw arguments to its result.

use super::arguments::{deserialize_arguments, normalize_arguments};
use super::context::{Context, Object};
use super::result::{ToolResult, build_result};
use super::tool::Tool;
use crate::base::Result;

pub fn invoke_tool<T: Tool>(raw_arguments: Object, input_schema: &Object, mut cx: Context) -> Result<ToolResult> {
    let (arguments, ignored_arguments) = normalize_arguments(raw_arguments, input_schema, &cx)?;
    let args = deserialize_arguments(&arguments)?;
    (cx.arguments, cx.ignored_arguments) = (arguments.into(), ignored_arguments);
    let output = T::run(args, &cx)?;
    build_result(T::METADATA.name, output, &cx)
}
