//! MCP over stdio, and the only module that knows the protocol.
//!
//! rmcp does the negotiation and routing, and `handler` implements its two tool methods. The other modules form a
//! transport that, unlike rmcp's own, answers every invalid line and every call that is pending when input ends.

mod error;
mod handler;
mod input;
mod instructions;
mod output;
mod request;
mod session;
mod transport;

use rmcp::service::serve_directly;
use tracing::{error, info};

pub use handler::convert_definition;

use crate::tools::ToolDispatcher;
use handler::Handler;
use transport::StdioTransport;

/// Enough for every call that may run concurrently, and for some that are blocked past their deadline.
const MAX_BLOCKING_THREADS: usize = 160;

/// Serves until stdin has ended and every request is answered.
pub fn serve(dispatcher: ToolDispatcher) -> std::io::Result<()> {
    dispatcher.services.sandbox.cache.enable_indexing();
    let transport = StdioTransport::start()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(MAX_BLOCKING_THREADS)
        .enable_time()
        .build()?;
    info!("serving on stdio");
    runtime.block_on(async {
        // rmcp's `serve` would tie the process to the mode of its first request: with a handshake or stateless.
        match serve_directly(Handler::new(dispatcher), transport, None).waiting().await {
            Ok(_) => info!("the session ended"),
            Err(error) => error!(is_panic = error.is_panic(), "the service task failed"),
        }
    });
    // A blocked or cancelled call must not keep the process alive.
    runtime.shutdown_background();
    Ok(())
}
