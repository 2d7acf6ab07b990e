//! Connects rmcp to the stdin thread and to stdout.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use tokio::sync::mpsc;

use super::input::read_stdin;
use super::output::Output;
use super::session::Session;

pub struct StdioTransport {
    receiver: mpsc::UnboundedReceiver<RxJsonRpcMessage<RoleServer>>,
    output: Arc<Output>,
}

impl StdioTransport {
    /// Spawns the thread that reads stdin.
    pub fn start() -> io::Result<Self> {
        let output = Arc::new(Output::default());
        let (sender, receiver) = mpsc::unbounded_channel();
        let session = Session::new(sender, output.clone());
        std::thread::Builder::new().name("stdin".into()).spawn(move || read_stdin(session))?;
        Ok(Self { receiver, output })
    }
}

impl rmcp::transport::Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(&mut self, message: TxJsonRpcMessage<RoleServer>) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(&message);
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.receiver.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
