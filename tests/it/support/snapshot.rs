//! Collects the messages of one test for a single `insta` snapshot.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::server::{CallError, CallResult};
use super::{CommandOutput, Value};

/// Longer labels are truncated, since some tests send megabytes of arguments.
const MAX_LABEL_CHARS: usize = 160;

/// A timestamp this close to the present comes from the clock. The longest relative time in a test is `7d`.
const MAX_CLOCK_OFFSET_SECONDS: u64 = 8 * 86_400;

/// Patterns of the values that differ between runs, with their placeholders.
static REPLACEMENTS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    let temp_directory = std::env::temp_dir().canonicalize().unwrap();
    let context_directory = format!(r"{}/\.tmp\w{{6}}", regex::escape(temp_directory.to_str().unwrap()));
    [
        (context_directory.as_str(), "[TMP]"),
        (r"([\w\]]):\d{5}\b", "$1:[PORT]"),
        (r"\b[a-z][aeu][a-z][2-9]{2}\b", "[CRAWL_ID]"),
        (r"\d+ ms\b", "[N] ms"),
    ]
    .map(|(pattern, placeholder)| (Regex::new(pattern).unwrap(), placeholder))
});

static TIMESTAMP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[-+]\d\d:\d\d)").unwrap());

/// Labelled messages, in the order they were added. End the test with `assert_snapshot!(snapshot)`.
#[derive(Default)]
pub struct Snapshot(String);

impl Snapshot {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, label: &str, text: &str) {
        let label = normalize(label).replace('\n', "\\n");
        writeln!(self.0, "=== {label:.MAX_LABEL_CHARS$}\n{}\n", normalize(text.trim_end())).unwrap();
    }

    /// Returns the message, for further assertions.
    pub fn add_error(&mut self, error: CallError) -> String {
        self.add(&format!("error {}: {}", error.code, error.call), &error.text);
        error.text
    }

    pub fn add_summary(&mut self, result: &CallResult) {
        self.add(&format!("summary: {}", result.call), &result.summary);
    }

    /// Fails if the result has no notes.
    #[track_caller]
    pub fn add_notes(&mut self, result: &CallResult) {
        let notes: Vec<&str> = result["notes"].as_array().expect("notes").iter().filter_map(Value::as_str).collect();
        self.add(&format!("notes: {}", result.call), &notes.join("\n"));
    }

    pub fn add_text(&mut self, result: &CallResult) {
        self.add(&format!("text: {}", result.call), &result.text);
    }

    /// Replaces each match of `pattern` in the messages added so far, for a value that varies between runs.
    pub fn redact(&mut self, pattern: &str, placeholder: &str) {
        self.0 = Regex::new(pattern).unwrap().replace_all(&self.0, placeholder).into_owned();
    }

    /// Adds stdout and stderr, after asserting the exit code.
    #[track_caller]
    pub fn add_output(&mut self, output: CommandOutput, expected_code: i32) {
        let label = format!("exit {expected_code}: lookout {}", output.arguments);
        self.add(&label, &output.assert_exit_code(expected_code));
    }
}

impl fmt::Display for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn normalize(text: &str) -> String {
    let now = jiff::Timestamp::now().as_second();
    let replace_clock_time = |captures: &Captures| {
        let timestamp: jiff::Timestamp = captures[0].parse().unwrap();
        let is_from_clock = timestamp.as_second().abs_diff(now) <= MAX_CLOCK_OFFSET_SECONDS;
        if is_from_clock { "[TIME]".to_owned() } else { captures[0].to_owned() }
    };
    let mut text = TIMESTAMP.replace_all(text, replace_clock_time).into_owned();
    for (pattern, placeholder) in REPLACEMENTS.iter() {
        text = pattern.replace_all(&text, *placeholder).into_owned();
    }
    text
}
