//! One parser for each syntax. Each returns `None` for a line that does not have it.

pub(super) mod access;
pub(super) mod application;
pub(super) mod error_log;
pub(super) mod json;
pub(super) mod logfmt;
pub(super) mod positional;
pub(super) mod syslog;

use super::record::{Record, Role};

/// A line of text in no known format: a request if it is an access-log line, and otherwise only its leading time.
pub fn parse_any_line(line: &str) -> Record<'_> {
    access::parse_line(line).unwrap_or_else(|| {
        let mut record = Record::default();
        record.set(Role::Time, line);
        record
    })
}
