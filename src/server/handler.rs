//! `tools/list` and `tools/call`, and the handshake.

use std::time::Duration;

use base64::Engine;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InitializeRequestParams,
    InitializeResult, ListToolsResult, MetaObject, PaginatedRequestParams, ProgressNotificationParam,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::instructions::build_instructions;
use crate::base::{Deadline, Result};
use crate::tool_api::{Object, ToolResult};
use crate::tools::{ToolDefinition, ToolDispatcher};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub struct Handler {
    dispatcher: ToolDispatcher,
    instructions: String,
}

impl Handler {
    pub fn new(dispatcher: ToolDispatcher) -> Self {
        Self { instructions: build_instructions(&dispatcher), dispatcher }
    }
}

pub fn convert_definition(tool: ToolDefinition) -> Tool {
    let annotations =
        ToolAnnotations::with_title(tool.title).read_only(true).destructive(false).open_world(tool.is_open_world);
    let mut definition =
        Tool::new(tool.name, tool.description, tool.input_schema).with_title(tool.title).with_annotations(annotations);
    definition.output_schema = Some(tool.output_schema.into());
    definition
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(get_server_info())
            .with_instructions(&self.instructions)
    }

    /// rmcp's default would store the requested revision instead of the negotiated one.
    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        let result = self.negotiate_initialize(&request)?;
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        Ok(result)
    }

    async fn list_tools(
        &self,
        params: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let cursor = params.and_then(|params| params.cursor).unwrap_or_default();
        if !cursor.is_empty() {
            return Err(ErrorData::invalid_params("The list of tools has one page, so no cursor is valid.", None));
        }
        let mut result = ListToolsResult::with_all_items(
            self.dispatcher.list_definitions().into_iter().map(convert_definition).collect(),
        );
        add_server_info(&mut result.meta, &context);
        Ok(result)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool =
            self.dispatcher.find_tool(&request.name).map_err(|message| ErrorData::invalid_params(message, None))?;
        let deadline = Deadline::new(self.dispatcher.services.config.limits.call_timeout, context.ct.clone());
        let outcome = tokio::select! {
            outcome = self.dispatcher.call(tool, request.arguments.unwrap_or_default(), &deadline) => outcome,
            never = report_progress(&deadline, &context) => never,
        };
        let mut result = convert_result(outcome);
        add_server_info(&mut result.meta, &context);
        Ok(result.into())
    }
}

fn get_server_info() -> Implementation {
    Implementation::new("lookout", env!("CARGO_PKG_VERSION"))
}

/// A stateless session has no handshake, so each of its results identifies the server.
fn add_server_info(meta: &mut Option<MetaObject>, context: &RequestContext<RoleServer>) {
    if context.meta.protocol_version().is_some() {
        meta.get_or_insert_default()
            .0
            .insert("io.modelcontextprotocol/serverInfo".into(), serde_json::json!(get_server_info()));
    }
}

/// Sends progress notifications, if the request has a progress token, until the future is dropped.
async fn report_progress(deadline: &Deadline, context: &RequestContext<RoleServer>) -> ! {
    if let Some(token) = context.meta.get_progress_token() {
        let mut last_reported = None;
        loop {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            // Each notification must have a higher `progress` than the previous one.
            let (completed, total) = deadline.progress();
            if Some(completed) > last_reported {
                last_reported = Some(completed);
                let mut progress = ProgressNotificationParam::new(token.clone(), completed as f64);
                progress.total = total.map(|total| total.max(completed) as f64);
                let _ = context.peer.notify_progress(progress).await;
            }
        }
    }
    std::future::pending().await
}

fn convert_result(outcome: Result<ToolResult>) -> CallToolResult {
    match outcome {
        Ok(ToolResult { text, structured, images, .. }) => {
            let images = images.iter().map(|image| {
                ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(&image.bytes), &image.mime)
            });
            let mut result = CallToolResult::success([ContentBlock::text(text)].into_iter().chain(images).collect());
            result.structured_content = Some(structured);
            result
        }
        Err(error) => {
            let mut result = CallToolResult::error(vec![ContentBlock::text(error.message)]);
            result.meta =
                Some(MetaObject(Object::from_iter([("lookout/error".into(), serde_json::json!(error.code))])));
            result
        }
    }
}
