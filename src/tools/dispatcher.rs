//! The enabled tools, and the one function that calls them with a concurrency limit, a deadline and panic isolation.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::Value;
use tokio::sync::Semaphore;
use tracing::{Instrument, Span, debug, debug_span};

use super::allowlist;
use super::definition::ToolDefinition;
use super::registry::{Group, RegisteredTool};
use crate::base::nearest::find_nearest;
use crate::base::phrase::{escape_to_one_line, format_count, quote, truncate_bytes};
use crate::base::{Deadline, ErrorCode, Result};
use crate::config::{Config, ConfigError};
use crate::content::Buffer;
use crate::fs::Sandbox;
use crate::geoip::DatabaseLoader;
use crate::hints::ToolRecovery;
use crate::table::columns::ColumnCache;
use crate::tool_api::{Context, NetworkAccess, Object, Services, ToolResult};
use crate::web::Web;

/// For each group, so that slow web calls never hold up file calls. Further calls are queued.
const MAX_CONCURRENT_CALLS: [usize; Group::ALL.len()] = [64, 16, 64];

pub struct ToolDispatcher {
    pub services: Arc<Services>,
    tools: Vec<Arc<EnabledTool>>,
    group_semaphores: [Semaphore; Group::ALL.len()],
    /// The file tools are allowed, but there is no root for them.
    pub lacks_root: bool,
}

pub struct EnabledTool {
    pub registered: &'static RegisteredTool,
    input_schema: OnceLock<Object>,
}

impl ToolDispatcher {
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        let tools = allowlist::select_tools(&config.tools)?;
        Self::with_tools(tools, config)
    }

    fn with_tools(mut tools: Vec<&'static RegisteredTool>, config: Config) -> Result<Self, ConfigError> {
        let sandbox = Arc::new(Sandbox::new(&config.filesystem)?);
        let allowed = tools.len();
        tools.retain(|tool| tool.group != Group::Filesystem || !sandbox.roots().is_empty());
        let services = Services {
            enabled_tools: tools.iter().map(|tool| tool.metadata.name).collect(),
            online: tools
                .iter()
                .any(|tool| matches!(tool.metadata.network_access, NetworkAccess::Network | NetworkAccess::Background)),
            sandbox,
            column_cache: ColumnCache::new(config.filesystem.cache_bytes),
            geoip: DatabaseLoader::new(config.geoip.databases.clone(), config.data_dir.clone()),
            web: Arc::new(Web::new(config.web.clone(), config.data_dir.clone())),
            config,
            recovery: &ToolRecovery,
        };
        let lacks_root = tools.len() < allowed;
        let tools = tools
            .into_iter()
            .map(|registered| Arc::new(EnabledTool { registered, input_schema: OnceLock::new() }))
            .collect();
        Ok(Self {
            services: Arc::new(services),
            tools,
            group_semaphores: MAX_CONCURRENT_CALLS.map(Semaphore::new),
            lacks_root,
        })
    }

    pub fn is_group_enabled(&self, group: Group) -> bool {
        self.tools.iter().any(|tool| tool.registered.group == group)
    }

    pub fn list_definitions(&self) -> Vec<ToolDefinition> {
        let build =
            |tool: &Arc<EnabledTool>| ToolDefinition::new(tool.registered, tool.input_schema().clone(), &self.services);
        self.tools.iter().map(build).collect()
    }

    /// The error is the same whether the tool is unknown or withheld.
    pub fn find_tool(&self, name: &str) -> Result<&Arc<EnabledTool>, String> {
        self.tools.iter().find(|tool| tool.registered.metadata.name == name).ok_or_else(|| {
            match find_nearest(name, self.services.enabled_tools.iter().copied()) {
                Some(nearest) => format!("No tool named {} is enabled. The nearest is {nearest}.", quote(name)),
                None => format!("No tool named {} is enabled, nor any other.", quote(name)),
            }
        })
    }

    /// Runs one call in its own `tracing` span.
    pub async fn call(&self, tool: &Arc<EnabledTool>, arguments: Object, deadline: &Deadline) -> Result<ToolResult> {
        let (name, start) = (tool.registered.metadata.name, Instant::now());
        // Argument values are not logged: a pattern or URL can hold file content or a password.
        let span = debug_span!("call", tool = name);
        let result = self.run_until_deadline(tool, arguments, deadline).instrument(span.clone()).await;
        span.in_scope(|| match &result {
            Ok(result) => debug!(elapsed = ?start.elapsed(), partial = result.partial, "call finished"),
            Err(error) => error.log("call failed"),
        });
        // A small cap must not cut off the remedy at the end of an ordinary message.
        let max_error_bytes = (self.services.config.limits.result_bytes - '…'.len_utf8()).max(4000);
        let fit_message = |message: &str| truncate_bytes(&escape_to_one_line(message), max_error_bytes).into();
        result.map_err(|error| self.services.apply_hints(error, name).with_context(fit_message))
    }

    /// Returns by the deadline even if the tool is blocked in the kernel; its thread is then abandoned.
    async fn run_until_deadline(
        &self,
        tool: &Arc<EnabledTool>,
        arguments: Object,
        deadline: &Deadline,
    ) -> Result<ToolResult> {
        let (name, timeout) = (tool.registered.metadata.name, deadline.remaining());
        let task = async {
            let _permit = self.group_semaphores[tool.registered.group as usize].acquire().await;
            let (tool, services, deadline, span) =
                (tool.clone(), self.services.clone(), deadline.with_margin(), Span::current());
            let work = move || {
                let result = span.in_scope(|| tool.run(arguments, services, deadline));
                Buffer::free_spares();
                result
            };
            tokio::task::spawn_blocking(work).await
        };
        match tokio::time::timeout_at(deadline.expires_at().into(), task).await {
            Ok(Ok(result)) => result,
            Ok(Err(_)) => {
                Err(ErrorCode::Internal
                    .error(format!("Lookout had an internal error in {name}, so there is no result.")))
            }
            Err(_) => {
                let limit = format_count(timeout.as_secs_f64().round() as u64, "second");
                Err(ErrorCode::Timeout.error(format!(
                    "Lookout's {name} timed out after {limit}, so there is no result. Request less in one call."
                )))
            }
        }
    }
}

impl EnabledTool {
    fn input_schema(&self) -> &Object {
        self.input_schema.get_or_init(self.registered.input_schema)
    }

    fn run(&self, arguments: Object, services: Arc<Services>, deadline: Deadline) -> Result<ToolResult> {
        let _foreground = services.sandbox.cache.enter_foreground();
        if deadline.is_expired() {
            return Err(ErrorCode::Busy.error(
                "Lookout could not start this call before its deadline, because other calls were running. Try again.",
            ));
        }
        let result =
            (self.registered.invoke)(arguments, self.input_schema(), Context::new(services.clone(), deadline))?;
        let exfiltration_guard = &services.web.exfiltration_guard;
        match self.registered.group {
            Group::Webcrawler => visit_strings(
                &result.structured,
                false,
                &|text| exfiltration_guard.remember_page_text(text),
                &["content", "url", "final_url"],
            ),
            _ if services.online => {
                result.file_text.iter().for_each(|text| exfiltration_guard.remember_file_text(text))
            }
            _ => {}
        }
        Ok(result)
    }
}

/// Visits the strings at or below any of `fields`.
fn visit_strings(value: &Value, is_selected: bool, visit: &impl Fn(&str), fields: &[&str]) {
    match value {
        Value::String(text) if is_selected => visit(text),
        Value::Array(items) => items.iter().for_each(|item| visit_strings(item, is_selected, visit, fields)),
        Value::Object(all) => {
            all.iter().for_each(|(key, field)| visit_strings(field, fields.contains(&key.as_str()), visit, fields))
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use schemars::JsonSchema;
    use serde::{Deserialize, Serialize};
    use serde_json::json;

    use super::*;
    use crate::config::Options;
    use crate::tool_api::{BatchTool, Batched, CompactDefinition, NoAggregate, ToolMetadata, ToolOutput};

    /// Does as each input says.
    struct Faulty;

    #[derive(Deserialize, JsonSchema)]
    struct Args {
        acts: Vec<String>,
    }

    #[derive(Serialize, JsonSchema)]
    struct Done {}

    impl ToolOutput for Done {
        fn format_summary(&self) -> String {
            "Done.".into()
        }
    }

    impl BatchTool for Faulty {
        const METADATA: ToolMetadata = ToolMetadata {
            name: "faulty",
            title: "",
            description: "",
            related_tools: &[],
            compact: CompactDefinition { description: "", related_tools: &[], arguments: &[] },
            network_access: NetworkAccess::Local,
        };
        const KEY: &str = "acts";
        type Args = Args;
        type Item = Done;
        type Aggregate = NoAggregate;

        fn list_inputs(args: &Args, _: &Context) -> Vec<String> {
            assert_ne!(args.acts[0], "panic early");
            args.acts.clone()
        }

        fn run_item(act: &str, _: &Args, _: &Context) -> Result<Done> {
            assert_ne!(act, "panic");
            if act == "stall" {
                std::thread::sleep(Duration::from_secs(3600));
            }
            Ok(Done {})
        }

        fn format_summary(_: &[&Done]) -> String {
            "Done.".into()
        }
    }

    #[test]
    fn panic_or_stall_fails_only_its_item() {
        static FAULTY: RegisteredTool = RegisteredTool::new::<Batched<Faulty>>(Group::Geoip);
        let options =
            Options { config: Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tools.toml").into()), ..Options::default() };
        let dispatcher = ToolDispatcher::with_tools(vec![&FAULTY], Config::load(&options).unwrap()).unwrap();
        let runtime =
            std::mem::ManuallyDrop::new(tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());
        let call = |acts: Value, seconds| {
            let deadline = Deadline::new(Duration::from_secs(seconds), Default::default());
            let result = runtime.block_on(dispatcher.call(
                dispatcher.find_tool("faulty").unwrap(),
                Object::from_iter([("acts".into(), acts)]),
                &deadline,
            ));
            result
                .map(|result| result.structured)
                .map_err(|error| (error.code, Instant::now() >= deadline.expires_at()))
        };
        assert_eq!(call(json!(["panic early"]), 60), Err((ErrorCode::Internal, false)));
        assert_eq!(call(json!(["stall"]), 1), Err((ErrorCode::Timeout, true)));
        let mixed = call(json!(["stall", "panic", "fine"]), 3).unwrap();
        assert_eq!(
            (&mixed["missing"][0]["code"], &mixed["missing"][1]["code"]),
            (&json!("timeout"), &json!("internal"))
        );
        assert_eq!(mixed["results"], json!([{"input": "fine"}]));
    }
}
