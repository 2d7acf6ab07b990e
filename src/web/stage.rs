//! The stage that a request has reached, which is reported when it fails or times out.

use std::cell::Cell;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Dns,
    Connect,
    Tls,
    Response,
}

tokio::task_local! {
    /// Set only while a new connection is opened. It stays `None` for a connection from the pool.
    pub static CURRENT_STAGE: Cell<Option<Stage>>;
}

pub fn enter_stage(stage: Stage) {
    let _ = CURRENT_STAGE.try_with(|current| current.set(Some(stage)));
}
