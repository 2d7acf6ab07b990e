//! What the tests, benchmarks and evaluation share. None of it is in the shipped binary.
#![expect(clippy::disallowed_methods, reason = "it runs outside the sandbox")]

pub mod client;
pub mod files;
pub mod secrets;
pub mod site;
