//! Measures how well a model answers with an MCP server's tools.
//!
//! `fixture` makes the files and sites that `questions` are about. `agent` lets a model work on one question, and
//! `score` scores the transcript.
#![expect(clippy::disallowed_methods, reason = "it runs outside the sandbox")]

pub mod agent;
pub mod fixture;
pub mod questions;
pub mod score;
