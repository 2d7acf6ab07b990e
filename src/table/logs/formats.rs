//! The table of log formats.

use super::fields::FieldList;
use super::level::is_level;
use super::record::{Record, Role};
use super::syntax::{access, application, error_log, json, logfmt, positional, syslog};

pub(super) struct LogFormat {
    pub name: &'static str,
    pub syntax: Syntax,
    pub line_relation: LineRelation,
    /// Whether a record is evidence for this format. A file that has the format can have other records too.
    pub is_typical: fn(&Record) -> bool,
    /// The columns besides those of every log, those of requests, and a record's own fields.
    pub extra_roles: &'static [Role],
}

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    /// The position of a part decides its role.
    Fixed(fn(&str) -> Option<Record<'_>>),
    /// Splits a line, given the current header, into fields whose keys decide their roles.
    Keyed(fn(&str, &[String], &mut FieldList) -> Option<()>),
}

/// How a line can depend on those before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineRelation {
    Independent,
    /// A `#Fields:` directive names the fields of the lines after it.
    Header,
    /// A line that starts no record continues the one before it, as a stack trace does.
    Continuation,
    /// `last message repeated N times` repeats the record before it.
    Repetition,
}

const SYSLOG_ROLES: &[Role] = &[Role::Host, Role::Source, Role::ProcessId];

/// The format with the most typical records wins, and of tied formats the first.
pub(super) static FORMATS: &[LogFormat] = &[
    LogFormat {
        name: "combined access log",
        syntax: Syntax::Fixed(access::parse_line),
        line_relation: LineRelation::Independent,
        is_typical: |record| access::is_typical(record) && record.access_tail.is_some_and(|tail| tail.contains('"')),
        extra_roles: &[Role::Host],
    },
    LogFormat {
        name: "common access log",
        syntax: Syntax::Fixed(access::parse_line),
        line_relation: LineRelation::Independent,
        is_typical: access::is_typical,
        extra_roles: &[Role::Host],
    },
    LogFormat {
        name: "W3C extended log",
        syntax: Syntax::Keyed(positional::split_w3c_fields),
        line_relation: LineRelation::Header,
        is_typical: |_| true,
        extra_roles: &[],
    },
    LogFormat {
        name: "AWS load balancer log",
        syntax: Syntax::Keyed(positional::split_alb_fields),
        line_relation: LineRelation::Independent,
        is_typical: |record| record.status.is_some() && record.parse_time().is_some(),
        extra_roles: &[],
    },
    LogFormat {
        name: "JSON log",
        syntax: Syntax::Keyed(json::split_fields),
        line_relation: LineRelation::Independent,
        is_typical: has_log_keys,
        extra_roles: &[],
    },
    LogFormat {
        name: "logfmt log",
        syntax: Syntax::Keyed(logfmt::split_fields),
        line_relation: LineRelation::Independent,
        is_typical: |record| has_log_keys(record) || (has_level_name(record) && record.get(Role::Message).is_some()),
        extra_roles: &[],
    },
    LogFormat {
        name: "nginx error log",
        syntax: Syntax::Fixed(error_log::parse_nginx_record),
        line_relation: LineRelation::Continuation,
        is_typical: has_level_name,
        extra_roles: &[Role::ProcessId],
    },
    LogFormat {
        name: "Apache error log",
        syntax: Syntax::Fixed(error_log::parse_apache_record),
        line_relation: LineRelation::Continuation,
        is_typical: |_| true,
        extra_roles: &[Role::Source, Role::ProcessId],
    },
    LogFormat {
        name: "syslog (RFC 5424)",
        syntax: Syntax::Fixed(syslog::parse_rfc5424_line),
        line_relation: LineRelation::Repetition,
        is_typical: |_| true,
        extra_roles: SYSLOG_ROLES,
    },
    LogFormat {
        name: "syslog",
        syntax: Syntax::Fixed(syslog::parse_rfc3164_line),
        line_relation: LineRelation::Repetition,
        is_typical: |record| record.get(Role::Source).is_some(),
        extra_roles: SYSLOG_ROLES,
    },
    LogFormat {
        name: "application log",
        syntax: Syntax::Fixed(application::parse_record),
        line_relation: LineRelation::Continuation,
        is_typical: has_level_name,
        extra_roles: &[Role::Source],
    },
];

fn has_level_name(record: &Record) -> bool {
    record.get(Role::Level).is_some_and(is_level)
}

/// Data can have a time, a `message`, a `level` or a `status` too, so a log needs a combination of them.
fn has_log_keys(record: &Record) -> bool {
    let has_role = |role| record.get(role).is_some();
    let has_time = record.parse_time().is_some();
    if record.status.is_some() {
        return has_role(Role::Client) || (has_time && has_role(Role::Method));
    }
    let is_container_output = record.fields.is_some_and(|fields| {
        fields.iter().any(|field| field.key == "stream" && matches!(field.value, "stdout" | "stderr"))
    });
    has_time && has_role(Role::Message) && (has_level_name(record) || is_container_output)
}
