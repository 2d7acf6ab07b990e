//! Severity levels.

const LEVEL_NAMES: &[&str] = &[
    "info",
    "error",
    "warn",
    "warning",
    "debug",
    "trace",
    "fatal",
    "critical",
    "notice",
    "err",
    "crit",
    "alert",
    "emerg",
    "emergency",
    "panic",
    "severe",
    "fine",
    "finer",
    "finest",
    "verbose",
    "information",
    "inf",
    "wrn",
    "dbg",
    "ftl",
    "trc",
    "vrb",
    "log",
    "note",
    "success",
    "system",
];
/// By syslog severity.
const SEVERITY_NAMES: [&str; 8] = ["emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"];

pub(super) fn is_level(word: &str) -> bool {
    LEVEL_NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// The level in a syslog priority, which also holds the facility.
pub(super) fn get_priority_level(priority: u8) -> &'static str {
    SEVERITY_NAMES[usize::from(priority % 8)]
}

/// The name of a syslog severity, or of a level of pino or Bunyan.
pub(super) fn get_numeric_level(number: &str) -> Option<&'static str> {
    match number.parse().ok()? {
        severity @ 0..8 => Some(get_priority_level(severity)),
        10 => Some("trace"),
        20 => Some("debug"),
        30 => Some("info"),
        40 => Some("warn"),
        50 => Some("error"),
        60 => Some("fatal"),
        _ => None,
    }
}
